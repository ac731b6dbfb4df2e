// Compares what text recognition read with a text, allowing for its usual mistakes.
import { distance } from 'fastest-levenshtein';
import type { Recognition, TextLine } from '../../../images/recognition.js';
import { hasCode } from '../../../system/errors.js';
import { bottom, centre, contains, onSameLine, overlapInX, type Rect } from '../../../tree/geometry.js';
import { fold, UNSPACED } from '../../../tree/text.js';
import { occurrences } from '../../../tree/visible-text.js';
import type { Part, Screen } from './screen.js';

/** A reading below the first is a guess. Only one above the second can overrule the tree. */
export const [LEGIBLE, CONFIDENT] = [0.6, 0.85];
// A text of this many letters is not read by chance, and one of fewer is one letter off from too much.
const [UNMISTAKABLE_LENGTH, MIN_NEAR_LENGTH] = [6, 3];
const MAX_WRAPPED_LINES = 12;
// An edge may fall between two words. A shorter start may be a text of its own.
const MIN_CLIPPED_LENGTH = 24;
const SCRIPTS = 'Cyrillic Greek Arabic Hebrew Devanagari Thai Hangul Hiragana Katakana Han'.split(' ');
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');

interface Word {
  text: string;
  frame: Rect;
  line: TextLine;
}

/** Words that read as a text, or nearly. */
export interface Sighting {
  words: Word[];
  isExact: boolean;
  confidence: number;
  /** No other word stands beside them, but for what an icon reads as. */
  isWholeLine: boolean;
}

/** Without what recognition gets wrong: case, accents, punctuation, spaces, and letters that look alike. */
export const skeleton = (text: string): string =>
  fold(text)
    .normalize('NFD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/[i1]/g, 'l')
    .replaceAll('0', 'o');

const inScripts = (scripts: string[]): RegExp =>
  new RegExp(`[${scripts.map((script) => `\\p{scx=${script}}`).join('')}]`, 'gu');

/** Its first script that is not Latin. */
export const scriptOf = (text: string): string | undefined =>
  SCRIPTS.find((script) => new RegExp(`\\p{sc=${script}}`, 'u').test(text));

export const canRead = ({ scripts }: Recognition, text: string): boolean =>
  skeleton(text) !== '' && !/\p{L}|(?![0-9])\p{N}/u.test(fold(text).replace(inScripts(scripts), ''));

/** Undefined where there is no text recognition. */
export async function recognize(screen: Screen, text: string, part: Part = {}): Promise<Recognition | undefined> {
  const { label } = part;
  const reading = await screen.recognize({ ...part, script: scriptOf(text) }).catch((error: unknown) => {
    if (!hasCode(error, 'unsupported', 'not_actionable', 'invalid_argument')) throw error;
  });
  if (!reading) return undefined;
  return label ? { ...reading, lines: linesIn(reading.lines, label) } : reading;
}

const wordsOf = (line: TextLine): Word[] => (line.words ?? [line]).map(({ text, frame }) => ({ text, frame, line }));
export const joined = (parts: { text: string }[]): string => parts.map(({ text }) => text).join(' ');

/** A line may run on through several cells, so it is cut to the words in the place. */
export const linesIn = (lines: TextLine[], place: Rect): TextLine[] =>
  lines.flatMap((line) => {
    const words = (line.words ?? [line]).filter(({ frame }) => contains(place, centre(frame)));
    return words.length > 0 ? { ...line, text: joined(words), words } : [];
  });

/** The fewest edits that make `part` a part of `whole`. */
export function distanceWithin(part: string, whole: string): number {
  if (whole.includes(part)) return 0;
  let fewest = distance(part, whole);
  for (let at = 0; at + part.length - 1 <= whole.length; at++)
    for (const more of [-1, 0, 1]) fewest = Math.min(fewest, distance(part, whole.slice(at, at + part.length + more)));
  return fewest;
}

/** A letter with an accent may be read as any two. */
export const allowedMistakes = (text: string): number =>
  Math.max(1, Math.floor(skeleton(text).length / 8)) +
  (fold(text).match(/(?![a-z])\p{sc=Latin}|\p{Sc}/gu)?.length ?? 0);

/** The ways in which a text may go on after a line: to its right, or wrapped. */
function continuations(first: TextLine, lines: TextLine[]): Word[][] {
  const isRight = (a: Rect, b: Rect): boolean => onSameLine(a, b) && b.x > a.x;
  const isBelow = (a: Rect, b: Rect): boolean =>
    centre(b).y > bottom(a) && b.y - bottom(a) < a.height * 1.5 && overlapInX(a, b);
  return [isRight, isBelow].map((follows) => {
    const chain = [first];
    for (let last = first; chain.length < MAX_WRAPPED_LINES; chain.push(last)) {
      const { frame } = last;
      const [next] = lines.filter((line) => follows(frame, line.frame)).sort((a, b) => a.frame.x - b.frame.x);
      if (!next) break;
      last = next;
    }
    return chain.flatMap(wordsOf);
  });
}

export function sightingsOf(text: string, lines: TextLine[]): Sighting[] {
  const [target, mistakes] = [skeleton(text), allowedMistakes(text)];
  const tight = (other: string): string => fold(other).replace(/\s|[.,;:!?]$/g, '');
  const has = (words: Word[]): boolean =>
    occurrences([joined(words)], text) > 0 ||
    (IS_UNSPACED.test(text) ? tight(joined(words)).includes(tight(text)) : tight(joined(words)) === tight(text));
  /** It may be cut short by an ellipsis or an edge. */
  const begins = (words: Word[], read: string): boolean =>
    read.length >= UNMISTAKABLE_LENGTH &&
    target.startsWith(read) &&
    words.at(-1)?.frame === wordsOf((words.at(-1) as Word).line).at(-1)?.frame &&
    (/(?:\.\.|…)$/.test(joined(words)) ||
      read.length >= MIN_CLIPPED_LENGTH ||
      occurrences([text], joined(words)) === 0);

  function from(words: Word[]): Sighting | undefined {
    let near: Sighting | undefined;
    for (let count = 1, read = ''; count <= words.length && read.length <= target.length + mistakes; count++) {
      const span = words.slice(0, count);
      read = skeleton(joined(span));
      const isExact = read.includes(target) && has(span) && !has(span.slice(1));
      const isNear = target.length < MIN_NEAR_LENGTH ? read === target : distance(read, target) <= mistakes;
      if (!isExact && !isNear && !begins(span, read)) continue;
      const own = [...new Set(span.map(({ line }) => line))];
      const confidence = Math.min(...own.map((line) => line.confidence));
      const isWholeLine = skeleton(joined(own)).length - target.length <= 1;
      const isSure = confidence >= (target.length < MIN_NEAR_LENGTH ? CONFIDENT : LEGIBLE);
      near = {
        words: span,
        confidence,
        isWholeLine,
        isExact: isExact && (isSure || target.length >= UNMISTAKABLE_LENGTH),
      };
      if (isExact) break;
    }
    return near;
  }

  return (target ? lines : []).flatMap((line) => {
    const chains = continuations(line, lines);
    return wordsOf(line).flatMap((_, start) => {
      const found = chains.flatMap((chain) => from(chain.slice(start)) ?? []);
      return found.find(({ isExact }) => isExact) ?? found[0] ?? [];
    });
  });
}

/** Whether a reading is of another text than this, and not of a part of it or a misreading. */
export function isOtherText(reading: string, text: string): boolean {
  const [read, own] = [reading, text].map((one) => fold(one).replace(/\D/g, '')) as [string, string];
  const isCut = own.startsWith(read) && skeleton(text).startsWith(skeleton(reading));
  // A currency sign or an icon may be read as a digit.
  const hasSign = read.includes(own) && /[^ -~]/.test(fold(text));
  const [whole, all] = [skeleton(text), skeleton(reading)];
  if (read && own && read !== own && all !== whole && !isCut && !hasSign) return true;
  if (distanceWithin(whole, all) <= allowedMistakes(text) && whole.length > MIN_NEAR_LENGTH) return false;
  return reading
    .split(/\s|\.{2,}|…/)
    .map(skeleton)
    .some((word) => word.length >= MIN_NEAR_LENGTH && distanceWithin(word, whole) > allowedMistakes(text));
}
