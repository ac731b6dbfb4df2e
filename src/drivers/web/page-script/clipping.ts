// The area in which an element can be seen, after scrolling if needed.
import { intersection, type Rect } from '../../../tree/geometry.js';
import { isPageRoot, layoutViewport, viewport } from './dom.js';

const EMPTY: Rect = { x: 0, y: 0, width: 0, height: 0 };
// Text for screen readers sits in a box of one pixel.
const MIN_SIDE = 1.5;

export interface Clips {
  flow: Rect;
  /** For absolutely positioned elements, which are not clipped by unpositioned ancestors. */
  positioned: Rect;
}

export function pageClips(): Clips {
  const page = document.scrollingElement ?? document.documentElement;
  const area = scrollRange(viewport(), page, getComputedStyle(document.body ?? page));
  return { flow: area, positioned: area };
}

export function isVisibleIn(rect: Rect, clip: Rect): boolean {
  const part = intersection(rect, clip);
  return !!part && part.width >= MIN_SIDE && part.height >= MIN_SIDE;
}

/** The clip rectangle of the element itself. */
export function clipOf(element: HTMLElement, style: CSSStyleDeclaration, parent: Clips): Rect {
  const { position } = style;
  if (position === 'fixed') return element.offsetParent ? parent.positioned : layoutViewport();
  if (position !== 'absolute') return parent.flow;
  if (element.matches(':modal, :popover-open')) return pageClips().flow;
  return /^rect\([01]px,? [01]px,? [01]px,? [01]px/.test(style.clip) ? EMPTY : parent.positioned;
}

export const isScroller = (element: Element, { overflowX, overflowY }: CSSStyleDeclaration): boolean =>
  (/auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1) ||
  (/auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth + 1);

/** The clip rectangles of its children. */
export function clipsInside(
  element: HTMLElement,
  style: CSSStyleDeclaration,
  rect: Rect,
  own: Rect,
  parent: Clips,
): Clips {
  let flow = /^(?:inset\((?:50%\)|[^)]*\b100%)|circle\(0(?:px|%)?[ )])/.test(style.clipPath) ? EMPTY : own;
  const hasBox = style.display !== 'inline' && style.display !== 'contents';
  if (hasBox && style.overflow !== 'visible') flow = withinOverflow(element, style, rect, flow);
  else if (hasBox && /paint|strict|content/.test(style.contain)) flow = intersection(rect, flow) ?? EMPTY;
  const isAnchor = style.position !== 'static' || (flow !== parent.positioned && style.transform !== 'none');
  return { flow, positioned: isAnchor ? flow : parent.positioned };
}

function withinOverflow(element: HTMLElement, style: CSSStyleDeclaration, rect: Rect, clip: Rect): Rect {
  const isPage = isPageRoot(element);
  if (isScroller(element, style) && !(isPage && element.scrollHeight <= clip.height))
    return isVisibleIn(rect, clip) ? scrollRange(rect, element, style) : EMPTY;
  // The page's overflow applies to the viewport, and a dialog only locks it temporarily.
  if (isPage) return clip;
  const { x, width } = style.overflowX === 'visible' ? clip : rect;
  const { y, height } = style.overflowY === 'visible' ? clip : rect;
  return intersection({ x, y, width, height }, clip) ?? EMPTY;
}

function scrollRange(rect: Rect, element: Element, { direction, flexDirection, display }: CSSStyleDeclaration): Rect {
  const [width, height] = [Math.max(element.scrollWidth, rect.width), Math.max(element.scrollHeight, rect.height)];
  // Reversed and right-to-left containers scroll from the opposite end.
  const isReversed = (axis: string): boolean => display.includes('flex') && flexDirection === `${axis}-reverse`;
  const spareX = (direction === 'rtl') !== isReversed('row') ? width - rect.width : 0;
  const spareY = isReversed('column') ? height - rect.height : 0;
  return { x: rect.x - element.scrollLeft - spareX, y: rect.y - element.scrollTop - spareY, width, height };
}
