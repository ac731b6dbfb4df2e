import { type Chord, formatChord, typedCharacter } from '../../actions/shared/chords.js';
import { ArgusError } from '../../system/errors.js';

const ESC = '\x1b';
const PLAIN: Record<string, string> = {
  return: '\r',
  enter: '\r',
  'num-enter': '\r',
  tab: '\t',
  esc: ESC,
  delete: '\x7f',
};
const LETTERED: Record<string, string> = {
  'arrow-up': 'A',
  'arrow-down': 'B',
  'arrow-right': 'C',
  'arrow-left': 'D',
  home: 'H',
  end: 'F',
  f1: 'P',
  f2: 'Q',
  f3: 'R',
  f4: 'S',
};
const NUMBERED: Record<string, number> = {
  insert: 2,
  'fwd-delete': 3,
  'page-up': 5,
  'page-down': 6,
  f5: 15,
  f6: 17,
  f7: 18,
  f8: 19,
  f9: 20,
  f10: 21,
  f11: 23,
  f12: 24,
};

/** What xterm sends for a chord. A full-screen program may have asked for other codes of the cursor keys. */
export function sequenceOf(chord: Chord, applicationCursorKeys: boolean): string {
  const { key, modifiers } = chord;
  const [shift, alt] = [modifiers.includes('shift'), modifiers.includes('alt')];
  const control = modifiers.includes('ctrl') || modifiers.includes('cmd');
  const mask = Number(shift) + 2 * Number(alt) + 4 * Number(control);
  const suffix = mask > 0 ? `;${mask + 1}` : '';
  if (key in NUMBERED) return `${ESC}[${NUMBERED[key]}${suffix}~`;
  if (key in LETTERED)
    return ESC + (suffix ? `[1${suffix}` : applicationCursorKeys || key[0] === 'f' ? 'O' : '[') + LETTERED[key];
  if (key === 'tab' && shift) return `${ESC}[Z`;
  const plain = PLAIN[key] ?? typedCharacter({ key, modifiers: shift ? ['shift'] : [] });
  if (plain && !control) return (alt ? ESC : '') + plain;
  if (plain && /^[ @-_a-z]$/.test(plain)) return (alt ? ESC : '') + String.fromCharCode(plain.charCodeAt(0) & 0x1f);
  throw new ArgusError('unsupported', `A terminal has no code for ${formatChord(chord)}.`, 'Press another key.');
}
