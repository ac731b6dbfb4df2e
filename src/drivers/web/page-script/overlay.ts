// A shade dims one pane and takes its clicks, while the rest of the page works on.
import { area, centre, intersection, type Rect } from '../../../tree/geometry.js';
import { isScroller } from './clipping.js';
import { CONTROLS, lineage, rectOf, stackAt, viewport } from './dom.js';

// Anything smaller is the face of a control.
const MIN_AREA = 10_000;
const MIN_SHARE_OF_PANE = 0.9;

export const isSeeThrough = ({ backgroundColor }: CSSStyleDeclaration): boolean =>
  /^rgba\(.*, 0\.\d+\)$/.test(backgroundColor);

export function shadeOf(pane: HTMLElement, rect: Rect): Element | undefined {
  if (pane.childElementCount < 2 || area(rect) < MIN_AREA) return undefined;
  for (let child = pane.firstElementChild; child; child = child.nextElementSibling) {
    if (child.localName !== 'div' || child.hasChildNodes()) continue;
    const style = getComputedStyle(child);
    if (style.position !== 'absolute' || !isSeeThrough(style) || !child.checkVisibility({ opacityProperty: true }))
      continue;
    const covered = intersection(rectOf(child), rect);
    if (covered && area(covered) >= area(rect) * MIN_SHARE_OF_PANE && !pane.closest(`label, ${CONTROLS}`)) return child;
  }
  return undefined;
}

/** Only the browser's own hit test counts. What is scrolled away lies where its scrolling area does. */
export function isUnder(shade: Element, control: HTMLElement): boolean {
  const underOverlay = intersection(rectOf(shade), viewport());
  for (const holder of lineage(control)) {
    if (!underOverlay || holder === shade.parentElement) return false;
    const part =
      (holder === control || isScroller(holder, getComputedStyle(holder))) &&
      intersection(rectOf(holder), underOverlay);
    if (!part) continue;
    const { x, y } = centre(part);
    const stack = stackAt(x, y);
    if (stack.includes(holder)) return stack.slice(0, stack.indexOf(holder)).includes(shade);
  }
  return false;
}
