import { type Claim, inconclusive, type Result } from './definition.js';

const NOT_CAUSED = 'The symptom was already present before the steps ran. Check it without replay.';

/** Where the steps have to cause the failure, one that they did not cause proves nothing. */
export function claimResult(
  { counts }: Claim,
  facts: { fails: boolean; failedBefore: boolean; isCaused: boolean },
): Result {
  const failedBefore = counts && facts.failedBefore;
  if (counts && facts.fails && !facts.isCaused) return { ...inconclusive(NOT_CAUSED), failedBefore };
  return { outcome: facts.fails ? 'failed' : 'passed', failedBefore };
}
