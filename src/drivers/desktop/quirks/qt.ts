import { resolve } from '../../../locator/resolve.js';
import { descendants, isBlankCell, type UiElement } from '../../../tree/element.js';
import { centre, contains, type Point, type Rect } from '../../../tree/geometry.js';
import { rowText } from '../../../tree/neighbours.js';
import { categoryOf } from '../../../tree/roles.js';
import { quote } from '../../../tree/text.js';
import type { RawNode } from '../protocol/methods.js';
import type { Quirks } from './index.js';

const CHECKBOX_INSET = 8;
const GROUP_BOX_INSET = { x: 10, y: 8 };
const MAX_EXAMPLE_LENGTH = 60;

// A checkbox in a cell is at the cell's left edge.
const checkboxIn = (cell: Rect): Point => ({
  ...centre(cell),
  x: Math.floor(cell.x + Math.min(cell.width / 2, CHECKBOX_INSET)),
});

export const qt: Quirks = {
  fixNodes: (nodes) =>
    nodes.map((node, at) => {
      const isGroupBox = node.role === 'check box' && nodes[at + 1]?.parent === at;
      return isGroupBox ? node : withSelectedTab(withoutGroupBoxName(node, nodes[node.parent]));
    }),
  checkboxIn,
  // A date or time has no range.
  hasSections: ({ role, minimum, maximum }) => role === 'spin button' && minimum === maximum,
  // The role comes from the class, even for a dialog that is embedded in a window as a panel.
  fixRole: (role, node) => (role === 'dialog' && !node.window && !node.states.includes('modal') ? 'group' : undefined),
  fixSnapshot({ elements }) {
    for (const box of elements) if (box.role === 'group' && box.name) nameOnlyField(box);
    for (const table of elements) if (table.role === 'table' || table.role === 'list') nameBlankCells(table);
  },
  clickPoints(element, part, defaults) {
    // A group box that can be ticked takes clicks only on its title.
    if (element.role === 'checkbox' && element.children.length > 0 && element.frame)
      return [{ x: element.frame.x + GROUP_BOX_INSET.x, y: element.frame.y + GROUP_BOX_INSET.y }].filter((at) =>
        contains(part, at),
      );
    return isBlankCell(element) ? [checkboxIn(part), ...defaults] : undefined;
  },
  noMatchHint(snapshot, description) {
    if (resolve(snapshot, description, { accept: ({ role }) => role === 'cell' }).length === 0) return undefined;
    return 'Qt does not expose the field in a cell. Double-click the cell, press ctrl-a, then call screen_type_into without description.';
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
  if (field && field === box.children[0] && others.length === 0) {
    if (field.name) field.aliases.push(box.name);
    else field.name = box.name;
  }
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
