import { expect, test } from 'vitest';
import { History } from '../../src/session/history.js';
import { click, fakeDriver, view } from '../support/fake-driver.js';

function historyOf(actions, elements) {
  const history = new History(fakeDriver());
  const page = view(Array.from({ length: elements - 1 }, (_, index) => `Row ${index}`));
  for (let call = 1; call <= actions; call++)
    history.add(history.begin(click('Next'), call), { before: page, after: page });
  return history;
}
const withSnapshots = (entries) => entries.filter(({ after }) => after).map(({ call }) => call);

test('older snapshots come back whole, and the oldest are dropped', () => {
  const history = historyOf(18, 5000);
  expect(withSnapshots(history.entries)).toEqual([17, 18]);
  const entries = history.all().slice(0, 4);
  expect([entries.length, withSnapshots(entries)]).toEqual([4, [3, 4]]);
  const { windows, elements } = entries[2].after;
  expect([elements[7].name, elements[7].parent === windows[0], elements[7].states]).toEqual(['Row 6', true, new Set()]);
});

test('of a huge page, only the last action keeps its snapshots', () =>
  expect(withSnapshots(historyOf(3, 11_000).all())).toEqual([3]));

test('a long session keeps its first and its last actions', () => {
  const calls = historyOf(1100, 1).entries.map(({ call }) => call);
  expect([calls.length, calls[0], calls.at(-1)]).toEqual([1000, 1, 1100]);
});
