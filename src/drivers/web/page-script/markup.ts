// What ids, classes and styles say about each node. Only loosely worded descriptions need it, so it is read on demand.
import type { Markup } from '../../../tree/element.js';
import { isControl } from '../../../tree/roles.js';
import type { PageNode } from '../page-api.js';
import { ancestorsOf, isPageRoot, rectOf } from './dom.js';
import { elementOf } from './handles.js';
import { hasClickListener } from './hooks.js';
import { shapeOf } from './icon-shapes.js';
import { replacedSelect } from './names.js';
import { hasWords } from './node-text.js';
import { isFloating, isLigature } from './roles.js';

const MAX_ICON_PARTS = 6;
const MAX_ICON_WIDTH = 120;
// Lower boxes that stand side by side are the cells of one row, and not cards.
const MIN_CARD_HEIGHT = 100;
const ALIGNED = 4;
const BOLD = 600;

const fileNameOf = (address: string): string =>
  address.includes('data:') ? '' : (/([^/#"]+?)(?:\.\w+)?(?:\?[^#]*)?$/.exec(address)?.[1] ?? '');

const codeOf = (element: Element): string =>
  ['id', 'class', 'data-testid'].map((name) => element.getAttribute(name) ?? '').join(' ');

function pictureOf(part: Element): string {
  const addresses = ['src', 'data-icon', ...(part.localName === 'use' ? ['href', 'xlink:href'] : [])].map(
    (name) => part.getAttribute(name) ?? '',
  );
  const { backgroundImage } = getComputedStyle(part);
  const files = [...addresses, /url\("(.*?)"\)/.exec(backgroundImage)?.[1] ?? ''].map(fileNameOf);
  return [codeOf(part), ...files, isLigature(part) ? part.textContent : ''].join(' ');
}

/** Text for screen readers is shrunk to a dot, indented out of its box or given no size. */
function showsWords(control: Element): boolean {
  if (control instanceof HTMLInputElement) return control.type !== 'image';
  const walker = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
  const box = rectOf(control);
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    const [owner, { left, right, width }] = [text.parentElement as Element, rectOf(text)];
    const isDrawn = width > 0 && rectOf(owner).width > 1 && right > box.left && left < box.right;
    if (isDrawn && hasWords(text.textContent ?? '') && !isLigature(owner)) return true;
  }
  return false;
}

/** It has a neighbour of the same make, as rows and cards do. */
function isRepeated(element: Element): boolean {
  const box = rectOf(element);
  return [element.previousElementSibling, element.nextElementSibling].some((other) => {
    if (other?.localName !== element.localName || other.classList[0] !== element.classList[0]) return false;
    const { top, height } = rectOf(other);
    return (
      height > 0 && (Math.abs(top - box.top) > Math.min(height, box.height) - ALIGNED || height >= MIN_CARD_HEIGHT)
    );
  });
}

/** Two buttons with the same result send their form in the same way. */
function submissionOf(element: Element): string | undefined {
  const { type, form, name, value, formAction, formMethod } = element as HTMLButtonElement;
  const hasOwnCode = hasClickListener(element) || Object.keys((element as HTMLElement).dataset ?? {}).length > 0;
  if (type !== 'submit' || !form || hasOwnCode) return undefined;
  return JSON.stringify([[...document.forms].indexOf(form), name, value, formAction, formMethod]);
}

/** A radio button's value, or that the field is for a date or a time. */
function purposesOf(field: Element): string[] {
  if (!(field instanceof HTMLInputElement)) return [];
  return field.type === 'radio' ? [field.defaultValue] : (field.type.match(/date|time/g) ?? []);
}

function markupOf(node: PageNode, element: Element, outer: Element | undefined): Markup {
  const chain = ancestorsOf(element);
  const end = chain.findIndex((one) => one === outer || isPageRoot(one));
  // The elements around it that have no node of their own.
  const boxes = chain.slice(0, Math.max(0, end));
  const { fontSize, fontWeight, color } = getComputedStyle(element);
  const mayBeIcon = node.role === 'image' || (isControl(node.role) && !element.matches('select, textarea'));
  // An empty picker shows no words either.
  const isWide = rectOf(element).width > MAX_ICON_WIDTH && element.ariaExpanded !== null;
  const isIcon = mayBeIcon && !isWide && !showsWords(element);
  const parts = mayBeIcon ? [element, ...element.querySelectorAll('*')].slice(0, MAX_ICON_PARTS) : [];
  const field = element.matches('input, select, textarea') ? element : replacedSelect(element);

  const words = field
    ? [field.getAttribute('name'), field.id, ...purposesOf(field)]
    : [...parts.map(pictureOf), isIcon ? shapeOf(element) : ''];
  return {
    words: words.filter(Boolean).join(' '),
    boxWords: boxes.map(codeOf).join(' '),
    look: [element.localName, fontSize, fontWeight, element.localName === 'a' ? '' : color].join(),
    isBold: Number(fontWeight) >= BOLD,
    isIcon,
    isRepeated: boxes.some(isRepeated),
    isFloating: boxes.some(isFloating),
    isFileInput: element.matches('input[type=file]'),
    submission: submissionOf(element),
  };
}

export function addMarkup(node: PageNode, outer?: Element): void {
  const element = elementOf(node.id);
  if (element) node.markup = markupOf(node, element, outer);
  for (const child of node.children ?? []) addMarkup(child, element ?? outer);
}
