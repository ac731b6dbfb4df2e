import { resolve } from '../../../locator/resolve.js';
import { descendants, isBlankCell, type UiElement } from '../../../tree/element.js';
import { centre } from '../../../tree/geometry.js';
import { rowText } from '../../../tree/neighbours.js';
import { categoryOf } from '../../../tree/roles.js';
import { quote } from '../../../tree/text.js';
import type { RawNode } from '../protocol/methods.js';
import type { Quirks } from './index.js';

const CHECKBOX_INSET = 8;
const MAX_EXAMPLE_LENGTH = 60;

export const qt: Quirks = {
  fixNodes: (nodes) => nodes.map((node) => withSelectedTab(withoutGroupBoxName(node, nodes[node.parent]))),
  // The role comes from the class, even for a dialog that is embedded in a window as a panel.
  fixRole: (role, node) => (role === 'dialog' && !node.window && !node.states.includes('modal') ? 'group' : undefined),
  fixSnapshot({ elements }) {
    for (const box of elements) if (box.role === 'group' && box.name) nameOnlyField(box);
    for (const table of elements) if (table.role === 'table' || table.role === 'list') nameBlankCells(table);
  },
  // A checkbox in a cell is at the cell's left edge.
  clickPoints(element, part, defaults) {
    const x = Math.floor(part.x + Math.min(part.width / 2, CHECKBOX_INSET));
    return isBlankCell(element) ? [{ ...centre(part), x }, ...defaults] : undefined;
  },
  noMatchHint(snapshot, description) {
    if (resolve(snapshot, description, { accept: isBlankCell }).length === 0) return undefined;
    return 'Qt does not expose the field in a cell. Click the cell, and type with screen_keys or screen_type_at.';
  },
};

/** A control that has no label is named after the group box around it. */
const withoutGroupBoxName = (node: RawNode, parent?: RawNode): RawNode =>
  parent?.role === 'panel' && parent.name === node.name ? { ...node, name: undefined } : node;

/** Qt 5 reports the current tab of every tab bar as focused, wherever the keyboard focus is. */
function withSelectedTab(node: RawNode): RawNode {
  if (node.role !== 'page tab') return node;
  return { ...node, states: node.states.map((state) => (state === 'focused' ? 'selected' : state)) };
}

/** A group box's title has no element. Above a single unlabelled field, it is that field's caption. */
function nameOnlyField(box: UiElement): void {
  const [field, ...others] = descendants(box).filter(({ role }) => categoryOf(role) === 'edit');
  if (field && field === box.children[0] && others.length === 0) field.name ||= box.name;
}

/** A cell that contains a checkbox or a dropdown is reported as blank, so its column header becomes its alias. */
function nameBlankCells(table: UiElement): void {
  const headers = table.children.filter(({ role, name }) => role === 'column header' && name);
  for (const cell of headers.length > 0 ? descendants(table).filter(isBlankCell) : []) {
    const header = headers.find(({ frame }) => frame && frame.x === cell.frame?.x);
    if (!header) continue;
    cell.aliases.push(header.name);
    const text = table.remark ? undefined : rowText(cell);
    if (text && text.name.length <= MAX_EXAMPLE_LENGTH)
      table.remark = `a blank cell may hold a control: describe it as cell ${quote(header.name)} near ${quote(text.name)}`;
  }
}
