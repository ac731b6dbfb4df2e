// Notes the short texts that an action brings up, since a message may be gone by the time that the page is read.
import { tidy } from '../../../tree/text.js';
import { ancestorsOf, isElement, isPageRoot } from './dom.js';
import { onMutations } from './hooks.js';
import { hasWords } from './node-text.js';

const MAX_LENGTH = 200;
// Each look forces a layout, so a page that redraws much is given up on.
const MAX_LOOKS = 30;
// What is typed may be a secret.
const EDITED = 'input, textarea, select, script, style, [contenteditable], [role=textbox]';

const MESSAGE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], .toast, .snackbar';
const MAX_MESSAGES = 5;
const MAX_RECORDS = 200;

let isWatching = false;
let texts = new Set<string>();
let messages = new Set<string>();
let looksLeft = 0;

/** A text for screen readers overflows a box of one pixel. */
function isClippedToDot(box: Element): boolean {
  const { width, height } = box.getBoundingClientRect();
  return width <= 1 && height <= 1 && getComputedStyle(box).overflow === 'hidden';
}

function note(node: Node): void {
  const element = isElement(node) ? node : node.parentElement;
  const { length = 0 } = element?.textContent ?? {};
  if (!element || length === 0 || length > MAX_LENGTH) return;
  const isMessage = !!(element.closest(MESSAGE) ?? element.querySelector(MESSAGE));
  if (isMessage ? messages.size >= MAX_MESSAGES : looksLeft-- <= 0) return;
  if (
    element.closest(EDITED) ||
    element.querySelector(EDITED) ||
    !element.checkVisibility({ visibilityProperty: true })
  )
    return;
  const { width, height } = element.getBoundingClientRect();
  if (width <= 1 || height <= 1 || getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none')
    return;
  if (isMessage && ancestorsOf(element).some((box) => !isPageRoot(box) && isClippedToDot(box))) return;
  // biome-ignore lint/performance/useDomNodeTextContent: only visible text may be quoted
  const text = tidy(element.innerText ?? '');
  if (hasWords(text)) texts.add(text);
  if (hasWords(text) && isMessage) messages.add(text);
}

export function watchPassingTexts(): void {
  onMutations((records) => {
    for (const { type, target, addedNodes } of isWatching ? records.slice(0, MAX_RECORDS) : [])
      for (const node of type === 'childList' ? addedNodes : [target]) note(node);
  });
}

export function forgetTexts(): void {
  [texts, messages, looksLeft, isWatching] = [new Set(), new Set(), MAX_LOOKS, true];
}

export const textsSinceAction = (): string[] => [...texts];
export const messagesSinceAction = (): string[] => [...messages];
