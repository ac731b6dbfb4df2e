// `in`, `order`, and the states of an element.
import { expect, test } from 'vitest';
import { DESKTOP, TERMINAL, useVirtualClock } from '../support/fake-driver.js';
import { element } from '../support/trees.js';
import { failed, inconclusive, PASSED, runSteps } from '../support/verdicts.js';

useVirtualClock();

const text = (name, at) => element('text', name, { at });
const row = (name, price, done) =>
  element('row', '', {}, [
    element('cell', name),
    element('cell', price),
    element('checkbox', 'Done', { states: [done ? 'checked' : 'unchecked'] }),
    element('text field', 'Note', { value: `${name} note` }),
  ]);
const section = (heading, body) => element('group', '', {}, [element('heading', heading), text(body)]);
const SHOP = {
  supports: DESKTOP,
  shows: () => [
    element('navigation', 'Main navigation', {}, [element('link', 'Cart'), text('0')]),
    element('table', 'Orders', {}, [row('Lamp', '1', true), row('Desk', '20', false)]),
    element('group', '', {}, [section('Shipping', 'Free'), section('Returns', 'Paid')]),
    element('button', 'Pay', { states: ['disabled'] }),
    element('button', 'Keep [beta]'),
  ],
};
const outcomeOf = async (script, step, claim) => (await runSteps(script, [step], claim)).outcome;

test.each([
  [{ text_visible: '1' }, 'passed'],
  [{ text_visible: { text: '1', in: 'Main navigation' } }, 'failed'],
  [{ text_visible: { text: '0', in: 'navigation' } }, 'passed'],
  [{ text_visible: { text: '20', in: 'Desk row' } }, 'passed'],
  [{ text_visible: { text: '20', in: 'Lamp' } }, 'failed'],
  [{ text_visible: { text: 'Free', in: 'Shipping' } }, 'passed'],
  [{ text_visible: { text: 'Free', in: 'Returns section' } }, 'failed'],
  [{ text_absent: { text: 'Free', in: 'Returns' } }, 'passed'],
  [{ text_absent: { text: 'Lamp', in: 'Orders' } }, 'failed'],
  [{ element_exists: { name: 'Done', state: 'checked', in: 'Lamp row' } }, 'passed'],
  [{ element_exists: { name: 'Done', state: 'checked', in: 'Desk row' } }, 'failed'],
  [{ element_absent: { name: 'Pay', in: 'Orders' } }, 'passed'],
  [{ value: { of: 'Note', in: 'Desk row', is: 'Desk note' } }, 'passed'],
  [{ count: { of: 'checkbox', in: 'Desk row', is: 1 } }, 'passed'],
  [{ element_exists: { name: 'Pay', state: 'enabled' } }, 'failed'],
  [{ element_exists: { name: 'Cart', state: 'enabled' } }, 'passed'],
  [{ element_exists: 'button "Pay" [disabled]' }, 'passed'],
  [{ element_exists: 'link "Cart" [disabled]' }, 'failed'],
  [{ element_exists: 'link "Cart" [to "/checked, disabled"]' }, 'passed'],
  [{ element_exists: 'checkbox "Done" near "Desk" [checked]' }, 'failed'],
  [{ element_exists: 'text field "Note" near "Desk" = "Desk note"' }, 'passed'],
  [{ element_exists: 'text field "Note" near "Desk" = "Desk n…"' }, 'passed'],
  [{ element_exists: 'text field "Note" near "Desk" = "Desk"' }, 'failed'],
  [{ element_exists: 'Keep [beta]' }, 'passed'],
  [{ element_absent: 'checkbox "Done" near "Desk" [checked]' }, 'passed'],
  [{ count: { of: 'checkbox "Done" [checked]', is: 1 } }, 'passed'],
])('%j has %s', async (step, outcome) => expect(await outcomeOf(SHOP, step)).toBe(outcome));

test.each([
  { text_visible: { text: 'Free' } },
  { text_absent: { text: 'Oops' } },
  { element_absent: { name: 'Oops' } },
  { value: { of: 'Note', is: '' } },
  { count: { of: 'row', is: 0 } },
  { order: { texts: ['Lamp', 'Desk'] } },
])('without its container, %j fails a scenario and proves no bug', async (step) => {
  const [[name, fields]] = Object.entries(step);
  const outcomes = ['Basket', 'row'].flatMap((container) =>
    [undefined, {}].map((claim) => outcomeOf(SHOP, { [name]: { ...fields, in: container } }, claim)),
  );
  expect(await Promise.all(outcomes)).toEqual(['failed', 'inconclusive', 'failed', 'inconclusive']);
});

test("on a page, a container's hidden labels are no text of it", async () => {
  const shows = [element('navigation', 'Main', {}, [element('button', 'Basket', { aliases: ['3'] })]), text('7')];
  const page = { shows, snapshot: { lines: ['3', '7'] } };
  const outcomes = ['3', '7', 'Basket', 'Main'].map((one) =>
    outcomeOf(page, { text_visible: { text: one, in: 'Main' } }),
  );
  expect(await Promise.all(outcomes)).toEqual(['passed', 'failed', 'failed', 'failed']);
});

test('a wrong state needs no other proof of the view, but a missing element does', async () => {
  const outcomes = [{ name: 'Pay', state: 'enabled' }, 'Refund'].map((given) =>
    outcomeOf(SHOP, { element_exists: given }, {}),
  );
  expect(await Promise.all(outcomes)).toEqual(['failed', 'inconclusive']);
});

const column = (...names) => names.map((name, index) => text(name, [0, index * 30]));

test.each([
  ['in order, with others between', { shows: column('Ann', 'Cy', 'Bo') }, PASSED],
  ['reversed', { shows: column('Bo', 'Ann') }, failed('The order is "Bo", "Ann".')],
  ['in one text', { shows: ['Bo, Ann'] }, failed('The order is "Bo", "Ann".')],
  ['after a heading that repeats one', { shows: column('Bo', 'Ann', 'Bo') }, PASSED],
  ['drawn in another order than listed', { shows: column('Bo', 'Ann').reverse() }, failed('The order is "Bo", "Ann".')],
  ['drawn in the right order only', { shows: column('Ann', 'Bo').reverse() }, PASSED],
  [
    'in two columns',
    { shows: [text('Ann', [0, 60]), text('Bo', [200, 0])] },
    inconclusive(expect.stringContaining('column by column')),
  ],
  [
    'from right to left',
    {
      shows: [
        element('text', 'Ann', { at: [200, 0], rightToLeft: true }),
        element('text', 'Bo', { at: [0, 0], rightToLeft: true }),
      ],
    },
    PASSED,
  ],
  ['sorted late', { shows: ({ ms }) => (ms < 2000 ? column('Bo', 'Ann') : column('Ann', 'Bo')) }, PASSED],
  [
    'still loading',
    { shows: column('Bo', 'Ann'), pending: 'a request is open' },
    inconclusive(expect.stringContaining('request')),
  ],
  ['with one missing', { shows: column('Ann') }, failed('"Bo" does not show.')],
  [
    'never both in view',
    { shows: column('Ann'), scrolled: [column('Bo')] },
    inconclusive(expect.stringContaining('same time')),
  ],
  ['in a terminal', { supports: TERMINAL, shows: ['Ann', 'Bo'] }, PASSED],
])('order: %s', async (_, script, result) =>
  expect(await runSteps(script, [{ order: ['Ann', 'Bo'] }])).toEqual(result),
);

test('a text that is part of another is not found inside that one', async () =>
  expect(await outcomeOf({ shows: column('Ann Lee', 'Ann') }, { order: ['Ann', 'Ann Lee'] })).toBe('failed'));

test('order needs two texts', () => expect(runSteps({}, [{ order: ['Ann'] }])).rejects.toThrow('two texts'));
