// Finds the labels of a control, whether or not the page ties them to it.
import { CONTROLS, hasMoreChildren, isElement, isText, rectOf } from './dom.js';
import { documentVersion } from './hooks.js';
import { hasWords, textOfNode } from './node-text.js';

const MAX_WRAPPING_DEPTH = 4;
const MAX_PARTS = 8;
const FIELDS = 'input:not([type=hidden]), select, textarea, [role=combobox], [contenteditable=true]';

const labelIndex = new WeakMap<Node, { version: number; labels: Map<Element | null, HTMLLabelElement[]> }>();

/** Where controls share an id, every label is tied to the first. Returns the later one that this label is drawn for. */
function twinFor(label: HTMLLabelElement): Element | undefined {
  const { control, htmlFor, previousElementSibling: previous, nextElementSibling: next } = label;
  if (!htmlFor || [previous, next].every((other) => other === control || other?.id !== htmlFor)) return undefined;
  const run = [...(label.parentElement?.children ?? [])].filter(
    (other) => other.id === htmlFor || other.getAttribute('for') === htmlFor,
  );
  const own = run.at(-1) instanceof HTMLLabelElement ? previous : next;
  return own?.id === htmlFor && own !== control ? own : undefined;
}

/** Such a label names its control, but a click on it would go to the first. */
export function labelOfTwin(field: Element): string {
  const label = [field.nextElementSibling, field.previousElementSibling].find(
    (other) => other instanceof HTMLLabelElement && twinFor(other) === field,
  );
  return label ? textOfNode(label) : '';
}

/** Indexed, because the native `labels` property searches the whole document on each access. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element)) return [];
  const [root, version] = [element.getRootNode() as ParentNode, documentVersion()];
  let index = labelIndex.get(root);
  if (index?.version !== version) {
    index = { version, labels: new Map() };
    for (const label of [...root.querySelectorAll('label')].filter((one) => !twinFor(one)))
      index.labels.set(label.control, [...(index.labels.get(label.control) ?? []), label]);
    labelIndex.set(root, index);
  }
  return index.labels.get(element) ?? [];
}

export function labelledBy(element: Element): string {
  const root = element.getRootNode() as Document;
  const labels = (element.getAttribute('aria-labelledby') ?? '')
    .split(' ')
    .flatMap((id) => (id && root.getElementById(id)) || []);
  // A dropdown lists itself or its option, for its value.
  const isValue = (label: Element): boolean =>
    label === element ||
    label.role === 'option' ||
    (element.contains(label) && (labels.length > 1 || element.role === 'combobox'));
  return labels.map((label) => (isValue(label) ? '' : textOfNode(label, { hidden: true }))).join(' ');
}

/** A label that is not associated with any field, in a container where this is the only field. */
export function nearbyLabel(field: Element): string {
  // Text next to a checkbox often belongs to the row, and does something else when clicked.
  // A switch is drawn by an empty label of its own, and named by another.
  const drawing = field.matches('label > [type=checkbox]') ? field.parentElement : undefined;
  if (!drawing && field.matches('[type=checkbox], [type=radio]')) return '';
  let box = (drawing ?? field).parentElement;
  // A slider's role is on its thumb, inside its track.
  for (
    let depth = field.role === 'slider' ? -2 : 0;
    box && box !== document.body && depth < MAX_WRAPPING_DEPTH;
    depth++, box = box.parentElement
  ) {
    if (hasMoreChildren(box, MAX_PARTS) || box.querySelectorAll(FIELDS).length > 1) break;
    const [label, ...others] = [...box.querySelectorAll('label')].filter((one) => one !== drawing);
    if (label)
      return others.length > 0 ||
        (label.control && label.control !== field) ||
        !label.checkVisibility() ||
        label.querySelector(CONTROLS)
        ? ''
        : textOfNode(label);
  }
  return '';
}

/** A label's text, without the control that it wraps. */
export const textBeside = (label: Element, control: Element): string =>
  [...label.childNodes].map((part) => (part.contains(control) ? '' : textOfNode(part))).join(' ');

/** A dialog may show a copy of a hidden form. Its labels then belong to the hidden fields, which have the same ids. */
export function labelOfCopy(field: Element): string {
  const original = field.id ? (field.getRootNode() as Document).getElementById(field.id) : field;
  if (!original || original === field || original.checkVisibility()) return '';
  const [label, ...others] = labelsOf(original).filter((one) => one.checkVisibility());
  return label && others.length === 0 ? textOfNode(label) : '';
}

/** Empty for a label of one line. */
export function firstLineOf(label: Element): string {
  const parts = [...label.childNodes].filter((part) => !isText(part) || /\S/.test(part.data));
  const [first] = parts.filter((part) => hasWords(part.textContent ?? ''));
  const isBreak = (part: Node): boolean =>
    isElement(part) &&
    (part.localName === 'br' ||
      (!!first && hasWords(part.textContent ?? '') && rectOf(part).top >= rectOf(first).bottom - 1));
  const end = parts.length > 1 ? parts.findIndex(isBreak) : -1;
  return parts
    .slice(0, Math.max(0, end))
    .map((part) => textOfNode(part))
    .join(' ');
}

export function columnHeader(field: Element): string {
  const cell = field.closest('td');
  const headers = cell?.closest('table')?.querySelector('tr')?.cells;
  const isAligned = headers?.length === cell?.parentElement?.childElementCount;
  const header = cell && isAligned ? headers?.[cell.cellIndex] : undefined;
  return header?.localName === 'th' ? textOfNode(header) : '';
}

export function rowHeader(field: Element): string {
  const row = field.closest('td')?.parentElement;
  // A click on the row's name must not tick a box or press a button.
  if (!row || field.matches('[type=checkbox], [type=radio]')) return '';
  const [header, ...others] = row.querySelectorAll(':scope > th');
  return header && others.length === 0 && !header.querySelector(CONTROLS) ? textOfNode(header) : '';
}

/** Forms often tie a question to the first of its radio buttons, which has a label of its own. */
export function isGroupLabel(label: HTMLLabelElement): boolean {
  const { control } = label;
  if (!control?.matches('[type=radio]') || label.contains(control)) return false;
  const all = labelsOf(control);
  // Its own label may be the bare text after it.
  const { nextSibling: next, previousElementSibling: previous } = control;
  const hasTextAfter =
    !!next && isText(next) && hasWords(next.data) && label.parentNode !== control.parentNode && !previous;
  return all[0] === label && (all.length > 1 || hasTextAfter);
}
