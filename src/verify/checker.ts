// Checks a session's claim, for `record_bug` and `verify_persistence` alike.
import type { Action } from '../actions/index.js';
import { type Clause, parseClause } from '../compat/clause.js';
import type { Driver } from '../drivers/driver.js';
import type { Check, Receipt } from '../ledger/receipts.js';
import type { PanicStop } from '../session/panic.js';
import type { Session } from '../session/session.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError, hasCode, toArgusError } from '../system/errors.js';
import { plural } from '../tree/text.js';
import type { Plan } from './attempt.js';
import { minimize } from './minimize.js';
import { type Reproduction, reproduce } from './reproduce.js';
import { actionsOf, checkpointFor, type Span, scriptFrom } from './script.js';

// For restoring the session, and the reply.
const RESERVE_MS = 6000;
const SCREENSHOT_TIMEOUT_MS = 3000;

interface CheckContext {
  workspace: { panic: PanicStop };
  session: Session;
  deadline: Deadline;
  enter(stage: string): void;
}

export function freshStartsOf(driver: Driver): NonNullable<Driver['freshStarts']> {
  if (driver.freshStarts) return driver.freshStarts.bind(driver);
  const next = 'Attach your own reproductions with attach_evidence.';
  throw new ArgusError('unsupported', `Argus cannot check ${driver.supports.noun}.`, next);
}

/**
 * Checks a clause against the session's actions in `span`. A page is checked at `foundAt`, unless the clause names one.
 * The notes say what the check did to the session.
 */
export async function checkClause(
  { session, workspace: { panic }, deadline, enter }: CheckContext,
  given: Record<string, unknown>,
  span: Span,
  foundAt = session.driver.url,
): Promise<Reproduction & { check: Check; notes: string[] }> {
  const { driver } = session;
  const freshStarts = freshStartsOf(driver);
  const clause = parseClause(given, driver.supports);
  driver.requireRestartable?.(clause);
  const { plan, from } = planFor(session, clause, span, foundAt);
  // A check acts, so what stops the agent's actions stops it too.
  const guarded = <T>(reserveMs: number, work: (inner: Deadline) => Promise<T>): Promise<T> =>
    deadline.part(reserveMs, (inner) => panic.guard(inner, () => session.guard(inner, () => work(inner))));
  const options = { from, clearStorage: clause.clearStorage, acts: clause.replay || plan.actions.length > 0 };
  const starts = await guarded(RESERVE_MS, (inner) => freshStarts(options, inner));
  try {
    const { verdict, receipt } = await guarded(RESERVE_MS, async (inner) => {
      const result = await reproduce(plan, starts, inner, {
        onAttempt: (number) => enter(`attempt ${number}`),
        keepScreenshot: (used) => keepScreenshot(session, used, deadline),
      });
      if (!clause.minimize) return result;
      const skipped = whyNotMinimized(clause, result);
      if (!skipped) enter('minimizing');
      const more: Partial<Receipt> = skipped
        ? { minimize_skipped: skipped }
        : await minimize(plan, starts, driver.supports, inner);
      return { ...result, receipt: { ...result.receipt, ...more } };
    });
    enter('returning');
    const restored = await guarded(500, async (inner) => {
      const { note, isFresh } = (await starts.restore?.(inner)) ?? {};
      if (isFresh) await session.addCheckpoint(inner);
      return note;
    }).catch((error: unknown) => `The session is not back where it was: ${toArgusError(error).message}`);
    const writes =
      typeof receipt.writes_replayed === 'number' ? `: ${plural(receipt.writes_replayed, 'request')} this time` : '';
    const repeated = clause.replay && plan.actions.length > 0 && `A replay repeats what the steps write${writes}.`;
    return {
      verdict,
      receipt: { ...receipt, method: starts.method, mocks_suspended: starts.mocksSuspended },
      check: plan.check,
      notes: [repeated, restored].filter((note) => typeof note === 'string'),
    };
  } finally {
    await starts.release?.();
  }
}

/** What to run now, from which checkpoint, and what to store for later runs. */
function planFor(session: Session, clause: Clause, span: Span, foundAt: string) {
  const { assertion, replay, clearStorage } = clause;
  const { views } = session.runner.state;
  const steps = session.run.all('step');
  const checkpoint = checkpointFor(session.checkpoints, steps, span);
  const url = session.driver.resolveUrl?.(clause.url ?? foundAt);
  // Steps that are given for a replay stand in for the session's own.
  const isScripted = replay && clause.steps.length > 0;
  // A later run has no cookies to begin with, so its script goes back to where the session had none.
  const first = (checkpoint.state && !isScripted && session.checkpoints[0]) || checkpoint;
  const script = scriptFrom(first, steps, span.until);
  const actions: Action[] =
    replay && !isScripted
      ? actionsOf(scriptFrom(checkpoint, steps, span.until).steps, session.unredacted)
      : [...clause.steps];
  if (isScripted) script.steps = actions.map((action) => ({ action }));
  if (replay && clause.url && url) {
    actions.push({ kind: 'navigate', url });
    script.steps.push({ action: { kind: 'navigate', url } });
  }
  if (replay && actions.length === 0 && assertion.kind !== 'still_running')
    throw new ArgusError('invalid_argument', 'There are no actions to replay.', 'Check it without replay.');
  if (!replay && assertion.kind === 'text_absent' && views.isStatic(assertion.text)) script.steps = [];
  const check: Check = {
    assertion,
    method: replay ? 'replay' : 'load',
    url,
    clearStorage,
    stepsToView: replay ? [] : clause.steps,
    views: 'text' in assertion ? views.viewsOf(assertion.text) : [],
    knownWarnings: views.failuresAtStart,
    script,
  };
  const plan: Plan = {
    check,
    start: replay ? checkpoint.start : url ? { url } : undefined,
    actions,
    needsCause: replay,
  };
  return { plan, from: replay ? checkpoint : undefined };
}

function whyNotMinimized({ replay }: Clause, { verdict, receipt }: Reproduction): string | undefined {
  if (!replay || verdict !== 'verified') return 'Only a replay that was verified is minimized.';
  return receipt.writes_replayed ? 'The steps write to the server.' : undefined;
}

async function keepScreenshot({ run }: Session, driver: Driver, deadline: Deadline): Promise<string | undefined> {
  try {
    const screenshot = await deadline.waitUpTo(SCREENSHOT_TIMEOUT_MS, driver.screenshot(deadline));
    return screenshot && run.saveScreenshot('checked', screenshot).path;
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    return undefined;
  }
}
