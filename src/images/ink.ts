import sharp from 'sharp';

// Wide enough that no letter's stroke fills half of it.
const BACKGROUND_SPAN = 31;
const INK_GAIN = 1.6;
const MIN_RULE_LENGTH = 44;
const FAINTEST_RULE = 90;

/** Dark ink on one paper, as Tesseract wants it. A screen has light and dark labels, each on a button of its own colour. */
export async function inkOf(png: Buffer, enlargement: number): Promise<Buffer> {
  const {
    data: grey,
    info: { width, height },
  } = await sharp(png).greyscale().raw().toBuffer({ resolveWithObject: true });
  const raw = { width, height, channels: 1 } as const;
  // A menu of one item is lower than that.
  const span = Math.min(BACKGROUND_SPAN, width, height);
  const background = await sharp(grey, { raw }).median(span).toColourspace('b-w').raw().toBuffer();
  const ink = grey.map((level, index) => Math.min(255, Math.abs(level - (background[index] ?? 0)) * INK_GAIN));
  eraseRules(ink, width, height);
  return sharp(ink, { raw })
    .resize(width * enlargement)
    .negate()
    .png({ compressionLevel: 1 })
    .toBuffer();
}

/** Erases straight lines too long for a letter. Tesseract takes a label inside a box for a drawing. */
function eraseRules(ink: Uint8Array, width: number, height: number): void {
  const source = Uint8Array.from(ink);
  const sweep = (first: number, step: number, count: number): void => {
    for (let at = 0, run = 0; at <= count; at++) {
      if (at < count && (source[first + at * step] ?? 0) > FAINTEST_RULE) {
        run++;
        continue;
      }
      if (run >= MIN_RULE_LENGTH) for (let back = 1; back <= run; back++) ink[first + (at - back) * step] = 0;
      run = 0;
    }
  };
  for (let y = 0; y < height; y++) sweep(y * width, 1, width);
  for (let x = 0; x < width; x++) sweep(x, width, height);
}
