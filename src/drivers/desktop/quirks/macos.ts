import type { Snapshot } from '../../../tree/element.js';
import { centre, contains, right } from '../../../tree/geometry.js';
import { categoryOf, isControl, type Role, rolesByName } from '../../../tree/roles.js';
import type { RawNode } from '../protocol/methods.js';
import type { Quirks } from './index.js';

/** macOS's roles and subroles. A subrole is more specific, so it takes precedence. */
const BY_ROLE: Partial<Record<Role, string>> = {
  button: 'AXButton AXColorWell AXDockItem',
  'toggle button': 'AXToggle AXDisclosureTriangle',
  'menu button': 'AXMenuButton',
  checkbox: 'AXCheckBox',
  radio: 'AXRadioButton',
  switch: 'AXSwitch',
  link: 'AXLink',
  tab: 'AXTabButton',
  menu: 'AXMenuBarItem',
  'menu item': 'AXMenuItem',
  dropdown: 'AXPopUpButton',
  slider: 'AXSlider',
  'column header': 'AXSortButton',
  'text field': 'AXTextField AXSearchField AXComboBox AXDateField AXTimeField AXDateTimeArea',
  'spin button': 'AXIncrementor',
  'text area': 'AXTextArea',
  text: 'AXStaticText',
  heading: 'AXHeading',
  image: 'AXImage',
  'progress bar': 'AXProgressIndicator AXBusyIndicator AXLevelIndicator',
  cell: 'AXCell',
  row: 'AXRow',
  dialog: 'AXSheet AXApplicationDialog AXApplicationAlertDialog',
  popover: 'AXPopover',
  alert: 'AXApplicationAlert',
  'menu bar': 'AXMenuBar',
  'popup menu': 'AXMenu',
  toolbar: 'AXToolbar',
  'status bar': 'AXApplicationStatus',
  'scroll area': 'AXScrollArea',
  'scroll bar': 'AXScrollBar',
  table: 'AXTable AXOutline AXGrid',
  list: 'AXList',
  document: 'AXWebArea',
  form: 'AXLandmarkForm',
  header: 'AXLandmarkBanner',
  footer: 'AXLandmarkContentInfo',
  navigation: 'AXLandmarkNavigation',
  sidebar: 'AXLandmarkComplementary',
};
const ROLES = rolesByName(BY_ROLE);

const WINDOW_BUTTONS = new Map<string | undefined, string>([
  ['AXCloseButton', 'Close window'],
  ['AXMinimizeButton', 'Minimize window'],
  ['AXZoomButton', 'Zoom window'],
  ['AXFullScreenButton', 'Full screen'],
]);
const ARROWS = new Map<string | undefined, string>([
  ['AXIncrementArrow', 'Increase'],
  ['AXDecrementArrow', 'Decrease'],
]);
const WITH_VALUE: Role[] = [
  'text field',
  'text area',
  'spin button',
  'dropdown',
  'slider',
  'progress bar',
  'cell',
  'menu button',
  'button',
];
// A text's value is its name, and a heading's is its level.
const WITHOUT_VALUE: Role[] = ['text', 'heading'];
const WITH_WORDED_VALUE: Role[] = ['slider', 'group'];

const axRole = ({ role, subrole }: RawNode): Role => ROLES.get(subrole) ?? ROLES.get(role) ?? 'group';

export const macos: Quirks = {
  nativeRole: axRole,
  fixNodes,
  fixRole: (role, _node, parent) => (role === 'group' && parent.role === 'AXList' ? 'list item' : undefined),
  fixSnapshot: nameByIdentifiers,
  // The system draws these on every window, even if the app exposes nothing else.
  isWindowButton: (node) => WINDOW_BUTTONS.has(node?.subrole),
  hasReliableHitTest: true,
  isUnderSiblings: ({ role }, parent) => role === 'AXGroup' && parent?.role === 'AXSplitGroup',
  mayTakeText: ({ role }) => role === 'AXTextField',
  isLazy: ({ role }) => role === 'AXOpaqueProviderGroup',
  hasWholeValues: true,
  substitutesText: true,
  cancelsMenus: true,
  stepsWithoutKeys: true,
  isSpinner: ({ role }) => role === 'AXBusyIndicator',
};

/** A control that has no label and no caption goes by what the code calls it. */
function nameByIdentifiers({ elements }: Snapshot): void {
  for (const element of elements)
    if (isControl(element.role) && /\p{L}{3}/u.test(element.identifier ?? ''))
      element.name ||= element.identifier ?? '';
}

/** From macOS 26 on, a split view's content pane reaches under its sidebar, and would be read before it. */
function besideEarlierPane({ frame }: RawNode, earlier: RawNode | undefined): RawNode['frame'] {
  const side = earlier?.frame;
  if (!frame || !side || !contains(frame, centre(side)) || right(side) >= right(frame)) return frame;
  return { ...frame, x: right(side), width: right(frame) - right(side) };
}

/** Moves each property to where the other toolkits have it: the label to `name`, the tooltip to `description`. */
function fixNodes(nodes: RawNode[]): RawNode[] {
  const rows: (RawNode | undefined)[] = [];
  const shownAsSelected = new Set<RawNode>();
  const parents = new Set(nodes.map(({ parent }) => parent));
  const lastPanes = new Map<number, RawNode>();
  return nodes.map((given, index) => {
    const parent = nodes[given.parent];
    const row = given.role === 'AXRow' ? given : given.role === 'AXWebArea' ? undefined : rows[given.parent];
    rows[index] = row;
    // On macOS 15 a toolbar's button wraps a copy of itself.
    if (isCopyOf(given, parent)) return { handle: given.handle, parent: given.parent, role: 'AXGroup', states: [] };
    const node = { ...given, states: [...given.states] };
    if (node.role === 'AXRadioButton' && parent?.role === 'AXTabGroup') node.subrole = 'AXTabButton';
    if (parent?.role === 'AXSplitGroup') {
      node.frame = besideEarlierPane(given, lastPanes.get(given.parent));
      lastPanes.set(given.parent, given);
    }
    // It shows no choice, so it opens a menu of commands. SwiftUI titles it after its symbol.
    if (node.role === 'AXPopUpButton' && node.value === undefined)
      Object.assign(node, { role: 'AXMenuButton', name: node.description ?? node.name, description: node.name });
    // A list draws its labels in read-only text fields.
    if (row && node.role === 'AXTextField' && !node.states.includes('editable')) node.role = 'AXStaticText';

    const role = axRole(node);
    if (role === 'tab') node.states = node.states.map((state) => (state === 'checked' ? 'selected' : state));
    if (node.role === 'AXDisclosureTriangle')
      node.states.push(node.states.includes('checked') ? 'expanded' : 'collapsed');
    // A row has no name, so an outline shows its first text in its place.
    if (role === 'text' && row?.states.includes('selected') && !shownAsSelected.has(row)) {
      shownAsSelected.add(row);
      node.states.push('selected');
    }
    const labels = [
      role === 'text' && node.value,
      node.name,
      WINDOW_BUTTONS.get(node.subrole),
      node.description,
      ARROWS.get(node.subrole),
    ];
    const [name, description] = [...labels, node.help].filter((label) => !!label) as string[];
    const isTooltipOnly = !labels.some(Boolean);
    const isNamedLeaf = !!name && !parents.has(index) && !WITHOUT_VALUE.includes(role);
    const value = (WITH_WORDED_VALUE.includes(role) && node.value_text) || node.value;
    return {
      ...node,
      name: isTooltipOnly ? undefined : name,
      description: isTooltipOnly ? name : description,
      value:
        (WITH_VALUE.includes(role) || isNamedLeaf) && (value || categoryOf(role) === 'edit' || role === 'dropdown')
          ? value
          : undefined,
    };
  });
}

const isCopyOf = ({ role, name, description }: RawNode, parent: RawNode | undefined): boolean =>
  role === 'AXButton' && parent?.role === role && parent.name === name && parent.description === description;
