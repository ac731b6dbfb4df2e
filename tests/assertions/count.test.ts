import { describe, expect, test } from 'vitest';
import { TERMINAL, useVirtualClock } from '../support/fake-driver.js';
import { element } from '../support/trees.js';
import { failed, inconclusive, PASSED, runSteps } from '../support/verdicts.js';

useVirtualClock();

const items = (...names) => names.map((name) => element('list item', name, { id: name }));
const list = (name, ...names) => element('list', name, {}, items(...names));
const SHOP = {
  shows: () => [
    list('Cart', 'Lamp', 'Desk'),
    list('Wishes', 'Sofa'),
    list('Orders'),
    element('button', 'Add list item'),
  ],
};
const count = (script, fields) => runSteps(script, [{ count: fields }]);

test.each([
  [{ of: 'list item', is: 3 }, PASSED],
  [{ of: 'list item', is: 4 }, failed('"list item" matches 3 elements.')],
  [{ of: 'list item', is: 2 }, failed('"list item" matches 3 elements.')],
  [{ of: 'list item', in: 'Cart', is: 2 }, PASSED],
  [{ of: 'list item', in: 'Cart', at_least: 2 }, PASSED],
  [{ of: 'list item', in: 'Cart', at_least: 3 }, failed('"list item in Cart" matches 2 elements.')],
  [{ of: 'list item', in: 'Cart', at_least: 1, at_most: 2 }, PASSED],
  [{ of: 'list item', in: 'Cart', at_most: 1 }, failed('"list item in Cart" matches 2 elements.')],
  [{ of: 'list item', in: 'Orders', is: 0 }, PASSED],
  [
    { of: 'list item', in: 'Returns', is: 0 },
    { ...failed('No container matches "Returns".'), code: 'no_match' },
  ],
  [
    { of: 'list item', in: 'list', is: 3 },
    { ...failed('The container "list" matches 3 elements.'), code: 'ambiguous' },
  ],
  [{ of: 'Add', is: 0 }, PASSED],
  [{ of: 'list items', in: 'Cart', is: 2 }, PASSED],
  [{ of: 'list items', is: 0 }, failed('"list items" matches 3 elements.')],
  [{ of: 'Lamps', is: 0 }, PASSED],
])('count %j', async (fields, result) => expect(await count(SHOP, fields)).toEqual(result));

test('it waits for the count, and does not take one that a loading list passes through', async () => {
  const loading = {
    shows: ({ ms }) => items(...['a', 'b', 'c'].slice(0, 1 + Math.floor(ms / 1000))),
    pending: ({ ms }) => (ms < 2000 ? 'a request has not been answered' : undefined),
  };
  expect(await count(loading, { of: 'list item', is: 2 })).toEqual(failed('"list item" matches 3 elements.'));
  expect(await count(loading, { of: 'list item', at_least: 3 })).toEqual(PASSED);
});

describe.each([
  ['not all could be read', { snapshot: { gaps: ['A frame is missing.'] } }],
  ['scrolling brings up others', { scrolled: [items('b', 'c')] }],
  ['the page is too long', { unscrolled: 'the page is too long' }],
  [
    'more lie behind a dialog',
    { shows: () => [...items('a', 'b'), element('list item', 'c', { states: ['blocked'] })] },
  ],
])('when %s', (doubt, script) => {
  const app = { shows: () => items('a', 'b'), ...script };
  test.each([
    [{ is: 2 }, inconclusive(expect.stringContaining(doubt))],
    [{ is: 3 }, inconclusive(expect.stringContaining(doubt))],
    [{ at_least: 2 }, PASSED],
    [{ at_most: 1 }, failed('"list item" matches 2 elements.')],
  ])('%j', async (bounds, result) => expect(await count(app, { of: 'list item', ...bounds })).toEqual(result));
});

test('a blank cell is not counted, and a row is by its content', async () => {
  const row = (name) =>
    element('row', '', { id: name }, [
      element('cell', name, { id: `${name} 1` }),
      element('cell', '', { id: `${name} 2` }),
    ]);
  const table = { shows: () => [row('Home'), row('Groceries')] };
  expect([await count(table, { of: 'cell', is: 2 }), await count(table, { of: 'rows', is: 2 })]).toEqual([
    PASSED,
    PASSED,
  ]);
});

test('a count of 0 on an error page is inconclusive', async () =>
  expect(await count({ status: 500 }, { of: 'row', is: 0 })).toEqual(
    inconclusive(expect.stringContaining('HTTP 500')),
  ));

test.each([
  [{}, {}, 'takes is, or at_least or at_most'],
  [{}, { is: 1, at_most: 2 }, 'takes is, or at_least or at_most'],
  [{}, { at_least: 3, at_most: 2 }, 'is less than at_least'],
  [{ supports: TERMINAL }, { is: 1 }, 'is not for a terminal program'],
])('a malformed count is refused: %#', async (script, bounds, cause) => {
  await expect(async () => count(script, { of: 'row', ...bounds })).rejects.toThrow(cause);
});
