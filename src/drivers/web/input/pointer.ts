import type { ActionOf } from '../../../actions/index.js';
import { scrollDelta } from '../../../actions/scroll.js';
import { type Button, clickVerb } from '../../../actions/shared/fields.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { contains, type Point } from '../../../tree/geometry.js';
import { locatorFor } from '../probe.js';
import type { WebActionContext } from './context.js';
import { guarded } from './guarded.js';
import { type Aimed, aimAt, type LocateOptions, locate, reach } from './locate.js';

const MAX_ATTEMPTS = 4;
const DRAG_STEPS = 8;
// Libraries start a drag only once the pointer has moved this far.
const DRAG_THRESHOLD = 6;

export async function click(context: WebActionContext, { target, button, count }: ActionOf<'click'>): Promise<string> {
  const element = await locate(context, target);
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
  const description = await press(context, target, { button, count });
  await context.finish();
  const after = context.now.elements.find(({ id }) => id === element.id);
  const stuck = (['checked', 'unchecked'] as const).find(
    (state) => element.states.has(state) && after?.states.has(state),
  );
  if (stuck && count === 1 && button === 'left' && ['checkbox', 'switch'].includes(element.role))
    context.notes.push(`It is still ${stuck}.`);
  if (element.looksDisabled) context.notes.push('It looked disabled, so the page may have ignored the click.');
  if (context.tab.chooser) context.notes.push('It asks for a file. Give one with upload_file.');
  return `${clickVerb(button, count)} ${description}`;
}

/** Clicks what a description means, and returns that element's own description. */
export async function press(
  context: WebActionContext,
  target: string,
  { button = 'left', count = 1, ...options }: LocateOptions & { button?: Button; count?: number } = {},
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const { element, host, at, locator } = await reach(context, target, options);
    const description = describe(context.now, element);
    const guardResult = await guarded(context, host, 'pointer', () =>
      context.send('pointer click', `clicked the ${title(element)}`, ({ mouse }) =>
        mouse.click(at.x, at.y, { button, clickCount: count }),
      ),
    );
    if (!guardResult || (guardResult.arrived === count && (!guardResult.releasedOn || button !== 'left'))) {
      context.observer.recorded?.({ verb: 'click', locator, button, count });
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
  const { element, at, locator } = await reach(context, target, { allowDisabled: true });
  context.observer.recorded?.({ verb: 'hover', locator });
  const description = describe(context.now, element);
  await context.send('pointer move', `pointed at the ${title(element)}`, ({ mouse }) =>
    mouse.move(at.x, at.y, { steps: 2 }),
  );
  // Tooltips wait longer than anything else that is waited for.
  await context.settle({ maxTimerMs: 1000 });
  return `Pointed at ${description}`;
}

export async function dragOnto(context: WebActionContext, { target, onto }: ActionOf<'drag_onto'>): Promise<string> {
  const goal = await locate(context, onto);
  const [goalHost, to] = [context.hostOf(goal), describe(context.now, goal)];
  const goalLocator = await locatorFor(context.now, goal, context.deadline);
  const source: Aimed = await reach(context, target);
  for (const locator of [source.locator, goalLocator]) context.observer.recorded?.({ verb: 'aim', locator });
  const from = describe(context.now, source.element);
  await drag(context, source.at, `dragged the ${title(source.element)}`, async () => {
    const aim = await aimAt(context, goal.id, goalHost, false);
    // What is being dragged often lies under the pointer.
    if (aim.status === 'ready') return aim.at;
    const { frame } = (await context.read()).elements.find(({ id }) => id === goal.id) ?? {};
    const centre = frame && { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
    if (centre && isInViewport(context, centre)) return centre;
    throw new ArgusError(
      'not_actionable',
      `The ${title(goal)} went out of reach once the drag began.`,
      'Observe to see where the drag ended.',
    );
  });
  return `Dragged ${from} onto ${to}`;
}

export async function drag(
  context: WebActionContext,
  from: Point,
  words: string,
  destination: () => Promise<Point>,
): Promise<void> {
  const { mouse } = context.tab.page;
  const send = (input: () => Promise<void>): Promise<void> => context.send('pointer drag', words, input);
  await send(() => mouse.move(from.x, from.y));
  try {
    await send(() => mouse.down());
    await send(() => mouse.move(from.x + DRAG_THRESHOLD, from.y + DRAG_THRESHOLD, { steps: 2 }));
    const to = await destination();
    await send(() => mouse.move(to.x, to.y, { steps: DRAG_STEPS }));
    // The first move over a drop zone only enters it.
    await send(() => mouse.move(to.x, to.y));
  } catch (error) {
    mouse.up().catch(() => {});
    throw error;
  }
  await send(() => mouse.up());
  await context.settle();
}

const isInViewport = ({ now }: WebActionContext, at: Point): boolean =>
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
    ? await locate(context, target, { allowDisabled: true })
    : (context.now.windows[0] as Aimed['element']);
  if (target)
    context.observer.recorded?.({ verb: 'aim', locator: await locatorFor(context.now, element, context.deadline) });
  const [dx, dy] = scrollDelta(direction, amount);
  const { moved, share } = await context.ask(context.hostOf(element), 'scroll', target ? element.id : null, dx, dy);
  context.methods.add('scroll');
  await context.settle();
  return moved > 0
    ? `Scrolled ${direction} by ${Math.round(moved)} px, to ${Math.round(share * 100)}%`
    : `Nothing can scroll further ${direction}`;
}
