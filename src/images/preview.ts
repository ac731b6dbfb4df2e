import sharp from 'sharp';

const MAX_WIDTH = 1000;
const MAX_HEIGHT = 4000;

export function preview(png: Buffer): Promise<Buffer> {
  return sharp(png)
    .resize({ width: MAX_WIDTH, height: MAX_HEIGHT, fit: 'inside', withoutEnlargement: true })
    .webp({ quality: 80, effort: 0 })
    .toBuffer();
}
