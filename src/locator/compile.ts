// From a description to Playwright locators that may mean the same. Only a page can tell which of them does.
import { KINDS, type Role } from '../tree/roles.js';
import type { Call } from './chain.js';
import { parseDescription, type Query } from './grammar.js';

const MAX_PARSES = 4;
const MAX_ANCESTORS = 5;

const ARIA: Partial<Record<Role, string>> = {
  'toggle button': 'button',
  'menu button': 'button',
  'menu item': 'menuitem menuitemcheckbox menuitemradio',
  dropdown: 'combobox',
  'column header': 'columnheader',
  'text field': 'textbox searchbox',
  'password field': 'textbox',
  'text area': 'textbox',
  'spin button': 'spinbutton',
  image: 'img',
  'progress bar': 'progressbar meter',
  cell: 'cell gridcell columnheader rowheader',
  'list item': 'listitem treeitem',
  dialog: 'dialog alertdialog',
  'menu bar': 'menubar',
  'popup menu': 'menu',
  'status bar': 'status',
  'tab list': 'tablist',
  table: 'table grid',
  list: 'list listbox',
  header: 'banner',
  footer: 'contentinfo',
  sidebar: 'complementary',
  group: 'group radiogroup region article tabpanel',
  ...{
    text: '',
    clickable: '',
    canvas: '',
    window: '',
    popover: '',
    'scroll area': '',
    'scroll bar': '',
    document: '',
  },
};
// Playwright has no role for these, or only for some of them.
const SELECTORS: Partial<Record<Role, string>> = { canvas: 'canvas', form: 'form', document: 'body' };
const NAMED_BY_TEXT: Role[] = ['text', 'clickable', 'list item', 'row', 'alert', 'status bar'];
const ROW: Call = ['rowOf'];
const SECTION: Call = ['sectionOf'];
const VISIBLE: Call = ['filter', { visible: true }];

export const anyOf = ([first = [], ...others]: Call[][]): Call[] => [
  ...first,
  ...others.map((calls): Call => ['or', { calls }]),
];

export const distinct = <T>(list: T[]): T[] => [...new Map(list.map((one) => [JSON.stringify(one), one])).values()];

/** A label with quotes in it is the last resort of the grammar, and says nothing that the other parses do not. */
export function parsesOf(description: string): Query[] {
  const all = parseDescription(description);
  return all.filter(({ cost }) => cost < 100 || all.every((other) => other.cost >= 100)).slice(0, MAX_PARSES);
}

const ancestor = (level: number): Call => ['locator', `xpath=ancestor::*[${level}]`];
const withOrdinal = (calls: Call[], { ordinal }: Query): Call[] =>
  ordinal ? [...calls, ['nth', ordinal > 0 ? ordinal - 1 : -1]] : calls;

/** The elements of these roles, with this label if there is one. */
function ofRoles(scope: Call[], roles: readonly Role[], label?: string): Call[][] {
  const aria = [...new Set(roles.flatMap((role) => (ARIA[role] ?? role).split(' ')))].filter(Boolean);
  const options = label === undefined ? [] : [{ name: { label } }];
  const byRole: Call = aria.length === 1 ? ['getByRole', ...aria, ...options] : ['byRoles', aria, ...options];
  const others: Call[] =
    label === undefined
      ? roles.flatMap((role): Call[] => (SELECTORS[role] ? [['locator', SELECTORS[role]]] : []))
      : roles.some((role) => NAMED_BY_TEXT.includes(role))
        ? [['getByText', { label }]]
        : [];
  return [...(aria.length > 0 ? [[...scope, byRole]] : []), ...others.map((call) => [...scope, call, VISIBLE])];
}

/** A text may be an element of its own, or only one text node of its element. */
const textsOf = (scope: Call[], label: string): Call[][] => [
  [...scope, ['named', { label }]],
  [...scope, ['locator', `text=${JSON.stringify(label)}`], VISIBLE],
];

/** What the label and kind of a parse mean, where nothing is known of the page. */
export function headOf(scope: Call[], query: Query, roles = KINDS.get(query.kind ?? '')): Call[] {
  const { label } = query;
  const byRole = roles ? ofRoles(scope, roles, label) : [];
  if (label === undefined || byRole.length > 0) return byRole.length > 0 ? withOrdinal(anyOf(byRole), query) : [];
  return withOrdinal([...scope, ['named', { label }]], query);
}

/** The same, in the forms worth trying for elements that are there and have these roles. */
export function headsOf(scope: Call[], query: Query, roles: Role[]): Call[][] {
  const { label, kind } = query;
  const ofKind = kind ? [headOf(scope, query)] : [];
  const [role] = roles.flatMap((one) => (ARIA[one] ?? one).split(' '));
  const own: Call[][] =
    label === undefined
      ? [anyOf(ofRoles(scope, roles))]
      : [
          role ? [...scope, ['getByRole', role, { name: { label } }]] : [],
          anyOf(ofRoles(scope, roles, label)),
          ...textsOf(scope, label),
          // A checkbox may be hidden behind its label.
          [...scope, ['getByLabel', { label }]],
        ];
  const isSome = ({ length }: Call[]): boolean => length > 0;
  return distinct([...ofKind, ...own.filter(isSome).map((calls) => withOrdinal(calls, query))].filter(isSome));
}

/** The forms worth trying for what follows "in" or "near": the element itself, its row, its card or its section. */
export function scopesOf(query: Query, role?: Role, outer: Call[] = []): Call[][] {
  const own = headsOf(outer, query, role ? [role] : []);
  // `row near "Ada"`, as an outline lists it, is Ada's row.
  if (query.label === undefined && query.near?.label && (role === 'row' || role === 'list item'))
    return distinct([...own, ...textsOf(outer, query.near.label).map((text) => [...text, ROW])]);
  if (query.label === undefined) return own;
  const texts = textsOf(outer, query.label).map((calls) => withOrdinal(calls, query));
  const around = [ROW, ...Array.from({ length: MAX_ANCESTORS }, (_, index) => ancestor(index + 1))];
  const [heading = []] = ofRoles(outer, ['heading'], query.label);
  return distinct([
    ...own,
    // The widest first: a section that is empty on the broken page has more than its heading on the fixed one.
    ...(role === 'heading' ? [3, 2, 1].map((level) => [...heading, ancestor(level)]) : []),
    ...(role === 'heading' ? [[...heading, SECTION]] : []),
    ...around.flatMap((call) => texts.map((text) => [...text, call])),
  ]);
}

/** A section without an element of its own consists of several, which may themselves be what is looked for. */
export const isSection = (calls: Call[]): boolean => calls.at(-1)?.[0] === 'sectionOf';

export const inSection = (calls: Call[], section: Call[]): Call[] => [
  ...calls,
  ['and', { calls: anyOf([section, [...section, ['locator', '*']]]) }],
];

/** What follows "in" or "near", where nothing is known of the page. It never reaches into another row. */
export function scopeOf(query: Query, outer: Call[] = []): Call[] {
  const head = headOf(outer, query);
  if (query.label === undefined) return head;
  const text = withOrdinal(anyOf(textsOf(outer, query.label)), query);
  return anyOf([head, [...text, ROW]].filter(({ length }) => length > 0));
}

/** All that any parse may mean. `roles` are those of an element that is named without its kind. */
export function compile(description: string, outer: Call[] = [], roles?: readonly Role[]): Call[] {
  const all = parsesOf(description).map((query) => {
    const context = query.near ?? query.within;
    return headOf(context ? scopeOf(context, outer) : outer, query, query.kind ? undefined : roles);
  });
  return anyOf(distinct(all.filter(({ length }) => length > 0)));
}
