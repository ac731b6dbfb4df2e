/**
 * Every role, by what a person can do with it: `press` and `edit` are controls, `content` is read,
 * and a `container` only contains other elements.
 */
const CATEGORIES = {
  button: 'press',
  'toggle button': 'press',
  'menu button': 'press',
  checkbox: 'press',
  radio: 'press',
  switch: 'press',
  link: 'press',
  tab: 'press',
  menu: 'press',
  'menu item': 'press',
  dropdown: 'press',
  option: 'press',
  slider: 'press',
  'column header': 'press',
  /** The arrow that opens a row of a tree. */
  expander: 'press',
  /** On the web: it has a listener, but no role. */
  clickable: 'press',
  'text field': 'edit',
  'password field': 'edit',
  'text area': 'edit',
  'spin button': 'edit',
  text: 'content',
  heading: 'content',
  image: 'content',
  canvas: 'content',
  'progress bar': 'content',
  cell: 'content',
  row: 'content',
  'list item': 'content',
  window: 'container',
  dialog: 'container',
  popover: 'container',
  alert: 'container',
  'menu bar': 'container',
  'popup menu': 'container',
  toolbar: 'container',
  'status bar': 'container',
  'tab list': 'container',
  'scroll area': 'container',
  'scroll bar': 'container',
  table: 'container',
  list: 'container',
  document: 'container',
  form: 'container',
  header: 'container',
  footer: 'container',
  navigation: 'container',
  sidebar: 'container',
  group: 'container',
} as const;

export type Role = keyof typeof CATEGORIES;
export type Category = (typeof CATEGORIES)[Role];

export const ROLES = Object.keys(CATEGORIES) as Role[];

export const categoryOf = (role: Role): Category => CATEGORIES[role];
export const isControl = (role: Role): boolean => CATEGORIES[role] === 'press' || CATEGORIES[role] === 'edit';

/** Maps a platform's role names to roles, from a table that lists the names of each role. */
export const rolesByName = (table: Partial<Record<Role, string>>, separator = ' '): Map<string | undefined, Role> =>
  new Map(
    Object.entries(table).flatMap(([role, names]) =>
      names.split(separator).map((name) => [name, role as Role] as const),
    ),
  );

const BUTTONS: Role[] = ['button', 'toggle button', 'menu button'];
const FIELDS: Role[] = ['text field', 'password field', 'text area', 'spin button'];

/** What an item represents. No tree reports this, so these words need the item's whole name, and are tried last. */
export const ITEM_NOUNS = ['file', 'folder', 'directory'];

const OTHER_KIND_WORDS: [words: string, roles: Role[]][] = [
  ['button, btn', BUTTONS],
  ['field, input, box, textbox, text box, text input, input field, entry', FIELDS],
  ['search field, search box', ['text field']],
  ['textarea, editor', ['text area']],
  ['check box', ['checkbox']],
  ['radio button', ['radio']],
  ['toggle', ['switch', 'toggle button', 'checkbox']],
  ['disclosure triangle, disclosure', ['expander']],
  ['anchor', ['link']],
  ['drop-down, select, combobox, combo box, pop-up button', ['dropdown']],
  ['menu', ['menu', 'menu button', 'popup menu']],
  ['context menu', ['popup menu']],
  ['menuitem', ['menu item']],
  ['item', ['menu item', 'list item', 'option', 'row', 'cell']],
  [ITEM_NOUNS.join(', '), ['list item', 'row', 'cell']],
  ['row', ['row', 'list item']],
  ['spinbutton, spinner, stepper', ['spin button']],
  ['label', ['text']],
  ['icon', ['image', 'clickable', ...BUTTONS]],
  ['window', ['window', 'dialog']],
  ['dialog, sheet, modal, popup', ['dialog', 'alert']],
  ['menubar', ['menu bar']],
  ['tool bar', ['toolbar']],
  ['nav, navbar, nav bar, navigation bar', ['navigation']],
  ['top bar, topbar, app bar, header bar', ['header', 'navigation', 'toolbar', 'menu bar']],
  ['side bar, side panel', ['sidebar']],
  ['page', ['document']],
  ['section, pane, column', ['group', 'form', 'scroll area']],
  ['panel, drawer', ['group', 'form', 'scroll area', 'dialog', 'sidebar']],
  ['card, tile', ['group', 'list item', 'heading', 'text']],
];

/** The words that name a kind of element in a description. Each role's own name is one. */
export const KINDS: ReadonlyMap<string, readonly Role[]> = new Map([
  ...ROLES.map((role): [string, Role[]] => [role, [role]]),
  ...OTHER_KIND_WORDS.flatMap(([names, roles]) => names.split(', ').map((name): [string, Role[]] => [name, roles])),
]);

// These show on every view of an app, and on its error pages too.
export const AROUND_CONTENT: Role[] = ['header', 'footer', 'navigation', 'sidebar', 'menu bar', 'toolbar'];
