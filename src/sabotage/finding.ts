// Has a suspicion reproduced like any claim, and records it if it shows again.
import { FAULTS, type FaultName } from '../actions/fault.js';
import { isAssertion } from '../assertions/index.js';
import type { FreshStarts, Start } from '../drivers/driver.js';
import type { Check, CheckStep } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { instructionsFor } from '../ledger/wording.js';
import type { Session } from '../session/session.js';
import type { Deadline } from '../system/deadline.js';
import type { Plan } from '../verify/attempt.js';
import { cameraFor } from '../verify/camera.js';
import { reproduce } from '../verify/reproduce.js';
import type { Suspicion, Symptom } from './judge.js';
import { newRunWord, withRunWord } from './run-word.js';

const SYMPTOMS: Record<Symptom, Pick<Finding, 'severity' | 'type'> & { words: string }> = {
  lost: { severity: 'critical', type: 'misleading_success', words: 'The app shows success and the data is gone' },
  damaged: { severity: 'critical', type: 'state_verification', words: 'Data that was there before is damaged' },
  duplicated: { severity: 'medium', type: 'count_mismatch', words: 'One save makes two records' },
  crash: { severity: 'high', type: 'crash', words: 'The app crashes' },
  hang: { severity: 'high', type: 'performance', words: 'The app hangs' },
};

/** Where each run begins, and what a test has to do to get there. */
export interface Origin {
  start: Start;
  before: Pick<Check, 'start' | 'steps' | 'options' | 'setup'>;
}

export async function verify(
  session: Session,
  name: FaultName,
  { symptom, steps, should, views, word }: Suspicion,
  { start, before }: Origin,
  starts: FreshStarts,
  deadline: Deadline,
): Promise<Finding | { doubt: string }> {
  const { run, driver } = session;
  const call = run.count('step');
  const planned = steps.map((step, index): CheckStep => {
    if (isAssertion(step)) return { assertion: step };
    return { action: step, call: `${call}.${name}.${index + 1}` };
  });
  const url = 'url' in start ? start.url : undefined;
  const plan: Plan = {
    start,
    url,
    steps: planned,
    should: [{ assertion: should, views }],
    method: 'replay',
    knownWarnings: [],
    needsCause: false,
  };
  // Doubled records stay, so each attempt needs a word of its own.
  const renamed = (): Plan | undefined =>
    word && symptom === 'duplicated' ? withRunWord(plan, newRunWord(), word) : undefined;
  const { verdict, receipt, deciding } = await reproduce(renamed() ?? plan, starts, deadline, {
    second: renamed(),
    cameraFor: (used) => cameraFor(run, used, deadline),
    onSecret: (text) => session.addSecret(text),
  });
  for (const { action, stored } of deciding.performed) if (stored?.call) session.unredacted.set(stored.call, action);
  const { words, severity, type } = SYMPTOMS[symptom];
  if (!receipt.basis)
    return { doubt: `One run suggested: ${words}. Its check is ${verdict}. ${receipt.reason ?? ''}`.trim() };
  const check: Check = {
    ...before,
    steps: [...before.steps, ...deciding.steps],
    should: deciding.should,
    method: 'replay',
    url,
    knownWarnings: [],
  };
  const title = `${words} when ${FAULTS[name].words}`;
  const finding: Finding = {
    id: `F${run.count('finding') + 1}`,
    ...{ title, description: title, severity, type, bug_type: type, verdict, check, call, goals: [], trail: [] },
    receipt: { ...receipt, method: starts.method },
    url: receipt.ended_at ?? url ?? driver.url,
    steps_to_reproduce: instructionsFor(check, driver.supports),
    screenshot: run.all('screenshot').findLast(({ path }) => path === receipt.screenshot),
    timestamp: new Date().toISOString(),
  };
  run.put('finding', finding);
  return finding;
}
