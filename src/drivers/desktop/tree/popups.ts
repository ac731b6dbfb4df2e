import { ancestors, descendants, type Snapshot, type UiElement } from '../../../tree/element.js';
import { bottom, centre, type Rect, right } from '../../../tree/geometry.js';
import { isControl } from '../../../tree/roles.js';
import type { RawWindow } from '../protocol/methods.js';

const ARROW_HEIGHT = 32;

/** The popup that a frame is on. Qt's options are wider than their list, and a submenu overlaps its parent a little. */
export function popupUnder(windows: RawWindow[], item: Rect | undefined): RawWindow | undefined {
  return windows.find(({ kind, frame }) => {
    if (kind !== 'popup' || !frame || !item) return false;
    const shared = Math.min(right(frame), right(item)) - Math.max(frame.x, item.x);
    const { y } = centre(item);
    return y >= frame.y && y < bottom(frame) && shared * 2 >= Math.min(frame.width, item.width);
  });
}

export const isPopup = ({ role }: UiElement): boolean => role === 'popup menu' || role === 'popover';
const isItem = ({ role }: UiElement): boolean => role === 'menu item' || role === 'option';

/** The menus that show, as if each had a window. */
export const menusInWindow = ({ elements }: Snapshot): RawWindow[] =>
  elements
    .filter(({ role, frame }) => role === 'popup menu' && frame)
    .map(({ id, frame }) => ({ id, frame, title: '', kind: 'popup', dialog: false, modal: true, focused: false }));

/** A menu is open when its items are on a popup window. A web page's `role=menu` never is. */
export function itemsOfOpenMenus({ elements }: Snapshot, windows: RawWindow[]): Set<UiElement> {
  if (!windows.some(({ kind }) => kind === 'popup')) return new Set();
  const isInMenu = (element: UiElement): boolean =>
    isItem(element) || (isControl(element.role) && ancestors(element).some(isPopup));
  const items = new Set(elements.filter((element) => popupUnder(windows, element.frame) && isInMenu(element)));
  for (const list of new Set([...items].filter(isItem).map(({ parent }) => parent))) {
    const siblings = list?.children.filter(isItem) ?? [];
    const popup = popupUnder(windows, siblings.find((item) => items.has(item))?.frame)?.frame;
    for (const item of siblings) {
      const isUnderArrow = list?.role === 'popup menu' && popup && isUnderScrollArrow(item, siblings, popup);
      if (isUnderArrow || !items.has(item)) item.states.add('out of view');
      items.add(item);
    }
  }
  return items;
}

/** A menu draws a scroll arrow over each end that has more items beyond it. */
function isUnderScrollArrow({ frame }: UiElement, siblings: UiElement[], popup: Rect): boolean {
  const [first, last] = [siblings[0]?.frame, siblings.at(-1)?.frame];
  if (!frame || !first || !last) return false;
  const { y } = centre(frame);
  return (
    (first.y < popup.y && y < popup.y + ARROW_HEIGHT) ||
    (bottom(last) > bottom(popup) && y > bottom(popup) - ARROW_HEIGHT)
  );
}

/** An open menu captures the next click wherever it lands, a modal dialog all clicks, and a sheet those on its window. */
export function markBlocked(
  { elements, windows }: Snapshot,
  openItems: Set<UiElement>,
  screenWindows: RawWindow[],
): void {
  const sheets = screenWindows.filter(({ owner }) => windows.some(({ id }) => id === owner));
  for (const window of windows.filter(({ id }) => sheets.some(({ owner }) => owner === id)))
    for (const element of [window, ...descendants(window)]) element.states.add('blocked');
  const blocksAll = (element: UiElement): boolean =>
    element.states.has('modal') && !sheets.some(({ id }) => id === element.id);
  const modalWindow = windows.find((window) => blocksAll(window) && !window.states.has('minimized'));
  const scope = modalWindow ? [modalWindow, ...descendants(modalWindow)] : elements;
  const modal = scope.findLast(blocksAll);
  let roots: UiElement[];
  if (openItems.size > 0) {
    const popups = [...openItems].map((item) => ancestors(item).find(isPopup) ?? item);
    roots = [...new Set(popups), ...scope.filter(({ role }) => role === 'menu')];
  } else if (modal) {
    // A popup above a dialog, such as its completion list, belongs to it.
    roots = [modal, ...windows.slice(0, Math.max(0, windows.indexOf(modal))).filter(({ role }) => role !== 'window')];
  } else {
    return;
  }
  const reachable = new Set(roots.flatMap((root) => [root, ...ancestors(root), ...descendants(root)]));
  for (const element of elements) if (!reachable.has(element)) element.states.add('blocked');
}
