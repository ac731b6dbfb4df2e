import { describe, expect, test } from 'vitest';
import { differenceFrom, placeKey, ViewHistory } from '../../src/assertions/shared/view-history.js';
import { warningsIn } from '../../src/assertions/shared/warnings.js';
import { createSnapshot } from '../../src/tree/element.js';
import { HOME, view } from '../support/fake-driver.js';
import { element } from '../support/trees.js';

function historyOf(...snapshots) {
  const history = new ViewHistory();
  for (const snapshot of snapshots) history.add(snapshot);
  return history;
}
const page = (items, more) => view(items, { title: '', url: HOME, ...more });
const selected = (role, name) => element(role, name, { states: ['selected'] });
const FAILURE = { cause: 'HTTP 500', method: 'GET', pathname: '/items' };

test.each([
  ['a password field', page([element('password field', 'PIN')]), [{ kind: 'sign_in' }]],
  ['a sign-in button', page([element('button', 'Anmelden')]), [{ kind: 'sign_in' }]],
  ['a sign-in link', page([element('link', 'Sign in')]), []],
  ['a sign-in box in a footer', page([element('footer', '', {}, [element('password field')])]), []],
  ['a blocked sign-in box', page([element('password field', '', { states: ['blocked'] })]), []],
  ['a desktop dialog', view([element('dialog', 'Quit', { states: ['modal'] })]), [{ kind: 'dialog' }]],
  ["a page's dialog", page([element('dialog', 'Edit', { states: ['modal'] })]), []],
  ['a message', page(['Try again in 30 s']), [{ kind: 'message', text: 'try again in # s' }]],
  ['a lone word', page([element('button', 'Failed')]), [{ kind: 'message', text: 'failed' }]],
  ['a filter among others', page(['All', 'Failed', 'Running'].map((name) => element('button', name))), []],
  ['a long paragraph', page(['error '.repeat(25)]), []],
  ['a failed request', page([], { failures: [FAILURE] }), [{ kind: 'failed_request', ...FAILURE }]],
])('the warnings of %s', (_, snapshot, warnings) => expect(warningsIn(snapshot)).toEqual(warnings));

test.each([
  ['http://a.test/list/', 'http://a.test/list'],
  ['http://a.test/#/', 'http://a.test'],
  ['http://a.test/list#top', 'http://a.test/list'],
  ['http://a.test/#/done', 'http://a.test#/done'],
  ['http://a.test/list/?page=2', 'http://a.test/list?page=2'],
  ['*Notes', 'notes'],
  ['Notes — Edited', 'notes'],
])('the place %s is %s', (place, key) => expect(placeKey(place)).toBe(key));

describe('ViewHistory', () => {
  test.each([
    ['the four nearest', [page(['A', 'B', 'C', 'Buy milk', 'D', 'E', 'F'])], ['c', 'd', 'b', 'e']],
    ['not numbers or parts of the text', [page(['Row 12', '42', 'milk', 'Buy milk'])], ['row #']],
    ['those that also showed without it', [page(['List']), page(['List', 'Eggs', 'Buy milk'])], ['list']],
    ['from the latest view', [page(['Old', 'Buy milk']), page(['New', 'Buy milk'])], ['new']],
    [
      'the lines and fields of a page',
      [page(['Hidden', element('text field', 'Item')], { lines: ['Buy milk'] })],
      ['item'],
    ],
  ])('the neighbours are %s', (_, snapshots, neighbours) =>
    expect(historyOf(...snapshots).viewsOf('Buy milk')).toEqual([
      { place: HOME, neighbours, selected: [], warnings: [] },
    ]),
  );

  test('keeps the selection and the warnings', () => {
    const items = ['Milk', 'Offline', selected('tab', 'All'), selected('menu item', 'Edit'), selected('row', '')];
    expect(historyOf(page(items)).viewsOf('Milk')).toMatchObject([
      { selected: ['All'], warnings: [{ kind: 'message', text: 'offline' }] },
    ]);
  });

  test('gives the last three places', () => {
    const history = historyOf(...[...'abcd'].map((title) => view(['Milk'], { title })), createSnapshot([]));
    expect(history.viewsOf('Milk').map(({ place }) => place)).toEqual(['b', 'c', 'd']);
  });

  test.each([
    ['Item', 1],
    ['Password', 0],
    ['Nowhere', 0],
  ])('text typed into %s gives %i views', (target, count) => {
    const history = new ViewHistory();
    history.addInput(page([element('text field', 'Item'), element('password field', 'Password')]), [[target, 'Milk']]);
    expect(history.viewsOf('Milk')).toHaveLength(count);
  });

  test.each([
    ['299 other views', 1, (n) => `Row ${n}`, 299],
    ['300 other views', 0, (n) => `Row ${n}`, 300],
    ['300 equal views', 1, () => 'Row', 300],
    ['a huge view', 0, () => 'x'.repeat(1_500_001), 1],
  ])('after %s, %i is left of the first', (_, count, lineOf, length) => {
    const history = historyOf(page(['Milk']), ...Array.from({ length }, (_, n) => page([lineOf(n)])));
    expect(history.viewsOf('Milk')).toHaveLength(count);
  });

  test("collects links to the site's own pages", () => {
    const links = ['/about', '#/done', '#top', 'http://other.test/'].map((href) => element('link', href, { href }));
    expect([...historyOf(page(links)).linked]).toEqual(['http://app.test/about', `${HOME}#/done`]);
  });

  test('only failed requests of the first view count as failures at the start', () => {
    const history = historyOf(page(['Offline'], { failures: [FAILURE] }), page(['Ready']));
    expect(history.failuresAtStart).toEqual([{ kind: 'failed_request', ...FAILURE }]);
  });
});

test.each([
  ['half of its neighbours', {}, page(['A']), undefined],
  ['another place', {}, page(['A', 'B'], { url: `${HOME}/2` }), `it was seen in "${HOME}", and this is another view`],
  [
    'too few neighbours',
    { neighbours: ['a', 'b', 'c'] },
    page(['A']),
    'the text that was beside it is missing too ("b", "c")',
  ],
  ['no neighbours', { neighbours: [] }, page(['A']), 'the text that was beside it is missing too (there was none)'],
  ['the same tab', { selected: ['All'] }, page(['A', selected('tab', 'All')]), undefined],
  [
    'another tab',
    { selected: ['All'] },
    page(['A', 'All', selected('tab', 'Done')]),
    '"All" was selected then, and is not now',
  ],
  ['no selection', { selected: ['All'] }, page(['A', 'All']), undefined],
  ['its selected row gone', { selected: ['Milk'] }, page(['A', selected('row', 'Eggs')]), undefined],
])('differenceFrom a view with %s', (_, more, snapshot, difference) =>
  expect(differenceFrom({ place: HOME, neighbours: ['a', 'b'], selected: [], ...more }, snapshot)).toBe(difference),
);
