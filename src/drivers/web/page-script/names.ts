import { categoryOf } from '../../../tree/roles.js';
import { tidy } from '../../../tree/text.js';
import type { PageNode } from '../page-api.js';
import { CONTROLS } from './dom.js';
import { shapeOf } from './icon-shapes.js';
import {
  columnHeader,
  firstLineOf,
  isGroupLabel,
  labelledBy,
  labelOfCopy,
  labelOfTwin,
  labelsOf,
  nearbyLabel,
  rowHeader,
  textBeside,
} from './labels.js';
import { hasWords, textOfNode } from './node-text.js';
import { focusHolderIn, labelOfPicker, selectBeside } from './pickers.js';
import { isLigature } from './roles.js';
import { isOrdinary, isSecure } from './secrets.js';

const MAX_VALUE_LENGTH = 100_000;
const MAX_OPTIONS = 13;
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
      names = [
        ofPicker ? textBeside(ofPicker, element) : labelOfTwin(element) || labelOfCopy(element) || nearbyLabel(element),
      ];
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
      const wrapper = element.matches('a:not([href]) > :only-child') ? element.parentElement : undefined;
      const titled = element.querySelector('[title]') ?? wrapper;
      others.push(titled?.getAttribute('title') ?? '', pseudoElementText(element));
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
