// What keeps a person from the rest of the page: a modal dialog, or any layer that covers the whole viewport.

import { area, centre, contains, intersection, type Rect } from '../../../tree/geometry.js';
import { lineage, stackAt, viewport } from './dom.js';
import { isSeeThrough } from './overlay.js';

export interface Barrier {
  element: Element;
  /** Whether an element outside it still lies above it. Undefined where that is the same as for its parent. */
  isAbove(other: HTMLElement, style: CSSStyleDeclaration, rect: Rect): boolean | undefined;
}

const SLACK = 2;
const MIN_DIMMED_SHARE = 0.7;

export function findBarrier(): Barrier | undefined {
  const view = viewport();
  const { x, y } = centre(view);
  const stack = stackAt(x, y);
  const around = stack[0] ? lineage(stack[0]) : [];
  const native = around.find((element) => element.matches('dialog:modal'));
  if (native) return { element: native, isAbove: () => undefined };

  const veil = stack.find((element) => isVeil(element, view));
  const body = stack.indexOf(document.body);
  const isBackdrop =
    veil && ((body >= 0 && body < stack.indexOf(veil)) || getComputedStyle(veil).zIndex.startsWith('-'));
  // A cookie banner calls itself modal too, but leaves the middle of the page alone.
  const declared = around.find(
    (element) => element.getAttribute('aria-modal') === 'true' && contains(element.getBoundingClientRect(), { x, y }),
  );
  if (veil && !isBackdrop && !(declared && lineage(declared).includes(veil as HTMLElement)))
    return veilBarrier(veil, view);
  return (
    declared && {
      element: declared,
      isAbove: (other) => other.matches('[role=listbox], [role=menu], [role=alert], [role=status]') || undefined,
    }
  );
}

function isVeil(element: Element, view: DOMRect): boolean {
  const style = getComputedStyle(element);
  const { position } = style;
  if (
    (position !== 'fixed' && position !== 'absolute') ||
    element === document.body ||
    element === document.documentElement
  )
    return false;
  const { left, top, right, bottom, height } = element.getBoundingClientRect();
  if (left > SLACK || top > SLACK || right < view.width - SLACK || bottom < view.height - SLACK) {
    // A drawer's backdrop often spares the app's top bar.
    const isDimming = position === 'fixed' && isSeeThrough(style);
    const part = isDimming && intersection(element.getBoundingClientRect(), view);
    return !!part && area(part) >= area(view) * MIN_DIMMED_SHARE;
  }
  // One that scrolls away with the page is a banner.
  const staysPut = lineage(element).some((holder) => getComputedStyle(holder).position === 'fixed');
  return staysPut || height >= document.documentElement.scrollHeight - SLACK;
}

function veilBarrier(veil: Element, view: DOMRect): Barrier {
  const [holders, veiledPart] = [lineage(veil), veil.getBoundingClientRect()];
  return {
    element: veil,
    isAbove(other, style, rect) {
      if (intersection(rect, view) && !intersection(rect, veiledPart)) return true;
      const hasOwnLayer = style.position !== 'static' || style.zIndex !== 'auto' || style.transform !== 'none';
      const part = hasOwnLayer && !holders.includes(other) && intersection(rect, view);
      if (!part) return undefined;
      const { x, y } = centre(part);
      const stack = (other.getRootNode() as Document).elementsFromPoint(x, y);
      const own = stack.findIndex((element) => other.contains(element));
      const veiled = holders.map((holder) => stack.indexOf(holder)).find((index) => index >= 0) ?? stack.length;
      return own < 0 ? undefined : own < veiled;
    },
  };
}
