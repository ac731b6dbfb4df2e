import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Run } from '../../src/ledger/run.js';
import { Vault } from '../../src/secrets/vault.js';
import { PanicStop } from '../../src/session/panic.js';
import { Session } from '../../src/session/session.js';
import { checkClause } from '../../src/verify/checker.js';
import {
  action,
  click,
  DESKTOP,
  failure,
  fakeDriver,
  HOME,
  LAUNCH,
  TERMINAL,
  type,
  useVirtualClock,
  withDeadline,
} from '../support/fake-driver.js';
import { scratchLedger } from '../support/verdicts.js';

useVirtualClock();

const NAN = { expect: 'present', target_text: 'NaN' };
const REPLAY = { ...NAN, replay: true };
const [ADD, SUM] = [click('Add'), click('Sum')];
const BUGGY = { shows: ({ clicked }) => (clicked.includes('Sum') ? ['Total', 'NaN'] : ['Total']) };
const OTHER = 'http://app.test/other';

/** A session that has taken these actions. `null` among them adds a checkpoint. */
async function sessionAfter(script, actions = [], timeoutMs = undefined) {
  const [ledger, vault, driver, stages] = [await scratchLedger(), new Vault(() => run.scrub()), fakeDriver(script), []];
  const run = new Run(ledger, vault.redact);
  const session = new Session(driver, run, {}, vault, timeoutMs);
  const panic = new PanicStop(join(ledger.folder, 'stop'));
  await withDeadline(async (deadline) => {
    await session.runner.observe(deadline);
    for (const one of [null, ...actions]) {
      if (!one) {
        await session.addCheckpoint(deadline);
        continue;
      }
      const step = { tool: one.kind, status: 'started', acts: true };
      const call = run.put('step', step);
      await session.perform(one, step, deadline);
      run.put('step', { ...step, status: 'completed' }, call);
    }
  });
  driver.calls.length = 0;
  const check = (clause, options = {}) =>
    withDeadline((deadline) => {
      const context = { session, workspace: { panic }, deadline, enter: (stage) => stages.push(stage) };
      return checkClause(context, clause, { after: 0, until: run.count('step') + 1, ...options });
    });
  return { driver, session, panic, stages, check };
}
const scripted = ({ check }) => check.steps.map((step) => step.action);

test('a claim that ends on a server error says how to claim that error', async () => {
  const { check } = await sessionAfter({ status: 500, shows: ['Oops'] });
  expect(await check({ should: [{ text_visible: 'Total' }] })).toMatchObject({
    verdict: 'inconclusive',
    advice: [expect.stringContaining('expect_status: 500')],
  });
});

describe('a load', () => {
  test('looks twice at the current page, and repeats no action', async () => {
    const { check, driver, stages, session } = await sessionAfter({ shows: ['NaN'] }, [ADD]);
    const result = await check(NAN);
    expect(result).toMatchObject({
      verdict: 'verified',
      receipt: { method: 'fake restart', mocks_suspended: 0, mode: 'fresh_load', at_url: HOME },
      check: { method: 'load', url: HOME, should: [{ views: [{ place: HOME }] }] },
      notes: [],
    });
    expect(driver.calls).toEqual([
      ['freshStarts', { from: undefined, clearStorage: false, acts: false, mayDiscard: true }],
      ['restart', { url: HOME }],
      ['restart', { url: HOME }],
      ['release'],
    ]);
    expect(stages).toEqual(['attempt 1', 'attempt 2', 'returning']);
    expect(readFileSync(join(session.run.folder, result.receipt.screenshot), 'utf8')).toBe('start 2');
  });

  test.each([
    ['where it was found', {}, { url: OTHER }],
    ['at_url', { at_url: '/other' }, { url: HOME }],
  ])('goes to %s', async (_, more, options) => {
    const { check, driver } = await sessionAfter({});
    await check({ ...NAN, ...more }, options);
    expect(driver.calls.slice(1, -1)).toEqual(Array(2).fill(['restart', { url: OTHER }]));
  });

  test('takes the steps to the view', async () => {
    const { check, driver } = await sessionAfter(BUGGY);
    const result = await check({ ...NAN, steps: [{ click: 'Sum' }], clear_storage: true });
    expect(result).toMatchObject({
      verdict: 'verified',
      check: { steps: [{ action: SUM }], clearStorage: true },
      notes: [],
    });
    expect(driver.callsTo('freshStarts')).toEqual([{ clearStorage: true, acts: true, mayDiscard: true }]);
  });

  test('asks a desktop driver for leave, and restarts the same app', async () => {
    const { check, driver } = await sessionAfter({ supports: DESKTOP });
    expect((await check({ ...NAN, relaunch: true })).verdict).toBe('not_reproduced');
    expect(driver.calls[0]).toMatchObject(['requireRestartable', { relaunch: true }]);
    expect(driver.callsTo('restart')).toEqual([LAUNCH, LAUNCH]);
  });

  test('a text that the session saw, and that a load loses, is absent', async () => {
    const { check } = await sessionAfter(BUGGY, [SUM]);
    expect((await check({ ...NAN, expect: 'absent' })).verdict).toBe('verified');
  });

  test('a request that failed from the start is no reason for doubt', async () => {
    const { check } = await sessionAfter({
      snapshot: { failures: [{ cause: 'HTTP 404', method: 'GET', pathname: '/x' }] },
    });
    expect((await check(NAN)).verdict).toBe('not_reproduced');
  });

  test.each([
    ['no steps for a text that was always there', { shows: ['NaN'] }, NAN, []],
    ['the steps that brought a text up', BUGGY, NAN, [SUM]],
    ['no steps for a text that they never touched', { shows: ['NaN'] }, { ...NAN, expect: 'absent' }, []],
    ['no steps for a status', {}, { expect_status: 500 }, []],
  ])('stores %s', async (_, script, clause, steps) =>
    expect(scripted(await (await sessionAfter(script, [SUM])).check(clause))).toEqual(steps),
  );
});

describe('a replay', () => {
  test("repeats the session's actions, and counts only the attempts' own writes", async () => {
    const { check, driver } = await sessionAfter({ ...BUGGY, writes: ({ starts }) => [100, 1, 2][starts] }, [ADD, SUM]);
    expect(await check(REPLAY)).toMatchObject({
      verdict: 'verified',
      receipt: { writes_replayed: 6 },
      check: { method: 'replay' },
      notes: ['A replay repeats what the steps write: 6 requests this time.'],
    });
    expect(driver.callsTo('perform')).toEqual([ADD, SUM, ADD, SUM]);
    expect(driver.callsTo('freshStarts')).toMatchObject([{ from: { start: { url: HOME } }, acts: true }]);
  });

  test('on the desktop it launches as the session did, and gives no count', async () => {
    const { check, driver } = await sessionAfter({ ...BUGGY, supports: DESKTOP }, [SUM]);
    expect((await check(REPLAY)).notes).toEqual(['A replay repeats what the steps write.']);
    expect(driver.callsTo('restart')).toEqual([LAUNCH, LAUNCH]);
  });

  test('has to cause the symptom, and keeps its steps', async () => {
    const result = await (await sessionAfter({ shows: ['NaN'] }, [SUM])).check(REPLAY);
    expect([result.verdict, scripted(result)]).toEqual(['inconclusive', [SUM]]);
  });

  const GO = action({ navigate: OTHER });
  test.each([
    ['from the last checkpoint', {}, {}, [SUM], [SUM]],
    ['from a checkpoint with cookies', { storage: ({ actions }) => actions[0] && {} }, {}, [SUM], [SUM]],
    ['with steps of its own', { storage: {} }, { steps: [{ click: 'Go' }] }, [click('Go')], [click('Go')]],
    ['with at_url', {}, { at_url: '/other' }, [SUM, GO], [SUM, GO]],
  ])('%s', async (_, script, more, performed, stored) => {
    const { check, driver } = await sessionAfter(script, [ADD, null, SUM]);
    const result = await check({ ...REPLAY, ...more }, { after: 1 });
    expect(scripted(result)).toEqual(stored);
    expect(driver.callsTo('perform')).toEqual([...performed, ...performed]);
  });

  test('steps of its own begin at the latest checkpoint, even one with cookies', async () => {
    const { check } = await sessionAfter({ storage: {} }, [GO, null]);
    const result = await check({ ...REPLAY, steps: [{ click: 'Sum' }] }, { after: 1 });
    expect(result.check.start).toEqual({ url: OTHER });
  });

  test('types a secret again without storing it', async () => {
    const { check, driver } = await sessionAfter({}, [type('Password', 'hunter2')]);
    const result = await check(REPLAY);
    expect(driver.callsTo('perform')[0].text).toBe('hunter2');
    expect(scripted(result)).toEqual([type('Password', '[secret]')]);
  });

  test('needs actions, unless it is about a crash or hang', async () => {
    const { check, driver } = await sessionAfter({});
    await expect(check(REPLAY)).rejects.toThrow('There are no actions to replay.');
    expect(await check({ hang: true })).toMatchObject({ verdict: 'not_reproduced', notes: [] });
    expect(driver.callsTo('freshStarts')).toMatchObject([{ acts: true }]);
  });
});

const ONLY_VERIFIED = 'Only a replay that was verified is minimized.';

test.each([
  ['a verified replay', BUGGY, REPLAY, undefined],
  ['a replay that writes', { ...BUGGY, writes: 1 }, REPLAY, 'The steps write to the server.'],
  ['a replay that was not reproduced', {}, REPLAY, ONLY_VERIFIED],
  ['a verified load', { shows: ['NaN'] }, NAN, ONLY_VERIFIED],
])('minimize after %s', async (_, script, clause, skipped) => {
  const { check, stages } = await sessionAfter(script, [ADD, SUM]);
  const { receipt } = await check({ ...clause, minimize: true });
  expect([receipt.minimize_skipped, receipt.minimal_steps]).toEqual([skipped, skipped ? undefined : ['click "Sum"']]);
  expect(stages.includes('minimizing')).toBe(!skipped);
});

test.each([
  ['at a fresh start', { note: 'Reloaded.', isFresh: true }, 'Reloaded.', 2],
  ['elsewhere', { note: 'Left open.', isFresh: false }, 'Left open.', 1],
  [
    'not at all',
    failure('navigation_failed'),
    'The session is not back where it was: It failed with navigation_failed.',
    1,
  ],
])('the verdict stands when the session is restored %s', async (_, restored, note, checkpoints) => {
  const { check, session } = await sessionAfter({ shows: ['NaN'], restored });
  expect(await check(NAN)).toMatchObject({ verdict: 'verified', notes: [note] });
  expect(session.checkpoints).toHaveLength(checkpoints);
});

test('the verdict stands without a screenshot', async () => {
  const { check } = await sessionAfter({ shows: ['NaN'], screenshotError: failure('app_exited') });
  const { verdict, receipt } = await check(NAN);
  expect([verdict, receipt.screenshot]).toEqual(['verified', undefined]);
});

test('a check that runs out of time leaves time to restore the session', async () => {
  const { check, driver } = await sessionAfter({ restored: { note: 'Reloaded.' } });
  driver.restart = (deadline) => deadline.sleep(60_000);
  expect(await check(NAN)).toMatchObject({
    verdict: 'inconclusive',
    receipt: { reason: 'The check ran out of time.' },
    notes: ['Reloaded.'],
  });
  expect(performance.now()).toBe(44_000);
});

test.each(['restartError', 'screenshotError'])('a cancellation as %s ends it, and releases the driver', async (key) => {
  const { check, driver } = await sessionAfter({ [key]: failure('cancelled') });
  await expect(check(NAN)).rejects.toMatchObject({ code: 'cancelled' });
  expect(driver.calls.at(-1)).toEqual(['release']);
});

test.each([
  ['unsupported', { supports: TERMINAL }, undefined],
  ['session_expired', {}, 0],
  ['aborted', {}, undefined],
])('it is refused with %s before it touches the app', async (code, script, timeoutMs) => {
  const { check, driver, panic } = await sessionAfter(script, [], timeoutMs);
  if (code === 'aborted') panic.turnOn();
  await expect(check(NAN)).rejects.toMatchObject({ code });
  expect(driver.calls).toEqual([]);
});
