// Finds what blocks the rest of the page: a modal dialog, or an overlay that covers the viewport.

import { area, centre, contains, intersection, type Rect } from '../../../tree/geometry.js';
import { ancestorsOf, isPageRoot, stackAt, viewport } from './dom.js';
import { isTranslucent } from './overlay.js';

export interface Blocker {
  element: Element;
  /** Whether an element outside the blocker is above it. Undefined means the same as its parent. */
  isAbove(other: HTMLElement, style: CSSStyleDeclaration, rect: Rect): boolean | undefined;
}

const TOLERANCE_PX = 2;
const MIN_DIMMED_SHARE = 0.7;

export function findBlocker(): Blocker | undefined {
  const view = viewport();
  const { x, y } = centre(view);
  const stack = stackAt(x, y);
  const around = stack[0] ? ancestorsOf(stack[0]) : [];
  const native = around.find((element) => element.matches('dialog:modal'));
  if (native) return { element: native, isAbove: () => undefined };

  const overlay = stack.find((element) => isOverlay(element, view));
  const body = stack.indexOf(document.body);
  const isBackground =
    overlay && ((body >= 0 && body < stack.indexOf(overlay)) || getComputedStyle(overlay).zIndex.startsWith('-'));
  // Cookie banners set aria-modal too, but do not cover the centre of the page.
  const declared = around.find(
    (element) => element.getAttribute('aria-modal') === 'true' && contains(element.getBoundingClientRect(), { x, y }),
  );
  if (overlay && !isBackground && !(declared && ancestorsOf(declared).includes(overlay as HTMLElement)))
    return overlayBlocker(overlay, view);
  return (
    declared && {
      element: declared,
      isAbove: (other) => other.matches('[role=listbox], [role=menu], [role=alert], [role=status]') || undefined,
    }
  );
}

function isOverlay(element: Element, view: DOMRect): boolean {
  const style = getComputedStyle(element);
  const { position } = style;
  if ((position !== 'fixed' && position !== 'absolute') || isPageRoot(element)) return false;
  const { left, top, right, bottom, height } = element.getBoundingClientRect();
  if (Math.max(left, top, view.width - right, view.height - bottom) > TOLERANCE_PX) {
    // A drawer's backdrop often leaves the top bar uncovered.
    const isDimming = position === 'fixed' && isTranslucent(style);
    const part = isDimming && intersection(element.getBoundingClientRect(), view);
    return !!part && area(part) >= area(view) * MIN_DIMMED_SHARE;
  }
  // An element that scrolls away with the page is a banner, not an overlay.
  const isFixed = ancestorsOf(element).some((ancestor) => getComputedStyle(ancestor).position === 'fixed');
  return isFixed || height >= document.documentElement.scrollHeight - TOLERANCE_PX;
}

function overlayBlocker(overlay: Element, view: DOMRect): Blocker {
  const [ancestors, overlayRect] = [ancestorsOf(overlay), overlay.getBoundingClientRect()];
  return {
    element: overlay,
    isAbove(other, style, rect) {
      if (intersection(rect, view) && !intersection(rect, overlayRect)) return true;
      const hasOwnLayer = style.position !== 'static' || style.zIndex !== 'auto' || style.transform !== 'none';
      const part = hasOwnLayer && !ancestors.includes(other) && intersection(rect, view);
      if (!part) return undefined;
      const { x, y } = centre(part);
      const stack = (other.getRootNode() as Document).elementsFromPoint(x, y);
      const own = stack.findIndex((element) => other.contains(element));
      const overlayIndex =
        ancestors.map((ancestor) => stack.indexOf(ancestor)).find((index) => index >= 0) ?? stack.length;
      return own < 0 ? undefined : own < overlayIndex;
    },
  };
}
