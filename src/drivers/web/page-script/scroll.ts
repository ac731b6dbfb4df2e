import { area, intersection } from '../../../tree/geometry.js';
import type { PageApi } from '../page-api.js';
import { isScroller } from './clipping.js';
import { everyElement, lineage, viewport } from './dom.js';
import { nodeOf } from './handles.js';
import { findBarrier } from './modal.js';

const scrolls = (element: Element): boolean => isScroller(element, getComputedStyle(element));
const shownArea = (element: Element): number =>
  area(intersection(element.getBoundingClientRect(), viewport()) ?? { x: 0, y: 0, width: 0, height: 0 });

/** The page while it can move that way, and then the largest pane in view. Under a dialog, only the dialog's. */
function mainPanes(): Element[] {
  const barrier = findBarrier()?.element;
  const panes = everyElement().filter(
    (element) => element.scrollHeight > element.clientHeight && scrolls(element) && shownArea(element) > 0,
  );
  const inBarrier = panes.filter((pane) => lineage(pane).includes(barrier as HTMLElement));
  const largestFirst = (list: Element[]): Element[] => list.sort((a, b) => shownArea(b) - shownArea(a));
  return inBarrier.length > 0
    ? largestFirst(inBarrier)
    : [document.scrollingElement ?? document.documentElement, ...largestFirst(panes)];
}

export function scroll(id: string | null, dx: number, dy: number): ReturnType<PageApi['scroll']> {
  const node = id === null ? undefined : nodeOf(id);
  const around = node ? lineage(node).filter(scrolls).slice(0, 1) : [];
  for (const pane of around.length > 0 ? around : mainPanes()) {
    const [left, top] = [pane.scrollLeft, pane.scrollTop];
    // Never more than shows, so that nothing slides past unseen.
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
