// The one key parser. Every driver takes the names of cliclick and of Playwright.
import { PLACEHOLDER } from '../../secrets/redaction.js';
import { ArgusError } from '../../system/errors.js';
import { quote } from '../../tree/text.js';

export const MODIFIERS = ['cmd', 'ctrl', 'alt', 'shift', 'fn', 'super'] as const;
export type Modifier = (typeof MODIFIERS)[number];

export interface Chord {
  modifiers: Modifier[];
  /** One of `NAMED_KEYS`, or one character. */
  key: string;
}

const numbered = (prefix: string, from: number, to: number): string[] =>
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
  ['controlormeta', 'cmd'],
  ['control', 'ctrl'],
  ['option', 'alt'],
  ['opt', 'alt'],
  ['win', 'super'],
]);

/** From "own:Playwright own:Playwright". */
const pairs = (list: string): [string, string][] =>
  list.split(/\s+/).map((pair) => pair.split(':') as [string, string]);

/** Playwright's names for the keys of the US layout that type a character. */
const CHARACTER_CODES = new Map([
  ...pairs("`:Backquote -:Minus =:Equal \\:Backslash [:BracketLeft ]:BracketRight ;:Semicolon ':Quote ,:Comma"),
  ...pairs('.:Period /:Slash'),
  ...[...'0123456789'].map((digit): [string, string] => [digit, `Digit${digit}`]),
]);
const PLAYWRIGHT_NAMES = new Map([
  ...pairs(`return:Enter enter:Enter esc:Escape tab:Tab space:Space delete:Backspace fwd-delete:Delete insert:Insert
    menu:ContextMenu home:Home end:End page-up:PageUp page-down:PageDown arrow-up:ArrowUp arrow-down:ArrowDown
    arrow-left:ArrowLeft arrow-right:ArrowRight num-enter:NumpadEnter num-plus:NumpadAdd num-minus:NumpadSubtract
    num-multiply:NumpadMultiply num-divide:NumpadDivide`),
  ...numbered('', 1, 12).map((number): [string, string] => [`f${number}`, `F${number}`]),
  ...numbered('', 0, 9).map((digit): [string, string] => [`num-${digit}`, `Numpad${digit}`]),
]);
const PLAYWRIGHT_MODIFIERS = new Map(pairs('cmd:ControlOrMeta ctrl:Control alt:Alt shift:Shift super:Meta'));
const BROWSER_ONLY_KEYS = ['Shift', 'Control', 'Alt', 'Meta', 'CapsLock', 'NumpadDecimal'];

const squashed = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

// Later entries win, so `delete` and `enter` keep cliclick's meaning.
const KEY_NAMES = new Map<string, string>([
  ...[...PLAYWRIGHT_NAMES, ...CHARACTER_CODES].map(([key, name]): [string, string] => [squashed(name), key]),
  ...[...'abcdefghijklmnopqrstuvwxyz'].map((letter): [string, string] => [`key${letter}`, letter]),
  ...NAMED_KEYS.map((name): [string, string] => [squashed(name), name]),
  ...pairs('up:arrow-up down:arrow-down left:arrow-left right:arrow-right forwarddelete:fwd-delete plus:+'),
]);

/** How one driver's users spell keys, where that is not cliclick's way. */
export interface KeySpelling {
  keys: Map<string, string>;
  modifiers: Map<string, Modifier>;
  /** Throws for a chord that the driver cannot press. */
  format(chord: Chord): string;
}

/** To Playwright, `Delete` erases forwards and `Meta` is never Control. Released tools promise both. */
export const PLAYWRIGHT_SPELLING: KeySpelling = {
  keys: new Map([['delete', 'fwd-delete'], ...BROWSER_ONLY_KEYS.map((key): [string, string] => [squashed(key), key])]),
  modifiers: new Map([['meta', 'super']]),
  format(chord) {
    const { key, modifiers } = chord;
    // Playwright applies Shift only to a key that is named by its code.
    const shifted = modifiers.includes('shift') && (CHARACTER_CODES.get(key) ?? /^[a-z]$/.exec(key)?.[0].toUpperCase());
    const isLiteral =
      [PLACEHOLDER, ...BROWSER_ONLY_KEYS].includes(key) || (modifiers[0] ? /^[!-~]$/ : /^.$/u).test(key);
    const name = shifted || (isLiteral ? key : PLAYWRIGHT_NAMES.get(key));
    const names = [...modifiers.map((modifier) => PLAYWRIGHT_MODIFIERS.get(modifier)), name];
    if (names.includes(undefined)) throw notAKey(formatChord(chord));
    return names.join('+');
  },
};

const notAKey = (text: string): ArgusError =>
  new ArgusError(
    'invalid_argument',
    `${quote(text)} is not a key.`,
    'Give one character, or a name such as return, esc, tab, space, backspace, fwd-delete, arrow-down, page-up, home or f5, after any of cmd-, ctrl-, alt- and shift-.',
  );

/** `cmd-shift-s`, `Control+a`, `arrow-down`, `ctrl--`. */
export function parseChord(text: string, spelling?: KeySpelling): Chord {
  const modifiers = new Set<Modifier>();
  let rest = text;
  for (;;) {
    const [, name = '', tail = ''] = /^\s*([a-z]+) ?[-+] ?(.+)$/is.exec(rest) ?? [];
    const modifier = spelling?.modifiers.get(name.toLowerCase()) ?? MODIFIER_NAMES.get(name.toLowerCase());
    if (!modifier) break;
    modifiers.add(modifier);
    rest = tail;
  }
  rest = text === ' ' ? 'space' : rest.trim();
  // In "Ctrl+S" the capital is only how the key is printed.
  const character = modifiers.size > 0 && [...rest.toLowerCase()].length === 1 ? rest.toLowerCase() : rest;
  const name = squashed(rest);
  const key = /^[^\p{Cc}\p{Cs}]$/u.test(rest) ? character : (spelling?.keys.get(name) ?? KEY_NAMES.get(name));
  if (key === undefined) throw notAKey(text);
  const chord = { modifiers: MODIFIERS.filter((modifier) => modifiers.has(modifier)), key };
  // Checked before any input, so that a bad chord leaves no modifier held.
  spelling?.format(chord);
  return chord;
}

/** A sequence of chords. A modifier on its own joins the next entry only: `["cmd", "c"]` is `cmd-c`. */
export function parseChords(entries: readonly string[], spelling?: KeySpelling): Chord[] {
  const chords: Chord[] = [];
  let prefix = '';
  for (const [index, entry] of entries.entries()) {
    if (MODIFIER_NAMES.has(entry.trim().toLowerCase()) && index < entries.length - 1) {
      prefix += `${entry.trim()}-`;
    } else {
      chords.push(parseChord(prefix + entry, spelling));
      prefix = '';
    }
  }
  return chords;
}

/** The keys that a click holds. Undefined if there are none. */
export function parseModifiers(names: readonly string[] = [], spelling?: KeySpelling): Modifier[] | undefined {
  const given = names.map((name) => {
    const plain = name.trim().toLowerCase();
    const modifier = spelling?.modifiers.get(plain) ?? MODIFIER_NAMES.get(plain);
    if (modifier && (modifier !== 'fn' || !spelling)) return modifier;
    throw new ArgusError('invalid_argument', `${quote(name)} is not a modifier key.`, 'Give ctrl, shift, alt or cmd.');
  });
  return given.length > 0 ? MODIFIERS.filter((modifier) => given.includes(modifier)) : undefined;
}

export const playwrightModifiers = (modifiers: Modifier[] = []): string[] =>
  modifiers.flatMap((modifier) => PLAYWRIGHT_MODIFIERS.get(modifier) ?? []);

export const formatChord = ({ modifiers, key }: Chord): string => [...modifiers, key].join('-');

/** The character that a chord would put into a field, if it would put any. */
export function typedCharacter({ modifiers, key }: Chord): string | undefined {
  if (modifiers.some((modifier) => modifier !== 'shift')) return undefined;
  if (key === 'space') return ' ';
  const character = /^(?:num-(?=\d))?(.)$/u.exec(key)?.[1];
  return modifiers.length > 0 ? character?.toUpperCase() : character;
}

export const isBackspace = ({ modifiers, key }: Chord): boolean => key === 'delete' && modifiers.length === 0;
