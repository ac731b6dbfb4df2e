import { numbered, squashed } from '../../actions/shared/chords.js';
import { ArgusError } from '../../system/errors.js';
import { quote } from '../../tree/text.js';

const byName = (names: string[], others: Record<string, string>): Map<string, string> =>
  new Map([...names.map((name): [string, string] => [squashed(name), name]), ...Object.entries(others)]);

const MODIFIERS = byName(['Shift', 'Control', 'Alt', 'Meta', 'ControlOrMeta'], {
  ctrl: 'Control',
  option: 'Alt',
  cmd: 'ControlOrMeta',
  command: 'ControlOrMeta',
});
const KEYS = byName(
  [
    ...'Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight ContextMenu CapsLock'.split(
      ' ',
    ),
    ...'Backquote Minus Equal Backslash BracketLeft BracketRight Semicolon Quote Comma Period Slash Shift Control Alt Meta'.split(
      ' ',
    ),
    ...'Enter Add Subtract Multiply Divide Decimal'.split(' ').map((name) => `Numpad${name}`),
    ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => `Key${letter}`),
    ...numbered('F', 1, 12),
    ...numbered('Digit', 0, 9),
    ...numbered('Numpad', 0, 9),
  ],
  {
    return: 'Enter',
    esc: 'Escape',
    fwddelete: 'Delete',
    up: 'ArrowUp',
    down: 'ArrowDown',
    left: 'ArrowLeft',
    right: 'ArrowRight',
  },
);

/** A key or chord in Playwright's spelling. It is checked whole first, so that a bad one leaves no modifier held. */
export function parseWebKey(text: string): string {
  const held: string[] = [];
  let rest = text.trim() || 'Space';
  for (
    let found = /^([a-z]+) ?[-+] ?(.+)$/i.exec(rest);
    found && MODIFIERS.has(squashed(found[1] ?? ''));
    found = /^([a-z]+) ?[-+] ?(.+)$/i.exec(rest)
  ) {
    held.push(MODIFIERS.get(squashed(found[1] ?? '')) as string);
    rest = found[2] ?? '';
  }
  const key = (held.length > 0 ? /^[!-~]$/ : /^[^\p{Cc}\p{Cs}]$/u).test(rest) ? rest : KEYS.get(squashed(rest));
  if (key) return [...held, key].join('+');
  throw new ArgusError(
    'invalid_argument',
    `${quote(text)} is not a key.`,
    'Give one character, or a name such as Enter, Escape, Tab, Backspace or ArrowDown, after any of Control+, Alt+, Shift+ and Meta+.',
  );
}
