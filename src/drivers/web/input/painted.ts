import { type Clicking, clickVerb } from '../../../actions/shared/fields.js';
import { title } from '../../../locator/describe.js';
import { resolve } from '../../../locator/resolve.js';
import { findTarget } from '../../../locator/target.js';
import { ArgusError } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { centre } from '../../../tree/geometry.js';
import { largeCanvases, withPaintedText } from '../painted-text.js';
import { readPage, type WebActionContext } from './context.js';
import { holding } from './modifiers.js';

/** Clicks a whole text that is drawn on a canvas. Undefined if there is none. */
export async function clickPainted(
  context: WebActionContext,
  description: string,
  how: Clicking,
): Promise<string | undefined> {
  const { browsing, deadline } = context;
  if (largeCanvases(context.now).length === 0) return undefined;
  const painted = await withPaintedText(await readPage(browsing, deadline), deadline);
  const options = { exactOnly: true, accept: ({ states }: UiElement): boolean => states.has('read from pixels') };
  if (resolve(painted, description, options).length === 0) return undefined;
  const text = findTarget(painted, description, options);
  const { frame, parent: canvas } = text;
  const host = canvas && painted.hosts.get(canvas);
  const at = frame && centre(frame);
  if (!at || !canvas?.frame || !host || host.outer || !(await context.ask(host, 'isAt', canvas.id, at)))
    throw new ArgusError(
      'not_actionable',
      `The ${title(text)} is covered, or inside a frame.`,
      'Look at a screenshot.',
    );
  const locator = await context.ask(host, 'locatorOf', canvas.id);
  context.observer.aimed(frame);
  await context.send('pointer click', `clicked the ${title(text)}`, (page) =>
    holding(page, how.modifiers, () => page.mouse.click(at.x, at.y, { button: how.button, clickCount: how.count })),
  );
  const position = { x: Math.round(at.x - canvas.frame.x), y: Math.round(at.y - canvas.frame.y) };
  const { button, count, modifiers } = how;
  context.observer.recorded?.({
    verb: 'click',
    locator: locator && { ...locator, position },
    button,
    count,
    modifiers,
  });
  context.notes.push('The target was read from pixels.');
  await context.finish();
  return `${clickVerb(how)} ${title(text)}`;
}
