import { contentName, firstText, SHORTCUT } from '../tree/names.js';
import type { Quirks } from './index.js';

// A widget that has no label is named after its class.
const CLASS_NAME = /^(?:[A-Z][a-z0-9]+){2,}[A-Z]*$/;

export const gtk4: Quirks = {
  isSpinner: ({ role, name }) => role !== 'label' && (name === 'GtkSpinner' || name === 'AdwSpinner'),
  hidesMasking: true,
  // The text widget inside an entry row has the focus, and is not in the tree.
  hidesFocus: true,
  // There is no role for a switch.
  fixRole: (_role, { role, name }) => (role === 'check box' && name === 'GtkSwitch' ? 'switch' : undefined),
  fixName(name, node, role, children) {
    if (role === 'text' && name === 'GtkLabel') return '';
    if (role === 'text' || role === 'window' || role === 'dialog') return name;
    // A button's own name is doubled ("_Save Save"), so its content comes first. A tab contains only its label.
    const content = role === 'tab' ? firstText(children) : contentName(role, children);
    return content || (CLASS_NAME.test(name) || node.role === 'filler' ? '' : name.replace(SHORTCUT, ''));
  },
};
