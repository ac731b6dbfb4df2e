import { ArgusError } from '../../system/errors.js';
import { quote } from '../../tree/text.js';

export const MODIFIERS = ['cmd', 'ctrl', 'alt', 'shift', 'fn', 'super'] as const;
export type Modifier = (typeof MODIFIERS)[number];

export interface Chord {
  modifiers: Modifier[];
  /** One of `NAMED_KEYS`, or one character. */
  key: string;
}

export const numbered = (prefix: string, from: number, to: number): string[] =>
  Array.from({ length: to - from + 1 }, (_, index) => `${prefix}${from + index}`);

/** cliclick's names: `delete` erases backwards, and `enter` is the keypad's key on a Mac. */
export const NAMED_KEYS: readonly string[] = [
  ...['return', 'enter', 'esc', 'tab', 'space', 'delete', 'fwd-delete', 'insert', 'menu'],
  ...['home', 'end', 'page-up', 'page-down', 'arrow-up', 'arrow-down', 'arrow-left', 'arrow-right'],
  ...numbered('f', 1, 16),
  ...numbered('num-', 0, 9),
  ...['num-clear', 'num-divide', 'num-enter', 'num-equals', 'num-minus', 'num-multiply', 'num-plus'],
  ...['mute', 'volume-up', 'volume-down', 'brightness-up', 'brightness-down'],
  ...['play-pause', 'play-next', 'play-previous', 'keys-light-up', 'keys-light-down', 'keys-light-toggle'],
];

const MODIFIER_NAMES = new Map<string, Modifier>([
  ...MODIFIERS.map((name): [string, Modifier] => [name, name]),
  ['command', 'cmd'],
  ['meta', 'cmd'],
  ['control', 'ctrl'],
  ['option', 'alt'],
  ['opt', 'alt'],
  ['win', 'super'],
]);

export const squashed = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

const KEY_NAMES = new Map<string, string>([
  ...NAMED_KEYS.map((name): [string, string] => [squashed(name), name]),
  ...['up', 'down', 'left', 'right'].map((way): [string, string] => [way, `arrow-${way}`]),
  ['escape', 'esc'],
  ['backspace', 'delete'],
  ['forwarddelete', 'fwd-delete'],
  ['plus', '+'],
  ['minus', '-'],
]);

/** `cmd-shift-s`, `Control+a`, `arrow-down`, `ctrl--`. */
export function parseChord(text: string): Chord {
  const modifiers = new Set<Modifier>();
  let rest = text.trim() || (text === ' ' ? 'space' : '');
  for (;;) {
    const [, name = '', tail = ''] = /^([a-z]+) ?[-+] ?(.+)$/is.exec(rest) ?? [];
    const modifier = MODIFIER_NAMES.get(name.toLowerCase());
    if (!modifier) break;
    modifiers.add(modifier);
    rest = tail;
  }
  // In "Ctrl+S" the capital is only how the key is printed.
  const character = modifiers.size > 0 && [...rest.toLowerCase()].length === 1 ? rest.toLowerCase() : rest;
  const key = /^[^\p{Cc}\p{Cs}]$/u.test(rest) ? character : KEY_NAMES.get(squashed(rest));
  if (key === undefined) {
    throw new ArgusError(
      'invalid_argument',
      `${quote(text)} is not a key.`,
      'Give one character, or a name such as return, esc, tab, space, delete, fwd-delete, arrow-down, page-up, home or f5, after any of cmd-, ctrl-, alt- and shift-.',
    );
  }
  return { modifiers: MODIFIERS.filter((modifier) => modifiers.has(modifier)), key };
}

/** A sequence of chords. A modifier on its own joins the next entry only: `["cmd", "c"]` is `cmd-c`. */
export function parseChords(entries: readonly string[]): Chord[] {
  const chords: Chord[] = [];
  let prefix = '';
  for (const [index, entry] of entries.entries()) {
    if (MODIFIER_NAMES.has(entry.trim().toLowerCase()) && index < entries.length - 1) {
      prefix += `${entry.trim()}-`;
    } else {
      chords.push(parseChord(prefix + entry));
      prefix = '';
    }
  }
  return chords;
}

export const formatChord = ({ modifiers, key }: Chord): string => [...modifiers, key].join('-');

/** The character that a chord would put into a field, if it would put any. */
export function typedCharacter({ modifiers, key }: Chord): string | undefined {
  if (modifiers.some((modifier) => modifier !== 'shift')) return undefined;
  if (key === 'space') return ' ';
  const character = /^(?:num-(?=\d))?(.)$/u.exec(key)?.[1];
  return modifiers.length > 0 ? character?.toUpperCase() : character;
}
