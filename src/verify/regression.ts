// Whether an earlier finding is still there.
import { type Action, definitionOf } from '../actions/index.js';
import type { Driver } from '../drivers/driver.js';
import type { Check } from '../ledger/receipts.js';
import type { Verification } from '../ledger/records.js';
import { needsInput } from '../secrets/inputs.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode, toArgusError } from '../system/errors.js';
import type { Plan } from './attempt.js';
import { freshStartsOf } from './checker.js';
import type { Entry } from './journal.js';
import { reproduce } from './reproduce.js';
import { actionsOf } from './script.js';

export interface Regression extends Omit<Entry, 'check'> {
  result: NonNullable<Verification['result']>;
  reason: string;
}

/** A finding that steps led to is checked by those steps: on a bare load, what they left behind may simply not be there. */
export function planOf(check: Check, actions: Action[]): Plan {
  const { assertion, script, method, url, stepsToView } = check;
  // A text that an earlier replay removed for good is still missing, whatever this one does.
  if (method === 'replay')
    return { check, start: script?.start, actions, needsCause: assertion.kind !== 'text_visible' };
  if (actions.every((action) => definitionOf(action).loads))
    return { check, start: url ? { url } : script?.start, actions: stepsToView, needsCause: false };
  const reload: Action = url ? { kind: 'navigate', url } : { kind: 'relaunch' };
  return { check, start: script?.start, actions: [...actions, reload, ...stepsToView], needsCause: false };
}

/** `state` is the sign-in to begin with. */
export async function recheck(
  { check, ...entry }: Entry,
  driver: Driver,
  deadline: Deadline,
  { state, unredacted }: { state?: object; unredacted?: ReadonlyMap<number, Action> } = {},
): Promise<Regression> {
  const inconclusive = (reason: string): Regression => ({ ...entry, result: 'INCONCLUSIVE', reason });
  if (needsInput([check.assertion, check.url, check.script?.start]))
    return inconclusive('Its text or address holds a secret, which was not stored.');
  try {
    const plan = planOf(check, actionsOf(check.script?.steps ?? [], unredacted));
    const options = { from: { options: check.script?.options, state }, clearStorage: check.clearStorage && !!state };
    const { verdict, receipt } = await reproduce(plan, await freshStartsOf(driver)(options, deadline), deadline);
    if (verdict === 'inconclusive') return inconclusive(receipt.reason ?? '');
    const reason = `${plan.actions.length > 0 ? `after ${plan.actions.length} steps` : 'on a fresh start'}, it held ${receipt.runs} times`;
    if (verdict !== 'not_reproduced') return { ...entry, result: 'STILL-PRESENT', reason };
    // The browser's own copy of the data would hide that the server lost it.
    if (check.clearStorage && plan.actions.length > check.stepsToView.length)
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
