import { z } from 'zod';
import { Inexpressible } from '../../export/exported-test.js';
import { isActionStep } from '../../ledger/receipts.js';
import { parseSteps } from '../../runner/written-steps.js';
import { appErrorNotes, errorCounts } from '../../session/app-errors.js';
import { ArgusError, toArgusError } from '../../system/errors.js';
import type { Snapshot } from '../../tree/element.js';
import { clip, plural } from '../../tree/text.js';
import { journeyOf } from '../../verify/journey.js';
import { bounded } from '../arguments.js';
import { LISTING_BUDGET } from '../result.js';
import { type Answer, type Context, defineTool, sessionTool } from '../tool.js';
import { changesView, observationView } from '../views.js';
import { Batch, type StepReport } from './batch.js';
import { stepGuard } from './guard.js';
import { bareName, freePath, save } from './save.js';

const MAX_STEPS = 50;
const SNAPSHOT_TIMEOUT_MS = 3000;
// The lines of all steps share the first, and the changes get what they leave of the listing's budget.
const LINES_BUDGET = 4500;
const MAX_LINE_LENGTH = 500;
const MAX_FAILURE_LENGTH = 1500;
const MIN_CHANGES_BUDGET = 2000;

const runSteps = defineTool({
  ...sessionTool,
  name: 'run_steps',
  title: 'Run steps',
  description:
    'Runs actions and assertions in order, until one fails: [{type: {into: "Task", text: "Milk"}}, {click: "Add"}, {text_visible: "Milk"}]. Also press, select, navigate, switch_user, relaunch, text_absent, element_exists, count, order, and value, which alone checks letter case. save_as keeps them as a test.',
  // Each step is a call of its own, with the guards of an action.
  reach: 'look',
  restarts: true,
  input: z.object({
    steps: bounded(z.array(z.unknown()).min(1, 'must not be empty').max(MAX_STEPS)).meta({ items: { type: 'object' } }),
    save_as: bareName.optional(),
    relaunch: z.boolean().optional(),
  }),
  withSteps: ['steps'],
  async handler({ steps: written, save_as: name, relaunch }, context) {
    const { session, workspace } = context;
    const { driver, run } = session;
    const guard = stepGuard(context);
    const steps = parseSteps(written, driver.supports, (action) => {
      guard(action);
      if (action.kind === 'relaunch') driver.requireRestartable?.({ relaunch });
    });
    const path = name && freePath(session, name);
    const call = run.count('step');
    const batch = new Batch(context, steps);
    const first = await snapshotNow(context);
    const errorsBefore = errorCounts(session);
    await batch.run();

    const { uncleared } = batch;
    for (const password of uncleared.passwords) session.addSecret(password);
    const reports = batch.reports.map((report) =>
      isActionStep(report.step)
        ? report
        : { ...report, ...uncleared.redact({ step: report.step, notes: report.notes }) },
    );
    const passed = reports.filter(({ outcome }) => outcome === 'passed').map(({ step }) => step);
    const failure = reports[passed.length];
    const saving = async (): Promise<string[]> => {
      if (!name || !path) return [];
      if (passed.length === 0) return ['Nothing was saved, as no step passed.'];
      return save(
        context,
        [name, path],
        workspace.vault.redact(journeyOf(session, call, passed, first)),
        passed.length,
      );
    };
    let saved = passed.length > 0 ? path : undefined;
    // The steps have run, and the reply has to say so whatever else goes wrong.
    const savingNotes = await saving().catch((error: unknown) => {
      saved = undefined;
      const cause = error instanceof Inexpressible ? `${error.message}.` : toArgusError(error).message;
      return [`Nothing was saved: ${cause}`];
    });
    const maxLength = Math.min(MAX_LINE_LENGTH, Math.floor(LINES_BUDGET / reports.length));
    const lines = reports.map((report, index) => `${index + 1}. ${lineFor(report, batch.wordsFor(report), maxLength)}`);
    const warnings = uncleared.redact(appErrorNotes(session, errorsBefore));
    const message = [headline(passed.length, steps.length, failure), ...lines, ...warnings, ...savingNotes].join('\n');
    const budget = Math.max(MIN_CHANGES_BUDGET, LISTING_BUDGET - message.length);
    const view = endView(first, batch.last ?? (await snapshotNow(context)), budget);
    const isComplete = passed.length === steps.length;
    const data = {
      outcome: failure?.outcome ?? (isComplete ? 'passed' : 'out_of_time'),
      passed: passed.length,
      total: steps.length,
      stopped_at: isComplete ? undefined : passed.length + 1,
      saved,
    };
    const error = failure?.error;
    if (!error) return { ...view, message, data: { ...data, ...view?.data } };
    throw new ArgusError(error.code, [message, ...(view?.listing ?? [])].join('\n'), error.next, {
      ...error.data,
      ...data,
    });
  },
});

/** Undefined for an app that has ended or does not answer, which a step may yet put right. */
async function snapshotNow({ session, deadline }: Context<'session'>): Promise<Snapshot | undefined> {
  await session.pendingScreenshot;
  if (deadline.signal.aborted) return undefined;
  const timeoutMs = SNAPSHOT_TIMEOUT_MS * (session.driver.slowdown?.() ?? 1);
  return deadline
    .part(deadline.remainingMs - timeoutMs, (inner) => session.runner.observe(inner))
    .catch(() => undefined);
}

function headline(passed: number, total: number, failure: StepReport | undefined): string {
  if (passed === total) return `${plural(total, 'step')} passed.`;
  const where = `step ${passed + 1} of ${total}`;
  if (!failure) return `Stopped before ${where}, to stay within the call's time limit. Send the rest in another call.`;
  const rest = passed + 1 < total ? ' The later ones were not run.' : '';
  return `Stopped at ${where}, which ${failure.outcome === 'failed' ? 'failed' : 'is inconclusive'}.${rest}`;
}

function lineFor({ outcome, notes, error }: StepReport, words: string, maxLength: number): string {
  if (outcome === 'passed')
    return clip([`ok: ${words}`, ...(notes.length > 0 ? [notes.join(' ')] : [])].join('. '), maxLength);
  const cause = clip(error?.message ?? notes.join(' '), MAX_FAILURE_LENGTH);
  return `${outcome.toUpperCase()}: ${clip(words, MAX_LINE_LENGTH)}. ${cause}`;
}

function endView(first: Snapshot | undefined, last: Snapshot | undefined, budget: number): Answer | undefined {
  if (!last) return undefined;
  // After a load or a restart, everything has changed.
  const isSame = first?.windows.some(({ id }) => last.windows.some((window) => window.id === id));
  return first && isSame ? changesView(first, last, budget) : observationView(last, { budget });
}

export const stepTools = [runSteps];
