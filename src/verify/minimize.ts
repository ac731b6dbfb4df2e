import { type Action, describeAction } from '../actions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import type { FreshStarts } from '../drivers/driver.js';
import type { Receipt } from '../ledger/receipts.js';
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
): Promise<Partial<Receipt>> {
  const fails = async (actions: Action[], quick: boolean): Promise<boolean> =>
    (await starts.run(deadline, (driver) => attempt(driver, { ...plan, actions, quick }, deadline))).outcome ===
    'failed';
  let { actions } = plan;
  let [trials, untried] = [0, 0];
  for (const size of [1, 2]) {
    let index = actions.length - size;
    while (index >= 0 && actions.length > size && trials++ < MAX_TRIALS && deadline.remainingMs > CONFIRMATION_MS) {
      const fewer = actions.toSpliced(index, size);
      if (await fails(fewer, true)) actions = fewer;
      index = Math.min(index - 1, actions.length - size);
    }
    if (size === 1 && actions.length > 1) untried = index + 1;
  }
  if (actions !== plan.actions && !(await fails(actions, false)))
    return { minimize_skipped: 'The shorter steps did not reproduce it when they were checked in full.' };
  return {
    minimal_count: actions.length,
    minimal_steps: actions.map((action) => describeAction(action, supports)),
    ...(untried > 0 && { minimize_skipped: `There was no time to try without the first ${untried} steps.` }),
  };
}
