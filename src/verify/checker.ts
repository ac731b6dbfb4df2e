// Checks a session's claim, for `record_bug` and `verify_persistence` alike.
import { withElementsOf } from '../actions/descriptions.js';
import { type Clause, parseClause } from '../compat/clause.js';
import type { Driver, FreshStarts } from '../drivers/driver.js';
import {
  type AssertionStep,
  type Check,
  type CheckStep,
  isActionStep,
  type Receipt,
  type Verdict,
} from '../ledger/receipts.js';
import { effectOf } from '../runner/effect.js';
import type { ActionGuard } from '../runner/written-steps.js';
import type { PanicStop } from '../session/panic.js';
import type { Session } from '../session/session.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError, toArgusError } from '../system/errors.js';
import { plural } from '../tree/text.js';
import { adviceOn, whyDoneAlready, whyElsewhere, whyEmptyForm, whyUndecided } from './advice.js';
import type { Plan } from './attempt.js';
import { cameraFor } from './camera.js';
import { closeOwnDialog } from './dialogs.js';
import { whyCausedInSession, whyDiscarded } from './interference.js';
import { minimize } from './minimize.js';
import { type Claim, Planner } from './plan.js';
import { type Reproduction, reproduce } from './reproduce.js';
import { withSecrets } from './script.js';
import { withoutUnreached } from './unreached.js';

// For restoring the session, and the reply.
const RESERVE_MS = 6000;
// What a second verdict, with more steps, needs at least.
const RETRY_MS = 20_000;
const SNAPSHOT_TIMEOUT_MS = 3000;
const MAY_BE_STALE = 'The view may be an old copy: a request of the page has not been answered.';

interface CheckContext {
  workspace: { panic: PanicStop };
  session: Session;
  deadline: Deadline;
  enter(stage: string): void;
  /** For the clause's own steps. */
  guard?: ActionGuard;
}

export function freshStartsOf(driver: Driver): NonNullable<Driver['freshStarts']> {
  if (driver.freshStarts) return driver.freshStarts.bind(driver);
  const next = 'Attach your own reproductions with attach_evidence.';
  throw new ArgusError('unsupported', `Argus cannot check ${driver.supports.noun}.`, next);
}

export interface Checked {
  verdict: Verdict;
  receipt: Receipt;
  /** Absent if no steps could be derived. */
  check?: Check;
  /** How to prove more, and what the check did to the session. */
  advice: string[];
  notes: string[];
}

/** A replay whose steps cannot be derived repeats the actions between the calls `after` and `until`. */
export async function checkClause(
  context: CheckContext,
  given: Record<string, unknown>,
  options: Omit<Claim, 'clause' | 'now'>,
): Promise<Checked> {
  const { session } = context;
  const { driver, history } = session;
  freshStartsOf(driver);
  const clause = parseClause(
    given,
    driver.supports,
    context.guard,
    (text) => session.runner.state.views.viewsOf(text).length > 0,
  );
  driver.requireRestartable?.(clause);
  const now = await guarded(context, RESERVE_MS, async (inner) =>
    // An app that has crashed or hangs shows nothing.
    clause.should[0]?.kind !== 'still_running'
      ? inner.waitUpTo(SNAPSHOT_TIMEOUT_MS, session.runner.observe(inner)).catch(() => undefined)
      : undefined,
  );
  // A replay has a browser or a process of its own, and needs nothing that the session has saved.
  const saving = clause.replay
    ? undefined
    : await guarded(context, RESERVE_MS, async (inner) => driver.waitForSaves?.(inner));
  if (saving)
    return notAttempted(
      `The page is still saving, as ${saving}, and a reload would stop that. Check again in a moment.`,
    );
  history.close(now);
  const planner = new Planner(session, { ...options, clause, now });
  const reason = whyUndecided(planner, clause, driver.supports);
  if (reason) return notAttempted(reason);
  const checked = await runPlan(context, clause, planner, options);
  const wide = checked.verdict === 'not_reproduced' && context.deadline.remainingMs > RETRY_MS && planner.widened();
  return wide ? runPlan(context, clause, wide, options) : checked;
}

const notAttempted = (reason: string): Checked => ({
  verdict: 'inconclusive',
  receipt: { attempted: false, reason },
  advice: [],
  notes: [],
});

/** A check acts, so what stops the agent's actions stops it too. */
const guarded = <T>(
  { session, workspace, deadline }: CheckContext,
  reserveMs: number,
  work: (inner: Deadline) => Promise<T>,
): Promise<T> =>
  deadline.part(reserveMs, (inner) => workspace.panic.guard(inner, () => session.guard(inner, () => work(inner))));

async function runPlan(
  context: CheckContext,
  clause: Clause,
  planner: Planner,
  options: Omit<Claim, 'clause' | 'now'>,
): Promise<Checked> {
  const { session, enter } = context;
  const { driver, history } = session;
  const { route, from } = planner;
  if (planner.hasOwnSteps)
    for (const { call, action } of route.steps.filter(isActionStep)) if (call) session.unredacted.set(call, action);
  const earlier = history.entries.map(({ action, stored }) => ({ ...action, recorded: stored?.action.recorded }));
  const plan: Plan = {
    ...planner.check(),
    start: route.start,
    // Only an action that the session recorded can have lost a secret. An address that the clause gives stays as it is.
    steps: withSecrets(route.steps, session.unredacted, ({ call }) => call !== undefined).map((step) =>
      planner.hasOwnSteps && isActionStep(step) ? { ...step, action: withElementsOf(earlier, step.action) } : step,
    ),
    needsCause: clause.replay && clause.isSymptom,
    restartsAfterWrite: options.restarts && planner.hasOwnSteps,
  };
  const acts = clause.replay || plan.steps.some(isActionStep);
  const { restarts } = driver;
  const starts = await guarded(context, RESERVE_MS, (inner) =>
    freshStartsOf(driver)(
      { from, clearStorage: clause.clearStorage, acts, mayDiscard: planner.isSelfContained },
      inner,
    ),
  );
  try {
    const result = await guarded(context, RESERVE_MS, (inner) =>
      reproduceAndMinimize(context, clause, plan, starts, inner),
    );
    const written = result.first.performed.findIndex((entry) => effectOf(entry).writes && !entry.typedSecret);
    if (written >= 0)
      history.addCheckWrite(
        session.run.count('step'),
        result.first.before[written]?.snapshot,
        result.last.end?.snapshot,
      );
    enter('returning');
    const restored = await guarded(context, 500, async (inner) => {
      const { note, isFresh } = (await starts.restore?.(inner)) ?? {};
      if (isFresh) await session.addCheckpoint(inner);
      else if (driver.restarts > restarts)
        history.addAttempt(session.run.count('step'), plan.start, result.last.performed);
      return note;
    }).catch((error: unknown) => `The session is not back where it was: ${toArgusError(error).message}`);
    const check = planner.check(result.deciding);
    const { verdict, receipt } = judged(result, planner, clause, driver, check);
    const writes =
      typeof receipt.writes_replayed === 'number' ? `: ${plural(receipt.writes_replayed, 'request')} this time` : '';
    const repeated = clause.replay && plan.steps.length > 0 && `A replay repeats what the steps write${writes}.`;
    const checked = {
      verdict,
      receipt: { ...receipt, method: starts.method, mocks_suspended: starts.mocksSuspended },
      check,
      advice: adviceOn(planner, { verdict, receipt }, options, driver.supports),
      notes: [repeated, restored].filter((note) => typeof note === 'string'),
    };
    const unreached = Math.max(0, route.steps.length - result.deciding.steps.length);
    // An action has a call of its own, by which the stored step is known.
    const dropped = result.dropped?.filter(isActionStep).flatMap(({ call }) => call ?? []) ?? [];
    check.steps = check.steps.filter((step) => !isActionStep(step) || !dropped.includes(step.call ?? ''));
    return withoutUnreached(session, clause, checked, unreached);
  } finally {
    await starts.release?.();
  }
}

async function reproduceAndMinimize(
  { session, deadline: whole, enter }: CheckContext,
  clause: Clause,
  plan: Plan,
  starts: FreshStarts,
  deadline: Deadline,
): Promise<Reproduction & { dropped?: CheckStep[] }> {
  await closeOwnDialog(session.driver, session.history.entries, deadline, { hasOwnInput: false });
  const result = await reproduce(plan, starts, deadline, {
    onAttempt: (number) => enter(`attempt ${number}`),
    cameraFor: (used) => cameraFor(session.run, used, whole),
    onSecret: (text) => session.addSecret(text),
  });
  if (!clause.minimize) return result;
  const skipped = whyNotMinimized(clause, result);
  if (!skipped) enter('minimizing');
  const { dropped, ...more } = skipped
    ? { minimize_skipped: skipped, dropped: [] }
    : await minimize(plan, starts, session.driver.supports, deadline);
  return { ...result, dropped, receipt: { ...result.receipt, ...more } };
}

/** The attempts know nothing of the steps that the session had done already. */
function judged(
  { verdict, receipt, deciding }: Reproduction,
  planner: Planner,
  clause: Clause,
  driver: Driver,
  check: Check,
): Pick<Checked, 'verdict' | 'receipt'> {
  const basis = receipt.basis && planner.basisAfter(deciding, receipt.basis);
  const failure = { step: deciding.should[deciding.index] as AssertionStep, end: deciding.end };
  const reason =
    (basis && whyCausedInSession(driver, check, planner, failure)) ??
    (basis && whyDiscarded(driver, planner.neededBy(deciding, check))) ??
    (basis === 'lost' && deciding.hasOpenRequest ? MAY_BE_STALE : undefined) ??
    (basis && whyEmptyForm(planner)) ??
    whyUndecided(planner, clause, driver.supports, verdict) ??
    (verdict !== 'inconclusive' && planner.chosen ? whyElsewhere(planner, deciding.end?.snapshot) : undefined) ??
    (receipt.basis && whyDoneAlready(planner, deciding, receipt));
  if (reason)
    return {
      verdict: 'inconclusive',
      receipt: { ...receipt, reproduced: null, flaky: false, reason, basis: undefined, actual: undefined },
    };
  return { verdict, receipt: { ...receipt, basis } };
}

function whyNotMinimized({ replay }: Clause, { verdict, receipt }: Reproduction): string | undefined {
  if (!replay || verdict !== 'verified') return 'Only a replay that was verified is minimized.';
  return receipt.writes_replayed ? 'The steps write to the server.' : undefined;
}
