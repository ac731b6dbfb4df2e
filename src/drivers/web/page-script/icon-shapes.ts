// Names the simplest icons by their drawing, for an SVG whose markup says nothing.
import type { Point } from '../../../tree/geometry.js';

type Line = [x: number, y: number][];

const SAMPLES = 25;
const CELLS = Array.from({ length: SAMPLES ** 2 }, (_, at) => ({ x: at % SAMPLES, y: Math.floor(at / SAMPLES) }));
const MAX_PARTS = 8;
const MAX_SIZE = 64;
const MAX_CACHED = 500;
// As fractions of the icon's longer side: how far ink may be from a shape's lines, and those from ink.
const [MAX_INK_DISTANCE, MAX_LINE_DISTANCE] = [0.125, 0.085];
const MAX_INK = 0.62;
// Of its width to its height, or the reverse.
const MAX_FLAT_RATIO = 0.34;

const ring = (x: number, y: number, radius: number): Line =>
  Array.from({ length: 17 }, (_, at) => [
    x + radius * Math.cos((at * Math.PI) / 8),
    y + radius * Math.sin((at * Math.PI) / 8),
  ]);

// The least and the greatest ratio of width to height, and the lines in a box of 1 by 1.
// biome-ignore format: one shape to a line
const SHAPES: [name: string, ratios: [number, number], ...lines: Line[]][] = [
  ['x', [0.9, 1.1], [[0.05, 0.05], [0.95, 0.95]], [[0.95, 0.05], [0.05, 0.95]]],
  ['plus', [0.9, 1.1], [[0.5, 0.03], [0.5, 0.97]], [[0.03, 0.5], [0.97, 0.5]]],
  ['check', [1.05, 1.6], [[0.04, 0.58], [0.35, 0.94], [0.96, 0.06]]],
  ['chevron left', [0.45, 0.7], [[0.9, 0.05], [0.1, 0.5], [0.9, 0.95]]],
  ['chevron right', [0.45, 0.7], [[0.1, 0.05], [0.9, 0.5], [0.1, 0.95]]],
  ['chevron up', [1.4, 2.2], [[0.05, 0.9], [0.5, 0.1], [0.95, 0.9]]],
  ['chevron down', [1.4, 2.2], [[0.05, 0.1], [0.5, 0.9], [0.95, 0.1]]],
  ['magnifier', [0.9, 1.1], ring(0.42, 0.42, 0.37), [[0.7, 0.7], [0.95, 0.95]]],
];

const known = new Map<string, string | undefined>();

export function shapeOf(control: Element): string | undefined {
  const [svg, other] = control.localName === 'svg' ? [control] : control.querySelectorAll('svg');
  if (!(svg instanceof SVGSVGElement) || other || svg.querySelector('use, image, text, mask')) return undefined;
  const { width, height } = svg.getBoundingClientRect();
  const matrix = svg.getScreenCTM();
  if (!matrix || width === 0 || Math.max(width, height) > MAX_SIZE) return undefined;
  const key = `${matrix.a} ${matrix.b} ${matrix.d} ${svg.innerHTML}`;
  if (known.size >= MAX_CACHED) known.clear();
  if (!known.has(key)) known.set(key, nameOf(inkOf(svg)));
  return known.get(key);
}

/** The painted cells of a square grid over the drawing. */
function inkOf(svg: SVGSVGElement): Point[] {
  const parts = [...svg.querySelectorAll('*')].flatMap((part) => {
    const matrix = part instanceof SVGGeometryElement && !part.closest('defs, clipPath') && part.getScreenCTM();
    const { fill, stroke, strokeWidth, opacity } = getComputedStyle(part);
    const [isFilled, isStroked] = [fill, stroke].map(
      (paint) => !/^(?:none|rgba\(.*, 0\))$/.test(paint) && opacity !== '0',
    );
    if (!matrix || !(isFilled || isStroked)) return [];
    const { a, b, c, d, e, f } = matrix.inverse();
    const margin = isStroked ? (Number.parseFloat(strokeWidth) * Math.hypot(matrix.a, matrix.b)) / 2 : 0;
    const { left, top, right, bottom } = part.getBoundingClientRect();
    const paints = (x: number, y: number): boolean => {
      if (x < left - margin || x > right + margin || y < top - margin || y > bottom + margin) return false;
      const point = { x: a * x + c * y + e, y: b * x + d * y + f };
      return (!!isFilled && part.isPointInFill(point)) || (!!isStroked && part.isPointInStroke(point));
    };
    return { paints, xs: [left - margin, right + margin], ys: [top - margin, bottom + margin] };
  });
  if (parts.length === 0 || parts.length > MAX_PARTS) return [];
  const [xs, ys] = [parts.flatMap((part) => part.xs), parts.flatMap((part) => part.ys)];
  const step = Math.max(extentOf(xs), extentOf(ys)) / SAMPLES;
  const [left = 0, top = 0] = [xs, ys].map((all) => Math.min(...all) + (extentOf(all) - (SAMPLES - 1) * step) / 2);
  return CELLS.filter(({ x, y }) => parts.some(({ paints }) => paints(left + x * step, top + y * step)));
}

const extentOf = (numbers: number[]): number => Math.max(...numbers) - Math.min(...numbers);

/** The lengths of the stretches of consecutive numbers. */
function runsOf(numbers: number[]): number[] {
  const sorted = [...new Set(numbers)].sort((a, b) => a - b);
  const starts = sorted.flatMap((number, at) => (sorted[at - 1] === number - 1 ? [] : at));
  return starts.map((start, at) => (starts[at + 1] ?? sorted.length) - start);
}

function nameOf(ink: Point[]): string | undefined {
  if (ink.length === 0) return undefined;
  const [xs, ys] = [ink.map(({ x }) => x), ink.map(({ y }) => y)];
  const [width, height] = [extentOf(xs) + 1, extentOf(ys) + 1];
  const [columns, rows] = [runsOf(xs), runsOf(ys)];
  if (Math.min(width / height, height / width) <= MAX_FLAT_RATIO)
    return columns.length * rows.length === 3 ? 'dots' : undefined;
  const fullRows = rows.reduce((sum, length) => sum + length, 0) * width;
  if (rows.length === 3 && ink.length >= fullRows * 0.92 && columns.length === 1) return 'bars';
  if (ink.length > width * height * MAX_INK) return undefined;
  const [left, top, size] = [Math.min(...xs) - 0.5, Math.min(...ys) - 0.5, Math.max(width, height)];
  const isNear = (others: Point[], limit: number) => (point: Point) =>
    others.some(({ x, y }) => Math.hypot(x - point.x, y - point.y) <= limit * size);
  return SHAPES.find(([, [least, greatest], ...lines]) => {
    if (width / height < least || width / height > greatest) return false;
    const points = lines.flatMap(pointsAlong).map(({ x, y }) => ({ x: left + x * width, y: top + y * height }));
    return ink.every(isNear(points, MAX_INK_DISTANCE)) && points.every(isNear(ink, MAX_LINE_DISTANCE));
  })?.[0];
}

const pointsAlong = (line: Line): Point[] =>
  line.slice(1).flatMap(([toX, toY], at) => {
    const [x, y] = line[at] as [number, number];
    return Array.from({ length: 11 }, (_, step) => ({
      x: x + ((toX - x) * step) / 10,
      y: y + ((toY - y) * step) / 10,
    }));
  });
