import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import type { Params, Result } from '../drivers/desktop/protocol/methods.js';
import { imageJob } from '../images/images.js';
import { unlessAborted } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import { type Rect, right, union } from '../tree/geometry.js';
import { encodePng } from './png.js';
import { grabPixels, type Pixels } from './x11/capture.js';
import { windowsOf } from './x11/windows.js';

type Line = Result<'recognize'>['lines'][number];

// Tesseract is trained on scans, whose letters are far larger than a screen's.
const SCALE = 2;
const LOW_CONFIDENCE = 0.6;
// As a multiple of its height. A word of two letters is wider.
const MAX_ICON_WIDTH = 1.3;

let last: { hash: string; lines: Line[] } | undefined;

export async function recognize({ app }: Params<'recognize'>, signal: AbortSignal): Promise<Result<'recognize'>> {
  // Nothing behind an open menu can be reached, and its words would run into the menu's.
  const menus = windowsOf(app.pid).filter(({ kind, modal }) => kind === 'popup' && modal);
  const pixels = grabPixels({ app }, menus.length > 0 ? menus.map(({ client }) => String(client)) : undefined);
  const hash = createHash('sha1').update(JSON.stringify(pixels.frame)).update(pixels.scanlines).digest('hex');
  if (last?.hash !== hash) last = { hash, lines: await readText(pixels, signal) };
  return { lines: last.lines };
}

/** Runs Tesseract on a blank image, which fails like a real one if the language data is missing. */
export async function requireTesseract(signal: AbortSignal): Promise<string> {
  await tesseract(Buffer.concat([Buffer.from('P5 32 32 255\n'), Buffer.alloc(32 * 32, 255)]), signal);
  return 'Tesseract read a test image';
}

async function readText({ scanlines, frame }: Pixels, signal: AbortSignal): Promise<Line[]> {
  const ink = imageJob('prepareForOcr', encodePng(scanlines, frame.width, frame.height), SCALE);
  return joinWords(await tesseract(await unlessAborted(signal, ink), signal), frame);
}

function tesseract(image: Buffer, signal: AbortSignal): Promise<string> {
  const args = ['stdin', 'stdout', '--psm', '11', '--dpi', String(96 * SCALE), 'tsv'];
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  return new Promise((done, fail) => {
    const child = execFile('tesseract', args, { signal, env }, (error, stdout) => {
      if (!error) return done(stdout);
      const cause = `Text recognition is not available: tesseract ${error.code === 'ENOENT' ? 'is not installed' : 'failed'}.`;
      const fix = 'Run `sudo apt-get install tesseract-ocr tesseract-ocr-eng`.';
      fail(signal.aborted ? signal.reason : new ArgusError('unsupported', cause, fix));
    });
    // If it exits without reading, the callback above reports that.
    child.stdin?.on('error', () => {}).end(image);
  });
}

/** Joins a line's words into phrases. A gap wider than the letters are tall separates two labels. */
export function joinWords(tsv: string, origin: Rect): Line[] {
  const lines: Line[] = [];
  let previousLine = '';
  for (const row of tsv.split('\n').slice(1)) {
    const columns = row.split('\t');
    const text = columns[11]?.trim();
    if (!text) continue;
    // The edge between two buttons reads as a bar.
    if (/^[|[\]]+$/.test(text)) {
      previousLine = '';
      continue;
    }
    const [x = 0, y = 0, width = 0, height = 0] = columns.slice(6, 10).map((value) => Number(value) / SCALE);
    const word = {
      text,
      frame: { x: origin.x + x, y: origin.y + y, width, height },
      confidence: Number(columns[10]) / 100,
    };
    const line = columns.slice(1, 5).join();
    const phrase = lines.at(-1);
    if (width <= 0 || height <= 0) continue;
    const continues = line === previousLine;
    // An icon before a label reads as a few low-confidence letters, which would lower the whole label's confidence.
    if (!continues && word.confidence < LOW_CONFIDENCE && text.length <= 3 && width <= height * MAX_ICON_WIDTH)
      continue;
    if (phrase && continues && word.frame.x - right(phrase.frame) < Math.max(height, phrase.frame.height)) {
      phrase.text += ` ${text}`;
      phrase.frame = union(phrase.frame, word.frame);
      phrase.confidence = Math.min(phrase.confidence, word.confidence);
      phrase.words?.push({ text, frame: word.frame });
    } else {
      lines.push({ ...word, words: [{ text, frame: word.frame }] });
    }
    previousLine = line;
  }
  return lines;
}
