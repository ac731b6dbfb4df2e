import { z } from 'zod';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { asText, listOf } from '../system/lenient.js';
import {
  type Chord,
  formatChord,
  PLAYWRIGHT_SPELLING,
  parseChord,
  parseChords,
  typedCharacter,
} from './shared/chords.js';
import { defineAction } from './shared/definition.js';

/** An exported scenario reads a character of a secret from the environment. */
export const isInputKey = (key: string): boolean => /^\$\{ARGUS_INPUT_\d+\}$/.test(key);

export const press = defineAction({
  name: 'press',
  about: 'Presses a key or chord, such as return or ctrl-s. On the web it takes `in`, and elsewhere also a list.',
  short: 'key',
  fields: { key: listOf(asText(z.string().min(1).max(100)), 100), in: phrase.optional() },
  fromFields({ key: keys, in: target }, supports): { chords: Chord[]; target?: string } {
    if (keys.length > 1 && !supports.keySequences) throw new Malformed(`takes one key on ${supports.noun}`, ['key']);
    if (target && !supports.keyTarget) throw new Malformed('is for the web. Click the element first', ['in']);
    const chords = keys.some(isInputKey)
      ? keys.map((key) => (isInputKey(key) ? { modifiers: [], key } : parseChord(key, supports.keys)))
      : parseChords(keys, supports.keys);
    return { chords, target };
  },
  toFields({ chords, target }, { keys }) {
    const names = chords.map((chord) => (isInputKey(chord.key) ? chord.key : (keys?.format ?? formatChord)(chord)));
    return { key: names.length > 1 ? names : names[0], in: target };
  },
  opensDialogs: true,
  words: ({ chords }, { keys }) => `press ${chords.map(keys?.format ?? formatChord).join(' ')}`,
  secrets: ({ chords }, change) => ({ chords: chords.map((chord) => mapCharacter(chord, change)) }),
  playwright: ({ chords, target }, writer) =>
    writer.recorded() ??
    chords.map(
      (chord) =>
        `await ${target ? writer.locator(target) : 'page.keyboard'}.press(${writer.text(chord.key === PLACEHOLDER ? chord.key : PLAYWRIGHT_SPELLING.format(chord))});`,
    ),
});

/** Only a chord that types a character can be part of a password. */
function mapCharacter(chord: Chord, change: (text: string) => string): Chord {
  const typed = chord.key === PLACEHOLDER ? chord.key : typedCharacter(chord);
  const changed = typed && change(typed);
  if (changed === undefined || changed === typed) return chord;
  if (changed === PLACEHOLDER) return { modifiers: [], key: changed };
  return parseChord([...chord.modifiers, changed].join('-'));
}
