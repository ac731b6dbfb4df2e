// Whether an earlier finding is still there.
import type { Action } from '../actions/index.js';
import type { Driver, FreshStarts } from '../drivers/driver.js';
import { type Check, isActionStep, type StepKey } from '../ledger/receipts.js';
import type { Verification } from '../ledger/records.js';
import { needsInput } from '../secrets/inputs.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode, toArgusError } from '../system/errors.js';
import { plural } from '../tree/text.js';
import { type Attempt, attempt, type Plan } from './attempt.js';
import { freshStartsOf } from './checker.js';
import { wasLeftOver } from './compare.js';
import { isHomeUp } from './control.js';
import { closeOwnDialog } from './dialogs.js';
import type { Entry } from './journal.js';
import { reproduce } from './reproduce.js';
import { withSecrets } from './script.js';

/** A bug that shows on one run in five stays hidden for this many about once in a hundred checks. */
export const MIN_CLEAN_RUNS = 20;

export interface Regression extends Omit<Entry, 'check'> {
  result: NonNullable<Verification['result']>;
  reason: string;
  /** For an intermittent bug: how many runs in a row have been without it. */
  clean_runs?: number;
}

interface RecheckOptions {
  /** The sign-in to begin with. */
  state?: object;
  unredacted?: ReadonlyMap<StepKey, Action>;
  /** Those of an earlier check that ran out of time. */
  cleanRuns?: number;
}

const hasDoneSteps = ({ steps }: Check): boolean => steps.some((step) => isActionStep(step) && step.isDone);

/** Its steps sign in by themselves, unless the session was signed in by other means. */
export const signsInByItself = (check: Check): boolean =>
  check.setup.length === 0 && (hasDoneSteps(check) || (check.method === 'replay' && check.steps.length > 0));

// These read what shows, and do not depend on when they begin to look.
const SHARING = [
  'text_visible',
  'text_absent',
  'element_exists',
  'element_absent',
  'value',
  'count',
  'order',
  'page_status',
];

/** Findings with the same key can be checked on one fresh start. */
function sharingKey({ steps, should, start, options, clearStorage, method, setup }: Check): string | undefined {
  const onlyReads = steps.length === 0 && should.every(({ assertion }) => SHARING.includes(assertion.kind));
  return onlyReads ? JSON.stringify([start, options, clearStorage, method, setup]) : undefined;
}

/** Every step is run: on a bare load, what they left behind may simply not be there. */
function planOf(check: Check, unredacted: ReadonlyMap<StepKey, Action> | undefined): Plan {
  const [first] = check.should;
  // A text that an earlier replay removed for good is still missing, whatever this one does.
  const needsCause = check.method === 'replay' && !!first?.isSymptom && first.assertion.kind !== 'text_visible';
  return { ...check, steps: withSecrets(check.steps, unredacted), needsCause, isRegression: true };
}

export async function recheck(
  { check, ...entry }: Entry,
  driver: Driver,
  deadline: Deadline,
  { state, unredacted, cleanRuns = 0 }: RecheckOptions = {},
): Promise<Regression> {
  const inconclusive = (reason: string): Regression => ({ ...entry, result: 'INCONCLUSIVE', reason });
  const assertions = [...check.steps, ...check.should].flatMap((step) => (isActionStep(step) ? [] : step.assertion));
  // A launch reads the secrets of its `env` from the environment.
  if (needsInput([assertions, check.url, { ...check.start, env: undefined }]))
    return inconclusive('Its text or address holds a secret, which was not stored.');
  try {
    const plan = planOf(check, unredacted);
    const options = {
      from: { options: check.options, state },
      clearStorage: check.clearStorage && !!state,
      mayDiscard: true,
      shareAs: entry.isIntermittent ? undefined : sharingKey(check),
    };
    const starts = await freshStartsOf(driver)(options, deadline);
    const startedAt = performance.now();
    const { verdict, receipt, first, last } = await reproduce(plan, starts, deadline, { isKnown: true });
    const runMs = (performance.now() - startedAt) / 2;
    if (verdict === 'inconclusive') return inconclusive(receipt.reason ?? '');
    const where = plan.steps.length > 0 ? `after ${plural(plan.steps.length, 'step')}` : 'on a fresh start';
    const reason = `${where}, it held ${receipt.runs} times${last.sources ? `. ${last.sources.replace(/\.$/, '')}` : ''}`;
    if (verdict !== 'not_reproduced') return { ...entry, result: 'STILL-PRESENT', reason };
    if (check.should.some((step) => wasLeftOver(first, step)))
      return inconclusive("What its steps enter was there before they ran. Reset the app's data.");
    // The browser's own copy of the data would hide that the server lost it.
    if (check.clearStorage && (hasDoneSteps(check) || check.method === 'replay'))
      return inconclusive('It was found with storage cleared, which a replay of its steps does not repeat.');
    const unrecognized = await whyUnrecognized(check, [first, last], starts, deadline);
    if (unrecognized) return inconclusive(unrecognized);
    if (entry.isIntermittent)
      return { ...entry, ...(await repeat(plan, starts, deadline, { clean: cleanRuns + 2, runMs, where })) };
    return {
      ...entry,
      result: 'NO-LONGER-REPRODUCES',
      reason: entry.run ? reason : `${reason}; its journal has no steps`,
    };
  } catch (error) {
    if (hasCode(error, 'cancelled', 'browser_unavailable', 'desktop_unavailable')) throw error;
    const { code, message, next } = toArgusError(error);
    return inconclusive(code === 'invalid_argument' ? `${message} ${next}` : message);
  }
}

async function whyUnrecognized(
  check: Check,
  attempts: Attempt[],
  starts: FreshStarts,
  deadline: Deadline,
): Promise<string | undefined> {
  const { unrecognized } = attempts.find((one) => one.unrecognized) ?? {};
  const isUp = unrecognized ? await isHomeUp(check, starts, deadline) : true;
  if (isUp !== false) return isUp ? undefined : unrecognized?.doubt;
  return `The symptom did not show, but ${check.home?.path} does not show what it did either, so the app may not be up.`;
}

/** Goes on until the bug shows, enough runs are clean, or the time is nearly up. */
async function repeat(
  plan: Plan,
  starts: FreshStarts,
  deadline: Deadline,
  { clean, runMs, where }: { clean: number; runMs: number; where: string },
): Promise<Pick<Regression, 'result' | 'reason' | 'clean_runs'>> {
  let runs = clean;
  for (let lastMs = runMs; runs < MIN_CLEAN_RUNS && deadline.remainingMs > lastMs * 2; runs++) {
    const startedAt = performance.now();
    const { outcome, message = '' } = await starts.run(deadline, async (driver) => {
      const result = await attempt(driver, { ...plan, isRepeat: true }, deadline);
      await closeOwnDialog(driver, result.performed, deadline, { hasOwnInput: true });
      return result;
    });
    lastMs = performance.now() - startedAt;
    if (outcome === 'failed') return { result: 'STILL-PRESENT', reason: `${where}, it held 1/${runs + 1} times` };
    if (outcome === 'inconclusive') return { result: 'INCONCLUSIVE', reason: `After ${runs} clean runs: ${message}` };
  }
  const reason = `it was intermittent, and ${where} it held 0/${runs} times`;
  if (runs >= MIN_CLEAN_RUNS) return { result: 'NO-LONGER-REPRODUCES', reason, clean_runs: runs };
  const more = `${reason}. That takes ${MIN_CLEAN_RUNS} clean runs, and the time is up. Check again to go on.`;
  return { result: 'INCONCLUSIVE', reason: more, clean_runs: runs };
}

export const regressionLine = ({ result, title, reason }: Pick<Regression, 'result' | 'title' | 'reason'>): string =>
  `${result} ${JSON.stringify(title)}: ${reason}`;
