import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatChord, MODIFIERS, NAMED_KEYS, parseChord, parseChords } from '../../src/actions/shared/chords.js';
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
