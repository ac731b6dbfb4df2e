import { createSnapshot, descendants, type Snapshot, type UiElement } from '../../../tree/element.js';
import { nameByCaptions } from '../../../tree/naming.js';
import type { SecretFields } from '../../../tree/secret-fields.js';
import { tidy } from '../../../tree/text.js';
import type { RawNode, RawWindow, Result } from '../protocol/methods.js';
import { type Quirks, quirksOf } from '../quirks/index.js';
import { toElements } from './elements.js';
import { itemsOfOpenMenus, markBlocked, menusInWindow, popupUnder } from './popups.js';

/** A snapshot, with the data that is needed to click its elements. */
export interface DesktopSnapshot extends Snapshot {
  nodes: Map<string, RawNode>;
  /** A node's handle and those of its ancestors, including wrappers that have no element. */
  lineage: (handle: string) => string[];
  /** Front to back, menus and tooltips included. */
  screenWindows: RawWindow[];
  /** The app repainted while it was being read. */
  disturbed: boolean;
  /** The items of the menus that are open. */
  openItems: Set<UiElement>;
  quirks: Quirks;
}

export function buildSnapshot(tree: Result<'tree'>, secretFields: SecretFields): DesktopSnapshot {
  const nodes = new Map(tree.nodes.map((node) => [node.handle, node]));
  const quirks = quirksOf(tree.toolkit);
  const roots = toElements(tree.nodes, quirks);
  const shown = tree.windows.flatMap((window) => {
    const root = roots.find(({ id }) => nodes.get(id)?.window === window.id);
    if (window.kind === 'tooltip' || (!root && window.kind === 'popup')) return [];
    return [withWindowProperties(root ?? bareWindow(window), window)];
  });
  // A window that the helper could not place can be read, though not clicked.
  const unplaced = roots.filter(
    ({ id, children }) =>
      nodes.get(id)?.window === undefined &&
      children.some((child) => [child, ...descendants(child)].some(({ name }) => name !== '')),
  );
  const gaps = tree.truncated ? ['The tree was too large or slow to read in full, so elements are missing.'] : [];
  if (tree.elsewhere)
    gaps.push('No window of the app shows here. It may have one on another Space, and any action goes there.');
  const described = createSnapshot([...shown, ...unplaced], gaps);
  quirks.fixRoles?.(described);
  const inWindow = quirks.drawsMenusInWindow ? menusInWindow(described) : [];
  const items = [...itemsOfOpenMenus(described, [...inWindow, ...tree.windows])];
  const ocrMenus = menusWithoutText(tree.windows, described, nodes, items);
  const snapshot = ocrMenus.length > 0 ? createSnapshot([...ocrMenus, ...described.windows], gaps) : described;
  nameByCaptions(snapshot);
  quirks.fixSnapshot?.(snapshot);
  secretFields.mark(snapshot);
  const openItems = new Set([...ocrMenus, ...items]);
  markBlocked(snapshot, openItems, tree.windows);
  const lineage = (handle: string): string[] => {
    const handles: string[] = [];
    for (let node = nodes.get(handle); node && !handles.includes(node.handle); node = tree.nodes[node.parent]) {
      handles.push(node.handle);
    }
    return handles;
  };
  return { ...snapshot, nodes, lineage, screenWindows: tree.windows, disturbed: tree.disturbed, openItems, quirks };
}

/** The windows of several processes, given front to back. The toolkit is that of the one with the keyboard. */
export function mergeSnapshots(parts: DesktopSnapshot[], gaps: string[]): DesktopSnapshot {
  const active = parts.find(({ screenWindows }) => screenWindows.some(({ focused }) => focused)) ?? parts[0];
  if (active && parts.length === 1 && gaps.length === 0) return active;
  // Each process has a focus of its own, but only one has the keyboard.
  for (const { elements } of parts.filter((part) => part !== active))
    for (const { states } of elements) states.delete('focused');
  return {
    ...createSnapshot(
      parts.flatMap(({ windows }) => windows),
      [...new Set(parts.flatMap((part) => part.gaps)), ...gaps],
    ),
    nodes: new Map(parts.flatMap(({ nodes }) => [...nodes])),
    lineage: (handle) => parts.flatMap(({ lineage }) => lineage(handle)),
    screenWindows: parts.flatMap(({ screenWindows }) => screenWindows),
    disturbed: parts.some(({ disturbed }) => disturbed),
    openItems: new Set(parts.flatMap(({ openItems }) => [...openItems])),
    quirks: active?.quirks ?? {},
  };
}

/** Qt's context menus and GTK 4's older dropdowns capture the next click but expose no text, so OCR reads them. */
function menusWithoutText(
  windows: RawWindow[],
  { elements }: Snapshot,
  nodes: Map<string, RawNode>,
  items: UiElement[],
): UiElement[] {
  if (!windows.some(({ kind }) => kind === 'popup')) return [];
  const withText = elements.filter(
    (element) => nodes.get(element.id)?.window && descendants(element).some(({ name }) => name),
  );
  const known = new Set([
    ...withText.map(({ id }) => nodes.get(id)?.window),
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

function withWindowProperties(root: UiElement, window: RawWindow): UiElement {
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
