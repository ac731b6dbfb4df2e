import type { ActionOf } from '../../../actions/index.js';
import { clickVerb } from '../../../actions/shared/fields.js';
import { title } from '../../../locator/describe.js';
import { focusedIn } from '../../../tree/element.js';
import { formatPoint, type Point } from '../../../tree/geometry.js';
import { plural } from '../../../tree/text.js';
import type { Handlers } from '../../action-context.js';
import type { KeyedSecret } from '../../keyed-secret.js';
import type { WebActionContext } from './context.js';
import { drag, dragOnto } from './drag.js';
import { emulateDevice, emulateMedia, resize } from './emulation.js';
import { drop, upload } from './files.js';
import { fillForm } from './form.js';
import { holding } from './modifiers.js';
import { back, closeTab, switchTab } from './navigation.js';
import { click, hover, inViewport, scroll } from './pointer.js';
import { select } from './select.js';
import { keys, pressKey, typeInto } from './typing.js';
import { switchUser } from './users.js';

export const HANDLERS: Handlers<WebActionContext, KeyedSecret> = {
  click,
  type: typeInto,
  paste: typeInto,
  select,
  hover,
  keys: pressKey,
  scroll,
  drag_onto: dragOnto,
  upload,
  drop,
  form: fillForm,
  back,
  resize,
  device: emulateDevice,
  media: emulateMedia,
  switch_tab: switchTab,
  close_tab: closeTab,
  type_at: typeAt,
  switch_user: switchUser,
  async click_at(context, action) {
    await clickAt(context, action.at, action);
    return `${clickVerb(action)} at ${formatPoint(action.at)}`;
  },
  async hover_at(context, { at }) {
    const { x, y } = inViewport(context, at);
    await context.send('pointer move', 'moved the pointer', ({ mouse }) => mouse.move(x, y, { steps: 2 }));
    await context.settle({ maxTimerMs: 1000 });
    return `Moved the pointer to ${formatPoint(at)}`;
  },
  async drag(context, { from, to, holdMs }) {
    inViewport(context, to);
    await drag(context, inViewport(context, from), 'dragged', holdMs, async () => to);
    return `Dragged from ${formatPoint(from)} to ${formatPoint(to)}`;
  },
};

async function clickAt(
  context: WebActionContext,
  at: Point,
  { button = 'left', count = 1, holdMs = 0, modifiers }: Partial<ActionOf<'click_at'>> = {},
): Promise<void> {
  const { x, y } = inViewport(context, at);
  context.pointAt(at);
  context.observer.aimed({ x: x - 8, y: y - 8, width: 16, height: 16 });
  await context.send('pointer click', `clicked at ${formatPoint(at)}`, (page) =>
    holding(page, modifiers, () => page.mouse.click(x, y, { button, clickCount: count, delay: holdMs })),
  );
  await context.settle();
}

/** What lies there may not be known, and then the text is not recorded. */
async function typeAt(context: WebActionContext, { at, text }: ActionOf<'type_at'>): Promise<string> {
  await clickAt(context, at);
  const focused = focusedIn(context.now);
  const isSecret = focused?.role === 'password field';
  if (isSecret) context.observer.secret(text);
  else if (focused) context.observer.notSecret();
  if (!focused) context.notes.push('No field has the focus there, so the keys went to the page itself.');
  await keys(context, text);
  await context.settle();
  return `Typed ${isSecret ? 'the secret text' : plural([...text].length, 'character')} at ${formatPoint(at)}${focused ? `, into the ${title(focused)}` : ''}`;
}
