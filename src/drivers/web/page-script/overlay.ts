// Finds overlays that dim and block a single pane while the rest of the page stays usable.
import { area, centre, intersection, type Rect } from '../../../tree/geometry.js';
import { isScroller } from './clipping.js';
import { ancestorsOf, CONTROLS, rectOf, stackAt, viewport } from './dom.js';

// Anything smaller is part of a control.
const MIN_AREA = 10_000;
const MIN_SHARE_OF_PANE = 0.9;

export const isTranslucent = ({ backgroundColor }: CSSStyleDeclaration): boolean =>
  /^rgba\(.*, 0\.\d+\)$/.test(backgroundColor);

export function overlayOf(pane: HTMLElement, rect: Rect): Element | undefined {
  if (pane.childElementCount < 2 || area(rect) < MIN_AREA) return undefined;
  for (let child = pane.firstElementChild; child; child = child.nextElementSibling) {
    if (child.localName !== 'div' || child.hasChildNodes()) continue;
    const style = getComputedStyle(child);
    if (style.position !== 'absolute' || !isTranslucent(style) || !child.checkVisibility({ opacityProperty: true }))
      continue;
    const covered = intersection(rectOf(child), rect);
    if (covered && area(covered) >= area(rect) * MIN_SHARE_OF_PANE && !pane.closest(`label, ${CONTROLS}`)) return child;
  }
  return undefined;
}

/** Relies on the browser's hit test. A control that is scrolled out of view is tested at its scroll container. */
export function isUnder(overlay: Element, control: HTMLElement): boolean {
  const underOverlay = intersection(rectOf(overlay), viewport());
  for (const ancestor of ancestorsOf(control)) {
    if (!underOverlay || ancestor === overlay.parentElement) return false;
    const part =
      (ancestor === control || isScroller(ancestor, getComputedStyle(ancestor))) &&
      intersection(rectOf(ancestor), underOverlay);
    if (!part) continue;
    const { x, y } = centre(part);
    const stack = stackAt(x, y);
    if (stack.includes(ancestor)) return stack.slice(0, stack.indexOf(ancestor)).includes(overlay);
  }
  return false;
}
