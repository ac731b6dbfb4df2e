// Code editors draw their text themselves, and take keys through a field that nobody sees.
import { lineage, rectOf } from './dom.js';
import { isInkless, isTransparent } from './unseen.js';

const THINNEST = 2;
const MIN_FACE = { width: 50, height: 14 };
const MAX_WRAPPING_DEPTH = 3;
const MAX_PARTS_SEARCHED = 300;

const isSliver = (element: Element): boolean => {
  const { width, height } = rectOf(element);
  return width <= THINNEST || height <= THINNEST;
};

function isKeySink(element: HTMLElement): boolean {
  if (element.localName !== 'textarea' && !('editContext' in element && element.editContext)) return false;
  if (element.tabIndex < 0 || element.ariaHidden === 'true' || !element.checkVisibility({ visibilityProperty: true }))
    return false;
  const style = getComputedStyle(element);
  if (style.position !== 'absolute' && style.position !== 'fixed') return false;
  const holder = element.parentElement;
  const isClipped = !!holder && isSliver(holder) && getComputedStyle(holder).overflow === 'hidden';
  return isClipped || isSliver(element) || isTransparent(style) || (isInkless(style) && style.zIndex.startsWith('-'));
}

/** The box that a person takes for the editor, if this element is its hidden field. A text cursor gives it away. */
export function editorAround(element: HTMLElement): HTMLElement | undefined {
  if (!isKeySink(element)) return undefined;
  const face = lineage(element)
    .slice(1, 1 + MAX_WRAPPING_DEPTH)
    .find((holder) => rectOf(holder).width >= MIN_FACE.width && rectOf(holder).height >= MIN_FACE.height);
  if (!face || face === document.body || face === document.documentElement) return undefined;
  const parts = [...face.querySelectorAll('div, pre')].slice(0, MAX_PARTS_SEARCHED);
  return parts.some((part) => !part.closest('[contenteditable]') && getComputedStyle(part).cursor === 'text')
    ? face
    : undefined;
}
