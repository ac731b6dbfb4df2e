// Text recognition with Tesseract, which is optional.

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { unlessAborted } from '../system/deadline.js';
import { RECOGNITION_PACKAGES } from '../system/debian-packages.js';
import { ArgusError } from '../system/errors.js';
import { type Point, type Rect, right, union } from '../tree/geometry.js';
import { imageJob } from './images.js';

export interface TextLine {
  text: string;
  frame: Rect;
  /** From 0 to 1. */
  confidence: number;
  words?: { text: string; frame: Rect }[];
}

export interface Recognition {
  lines: TextLine[];
  /** The Unicode scripts that it can read. */
  scripts: string[];
}

export interface RecognitionOptions {
  /** The image is a line or two on a plain background. */
  isLabel?: boolean;
  /** A Unicode script to read beside Latin, if its data is installed. */
  script?: string;
}

// Tesseract is trained on scans, whose letters are far larger than a screen's.
const SCALE = 2;
const LOW_CONFIDENCE = 0.6;
// As a multiple of its height. A word of two letters is wider.
const MAX_ICON_WIDTH = 1.3;
const MAX_READINGS = 64;
const LANGUAGES: Record<string, string[]> = {
  Cyrillic: ['rus', 'ukr', 'bul', 'srp'],
  Greek: ['ell'],
  Arabic: ['ara', 'fas'],
  Hebrew: ['heb'],
  Devanagari: ['hin'],
  Thai: ['tha'],
  Hangul: ['kor'],
  Han: ['chi_sim', 'chi_tra', 'jpn'],
  Hiragana: ['jpn'],
  Katakana: ['jpn'],
};

/** By the hash of the pixels, oldest first. A second attempt mostly sees what the first did. */
const readings = new Map<string, TextLine[]>();
let installed: string[] | undefined;

/** The frames are in the image's pixels. Throws `unsupported` without Tesseract. */
export async function recognizeText(
  png: Buffer,
  { isLabel = false, script = '' }: RecognitionOptions,
  signal: AbortSignal,
): Promise<Recognition> {
  const wanted = Object.hasOwn(LANGUAGES, script) ? LANGUAGES[script] : undefined;
  // Tesseract searches its data folder to any depth for this, so it is asked only when needed.
  if (wanted) installed ??= (await tesseract(['--list-langs'], undefined, signal)).split('\n');
  const languages = wanted?.filter((one) => installed?.includes(one));
  const others = languages?.length ? Object.keys(LANGUAGES) : [];
  const scripts = ['Latin', ...others.filter((name) => LANGUAGES[name]?.some((one) => languages?.includes(one)))];
  const key = createHash('sha1').update(`${isLabel}${languages}`).update(png).digest('hex');
  let lines = readings.get(key);
  if (!lines) {
    const { image, scale, margin } = await unlessAborted(signal, prepared(png, isLabel));
    // The prepared text is dark, so trying each line inverted would only take time.
    const args = [
      '-c',
      'tessedit_do_invert=0',
      '-l',
      [...(languages ?? []), 'eng'].join('+'),
      '--psm',
      isLabel ? '6' : '11',
    ];
    const tsv = await tesseract(['stdin', 'stdout', ...args, '--dpi', String(96 * SCALE), 'tsv'], image, signal);
    lines = joinWords(tsv, { x: -margin / scale, y: -margin / scale }, scale);
  }
  readings.delete(key);
  readings.set(key, lines);
  for (const oldest of [...readings.keys()].slice(0, -MAX_READINGS)) readings.delete(oldest);
  return { lines, scripts };
}

/** With each frame converted. */
export const placedLines = (lines: TextLine[], place: (frame: Rect) => Rect): TextLine[] =>
  lines.map((line) => ({
    ...line,
    frame: place(line.frame),
    words: line.words?.map(({ text, frame }) => ({ text, frame: place(frame) })),
  }));

const prepared = async (png: Buffer, isLabel: boolean): Promise<{ image: Buffer; scale: number; margin: number }> =>
  isLabel
    ? imageJob('prepareLabelForOcr', png)
    : { image: await imageJob('prepareForOcr', png, SCALE), scale: SCALE, margin: 0 };

/** Runs Tesseract on a blank image, which fails like a real one if the language data is missing. */
export async function requireTesseract(signal: AbortSignal): Promise<string> {
  const blank = Buffer.concat([Buffer.from('P5 32 32 255\n'), Buffer.alloc(32 * 32, 255)]);
  await tesseract(['stdin', 'stdout', '--psm', '11'], blank, signal);
  return 'Tesseract read a test image';
}

function tesseract(args: string[], image: Buffer | undefined, signal: AbortSignal): Promise<string> {
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  return new Promise((done, fail) => {
    const child = execFile('tesseract', args, { signal, env }, (error, stdout) => {
      if (!error) return done(stdout);
      const cause = `Text recognition is not available: tesseract ${error.code === 'ENOENT' ? 'is not installed' : 'failed'}.`;
      const fix =
        process.platform === 'darwin' ? 'brew install tesseract' : `sudo apt-get install ${RECOGNITION_PACKAGES}`;
      fail(signal.aborted ? signal.reason : new ArgusError('unsupported', cause, `Run \`${fix}\`.`));
    });
    // If it exits without reading, the callback above reports that.
    child.stdin?.on('error', () => {}).end(image);
  });
}

/** Joins a line's words into phrases. A gap wider than the letters are tall separates two labels. */
export function joinWords(tsv: string, origin: Point, scale = SCALE): TextLine[] {
  const lines: TextLine[] = [];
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
    const [x = 0, y = 0, width = 0, height = 0] = columns.slice(6, 10).map((value) => Number(value) / scale);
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
