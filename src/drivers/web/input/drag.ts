import type { ActionOf } from '../../../actions/index.js';
import { DRAG_HOLD_MS } from '../../../actions/shared/fields.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { isInside, type Snapshot, type UiElement } from '../../../tree/element.js';
import { bottom, centre, contains, onSameLine, type Point, type Rect, shifted } from '../../../tree/geometry.js';
import { isLabelText } from '../../../tree/neighbours.js';
import { clip, quote } from '../../../tree/text.js';
import { locatorFor } from '../probe.js';
import { waitForWork } from '../waiting.js';
import type { WebActionContext } from './context.js';
import { aimAt, locate, reach } from './locate.js';
import { isInViewport } from './pointer.js';

const DRAG_STEPS = 8;
// Libraries start a drag only once the pointer has moved this far.
const DRAG_THRESHOLD = 6;
const DROP_DEPTH = 24;
// A drag presses nothing, so part of a card's text will do.
const LOOSE = { guesses: 'mild' } as const;

const DROP_WAIT_MS = 300;

const dropPointIn = ({ x, y, width, height }: Rect): Point => ({
  x: Math.round(x + width / 2),
  y: Math.round(y + Math.min(height / 2, DROP_DEPTH)),
});

export async function dragOnto(
  context: WebActionContext,
  { target, onto, holdMs }: ActionOf<'drag_onto'>,
): Promise<string> {
  const goal = await locate(context, onto, LOOSE);
  const [goalHost, to] = [context.hostOf(goal), describe(context.now, goal)];
  const goalLocator = await locatorFor(context.now, goal, context.deadline, context.recordedAs(onto));
  const source = await reach(context, target, LOOSE);
  const body = await context.ask(goalHost, 'columnBody', goal.id, source.id);
  const offset = body && dropPointIn(body);
  context.observer.recorded?.({ verb: 'aim', locator: source.locator });
  context.observer.recorded?.({ verb: 'aim', locator: goalLocator, offset });
  const [start, from] = [context.now, describe(context.now, source.element)];
  await drag(context, source.at, `dragged the ${title(source.element)}`, holdMs, async () => {
    const aim = await aimAt(context, goal.id, goalHost, false);
    if (aim.status === 'ready' && !offset) return aim.at;
    // What is being dragged often lies under the pointer.
    const frame = aim.status === 'ready' ? aim.frame : counterpart(await context.read(), goal)?.frame;
    const points = frame ? [...(body ? [dropPointIn(shifted(body, centre(frame)))] : []), centre(frame)] : [];
    const point = points.find((one) => isInViewport(context, one));
    if (point) return point;
    throw new ArgusError(
      'not_actionable',
      `The ${title(goal)} went out of reach once the drag began.`,
      'Observe to see where the drag ended.',
    );
  });
  const { isThere, words } = outcomeOf([start, context.now], source.element, goal, body);
  return `Dragged ${from} ${isThere ? 'onto' : 'towards'} ${to}${words}`;
}

/** The same element in another snapshot, also if the page has drawn it anew. */
function counterpart({ elements }: Snapshot, { id, role, name }: UiElement): UiElement | undefined {
  const alike = elements.filter((other) => other.role === role && other.name === name);
  return alike.find((other) => other.id === id) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** Where the dragged element is now, as the end of a sentence. */
function outcomeOf(
  [before, after]: [Snapshot, Snapshot],
  dragged: UiElement,
  goal: UiElement,
  body: Rect | undefined,
): { isThere: boolean; words: string } {
  const [was, goalWas] = [counterpart(before, dragged)?.frame, counterpart(before, goal)?.frame];
  const [moved, goalNow] = [
    counterpart(after, dragged),
    counterpart(after, goal) ?? after.elements.find(({ id }) => id === goal.id),
  ];
  const isGone = !after.elements.some(({ role, name }) => role === dragged.role && name === dragged.name);
  if (!moved?.frame) return { isThere: true, words: isGone ? '. It no longer shows' : '' };
  const at = centre(moved.frame);
  // Measured from the goal, as the page may have scrolled.
  const stays = (axis: 'x' | 'y'): boolean =>
    !!was &&
    !!goalWas &&
    !!goalNow?.frame &&
    Math.abs(was[axis] - goalWas[axis] - ((moved.frame as Rect)[axis] - goalNow.frame[axis])) <= 2;
  const column = body && goalNow?.frame && shifted({ ...body, height: Infinity }, centre(goalNow.frame));
  if (stays('x') && stays('y'))
    return { isThere: !column || contains(column, at), words: ', and it is still where it was' };
  const titles = after.elements.filter(
    (other) =>
      other.frame &&
      other !== moved &&
      (column
        ? other.role === goal.role &&
          (other.role === 'heading' || (!!goalNow?.frame && onSameLine(other.frame, goalNow.frame)))
        : other.role === 'heading' && moved.role !== 'heading'),
  );
  const head = titleAbove(moved, titles);
  const earlier = after.elements
    .slice(0, after.elements.indexOf(moved))
    .findLast((other) => isLabelText(other) && !isInside(moved, other));
  const named = ({ name }: UiElement): string => quote(clip(name, 80));
  const place = [head && `under ${named(head)}`, earlier && earlier !== head && `after ${named(earlier)}`]
    .filter(Boolean)
    .join(', ');
  const isThere = !column || (head ? head === goalNow : contains(column, at));
  return { isThere, words: `${isThere ? '. It is now' : ', but it ended'} ${place || `at (${at.x}, ${at.y})`}` };
}

/** The closest title above an element, in its own column. */
function titleAbove(element: UiElement, titles: UiElement[]): UiElement | undefined {
  const { x = 0, y = 0, width = 0 } = element.frame ?? {};
  const sideways = ({ frame }: UiElement): number =>
    frame ? Math.max(0, frame.x - x - width, x - frame.x - frame.width) : Infinity;
  return titles
    .filter(({ frame }) => frame && bottom(frame) <= y + 2)
    .toSorted((a, b) => sideways(a) - sideways(b) || (b.frame?.y ?? 0) - (a.frame?.y ?? 0))[0];
}

export async function drag(
  context: WebActionContext,
  from: Point,
  words: string,
  holdMs: number | undefined,
  destination: () => Promise<Point>,
): Promise<void> {
  const { mouse } = context.tab.page;
  const send = (input: () => Promise<void>): Promise<void> => context.send('pointer drag', words, input);
  await send(() => mouse.move(from.x, from.y));
  try {
    await send(() => mouse.down());
    await context.deadline.sleep(holdMs ?? DRAG_HOLD_MS);
    // A busy page handles input before the timer that it set on the press.
    await send(() => context.tab.page.evaluate('new Promise((done) => setTimeout(done))'));
    await send(() => mouse.move(from.x + DRAG_THRESHOLD, from.y + DRAG_THRESHOLD, { steps: 2 }));
    const to = await destination();
    await send(() => mouse.move(to.x, to.y, { steps: DRAG_STEPS }));
    // The first move over a drop zone only enters it.
    await send(() => mouse.move(to.x, to.y));
    // A page learns what is under the pointer only as it draws.
    await waitForWork(context.browsing, context.deadline, {
      since: performance.now(),
      timeoutMs: DROP_WAIT_MS,
      maxTimerMs: 0,
    });
  } catch (error) {
    mouse.up().catch(() => {});
    throw error;
  }
  await send(() => mouse.up());
  await context.settle();
}
