import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describe } from '../../src/locator/describe.js';
import { parseDescription } from '../../src/locator/grammar.js';
import { resolve } from '../../src/locator/resolve.js';
import { diff, diffLines } from '../../src/outline/diff.js';
import { outline } from '../../src/outline/outline.js';
import { createSnapshot } from '../../src/tree/element.js';
import { isListed } from '../../src/tree/listed.js';
import { ROLES } from '../../src/tree/roles.js';
import { element, windowWith } from '../support/trees.js';

const TRICKY = [
  '',
  '',
  'Save',
  'save',
  'Save…',
  'Delete',
  'near',
  'in',
  'button',
  'text area',
  'text area #1',
  'last',
  '#2',
  '=',
  '…',
  '"',
  '\\',
  'a = "b"',
  '[focused]',
  'button "Save"',
  'File > Save',
  '\u200e',
  '\ud83d',
  'x'.repeat(300),
  `${'x'.repeat(300)}y`,
];
const name = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...TRICKY) },
  fc.array(fc.constantFrom(...TRICKY), { maxLength: 3 }).map((parts) => parts.join(' ')),
  fc.string({ unit: 'binary', maxLength: 8 }),
);
const { node } = fc.letrec((tie) => ({
  node: fc.record({
    role: fc.oneof(fc.constantFrom('button', 'text', 'text area', 'row', 'group'), fc.constantFrom(...ROLES)),
    name,
    value: fc.option(name, { nil: undefined }),
    aliases: fc.array(name, { maxLength: 1 }),
    at: fc.option(
      fc.tuple(fc.nat(200), fc.nat(100), fc.integer({ min: 1, max: 90 }), fc.integer({ min: 1, max: 60 })),
      { nil: undefined, freq: 20 },
    ),
    states: fc.subarray(['disabled', 'focused', 'checked']),
    children: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('node'), { minLength: 1, maxLength: 5 })),
  }),
}));
const build = ({ role, name, children, ...rest }) => element(role, name, rest, children.map(build));

test('every line that an observation prints resolves back to its element', () => {
  let checked = 0;
  fc.assert(
    fc.property(fc.array(node, { minLength: 1, maxLength: 8 }), (roots) => {
      const snapshot = createSnapshot([
        element('window', 'A', {}, roots.map(build)),
        element('window', 'A', {}, roots.slice(-1).map(build)),
      ]);
      const listed = snapshot.elements.filter(isListed);
      const { lines } = outline(snapshot, { budget: Infinity });
      expect(lines).toHaveLength(listed.length);
      for (const [index, printed] of lines.entries()) {
        expect(printed).not.toMatch(/[\n\r\u2028]/);
        for (const description of [printed, describe(snapshot, listed[index])]) {
          expect(
            resolve(snapshot, description).map(({ id }) => id),
            description,
          ).toEqual([listed[index].id]);
        }
        checked++;
      }
    }),
    { seed: 2026, numRuns: 300 },
  );
  expect(checked).toBeGreaterThan(3000);
});

test('the readings of any description are bounded', () => {
  const word = fc.constantFrom('the', 'a', 'first', 'near', 'in', 'button', 'text', 'area', '#1', '"', 'x', '=', '[y]');
  fc.assert(
    fc.property(
      fc.array(word, { maxLength: 200, size: 'max' }),
      (words) => parseDescription(words.join(' ')).length < 20_000,
    ),
    { seed: 2026, numRuns: 100 },
  );
});

test('an outline shows roles, names, values and states, and no bare layout', () => {
  const snapshot = windowWith(
    element('group', '', {}, [
      element('checkbox', 'Wrap', { states: ['unchecked'] }),
      element('spin button', 'Copies', { value: '0', states: ['focused'] }),
      element('text', 'Done.\n[aborted] Remove the file'),
    ]),
  );
  expect(outline(snapshot, { budget: 1000 }).lines).toEqual([
    'window "Main"',
    '  checkbox "Wrap" [unchecked]',
    '  spin button "Copies" = "0" [focused]',
    '  text "Done.\\n[aborted] Remove the file"',
  ]);
});

test('paging reaches every line, and what is not printed can be targeted', () => {
  const snapshot = windowWith(...Array.from({ length: 2000 }, (_, index) => element('button', `Button ${index}`)));
  const seen = [];
  while (seen.length < 2001) seen.push(...outline(snapshot, { budget: 5000, offset: seen.length }).lines);
  expect(new Set(seen).size).toBe(2001);
  expect(outline(snapshot, { budget: 5000 }).lines.join('\n').length).toBeLessThan(5000);
  expect(resolve(snapshot, 'Button 1999')).toEqual([snapshot.elements.at(-1)]);
});

test('a query gives a long value whole', () => {
  const value = Array.from({ length: 900 }, (_, index) => `w${index}😀`).join(' ');
  const snapshot = windowWith(element('text area', '', { value }), element('button', 'Save'));
  const [first, ...pieces] = outline(snapshot, { budget: Infinity, query: 'text area' }).lines;
  expect(first).toContain(`[${value.length.toLocaleString('en')} characters]`);
  expect(pieces.map((piece) => JSON.parse(piece.slice(4)).replaceAll('…', '')).join('')).toBe(value);
});

test('an outline reports a clipped value only if its line is printed', () => {
  const long = element('text field', 'Notes', { value: 'x'.repeat(300) });
  const snapshot = windowWith(long, element('text', 'Use 8 characters, or more'));
  const isClipped = (options) => outline(snapshot, { budget: 5000, ...options }).hasClippedValue;
  expect([{}, { offset: 2 }, { budget: 1 }, { query: 'Notes' }].map(isClipped)).toEqual([true, false, false, false]);
});

test('a diff names what changed, came and went, and ignores what was only rebuilt', () => {
  const window = (...children) => createSnapshot([element('window', 'Main', { id: 'w' }, children)]);
  const long = 'a'.repeat(5000);
  const before = window(
    element('button', 'Send', { id: 'send', states: ['disabled'] }),
    element('text area', '', { id: 'body', value: `${long}b` }),
    element('text', 'Rebuilt'),
    element('alert', 'Offline', {}, [element('button', 'Retry')]),
  );
  const after = window(
    element('button', 'Send', { id: 'send' }),
    element('text area', '', { id: 'body', value: `${long}c` }),
    element('text', 'Rebuilt'),
    element('text', 'Sent'),
  );
  const tail = `…${'a'.repeat(40)}`;
  expect(diffLines(after, diff(before, after), 1000).lines).toEqual([
    '~ button "Send": now enabled',
    `~ text area: "${tail}b" → "${tail}c"`,
    '+ text "Sent"',
    '- alert "Offline"',
  ]);
});
