import { right } from '../../../tree/geometry.js';
import { has } from '../enums.js';
import type { Peer } from '../peer.js';
import { TOLERANCE, toScreen } from '../placement.js';
import { childrenOf, extentsOf, identify, nameOf, type Reference, statesOf } from '../properties.js';
import type { Branch } from '../walk.js';
import type { Quirks } from './index.js';

// A tree's cell is reported this far right of where it is drawn: GTK adds the room for its expander twice.
const EXPANDER_WIDTH = 20;

function unindent(cell: Branch): void {
  if (!cell.frame) return;
  const frame = { ...cell.frame, x: cell.frame.x - EXPANDER_WIDTH, width: cell.frame.width + EXPANDER_WIDTH };
  cell.frame = frame;
  for (const part of cell.children) {
    const x = (part.frame?.x ?? 0) - EXPANDER_WIDTH;
    part.frame &&= { ...part.frame, x, width: Math.max(1, Math.min(part.frame.width, right(frame) - x)) };
  }
}

/** A checkbox has the role of a cell, and differs only in its first action. */
async function findCheckboxes(peer: Peer, cell: Branch): Promise<void> {
  await Promise.all(cell.children.map((part) => findCheckboxes(peer, part)));
  if (cell.children.length > 0 || cell.value !== undefined) return;
  const identity = await identify(peer, cell.handle);
  if (identity?.role !== 'table cell' || identity.interfaces.includes('Image')) return;
  if ((await peer.ask<string>(cell.handle, 'Action.GetName', 'i', [0])) === 'toggle') cell.role = 'check box';
}

/** Also used for every other app that is built on ATK, such as Chromium and LibreOffice. */
export const gtk3: Quirks = {
  toolkit: 'atk',
  hasOwnSocket: true,
  reportsOffscreen: true,
  // An overflowing tab has the same states as a tab that the app has hidden. Only their pages differ.
  async isOverflowTab(peer, tab) {
    const [page] = await childrenOf(peer, tab);
    const states = page === undefined ? undefined : await statesOf(peer, page);
    return states !== undefined && has(states, 'visible');
  },
  async fixCells(peer, cells, table, left) {
    const indented = cells.find(({ frame }, at) => {
      const previous = cells[at - 1]?.frame;
      return frame && frame.x - (previous ? right(previous) : left) >= EXPANDER_WIDTH;
    });
    if (indented && table.role === 'tree table') unindent(indented);
    await Promise.all(cells.map((cell) => findCheckboxes(peer, cell)));
  },
  // GTK 3 selects the option in the box, and Chromium in the box's menu.
  async selectedOption(peer, comboBox) {
    for (const list of [comboBox, ...(await childrenOf(peer, comboBox)).slice(0, 1)]) {
      if (!(await identify(peer, list))?.interfaces.includes('Selection')) continue;
      const selected = await peer.askPath(list, 'Selection.GetSelectedChild', 'i', [0]);
      const name = selected && (await nameOf(peer, selected));
      if (name) return name;
    }
    return undefined;
  },
  // A tab bar scrolls only when another tab is selected.
  async reveal(peer, path) {
    if ((await identify(peer, path))?.role !== 'page tab' || (await extentsOf(peer, path))) return undefined;
    const bar = peer.pathOf(await peer.property<Reference>(path, 'Accessible.Parent'));
    const index = bar === undefined ? -1 : (await childrenOf(peer, bar)).indexOf(path);
    return bar !== undefined && index >= 0 && !!(await peer.ask(bar, 'Selection.SelectChild', 'i', [index]));
  },
  // LibreOffice's own widgets leave GTK's menu bar out of their coordinates, and the GTK widgets embedded in them
  // include it again. Each change shows as a node that has its parent's size but is shifted up or down.
  placeChild({ role, frame }, outer, _windows, parent) {
    if (!frame || !parent) return outer;
    const own = toScreen(frame, outer);
    const fillsParent =
      own.x === parent.x && own.width === parent.width && Math.abs(own.height - parent.height) <= TOLERANCE;
    if (!fillsParent || own.y === parent.y) return outer;
    if (role === 'root pane')
      return { ...outer, unshifted: outer, offset: { x: outer.offset.x, y: outer.offset.y + parent.y - own.y } };
    return outer.unshifted && toScreen(frame, outer.unshifted).y === parent.y ? outer.unshifted : outer;
  },
};
