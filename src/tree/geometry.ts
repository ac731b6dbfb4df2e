export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export const right = (rect: Rect): number => rect.x + rect.width;
export const bottom = (rect: Rect): number => rect.y + rect.height;
export const area = (rect: Rect): number => rect.width * rect.height;

export function centre(rect: Rect): Point {
  return { x: Math.floor(rect.x + rect.width / 2), y: Math.floor(rect.y + rect.height / 2) };
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && x < right(rect) && y >= rect.y && y < bottom(rect);
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(right(a), right(b)) - x;
  const height = Math.min(bottom(a), bottom(b)) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function union(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return { x, y, width: Math.max(right(a), right(b)) - x, height: Math.max(bottom(a), bottom(b)) - y };
}

/** What is left of `rect` once `hole` is cut out, as up to four rectangles. */
export function subtract(rect: Rect, hole: Rect): Rect[] {
  const cut = intersection(rect, hole);
  if (!cut) return [rect];
  return [
    { ...rect, height: cut.y - rect.y },
    { ...rect, y: bottom(cut), height: bottom(rect) - bottom(cut) },
    { ...cut, x: rect.x, width: cut.x - rect.x },
    { ...cut, x: right(cut), width: right(rect) - right(cut) },
  ].filter((piece) => area(piece) > 0);
}

/** Whether two rectangles are on one line: they share at least half of the shorter one's height. */
export function onSameLine(a: Rect, b: Rect): boolean {
  const shared = Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y);
  return shared > 0 && shared * 2 >= Math.min(a.height, b.height);
}

/** Whether one is above or below the other, at least in part. */
export const overlapInX = (a: Rect, b: Rect): boolean => a.x < right(b) && b.x < right(a);

/** The distance between the nearest edges; 0 if they touch or overlap. */
export function gap(a: Rect, b: Rect): number {
  return Math.hypot(Math.max(0, a.x - right(b), b.x - right(a)), Math.max(0, a.y - bottom(b), b.y - bottom(a)));
}

/** Small enough to be a blinking caret, which must not count as a change. Qt repaints 10 px for one. */
export function isCaretSized({ width, height }: Rect): boolean {
  return width <= 12 && height <= 48;
}

export const formatPoint = ({ x, y }: Point): string => `(${x}, ${y})`;

/** The whole pixels that a part of the screen has in an image of `frame`. */
export function pixelsOf(part: Rect, image: { frame: Rect; width: number; height: number }): Rect | undefined {
  const { frame, width, height } = image;
  const scale = width / frame.width;
  const [x, y] = [Math.round((part.x - frame.x) * scale), Math.round((part.y - frame.y) * scale)];
  const size = { width: Math.round(part.width * scale), height: Math.round(part.height * scale) };
  return intersection({ x, y, ...size }, { x: 0, y: 0, width, height });
}

/** The reverse of `pixelsOf`. */
export function fromPixels(part: Rect, { frame, width }: { frame: Rect; width: number }): Rect {
  const scale = frame.width / width;
  return {
    x: frame.x + part.x * scale,
    y: frame.y + part.y * scale,
    width: part.width * scale,
    height: part.height * scale,
  };
}

/** Larger on every side, or smaller for a negative margin. */
export const padded = ({ x, y, width, height }: Rect, margin: number): Rect => ({
  x: x - margin,
  y: y - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

export const shifted = (rect: Rect, by: Point): Rect => ({ ...rect, x: rect.x + by.x, y: rect.y + by.y });
