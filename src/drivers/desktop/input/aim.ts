import { title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { ancestors, descendants, isBlankCell, isInside, type UiElement, windowOf } from '../../../tree/element.js';
import { area, contains, intersection, type Point, type Rect } from '../../../tree/geometry.js';
import { isControl, natureOf } from '../../../tree/roles.js';
import type { RawWindow } from '../protocol/methods.js';
import { isExpander } from '../tree/atspi-roles.js';
import { popupUnder } from '../tree/popups.js';
import { type ScreenSnapshot, windowElementId } from '../tree/snapshot.js';
import type { ActionContext } from './context.js';

// Where in an element a click may go, as shares of its width and height, best first.
const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap((y) => [0.5, 0.3, 0.7, 0.06, 0.94].map((x) => ({ x, y })));
const INDICATOR_INSET = 8;

export interface Aim {
  at: Point;
  /** The window that must lie under that point. */
  window: string;
}

/** The window on the screen that shows an element: its own, or a pop-up that hangs from it. */
export function screenWindowOf(snapshot: ScreenSnapshot, element: UiElement): RawWindow | undefined {
  const root = windowOf(element);
  const own = snapshot.screenWindows.find(
    (window) => window.id === snapshot.nodes.get(root.id)?.window || windowElementId(window) === root.id,
  );
  const { frame } = element;
  if (!frame || !isFloating(snapshot, element)) return own;
  return popupUnder(snapshot.screenWindows, frame) ?? own;
}

/** The part of an element that is not scrolled away or outside its window. */
export function visiblePart(snapshot: ScreenSnapshot, element: UiElement): Rect | undefined {
  const window = screenWindowOf(snapshot, element);
  if (element.states.has('out of view') || !window?.frame) return undefined;
  const scrollers =
    window.kind === 'popup'
      ? []
      : ancestors(element).filter(({ role }) => role === 'scroll area' || role === 'document');
  const clips = [window.frame, ...scrollers.flatMap(({ frame }) => frame ?? [])];
  return clips.reduce<Rect | undefined>((part, clip) => part && intersection(part, clip), element.frame);
}

/** A point at which a click reaches this element and nothing else, or a refusal. */
export async function aim({ now, target, deadline, observer }: ActionContext, element: UiElement): Promise<Aim> {
  const window = screenWindowOf(now, element);
  const part = visiblePart(now, element);
  if (!window || !part) {
    throw new ArgusError(
      'not_actionable',
      `The ${title(element)} has no place on the screen.`,
      'Scroll to it or reach it with keys.',
    );
  }
  // The Mac's menu bar is listed last, but nothing covers it.
  const above = now.screenWindows
    .slice(0, window.kind === 'menubar' ? 0 : now.screenWindows.indexOf(window))
    .filter(({ kind }) => kind !== 'tooltip');
  const inner = descendants(element).filter(({ role }) => isControl(role));
  const rivals = overlapping(now, element, part);
  const obstacles = [...above, ...inner, ...rivals].flatMap(({ frame }) => frame ?? []);
  const points = pointsIn(now, element, part).filter(
    (point) => !obstacles.some((obstacle) => contains(obstacle, point)),
  );

  let cover = rivals[0]
    ? `the ${title(rivals[0])}`
    : above.length > 0
      ? 'another window of the app'
      : 'the controls inside it';
  for (const at of points) {
    const isInTree = now.nodes.has(element.id) && window.kind === 'normal';
    const { handles } = isInTree
      ? await target.call('element_at', { at, within: windowOf(element).id }, deadline)
      : { handles: [] };
    const stranger = strangerAt(now, element, handles, at);
    if (!stranger) {
      observer.aimed(part);
      return { at, window: window.id };
    }
    cover = stranger;
  }
  throw new ArgusError(
    'not_actionable',
    `The ${title(element)} is covered by ${cover}.`,
    'Close or move that first, or describe a control.',
  );
}

/** Where a click on the visible part of an element would work, best first. */
export function pointsIn({ nodes, toolkit }: ScreenSnapshot, element: UiElement, part: Rect): Point[] {
  const node = nodes.get(element.id);
  // GTK's expander is as wide as its window and as tall as its content, but only its arrow and title react.
  if (toolkit === 'atk' && node && isExpander(node) && !ancestors(element).some(({ role }) => role === 'document')) {
    const arrow = element.frame && { x: element.frame.x + INDICATOR_INSET, y: element.frame.y + INDICATOR_INSET };
    return arrow && contains(part, arrow) ? [arrow] : [];
  }
  // A spin button keeps its arrows on the right, and a field its icons.
  const spots = natureOf(element.role) === 'edit' ? [{ x: 0.3, y: 0.5 }, ...SPOTS] : [...SPOTS];
  // A checkbox in a cell sits at its left edge.
  if (toolkit === 'qt' && isBlankCell(element))
    spots.unshift({ x: Math.min(0.5, INDICATOR_INSET / part.width), y: 0.5 });
  return spots.map(({ x, y }) => ({ x: Math.floor(part.x + part.width * x), y: Math.floor(part.y + part.height * y) }));
}

/**
 * Other elements that may be drawn over this one: later in the tree, or smaller. GTK's own hit test
 * takes the first child that fits, even under an overlay. A browser's and the Mac's know better.
 */
function overlapping(snapshot: ScreenSnapshot, element: UiElement, part: Rect): UiElement[] {
  if (snapshot.toolkit === 'ax' || ancestors(element).some(({ role }) => role === 'document')) return [];
  const window = screenWindowOf(snapshot, element);
  const order = [...snapshot.nodes.keys()];
  return snapshot.elements.filter((other) => {
    if (other === element || !other.frame || !intersection(other.frame, part) || other.states.has('blocked'))
      return false;
    const isSolid = isControl(other.role) || (other.role === 'text' && other.name !== '');
    if (!isSolid || isInside(other, element) || isInside(element, other) || screenWindowOf(snapshot, other) !== window)
      return false;
    const shown = visiblePart(snapshot, other);
    // Rows scroll behind their header.
    const isHeader = other.role === 'column header' && element.role === 'cell';
    return (
      shown &&
      intersection(shown, part) &&
      (isHeader || order.indexOf(other.id) > order.indexOf(element.id) || area(shown) < area(part))
    );
  });
}

function isFloating(snapshot: ScreenSnapshot, element: UiElement): boolean {
  return (
    snapshot.openItems.has(element) ||
    [element, ...ancestors(element)].some(({ role }) => role === 'popup menu' || role === 'popover')
  );
}

/** What the app says is at the point, if that is neither the element, a part of it, nor something around it. */
function strangerAt(snapshot: ScreenSnapshot, element: UiElement, handles: string[], at: Point): string | undefined {
  const deepest = snapshot.nodes.get(handles.find((handle) => snapshot.nodes.has(handle)) ?? '');
  if (!deepest?.frame || !contains(deepest.frame, at) || handles.includes(element.id)) return undefined;
  const { lineage } = snapshot;
  if (lineage(element.id).includes(deepest.handle) || lineage(deepest.handle).includes(element.id)) return undefined;
  const found = snapshot.elements.find(({ id }) => id === deepest.handle);
  return found ? `the ${title(found)}` : 'another element';
}
