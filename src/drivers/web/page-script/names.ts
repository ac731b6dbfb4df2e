import { categoryOf } from '../../../tree/roles.js';
import { tidy } from '../../../tree/text.js';
import type { PageNode } from '../page-api.js';
import { CONTROLS, childrenOf, hasMoreChildren, isElement, isText, rectOf } from './dom.js';
import { documentVersion } from './hooks.js';
import { shapeOf } from './icon-shapes.js';
import { focusHolderIn, isLigature, labelOfPicker, selectBeside } from './roles.js';
import { isOrdinary, isSecure } from './secrets.js';

const MAX_VALUE_LENGTH = 100_000;
const MAX_OPTIONS = 13;
const MAX_WRAPPING_DEPTH = 4;
const MAX_PARTS = 8;
const FIELDS = 'input:not([type=hidden]), select, textarea, [role=combobox], [contenteditable=true]';
const HINTS_BY_TYPE: Record<string, string> = {
  file: 'Choose file',
  search: 'search',
  email: 'email',
  password: 'password',
};
const DEFAULT_CAPTIONS: Record<string, string> = { submit: 'Submit', reset: 'Reset' };
// Classes that say what a control does, as `destroy` or `fa-trash` do and `btn` or `px-2` do not.
const DESCRIPTIVE_CLASS =
  /(?:^|\s)(?:(?:icon|fa|bi|mdi|glyphicon|lucide|octicon|anticon|ti|ri|ph|codicon)-(?!solid|regular|fw|lg|btn|button|only)([a-z-]{3,})|(?:[a-z-]+-(?=close))?(close|delete|destroy|remove|edit|search|menu|next|prev|previous))(?=\s|$)/;
// `DeleteIcon`, `sprite.svg#icon-trash`
const NAMED_ICON = /(?:^|#)(?:icon-)?([a-z_-]{3,}?)(?:-?icon)?$/i;
const GLYPH_BESIDE_WORDS = /^(?:[\p{So}\p{Co}]\ufe0f?)+ ?(?=\p{L}{2})|(?<=\p{L}{2}) ?(?:[\p{So}\p{Co}]\ufe0f?)+$/gu;

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

const labelIndex = new WeakMap<Node, { version: number; labels: Map<Element | null, HTMLLabelElement[]> }>();

/** Indexed, because the native `labels` property searches the whole document on each access. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element)) return [];
  const [root, version] = [element.getRootNode() as ParentNode, documentVersion()];
  let index = labelIndex.get(root);
  if (index?.version !== version) {
    index = { version, labels: new Map() };
    for (const label of root.querySelectorAll('label'))
      index.labels.set(label.control, [...(index.labels.get(label.control) ?? []), label]);
    labelIndex.set(root, index);
  }
  return index.labels.get(element) ?? [];
}

/** An element's text, excluding fields inside it. */
export function textOfNode(node: Node, { hidden = false } = {}): string {
  if (isText(node)) return node.data;
  if (!isElement(node) || node.matches('select, textarea, script, style')) return '';
  const { display, visibility } = getComputedStyle(node);
  if (!hidden && (display === 'none' || visibility === 'hidden')) return '';
  if (node instanceof HTMLImageElement) return ` ${node.alt} `;
  const inner = [...childrenOf(node)].map((child) => textOfNode(child)).join('');
  return display === 'inline' && node.localName !== 'br' ? inner : ` ${inner} `;
}

function labelledBy(element: Element): string {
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
function nearbyLabel(field: Element): string {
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
const textBeside = (label: Element, control: Element): string =>
  [...label.childNodes].map((part) => (part.contains(control) ? '' : textOfNode(part))).join(' ');

/** A dialog may show a copy of a hidden form. Its labels then belong to the hidden fields, which have the same ids. */
function labelOfCopy(field: Element): string {
  const original = field.id ? (field.getRootNode() as Document).getElementById(field.id) : field;
  if (!original || original === field || original.checkVisibility()) return '';
  const [label, ...others] = labelsOf(original).filter((one) => one.checkVisibility());
  return label && others.length === 0 ? textOfNode(label) : '';
}

/** Empty for a label of one line. */
function firstLineOf(label: Element): string {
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

function columnHeader(field: Element): string {
  const cell = field.closest('td');
  const headers = cell?.closest('table')?.querySelector('tr')?.cells;
  const isAligned = headers?.length === cell?.parentElement?.childElementCount;
  const header = cell && isAligned ? headers?.[cell.cellIndex] : undefined;
  return header?.localName === 'th' ? textOfNode(header) : '';
}

function rowHeader(field: Element): string {
  const row = field.closest('td')?.parentElement;
  // A click on the row's name must not tick a box or press a button.
  if (!row || field.matches('[type=checkbox], [type=radio]')) return '';
  const [header, ...others] = row.querySelectorAll(':scope > th');
  return header && others.length === 0 && !header.querySelector(CONTROLS) ? textOfNode(header) : '';
}

function pseudoElementText(element: Element): string {
  const pieces = ['::before', '::after'].map(
    (side) => /^"(.*)"$/.exec(getComputedStyle(element, side).content)?.[1] ?? '',
  );
  // An icon font's glyphs mean nothing as text.
  return pieces.join('').replace(/\p{Co}/gu, '');
}

function showsOnlyLigature(control: Element): boolean {
  const glyph = [control, ...control.querySelectorAll('[class*=material-]')].find(isLigature);
  return !!glyph && tidy(glyph.textContent ?? '') === tidy(control.textContent ?? '');
}

function hintOf(element: Element): string | undefined {
  const classes = [element, ...element.querySelectorAll('i, svg, span')]
    .map((part) => part.getAttribute('class'))
    .join(' ');
  const [, icon, verb] = DESCRIPTIVE_CLASS.exec(classes) ?? [];
  const part = element.querySelector('svg[data-testid], [data-icon], use');
  const sources = ['data-icon', 'data-testid', 'href', 'xlink:href'].map((name) => part?.getAttribute(name));
  const named = NAMED_ICON.exec(sources.find((source) => typeof source === 'string') ?? '')?.[1];
  const cross = /^\s*[×✕✖]\s*$/.test(element.textContent ?? '') ? 'close' : undefined;
  const bars = /\b(?:navbar-toggler?|hamburger)\b/.test(classes) ? 'bars' : undefined;
  return (icon ?? verb ?? named ?? cross ?? bars)?.replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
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

/** The hidden `select` that a page's own dropdown stands in for. */
export function replacedSelect(dropdown: Element): HTMLSelectElement | undefined {
  const other = dropdown.role === 'combobox' ? dropdown.previousElementSibling : selectBeside(dropdown);
  return other instanceof HTMLSelectElement && other.offsetWidth <= 2 ? other : undefined;
}

/** Sets a node's name, aliases and hint. `shown` is the visible text inside it. */
export function setName(node: PageNode, given: HTMLElement, shown: string[]): void {
  const element = (node.role === 'dropdown' && focusHolderIn(given)) || given;
  const attribute = (name: string): string => element.getAttribute(name) ?? '';
  const declared = element.hasAttributes() ? [labelledBy(element), attribute('aria-label')] : [];
  const labels =
    element.localName === 'button' && node.role !== 'dropdown' && shown.length > 0
      ? []
      : labelsOf(element)
          .filter((label) => !isGroupLabel(label))
          .map((label) => textOfNode(label));
  const category = categoryOf(node.role);
  const isField = element.matches('input, select, textarea') || category === 'edit';
  let names: string[];
  let others: string[] = [];
  if (category === 'container') {
    const title = element.querySelector(
      node.role === 'dialog' ? 'h1, h2, h3, h4, h5, h6' : ':scope > legend, :scope > caption',
    );
    names = [...declared, title ? textOfNode(title) : '', node.role === 'document' ? attribute('title') : ''];
  } else if (node.role === 'image' || node.role === 'canvas') {
    names = [
      ...declared,
      attribute('alt'),
      attribute('title'),
      element.querySelector(':scope > title')?.textContent ?? '',
      isLigature(element) ? (element.textContent ?? '').replaceAll('_', ' ') : '',
    ];
  } else if (isField || node.role === 'dropdown' || node.role === 'slider') {
    const { type, value } = element as HTMLInputElement;
    const caption =
      node.role === 'button' && type !== 'file'
        ? value || attribute('alt') || (element.hasAttribute('value') ? attribute('title') : DEFAULT_CAPTIONS[type])
        : '';
    const own = replacedSelect(element) ?? element;
    const ofSelect = own === element ? [] : labelsOf(own).map((label) => textOfNode(label));
    names = [caption ?? '', ...labels, ...declared, ...(element.role ? [] : ofSelect)];
    if (!names.some((name) => name.trim())) {
      const ofPicker = isField ? undefined : labelOfPicker(element);
      names = [ofPicker ? textBeside(ofPicker, element) : labelOfCopy(element) || nearbyLabel(element)];
      node.keywords = `${own.getAttribute('name') ?? ''} ${own.id}`.replace(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
    }
    others = [
      // A dropdown's tooltip may only repeat its value.
      ...['placeholder', 'aria-placeholder', 'data-placeholder', 'title']
        .map(attribute)
        .filter((text) => node.role !== 'dropdown' || tidy(text) !== shown.join(' ')),
      // A label's later lines explain its first.
      ...labelsOf(element)
        .filter((label) => category !== 'edit' || label.querySelector('br'))
        .map(firstLineOf),
      ...(node.role === 'button' ? [] : [columnHeader(element), rowHeader(element)]),
    ];
    node.hint = (attribute('name') || attribute('id')).replace(/[_-]+/g, ' ').trim() || HINTS_BY_TYPE[type];
  } else {
    // The word that an icon font draws is code, and a declared label is written for people.
    const isGlyph = declared.some((label) => label.trim()) && shown.length === 1 && showsOnlyLigature(element);
    const text = isGlyph ? '' : shown.join(' ');
    // An icon-only control is named by its screen reader text.
    const hiddenNames =
      hasWords(text) || category !== 'press' || node.role === 'menu button'
        ? []
        : [
            textOfNode(element, { hidden: true }),
            element.querySelector('[aria-label]')?.getAttribute('aria-label') ?? '',
          ];
    names = hasWords(text)
      ? [text, ...declared, ...labels]
      : [...declared, ...labels, ...hiddenNames.filter(hasWords), text, ...hiddenNames];
    others = [attribute('title'), ...(shown.length > 1 || isGlyph ? shown : [])];
    if (category === 'press' && !hasWords(text)) {
      others.push(element.querySelector('[title]')?.getAttribute('title') ?? '', pseudoElementText(element));
      const isNamed = [...names, ...others].some(hasWords);
      node.hint = hintOf(element) ?? (isNamed ? undefined : shapeOf(element));
    }
  }
  // Part of a switch's name would not act, so its explanation is left to an alias.
  if (node.role === 'switch' && !hasWords(shown.join(' '))) names.unshift(...labelsOf(element).map(firstLineOf));
  const own = names.map(tidy).filter(Boolean);
  // "Email *" is the field Email.
  const aliases = new Set([
    ...own.slice(1),
    own[0]?.replace(/^\* ?| ?\*$/g, ''),
    own[0]?.replace(GLYPH_BESIDE_WORDS, ''),
    ...others.map(tidy),
  ]);
  // An unlabelled field stays unnamed here. The server names it after the text next to it.
  node.name = own[0] ?? (isField ? '' : (others.map(tidy).find(Boolean) ?? ''));
  const rest = [...aliases].filter((alias): alias is string => !!alias && alias !== node.name);
  if (rest.length > 0) node.aliases = rest;
}

export function textIn(field: HTMLElement): string {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  // innerText puts an empty line between paragraphs, and ends an empty one with a break.
  const blocks = [...field.children].filter((child) => child.localName === 'p') as HTMLElement[];
  const pieces = blocks.length > 0 && blocks.length === field.childNodes.length ? blocks : [field];
  // biome-ignore lint/performance/useDomNodeTextContent: line breaks count
  const lines = pieces.map(({ innerText }) => innerText.replace(/\n$/, ''));
  return lines.join('\n').replaceAll('\u00a0', ' ');
}

/** A dropdown's field may stay empty, while a text beside it in the markup is drawn over it. */
export function drawnValueOf(field: Element): Element | undefined {
  if (!(field instanceof HTMLInputElement) || field.role !== 'combobox' || field.value) return undefined;
  const box = field.getBoundingClientRect();
  return [field.nextElementSibling, field.parentElement?.nextElementSibling].find((text): text is Element => {
    const { left, right, top, bottom } = text?.getBoundingClientRect() ?? {};
    const middle = box.top + box.height / 2;
    const isOver =
      left !== undefined &&
      left <= box.left + 2 &&
      (right ?? 0) > box.left &&
      (top ?? 0) < middle &&
      (bottom ?? 0) > middle;
    return !!text && isOver && !text.matches(CONTROLS) && !text.querySelector(`${CONTROLS}, legend`);
  });
}

function rangeOf({ ariaValueNow, ariaValueMin, ariaValueMax }: Element): PageNode['range'] {
  const [now, minimum, maximum] = [ariaValueNow, ariaValueMin, ariaValueMax].map((text) =>
    text && Number.isFinite(Number(text)) ? Number(text) : undefined,
  );
  return { now, minimum, maximum };
}

export function setValueOf(node: PageNode, element: HTMLElement, shown: string[]): void {
  if (element instanceof HTMLSelectElement) {
    node.value = [...element.selectedOptions].map(({ label }) => label).join(', ');
    node.options = [...element.options]
      .filter(({ hidden }) => !hidden)
      .slice(0, MAX_OPTIONS)
      .map(({ label }) => label);
  } else if (element instanceof HTMLInputElement && element.type === 'file') {
    node.value = [...(element.files ?? [])].map(({ name }) => name).join(', ');
  } else if (element instanceof HTMLAnchorElement && node.role === 'link') {
    const { origin, href, pathname, search, hash } = element;
    const written = element.getAttribute('href') ?? '';
    if (!/^(?!javascript:|#$)./.test(written)) return;
    node.href = written.startsWith('#')
      ? hash
      : origin === location.origin && href.startsWith('http')
        ? pathname + search + hash
        : href;
  } else if (node.role === 'dropdown' && !(element instanceof HTMLInputElement)) {
    node.value = shown.join(' ');
  } else if (categoryOf(node.role) === 'edit' || ['slider', 'dropdown', 'progress bar'].includes(node.role)) {
    if (categoryOf(node.role) === 'edit' && isSecure(element)) node.secure = true;
    else if (isOrdinary(element)) node.ordinary = true;
    const declared =
      element instanceof HTMLInputElement
        ? null
        : (element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow'));
    const text =
      declared ??
      (element.matches('progress, meter') ? String((element as HTMLProgressElement).value) : textIn(element));
    const drawn = node.role === 'dropdown' ? drawnValueOf(element) : undefined;
    node.value =
      drawn && !/placeholder/i.test(drawn.className) ? tidy(textOfNode(drawn)) : text.slice(0, MAX_VALUE_LENGTH);
    if (/^(?:slider|spinbutton)$/.test(element.role ?? '') && !node.secure) node.range = rangeOf(element);
    if (!text)
      node.placeholder = tidy(element.getAttribute('placeholder') ?? element.ariaPlaceholder ?? '') || undefined;
    if (text.length > MAX_VALUE_LENGTH) node.valueCut = true;
  }
}
