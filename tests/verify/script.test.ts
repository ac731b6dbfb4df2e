import { afterEach, expect, test, vi } from 'vitest';
import { checkpointFor, scriptFrom, secretsOf, setupIn, withSecrets } from '../../src/verify/script.js';
import { action, click, type } from '../support/fake-driver.js';

afterEach(() => vi.unstubAllEnvs());

const done = { tool: 'click_what', acts: true, status: 'completed', action: click('Save') };
const STEPS = {
  click: done,
  look: { tool: 'observe', acts: false, status: 'completed' },
  refused: { ...done, status: 'error', error_code: 'no_match' },
  delivered: { ...done, status: 'error', delivered: 'a click' },
  unknown: { ...done, status: 'error', error_code: 'outcome_unknown' },
  unfinished: { ...done, status: 'started' },
  relaunch: { ...done, action: { kind: 'relaunch' } },
  setup: { tool: 'storage_set', acts: true, status: 'completed', isSetup: true },
  failedSetup: { tool: 'eval_js', acts: true, status: 'error', isSetup: true },
};
const stepsOf = (names) => names.split(' ').map((name) => STEPS[name]);

test.each([
  ['click click click', 0, 0],
  ['click click click', 2, 2],
  ['look click click', 0, 1],
  ['refused relaunch click', 0, 2],
  ['click setup click', 0, 2],
  ['click failedSetup click', 0, 0],
  ['look look look', 0, 3],
])('of "%s" after call %i, a replay begins after call %i', (names, after, afterCall) => {
  const checkpoints = [0, 1, 2, 3, 4].map((call) => ({ afterCall: call }));
  expect(checkpointFor(checkpoints, stepsOf(names), { after, until: 4 })).toEqual({ afterCall });
});

test('a resumed session begins at its first checkpoint, though that is later', () =>
  expect(checkpointFor([{ afterCall: 2 }, { afterCall: 3 }], stepsOf('click click'), { after: 0, until: 4 })).toEqual({
    afterCall: 2,
  }));

test.each([
  ['click click click click', 1, 4, [2, 3], []],
  ['look refused delivered unknown unfinished', 0, 6, [3, 4, 5], []],
  ['setup setup failedSetup click', 2, 5, [4], ['storage_set']],
  ['click look setup', 0, 2, [1], []],
])('the script of "%s" between calls %i and %i', (names, afterCall, until, calls, setup) => {
  expect(scriptFrom(stepsOf(names), { after: afterCall, until })).toEqual(
    calls.map((call) => ({ action: done.action, call })),
  );
  expect(setupIn(stepsOf(names), until)).toEqual(setup);
});

const actionsOf = (...args) => withSecrets(...args).map((step) => step.action);

const SIGN_IN = [
  { action: type('Password', '[secret]\n'), call: 1 },
  { action: click('Next') },
  { action: action({ navigate: '/?a=[secret]&b=[secret]' }), call: 3 },
];

test('secrets come from the environment, in order', () => {
  for (const [index, value] of ['$&', '', 'c'].entries()) vi.stubEnv(`ARGUS_INPUT_${index + 1}`, value);
  expect(actionsOf(SIGN_IN)).toEqual([type('Password', '$&\n'), click('Next'), action({ navigate: '/?a=&b=c' })]);
});

test('a secret that the session knows keeps its number', () => {
  const known = new Map([[1, type('Password', 'hunter2\n')]]);
  expect(actionsOf(SIGN_IN.slice(0, 1), known)).toEqual([known.get(1)]);
  expect(() => actionsOf(SIGN_IN, known)).toThrow('It needs ARGUS_INPUT_2 in the environment.');
});

test.each([
  [
    'all',
    [
      [1, type('Password', 'a\nb\n')],
      [3, action({ navigate: '/?a=1&b=2' })],
    ],
    ['a\nb', '1', '2'],
  ],
  ['none', [], [undefined, undefined, undefined]],
  [
    'other actions',
    [
      [1, click('Next')],
      [3, action({ navigate: '/' })],
    ],
    [undefined, undefined, undefined],
  ],
])('secretsOf, where the session knows %s', (_, known, secrets) =>
  expect(secretsOf(SIGN_IN, new Map(known))).toEqual(secrets),
);
