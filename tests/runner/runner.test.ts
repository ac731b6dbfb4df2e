import { describe, expect, test, vi } from 'vitest';
import { NO_OBSERVER } from '../../src/drivers/driver.js';
import { Runner, wasRefused } from '../../src/runner/runner.js';
import {
  action,
  click,
  DESKTOP,
  failure,
  fakeDriver,
  LAUNCH,
  TERMINAL,
  type,
  useVirtualClock,
  WEB,
  withDeadline,
} from '../support/fake-driver.js';
import { element } from '../support/trees.js';

useVirtualClock();

function start(script, claim) {
  const driver = fakeDriver(script);
  const runner = new Runner(driver, claim);
  const act = (one, options) => withDeadline((deadline) => runner.act(one, deadline, options));
  return { driver, runner, act, hasSeen: (text) => runner.state.views.viewsOf(text).length > 0 };
}
const claim = (more) => ({ views: [], knownWarnings: [], ...more });
const SAVE = click('Save');
const FORM = { shows: ({ actions }) => (actions[0] ? ['After'] : ['Before', element('text field', 'Name')]) };

test.each([
  ['no_match', {}, true],
  ['ambiguous', {}, true],
  ['not_actionable', {}, true],
  ['not_actionable', { delivered: 'a click' }, false],
  ['timeout', {}, false],
])('wasRefused of %s with %j is %s', (code, data, is) => expect(wasRefused(failure(code, data))).toBe(is));

test('an observed view counts as seen', async () => {
  const { runner, hasSeen } = start(FORM);
  const snapshot = await withDeadline((deadline) => runner.observe(deadline));
  expect([snapshot.elements[1].name, hasSeen('Before')]).toEqual(['Before', true]);
});

describe('act', () => {
  test('refuses an action that the driver lacks, before any input', async () => {
    const { act, driver } = start({ supports: TERMINAL });
    const message = 'The action click is not for a terminal program.';
    await expect(act(SAVE)).rejects.toMatchObject({ code: 'unsupported', message });
    expect(driver.calls).toEqual([]);
  });

  test('records the action, the views around it and the typed text', async () => {
    const { act, runner, hasSeen } = start(FORM);
    await act(type('Name', 'Ada'));
    expect(runner.state.actions).toEqual([type('Name', 'Ada')]);
    expect(['Before', 'After', 'Ada'].map(hasSeen)).toEqual([true, true, true]);
  });

  test('a load is not input', async () => {
    const { act, hasSeen } = start(FORM);
    await act(action({ navigate: '/next' }));
    expect(['Before', 'After'].map(hasSeen)).toEqual([false, true]);
  });

  test('forgets what confirmed the previous view', async () => {
    const { act, runner } = start();
    Object.assign(runner.state, { found: ['Ready'], acceptsRedirect: true });
    await act(SAVE);
    expect(runner.state).toMatchObject({ found: [], acceptsRedirect: false });
  });

  test('adds no views under a claim', async () => {
    const { act, hasSeen } = start(FORM, claim());
    await act(SAVE);
    expect(['Before', 'After'].map(hasSeen)).toEqual([false, false]);
  });

  test.each([
    ['prepares the app under a claim', claim(), ['prepare', 'perform']],
    ['leaves that to the caller otherwise', undefined, ['perform']],
  ])('%s', async (_, given, names) => {
    const { act, driver } = start({ supports: DESKTOP }, given);
    await act(SAVE);
    expect(driver.calls).toEqual(names.map((name) => [name, SAVE]));
  });

  test('passes the observer on', async () => {
    const secret = vi.fn();
    await start().act(type('Password', 'hunter2'), { observer: { ...NO_OBSERVER, secret } });
    expect(secret.mock.calls).toEqual([['hunter2']]);
  });

  test('relaunch restarts with its command, and no exit is expected any more', async () => {
    const { act, driver, runner, hasSeen } = start({ supports: DESKTOP });
    runner.state.isExitExpected = true;
    const result = await act({ kind: 'relaunch', command: LAUNCH });
    expect(result).toMatchObject({ summary: 'Restarted the app', method: 'restart', before: { elements: [] } });
    expect(driver.calls).toEqual([['restart', LAUNCH]]);
    expect([runner.state.isExitExpected, hasSeen('Ready')]).toEqual([false, true]);
  });

  test('waits for a target that appears late', async () => {
    const { act } = start({ supports: DESKTOP, actionError: ({ ms }) => ms < 600 && failure('no_match') });
    await act(SAVE, { timeoutMs: 5000 });
    expect(performance.now()).toBe(600);
  });

  test.each([
    ['a missing target', 6, DESKTOP, failure('no_match'), 1000],
    ['a disabled target', 6, DESKTOP, failure('not_actionable'), 1000],
    ['a missing target without a timeout', 1, DESKTOP, failure('no_match'), undefined],
    ['a missing target that the driver has waited for', 1, WEB, failure('no_match'), 1000],
    ['an ambiguous target', 1, DESKTOP, failure('ambiguous'), 1000],
    ['input that was delivered', 1, DESKTOP, failure('not_actionable', { delivered: 'a click' }), 1000],
    ['an unknown outcome', 1, DESKTOP, failure('outcome_unknown'), 1000],
  ])('%s fails after try %i, and is not recorded', async (_, tries, supports, actionError, timeoutMs) => {
    const { act, driver, runner } = start({ supports, actionError });
    await expect(act(SAVE, { timeoutMs })).rejects.toBe(actionError);
    expect([driver.calls.length, runner.state.actions]).toEqual([tries, []]);
  });
});

const lateExit = (after) => ({ supports: TERMINAL, exit: ({ ms }) => (ms >= after ? { code: 1 } : undefined) });

test.each([
  ['a page', {}, undefined],
  ['a running app', { supports: DESKTOP }, undefined],
  ['an exit with code 0', { supports: DESKTOP, exit: { code: 0 } }, undefined],
  ['an exit with code 3', { supports: DESKTOP, exit: { code: 3 } }, 'app_exited'],
  ['a signal', { supports: DESKTOP, exit: { signal: 'SIGSEGV' } }, 'app_exited'],
  ['a hang', { supports: DESKTOP, hangs: true }, 'app_not_responding'],
  ['a page that is gone', { exit: { code: 0 } }, 'app_exited'],
  ['a failing exit after 0.5 s', lateExit(500), 'app_exited'],
  ['a failing exit after 0.6 s', lateExit(600), undefined],
  ['a failing exit that was expected', { ...lateExit(0), isExitExpected: true }, undefined],
])('requireNoCrash on %s', async (_, { isExitExpected, ...script }, code) => {
  const { runner } = start(script);
  runner.state.isExitExpected = isExitExpected;
  expect(await withDeadline((deadline) => runner.requireNoCrash(deadline)).catch((error) => error.code)).toBe(code);
});

test('an exit code that an assertion asked for is no crash', async () => {
  const { runner } = start(lateExit(0));
  await withDeadline((deadline) => runner.check({ kind: 'exit_code', code: 1, within: 5 }, deadline));
  await expect(withDeadline((deadline) => runner.requireNoCrash(deadline))).resolves.toBeUndefined();
});
