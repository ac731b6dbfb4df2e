// Two fresh starts, and the verdict on them.
import { symptomFields } from '../compat/symptom.js';
import type { Driver, FreshStarts } from '../drivers/driver.js';
import type { Receipt, Verdict } from '../ledger/receipts.js';
import type { Deadline } from '../system/deadline.js';
import { type Attempt, attempt, type Plan } from './attempt.js';

export interface Reproduction {
  verdict: Verdict;
  receipt: Receipt;
}

export interface ReproduceOptions {
  onAttempt?(number: number): void;
  /** Keeps a screenshot of the deciding attempt, and returns its path. */
  keepScreenshot?(driver: Driver): Promise<string | undefined>;
}

export async function reproduce(
  plan: Plan,
  starts: FreshStarts,
  deadline: Deadline,
  options: ReproduceOptions = {},
): Promise<Reproduction> {
  const attempts: Attempt[] = [];
  let screenshot: string | undefined;
  // If the first attempt is inconclusive, skip the second.
  while (attempts.length < 2 && attempts[0]?.outcome !== 'inconclusive') {
    options.onAttempt?.(attempts.length + 1);
    await starts.run(deadline, async (driver) => {
      const result = await attempt(driver, plan, deadline);
      attempts.push(result);
      if (result.outcome === 'failed' || attempts[0]?.outcome !== 'failed')
        screenshot = (await options.keepScreenshot?.(driver)) ?? screenshot;
    });
  }
  const failures = attempts.filter(({ outcome }) => outcome === 'failed').length as 0 | 1 | 2;
  const last = attempts.at(-1) as Attempt;
  const isDecided = last.outcome !== 'inconclusive';
  const verdict = isDecided ? (['not_reproduced', 'intermittent', 'verified'] as const)[failures] : 'inconclusive';
  const { assertion, method, url } = plan.check;
  const receipt: Receipt = {
    attempted: true,
    reproduced: isDecided ? verdict === 'verified' : null,
    flaky: verdict === 'intermittent',
    runs: `${failures}/${attempts.length}`,
    reason: last.message,
    mode: method === 'replay' ? 'replay' : 'fresh_load',
    at_url: url,
    ...symptomFields(assertion, attempts),
    ...(plan.actions.length > 0 && {
      steps: plan.actions.length,
      diverged: last.diverged,
      step_log: last.log,
      writes_replayed: last.writes === undefined ? null : attempts.reduce((sum, { writes = 0 }) => sum + writes, 0),
    }),
    ...(method === 'replay' && {
      symptom_before: attempts[0]?.failedBefore,
      symptom_after: isDecided ? last.outcome === 'failed' : null,
    }),
    screenshot,
  };
  return { verdict, receipt };
}
