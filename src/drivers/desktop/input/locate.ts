import { title } from '../../../locator/describe.js';
import { type ResolveOptions, resolve } from '../../../locator/resolve.js';
import { findTarget } from '../../../locator/target.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { ancestors, isReachable, type UiElement, windowOf } from '../../../tree/element.js';
import type { ScreenSnapshot } from '../tree/snapshot.js';
import { wayToUntold } from '../tree/untold.js';
import { screenWindowOf, visiblePart } from './aim.js';
import type { ActionContext } from './context.js';
import { turnWheel } from './scroll.js';

const MAX_SCROLL_STEPS = 40;
const ENABLING_TIMEOUT_MS = 1500;

/** Resolves a description in the app as it is now, and brings that very element into view. */
export async function locate(
  context: ActionContext,
  description: string,
  options: ResolveOptions = {},
): Promise<UiElement> {
  const { target, deadline } = context;
  const fits = (exactOnly: boolean): boolean => resolve(context.now, description, { ...options, exactOnly }).length > 0;
  const search = async (): Promise<void> => {
    const hasMore = context.now.elements.some(
      ({ unread, emptyCells, role }) => emptyCells || (unread && role !== 'table'),
    );
    // A whole label that is scrolled away still beats part of one that shows.
    if (hasMore && !fits(true)) await context.read({ thorough: true });
  };
  await search();
  const isReady = (): boolean =>
    resolve(context.now, description, options).some(({ states }) => !states.has('disabled'));
  if (!isReady()) {
    // A page or dialog may be just about to show it, or to enable it.
    await context.settle(isReady, fits(false) ? ENABLING_TIMEOUT_MS : undefined);
    await search();
  }
  const found = findOrExplain(context.now, description, options);
  const element = await inView(context, found);

  const window = screenWindowOf(context.now, element);
  const hasPopup = context.now.screenWindows.some(({ kind }) => kind === 'popup');
  if (window?.kind !== 'normal' || window.focused || hasPopup) return element;
  await target.call('activate', { window: window.id }, deadline);
  await context.settle(() => true);
  await search();
  const raised = context.now.elements.find((other) => isSameElement(other, element) && other.name === element.name);
  if (raised && !raised.states.has('disabled') && isReachable(raised)) return raised;
  throw new ArgusError(
    'not_actionable',
    `The ${title(element)} changed when its window was raised.`,
    'Observe, then try again.',
  );
}

function findOrExplain(snapshot: ScreenSnapshot, description: string, options: ResolveOptions): UiElement {
  try {
    return findTarget(snapshot, description, options);
  } catch (error) {
    if (!hasCode(error, 'no_match')) throw error;
    const way = wayToUntold(snapshot, description);
    throw way ? error.adding(way) : error;
  }
}

/** A sheet makes its cells anew for every read, so there the address is the identity. */
export function isSameElement(a: UiElement, b: UiElement): boolean {
  return (
    a.id === b.id ||
    (a.role === 'cell' &&
      b.role === 'cell' &&
      a.value !== undefined &&
      a.name === b.name &&
      windowOf(a).id === windowOf(b).id)
  );
}

export async function inView(context: ActionContext, element: UiElement): Promise<UiElement> {
  if (!element.states.has('out of view')) return element;
  const shown = (snapshot: ScreenSnapshot): UiElement | undefined =>
    snapshot.elements.find(
      (other) => other.id === element.id && other.name === element.name && visiblePart(snapshot, other),
    );
  const words = `scrolled to the ${title(element)}`;
  try {
    await context.send('perform', { handle: element.id, action: 'reveal' }, words);
    await context.settle((snapshot) => shown(snapshot) !== undefined, 1000);
  } catch (error) {
    if (!hasCode(error, 'unsupported')) throw error;
    await wheelTo(context, element, shown);
  }
  const found = shown(context.now);
  context.notes.push('It was out of view, so Argus scrolled first.');
  if (found) return found;
  throw new ArgusError(
    'not_actionable',
    `The ${title(element)} stays out of view.`,
    'Bring it into view with screen_scroll.',
  );
}

/** What is out of view has no position, but the order of the tree tells on which side it lies. */
async function wheelTo(
  context: ActionContext,
  element: UiElement,
  shown: (snapshot: ScreenSnapshot) => UiElement | undefined,
): Promise<void> {
  const areaId = ancestors(element).find(
    ({ role, states }) => (role === 'scroll area' || role === 'popup menu') && !states.has('out of view'),
  )?.id;
  const order = context.now.elements.map(({ id }) => id);
  const leavesIn = (snapshot: ScreenSnapshot): number[] =>
    snapshot.elements
      .filter((other) => other.children.length === 0 && other.role !== 'scroll bar' && !other.states.has('out of view'))
      .filter((other) => ancestors(other).some(({ id }) => id === areaId))
      .map(({ id }) => order.indexOf(id));
  let previous = '';
  let sign = 1;
  for (let step = 0; step < MAX_SCROLL_STEPS && !shown(context.now); step++) {
    const area = context.now.elements.find(({ id }) => id === areaId);
    const leaves = leavesIn(context.now);
    const isAtEnd = leaves.join() === previous;
    if (!area || (isAtEnd && sign < 0)) return;
    // A GTK 3 grid lists its children backwards.
    if (isAtEnd) sign = -1;
    previous = leaves.join();
    const distance = sign * (order.indexOf(element.id) - (leaves[0] ?? 0));
    // Half the notches that a view's worth of elements takes. Overshooting is put right by the next step.
    const notches = area.role === 'popup menu' ? 25 : 3;
    const amount = Math.min(50, Math.max(2, Math.round((notches * Math.abs(distance)) / Math.max(1, leaves.length))));
    await turnWheel(context, area, distance < 0 ? 'up' : 'down', amount);
  }
}
