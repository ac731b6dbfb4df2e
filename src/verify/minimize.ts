import type { Capabilities } from '../drivers/capabilities.js';
import type { FreshStarts } from '../drivers/driver.js';
import type { CheckStep, Receipt } from '../ledger/receipts.js';
import { describeStep } from '../ledger/wording.js';
import type { Deadline } from '../system/deadline.js';
import { attempt, type Plan } from './attempt.js';

const MAX_TRIALS = 40;
// Left for confirming the shortest steps in full.
const CONFIRMATION_MS = 15_000;

/** Drops single steps, then pairs such as opening and closing a dialog. The trials are quick, so what is left is confirmed in full. */
export async function minimize(
  plan: Plan,
  starts: FreshStarts,
  supports: Capabilities,
  deadline: Deadline,
): Promise<Partial<Receipt> & { dropped?: CheckStep[] }> {
  const fails = async (steps: CheckStep[], quick: boolean): Promise<boolean> =>
    (await starts.run(deadline, (driver) => attempt(driver, { ...plan, steps, quick }, deadline))).outcome === 'failed';
  let { steps } = plan;
  let [trials, untried] = [0, 0];
  for (const size of [1, 2]) {
    let index = steps.length - size;
    while (index >= 0 && steps.length > size && trials++ < MAX_TRIALS && deadline.remainingMs > CONFIRMATION_MS) {
      const fewer = steps.toSpliced(index, size);
      if (await fails(fewer, true)) steps = fewer;
      index = Math.min(index - 1, steps.length - size);
    }
    if (size === 1 && steps.length > 1) untried = index + 1;
  }
  if (steps !== plan.steps && !(await fails(steps, false)))
    return { minimize_skipped: 'The shorter steps did not reproduce it when they were checked in full.' };
  return {
    dropped: plan.steps.filter((step) => !steps.includes(step)),
    minimal_count: steps.length,
    minimal_steps: steps.map((step) => describeStep(step, supports)),
    ...(untried > 0 && { minimize_skipped: `There was no time to try without the first ${untried} steps.` }),
  };
}
