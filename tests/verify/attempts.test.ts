// One attempt, the verdict on two, and minimizing.
import { describe, expect, test } from 'vitest';
import { attempt } from '../../src/verify/attempt.js';
import { minimize } from '../../src/verify/minimize.js';
import { reproduce } from '../../src/verify/reproduce.js';
import {
  click,
  DESKTOP,
  failure,
  fakeDriver,
  HOME,
  useVirtualClock,
  WEB,
  withDeadline,
} from '../support/fake-driver.js';
import { element } from '../support/trees.js';
import { failed, inconclusive, PASSED, planFor } from '../support/verdicts.js';

useVirtualClock();

const NAN = { expect: 'present', target_text: 'NaN' };
const STEPS = [click('Add'), click('Sum')];
const LOG = ['click "Add"', 'click "Sum"'];
const afterSum =
  (value) =>
  ({ clicked }) =>
    clicked.includes('Sum') ? value : undefined;

describe('attempt', () => {
  const run = (script, plan, ms) => withDeadline((deadline) => attempt(fakeDriver(script), plan, deadline), ms);

  test('restarts at the start, then takes the steps in order', async () => {
    const driver = fakeDriver({ shows: afterSum(['NaN']), writes: 1 });
    const result = await withDeadline((deadline) =>
      attempt(driver, { ...planFor(NAN, STEPS), start: { url: HOME } }, deadline),
    );
    expect(result).toMatchObject({ outcome: 'failed', failedBefore: false, diverged: false, log: LOG, writes: 2 });
    expect(driver.calls).toEqual([['restart', { url: HOME }], ...STEPS.map((step) => ['perform', step])]);
  });

  const crashes = { supports: DESKTOP, exit: afterSum({ signal: 'SIGSEGV' }) };
  const refuses = { actionError: ({ actions }) => actions[0] && failure('no_match', {}, 'No Sum.\nThere is Add.') };
  const diverged = (cause, code) => ({
    ...inconclusive(`Step 2 (click "Sum") could not be repeated: ${cause}`),
    diverged: true,
    log: [LOG[0], `${LOG[1]}: ${code}`],
  });

  test.each([
    ['no symptom', {}, NAN, { ...PASSED, log: LOG, writes: 0 }],
    ['no request log', { supports: DESKTOP }, NAN, { ...PASSED, writes: undefined }],
    ['a symptom from the start', { shows: ['NaN'] }, NAN, { outcome: 'inconclusive', failedBefore: true }],
    [
      'an error from the steps',
      { errors: afterSum(['boom']) },
      { error_text: 'boom' },
      failed('The page logged "boom".'),
    ],
    [
      'an error from the start',
      { errors: ['boom'] },
      { error_text: 'boom' },
      { outcome: 'inconclusive', failedBefore: true },
    ],
    ['a missing target', refuses, NAN, diverged('No Sum.', 'no_match')],
    [
      'the crash that is claimed',
      crashes,
      { crash: true },
      { ...failed('The program has ended with SIGSEGV.'), diverged: false },
    ],
    ['a crash that is not claimed', crashes, NAN, diverged('The program has ended with SIGSEGV.', 'app_exited')],
    ['the hang that is claimed', { hangs: afterSum(true) }, { hang: true }, { outcome: 'failed' }],
    ['a hang after the steps', { hangs: ({ ms }) => ms > 1000 }, { hang: true }, { outcome: 'failed', log: LOG }],
    [
      'a hang before the restart',
      { restartError: failure('app_not_responding') },
      { hang: true },
      { outcome: 'inconclusive', diverged: false, log: [] },
    ],
    ["a driver's own timeout", { restartError: failure('timeout') }, NAN, inconclusive('It failed with timeout.')],
    ['an internal error', { restartError: new Error('oops') }, NAN, inconclusive('Internal error in Argus: oops')],
  ])('with %s', async (_, script, clause, result) =>
    expect(await run(script, planFor(clause, STEPS))).toMatchObject(result),
  );

  test('steps that only lead to the view need not cause the symptom', async () =>
    expect(await run({ shows: ['NaN'] }, { ...planFor(NAN, STEPS), needsCause: false })).toMatchObject({
      outcome: 'failed',
    }));

  const total = (value) => ['Order', element('text field', 'Total', { value })];

  test('a text that a field held from the start is not caused by the steps', async () =>
    expect(await run({ shows: () => total('NaN') }, planFor(NAN, STEPS))).toMatchObject({
      outcome: 'inconclusive',
      failedBefore: true,
    }));

  test('a text that the steps remove from a field is caused to be absent', async () => {
    const plan = planFor({ expect: 'absent', target_text: '42' }, STEPS);
    plan.should[0].views = [{ place: HOME, neighbours: ['order'], selected: [], warnings: [] }];
    const shows = ({ clicked }) => total(clicked.includes('Sum') ? '' : '42');
    expect(await run({ shows }, plan)).toMatchObject({ outcome: 'failed', failedBefore: false });
  });

  test('does not read an app that is about to be relaunched', async () => {
    const script = { supports: DESKTOP, exit: ({ starts }) => (starts === 1 ? { code: 0 } : undefined) };
    expect(await run(script, planFor(NAN, [{ kind: 'relaunch' }]))).toMatchObject({
      ...PASSED,
      log: ['quit the app and launch it again'],
    });
  });

  test('says when the time is up', async () =>
    expect(await run({}, planFor(NAN), 1000)).toMatchObject(inconclusive('The check ran out of time.')));

  test('passes a cancellation on', () =>
    expect(run({ actionError: failure('cancelled') }, planFor(NAN, STEPS))).rejects.toMatchObject({
      code: 'cancelled',
    }));
});

describe('reproduce', () => {
  const run = (script, plan, options) =>
    withDeadline(async (deadline) => reproduce(plan, await fakeDriver(script).freshStarts(), deadline, options));
  const VIEWS = { bug: ['NaN'], fine: ['Ready'], unclear: ['Loading'] };

  test.each([
    ['bug', 'bug', 'verified', '2/2', true, [true, true], 2],
    ['bug', 'fine', 'intermittent', '1/2', false, [true, false], 1],
    ['fine', 'bug', 'intermittent', '1/2', false, [false, true], 2],
    ['fine', 'fine', 'not_reproduced', '0/2', false, [false, false], 2],
    ['bug', 'unclear', 'inconclusive', '1/2', null, [true, null], 1],
    ['fine', 'unclear', 'inconclusive', '0/2', null, [false, null], 2],
    ['unclear', 'bug', 'inconclusive', '0/1', null, [null], 1],
  ])('%s, then %s is %s', async (first, second, verdict, runs, reproduced, observed_present, pictured) => {
    const numbers = [];
    const result = await run({ showsPerStart: [VIEWS[first], VIEWS[second]] }, planFor(NAN), {
      onAttempt: (number) => numbers.push(number),
      cameraFor: (driver) => ({ finish: async () => ({ screenshot: `${driver.restarts}.png` }) }),
    });
    const reason = verdict === 'inconclusive' ? '"NaN" was not seen, but there is the message "loading".' : undefined;
    const hasShown = verdict === 'verified' || verdict === 'intermittent';
    expect({ verdict: result.verdict, receipt: result.receipt }).toEqual({
      verdict,
      receipt: {
        ...NAN,
        ...(hasShown && { basis: 'static', actual: 'It shows.' }),
        expected: '"NaN" does not show.',
        ended_at: HOME,
        attempted: true,
        mode: 'fresh_load',
        flaky: verdict === 'intermittent',
        runs,
        reproduced,
        observed_present,
        reason,
        screenshot: `${pictured}.png`,
      },
    });
    expect(numbers).toEqual([1, 2].slice(0, observed_present.length));
  });

  test('a row that the first attempt added behind a dialog, beside its twin, makes no failure intermittent', async () => {
    const shows = ({ starts, clicked }) => {
      if (clicked.length === 1) return [element('dialog', 'New event', { states: new Set(['modal']) })];
      const rows = Array(starts + clicked.length / 2).fill('Party');
      return rows.length === 3 ? [...rows, 'NaN'] : rows;
    };
    const plan = planFor({ should: [{ text_absent: 'NaN' }] }, STEPS);
    expect((await run({ shows, supports: DESKTOP }, plan)).verdict).toBe('inconclusive');
  });

  test('keeps the first screenshot if the second cannot be taken', async () => {
    const cameraFor = (driver) => ({ finish: async () => (driver.restarts === 1 ? { screenshot: '1.png' } : {}) });
    expect((await run({ shows: ['NaN'] }, planFor(NAN), { cameraFor })).receipt.screenshot).toBe('1.png');
  });

  test.each([
    [
      'reproduces',
      { shows: afterSum(['NaN']) },
      { mode: 'replay', steps: 2, step_log: LOG, diverged: false, symptom_before: false, symptom_after: true },
    ],
    ['does not reproduce', {}, { symptom_after: false, writes_replayed: 0 }],
    ['had the symptom before', { shows: ['NaN'] }, { symptom_before: true, symptom_after: null }],
    [
      'leaves its symptom behind',
      { shows: ({ starts, actions }) => [starts > 1 || actions[0] ? 'NaN' : 'Ready'] },
      { runs: '1/2', symptom_before: false },
    ],
    ['diverges', { actionError: failure('no_match') }, { diverged: true, step_log: ['click "Add": no_match'] }],
    ['writes 2 times, then 4', { writes: ({ starts }) => starts }, { writes_replayed: 6 }],
    ['has no request log', { supports: DESKTOP }, { writes_replayed: null }],
  ])('the receipt of a replay that %s', async (_, script, receipt) =>
    expect((await run(script, planFor(NAN, STEPS))).receipt).toMatchObject(receipt),
  );

  test.each([
    [
      { expect_status: 500 },
      { status: ({ starts }) => (starts === 1 ? 500 : 200) },
      { expect_status: 500, observed_statuses: [500, 200] },
    ],
    [{ expect_status: 500 }, { restartError: failure('navigation_failed') }, { observed_statuses: [null] }],
    [
      { expect: 'absent', target_text: 'Milk', anchor_text: 'Ready' },
      {},
      { expect: 'absent', observed_present: [false, false], runs: '2/2' },
    ],
    [{ error_text: 'boom' }, { errors: ['boom'] }, { expect: 'logged as an error', target_text: 'boom' }],
    [{ hang: true }, {}, { expect: 'hang', target_text: undefined }],
  ])('the receipt names the symptom of %j', async (clause, script, receipt) =>
    expect((await run(script, planFor(clause))).receipt).toMatchObject(receipt),
  );
});

describe('minimize', () => {
  async function run(names, hasBug, ms) {
    const driver = fakeDriver({ shows: (app) => (hasBug(app.clicked.join(''), app) ? ['NaN'] : ['Ready']) });
    const plan = planFor(NAN, [...names].map(click));
    const result = await withDeadline(
      async (deadline) => minimize(plan, await driver.freshStarts(), WEB, deadline),
      ms,
    );
    return { ...result, starts: driver.restarts };
  }
  const left = (names, dropped) => ({
    minimal_count: names.length,
    minimal_steps: [...names].map((name) => `click "${name}"`),
    dropped: planFor(NAN, [...dropped].map(click)).steps,
  });

  test.each([
    ['drops single steps', 'abcd', /b.*d/, 'bd', 'ac', 5],
    ['drops a pair that only goes together', 'a()b', /^a(\(\))?b$/, 'ab', '()', 7],
    ['keeps one step at least', 'abc', /./, 'a', 'bc', 3],
    ['confirms nothing if all are needed', 'ab', /ab/, 'ab', '', 2],
    ['has nothing to try with one step', 'a', /a/, 'a', '', 0],
  ])('%s', async (_, names, bug, minimal, dropped, starts) =>
    expect(await run(names, (clicked) => bug.test(clicked))).toEqual({ ...left(minimal, dropped), starts }),
  );

  test('trials do not wait for late content', async () => {
    await run('ab', (clicked) => clicked === 'ab');
    expect(performance.now()).toBe(0);
  });

  test('stops after 40 trials', async () =>
    expect(await run(`${'a'.repeat(44)}z`, (clicked) => clicked.endsWith('z'))).toEqual({
      ...left('aaaaaz', 'a'.repeat(39)),
      minimize_skipped: 'There was no time to try without the first 5 steps.',
      starts: 41,
    }));

  test('leaves time to confirm', async () =>
    expect(await run('abc', Boolean, 15_000)).toEqual({
      ...left('abc', ''),
      minimize_skipped: 'There was no time to try without the first 3 steps.',
      starts: 0,
    }));

  test('gives up steps that fail only in a quick trial', async () =>
    expect(await run('ab', (clicked, { starts }) => clicked && starts === 1)).toEqual({
      minimize_skipped: 'The shorter steps did not reproduce it when they were checked in full.',
      starts: 2,
    }));

  test('confirms with the full wait for late content', async () => {
    const driver = fakeDriver({
      shows: ({ actions, starts, ms }) => [actions[0] && (starts === 1 || ms >= 2000) ? 'NaN' : 'Ready'],
    });
    const starts = await driver.freshStarts();
    expect(await withDeadline((deadline) => minimize(planFor(NAN, STEPS), starts, WEB, deadline))).toEqual(
      left(['Add'], ['Sum']),
    );
  });

  test('keeps a step without which the trial is inconclusive', async () => {
    const driver = fakeDriver({ shows: ({ actions }) => [['Ready'], ['Loading'], ['NaN']][actions.length] });
    const starts = await driver.freshStarts();
    expect(await withDeadline((deadline) => minimize(planFor(NAN, STEPS), starts, WEB, deadline))).toEqual(
      left(['Add', 'Sum'], []),
    );
  });
});
