// The words for what an element is, more loosely than its role.
import { ancestors, descendants, type UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { categoryOf, isControl, type Role } from '../../tree/roles.js';
import { setOf } from '../../tree/text.js';
import { isCommand } from '../partial.js';
import { isInItem, isInMenu, isInTabBar } from './places.js';
import { isCheckable, isField, opens } from './traits.js';

/** `loosely`: people say so, but an element that really is of that kind comes first. */
type Fit = 'exactly' | 'loosely' | undefined;
type Test = (element: UiElement) => boolean;

const is =
  (...roles: Role[]): Test =>
  ({ role }) =>
    roles.includes(role);
const isButton = is('button', 'toggle button', 'menu button');

const isPressed = is('button', 'toggle button', 'menu button', 'link', 'clickable', 'tab', 'menu item', 'image');
const isIcon: Test = (element) => isPressed(element) && (!!element.markup?.isIcon || element.name.length < 3);
const isList: Test = ({ role, states }) =>
  role === 'dropdown' || role === 'list' || states.has('collapsed') || states.has('expanded');
const isRecord: Test = (element) => !isField(element) && (!isCommand(element) || !isButton(element) || opens(element));
const isColumnHeader: Test = (element) =>
  [element, ...ancestors(element).slice(0, 3)].some(({ role, isHeader }) => isHeader || role === 'column header');
const isHeading: Test = (element) => [element, element.parent].some((one) => one?.role === 'heading' || one?.isSummary);
const isIconOrList: Test = (element) => isIcon(element) || element.role === 'clickable' || isButton(element);
const isFileInput: Test = ({ markup }) => !!markup?.isFileInput;
/** Not the label beside a real switch. */
const mayToggle: Test = (element) =>
  isPressed(element) &&
  (isCommand(element) || isIcon(element) || opens(element)) &&
  !descendants(rowOf(element) ?? element).some(isCheckable);
const never: Test = () => false;

const TABLE: [words: string, exactly: Test, loosely: Test][] = [
  [
    'button btn',
    (one) => isButton(one) || one.role === 'clickable' || isIcon(one),
    (one) => isPressed(one) || is('radio', 'switch')(one),
  ],
  ['link', is('link'), isPressed],
  ['icon symbol sign logo image', isIcon, isPressed],
  ['arrow', never, isIcon],
  ['field input textbox', isField, (one) => isList(one) || isFileInput(one) || one.role === 'slider'],
  ['box', isField, (one) => isList(one) || one.role === 'checkbox'],
  ['textarea editor', is('text area'), never],
  ['checkbox', is('checkbox'), isCheckable],
  ['radio', is('radio'), isCheckable],
  ['toggle switch', isCheckable, mayToggle],
  ['dropdown select selector picker chooser combobox listbox', isList, (one) => isIconOrList(one) || isField(one)],
  ['menu', (one) => is('menu', 'menu button')(one) || isList(one), isPressed],
  ['usermenu', opens, is('link')],
  ['menuitem submenu suggestion', (one) => one.role === 'menu item' || (!isField(one) && isInMenu(one)), never],
  ['tab', (one) => one.role === 'tab' || one.drawnAs === 'tab' || (isPressed(one) && isInTabBar(one)), isPressed],
  [
    'option choice',
    (one) => is('option', 'radio', 'menu item')(one) || (isRecord(one) && isInMenu(one)),
    (one) => isControl(one.role) && !isField(one),
  ],
  ['item entry', (one) => isRecord(one) && (!!rowOf(one) || is('menu item', 'option')(one)), isRecord],
  ['row line', (one) => categoryOf(one.role) === 'content' && !!rowOf(one), (one) => isRecord(one) && isInItem(one)],
  ['columnheader column', isColumnHeader, (one) => isRecord(one) && !!rowOf(one) && one.column === undefined],
  ['heading header title section panel accordion', isHeading, (one) => isRecord(one) || isList(one)],
  ['slider', is('slider'), never],
  ['name value number', never, isField],
  ['count', (one) => one.role === 'link' && /^\d+$/.test(one.name), never],
  ['control action', (one) => isControl(one.role), never],
  ['text', (one) => isField(one) || one.role === 'text', never],
];

/** What a record or a destination is, which no tree reports. After a verb they are its object. */
const RECORD_KINDS = setOf(
  'page view report tag label badge chip filter node card tile result shortcut category folder file message email record thumbnail table',
);

const BY_WORD = new Map(TABLE.flatMap(([words, ...tests]) => words.split(' ').map((word) => [word, tests] as const)));

const KINDS_ONLY = setOf(
  'button link checkbox radio field input textbox textarea dropdown menuitem submenu icon logo arrow',
);

/** It says what an element is, and never where. */
export const isKind = (term: string): boolean => KINDS_ONLY.has(term);

/** It is a kind wherever it stands, which "filter" and "name" are not. */
export const isKindWord = (term: string): boolean =>
  isKind(term) || /^(?:box|toggle|switch|select|selector|picker|chooser|tab|slider)$/.test(term);

/** It may follow a field's label, and may as well be a word of one. */
export const isFieldNoun = (term: string): boolean => ['name', 'value', 'number'].includes(term);

/** People call whatever can be pressed by any of these. */
export const isEverydayKind = (term: string): boolean =>
  ['button', 'link', 'tab', 'icon', 'option', 'dropdown', 'menu', 'usermenu'].includes(term);

export function kindFit(element: UiElement, term: string, acts = false): Fit {
  if ((term === 'card' || term === 'tile') && ancestors(element).some(is('navigation'))) return undefined;
  if (RECORD_KINDS.has(term)) return !acts && isRecord(element) ? 'loosely' : undefined;
  const [exactly = never, loosely = never] = BY_WORD.get(term) ?? [];
  return exactly(element) ? 'exactly' : loosely(element) ? 'loosely' : undefined;
}

const unfolds: Test = (element) => isHeading(element) || opens(element) || /expander/.test(element.markup?.words ?? '');
const leads: Test = (element) => isRecord(element) || element.role === 'tab';
// Such a verb says what the click is for, and is no part of the label.
const INTENTS = new Map<string, Test>([
  ...['expand', 'collapse'].map((verb) => [verb, unfolds] as const),
  ...['open', 'go', 'show'].map((verb) => [verb, leads] as const),
  ...['check', 'uncheck', 'tick', 'untick', 'toggle', 'enable', 'disable'].map((verb) => [verb, isCheckable] as const),
  ...['select', 'choose', 'pick'].map((verb) => [verb, (one: UiElement) => isCheckable(one) || leads(one)] as const),
  ['sort', isColumnHeader],
]);

export const fitsIntent = (element: UiElement, verb: string): boolean => !!INTENTS.get(verb)?.(element);
