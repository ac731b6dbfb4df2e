// Whether all of a label is drawn. Toolkits report its full text either way, so this compares that with what OCR read.
// OCR drops and misreads words, so a label counts as cut only if the missing part also has no room.
import { distance } from 'fastest-levenshtein';
import { bottom, centre, type Rect, right, union } from '../../../tree/geometry.js';
import { fold, UNSPACED } from '../../../tree/text.js';

export interface Word {
  text: string;
  frame: Rect;
}

/** What the screen has in a label's place. */
export interface Drawing {
  words: Word[];
  /** How many its pixels have. */
  ellipses: number;
  /** The part of the label's frame that can show. */
  room: Rect;
  /** The frame is larger. */
  isClipped: boolean;
}

/** `read`: OCR read all of it. `fits`: it did not, but there is room for all of it. */
export type DrawnText = 'read' | 'fits' | 'ellipsis' | 'cut' | 'unknown';

const ELLIPSIS = /…|\.{2,}/;
const MAX_MISREAD_SHARE = 0.3;
const MIN_LETTERS = 3;
const MAX_LETTERS = 2000;
// How far a text's estimated width has to exceed its room, as the estimate does not know the font.
const MIN_EXCESS = { ellipsis: 1.03, cut: 1.25 };
// In widths of an ordinary letter.
const [LINE_HEIGHT, MAX_GAP_AT_CUT] = [1.7, 4];
const WIDTHS: [RegExp, number][] = [
  [new RegExp(`[${UNSPACED}…]`, 'u'), 1.7],
  [/[mwMW@%]/, 1.5],
  [/[ijlI.,:;'|!\s]/, 0.5],
  [/[frt()/-]/, 0.65],
  [/\p{Lu}/u, 1.15],
];

const lettersOf = (text: string): string => fold(text).replace(/[^\p{L}\p{N}]/gu, '');
const reversed = (text: string): string => [...text].reverse().join('');
const sum = (numbers: number[]): number => numbers.reduce((all, one) => all + one, 0);
/** The lower one of two. */
const median = (numbers: number[]): number =>
  numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length - 1) / 2)] ?? 0;
const widthOf = (text: string): number =>
  sum([...text].map((letter) => WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? 1));

/** How many of the label's first letters were read, or 0 if something else was. */
function readFromStart(read: string, label: string): number {
  const lengths = [3, 2, 1, 0, -1, -2, -3].map((more) => Math.max(1, Math.min(label.length, read.length + more)));
  const errors = lengths.map((length) => distance(read, label.slice(0, length)));
  const fewest = Math.min(...errors);
  return fewest <= read.length * MAX_MISREAD_SHARE ? (lengths[errors.indexOf(fewest)] ?? 0) : 0;
}
const readFromEnd = (read: string, label: string): number => readFromStart(reversed(read), reversed(label));

function linesOf(words: Word[]): Word[][] {
  const lines: Word[][] = [];
  // By their middles, as OCR gives some words a box that reaches into the next line.
  const [height, middleOf] = [median(words.map(({ frame }) => frame.height)), ({ frame }: Word) => centre(frame).y];
  for (const word of words.toSorted((a, b) => middleOf(a) - middleOf(b))) {
    const line = lines.at(-1);
    if (line && middleOf(word) - middleOf(line.at(-1) as Word) < height * 0.6) line.push(word);
    else lines.push([word]);
  }
  return lines.map((line) => line.sort((a, b) => a.frame.x - b.frame.x));
}

export const isAmong = (label: string, words: Word[]): boolean =>
  words.some(({ text }) => lettersOf(text).length >= MIN_LETTERS && lettersOf(label).includes(lettersOf(text)));

/** Some of the label was read, and clearly not all. */
export const lacksLetters = (label: string, words: Word[]): boolean =>
  isAmong(label, words) && sum(words.map(({ text }) => lettersOf(text).length)) <= lettersOf(label).length - 2;

export function drawnText(label: string, drawing: Drawing): DrawnText {
  const { words, room, isClipped } = drawing;
  const lines = linesOf(words);
  const [first = []] = lines;
  // An icon or a checkbox in front reads as a letter or two.
  const readings = [lines, ...(first[1] && (first[0] as Word).text.length <= 3 ? [lines.with(0, first.slice(1))] : [])];
  const results = words.length > 0 ? readings.map((reading) => compare(label, reading, drawing)) : [];
  // This needs no OCR, so it also works for scripts that OCR cannot read.
  if (drawing.ellipses > label.split(ELLIPSIS).length - 1) results.push('ellipsis');
  const best = (['read', 'ellipsis', 'fits', 'cut'] as const).find((result) => results.includes(result));
  // No font that fits the height is wider than this.
  return best ?? (!isClipped && (widthOf(label) * room.height) / 2 <= room.width ? 'fits' : 'unknown');
}

function compare(label: string, lines: Word[][], { room, isClipped, ellipses }: Drawing): DrawnText {
  const [words, letters] = [lines.flat(), lettersOf(label)];
  if (letters.length > MAX_LETTERS) return 'unknown';
  const text = words.map((word) => word.text).join(' ');
  const read = lettersOf(text);
  const frames = lines.map((line) => line.map(({ frame }) => frame).reduce(union));
  // A word that was read too short seems to have wide letters.
  const unit = median(words.map((word) => word.frame.width / widthOf(word.text)));
  const [needed, drawn] = [widthOf(label) * unit, sum(frames.map(({ width }) => width))];
  const [head, tail] = [readFromStart(read, letters), readFromEnd(read, letters)];

  const [before = '', after] = text.split(ELLIPSIS).map(lettersOf);
  if (after !== undefined || ellipses > 0) {
    const around = readFromStart(before, letters) + readFromEnd(after ?? '', letters);
    const excess = ELLIPSIS.test(label) ? MIN_EXCESS.cut : MIN_EXCESS.ellipsis;
    if (around >= MIN_LETTERS && around < letters.length && needed > drawn * excess) return 'ellipsis';
  }
  if (letters && head === letters.length && tail === letters.length) return 'read';
  const shown = Math.max(head, tail);
  const isAlike = shown >= MIN_LETTERS || isAmong(label, words);
  if (!isAlike) return 'unknown';
  // Wrapped text loses its end first.
  const ending = lettersOf(words.at(-1)?.text ?? '');
  if (!isClipped && lines.length > 1 && ending.length >= MIN_LETTERS && letters.endsWith(ending)) return 'fits';
  if (!isClipped && needed <= Math.max(room.width, drawn) + unit / 2) return 'fits';

  const [frame, second] = frames;
  if (!frame || second || shown < MIN_LETTERS || needed < room.width * MIN_EXCESS.cut + unit) return 'unknown';
  const isStart = head >= tail;
  const gap = isStart ? right(room) - right(frame) : frame.x - room.x;
  const mayWrap = (isStart ? bottom(room) - bottom(frame) : frame.y - room.y) >= LINE_HEIGHT * unit;
  // An accessible name may have more words than the label that is drawn.
  const parts = label.split(/\s+/).map((word) => lettersOf(word).length);
  const ordered = isStart ? parts : parts.toReversed();
  const endsOnWord = ordered.some((_, at) => sum(ordered.slice(0, at + 1)) === shown);
  return gap <= MAX_GAP_AT_CUT * unit && (isClipped || (!mayWrap && !endsOnWord)) ? 'cut' : 'unknown';
}
