// Compiles the keys of test_action's `expect` to assertions.
import type { Assertion } from '../assertions/index.js';
import { fold } from '../tree/text.js';

export const EXPECT_VERDICTS = { passed: 'MATCH', failed: 'SURPRISE', inconclusive: 'UNCHECKED' } as const;

/** A string says why the value cannot be checked. */
type Compile = (value: unknown) => (Assertion | string)[];

const eachText =
  (assertionOf: (text: string) => Assertion): Compile =>
  (value) =>
    [value].flat().map((text) => {
      const isText = (typeof text === 'string' || typeof text === 'number') && fold(String(text));
      return isText ? assertionOf(String(text)) : 'It takes text, or a list of texts.';
    });

const KEYS: Record<string, Compile> = {
  count(given) {
    const { label, delta, value } = (given ?? {}) as Record<string, unknown>;
    const number = Number(delta ?? value ?? Number.NaN);
    if (typeof label !== 'string' || !fold(label) || Number.isNaN(number))
      return ['It takes a label, and a delta or a value.'];
    return [{ kind: 'counter', label, number, isDelta: delta !== undefined && delta !== null }];
  },
  gains: eachText((text) => ({ kind: 'text_change', text, to: 'appeared' })),
  text_present: eachText((text) => ({ kind: 'text_change', text, to: 'appeared' })),
  removes: eachText((text) => ({ kind: 'text_change', text, to: 'gone' })),
  text_absent: eachText((text) => ({ kind: 'text_change', text, to: 'absent' })),
  toast: eachText((text) => ({ kind: 'toast', text })),
  url_changed: (value) => [{ kind: 'url_changed', is: /^(?:true|1|yes|y)$/i.test(String(value).trim()) }],
};

export const compileExpect = (expect: Record<string, unknown>): [key: string, Assertion | string][] =>
  Object.entries(expect).flatMap(([key, value]) => {
    const compiled = (Object.hasOwn(KEYS, key) && KEYS[key]?.(value)) || [
      `The keys are ${Object.keys(KEYS).join(', ')}.`,
    ];
    return compiled.map((assertion): [string, Assertion | string] => [key, assertion]);
  });
