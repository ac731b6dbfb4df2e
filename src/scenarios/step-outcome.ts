import type { Result } from '../assertions/shared/definition.js';
import type { Outcome } from '../reports/scenarios.js';
import { type ErrorCode, toArgusError } from '../system/errors.js';

/** A step's result, or the error that ended it, with that error's code. */
export type StepOutcome = Pick<Result, 'message' | 'screenshot'> & { outcome: Outcome; code?: string };

const OUTCOMES: Partial<Record<ErrorCode, Outcome>> = {
  no_match: 'failed',
  ambiguous: 'failed',
  not_actionable: 'failed',
  app_exited: 'failed',
  app_not_responding: 'failed',
  navigation_failed: 'failed',
  timeout: 'inconclusive',
  outcome_unknown: 'inconclusive',
  interrupted: 'inconclusive',
  budget_exhausted: 'inconclusive',
  session_expired: 'inconclusive',
};

/** The advice that comes with an app's failure is for agents, and is left out. */
export function outcomeOf(error: unknown, given?: Outcome): StepOutcome {
  const { code, message, next } = toArgusError(error);
  const outcome = given ?? OUTCOMES[code] ?? 'error';
  const isForPeople =
    (outcome === 'error' || code === 'budget_exhausted') && code !== 'aborted' && code !== 'cancelled';
  return { outcome, code, message: isForPeople ? `${message}${message.endsWith('\n') ? '' : ' '}${next}` : message };
}
