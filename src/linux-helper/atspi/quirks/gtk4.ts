import { bottom, centre, intersection, type Rect } from '../../../tree/geometry.js';
import type { Peer } from '../peer.js';
import { TOLERANCE } from '../placement.js';
import { nameOf } from '../properties.js';
import type { Branch } from '../walk.js';
import type { Quirks } from './index.js';

// The widest border that GTK draws around its content without declaring it.
const MAX_BORDER_WIDTH = 130;
// A dropdown's popover has this much room above it, inside its window.
const POPOVER_MARGIN = 6;
const MAX_PAGES = 60;
const POPOVER = /^Gtk(?:Tree)?Popover/;

export const gtk4: Quirks = {
  toolkit: 'gtk4',
  exposesMaskedText: true,
  // It has no screen coordinates, and logs a warning when it is asked for them.
  usesWindowCoordinates: true,
  // Only windows are ever "showing".
  omitsShowingState: true,
  // Everything is "visible", but what is not laid out has no size.
  isHidden: (role, extents) => !!extents && (extents.width <= 0 || extents.height <= 0) && role !== 'unknown',
  drawnChildren: withoutHiddenPages,
  isPopover: async (peer, path, role) => role === 'filler' && POPOVER.test((await nameOf(peer, path)) ?? ''),
  // Coordinates start at the corner of the content, inside the border, so a window is matched by size.
  placeWindow(frame, window, scale) {
    const [extraX, extraY] = [window.frame.width - frame.width * scale, window.frame.height - frame.height * scale];
    if (extraX < 0 || extraX > MAX_BORDER_WIDTH || Math.abs(extraX - extraY) > TOLERANCE) return undefined;
    const [x, y] = [window.frame.x + extraX / 2, window.frame.y + extraY / 2];
    return { window, scale, offset: { x: x - frame.x * scale, y: y - frame.y * scale } };
  },
  // A popover is reported at the corner of the button that opened it. The X window of its size has the real position.
  placeChild({ role, name = '', frame }, outer, windows) {
    if (!frame || outer.window.kind !== 'normal') return outer;
    const { scale } = outer;
    const [window, ...others] = windows.filter(
      ({ kind, clientRect }) =>
        kind === 'popup' &&
        clientRect.width === frame.width * scale &&
        clientRect.height >= frame.height * scale &&
        clientRect.height <= (frame.height + POPOVER_MARGIN) * scale,
    );
    if (!window || others.length > 0) return role === 'menu' || POPOVER.test(name) ? undefined : outer;
    const offset = { x: window.clientRect.x - frame.x * scale, y: bottom(window.clientRect) - bottom(frame) * scale };
    return { window, scale, offset };
  },
};

/**
 * A page of a stack keeps its size and states once it has been shown. But unlike the page that shows in its place,
 * it does not contain its own centre.
 */
async function withoutHiddenPages(peer: Peer, children: Branch[]): Promise<Branch[]> {
  const pages = children.length > MAX_PAGES ? [] : children.filter(({ role, frame }) => frame && role !== 'scroll bar');
  const rivalsOf = (page: Branch): Branch[] =>
    pages.filter((other) => other !== page && intersection(page.frame as Rect, other.frame as Rect));
  const stacked = pages.filter((page) => rivalsOf(page).length > 0);
  const answers = await Promise.all(
    stacked.map(({ handle, frame }) => {
      const { x, y } = centre(frame as Rect);
      return peer.ask<boolean>(handle, 'Component.Contains', 'iiu', [x, y, peer.coordinates]);
    }),
  );
  const answerOf = (page: Branch): boolean | undefined => answers[stacked.indexOf(page)];
  return children.filter((child) => answerOf(child) !== false || !rivalsOf(child).some(answerOf));
}
