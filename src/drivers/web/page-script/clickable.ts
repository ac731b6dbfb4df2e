// Decides whether an element that has no role is a control.
import { tidy } from '../../../tree/text.js';
import { CONTROLS, isPageRoot, rectOf } from './dom.js';
import { hasClickListener } from './hooks.js';
import { hasWords } from './node-text.js';
import { isLigature } from './roles.js';

const MAX_CLICKABLE_TEXT_LENGTH = 100;

/** A single item with a click listener or a pointer cursor. A listener on several items may be delegated. */
export function isClickable(element: HTMLElement, hasOwnPointer: boolean): boolean {
  if (!hasClickListener(element) && !hasOwnPointer && !fillsEmptyHandler(element)) return false;
  if (isPageRoot(element)) return false;
  if ((element as HTMLLabelElement).control || element.shadowRoot) return false;
  if (element.closest(CONTROLS) || holdsControl(element)) return false;
  const text = tidy(element.textContent ?? '');
  const inner = [...element.querySelectorAll('*')];
  return (
    text.length <= MAX_CLICKABLE_TEXT_LENGTH &&
    inner.filter((part) => part.matches('img, svg') || isLigature(part)).length <= 1 &&
    // A glyph next to the text is an icon, unless it has its own listener.
    new Set(inner.filter((part) => !isLigature(part) && hasWords(part.textContent ?? '')).map(lettersIn)).add(
      lettersIn(element),
    ).size === 1 &&
    inner.every((part) => !hasClickListener(part) || ['', text].includes(tidy(part.textContent ?? '')))
  );
}

/** A tab's cross, or a calendar's arrow in a cell that has the pointer cursor. A listener further out takes its clicks. */
export function isTitledIcon(element: HTMLElement, hasPointer: boolean): boolean {
  const { title, parentElement: parent } = element;
  if (!title || hasWords(element.textContent ?? '') || element.querySelector(CONTROLS)) return false;
  if (/^close\b/i.test(title)) return parent?.role === 'tab';
  return hasPointer && !!parent?.matches('th, td') && !hasWords(parent.textContent ?? '');
}

/** An icon that floats out of the wrapper that takes its clicks, and leaves it no size. */
function fillsEmptyHandler({ parentElement: wrapper, firstChild }: Element): boolean {
  if (firstChild || !wrapper || wrapper.firstChild !== wrapper.lastChild) return false;
  if (wrapper.localName !== 'a' && !hasClickListener(wrapper)) return false;
  const { width, height } = rectOf(wrapper);
  return width * height === 0;
}

/** An empty link has no size, and only the box around it can be clicked. */
function holdsControl(element: Element): boolean {
  const control = element.querySelector(`${CONTROLS}, iframe`);
  const isEmptyLink = control?.localName === 'a' && !control.firstChild && control.parentElement === element;
  return !!control && !(isEmptyLink && element.childElementCount === 1 && rectOf(control).width === 0);
}

const lettersIn = ({ textContent }: Element): string => (textContent ?? '').replace(/[^\p{L}\p{N}]/gu, '');
