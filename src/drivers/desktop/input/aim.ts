import { title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { ancestors, descendants, isInDocument, isInside, type UiElement, windowOf } from '../../../tree/element.js';
import { area, contains, intersection, type Point, type Rect } from '../../../tree/geometry.js';
import { rowOf } from '../../../tree/neighbours.js';
import { categoryOf, isControl } from '../../../tree/roles.js';
import type { RawWindow } from '../protocol/methods.js';
import { isPopup, popupUnder } from '../tree/popups.js';
import { type DesktopSnapshot, windowElementId } from '../tree/snapshot.js';
import type { DesktopActionContext } from './context.js';

// Click positions in an element, as fractions of its width and height, best first.
const POSITIONS = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap((y) => [0.5, 0.3, 0.7, 0.06, 0.94].map((x) => ({ x, y })));

export interface Aim {
  at: Point;
  /** The window that must be under that point. */
  window: string;
}

/** The screen window that displays an element: its own, or one of its popups. */
export function screenWindowOf(snapshot: DesktopSnapshot, element: UiElement): RawWindow | undefined {
  const root = windowOf(element);
  const own = snapshot.screenWindows.find(
    (window) => window.id === snapshot.nodes.get(root.id)?.window || windowElementId(window) === root.id,
  );
  const isOnPopup = snapshot.openItems.has(element) || [element, ...ancestors(element)].some(isPopup);
  return (isOnPopup ? popupUnder(snapshot.screenWindows, element.frame) : undefined) ?? own;
}

/** The part of an element that is not scrolled away or outside its window. */
export function visiblePart(snapshot: DesktopSnapshot, element: UiElement): Rect | undefined {
  const window = screenWindowOf(snapshot, element);
  if (element.states.has('out of view') || !window?.frame) return undefined;
  const scrolls = ({ role }: UiElement): boolean =>
    role === 'scroll area' || role === 'document' || (role === 'table' && element.column !== undefined);
  const scrollers = window.kind === 'popup' ? [] : ancestors(element).filter(scrolls);
  const clips = [window.frame, ...scrollers.flatMap(({ frame }) => frame ?? [])];
  return clips.reduce<Rect | undefined>((part, clip) => part && intersection(part, clip), element.frame);
}

export const notOnScreen = (element: UiElement, next: string): ArgusError =>
  new ArgusError('not_actionable', `The ${title(element)} is not on the screen.`, next);

/** A point at which a click reaches this element and nothing else. Throws if there is none. */
export async function aim(
  { now, client, deadline, observer }: DesktopActionContext,
  element: UiElement,
  only?: Point[],
): Promise<Aim> {
  const window = screenWindowOf(now, element);
  const part = visiblePart(now, element);
  if (!window || !part) throw notOnScreen(element, 'Scroll to it or reach it with keys.');
  // The Mac's menu bar is listed last, but nothing covers it.
  const above = now.screenWindows
    .slice(0, window.kind === 'menubar' ? 0 : now.screenWindows.indexOf(window))
    .filter(({ kind }) => kind !== 'tooltip');
  const inner = descendants(element).filter(({ role }) => isControl(role));
  const overlaps = overlapping(now, element, part);
  const obstacles = [...above, ...inner, ...overlaps].flatMap(({ frame }) => frame ?? []);
  const points = (only?.filter((point) => contains(part, point)) ?? pointsIn(now, element, part)).filter(
    (point) => !obstacles.some((obstacle) => contains(obstacle, point)),
  );

  let cover = above.length > 0 ? 'another window of the app' : 'the controls inside it';
  if (overlaps[0]) cover = `the ${title(overlaps[0])}`;
  for (const at of points) {
    const isInTree = now.nodes.has(element.id) && window.kind === 'normal' && !now.openItems.has(element);
    const { handles } = isInTree
      ? await client.call('element_at', { at, within: windowOf(element).id }, deadline)
      : { handles: [] };
    const hit = obstacleAt(now, element, handles, at);
    if (!hit) {
      observer.aimed(part);
      return { at, window: window.id };
    }
    cover = hit;
  }
  throw new ArgusError(
    'not_actionable',
    `The ${title(element)} is covered by ${cover}.`,
    'Close or move what covers it, or describe a specific control.',
  );
}

/** Where a click on the visible part of an element would work, best first. */
function pointsIn({ nodes, quirks }: DesktopSnapshot, element: UiElement, part: Rect): Point[] {
  // A spin button has its arrows on the right, and a field has its icons there.
  const positions = categoryOf(element.role) === 'edit' ? [{ x: 0.3, y: 0.5 }, ...POSITIONS] : POSITIONS;
  const points = positions.map(({ x, y }) => ({
    x: Math.floor(part.x + part.width * x),
    y: Math.floor(part.y + part.height * y),
  }));
  return quirks.clickPoints?.(element, part, points, nodes.get(element.id)) ?? points;
}

/**
 * Other elements that may be drawn over this one: later in the tree, or smaller. GTK's own hit test
 * returns the first child at the point, even under an overlay. Browsers and macOS get this right.
 */
export function overlapping(snapshot: DesktopSnapshot, element: UiElement, part: Rect): UiElement[] {
  if (snapshot.quirks.hasReliableHitTest || isInDocument(element)) return [];
  const window = screenWindowOf(snapshot, element);
  const order = [...snapshot.nodes.keys()];
  return snapshot.elements.filter((other) => {
    if (other === element || !other.frame || !intersection(other.frame, part) || other.states.has('blocked'))
      return false;
    const isSolid = isControl(other.role) || (other.role === 'text' && other.name !== '');
    if (!isSolid || isInside(other, element) || isInside(element, other)) return false;
    if (screenWindowOf(snapshot, other) !== window) return false;
    const shown = visiblePart(snapshot, other);
    if (!shown || !intersection(shown, part)) return false;
    // Rows scroll behind their header.
    const isHeader = other.role === 'column header' && (element.role === 'cell' || !!rowOf(element));
    return isHeader || order.indexOf(other.id) > order.indexOf(element.id) || area(shown) < area(part);
  });
}

/** Describes what the app's hit test finds, unless that is the element, a descendant or an ancestor. */
export function obstacleAt(
  snapshot: DesktopSnapshot,
  element: UiElement,
  handles: string[],
  at: Point,
): string | undefined {
  const deepest = snapshot.nodes.get(handles.find((handle) => snapshot.nodes.has(handle)) ?? '');
  if (!deepest?.frame || !contains(deepest.frame, at) || handles.includes(element.id)) return undefined;
  const { lineage, nodes, quirks } = snapshot;
  if (quirks.isUnderSiblings?.(deepest, nodes.get(lineage(deepest.handle)[1] ?? ''))) return undefined;
  if (lineage(element.id).includes(deepest.handle) || lineage(deepest.handle).includes(element.id)) return undefined;
  const found = snapshot.elements.find(({ id }) => id === deepest.handle);
  return found ? `the ${title(found)}` : 'another element';
}
