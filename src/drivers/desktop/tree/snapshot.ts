import { createSnapshot, descendants, type Snapshot, type UiElement } from '../../../tree/element.js';
import { markSecretFields, nameByCaptions } from '../../../tree/naming.js';
import { tidy } from '../../../tree/text.js';
import type { RawNode, RawWindow, Result } from '../protocol/methods.js';
import { toElements } from './elements.js';
import { nameByGroupBoxes } from './names.js';
import { itemsOfOpenMenus, markBlocked, popupUnder } from './popups.js';
import { nameBlankCells } from './untold.js';

/** A snapshot, with the facts that aiming at its elements needs. */
export interface ScreenSnapshot extends Snapshot {
  nodes: Map<string, RawNode>;
  /** A node's handle and those of its ancestors, the wrappers that elements leave out included. */
  lineage: (handle: string) => string[];
  /** Front to back, menus and tooltips included. */
  screenWindows: RawWindow[];
  /** The app drew while it was read. */
  disturbed: boolean;
  /** The items of the menus that are open. */
  openItems: Set<UiElement>;
  toolkit?: string;
}

export function buildSnapshot(tree: Result<'tree'>, holdingSecrets: ReadonlySet<string>): ScreenSnapshot {
  const nodes = new Map(tree.nodes.map((node) => [node.handle, node]));
  const roots = toElements(tree);
  const shown = tree.windows.flatMap((window) => {
    const root = roots.find(({ id }) => nodes.get(id)?.window === window.id);
    if (window.kind === 'tooltip' || (!root && window.kind === 'popup')) return [];
    return [withWindowFacts(root ?? bareWindow(window), window)];
  });
  // A window that the helper could not place can be read, though not clicked.
  const unplaced = roots.filter(
    ({ id, children }) =>
      nodes.get(id)?.window === undefined &&
      children.some((child) => [child, ...descendants(child)].some(({ name }) => name !== '')),
  );
  const gaps = tree.truncated ? ['The tree was too large or too slow to read whole, so elements are missing.'] : [];
  const described = createSnapshot([...shown, ...unplaced], gaps);
  const items = [...itemsOfOpenMenus(described, tree.windows)];
  const silent = silentMenus(tree.windows, described, nodes, items);
  const snapshot = silent.length > 0 ? createSnapshot([...silent, ...described.windows], gaps) : described;
  nameByCaptions(snapshot);
  if (tree.toolkit === 'qt') {
    nameByGroupBoxes(snapshot);
    nameBlankCells(snapshot);
  }
  markSecretFields(snapshot, holdingSecrets);
  const openItems = new Set([...silent, ...items]);
  markBlocked(snapshot, openItems);
  const lineage = (handle: string): string[] => {
    const handles: string[] = [];
    for (let node = nodes.get(handle); node && !handles.includes(node.handle); node = tree.nodes[node.parent]) {
      handles.push(node.handle);
    }
    return handles;
  };
  return {
    ...snapshot,
    nodes,
    lineage,
    screenWindows: tree.windows,
    disturbed: tree.disturbed,
    openItems,
    toolkit: tree.toolkit,
  };
}

/** Qt's context menus and GTK 4's older dropdowns have no words in the tree, yet take the next click. They are read from pixels. */
function silentMenus(
  windows: RawWindow[],
  { elements }: Snapshot,
  nodes: Map<string, RawNode>,
  items: UiElement[],
): UiElement[] {
  if (!windows.some(({ kind }) => kind === 'popup')) return [];
  const worded = elements.filter(
    (element) => nodes.get(element.id)?.window && descendants(element).some(({ name }) => name),
  );
  const known = new Set([
    ...worded.map(({ id }) => nodes.get(id)?.window),
    ...items.map(({ frame }) => popupUnder(windows, frame)?.id),
  ]);
  return windows
    .filter(({ kind, modal, id }) => kind === 'popup' && modal && !known.has(id))
    .map((window) => ({ ...bareWindow(window), role: 'popup menu', frame: window.frame }));
}

export const windowElementId = (window: RawWindow): string => `window:${window.id}`;

function bareWindow(window: RawWindow): UiElement {
  return { id: windowElementId(window), role: 'window', name: '', aliases: [], states: new Set(), children: [] };
}

function withWindowFacts(root: UiElement, window: RawWindow): UiElement {
  if (window.modal && window.kind !== 'popup') root.states.add('modal');
  if (!window.frame) root.states.add('minimized');
  root.states.delete('focused');
  const role = window.kind === 'popup' ? 'popover' : window.dialog || root.states.has('modal') ? 'dialog' : root.role;
  return {
    ...root,
    role: root.role === 'popup menu' ? root.role : role,
    name: window.kind === 'popup' ? '' : tidy(window.title) || root.name,
    frame: window.frame,
  };
}
