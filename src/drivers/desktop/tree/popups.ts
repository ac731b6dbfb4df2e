import { ancestors, descendants, type Snapshot, type UiElement } from '../../../tree/element.js';
import { bottom, centre, type Rect, right } from '../../../tree/geometry.js';
import { isControl } from '../../../tree/roles.js';
import type { RawWindow } from '../protocol/methods.js';

const ARROW_HEIGHT = 32;

/** The pop-up that a frame lies on. Qt's options are wider than their list, and a submenu overlaps its parent a little. */
export function popupUnder(windows: RawWindow[], item: Rect | undefined): RawWindow | undefined {
  return windows.find(({ kind, frame }) => {
    if (kind !== 'popup' || !frame || !item) return false;
    const shared = Math.min(right(frame), right(item)) - Math.max(frame.x, item.x);
    const { y } = centre(item);
    return y >= frame.y && y < bottom(frame) && shared * 2 >= Math.min(frame.width, item.width);
  });
}

const isFloater = ({ role }: UiElement): boolean => role === 'popup menu' || role === 'popover';
const isItem = ({ role }: UiElement): boolean => role === 'menu item' || role === 'option';

/** A menu is open when its items lie on a pop-up window. A page's own `role=menu` does not. */
export function itemsOfOpenMenus({ elements }: Snapshot, windows: RawWindow[]): Set<UiElement> {
  if (!windows.some(({ kind }) => kind === 'popup')) return new Set();
  const isInMenu = (element: UiElement): boolean =>
    isItem(element) || (isControl(element.role) && ancestors(element).some(isFloater));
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

/** A menu draws an arrow over the end beyond which it has more items. */
function isUnderScrollArrow({ frame }: UiElement, siblings: UiElement[], popup: Rect): boolean {
  const [first, last] = [siblings[0]?.frame, siblings.at(-1)?.frame];
  if (!frame || !first || !last) return false;
  const { y } = centre(frame);
  return (
    (first.y < popup.y && y < popup.y + ARROW_HEIGHT) ||
    (bottom(last) > bottom(popup) && y > bottom(popup) - ARROW_HEIGHT)
  );
}

/** An open menu takes the next click wherever it lands, and a modal dialog takes them all. */
export function markBlocked({ elements, windows }: Snapshot, openItems: Set<UiElement>): void {
  const modalWindow = windows.find(({ states }) => states.has('modal') && !states.has('minimized'));
  const scope = modalWindow ? [modalWindow, ...descendants(modalWindow)] : elements;
  const modal = scope.findLast(({ states }) => states.has('modal'));
  let roots: UiElement[];
  if (openItems.size > 0) {
    const floaters = [...openItems].map((item) => ancestors(item).find(isFloater) ?? item);
    roots = [...new Set(floaters), ...scope.filter(({ role }) => role === 'menu')];
  } else if (modal) {
    // What floats above a dialog, such as its list of completions, belongs to it.
    roots = [modal, ...windows.slice(0, Math.max(0, windows.indexOf(modal))).filter(({ role }) => role !== 'window')];
  } else {
    return;
  }
  const free = new Set(roots.flatMap((root) => [root, ...ancestors(root), ...descendants(root)]));
  for (const element of elements) if (!free.has(element)) element.states.add('blocked');
}
