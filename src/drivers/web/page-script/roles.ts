import type { State } from '../../../tree/element.js';
import { type Role, rolesByName } from '../../../tree/roles.js';
import { focusHolderIn, isPickerFace, isTypeAhead, labelOfPicker, selectBeside, showsChoice } from './pickers.js';
import { isSecure } from './secrets.js';

const BY_ARIA = rolesByName({
  button: 'button',
  link: 'link',
  checkbox: 'checkbox',
  radio: 'radio',
  switch: 'switch',
  tab: 'tab',
  'menu item': 'menuitem menuitemcheckbox menuitemradio',
  dropdown: 'combobox',
  option: 'option',
  slider: 'slider',
  'text field': 'textbox searchbox',
  'spin button': 'spinbutton',
  heading: 'heading',
  image: 'img image',
  'progress bar': 'progressbar meter',
  cell: 'cell gridcell rowheader columnheader',
  row: 'row',
  'list item': 'listitem treeitem',
  dialog: 'dialog alertdialog',
  alert: 'alert',
  'status bar': 'status',
  'menu bar': 'menubar',
  'popup menu': 'menu',
  toolbar: 'toolbar',
  'tab list': 'tablist',
  table: 'table grid treegrid',
  list: 'list listbox tree',
  form: 'form search',
  header: 'banner',
  footer: 'contentinfo',
  navigation: 'navigation',
  sidebar: 'complementary',
  group: 'group radiogroup region tabpanel',
});
const BY_TAG = rolesByName({
  button: 'button summary',
  dropdown: 'select',
  'text area': 'textarea',
  heading: 'h1 h2 h3 h4 h5 h6',
  image: 'img svg video audio',
  canvas: 'canvas',
  'progress bar': 'progress meter',
  cell: 'td th',
  row: 'tr',
  'list item': 'li',
  dialog: 'dialog',
  table: 'table',
  list: 'ul ol menu',
  document: 'iframe frame',
  form: 'form',
  header: 'header',
  footer: 'footer',
  navigation: 'nav',
  sidebar: 'aside',
  group: 'fieldset section article',
});
const BY_INPUT_TYPE = rolesByName({
  button: 'button submit reset image file',
  checkbox: 'checkbox',
  radio: 'radio',
  slider: 'range',
  'spin button': 'number',
});
// An older pattern for a dropdown, whose one option is the chosen one.
const CLOSED_LIST = '[role=listbox][aria-haspopup=true]';
const FEEDBACK_CLASS = /(?:^|[\s_-])(?:toast|snackbar|flash|alert)(?:$|\s)/i;

/** A word that an icon font renders as an icon. */
export const isLigature = (element: Element): boolean =>
  /(?:^|\s)material-(?:icons|symbols)/.test(element.getAttribute('class') ?? '');

/** Judged by class name only. Pages also use that class for a switch that is off, so it never blocks an action. */
export function looksDisabled(control: Element): boolean {
  return control.matches('.disabled, li.disabled > a:first-child');
}

const TAB_BAR_CLASS = /(?:^|[\s_-])(?:tabs|tab-?(?:bar|list|nav))(?:$|\s)/i;

export const isFloating = (box: Element | null): boolean =>
  !!box && /absolute|fixed/.test(getComputedStyle(box).position);

/** Many pages build tabs and menus from plain links and lists. */
export function drawnAs(element: HTMLElement, role: Role): 'tab' | 'popup menu' | undefined {
  if (role === 'link') {
    const bar = element.parentElement?.localName === 'li' ? element.parentElement.parentElement : element.parentElement;
    const boxes = [bar, bar?.parentElement, bar?.parentElement?.parentElement];
    const own = bar?.matches('ul, ol') ? boxes : [bar];
    return own.some((box) => TAB_BAR_CLASS.test(box?.getAttribute('class') ?? '')) ? 'tab' : undefined;
  }
  const isMenu = (box: Element | null): boolean =>
    /menu|dropdown/i.test(`${box?.id} ${box?.getAttribute('class')}`) && isFloating(box);
  return role === 'list' && (isMenu(element) || isMenu(element.parentElement)) ? 'popup menu' : undefined;
}

export const isShownValue = (element: Element): boolean =>
  element.role === 'option' && !!element.closest('[role=listbox]')?.matches(CLOSED_LIST);

export function roleOf(element: HTMLElement): Role | undefined {
  if (focusHolderIn(element)) return 'dropdown';
  const declared = BY_ARIA.get(element.getAttribute('role')?.trim().split(' ')[0] ?? '');
  if (element instanceof HTMLInputElement) {
    const native = BY_INPUT_TYPE.get(element.type);
    if ((!native || native === 'spin button') && isSecure(element)) return 'password field';
    if (native) return declared === 'switch' ? declared : native;
    return (declared === 'dropdown' && element.readOnly) || selectBeside(element) ? 'dropdown' : 'text field';
  }
  if (element.isContentEditable && !element.parentElement?.isContentEditable)
    return declared === 'spin button' ? declared : 'text area';
  // The part of a dropdown that only displays its value.
  if (declared === 'text field' && element.ariaReadOnly === 'true' && element.closest('[role=combobox]'))
    return undefined;
  if (declared === 'list' && element.matches(CLOSED_LIST)) return 'dropdown';
  if (declared === 'option' && isShownValue(element)) return undefined;
  if (element.localName === 'textarea' || element.localName === 'select') return BY_TAG.get(element.localName);
  // Some libraries give a menu's role to the button that holds it.
  if (declared === 'popup menu' && element.ariaExpanded && element.ariaHasPopup !== null) return 'menu button';
  if (declared === 'group' && element.matches('header, footer, nav, aside')) return BY_TAG.get(element.localName);
  const role =
    declared ?? (element.localName === 'a' && element.hasAttribute('href') ? 'link' : BY_TAG.get(element.localName));
  if (role === 'button' && (element.ariaHasPopup === 'listbox' || showsChoice(element) || labelOfPicker(element)))
    return 'dropdown';
  if (role === 'button' && element.hasAttribute('aria-pressed')) return 'toggle button';
  // Inside an article, these are not page landmarks.
  if ((role === 'header' || role === 'footer') && !declared && element.closest('article, li')) return undefined;
  if (role || !element.hasAttributes()) return role;
  if (isLigature(element)) return 'image';
  if (/polite|assertive/.test(element.getAttribute('aria-live') ?? '') || element.localName === 'output')
    return 'status bar';
  return FEEDBACK_CLASS.test(element.getAttribute('class') ?? '') ? 'alert' : undefined;
}

export function statesOf(element: HTMLElement, role: Role): State[] {
  const holder = role === 'dropdown' && focusHolderIn(element);
  if (holder) return statesOf(holder, role).filter((state) => state !== 'read-only');
  const states: State[] = [];
  if (element.matches(':disabled')) states.push('disabled');
  if (element.localName === 'summary')
    states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (isField && element.matches(':user-invalid')) states.push('invalid');
  if (isField && element.readOnly && role !== 'dropdown') states.push('read-only');
  if (isPickerFace(element) && !element.ariaExpanded && element.role !== 'combobox') states.push('collapsed');
  const aria = (name: string): string | null => element.getAttribute(`aria-${name}`);
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    states.push(element.indeterminate ? 'mixed' : element.checked ? 'checked' : 'unchecked');
  } else if (element.hasAttributes()) {
    const checked = aria('checked') ?? aria('pressed');
    if (checked) states.push(checked === 'true' ? 'checked' : checked === 'mixed' ? 'mixed' : 'unchecked');
  }
  if (!element.hasAttributes()) return states;
  const isCurrent =
    (aria('current') ?? 'false') !== 'false' || (role === 'link' && element.matches('.selected, .active'));
  if (aria('selected') === 'true' || isCurrent) states.push('selected');
  if (aria('expanded')) states.push(aria('expanded') === 'true' ? 'expanded' : 'collapsed');
  // A combo box is closed unless it says otherwise.
  else if (isField && (element.role === 'combobox' || isTypeAhead(element))) states.push('collapsed');
  if (aria('invalid') === 'true') states.push('invalid');
  if (aria('readonly') === 'true') states.push('read-only');
  return states;
}
