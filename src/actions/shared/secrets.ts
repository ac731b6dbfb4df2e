// Where an action carries what was typed, so that it can be stored without it and replayed with it.

import { PLACEHOLDER } from '../../secrets/redaction.js';
import type { Move } from '../index.js';
import { typedCharacter } from './chords.js';

export function mapTyped<Given extends Move>(given: Given, change: (text: string) => string): Given {
  const move = 'promptText' in given && given.promptText ? { ...given, promptText: change(given.promptText) } : given;
  if ('text' in move) return { ...move, text: change(move.text) };
  if (move.kind === 'navigate') return { ...move, url: change(move.url) };
  if (move.kind === 'press') return { ...move, key: change(move.key) };
  if (move.kind === 'form') return { ...move, fields: move.fields.map(([target, value]) => [target, change(value)]) };
  if (move.kind !== 'keys') return move;
  return {
    ...move,
    chords: move.chords.map((chord) =>
      typedCharacter(chord) || chord.key === PLACEHOLDER ? { ...chord, key: change(chord.key) } : chord,
    ),
  };
}

/** A final line break is a key, and no part of the secret. */
export const masked = (text: string): string => PLACEHOLDER + (text.endsWith('\n') ? '\n' : '');

export const needsInput = (value: unknown): boolean => JSON.stringify(value).includes(PLACEHOLDER);

export const inputName = (number: number): string => `ARGUS_INPUT_${number}`;

export function typedIn(move: Move): string[] {
  const texts: string[] = [];
  mapTyped(move, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
