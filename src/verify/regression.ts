// Whether an earlier finding is still there.

import type { Action, Move } from '../actions/index.js';
import { needsInput } from '../actions/shared/secrets.js';
import type { Check } from '../ledger/receipts.js';
import type { Verification } from '../ledger/records.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode, toArgusError } from '../system/errors.js';
import type { Plan } from './attempt.js';
import type { Entry } from './journal.js';
import { reproduce, type Venue } from './receipt.js';
import { movesOf } from './script.js';

export interface Regression extends Omit<Entry, 'check'> {
  result: NonNullable<Verification['result']>;
  reason: string;
}

const BY_VERDICT: Record<string, Regression['result']> = {
  verified: 'STILL-PRESENT',
  intermittent: 'STILL-PRESENT',
  not_reproduced: 'NO-LONGER-REPRODUCES',
};

/** A finding that steps led to is checked by those steps: on a bare load, what they left behind may simply not be there. */
export function planOf(check: Check, moves: Move[]): Plan {
  const { script, method, url, lead } = check;
  if (method === 'replay')
    return { check, start: script?.start, moves, needsCause: ['present', 'error'].includes(check.symptom.kind) };
  if (moves.every(({ kind }) => kind === 'navigate' || kind === 'relaunch'))
    return { check, start: url ? { url } : script?.start, moves: lead, needsCause: false };
  const again: Move = url ? { kind: 'navigate', url } : { kind: 'relaunch' };
  return { check, start: script?.start, moves: [...moves, again, ...lead], needsCause: false };
}

export async function recheck(
  { check, ...entry }: Entry,
  venue: Venue,
  deadline: Deadline,
  unredacted?: ReadonlyMap<number, Action>,
): Promise<Regression> {
  const untold = (reason: string): Regression => ({ ...entry, result: 'INCONCLUSIVE', reason });
  if (needsInput([check.symptom, check.url, check.script?.start]))
    return untold('its text or address holds a secret, which was not stored');
  try {
    const plan = planOf(check, check.script ? movesOf(check.script, unredacted) : []);
    const { verdict, receipt } = await reproduce(plan, { venue }, deadline);
    const result = BY_VERDICT[verdict];
    // The browser's own copy of the data would hide that the server lost it.
    if (result === 'NO-LONGER-REPRODUCES' && check.clearStorage && plan.moves.length > check.lead.length)
      return untold('it was found with storage cleared, which a replay of its steps does not repeat');
    const how = `${plan.moves.length > 0 ? `after ${plan.moves.length} steps` : 'on a fresh start'}, it held ${receipt.runs} times`;
    return result
      ? { ...entry, result, reason: entry.run || result === 'STILL-PRESENT' ? how : `${how}; its journal has no steps` }
      : untold(receipt.reason ?? '');
  } catch (error) {
    if (hasCode(error, 'cancelled', 'browser_unavailable', 'desktop_unavailable')) throw error;
    return untold(toArgusError(error).message);
  }
}

export const regressionLine = ({ result, title, reason }: Pick<Regression, 'result' | 'title' | 'reason'>): string =>
  `${result} ${JSON.stringify(title)}: ${reason}`;
