import type { Point, Rect } from '../../tree/geometry.js';
import type { AppWindow } from '../x11/windows.js';
import type { Quirks } from './quirks/index.js';
import type { Branch } from './walk.js';

export const TOLERANCE = 3;
// On a HiDPI screen, toolkits report points and not pixels.
const SCALES = [1, 2, 3];

/** How one toolkit window's coordinates map to the screen. */
export interface Placement {
  window: AppWindow;
  scale: number;
  offset: Point;
  /** The window's own mapping, if this one corrects it. */
  unshifted?: Placement;
}

export function toScreen({ x, y, width, height }: Rect, { scale, offset }: Placement): Rect {
  return { x: x * scale + offset.x, y: y * scale + offset.y, width: width * scale, height: height * scale };
}

export function fromScreen({ x, y }: Point, { scale, offset }: Placement): Point {
  return { x: Math.round((x - offset.x) / scale), y: Math.round((y - offset.y) / scale) };
}

/** Finds the X window of a toolkit's window. Undefined if none or several match. */
export function place(root: Branch, windows: AppWindow[], quirks: Quirks): Placement | undefined {
  const { name = '', active } = root;
  const frame = quirks.frameOfWindow?.(root) ?? root.frame;
  if (!frame) return undefined;
  const { placeWindow = byPosition } = quirks;
  let matches = windows.flatMap(
    (window) => SCALES.map((scale) => placeWindow(frame, window, scale)).find(Boolean) ?? [],
  );
  const tieBreakers = [
    ({ window }: Placement) => window.title === name,
    ({ window }: Placement) => window.focused === !!active,
  ];
  for (const test of tieBreakers) if (matches.some(test)) matches = matches.filter(test);
  return matches.length === 1 ? matches[0] : undefined;
}

/** Toolkits differ on whether a window includes its title bar or its shadow. */
function byPosition(frame: Rect, window: AppWindow, scale: number): Placement | undefined {
  const isSame = (rect: Rect): boolean =>
    (['x', 'y', 'width', 'height'] as const).every(
      (key) => Math.abs(frame[key] * scale - rect[key]) <= TOLERANCE * scale,
    );
  const isMatch = [window.outerRect, window.clientRect, window.frame].some(isSame);
  return isMatch ? { window, scale, offset: { x: 0, y: 0 } } : undefined;
}
