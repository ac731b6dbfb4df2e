import { ancestors } from '../../../tree/element.js';
import type { Quirks } from './index.js';

/** Swing and AWT. */
export const java: Quirks = {
  drawsMenusInWindow: true,
  paintsEmptyPanes: true,
  // Every tab is focused while its bar is, and the title of an open menu is checked.
  fixNodes: (nodes) =>
    nodes.map((node) => {
      const wrong = { 'page tab': 'focused', menu: 'checked', 'root pane': 'focused' }[node.role];
      return { ...node, states: node.states.filter((state) => state !== wrong) };
    }),
  fixRole(role, node, parent) {
    if (node.role === 'menu' && parent.role === 'popup menu') return 'menu item';
    // The rows of a list or a tree are labels.
    return role === 'text' && node.role === 'label' && ['list', 'tree', 'label'].includes(parent.role)
      ? 'list item'
      : undefined;
  },
  fixRoles({ elements }) {
    for (const item of elements)
      if (item.role === 'list item' && ancestors(item).some(({ role }) => role === 'popup menu')) item.role = 'option';
  },
};
