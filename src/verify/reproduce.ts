// Two fresh starts, and the verdict on them.
import { definitionOf, sentenceOf } from '../assertions/index.js';
import { symptomFields } from '../compat/symptom.js';
import type { Driver, FreshStarts } from '../drivers/driver.js';
import { type AssertionStep, type Basis, isActionStep, type Receipt, type Verdict } from '../ledger/receipts.js';
import type { Deadline } from '../system/deadline.js';
import { type Attempt, type AttemptOptions, attempt, type Plan } from './attempt.js';
import { basisOf, hasCarriedOver } from './compare.js';
import { closeOwnDialog } from './dialogs.js';

const CARRIED_OVER =
  'The steps write, and the second attempt began with what the first had left, so the outcome proves nothing. Reset the data in the steps, or add a precondition.';

export interface Reproduction {
  verdict: Verdict;
  receipt: Receipt;
  /** The last in which the bug showed, or else the last. */
  deciding: Attempt;
  first: Attempt;
  last: Attempt;
}

/** Keeps the screenshots of an attempt. */
export interface Camera {
  onProgress: AttemptOptions['onProgress'];
  /** Called at the end of an attempt that decides so far. */
  finish(attempt: Attempt): Promise<Partial<Receipt>>;
}

export interface ReproduceOptions extends Pick<AttemptOptions, 'onSecret'> {
  onAttempt?(number: number): void;
  cameraFor?(driver: Driver): Camera;
  /** A finding is known to be a bug, so what shows both times is there, however often. */
  isKnown?: boolean;
  /** The same steps with data of their own, so that the second attempt cannot meet what the first has left. */
  second?: Plan;
}

export async function reproduce(
  plan: Plan,
  starts: FreshStarts,
  deadline: Deadline,
  { onAttempt, cameraFor, onSecret, isKnown, second }: ReproduceOptions = {},
): Promise<Reproduction> {
  const attempts: Attempt[] = [];
  let evidence: Partial<Receipt> = {};
  // If the first attempt is inconclusive, skip the second.
  while (attempts.length < 2 && attempts[0]?.outcome !== 'inconclusive') {
    onAttempt?.(attempts.length + 1);
    await starts.run(deadline, async (driver) => {
      const [camera, hasFailed] = [cameraFor?.(driver), attempts[0]?.outcome === 'failed'];
      const mustReach = hasFailed ? attempts[0]?.index : undefined;
      const result = await attempt(driver, (attempts[0] && second) ?? plan, deadline, {
        mustReach,
        onSecret,
        onProgress: camera?.onProgress,
      });
      attempts.push(result);
      const kept = result.outcome === 'failed' || !hasFailed ? await camera?.finish(result) : undefined;
      if (kept?.screenshot) evidence = kept;
      await closeOwnDialog(driver, result.performed, deadline, { hasOwnInput: true });
    });
  }
  const failures = attempts.filter(({ outcome }) => outcome === 'failed');
  const last = attempts.at(-1) as Attempt;
  const deciding = failures.at(-1) ?? last;
  const step = ((deciding !== attempts[0] && second) || plan).should[deciding.index] as AssertionStep;
  const doubt =
    last.outcome === 'inconclusive' ? last.message : second ? undefined : doubtAbout(attempts, step, isKnown);
  const isDecided = last.outcome !== 'inconclusive' && !doubt;
  const verdict = isDecided
    ? ((['not_reproduced', 'intermittent', 'verified'] as const)[failures.length] as Verdict)
    : 'inconclusive';
  const hasShown = isDecided && failures.length > 0;
  const { method, url, steps } = plan;
  const receipt: Receipt = {
    attempted: true,
    reproduced: isDecided ? verdict === 'verified' : null,
    flaky: verdict === 'intermittent',
    runs: `${failures.length}/${attempts.length}`,
    reason: doubt ?? last.message,
    sources: deciding.sources,
    mode: method === 'replay' ? 'replay' : 'fresh_load',
    at_url: url,
    ...(step.isSymptom && symptomFields(step.assertion, attempts)),
    ...(steps.length > 0 && {
      steps: steps.filter(isActionStep).length,
      diverged: last.diverged,
      step_log: last.log,
      writes_replayed: last.writes === undefined ? null : attempts.reduce((sum, { writes = 0 }) => sum + writes, 0),
    }),
    ...(method === 'replay' && {
      symptom_before: attempts[0]?.failedBefore,
      symptom_after: isDecided ? last.outcome === 'failed' : null,
    }),
    expected: (hasShown ? [step] : plan.should).map(({ assertion }) => `${sentenceOf(assertion)}.`).join(' '),
    ...(hasShown && {
      basis: basisOfAll(second ? [deciding] : failures, step),
      actual: deciding.message ?? actualOf(step),
    }),
    ended_at: deciding.end?.snapshot.url,
    ...evidence,
  };
  return { verdict, receipt, deciding, first: attempts[0] as Attempt, last };
}

/** A later attempt starts with what the first one wrote, so its steps may seem to change nothing. */
const basisOfAll = (failures: Attempt[], step: AssertionStep): Basis =>
  failures.map((attempt) => basisOf(attempt, step)).findLast((basis) => basis !== 'static') ?? 'static';

/** A released clause about a text fails without a message. */
const actualOf = ({ assertion }: AssertionStep): string =>
  definitionOf(assertion).failsOnSight ? 'It shows.' : 'It does not show.';

function doubtAbout([first, second]: Attempt[], step: AssertionStep, isKnown = false): string | undefined {
  if (!first || !second || (first.outcome === 'passed' && second.outcome === 'passed')) return undefined;
  const failedTwice = first.outcome === second.outcome;
  if (failedTwice && first.index !== second.index) return 'A different assertion failed in each attempt.';
  if (failedTwice && isKnown && definitionOf(step.assertion).failsOnSight) return undefined;
  return hasCarriedOver(first, second, step) ? CARRIED_OVER : undefined;
}
