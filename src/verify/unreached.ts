// A clause's own steps may type a password, and the check may end before the step that would show it to be one.
import type { Clause } from '../compat/clause.js';
import { isActionStep } from '../ledger/receipts.js';
import { UnclearedTexts } from '../runner/typed-texts.js';
import type { Session } from '../session/session.js';
import type { Checked } from './checker.js';

/** The result without the texts that were never seen to go into an ordinary field. The last `unrun` steps did not run. */
export function withoutUnreached(session: Session, clause: Clause, checked: Checked, unrun: number): Checked {
  const { check, verdict } = checked;
  const steps = check?.steps ?? [];
  const ran = steps.slice(0, steps.length - unrun);
  const stored = [...ran, ...session.history.entries.flatMap(({ stored }) => stored ?? [])];
  const uncleared = new UnclearedTexts(
    clause.steps ?? [],
    stored.filter(isActionStep).map(({ action }) => action),
  );
  for (const password of uncleared.passwords) session.addSecret(password);
  const rest = steps
    .slice(ran.length)
    .map((step) => (isActionStep(step) ? { ...step, action: uncleared.mask(step.action) } : step));
  const masked = { ...checked, check: check && { ...check, steps: [...ran, ...rest] } };
  // An assertion may repeat such a text. Any other verdict has run all its steps, unless the app crashed or hung.
  return verdict === 'inconclusive' ? uncleared.redact(masked) : masked;
}
