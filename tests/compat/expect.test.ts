import { expect, test } from 'vitest';
import { compileExpect } from '../../src/compat/expect.js';

const change = (text, to) => ({ kind: 'text_change', text, to });
const counter = (number, isDelta) => ({ kind: 'counter', label: 'Items', number, isDelta });
const NO_COUNT = 'It takes a label, and a delta or a value.';
const NO_TEXT = 'It takes text, or a list of texts.';
const NO_KEY = 'The keys are count, gains, text_present, removes, text_absent, toast, url_changed.';

test.each([
  ['gains', ['Milk', 7], [change('Milk', 'appeared'), change('7', 'appeared')]],
  ['text_present', 'Milk', [change('Milk', 'appeared')]],
  ['removes', 'Milk', [change('Milk', 'gone')]],
  ['text_absent', 'Milk', [change('Milk', 'absent')]],
  ['toast', 'Saved', [{ kind: 'toast', text: 'Saved' }]],
  ['gains', [' ', {}, null], [NO_TEXT, NO_TEXT, NO_TEXT]],
  ['count', { label: 'Items', delta: '-1' }, [counter(-1, true)]],
  ['count', { label: 'Items', delta: 0, value: 5 }, [counter(0, true)]],
  ['count', { label: 'Items', delta: null, value: 0 }, [counter(0, false)]],
  ['count', { label: 'Items', value: 3 }, [counter(3, false)]],
  ['count', { label: 'Items' }, [NO_COUNT]],
  ['count', { label: ' ', delta: 1 }, [NO_COUNT]],
  ['count', null, [NO_COUNT]],
  ['url_changed', ' Yes ', [{ kind: 'url_changed', is: true }]],
  ['url_changed', false, [{ kind: 'url_changed', is: false }]],
  ['colour', 'red', [NO_KEY]],
  ['constructor', 'red', [NO_KEY]],
])('%s: %j', (key, value, compiled) =>
  expect(compileExpect({ [key]: value })).toEqual(compiled.map((one) => [key, one])),
);

test('keys keep their order', () =>
  expect(compileExpect({ toast: 'Saved', gains: 'Milk' }).map(([key]) => key)).toEqual(['toast', 'gains']));
