import { bottom, type Point, type Rect } from '../../tree/geometry.js';
import type { AppWindow } from '../x11/windows.js';
import type { Toolkit } from './peer.js';

// The widest border that a toolkit draws around its content without declaring it.
const MAX_OWN_BORDER_WIDTH = 130;
const TOLERANCE = 3;
// A dropdown's popover has this much room above it, inside its window.
const POPOVER_MARGIN = 6;

/** How one toolkit window's coordinates map to the screen. */
export interface Placement {
  window: AppWindow;
  scale: number;
  offset: Point;
  /** The window's own mapping, where this one corrects it. */
  unshifted?: Placement;
}

/** A node as its toolkit describes it. */
export interface Described {
  role: string;
  name?: string;
  frame?: Rect;
  active?: boolean;
}

export function toScreen({ x, y, width, height }: Rect, { scale, offset }: Placement): Rect {
  return { x: x * scale + offset.x, y: y * scale + offset.y, width: width * scale, height: height * scale };
}

export function fromScreen({ x, y }: Point, { scale, offset }: Placement): Point {
  return { x: Math.round((x - offset.x) / scale), y: Math.round((y - offset.y) / scale) };
}

/** The X window that a toolkit's window is. Undefined if there is none, or no telling which. */
export function place(described: Described, windows: AppWindow[], toolkit: Toolkit): Placement | undefined {
  const { frame, name = '', active = false } = described;
  if (!frame) return undefined;
  let fits = windows.flatMap((window) => (toolkit === 'gtk4' ? bySize(frame, window) : byPosition(frame, window)));
  const tests = [
    ({ window }: Placement) => window.title === name,
    ({ window }: Placement) => window.focused === active,
  ];
  for (const test of tests) if (fits.some(test)) fits = fits.filter(test);
  return fits.length === 1 ? fits[0] : undefined;
}

/** A child counts as its parent does, except in the two cases below. */
export function placeChild(
  { role, name = '', frame }: Described,
  parent: Rect | undefined,
  around: Placement,
  toolkit: Toolkit,
  windows: AppWindow[],
): Placement | undefined {
  if (!frame) return around;
  if (toolkit === 'atk') return (parent && placeAcrossSeam(role, frame, parent, around)) ?? around;
  if (toolkit !== 'gtk4' || around.window.kind !== 'normal') return around;
  return (
    placePopover(frame, around, windows) ?? (role === 'menu' || /^Gtk(?:Tree)?Popover/.test(name) ? undefined : around)
  );
}

/** Toolkits differ on whether a window includes its title bar or its shadow. With HiDPI they count in points. */
function byPosition(frame: Rect, window: AppWindow): Placement[] {
  for (const scale of [1, 2, 3]) {
    const isSame = (rect: Rect): boolean =>
      (['x', 'y', 'width', 'height'] as const).every(
        (key) => Math.abs(frame[key] * scale - rect[key]) <= TOLERANCE * scale,
      );
    if ([window.outerRect, window.clientRect, window.frame].some(isSame))
      return [{ window, scale, offset: { x: 0, y: 0 } }];
  }
  return [];
}

/** GTK 4 counts from the corner of its content, which sits inside a border of its own. */
function bySize(frame: Rect, window: AppWindow): Placement[] {
  for (const scale of [1, 2, 3]) {
    const [spareX, spareY] = [window.frame.width - frame.width * scale, window.frame.height - frame.height * scale];
    if (spareX < 0 || spareX > MAX_OWN_BORDER_WIDTH || Math.abs(spareX - spareY) > TOLERANCE) continue;
    const offset = {
      x: window.frame.x + spareX / 2 - frame.x * scale,
      y: window.frame.y + spareY / 2 - frame.y * scale,
    };
    return [{ window, scale, offset }];
  }
  return [];
}

/** GTK 4 puts a popover at the corner of the button that opened it. The X window of its size says where it is. */
function placePopover(frame: Rect, { scale }: Placement, windows: AppWindow[]): Placement | undefined {
  const fits = windows.filter(
    ({ kind, clientRect }) =>
      kind === 'popup' &&
      clientRect.width === frame.width * scale &&
      clientRect.height >= frame.height * scale &&
      clientRect.height <= (frame.height + POPOVER_MARGIN) * scale,
  );
  const [window] = fits;
  if (!window || fits.length > 1) return undefined;
  return {
    window,
    scale,
    offset: { x: window.clientRect.x - frame.x * scale, y: bottom(window.clientRect) - bottom(frame) * scale },
  };
}

/**
 * LibreOffice leaves GTK's menu bar out of the coordinates of its own widgets, and the GTK widgets that
 * it embeds in those count it again. Each seam shows as a node that fills its parent, yet lies above or
 * below it.
 */
function placeAcrossSeam(role: string, frame: Rect, parent: Rect, around: Placement): Placement | undefined {
  const own = toScreen(frame, around);
  const fillsParent =
    own.x === parent.x && own.width === parent.width && Math.abs(own.height - parent.height) <= TOLERANCE;
  if (!fillsParent || own.y === parent.y) return undefined;
  if (role === 'root pane')
    return { ...around, unshifted: around, offset: { x: around.offset.x, y: around.offset.y + parent.y - own.y } };
  return around.unshifted && toScreen(frame, around.unshifted).y === parent.y ? around.unshifted : undefined;
}
