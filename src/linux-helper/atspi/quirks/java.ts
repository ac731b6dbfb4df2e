import { centre, contains, union } from '../../../tree/geometry.js';
import { TOLERANCE } from '../placement.js';
import type { Branch } from '../walk.js';
import { gtk3 } from './gtk3.js';
import type { Quirks } from './index.js';

// More than a menu's border and padding.
const MAX_INSETS = 16;

/** A menu's items are reported as if the menu began at the title that opened it. They fill it, so they are centred in it. */
function placeItems({ frame: menu, children }: Branch): void {
  const items = children.filter(({ role }) => role !== 'scroll pane');
  const frames = items.flatMap(({ frame }) => frame ?? []);
  if (frames.length === 0) return;
  const all = frames.reduce(union);
  const fills = (size: 'width' | 'height'): boolean => !!menu && Math.abs(menu[size] - all[size]) <= MAX_INSETS;
  const move = (branch: Branch): void => {
    const { frame } = branch;
    const moved = menu &&
      frame && { ...frame, x: frame.x + centre(menu).x - centre(all).x, y: frame.y + centre(menu).y - centre(all).y };
    // An item whose place is not certain is never clicked.
    branch.frame = moved && fills('width') && fills('height') && contains(menu, centre(moved)) ? moved : undefined;
    branch.children.forEach(move);
  };
  items.forEach(move);
}

/** Swing and AWT, through the Java ATK wrapper. */
export const java: Quirks = {
  toolkit: 'java',
  countsUtf16: true,
  selectedOption: gtk3.selectedOption,
  // A window may report no place of its own, but its root pane fills it.
  frameOfWindow: ({ frame, children }) => children.find(({ role }) => role === 'root pane')?.frame ?? frame,
  // A dialog or a submenu is reported as if its owner's place were added to its own, so a window is matched by size.
  placeWindow(frame, window, scale) {
    const { x, y, width, height } = window.clientRect;
    const isAlike =
      Math.max(Math.abs(width - frame.width * scale), Math.abs(height - frame.height * scale)) <= TOLERANCE;
    return isAlike ? { window, scale, offset: { x: x - frame.x * scale, y: y - frame.y * scale } } : undefined;
  },
  // What is open is also in the window's top layer, or in a window of its own.
  isRepeated: (role, parent) => parent === 'menu' || (parent === 'combo box' && role === 'popup menu'),
  fixBranch(branch) {
    if (branch.role === 'popup menu') placeItems(branch);
  },
};
