import { z } from 'zod';
import { definitionOf } from '../actions/index.js';
import { sentenceOf } from '../assertions/index.js';
import { inconclusive, type Result } from '../assertions/shared/definition.js';
import { compileExpect, EXPECT_VERDICTS } from '../compat/expect.js';
import { isActionStep } from '../ledger/receipts.js';
import { wasRefused } from '../runner/runner.js';
import { parseShould } from '../runner/written-steps.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { writeStep } from '../steps/syntax.js';
import { ArgusError } from '../system/errors.js';
import { choice } from '../system/lenient.js';
import { quote } from '../tree/text.js';
import { checkClause } from '../verify/checker.js';
import { bounded, description, listing, STEP_LIST } from './arguments.js';
import { stepGuard } from './steps/guard.js';
import { defineTool, sessionTool } from './tool.js';
import { actionView, observationView } from './views.js';

const LATE_RESULT_MS = 2000;
const [TEXT, NUMBER] = [{ type: 'string' }, { type: 'number' }];
const EXPECT_KEYS = {
  ...Object.fromEntries(['gains', 'removes', 'text_present', 'text_absent', 'toast'].map((key) => [key, TEXT])),
  url_changed: { type: 'boolean' },
  count: { type: 'object', properties: { label: TEXT, delta: NUMBER, value: NUMBER } },
  should: STEP_LIST,
};

const testAction = defineTool({
  ...sessionTool,
  name: 'test_action',
  title: 'Click and check',
  description:
    'Clicks target and checks each key of expect as MATCH, SURPRISE or UNCHECKED. should takes assertions, as in run_steps. expectation is only a note.',
  reach: 'input',
  input: z.object({
    target: description,
    expectation: z.string().max(2000).optional(),
    expect: listing(EXPECT_KEYS).default({}),
    accept_dialog: z.boolean().optional(),
  }),
  async handler({ target, expect, accept_dialog: acceptDialog }, { session, step, deadline }) {
    const { should: written = [], ...keys } = expect;
    const expected = compileExpect(keys);
    const should = parseShould([written].flat(), session.driver.supports);
    const change = await session.perform(
      { kind: 'click', target, button: 'left', count: 1, acceptDialog },
      step,
      deadline,
    );
    const results: Result[] = [];
    for (const end = performance.now() + LATE_RESULT_MS; ; ) {
      for (const [index, [, assertion]] of expected.entries()) {
        if (typeof assertion === 'string') results[index] = inconclusive(assertion);
        // A message that came and went has still come.
        else if (assertion.kind !== 'toast' || results[index]?.outcome !== 'passed')
          results[index] = await session.runner.check(assertion, deadline, { change });
      }
      if (performance.now() >= end || results.every(({ outcome }) => outcome !== 'failed')) break;
      await deadline.sleep(100);
      change.after = await session.runner.observe(deadline);
    }
    for (const assertion of should) {
      const { outcome, message } = await session.runner.check(assertion, deadline).catch((error: unknown) => {
        if (!wasRefused(error)) throw error;
        return inconclusive(error.message);
      });
      results.push({ outcome, message: message ?? `${sentenceOf(assertion)}.` });
    }
    if (should.length > 0) change.after = await session.runner.observe(deadline);
    const checks = results.map(({ outcome, message }, index) => ({
      key: expected[index]?.[0] ?? 'should',
      verdict: EXPECT_VERDICTS[outcome],
      detail: message,
    }));
    change.notes.unshift(...checks.map(({ key, verdict, detail }) => `${verdict} ${key}: ${detail}`));
    if (checks.length === 0) change.notes.unshift('Nothing was checked, as `expect` is empty.');
    change.notes.push(...(session.driver.requestNotes?.() ?? []));
    const view = actionView(change, step);
    return { ...view, data: { ...view.data, checks } };
  },
});

const verifyPersistence = defineTool({
  ...sessionTool,
  name: 'verify_persistence',
  title: 'Does it persist?',
  description:
    'Reloads the page or relaunches the app, twice, and compares with the CORRECT state that you expect: MATCH, MISMATCH or INCONCLUSIVE. Use it after a save or delete. should and steps, as in record_bug, may replace expect.',
  reach: 'lifecycle',
  restarts: true,
  input: z.object({
    expect: choice(['present', 'absent']),
    target_text: z.string().max(2000),
    after_url: z.string().max(8000).optional(),
    clear_storage: z.boolean().default(false),
    expect_status: z.int().min(100).max(599).optional(),
    anchor_text: z.string().max(2000).optional(),
    relaunch: z.boolean().optional(),
    steps: bounded(z.array(z.unknown()))
      .meta({ items: { type: 'object' } })
      .optional(),
    should: bounded(z.array(z.unknown()))
      .meta({ items: { type: 'object' } })
      .optional(),
  }),
  withSteps: ['steps', 'should'],
  implied: ({ expect_status, should }) =>
    expect_status || should ? { expect: 'present', target_text: '' } : undefined,
  async handler({ expect, target_text, expect_status, should, ...how }, context) {
    const { session, step, deadline } = context;
    const { run, driver } = session;
    // Absence needs the stricter proof, so absence is what is checked, whichever is expected.
    const asked = should ? { should } : expect_status ? { expect_status } : { expect: 'absent', target_text };
    if (should && (target_text || expect_status))
      throw new ArgusError('invalid_argument', '`should` replaces target_text and expect_status.', 'Give one of them.');
    const { url } = driver;
    const span = { after: run.all('finding').at(-1)?.call ?? 0, until: run.count('step') };
    const { verdict, receipt, notes, check } = await checkClause(
      { ...context, guard: stepGuard(context) },
      { ...asked, ...how },
      { ...span, restarts: true },
    );
    if (!how.clear_storage) step.action = driver.supports.urls ? { kind: 'navigate', url } : { kind: 'relaunch' };

    const holds = verdict === 'inconclusive' ? null : verdict === 'verified';
    const matches =
      holds === null
        ? null
        : verdict !== 'intermittent' && holds === (!should && (!!expect_status || expect === 'absent'));
    const times = verdict === 'intermittent' ? 'one' : 'both';
    const seen = should
      ? `${verdict === 'not_reproduced' ? 'It held on both' : `It failed on ${times}`} of two fresh starts. Should: ${receipt.expected} ${receipt.actual ?? ''}`.replace(
          /[. ]+$/,
          '',
        )
      : expect_status
        ? `The page answered HTTP ${receipt.observed_statuses?.join(' and ')}`
        : `${quote(target_text)} was ${verdict === 'intermittent' ? 'absent on one' : holds ? 'absent on both' : 'present on both'} of two fresh starts`;
    const summary =
      matches === null ? `INCONCLUSIVE: ${receipt.reason}` : `${matches ? 'MATCH' : 'MISMATCH'}: ${seen}.`;
    // A restart that the check added has to be among the steps of a finding.
    const added = check?.steps.slice(check.steps.findLastIndex((one) => isActionStep(one) && one.call) + 1) ?? [];
    const restart = added
      .filter(isActionStep)
      .map(({ action }) => writeStep(definitionOf(action), action, driver.supports));
    // What a prompt asks for may be a password.
    const masked = (key: string, value: unknown): unknown => (key === 'prompt_text' ? PLACEHOLDER : value);
    const steps = how.steps && JSON.parse(JSON.stringify([...how.steps, ...restart], masked));
    const symptom = should
      ? { should, anchor_text: how.anchor_text }
      : expect_status
        ? { expect_status: receipt.observed_statuses?.find((status) => status !== expect_status) }
        : { expect: expect === 'present' ? 'absent' : 'present', target_text, anchor_text: how.anchor_text };
    const suggested_verify =
      matches === false
        ? {
            ...symptom,
            steps,
            at_url: receipt.at_url,
            clear_storage: how.clear_storage || undefined,
            relaunch: how.relaunch,
          }
        : undefined;
    run.put('verification', { call: run.count('step'), summary });

    const snapshot = await session.runner.observe(deadline).catch(() => undefined);
    const view = snapshot && observationView(snapshot);
    const advice = suggested_verify
      ? [`To record it, give record_bug this as verify: ${JSON.stringify(suggested_verify)}`]
      : [];
    const sources = receipt.sources && !summary.includes(receipt.sources.slice(0, -1)) ? [receipt.sources] : [];
    const { runs, observed_present, observed_statuses, reason, mocks_suspended } = receipt;
    const verification = { matches, runs, observed_present, observed_statuses, reason, mocks_suspended };
    return {
      ...view,
      message: [summary, ...sources, ...advice, ...notes].join('\n'),
      data: { verification, suggested_verify, ...view?.data },
    };
  },
});

export const checkTools = [testAction, verifyPersistence];
