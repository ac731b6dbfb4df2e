// Where a toolkit's word on what shows is wrong, geometry decides.

import { bottom, intersection, type Rect, right, union } from '../../tree/geometry.js';
import { childrenOf, extentsOf, identify } from './facts.js';
import type { Peer } from './peer.js';
import { has, type StateSet } from './vocabulary.js';

const MAX_MENU_BORDER_WIDTH = 8;

/** Whether Qt has hidden something that it still calls showing. No scrolling brings it into view. */
export function isPutAway(
  role: string,
  extents: Rect | undefined,
  { depth, view }: { depth: number; view?: Rect },
): boolean {
  if (!extents) return false;
  // A hidden column keeps its header and cells, with no width.
  if (role === 'table column header' || role === 'table cell') return extents.width === 0 && extents.height > 0;
  // A dock behind another's tab is parked beyond the window's top left corner.
  return depth === 1 && view !== undefined && right(extents) <= view.x && bottom(extents) <= view.y;
}

/** Qt gives the rows that have scrolled behind the header their place there. */
export const isUnderHeader = (cell: Rect, headers: Rect[]): boolean =>
  headers.some((header) => bottom(cell) <= bottom(header));

/** GTK says the same of a tab that its bar has no room for as of one whose page the app has hidden. Only the page tells. */
export async function hasPage(peer: Peer, tab: string): Promise<boolean> {
  const [page] = await childrenOf(peer, tab);
  const states = page === undefined ? undefined : await peer.ask<StateSet>(page, 'Accessible.GetState');
  return states !== undefined && has(states, 'visible');
}

/** GTK 2's items never say that they show, and keep their places when the menu closes. Open ones fill a pop-up window. */
export async function isMenuOpen(peer: Peer, items: string[], popups: Rect[]): Promise<boolean> {
  if (popups.length === 0) return false;
  const frames = (await Promise.all(items.map((item) => extentsOf(peer, item)))).filter((frame) => frame !== undefined);
  return popups.some((popup) => fills(frames, popup));
}

export function fills(items: Rect[], popup: Rect): boolean {
  if (items.length === 0) return false;
  const all = items.reduce(union);
  const margins = [all.x - popup.x, all.y - popup.y, right(popup) - right(all), bottom(popup) - bottom(all)];
  return margins.every((margin) => margin >= 0 && margin <= MAX_MENU_BORDER_WIDTH);
}

/** An icon that joins a GTK 2 icon view is judged before it is laid out, and not again. */
export async function isIconInView(peer: Peer, path: string, view: Rect | undefined): Promise<boolean> {
  if (!view || (await identify(peer, path))?.role !== 'icon') return false;
  const frame = await extentsOf(peer, path);
  return frame !== undefined && intersection(frame, view) !== undefined;
}
