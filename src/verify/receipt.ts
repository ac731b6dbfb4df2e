// Two fresh starts, and the verdict on them.

import type { Stage } from '../drivers/stage.js';
import type { Receipt, Verdict } from '../ledger/receipts.js';
import type { Deadline } from '../system/deadline.js';
import { type Attempt, attempt, type Plan } from './attempt.js';
import { inWords } from './step-words.js';

const MAX_TRIALS = 40;
// Left for confirming the shortest steps in full.
const CONFIRMATION_MS = 15_000;

/** Lends a stage for one attempt. */
export type Venue = <T>(deadline: Deadline, work: (stage: Stage) => Promise<T>) => Promise<T>;

export interface Outcome {
  verdict: Verdict;
  receipt: Receipt;
}

export interface Rehearsal {
  venue: Venue;
  onAttempt?: (number: number) => void;
  /** Keeps a picture of the deciding attempt, and returns its path. */
  keepPicture?: (stage: Stage) => Promise<string | undefined>;
}

export async function reproduce(
  plan: Plan,
  { venue, onAttempt, keepPicture }: Rehearsal,
  deadline: Deadline,
): Promise<Outcome> {
  const attempts: Attempt[] = [];
  let screenshot: string | undefined;
  // One that could not be told leaves the whole untold, so there is no second.
  while (attempts.length < 2 && attempts.every(({ holds }) => holds !== undefined)) {
    onAttempt?.(attempts.length + 1);
    await venue(deadline, async (stage) => {
      const result = await attempt(stage, plan, deadline);
      attempts.push(result);
      if (result.holds || !attempts[0]?.holds) screenshot = (await keepPicture?.(stage)) ?? screenshot;
    });
  }
  const held = attempts.filter(({ holds }) => holds).length;
  const last = attempts.at(-1) as Attempt;
  const verdict =
    last.holds === undefined
      ? 'inconclusive'
      : held === 2
        ? 'verified'
        : held === 1
          ? 'intermittent'
          : 'not_reproduced';
  const { symptom, method, url } = plan.check;
  const each = <T>(read: (one: Attempt) => T | undefined): (T | null)[] => attempts.map((one) => read(one) ?? null);
  const writes = attempts.reduce<number | null>(
    (sum, one) => (sum === null || one.writes === undefined ? null : sum + one.writes),
    0,
  );
  const receipt: Receipt = {
    attempted: true,
    reproduced: verdict === 'inconclusive' ? null : verdict === 'verified',
    flaky: verdict === 'intermittent',
    runs: `${held}/${attempts.length}`,
    reason: last.reason,
    mode: method === 'replay' ? 'replay' : 'fresh_load',
    at_url: url,
    ...('text' in symptom && {
      expect: symptom.kind,
      target_text: symptom.text,
      observed_present: each(({ holds }) => (holds === undefined ? undefined : holds === (symptom.kind === 'present'))),
    }),
    ...(symptom.kind === 'status' && {
      expect_status: symptom.status,
      observed_statuses: each(({ status }) => status),
    }),
    ...((symptom.kind === 'crash' || symptom.kind === 'hang') && { expect: symptom.kind }),
    ...(symptom.kind === 'error' && { expect: 'logged as an error', target_text: symptom.message }),
    ...(plan.moves.length > 0 && {
      steps: plan.moves.length,
      diverged: !!last.diverged,
      step_log: last.log,
      writes_replayed: writes,
    }),
    ...(method === 'replay' && { symptom_before: attempts[0]?.heldBefore, symptom_after: last.holds ?? null }),
    screenshot,
  };
  return { verdict, receipt };
}

/** Drops single steps, then pairs such as opening and closing a dialog. The trials are hurried, so what is left is confirmed in full. */
export async function minimize(plan: Plan, venue: Venue, deadline: Deadline): Promise<Partial<Receipt>> {
  const holds = async (moves: Plan['moves'], hurry: boolean): Promise<boolean> =>
    (await venue(deadline, (stage) => attempt(stage, { ...plan, moves, hurry }, deadline))).holds === true;
  let { moves } = plan;
  let [trials, untriedCount] = [0, 0];
  for (const size of [1, 2]) {
    let index = moves.length - size;
    for (
      ;
      index >= 0 && moves.length > size && trials < MAX_TRIALS && deadline.remainingMs > CONFIRMATION_MS;
      trials++
    ) {
      const fewer = moves.toSpliced(index, size);
      if (await holds(fewer, true)) moves = fewer;
      index = Math.min(index - 1, moves.length - size);
    }
    if (size === 1 && moves.length > 1) untriedCount = index + 1;
  }
  if (moves !== plan.moves && !(await holds(moves, false)))
    return { minimize_skipped: 'The shorter steps did not hold when they were checked in full.' };
  const untried =
    untriedCount > 0 ? { minimize_skipped: `There was no time to try without the first ${untriedCount} steps.` } : {};
  return { minimal_count: moves.length, minimal_steps: moves.map(inWords), ...untried };
}
