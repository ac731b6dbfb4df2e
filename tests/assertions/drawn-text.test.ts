// Whether a desktop label is drawn in full, given what OCR made of it.
import { expect, test } from 'vitest';
import { drawnText } from '../../src/drivers/desktop/appearance/drawn-text.js';

const LABEL = 'Your changes could not be saved';
const LETTER = 7;

/** Lays the words out in a line. An underscore is the place of a letter that OCR dropped. */
function judge(
  read,
  { label = LABEL, width = LABEL.length * LETTER, height = 17, ellipses = 0, isClipped = false } = {},
) {
  const words = [...read.matchAll(/[^\s_]+/g)].map(({ 0: text, index }) => ({
    text,
    frame: { x: index * LETTER, y: 3, width: text.length * LETTER, height: 11 },
  }));
  return drawnText(label, { words, ellipses, isClipped, room: { x: 0, y: 0, width, height } });
}

test.each([
  ['Your changes could not be saved', 'read'],
  ['Yaur chanqes cou1d not be savcd', 'read'],
  ['Your changes could not __ _____', 'fits'],
  ['____ _______ could not be saved', 'fits'],
  ['Your _______ _____ not be saved', 'fits'],
  ['Your changes could not be .....', 'fits'],
  ['Xqzt mmwkkpl zzzzz', 'unknown'],
  ['', 'unknown'],
])('a healthy label that is read as %j is not called cut', (read, expected) => expect(judge(read)).toBe(expected));

test.each([
  ['Your changes c…', { width: 110 }, 'ellipsis'],
  ['Your cha…e saved', { width: 120 }, 'ellipsis'],
  ['Your changes c', { width: 110, ellipses: 1 }, 'ellipsis'],
  ['', { label: 'Не удалось сохранить', width: 90, ellipses: 1 }, 'ellipsis'],
  ['Your changes cou', { width: 112 }, 'cut'],
  ['Your changes', { width: 90, isClipped: true }, 'cut'],
])('a label that is drawn as %j in %j is cut', (read, room, expected) => expect(judge(read, room)).toBe(expected));

test.each([
  ['its own ellipsis', 'Save As...', { label: 'Save As…', width: 70, ellipses: 1 }, 'read'],
  ['an accessible name with more words', 'Your changes', { width: 90 }, 'unknown'],
  ['a second line that OCR dropped', 'Your changes cou', { width: 112, height: 34 }, 'unknown'],
])('%s is no sign of a cut', (_, read, room, expected) => expect(judge(read, room)).toBe(expected));
