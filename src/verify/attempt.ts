// One fresh start, and whether the symptom shows after it.

import type { Move } from '../actions/index.js';
import { typedIn } from '../actions/shared/secrets.js';
import type { Stage, Start } from '../drivers/stage.js';
import type { Check } from '../ledger/receipts.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode, toArgusError } from '../system/errors.js';
import { descendants, type Snapshot } from '../tree/element.js';
import { quote } from '../tree/text.js';
import { occurrences } from '../tree/visible-text.js';
import { lookFor, type Search, timesIn } from './presence.js';
import { inWords } from './step-words.js';

const LATE_FAULT_MS = 3000;
// A process that someone else ended has not crashed.
const SENT_FROM_OUTSIDE = /^SIG(?:KILL|TERM|INT|HUP)$/;
const WAS_SO_BEFORE = 'it was so before the steps too, so they show nothing. Check it without replay';

export interface Plan {
  check: Check;
  start?: Start;
  moves: Move[];
  /** The steps themselves have to bring the symptom about. */
  needsCause: boolean;
  hurry?: boolean;
}

export interface Attempt {
  /** Undefined if it could not be told. */
  holds?: boolean;
  reason?: string;
  status?: number;
  heldBefore?: boolean;
  diverged?: boolean;
  log: string[];
  writes?: number;
}

export function isCrash(error: unknown): boolean {
  if (!hasCode(error, 'app_exited')) return false;
  const { exit_signal, exit_code } = error.data;
  return exit_signal ? !SENT_FROM_OUTSIDE.test(String(exit_signal)) : !!exit_code;
}

export async function attempt(stage: Stage, plan: Plan, deadline: Deadline): Promise<Attempt> {
  const log: string[] = [];
  const { symptom } = plan.check;
  let failedMove: Move | undefined;
  let hasStarted = false;
  try {
    await stage.restart(deadline, plan.start);
    hasStarted = true;
    const counts: number[] = [];
    const tally = async (): Promise<void> => {
      if (plan.needsCause && 'text' in symptom)
        counts.push(timesIn(await stage.look(deadline), { text: symptom.text, values: false }));
      else if (plan.needsCause && symptom.kind === 'error')
        counts.push(occurrences(stage.errors?.().entries ?? [], symptom.message));
    };
    for (const move of plan.moves) {
      if (move.kind !== 'relaunch') await tally();
      failedMove = move;
      await stage.act(move, deadline);
      failedMove = undefined;
      log.push(inWords(move));
    }
    return { ...(await judge(stage, plan, counts, deadline)), log, writes: stage.writes };
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    const { code, message } = toArgusError(error);
    const [cause = ''] = message.split('\n');

    if (failedMove) log.push(`${inWords(failedMove)}: ${code}`);
    // An app that hangs from before, and so cannot be quit, has had no fresh start.
    const hangs = code === 'app_not_responding' && hasStarted;
    if (symptom.kind === 'crash' ? isCrash(error) : symptom.kind === 'hang' && hangs)
      return { holds: true, reason: cause, log };
    const where = failedMove ? `step ${log.length} (${inWords(failedMove)}) could not be repeated: ` : '';
    return {
      reason: code === 'timeout' && deadline.signal.aborted ? 'the check ran out of time' : where + cause,
      diverged: !!failedMove,
      log,
      writes: stage.writes,
    };
  }
}

async function judge(stage: Stage, plan: Plan, counts: number[], deadline: Deadline): Promise<Omit<Attempt, 'log'>> {
  const { symptom, views, harmless } = plan.check;
  const { status, redirectedTo } = stage.arrival();
  const lateMs = plan.hurry ? 300 : LATE_FAULT_MS;
  if (symptom.kind === 'error') {
    const isIt = (logged: string): boolean => occurrences([logged], symptom.message) > 0;
    if (counts[0]) return { reason: WAS_SO_BEFORE, heldBefore: true };
    const logged = await deadline.poll(lateMs, 50, async () => stage.errors?.().entries.find(isIt));
    if (logged) return { holds: true, reason: `The page logged ${quote(logged)}` };
    const doubt = redirectedTo ? `the page went on to ${redirectedTo}` : await stage.calm(deadline, lateMs);
    if (stage.errors?.().entries.some(isIt)) return { holds: true };
    if (stage.errors?.().dropped) return { reason: 'the page logged too many errors to keep' };
    return doubt ? { reason: `it was not logged, but ${doubt}` } : { holds: false };
  }
  if (symptom.kind === 'status') {
    // A sign-in page answers 200 whatever was asked for.
    if (redirectedTo) return { status, reason: `the page went on to ${redirectedTo}, which answered HTTP ${status}` };
    return { holds: status === symptom.status, status, reason: `It answered HTTP ${status}.` };
  }

  if (!('text' in symptom)) {
    // A crash or a hang ends this with an error, which is then the answer.
    await deadline.poll(lateMs, 200, () => stage.look(deadline).then(() => undefined));
    return { holds: false };
  }
  const { text, anchor, kind } = symptom;
  const values = !isFreshlyTyped(text, plan.moves);
  const search: Search = { text, anchor, views, harmless, values, needsControl: kind === 'absent', hurry: plan.hurry };
  const atOnce = plan.moves.length > 0 && kind === 'present' ? await stage.look(deadline) : undefined;
  // A message may be gone again by the time that the view has come to rest.
  const found =
    atOnce && occurrences(messagesIn(atOnce), text) > 0
      ? { isThere: true, snapshot: atOnce }
      : await lookFor(stage, search, deadline);
  if ('doubt' in found) return { reason: found.doubt };
  const holds = found.isThere === (kind === 'present');
  if (!holds && atOnce && plan.needsCause && timesIn(atOnce, search) > 0)
    return { reason: 'the text showed only for a moment' };
  if (!plan.needsCause) return { holds };

  const heldBefore = (counts[0] ?? 0) > 0 === (kind === 'present');
  const fewest = Math.min(...counts);
  const isCaused =
    kind === 'present'
      ? fewest === 0 || timesIn(found.snapshot, search) > fewest
      : counts.some((count) => count > 0) || plan.moves.some((move) => types(move, text)) || !!anchor;
  return holds && !isCaused ? { reason: WAS_SO_BEFORE, heldBefore } : { holds, heldBefore };
}

const types = (move: Move, text: string): boolean => move.kind !== 'navigate' && occurrences(typedIn(move), text) > 0;

/** It was typed since the last fresh start, so that a field holds it proves nothing. */
export function isFreshlyTyped(text: string, moves: Move[]): boolean {
  const last = moves.findLast((move) => move.kind === 'navigate' || move.kind === 'relaunch' || types(move, text));
  return !!last && types(last, text);
}

function messagesIn({ elements }: Snapshot): string[] {
  return elements.filter(({ role }) => role === 'alert').flatMap((alert) => descendants(alert).map(({ name }) => name));
}
