// The assertions about exits, hangs, statuses and logged errors.
import { expect, test } from 'vitest';
import { definitionOf } from '../../src/assertions/index.js';
import { DESKTOP, failure, TERMINAL, useVirtualClock } from '../support/fake-driver.js';
import { failed, inconclusive, PASSED, passed, runSteps } from '../support/verdicts.js';

useVirtualClock();

const from =
  (after, value) =>
  ({ ms }) =>
    ms >= after ? value : undefined;

test.each([
  [0, { code: 0 }, PASSED],
  [3, from(5000, { code: 3 }), PASSED],
  [130, { signal: 'SIGINT' }, PASSED],
  [0, { code: 1 }, failed('The program exited with code 1.')],
  [0, { signal: 'SIGSEGV' }, failed('The program ended with SIGSEGV.')],
  [0, from(6000, { code: 0 }), failed('The program is still running.')],
])('exit_code %i, case %#', async (exit_code, exit, result) =>
  expect(await runSteps({ supports: TERMINAL, exit }, [{ exit_code }])).toEqual(result),
);

test.each([
  ['a page that answers', {}, undefined, PASSED, 3000],
  ['a quick trial', {}, { quick: true }, PASSED, 300],
  ['a late hang', { hangs: from(2000, true) }, {}, 'app_not_responding', 2000],
  ['a late crash', { supports: DESKTOP, exit: from(2000, { code: 1 }) }, undefined, 'app_exited', 2000],
  ['a program that has ended', { supports: TERMINAL, exit: { code: 0 } }, undefined, 'app_exited', 3000],
])('still_running on %s', async (_, script, claim, result, ms) => {
  expect(await runSteps(script, [{ still_running: true }], claim).catch(({ code }) => code)).toEqual(result);
  expect(performance.now()).toBe(ms);
});

const exited = (data) => failure('app_exited', data);

test.each([
  ['crash', 'a segmentation fault', true, exited({ exit_signal: 'SIGSEGV' }), true],
  ['crash', 'a failing code', true, exited({ exit_code: 1 }), true],
  ['crash', 'code 0', false, exited({ exit_code: 0 }), true],
  ['crash', 'a kill', false, exited({ exit_signal: 'SIGKILL' }), true],
  ['crash', 'a hang', false, failure('app_not_responding'), true],
  ['hang', 'a hang', true, failure('app_not_responding'), true],
  ['hang', 'a hang before the fresh start', false, failure('app_not_responding'), false],
  ['hang', 'a crash', false, exited({ exit_code: 1 }), true],
  [undefined, 'a crash', true, exited({ exit_code: 1 }), true],
  [undefined, 'a hang', true, failure('app_not_responding'), true],
])('still_running of type %s fails on %s: %s', (type, _, is, error, hasStarted) =>
  expect(definitionOf({ kind: 'still_running' }).failsOn({ type }, error, hasStarted)).toBe(is),
);

test.each([
  [{ status: 500 }, failed('It answered HTTP 500.')],
  [{ status: 404 }, passed('It answered HTTP 404.')],
  [{ status: 200, redirectedTo: '/login' }, inconclusive('The page redirected to /login, which answered HTTP 200.')],
])('page_status is not 500 on %j', async (script, result) => {
  for (const claim of [undefined, {}])
    expect(await runSteps(script, [{ kind: 'page_status', is_not: 500 }], claim)).toEqual({
      ...result,
      status: script.status,
    });
});

const errors = ['Error: Order 17 failed'];
const LOGGED = failed('The page logged "Error: Order 17 failed".');

test.each([
  ['logged', { errors }, undefined, LOGGED],
  ['logged with another number', { errors: ['Order 170 failed'] }, undefined, PASSED],
  ['logged after 3 s', { errors: from(3000, errors) }, {}, LOGGED],
  ['logged after 4 s', { errors: from(4000, errors) }, {}, PASSED],
  ['logged after 4 s by a busy page', { errors: from(4000, errors), pending: 'a timer' }, {}, LOGGED],
  ['logged too late for a quick trial', { errors: from(1000, errors) }, { quick: true }, PASSED],
  ['logged by the steps', { errors }, { counts: [0, 1] }, LOGGED],
  [
    'logged before the steps',
    { errors },
    { counts: [1] },
    { ...inconclusive(expect.stringContaining('already present')), failedBefore: true },
  ],
  ['in a full log', { errors, dropped: 1 }, {}, LOGGED],
  ['not in a full log', { dropped: 1 }, {}, inconclusive('The page logged too many errors to keep.')],
  [
    'not logged after a redirect',
    { redirectedTo: '/login' },
    {},
    inconclusive('It was not logged, but the page redirected to /login.'),
  ],
  [
    'not logged by a busy page',
    { pending: 'a request is open' },
    {},
    inconclusive('It was not logged, but a request is open.'),
  ],
])('no_errors, with the error %s', async (_, script, claim, result) =>
  expect(await runSteps(script, [{ kind: 'no_errors', message: 'order 17 failed' }], claim)).toEqual(result),
);

const remark = { text: 'cache is cold', isError: false };

test.each([
  [true, { errors: [remark], dropped: 5 }, PASSED],
  [true, { errors: [remark, 'KeyError: 3'] }, failed('The app logged "KeyError: 3".')],
  ['cache is cold', { errors: [remark] }, failed('The app logged "cache is cold".')],
  ['cache is cold', { errors: ['KeyError: 3'] }, PASSED],
  [{ within: 0 }, { errors: from(1000, ['KeyError: 3']) }, PASSED],
  [true, { logGap: 'It has no log.' }, inconclusive('It has no log.')],
  [true, { logGap: 'Some is lost.', errors: ['KeyError: 3'] }, failed('The app logged "KeyError: 3".')],
])('no_errors: %j on a desktop, case %#', async (no_errors, script, result) =>
  expect(await runSteps({ supports: DESKTOP, ...script }, [{ no_errors }])).toEqual(result),
);
