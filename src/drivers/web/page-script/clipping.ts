// Where on the page a person could see something, by scrolling if need be.
import { intersection, type Rect } from '../../../tree/geometry.js';
import { layoutViewport, viewport } from './dom.js';

const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };
// Text for screen readers sits in a box of one pixel.
const MIN_SIDE = 1.5;

export interface Clips {
  flow: Rect;
  /** For what is positioned absolutely, which escapes the boxes that are not positioned. */
  positioned: Rect;
}

const plain = ({ x, y, width, height }: Rect): Rect => ({ x, y, width, height });

export function pageClips(): Clips {
  const page = document.scrollingElement ?? document.documentElement;
  const area = scrollRange(viewport(), page, getComputedStyle(document.body ?? page));
  return { flow: area, positioned: area };
}

export function shows(rect: Rect, clip: Rect): boolean {
  const part = intersection(rect, clip);
  return !!part && part.width >= MIN_SIDE && part.height >= MIN_SIDE;
}

/** The clip that holds for the element itself. */
export function clipOf(element: HTMLElement, style: CSSStyleDeclaration, around: Clips): Rect {
  const { position } = style;
  if (position === 'fixed') return element.offsetParent ? around.positioned : layoutViewport();
  if (position !== 'absolute') return around.flow;
  if (element.matches(':modal, :popover-open')) return pageClips().flow;
  return /^rect\([01]px,? [01]px,? [01]px,? [01]px/.test(style.clip) ? NOWHERE : around.positioned;
}

export const isScroller = (element: Element, { overflowX, overflowY }: CSSStyleDeclaration): boolean =>
  (/auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1) ||
  (/auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth + 1);

/** The clips that hold for its children. */
export function clipsInside(
  element: HTMLElement,
  style: CSSStyleDeclaration,
  rect: Rect,
  own: Rect,
  around: Clips,
): Clips {
  let flow = /^(?:inset\((?:50%\)|[^)]*\b100%)|circle\(0(?:px|%)?[ )])/.test(style.clipPath) ? NOWHERE : own;
  if (style.overflow !== 'visible' && style.display !== 'inline' && style.display !== 'contents')
    flow = withinOverflow(element, style, rect, flow);
  else if (/paint|strict|content/.test(style.contain) && style.display !== 'inline' && style.display !== 'contents')
    flow = intersection(rect, flow) ?? NOWHERE;
  const isAnchor = style.position !== 'static' || (flow !== around.positioned && style.transform !== 'none');
  return { flow, positioned: isAnchor ? flow : around.positioned };
}

function withinOverflow(element: HTMLElement, style: CSSStyleDeclaration, rect: Rect, clip: Rect): Rect {
  const isPage = element === document.documentElement || element === document.body;
  if (isScroller(element, style) && !(isPage && element.scrollHeight <= clip.height))
    return shows(rect, clip) ? scrollRange(rect, element, style) : NOWHERE;
  // A page's own overflow belongs to the viewport, and a dialog only locks it for a while.
  if (isPage) return clip;
  const box = plain(rect);
  if (style.overflowX === 'visible') Object.assign(box, { x: clip.x, width: clip.width });
  if (style.overflowY === 'visible') Object.assign(box, { y: clip.y, height: clip.height });
  return intersection(box, clip) ?? NOWHERE;
}

function scrollRange(rect: Rect, element: Element, { direction, flexDirection, display }: CSSStyleDeclaration): Rect {
  const [width, height] = [Math.max(element.scrollWidth, rect.width), Math.max(element.scrollHeight, rect.height)];
  // These scroll from their far end.
  const isReversed = (way: string): boolean => display.includes('flex') && flexDirection === `${way}-reverse`;
  const spareX = (direction === 'rtl') !== isReversed('row') ? width - rect.width : 0;
  const spareY = isReversed('column') ? height - rect.height : 0;
  return { x: rect.x - element.scrollLeft - spareX, y: rect.y - element.scrollTop - spareY, width, height };
}
