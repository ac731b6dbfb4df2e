import pixelmatch from 'pixelmatch';
import sharp from 'sharp';
import type { Rect } from '../tree/geometry.js';

// Frames are compared in bands, which keeps the mask small and skips equal bands quickly.
const BAND_ROWS = 64;

let base: { png: Buffer; pixels: Buffer } | undefined;

/** Counts the pixels that differ between two images of the same size, and returns their bounding box. */
export async function compare(first: Buffer, second: Buffer): Promise<{ count: number; box?: Rect }> {
  const decoded = (png: Buffer): ReturnType<typeof sharp> => sharp(png).ensureAlpha().raw();
  // A wait compares many frames with the same first one.
  if (!base?.png.equals(first)) base = { png: first, pixels: await decoded(first).toBuffer() };
  const { data, info } = await decoded(second).toBuffer({ resolveWithObject: true });
  return differingPixels(base.pixels, data, info.width, info.height);
}

function differingPixels(a: Buffer, b: Buffer, width: number, height: number): { count: number; box?: Rect } {
  const mask = Buffer.alloc(width * BAND_ROWS * 4);
  let [count, left, top, right, bottom] = [0, width, height, -1, -1];
  for (let y = 0; y < height; y += BAND_ROWS) {
    const rows = Math.min(BAND_ROWS, height - y);
    const band = (pixels: Buffer): Buffer => pixels.subarray(y * width * 4, (y + rows) * width * 4);
    const [bandA, bandB] = [band(a), band(b)];
    if (bandA.equals(bandB)) continue;
    const marks = mask.subarray(0, bandA.length).fill(0);
    count += pixelmatch(bandA, bandB, marks, width, rows, { threshold: 0.05, includeAA: true, diffMask: true });
    for (let pixel = 0; pixel < width * rows; pixel++) {
      if (marks[pixel * 4 + 3] === 0) continue;
      const [column, row] = [pixel % width, y + Math.floor(pixel / width)];
      [left, right, top, bottom] = [Math.min(left, column), Math.max(right, column), Math.min(top, row), row];
    }
  }
  return { count, box: count > 0 ? { x: left, y: top, width: right - left + 1, height: bottom - top + 1 } : undefined };
}
