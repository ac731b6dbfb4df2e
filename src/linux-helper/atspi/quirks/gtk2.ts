import { bottom, intersection, type Rect, right, union } from '../../../tree/geometry.js';
import { extentsOf, identify } from '../properties.js';
import { gtk3 } from './gtk3.js';
import type { Quirks } from './index.js';

const MAX_MENU_BORDER_WIDTH = 8;

export const gtk2: Quirks = {
  ...gtk3,
  // An icon view sets a new icon's state before layout, and never updates it.
  async isShowing(peer, path, { view }) {
    if (!view || (await identify(peer, path))?.role !== 'icon') return false;
    const frame = await extentsOf(peer, path);
    return frame !== undefined && intersection(frame, view) !== undefined;
  },
  // Menu items are never "showing", and keep their positions when the menu closes. Open ones fill a popup window.
  async isMenuOpen(peer, items, popups) {
    if (popups.length === 0) return false;
    const frames = (await Promise.all(items.map((item) => extentsOf(peer, item)))).filter((frame) => !!frame);
    return popups.some((popup) => fills(frames, popup));
  },
};

export function fills(items: Rect[], popup: Rect): boolean {
  if (items.length === 0) return false;
  const all = items.reduce(union);
  const margins = [all.x - popup.x, all.y - popup.y, right(popup) - right(all), bottom(popup) - bottom(all)];
  return margins.every((margin) => margin >= 0 && margin <= MAX_MENU_BORDER_WIDTH);
}
