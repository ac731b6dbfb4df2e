import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  formatChord,
  MODIFIERS,
  NAMED_KEYS,
  PLAYWRIGHT_SPELLING,
  parseChord,
  parseChords,
} from '../../src/actions/shared/chords.js';
import { keysymOf } from '../../src/linux-helper/x11/keysyms.js';

test.each([
  ['arrow-down', 'arrow-down'],
  ['ArrowDown', 'arrow-down'],
  ['shift+page-up', 'shift-page-up'],
  ['Control+S', 'ctrl-s'],
  ['option-command-fwd-delete', 'cmd-alt-fwd-delete'],
  ['ctrl--', 'ctrl--'],
  ['cmd++', 'cmd-+'],
  ['A', 'A'],
  [' ', 'space'],
  ['😀', '😀'],
])('%s is %s', (text, chord) => expect(formatChord(parseChord(text))).toBe(chord));

test.each(['', 'ctrl-', 'ctrl', 'hello', 'hyper-a', '\u0007'])('%j is refused', (text) => {
  expect(() => parseChord(text)).toThrow('is not a key');
});

test('a modifier belongs to its own chord only', () => {
  expect(parseChords(['cmd-s', 'tab']).map(formatChord)).toEqual(['cmd-s', 'tab']);
  expect(parseChords(['cmd', 'shift', 'c', 'v']).map(formatChord)).toEqual(['cmd-shift-c', 'v']);
});

test('any chord survives being written, in any order and with either joiner, and has a key on X11', () => {
  const key = fc.constantFrom(...NAMED_KEYS, ...'az09-+=/é€');
  fc.assert(
    fc.property(fc.shuffledSubarray([...MODIFIERS]), key, fc.constantFrom('-', '+'), (modifiers, key, joiner) => {
      const chord = parseChord([...modifiers, key].join(joiner));
      expect(chord).toEqual({ modifiers: MODIFIERS.filter((name) => modifiers.includes(name)), key });
      expect(keysymOf(key)).toBeGreaterThan(0);
    }),
    { seed: 2026, numRuns: 1000 },
  );
});

test.each([
  ['Delete', 'delete', 'fwd-delete', 'Delete'],
  ['Backspace', 'delete', 'delete', 'Backspace'],
  ['fwd-delete', 'fwd-delete', 'fwd-delete', 'Delete'],
  ['return', 'return', 'return', 'Enter'],
  ['Ctrl+S', 'ctrl-s', 'ctrl-s', 'Control+s'],
  ['Ctrl+Shift+S', 'ctrl-shift-s', 'ctrl-shift-s', 'Control+Shift+S'],
  ['Shift+Digit1', 'shift-1', 'shift-1', 'Shift+Digit1'],
  ['shift-/', 'shift-/', 'shift-/', 'Shift+Slash'],
  ['Meta+a', 'cmd-a', 'super-a', 'Meta+a'],
  ['cmd-a', 'cmd-a', 'cmd-a', 'ControlOrMeta+a'],
  ['é', 'é', 'é', 'é'],
])('%s is %s on the desktop and %s on the web, where Playwright gets %s', (text, desktop, web, playwright) => {
  const chord = parseChord(text, PLAYWRIGHT_SPELLING);
  expect([formatChord(parseChord(text)), formatChord(chord), PLAYWRIGHT_SPELLING.format(chord)]).toEqual([
    desktop,
    web,
    playwright,
  ]);
});

test.each(['Shift', 'Control', 'Alt', 'Meta', 'CapsLock'])('%s alone is a key on the web only', (name) => {
  expect(parseChords([name.toLowerCase()], PLAYWRIGHT_SPELLING).map(PLAYWRIGHT_SPELLING.format)).toEqual([name]);
  expect(() => parseChords([name])).toThrow('is not a key');
});

test.each(['f13', 'volume-up', 'num-clear', 'fn-a', 'ctrl-é'])('%s is refused on the web only', (text) => {
  expect(formatChord(parseChord(text))).toBe(text);
  expect(() => parseChord(text, PLAYWRIGHT_SPELLING)).toThrow('is not a key');
});

test.each(['', 'Control+', 'Hyper+a', 'Enterr', '\u0007'])('%j is refused on the web too', (text) => {
  expect(() => parseChord(text, PLAYWRIGHT_SPELLING)).toThrow('is not a key');
});
