// Code editors draw their own text and receive keys through a hidden field.
import { ancestorsOf, isPageRoot, rectOf } from './dom.js';
import { hasTransparentText, isTransparent } from './invisible.js';

const MAX_HIDDEN_SIZE = 2;
const MIN_EDITOR = { width: 50, height: 14 };
const MAX_WRAPPING_DEPTH = 3;
const MAX_PARTS_SEARCHED = 300;

const isTiny = (element: Element): boolean => {
  const { width, height } = rectOf(element);
  return width <= MAX_HIDDEN_SIZE || height <= MAX_HIDDEN_SIZE;
};

function isHiddenInput(element: HTMLElement): boolean {
  if (element.localName !== 'textarea' && !('editContext' in element && element.editContext)) return false;
  if (element.tabIndex < 0 || element.ariaHidden === 'true' || !element.checkVisibility({ visibilityProperty: true }))
    return false;
  const style = getComputedStyle(element);
  if (style.position !== 'absolute' && style.position !== 'fixed') return false;
  const ancestor = element.parentElement;
  const isClipped = !!ancestor && isTiny(ancestor) && getComputedStyle(ancestor).overflow === 'hidden';
  return (
    isClipped || isTiny(element) || isTransparent(style) || (hasTransparentText(style) && style.zIndex.startsWith('-'))
  );
}

/** The visible editor, if this element is its hidden field. It is recognized by its text cursor. */
export function editorAround(element: HTMLElement): HTMLElement | undefined {
  if (!isHiddenInput(element)) return undefined;
  const editor = ancestorsOf(element)
    .slice(1, 1 + MAX_WRAPPING_DEPTH)
    .find((ancestor) => rectOf(ancestor).width >= MIN_EDITOR.width && rectOf(ancestor).height >= MIN_EDITOR.height);
  if (!editor || isPageRoot(editor)) return undefined;
  const parts = [...editor.querySelectorAll('div, pre')].slice(0, MAX_PARTS_SEARCHED);
  return parts.some((part) => !part.closest('[contenteditable]') && getComputedStyle(part).cursor === 'text')
    ? editor
    : undefined;
}
