// The forms in which an element's label counts as given in full.
import { ancestors, descendants, type UiElement } from '../../tree/element.js';
import { categoryOf } from '../../tree/roles.js';
import { normalize } from '../../tree/text.js';
import { isObject } from '../harmless.js';
import { wholeLabelsOf } from '../partial.js';
import { isItem } from './items.js';
import { codeTermsOf, withoutRemark } from './terms.js';
import { acts, columnOf, isRisky, isSetting, opens } from './traits.js';
import { usualNamesOf } from './usual-names.js';

const MAX_ITEM_PARTS = 60;
const MIN_TITLE_LENGTH = 3;
const MIN_CARD_HEIGHT = 100;
// A placeholder says no more with these.
const PROMPT = /^(?:add|enter|type|select|choose|pick|please)(?: (?:an?|the|your))? (?=\p{L})/iu;

const MAX_PLACEHOLDER_LENGTH = 60;
const DROP_ZONE = /^(?:drag|drop)\b.*\b(?:files?|here)\b/i;
// Such a checkbox is hidden under its picture.
const DRAWN_CHECKBOX = /^(?:pin|star|flag|bookmark|favou?rite)\b/i;
const LEADING_COUNT = /^\d{1,3} (?=\p{L})/u;
// A menu item's last part.
const SHORTCUT = /^(?:[a-z]|del|delete|enter|esc|(?:ctrl|alt|shift|cmd)\b.*)$/i;

export interface LabelForm {
  text: string;
  /** It leaves out the name of its row, which the description has to give. */
  needsRow?: boolean;
}

const cache = new WeakMap<UiElement, LabelForm[]>();

export function labelFormsOf(element: UiElement): LabelForm[] {
  const known = cache.get(element);
  if (known) return known;
  const own = wholeLabelsOf(element).filter((label) => isForPeople(element, label));
  const texts = [
    ...new Set([
      ...own,
      ...own.flatMap((label) => shorterForms(element, label)),
      ...otherLabels(element),
      ...usualNamesOf(element),
    ]),
  ];
  const inRow = own.flatMap((label) => withoutRowName(element, label)).map((text) => ({ text, needsRow: true }));
  const forms = [...texts.map((text) => ({ text })), ...inRow].filter(({ text }) => text);
  cache.set(element, forms);
  return forms;
}

/** A field's `name` and its column are among its aliases, and count for less. */
function isForPeople(element: UiElement, label: string): boolean {
  if (label === element.name) return !element.isNamedByCode || !isSetting(element);
  const code = isSetting(element) || element.role === 'button' ? codeTermsOf(element.markup?.words ?? '') : [];
  const words = codeTermsOf(label);
  return label !== columnOf(element) && !(words.length > 0 && words.every((word) => code.includes(word)));
}

function shorterForms(element: UiElement, label: string): string[] {
  const { role, markup } = element;
  return [
    ...(isSetting(element) || markup?.isIcon || opens(element) ? [withoutRemark(label)] : []),
    ...(categoryOf(role) === 'edit' ? [label.replace(PROMPT, '')] : []),
    // The link "Operators" may have the tooltip "Edit role Operators".
    ...(element.href && !markup?.isIcon && label.endsWith(` ${element.name}`)
      ? [label.replace(/^(?:edit|show|view|open) /i, '')]
      : []),
    ...(markup?.isIcon && /^\w+\/\w+$/.test(label) ? label.split('/') : []),
    ...(role === 'link' && !acts(element) ? [label.replace(/ \[[^\]]*\]$/, '')] : []),
    // The two ends of a range.
    ...(isSetting(element) ? [label.replace(/\bfrom:?$/i, 'start'), label.replace(/^(?:to|until):?$/i, 'end')] : []),
    ...(markup?.isIcon ? [label.replace(/^go to (?:the )?(?=next|previous)/i, '')] : []),
    ...(role === 'spin button' ? [`number of ${label}`] : []),
    ...(role === 'link' || role === 'tab' ? [label.replace(LEADING_COUNT, '')] : []),
    ...(DROP_ZONE.test(label) ? [label.replace(/,? or .*/, '')] : []),
    // As in "Sort: Created", which opens a list.
    ...(element.states.has('collapsed') || role === 'dropdown' ? [label.replace(/[:,] .*/, '')] : []),
  ];
}

/** A button as large as a card goes by its first line. */
function cardLabels(element: UiElement): string[] {
  const { role, name, aliases, frame } = element;
  const title = aliases.find((alias) => name.startsWith(`${alias} `));
  const isCard = role === 'button' && !!frame && frame.height >= MIN_CARD_HEIGHT && !isRisky(element);
  return isCard && title ? ['card', 'tile', 'widget'].map((kind) => `${title} ${kind}`) : [];
}

function otherLabels(element: UiElement): string[] {
  const { role, name, aliases, value, markup } = element;
  return [
    ...cardLabels(element),
    ...aliases.filter((alias) => name.startsWith(`${alias} `) && SHORTCUT.test(name.slice(alias.length + 1))),
    ...(value && (role === 'dropdown' || role === 'cell') ? [value] : []),
    // An editor may draw its placeholder as its text.
    ...(role === 'text area' && !name && value && value.length <= MAX_PLACEHOLDER_LENGTH ? [value] : []),
    ...(role === 'text field' && /^log ?in\W*$/i.test(name) ? ['username'] : []),
    ...(DROP_ZONE.test(name) ? ['dropzone', 'file dropzone', 'attachment dropzone', 'upload dropzone'] : []),
    ...(role === 'checkbox' && DRAWN_CHECKBOX.test(name) ? [`${name.split(' ')[0]} icon`] : []),
    ...(markup?.isFileInput ? ['choose file', 'browse', 'upload file', 'file'] : []),
  ];
}

/** "More options" for "More options for 'Ada'", and "Remove" too for "Remove user Ada", in Ada's row. */
function withoutRowName(element: UiElement, label: string): string[] {
  const parts = categoryOf(element.role) === 'press' && label.includes(' ') ? rowPartsOf(element) : [];
  const whole = normalize(label);
  const [, verb, object = ''] = /^(\S+) this (\S+)$/.exec(whole) ?? [];
  if (verb && parts.length > 0 && isObject(object, [])) return [verb];
  return parts.flatMap((part) => {
    const name = normalize(part.name);
    const at = part === element || name.length < MIN_TITLE_LENGTH ? -1 : whole.lastIndexOf(name);
    if (at < 1 || !/^['.)]*$/.test(whole.slice(at + name.length)) || !/[ ']/.test(whole[at - 1] ?? '')) return [];
    const start = whole.slice(0, at).replace(/(?: (?:for|of|to|on|from))?[ ':(-]*$/, '');
    const [verb = '', ...object] = start.split(' ');
    return object.length > 0 && isObject(object.join(' '), []) ? [start, verb] : [start];
  });
}

function rowPartsOf(element: UiElement): UiElement[] {
  const row = ancestors(element).find(({ role }) => role === 'row') ?? ancestors(element).find(isItem);
  const parts = row ? descendants(row) : [];
  return parts.length > MAX_ITEM_PARTS ? [] : parts;
}
