import type { ActionOf } from '../../../actions/index.js';
import { scrollDelta } from '../../../actions/scroll.js';
import { type Clicking, clickVerb } from '../../../actions/shared/fields.js';
import { describe, title } from '../../../locator/describe.js';
import { writeRecorded } from '../../../locator/recorded-syntax.js';
import { resolve } from '../../../locator/resolve.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { contains, type Point } from '../../../tree/geometry.js';
import { locatorFor } from '../probe.js';
import type { WebActionContext } from './context.js';
import { guarded } from './guarded.js';
import { type Aimed, type LocateOptions, locate, locateStrictly, reach } from './locate.js';
import { noteLooseMatch } from './loose-target.js';
import { holding } from './modifiers.js';
import { clickPainted } from './painted.js';

const MAX_ATTEMPTS = 4;

export async function click(context: WebActionContext, action: ActionOf<'click'>): Promise<string> {
  const { target, button, count, modifiers } = action;
  const options = { mayFollowAny: true };
  let element: UiElement;
  try {
    element = await locateStrictly(context, target, options);
  } catch (error) {
    const summary = hasCode(error, 'no_match') && (await clickPainted(context, target, action));
    if (summary) return summary;
    if (!(await noteLooseMatch(context, target, options, error))) throw error;
    element = await locateStrictly(context, target, options);
  }
  if (!element.parent || element.role === 'dialog')
    throw new ArgusError('not_actionable', `That is the whole ${title(element)}.`, 'Describe something inside it.');
  if (element.isNativeSelect) {
    throw new ArgusError(
      'not_actionable',
      `The list of the ${title(element)} is drawn by the browser, outside the page.`,
      'Choose from it with select_into.',
    );
  }
  context.tab.chooser = undefined;
  const description = await press(context, target, { button, count, modifiers, ...options });
  await context.finish();
  const after = nowOf(context, element, target);
  const stuck = (['checked', 'unchecked'] as const).find(
    (state) => element.states.has(state) && after?.states.has(state),
  );
  if (stuck && count === 1 && button === 'left' && ['checkbox', 'switch'].includes(element.role))
    context.notes.push(`It is still ${stuck}.`);
  if (element.looksDisabled) context.notes.push('It looked disabled, so the page may have ignored the click.');
  if (context.tab.chooser) context.notes.push('It asks for a file. Give one with upload_file.');
  return `${clickVerb(action)} ${description}`;
}

/** The element after the click, or the one that the page has drawn in its place. */
function nowOf(context: WebActionContext, element: UiElement, target: string): UiElement | undefined {
  const same = context.now.elements.find(({ id }) => id === element.id);
  const recorded = context.now.url === context.before.url ? context.recordedAs(target) : undefined;
  if (same || !recorded || element.role !== 'checkbox') return same;
  const [redrawn, other] = resolve(context.now, writeRecorded(recorded));
  return other || recorded.place ? undefined : redrawn;
}

/** Clicks what a description means, and returns that element's own description. */
export async function press(
  context: WebActionContext,
  target: string,
  { button = 'left', count = 1, modifiers, ...options }: LocateOptions & Partial<Clicking> = {},
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const { element, host, at, locator } = await reach(context, target, options);
    const description = describe(context.now, element);
    const guardResult = await guarded(context, host, 'pointer', () =>
      context.send('pointer click', `clicked the ${title(element)}`, (page) =>
        holding(page, modifiers, () => page.mouse.click(at.x, at.y, { button, clickCount: count })),
      ),
    );
    if (!guardResult || (guardResult.arrived === count && (!guardResult.releasedOn || button !== 'left'))) {
      context.observer.recorded?.({
        verb: 'click',
        locator,
        button,
        count,
        modifiers,
        wasUndrawn: context.hasSearched || undefined,
      });
      return description;
    }
    if (guardResult.arrived > 0 || !guardResult.stoppedAt) {
      const how = guardResult.stoppedAt
        ? `The next press would have hit ${guardResult.stoppedAt}, and was held back.`
        : guardResult.releasedOn
          ? `It was released on ${guardResult.releasedOn}, so it may not count as a click.`
          : 'The page did not see it arrive.';
      context.done.pop();
      throw new ArgusError(
        'outcome_unknown',
        `The page changed while the ${title(element)} was pressed. ${how}`,
        'Go by what changed. Do not repeat it blindly.',
        { delivered: `pressed the ${title(element)}` },
      );
    }
    // No input reached the page, so a retry repeats nothing.
    context.done.pop();
    if (attempt >= MAX_ATTEMPTS) {
      throw new ArgusError(
        'not_actionable',
        `The ${title(element)} changes or is covered by ${guardResult.stoppedAt} as the pointer arrives, so nothing was clicked.`,
        'Observe to see what is in the way.',
      );
    }
    await context.read();
  }
}

export async function hover(context: WebActionContext, { target }: ActionOf<'hover'>): Promise<string> {
  const { element, at, locator } = await reach(context, target, { allowDisabled: true, guesses: 'mild' });
  context.observer.recorded?.({ verb: 'hover', locator });
  const description = describe(context.now, element);
  await context.send('pointer move', `pointed at the ${title(element)}`, ({ mouse }) =>
    mouse.move(at.x, at.y, { steps: 2 }),
  );
  // Tooltips wait longer than anything else that is waited for.
  await context.settle({ maxTimerMs: 1000 });
  return `Pointed at ${description}`;
}

export const isInViewport = ({ now }: WebActionContext, at: Point): boolean =>
  contains({ x: 0, y: 0, width: 0, height: 0, ...now.windows[0]?.frame }, at);

export function inViewport(context: WebActionContext, at: Point): Point {
  if (isInViewport(context, at)) return at;
  const { width, height } = context.now.windows[0]?.frame ?? {};
  throw new ArgusError(
    'invalid_argument',
    `The point (${at.x}, ${at.y}) is outside the viewport of ${width}×${height}.`,
    'Scroll first, and take the point from a new screenshot.',
  );
}

export async function scroll(
  context: WebActionContext,
  { target, direction, amount }: ActionOf<'scroll'>,
): Promise<string> {
  const element = target
    ? await locate(context, target, { allowDisabled: true, guesses: 'mild' })
    : (context.now.windows[0] as Aimed['element']);
  if (target)
    context.observer.recorded?.({
      verb: 'aim',
      locator: await locatorFor(context.now, element, context.deadline, context.recordedAs(target)),
    });
  const [dx, dy] = scrollDelta(direction, amount);
  const { moved, share } = await context.ask(context.hostOf(element), 'scroll', target ? element.id : null, dx, dy);
  context.methods.add('scroll');
  await context.settle();
  return moved > 0
    ? `Scrolled ${direction} by ${Math.round(moved)} px, to ${Math.round(share * 100)}%`
    : `Nothing can scroll further ${direction}`;
}
