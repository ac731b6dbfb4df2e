import { area, intersection } from '../../../tree/geometry.js';
import type { PageApi } from '../page-api.js';
import { twoFrames } from './activity.js';
import { isScroller } from './clipping.js';
import { allElements, ancestorsOf, viewport } from './dom.js';
import { nodeOf } from './handles.js';
import { documentVersion } from './hooks.js';
import { findBlocker } from './modal.js';

const MAX_SCROLL_MS = 1000;

const scrolls = (element: Element): boolean => isScroller(element, getComputedStyle(element));
const shownArea = (element: Element): number =>
  area(intersection(element.getBoundingClientRect(), viewport()) ?? { x: 0, y: 0, width: 0, height: 0 });

/** The page first, then the visible panes, largest first. If a dialog has panes, only those. */
function mainPanes(): Element[] {
  const blocker = findBlocker()?.element;
  const panes = allElements().filter(
    (element) => element.scrollHeight > element.clientHeight && scrolls(element) && shownArea(element) > 0,
  );
  const inBlocker = panes.filter((pane) => ancestorsOf(pane).includes(blocker as HTMLElement));
  const largestFirst = (list: Element[]): Element[] => list.sort((a, b) => shownArea(b) - shownArea(a));
  return inBlocker.length > 0
    ? largestFirst(inBlocker)
    : [document.scrollingElement ?? document.documentElement, ...largestFirst(panes)];
}

export function scroll(id: string | null, dx: number, dy: number): ReturnType<PageApi['scroll']> {
  const node = id === null ? undefined : nodeOf(id);
  const around = node ? ancestorsOf(node).filter(scrolls).slice(0, 1) : [];
  for (const pane of around.length > 0 ? around : mainPanes()) {
    const [left, top] = [pane.scrollLeft, pane.scrollTop];
    // Scroll less than one view, so that no content is skipped.
    const within = (distance: number, size: number): number =>
      Math.sign(distance) * Math.min(Math.abs(distance), size * 0.9);
    pane.scrollBy({ left: within(dx, pane.clientWidth), top: within(dy, pane.clientHeight), behavior: 'instant' });
    const moved = Math.abs(pane.scrollLeft - left) + Math.abs(pane.scrollTop - top);
    const share = dy
      ? pane.scrollTop / (pane.scrollHeight - pane.clientHeight)
      : pane.scrollLeft / (pane.scrollWidth - pane.clientWidth);
    if (moved > 0) return { moved, share: Math.abs(share) };
  }
  return { moved: 0, share: 1 };
}

/** The way in which each pane is being crossed, and how many times it was crossed without a change. */
const sweeps = new WeakMap<Element, { pass: number; way: number; idle: number; version: number }>();

function moveBy(pane: Element, dx: number, dy: number): boolean {
  const [left, top] = [pane.scrollLeft, pane.scrollTop];
  const [width, height] = [Math.min(pane.clientWidth, innerWidth), Math.min(pane.clientHeight, innerHeight)];
  pane.scrollBy({ left: dx * width * 0.9, top: dy * height * 0.9, behavior: 'instant' });
  return Math.abs(pane.scrollLeft - left) + Math.abs(pane.scrollTop - top) >= 1;
}

/** Crosses the pane from side to side, and moves a view up or down at each edge. */
function advance(pane: Element, direction: 1 | -1): boolean {
  const sweep = sweeps.get(pane) ?? { pass: 0, way: 0, idle: 0, version: documentVersion() };
  if (sweep.pass !== direction) Object.assign(sweep, { pass: direction, way: direction });
  sweeps.set(pane, sweep);
  // A pane that was crossed both ways without a change has all its columns in the document.
  if (sweep.idle < 2 && moveBy(pane, sweep.way, 0)) return true;
  if (sweep.idle < 2) sweep.idle = sweep.version === documentVersion() ? sweep.idle + 1 : 0;
  Object.assign(sweep, { way: -sweep.way, version: documentVersion() });
  return moveBy(pane, 0, direction);
}

/** Scrolls the page and every pane, one view at a time, until the document changes. False if nothing could move. */
export async function scrollThrough(direction: 1 | -1): Promise<boolean> {
  const panes = allElements().filter(
    (element) =>
      (element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1) &&
      element.localName !== 'textarea' &&
      scrolls(element),
  );
  const all = new Set([document.scrollingElement ?? document.documentElement, ...panes]);
  const [version, stopAt] = [documentVersion(), performance.now() + MAX_SCROLL_MS];
  let hasMoved = false;
  while (version === documentVersion() && performance.now() < stopAt) {
    if ([...all].filter((pane) => advance(pane, direction)).length === 0) break;
    hasMoved = true;
    await twoFrames();
  }
  return hasMoved;
}

export function hasUndrawnItems(): boolean {
  const isMore = (count: string | null, drawn: number): boolean => count === '-1' || Number(count) > drawn;
  return allElements().some(
    (element) =>
      (element.ariaRowCount && isMore(element.ariaRowCount, element.querySelectorAll('[role=row], tr').length)) ||
      (element.ariaColCount && !element.querySelector(`[aria-colindex="${Number(element.ariaColCount)}"]`)) ||
      (element.ariaColCount && !element.querySelector('[aria-colindex="1"]')) ||
      (element.ariaSetSize && isMore(element.ariaSetSize, element.parentElement?.childElementCount ?? 0)),
  );
}

let saved: [Element, ScrollToOptions][] = [];

export function scrollPositions(action: 'save' | 'restore'): void {
  if (action === 'restore') for (const [pane, position] of saved) pane.scrollTo(position);
  const panes = action === 'save' ? [document.documentElement, ...allElements().filter(scrolls)] : [];
  saved = panes.map((pane) => [pane, { left: pane.scrollLeft, top: pane.scrollTop, behavior: 'instant' }]);
}
