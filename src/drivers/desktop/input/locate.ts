import { isDeepStrictEqual } from 'node:util';
import { title } from '../../../locator/describe.js';
import { type ResolveOptions, resolve } from '../../../locator/resolve.js';
import { findTarget } from '../../../locator/target.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { ancestors, isInDocument, isReachable, type UiElement, windowOf } from '../../../tree/element.js';
import { centre } from '../../../tree/geometry.js';
import { paintedAreas } from '../tree/painted-text.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { screenWindowOf, visiblePart } from './aim.js';
import type { DesktopActionContext } from './context.js';
import { scrollToRow } from './far-rows.js';
import { turnWheel } from './scroll.js';

const MAX_SCROLL_STEPS = 40;
const ENABLED_TIMEOUT_MS = 1500;
const SCROLLED_FIRST = 'It was out of view, so Argus scrolled first.';

/** Resolves a description against the current UI, and scrolls that element into view. */
export async function locate(
  context: DesktopActionContext,
  description: string,
  given: ResolveOptions = {},
): Promise<UiElement> {
  const { client, deadline } = context;
  const options = context.resolving(given);
  const matches = (exactOnly: boolean): boolean =>
    resolve(context.now, description, { ...options, exactOnly }).length > 0;
  const search = async (): Promise<void> => {
    const hasMore = context.now.elements.some(
      ({ unread, emptyCells, role }) => emptyCells || (unread && role !== 'table'),
    );
    // An exact match that is out of view wins over a visible partial match.
    if (hasMore && !matches(true)) await context.read({ thorough: true });
  };
  await search();
  if (!matches(true) && (await scrollToRow(context, description))) context.notes.push(SCROLLED_FIRST);
  const isReady = (): boolean =>
    resolve(context.now, description, options).some(({ states }) => !states.has('disabled'));
  if (!isReady()) {
    // A page or dialog may be about to show or enable it.
    await context.settle(isReady, matches(false) ? ENABLED_TIMEOUT_MS : undefined);
    await search();
  }
  if (!matches(false) && paintedAreas(context.now).length > 0)
    context.now = await client.addPaintedText(await context.read(), deadline);
  const found = context.noteTarget(description, findOrExplain(context.now, description, options), options);
  const element = await inView(context, found);

  const window = screenWindowOf(context.now, element);
  const hasPopup = context.now.screenWindows.some(({ kind }) => kind === 'popup');
  if (window?.kind !== 'normal' || window.focused || hasPopup) return unclipped(context, element);
  await client.call('activate', { window: window.id }, deadline);
  await context.settle(() => true);
  await search();
  const raised = context.now.elements.find((other) => isSameElement(other, element) && other.name === element.name);
  if (raised && !raised.states.has('disabled') && isReachable(raised)) return unclipped(context, raised);
  throw new ArgusError(
    'not_actionable',
    `The ${title(element)} changed when its window was raised.`,
    'Observe, then try again.',
  );
}

/** Safari may report the frame of what a page's own scroller hides, and only the hit test shows that. */
async function unclipped(context: DesktopActionContext, element: UiElement): Promise<UiElement> {
  const { client, deadline, now } = context;
  const part = now.quirks.hasReliableHitTest && isInDocument(element) && visiblePart(now, element);
  if (!part) return element;
  const { handles } = await client.call('element_at', { at: centre(part), within: windowOf(element).id }, deadline);
  if (handles.length === 0 || handles.includes(element.id)) return element;
  await client.call('perform', { handle: element.id, action: 'reveal' }, deadline).catch((error: unknown) => {
    if (!hasCode(error, 'unsupported')) throw error;
  });
  const moved = ({ elements }: DesktopSnapshot): UiElement | undefined =>
    elements.find(
      ({ id, name, frame }) => id === element.id && name === element.name && !isDeepStrictEqual(frame, element.frame),
    );
  const found = moved(await context.settle((snapshot) => !!moved(snapshot)));
  if (found) context.notes.push(SCROLLED_FIRST);
  return found ?? element;
}

function findOrExplain(snapshot: DesktopSnapshot, description: string, options: ResolveOptions): UiElement {
  try {
    return findTarget(snapshot, description, options);
  } catch (error) {
    if (!hasCode(error, 'no_match')) throw error;
    const hint = snapshot.quirks.noMatchHint?.(snapshot, description);
    throw hint ? error.withDetail(hint) : error;
  }
}

/** A spreadsheet recreates its cells on every read, so a cell is identified by its address. */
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

export async function inView(context: DesktopActionContext, element: UiElement): Promise<UiElement> {
  if (!element.states.has('out of view')) return element;
  const shown = (snapshot: DesktopSnapshot): UiElement | undefined =>
    snapshot.elements.find(
      (other) => other.id === element.id && other.name === element.name && visiblePart(snapshot, other),
    );
  const summary = `scrolled to the ${title(element)}`;
  try {
    await context.send('perform', { handle: element.id, action: 'reveal' }, summary);
    await context.settle((snapshot) => shown(snapshot) !== undefined, 1000);
  } catch (error) {
    if (!hasCode(error, 'unsupported')) throw error;
    await wheelTo(context, element, shown);
  }
  const found = shown(context.now);
  context.notes.push(SCROLLED_FIRST);
  if (found) return found;
  throw new ArgusError(
    'not_actionable',
    `The ${title(element)} stays out of view.`,
    'Bring it into view with screen_scroll.',
  );
}

/** An element that is out of view has no position, so the direction comes from the tree order. */
async function wheelTo(
  context: DesktopActionContext,
  element: UiElement,
  shown: (snapshot: DesktopSnapshot) => UiElement | undefined,
): Promise<void> {
  const areaId = ancestors(element).find(
    ({ role, states }) => (role === 'scroll area' || role === 'popup menu') && !states.has('out of view'),
  )?.id;
  const order = context.now.elements.map(({ id }) => id);
  const leavesIn = (snapshot: DesktopSnapshot): number[] =>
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
    // About half the notches that scroll one view. The next step corrects any overshoot.
    const notches = area.role === 'popup menu' ? 25 : 3;
    const amount = Math.min(50, Math.max(2, Math.round((notches * Math.abs(distance)) / Math.max(1, leaves.length))));
    await turnWheel(context, area, distance < 0 ? 'up' : 'down', amount);
  }
}
