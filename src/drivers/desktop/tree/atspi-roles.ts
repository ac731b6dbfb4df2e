import { type Role, rolesByName } from '../../../tree/roles.js';
import type { RawNode } from '../protocol/methods.js';

const BY_ROLE: Partial<Record<Role, string>> = {
  button: 'push button',
  'toggle button': 'toggle button',
  'menu button': 'push button menu',
  checkbox: 'check box',
  radio: 'radio button',
  switch: 'switch',
  link: 'link',
  tab: 'page tab',
  menu: 'menu',
  'menu item': 'menu item, check menu item, radio menu item',
  dropdown: 'combo box',
  slider: 'slider, dial',
  'column header': 'column header, table column header',
  'password field': 'password text',
  'spin button': 'spin button',
  'text area': 'terminal',
  text: 'label, static, caption, paragraph, text, entry, editbar, accelerator label, row header, table row header',
  heading: 'heading',
  image: 'image, icon, animation',
  canvas: 'canvas, drawing area',
  'progress bar': 'progress bar, level bar',
  cell: 'table cell',
  row: 'table row',
  'list item': 'list item, tree item',
  dialog: 'dialog, file chooser, color chooser, font chooser',
  alert: 'alert, info bar, notification',
  'menu bar': 'menu bar',
  'popup menu': 'popup menu',
  toolbar: 'tool bar',
  'status bar': 'status bar',
  'tab list': 'page tab list',
  'scroll area': 'scroll pane',
  'scroll bar': 'scroll bar',
  table: 'table, tree table',
  list: 'list, list box, tree',
  document: 'document web, document frame, document text, document spreadsheet, document presentation',
  form: 'form',
  header: 'header',
  footer: 'footer',
};

const ROLES = rolesByName(BY_ROLE, ', ');

const LANDMARKS = new Map<string | undefined, Role>([
  ['banner', 'header'],
  ['contentinfo', 'footer'],
  ['navigation', 'navigation'],
  ['complementary', 'sidebar'],
  ['form', 'form'],
]);

/** A title with an arrow, which shows or hides a part of its window. */
export const isExpander = ({ role, states }: RawNode): boolean =>
  role === 'toggle button' &&
  !states.includes('has_popup') &&
  (states.includes('collapsed') || states.includes('expanded'));

export function atspiRole({ role, subrole, states }: RawNode): Role {
  if (role === 'landmark') return LANDMARKS.get(subrole) ?? 'group';
  const mapped = ROLES.get(role) ?? 'group';
  const isInput = role === 'entry' || role === 'text';
  const isEditable =
    states.includes('editable') && ['text', 'group', 'document'].includes(mapped) && role !== 'document spreadsheet';
  if (!isInput && !isEditable) return mapped;
  return states.includes('multiline') || mapped === 'document' ? 'text area' : 'text field';
}
