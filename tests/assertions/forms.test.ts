// How assertions are worded and exported.
import { expect, test } from 'vitest';
import { definitionOf, describeAssertion } from '../../src/assertions/index.js';
import * as ASSERTIONS from '../../src/assertions/table.js';

const SAMPLES = [
  ['contrast of "Total" at least 3', { of: 'Total', at_least: 3 }],
  ['clipboard "INV-17"', { text: 'INV-17' }],
  ['file "~/a.csv" contains "rent"', { path: '~/a.csv', contains: 'rent' }],
  ['response to POST "/api" is 201', { url: '/api', method: 'POST', status: 201 }],
  ['count of "row" in "Cart" at least 1 at most 2', { of: 'row', in: 'Cart', at_least: 1, at_most: 2 }],
  ['counter', { label: 'Items', number: 1, isDelta: true }],
  ['element_absent "Save"', { name: 'Save' }],
  ['element_exists "Done" checked', { name: 'Done', state: 'checked' }],
  ['exit_code 3', { code: 3 }],
  ['fully_visible "Total" in "Cart"', { of: 'Total', in: 'Cart' }],
  ['no_errors "boom"', { message: 'boom' }],
  ['order "A", "B" in "List"', { texts: ['A', 'B'], in: 'List' }],
  ['page_status is not 500', { is_not: 500 }],
  ['screenshot "home"', { name: 'home' }],
  ['still_running', { seconds: 3 }],
  ['text_absent "NaN"', { text: 'NaN' }],
  ['text_change', { text: 'Milk', to: 'gone' }],
  ['text_visible "Milk"', { text: 'Milk' }],
  ['toast', { text: 'Saved' }],
  ['url_changed', { is: true }],
  ['value of "Name" is ""', { of: 'Name', is: '' }],
  ['value of "Name" contains "Ada"', { of: 'Name', contains: 'Ada' }],
];
const kindOf = (words) => words.split(' ')[0];

test('every assertion has a sample', () =>
  expect(new Set(SAMPLES.map(([words]) => kindOf(words)))).toEqual(new Set(Object.keys(ASSERTIONS))));

test.each(SAMPLES)('%s', (words, data) => expect(describeAssertion({ kind: kindOf(words), ...data })).toBe(words));

test.each([
  [{ kind: 'response', url: '/a', status: 201, within: 0 }, '“/a” does not answer HTTP 201").toBe(201);'],
  [{ kind: 'file', path: 'a', exists: false, within: 0 }, 'the file “a” exists").toBe(true);'],
  [{ kind: 'clipboard', text: 'A', within: 0 }, 'the clipboard lacks “A”").toBe(true);'],
  [{ kind: 'no_errors', message: 'boom' }, 'the page logs “boom”").toEqual([]);'],
  [{ kind: 'still_running', seconds: 3 }, 'the page hangs").toBe(true);'],
])('the Playwright form of %j ends on its symptom', (assertion, ending) =>
  expect(definitionOf(assertion).playwright(assertion).lines.join('\n').split('"SYMPTOM: ').slice(1)).toEqual([ending]),
);
