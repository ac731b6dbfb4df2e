// Whether an earlier finding is still there.
import type { Action } from '../actions/index.js';
import type { Driver } from '../drivers/driver.js';
import { type Check, isActionStep, type StepKey } from '../ledger/receipts.js';
import type { Verification } from '../ledger/records.js';
import { needsInput } from '../secrets/inputs.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode, toArgusError } from '../system/errors.js';
import type { Plan } from './attempt.js';
import { freshStartsOf } from './checker.js';
import { wasLeftOver } from './compare.js';
import type { Entry } from './journal.js';
import { reproduce } from './reproduce.js';
import { withSecrets } from './script.js';

export interface Regression extends Omit<Entry, 'check'> {
  result: NonNullable<Verification['result']>;
  reason: string;
}

const hasDoneSteps = ({ steps }: Check): boolean => steps.some((step) => isActionStep(step) && step.isDone);

/** Its steps sign in by themselves, unless the session was signed in by other means. */
export const signsInByItself = (check: Check): boolean =>
  check.setup.length === 0 && (hasDoneSteps(check) || (check.method === 'replay' && check.steps.length > 0));

/** Every step is run: on a bare load, what they left behind may simply not be there. */
function planOf(check: Check, unredacted: ReadonlyMap<StepKey, Action> | undefined): Plan {
  const [first] = check.should;
  // A text that an earlier replay removed for good is still missing, whatever this one does.
  const needsCause = check.method === 'replay' && !!first?.isSymptom && first.assertion.kind !== 'text_visible';
  return { ...check, steps: withSecrets(check.steps, unredacted), needsCause };
}

/** `state` is the sign-in to begin with. */
export async function recheck(
  { check, ...entry }: Entry,
  driver: Driver,
  deadline: Deadline,
  { state, unredacted }: { state?: object; unredacted?: ReadonlyMap<StepKey, Action> } = {},
): Promise<Regression> {
  const inconclusive = (reason: string): Regression => ({ ...entry, result: 'INCONCLUSIVE', reason });
  const assertions = [...check.steps, ...check.should].flatMap((step) => (isActionStep(step) ? [] : step.assertion));
  if (needsInput([assertions, check.url, check.start]))
    return inconclusive('Its text or address holds a secret, which was not stored.');
  try {
    const plan = planOf(check, unredacted);
    const options = { from: { options: check.options, state }, clearStorage: check.clearStorage && !!state };
    const starts = await freshStartsOf(driver)(options, deadline);
    const { verdict, receipt, first } = await reproduce(plan, starts, deadline, { isKnown: true });
    if (verdict === 'inconclusive') return inconclusive(receipt.reason ?? '');
    const reason = `${plan.steps.length > 0 ? `after ${plan.steps.length} steps` : 'on a fresh start'}, it held ${receipt.runs} times`;
    if (verdict !== 'not_reproduced') return { ...entry, result: 'STILL-PRESENT', reason };
    if (check.should.some((step) => wasLeftOver(first, step)))
      return inconclusive("What its steps enter was there before they ran. Reset the app's data.");
    // The browser's own copy of the data would hide that the server lost it.
    if (check.clearStorage && (hasDoneSteps(check) || check.method === 'replay'))
      return inconclusive('It was found with storage cleared, which a replay of its steps does not repeat.');
    return {
      ...entry,
      result: 'NO-LONGER-REPRODUCES',
      reason: entry.run ? reason : `${reason}; its journal has no steps`,
    };
  } catch (error) {
    if (hasCode(error, 'cancelled', 'browser_unavailable', 'desktop_unavailable')) throw error;
    return inconclusive(toArgusError(error).message);
  }
}

export const regressionLine = ({ result, title, reason }: Pick<Regression, 'result' | 'title' | 'reason'>): string =>
  `${result} ${JSON.stringify(title)}: ${reason}`;
