import sharp from 'sharp';
import type { Rect } from '../tree/geometry.js';

export const crop = (png: Buffer, { x, y, width, height }: Rect): Promise<Buffer> =>
  sharp(png).extract({ left: x, top: y, width, height }).png().toBuffer();
