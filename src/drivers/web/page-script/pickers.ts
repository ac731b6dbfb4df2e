// Recognizes the dropdowns that pages build from buttons and fields.

import { ancestorsOf, CONTROLS, hasMoreChildren, rectOf } from './dom.js';

const MIN_PICKER_WIDTH = 120;
const MAX_CARET_WIDTH = 4;
const MAX_PICKER_DEPTH = 6;
// A choice begins with a click on the dropdown, so such a button must never be taken for one.
const DESTRUCTIVE = /\b(?:delete|remove|destroy|erase|reset|clear|revoke|deactivate)\b/i;

/** A button that has a label as a field does, and its list beside it. */
export const showsChoice = (button: Element): boolean =>
  button instanceof HTMLButtonElement &&
  !!button.parentElement?.querySelector(':scope > ul') &&
  !!button.id &&
  button.labels.length > 0;

/** A label that is tied to no control, in the box that holds only it and this button. */
export function labelOfPicker(button: Element): HTMLLabelElement | undefined {
  const { width, height, left } = rectOf(button);
  if (width < MIN_PICKER_WIDTH || width < height * 4) return undefined;
  const boxes = ancestorsOf(button).slice(1, MAX_PICKER_DEPTH);
  const box = boxes.find((one) => one.localName === 'label' || hasMoreChildren(one, 2) || one.querySelector('label'));
  if (!box || hasMoreChildren(box, 3) || box.querySelectorAll(CONTROLS).length > 1) return undefined;
  const [label, other] = box instanceof HTMLLabelElement ? [box] : box.querySelectorAll('label');
  if (!label || other || label.control || DESTRUCTIVE.test(button.textContent)) return undefined;
  const walker = document.createTreeWalker(button, NodeFilter.SHOW_TEXT);
  let text = walker.nextNode();
  while (text && !text.textContent?.trim()) text = walker.nextNode();
  // A command's text is in its middle, and a value begins at the edge.
  return !text || (rectOf(text).left - left < height && rectOf(text).width < width - height * 3) ? label : undefined;
}

/** A dropdown that takes no text may keep its role and label on an input that is shrunk to a dot, beside its value. */
export function focusHolderIn(box: Element): HTMLInputElement | undefined {
  const input = box.lastElementChild;
  const isHolder = input instanceof HTMLInputElement && input.role === 'combobox' && input.ariaReadOnly === 'true';
  return isHolder && input.getBoundingClientRect().width <= 1 ? input : undefined;
}

/** A read-only field may show the choice of a hidden `select` in the same box. */
export function selectBeside(field: Element): HTMLSelectElement | undefined {
  const box = field instanceof HTMLInputElement && field.readOnly ? field.parentElement : null;
  const [first, second, ...more] = box?.querySelectorAll(':scope > input, :scope > select') ?? [];
  const other = first === field ? second : first;
  return other instanceof HTMLSelectElement && other.offsetWidth <= 2 && more.length === 0 ? other : undefined;
}

/** A field that only shows a choice, and leaves its clicks to the box around it. */
export const isPickerFace = (node: Node): boolean =>
  node instanceof HTMLInputElement &&
  node.readOnly &&
  !node.disabled &&
  getComputedStyle(node).pointerEvents === 'none';

/** The field of a picker, which is only as wide as what has been typed. */
export const isTypeAhead = (element: Element): boolean =>
  element instanceof HTMLInputElement && element.ariaAutoComplete === 'list' && element.offsetWidth <= MAX_CARET_WIDTH;
