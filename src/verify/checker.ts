// The one way in which a session's claims are checked, for `record_bug` and `verify_persistence` alike.

import type { Move } from '../actions/index.js';
import type { Clause } from '../compat/clause.js';
import { ScreenStage } from '../drivers/desktop/stage.js';
import type { Stage } from '../drivers/stage.js';
import { addressOf } from '../drivers/web/access.js';
import { WebDriver } from '../drivers/web/driver.js';
import { WebStage } from '../drivers/web/stage.js';
import type { Check } from '../ledger/receipts.js';
import { presentMark, setMark } from '../session/checkpoints.js';
import type { Checkpoint, Session } from '../session/session.js';
import type { Workspace } from '../session/workspace.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError, hasCode, toArgusError } from '../system/errors.js';
import { plural } from '../tree/text.js';
import type { Plan } from './attempt.js';
import { minimize, type Outcome, type Rehearsal, reproduce, type Venue } from './receipt.js';
import { markFor, movesOf, scriptFrom, selfContained } from './script.js';

// For the way back, and the answer.
const RESERVE_MS = 6000;

export interface Inquiry {
  workspace: Workspace;
  session: Session;
  deadline: Deadline;
  enter(stage: string): void;
}

export interface Checked extends Outcome {
  check: Check;
  /** What the check did to the session, for the agent. */
  notes: string[];
}

const refused = (cause: string, next: string): ArgusError => new ArgusError('permission_denied', cause, next);

/** Throws if this session may not be checked in that way. */
export function requireAllowed(
  { workspace, session }: Inquiry,
  clause: Pick<Clause, 'relaunch'> & Partial<Clause>,
): void {
  if (session.surface.kind === 'external')
    throw new ArgusError(
      'unsupported',
      'Argus cannot check what an external session tests.',
      'Attach your own reproductions with attach_evidence.',
    );
  const app = workspace.screenSession?.surface.app;
  if (app && !app.command && !clause.relaunch)
    throw refused(
      'A check restarts the app, and Argus did not launch this one.',
      'If the person would not mind a restart, add relaunch: true.',
    );
  if (app && workspace.desktop.kind === 'host' && (clause.minimize || clause.clearStorage)) {
    throw refused(
      `${clause.minimize ? 'minimize' : 'clear_storage'} is refused on the host desktop, where the data is real.`,
      'Leave it out, or use --desktop private.',
    );
  }
}

/** Checks a clause against the actions after the call `after` and before the call `until`. A page is checked at `foundAt`, unless the clause names one. */
export async function checkClause(
  inquiry: Inquiry,
  clause: Clause,
  span: { after: number; until: number },
  foundAt?: string,
): Promise<Checked> {
  const { session, workspace, deadline } = inquiry;
  requireAllowed(inquiry, clause);
  const { surface, run } = session;
  const { symptom, clearStorage } = clause;
  const steps = run.all('step');
  const mark = markFor(session, steps, span);
  const url =
    surface instanceof WebDriver
      ? addressOf(clause.url ?? foundAt ?? surface.subject.url, surface.subject.url, surface.browsing.settings)
      : undefined;
  // Steps that are given for a replay stand in for the session's own.
  const isScripted = clause.replay && clause.steps.length > 0;
  const own = isScripted
    ? clause.steps
    : clause.replay
      ? movesOf(scriptFrom(mark, steps, span.until), session.unredacted)
      : [];
  const moves: Move[] = clause.replay
    ? [...own, ...(clause.url && url ? [{ kind: 'navigate' as const, url }] : [])]
    : clause.steps;
  if (clause.replay && moves.length === 0 && symptom.kind !== 'crash' && symptom.kind !== 'hang')
    throw new ArgusError('invalid_argument', 'There are no actions to replay.', 'Check it without replay.');

  const script = scriptFrom(isScripted ? mark : selfContained(session, mark), steps, span.until);
  if (isScripted) script.steps = own.map((move) => ({ move }));
  if (clause.replay && moves.length > own.length) script.steps.push({ move: moves.at(-1) as Move });
  if (!clause.replay && symptom.kind === 'present' && surface.seen.isPartOfPage(symptom.text)) script.steps = [];
  const views = 'text' in symptom ? surface.seen.viewsOf(symptom.text) : [];
  const check: Check = {
    symptom,
    method: clause.replay ? 'replay' : 'load',
    url,
    clearStorage,
    lead: clause.replay ? [] : clause.steps,
    views,
    harmless: surface.seen.failuresAtStart,
    script,
  };
  const plan: Plan = {
    check,
    start: clause.replay ? mark.start : url ? { url } : undefined,
    moves,
    needsCause: clause.replay && ('text' in symptom || symptom.kind === 'error'),
  };

  // A check acts, so what stops the agent's actions stops it too.
  await workspace.panic.guard(deadline, () => session.guard(deadline, async () => {}));
  const place = await (surface instanceof WebDriver
    ? onTheWeb(inquiry, surface, clause, mark)
    : onTheDesktop(inquiry, clause));
  const rehearsal: Rehearsal = {
    venue: place.venue,
    onAttempt: (number) => inquiry.enter(`attempt ${number}`),
    keepPicture: (stage) => keepPicture(session, stage, deadline),
  };
  const guarded = <T>(reserveMs: number, work: (inner: Deadline) => Promise<T>): Promise<T> =>
    deadline.part(reserveMs, (inner) => workspace.panic.guard(inner, () => session.guard(inner, () => work(inner))));
  try {
    const { verdict, receipt } = await guarded(RESERVE_MS, async (inner) => {
      const outcome = await reproduce(plan, rehearsal, inner);
      if (!clause.minimize) return outcome;
      const skipped =
        !clause.replay || outcome.verdict !== 'verified'
          ? 'Only a replay that was verified is minimized.'
          : outcome.receipt.writes_replayed
            ? 'The steps write to the server.'
            : undefined;
      if (!skipped) inquiry.enter('minimizing');
      return {
        ...outcome,
        receipt: {
          ...outcome.receipt,
          ...(skipped ? { minimize_skipped: skipped } : await minimize(plan, place.venue, inner)),
        },
      };
    });
    inquiry.enter('returning');
    const back = await guarded(500, place.leave).catch((error: unknown) => [
      `The session is not back where it was: ${toArgusError(error).message}`,
    ]);
    const writes = receipt.writes_replayed;
    const repeated =
      moves.length > 0 && clause.replay
        ? [
            `A replay repeats what the steps write${typeof writes === 'number' ? `: ${plural(writes, 'request')} this time` : ''}.`,
          ]
        : [];
    return {
      verdict,
      receipt: { ...receipt, method: place.method, mocks_suspended: place.mocks },
      check,
      notes: [...repeated, ...back],
    };
  } finally {
    await place.release?.();
  }
}

async function keepPicture({ run }: Session, stage: Stage, deadline: Deadline): Promise<string | undefined> {
  return deadline
    .atMost(3000, stage.picture(deadline))
    .then((picture) => picture && run.saveScreenshot('checked', picture).path)
    .catch((error: unknown) => {
      if (hasCode(error, 'cancelled')) throw error;
      return undefined;
    });
}

interface Place {
  venue: Venue;
  method: string;
  mocks?: number;
  /** Takes the agent back, and says what is no longer as it was. */
  leave(deadline: Deadline): Promise<string[]>;
  release?(): Promise<void>;
}

async function onTheWeb(
  { session, workspace, deadline }: Inquiry,
  surface: WebDriver,
  clause: Clause,
  mark: Checkpoint,
): Promise<Place> {
  const { browsing } = surface;
  const mocks = [...browsing.mocks];
  const stage = new WebStage(surface);
  if (clause.replay || clause.clearStorage) {
    if (!clause.replay) await stage.letSavesLand(deadline);
    const { setup } = (clause.replay ? mark : await presentMark(session, deadline)) as Required<Checkpoint>;
    const state = setup.state && clause.clearStorage ? { ...setup.state, local: {}, session: {} } : setup.state;
    return {
      venue: (inner, work) => WebStage.apart(workspace.browsers, { ...setup, state }, inner, work),
      method: `${clause.replay ? 'replay' : 'load'} in a new browser context${clause.clearStorage ? ', with cookies but no storage' : ''}`,
      mocks: mocks.length,
      leave: async () => [],
    };
  }

  const home = surface.subject.url;
  let isSuspended = false;
  const release = async (): Promise<void> => {
    if (!isSuspended) return;
    isSuspended = false;
    for (const [pattern, mock] of mocks) browsing.mocks.set(pattern, mock);
    await browsing.applyMocks().catch(() => {});
  };
  return {
    async venue(_, work) {
      if (mocks.length > 0 && !isSuspended) {
        // What the page still had to send goes to the mocks, as the agent meant it to.
        await stage.letSavesLand(deadline);
        isSuspended = true;
        browsing.mocks.clear();
        await browsing.applyMocks();
      }
      return work(stage);
    },
    method: 'fresh load in the same tab',
    mocks: mocks.length,
    release,
    async leave(inner) {
      await release();
      if (!stage.hasRestarted) return [];
      if (surface.subject.url !== home || mocks.length > 0 || clause.steps.length > 0 || stage.hasScrolled)
        await stage.restart(inner, { url: home });
      await setMark(session, inner);
      const now = surface.subject.url;
      return [
        now === home
          ? 'The page was reloaded, so anything unsaved on it is gone.'
          : `The session is not back where it was: the page went on to ${now}`,
      ];
    },
  };
}

async function onTheDesktop({ session, workspace }: Inquiry, clause: Clause): Promise<Place> {
  const { apps, desktop, screenSession } = workspace;
  const surface = (screenSession as NonNullable<typeof screenSession>).surface;
  const stage = new ScreenStage(apps, surface);
  return {
    venue(_, work) {
      if (clause.clearStorage) stage.whileDown = () => desktop.clearHome();
      return work(stage);
    },
    method: `${clause.replay ? 'replay after a ' : ''}relaunch`,
    async leave(inner) {
      if (!stage.hasRestarted) return [];
      const isAlive = await apps.isAlive(surface.app, inner);
      if (!isAlive) await stage.restart(inner);
      const isUntouched = !isAlive || (!clause.replay && clause.steps.length === 0);
      if (isUntouched) await setMark(session, inner);
      return [
        `The app was restarted (now pid ${surface.app.pid}), and shows ${isUntouched ? 'what it opens with' : 'what the last attempt left'}.`,
      ];
    },
  };
}
