import { byPosition, descendants, STATES, type State, type UiElement } from '../../../tree/element.js';
import { categoryOf, isControl, type Role } from '../../../tree/roles.js';
import { tidy } from '../../../tree/text.js';
import type { RawNode } from '../protocol/methods.js';
import type { Quirks } from '../quirks/index.js';
import { atspiRole, isExpander } from './atspi-roles.js';
import { firstText, namesOf } from './names.js';
import { isPopup } from './popups.js';
import { asTable } from './tables.js';

const isState = (name: string): name is State => STATES.includes(name as State);

const CHECKABLE: Role[] = ['checkbox', 'radio', 'switch', 'toggle button'];

/** Turns a helper's flat list of raw nodes into one element tree per window. */
export function toElements(rawNodes: RawNode[], quirks: Quirks): UiElement[] {
  const nodes = quirks.fixNodes?.(rawNodes) ?? rawNodes;
  const children = nodes.map((): UiElement[] => []);
  const roots: UiElement[] = [];
  // Backwards, so that each node's children are finished before it, without recursion.
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index] as RawNode;
    const element = toElement(node, nodes[node.parent], byPosition(children[index]?.reverse() ?? []), quirks);
    if (quirks.isWindowButton?.(node)) element.isWindowButton = true;
    if (categoryOf(element.role) === 'edit') asField(element, node, nodes, quirks);
    (children[node.parent] ?? roots).push(...simplified(element, node).reverse());
  }
  return roots.reverse();
}

function toElement(node: RawNode, parent: RawNode | undefined, children: UiElement[], quirks: Quirks): UiElement {
  const role = roleOf(node, parent, children, quirks);
  const states = new Set(
    node.states.map((state): string => (state === 'offscreen' ? 'out of view' : state)).filter(isState),
  );
  const isCheckable = CHECKABLE.includes(role) || /^(?:check|radio|toggle)/.test(node.role);
  if (isCheckable && !states.has('checked') && !states.has('mixed')) states.add('unchecked');
  if (categoryOf(role) === 'edit' && !node.states.includes('editable') && role !== 'password field')
    states.add('read-only');
  // A disabled container does not disable its children, so the state would mislead.
  if (categoryOf(role) === 'container') states.delete('disabled');
  if (role === 'menu item' && (node.role === 'menu' || node.states.includes('has_popup'))) states.add('submenu');
  const { handle: id, value, value_cut: valueCut, frame, unread, empty_cells: emptyCells, identifier } = node;
  const { name, aliases } = namesOf(node, role, children, quirks);
  return { id, role, name, aliases, identifier, value, valueCut, states, frame, unread, emptyCells, children };
}

function roleOf(node: RawNode, parent: RawNode | undefined, children: UiElement[], quirks: Quirks): Role {
  const nativeRole = quirks.nativeRole ?? atspiRole;
  const role = node.states.includes('secure') ? 'password field' : nativeRole(node);
  if (!parent) return rootRole(role);
  if (node.window && role === 'group') return 'popover';
  // Qt has no role for a scroll area, and wraps each scroll bar in a box of its own.
  if (role === 'group' && children.length > 1 && children.some((child) => child.role === 'scroll bar'))
    return 'scroll area';
  if (node.role.endsWith('chooser')) return 'group';
  const fixed = quirks.fixRole?.(role, node, parent);
  if (fixed) return fixed;
  if (role === 'menu' || role === 'menu item') {
    if (nativeRole(parent) === 'menu bar') return 'menu';
    // GTK 3 has one node for a submenu's item and its list. Elsewhere the list is a node of its own.
    return role === 'menu' && !(node.name && nativeRole(parent) === 'menu') ? 'popup menu' : 'menu item';
  }
  if (role !== 'button' && role !== 'toggle button') return role;
  if (isExpander(node)) return role;
  const opensMenu = node.states.includes('has_popup') || children.some((child) => child.role === 'button');
  return opensMenu ? 'menu button' : role;
}

function rootRole(role: Role): Role {
  if (role === 'dialog' || role === 'alert') return 'dialog';
  return role === 'popup menu' || role === 'menu bar' ? role : 'window';
}

/** Drops what toolkits use for drawing only: a button's own label, a field's inner parts, bare wrappers. */
function simplified(element: UiElement, node: RawNode): UiElement[] {
  const { role, children } = element;
  // An off-screen or unsized tab is only the wrapper of its page.
  if (role === 'tab' && !element.frame && !element.states.has('out of view')) return children;
  if (role === 'group' && !element.name && !element.states.has('modal') && !element.unread && children.length < 2)
    return children;
  if (categoryOf(role) === 'edit') return [element];
  if (role === 'text') return asText(element);
  // A browser keeps its hidden bars and notices, with no size.
  const isEmptyBar = (role === 'toolbar' || role === 'alert') && children.length === 0;
  if (isEmptyBar && !element.frame && !element.states.has('out of view')) return [];
  if (role === 'scroll area') gatherUnread(element);
  if (role === 'cell') asCell(element);
  if (role === 'table' || role === 'list') asTable(element);
  // An icon view's item has its caption as its text.
  if (node.role === 'icon' && element.value)
    return [{ ...element, role: 'list item', name: tidy(element.value), value: undefined }];
  if (role === 'dropdown') asDropdown(element);
  if (role === 'slider') element.children = children.filter(({ name }) => name !== element.value);
  // A menu item's remaining text is its shortcut.
  if (role === 'menu item') element.children = children.filter((child) => !isDecoration(child));
  if (role === 'menu button') {
    const inner = children.find((child) => child.role === 'button' || child.role === 'toggle button');
    if (inner?.states.has('focused')) element.states.add('focused');
    element.children = children.flatMap((child) => (child === inner ? child.children : [child]));
  }
  if (role === 'tab list' || role === 'status bar') element.name = children.length > 0 ? '' : element.name;
  if (role === 'tab' && node.states.includes('selected')) element.states.delete('focused');
  if (isControl(role) || role === 'heading' || role === 'list item' || role === 'cell') {
    // GTK 3 puts a tab's whole page inside the tab, and what an expander reveals inside the expander.
    if (role === 'tab' || isExpander(node))
      return [{ ...element, children: [] }, ...element.children.filter((child) => !repeats(child, element))];
    element.children = element.children.filter((child) => !repeats(child, element));
  }
  if (
    (role === 'cell' ? element.value && tidy(element.value) : element.value) === element.name ||
    (role === 'status bar' && !element.value)
  )
    element.value = undefined;
  return [element];
}

const isDecoration = (element: UiElement): boolean =>
  [element, ...descendants(element)].every(({ role }) => ['text', 'image', 'group'].includes(role));

/** Whether a child adds nothing to its parent's name. */
function repeats(child: UiElement, parent: UiElement): boolean {
  const isKnown = ({ role, name }: UiElement): boolean => role === 'image' || parent.name.includes(name);
  return isDecoration(child) && [child, ...descendants(child)].every(isKnown);
}

/** In GTK 4 the selected option is the label of an inner button. */
function asDropdown(dropdown: UiElement): void {
  const button = descendants(dropdown).find(({ role }) => role === 'button' || role === 'toggle button');
  dropdown.value ||= button?.name || undefined;
  dropdown.children = dropdown.children
    .flatMap((child) => (child.role === 'group' ? child.children : [child]))
    .filter((child) => child !== button);
  dropdown.value = dropdown.children.find(({ role }) => categoryOf(role) === 'edit')?.value ?? dropdown.value;
  if (dropdown.states.has('collapsed')) {
    const isClosedList = (child: UiElement): boolean =>
      isPopup(child) && descendants(child).every(({ frame }) => !frame);
    dropdown.children = dropdown.children.filter((child) => !isClosedList(child));
  }
  // A settings row shows it in a list of one item.
  const inPopup = descendants(dropdown).filter(isPopup).flatMap(descendants);
  const [item, ...more] = descendants(dropdown).filter((one) => one.role === 'list item' && !inPopup.includes(one));
  const holder = descendants(dropdown).find((one) => one.role === 'list' && one.children[0] === item);
  if (item && holder && more.length === 0 && !dropdown.value) {
    dropdown.value = item.name || firstText(item.children);
    holder.children = [];
  }
  for (const item of descendants(dropdown)) {
    if (item.role !== 'list item' && item.role !== 'menu item') continue;
    item.role = 'option';
    item.name ||= descendants(item).find(({ role }) => role === 'text')?.name ?? '';
    item.children = item.children.filter((child) => !repeats(child, item));
  }
}

/** Qt counts out-of-view elements on the scrolled widget, not on its scroll area. */
function gatherUnread(area: UiElement): void {
  for (const inner of descendants(area)) {
    if (inner.role !== 'group' || !inner.unread) continue;
    area.unread = (area.unread ?? 0) + inner.unread;
    inner.unread = undefined;
  }
}

/** A page's rich text has its words in its children, and a placeholder for each in its value. Elsewhere that stands for an attachment. */
function asField(field: UiElement, node: RawNode, nodes: RawNode[], { hasWholeValues }: Quirks): void {
  const { length = 0, value = '' } = node;
  const inner = descendants(field);
  if (!hasWholeValues && asSegmented(field)) return;
  const images = inner.filter(({ role }) => role === 'image' || role === 'canvas');
  const isRichText = (): boolean =>
    (inner.some(({ role }) => role === 'text') || isInPage(node, nodes)) && hasTextIn(field);
  const isInChildren = !hasWholeValues && (field.value === undefined || (value.includes('\ufffc') && isRichText()));
  if (field.role === 'password field') field.value = undefined;
  else if (isInChildren) {
    field.value = field.children.map((child) => child.value ?? child.name).join('\n');
  }
  if (field.role === 'text area') {
    const marked = isInChildren ? 0 : (field.value?.match(/\ufffc/g)?.length ?? 0);
    field.attachments = Math.max(marked, images.length, length - [...value].length) || undefined;
  }
  // A date has a field for each of its parts.
  const parts = hasWholeValues ? inner.filter(({ role }) => role === 'spin button') : [];
  if (inner.some((one) => one.states.has('focused') && !parts.includes(one))) field.states.add('focused');
  const attached = field.attachments ? images.filter(({ name }) => name) : [];
  field.children = inner
    .filter((one) => categoryOf(one.role) === 'press' || parts.includes(one) || attached.includes(one))
    .map((one) => ({ ...one, children: [] }));
}

/** A page's date or time: a field for each number, with only punctuation between them. */
function asSegmented(field: UiElement): boolean {
  const { value = '', children } = field;
  if (children.filter(({ role }) => role === 'spin button').length < 2 || /[\p{L}\p{N}]/u.test(value)) return false;
  const texts = children.map((part) => (categoryOf(part.role) === 'edit' ? (part.value ?? '') : ''));
  field.role = 'text field';
  field.value = value.replace(/\ufffc/g, () => texts.shift() ?? '');
  return true;
}

function isInPage(node: RawNode, nodes: RawNode[]): boolean {
  let outer: RawNode | undefined = node;
  while (outer && !outer.role.startsWith('document')) outer = nodes[outer.parent];
  return !!outer;
}

/** An empty paragraph leaves only its placeholder. Words of the field's own that no child has would be lost. */
function hasTextIn({ value = '', children }: UiElement): boolean {
  const inChildren = children.map((child) => child.value ?? child.name).join(' ');
  return value.split('\ufffc').every((piece) => inChildren.includes(tidy(piece)));
}

function asText(text: UiElement): UiElement[] {
  const content = text.name || tidy((text.value ?? '').replaceAll('\ufffc', ''));
  // The name of a label around a control goes on with what the control holds.
  const labelled = text.children.find(({ role, name }) => isControl(role) && name && content.startsWith(name));
  if (labelled) return [{ ...text, name: labelled.name, value: undefined }];
  // A paragraph's children already contain all of its text.
  if (text.children.length > 0 && !text.name) return [{ ...text, role: 'group', value: undefined }];
  return content || text.children.length > 0 ? [{ ...text, name: content, value: undefined }] : [];
}

/** A list's cell may be a box of smaller cells: an icon, then a name, or one that holds all of its texts. */
function asCell(cell: UiElement): void {
  const parts = cell.children.filter(({ role }) => role === 'cell');
  cell.name = tidy([...new Set(parts.map(({ name }) => name))].join(' ')) || cell.name;
  cell.children = cell.children.flatMap((child) => (child.role === 'cell' ? child.children : [child]));
  if (cell.value?.includes('\ufffc')) cell.value = undefined;
  if (!cell.name && cell.value) [cell.name, cell.value] = [tidy(cell.value), undefined];
}
