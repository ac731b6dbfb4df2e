// The steps that led to a finding, taken from the ledger.

import type { Action, Move } from '../actions/index.js';
import { inputName, mapTyped, typedIn } from '../actions/shared/secrets.js';
import type { Script, ScriptStep } from '../ledger/receipts.js';
import { hadEffect, hasUnknownOutcome, type Step } from '../ledger/records.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import type { Checkpoint, Session } from '../session/session.js';
import { ArgusError } from '../system/errors.js';
import { escapeForPattern } from '../tree/text.js';

interface Span {
  /** The call that recorded the finding before, and the one that recorded this. */
  after: number;
  until: number;
}

/** The latest fresh start before the finding's own first action, or after whatever no replay can repeat. */
export function markFor({ marks }: Session, steps: Step[], { after, until }: Span): Checkpoint {
  const calls = steps
    .map((step, index) => ({ step, call: index + 1 }))
    .filter(({ call }) => call > after && call < until);
  const lastSetup = calls.findLast(({ step }) => step.isSetup && step.status === 'completed')?.call ?? 0;
  const first =
    calls.find(
      ({ step, call }) => call > lastSetup && step.action && step.action.kind !== 'relaunch' && hadEffect(step),
    )?.call ?? until;
  return marks.findLast(({ afterCall }) => afterCall < first) ?? (marks[0] as Checkpoint);
}

export function scriptFrom({ afterCall, start, setup }: Checkpoint, steps: Step[], until: number): Script {
  const between = steps
    .map((step, index) => ({ step, call: index + 1 }))
    .filter(({ call }) => call > afterCall && call < until);
  const taken = between.filter(({ step }) => hadEffect(step) || hasUnknownOutcome(step));
  const scripted = taken.flatMap(({ step: { action, touches }, call }): ScriptStep[] =>
    action ? [{ move: action, touches, call }] : [],
  );
  const unrepeatable = steps.slice(0, until).filter(({ isSetup, status }) => isSetup && status === 'completed');
  return { start, options: setup?.options, steps: scripted, setup: [...new Set(unrepeatable.map(({ tool }) => tool))] };
}

/** A script for later runs has no cookies to begin with, so it goes back to where the session had none. */
export function selfContained(session: Session, mark: Checkpoint): Checkpoint {
  const { cookies = [], local = {}, session: temporary = {} } = mark.setup?.state ?? {};
  return cookies.length + Object.keys({ ...local, ...temporary }).length > 0 ? (session.marks[0] as Checkpoint) : mark;
}

/** The moves with their secrets: from the session that typed them, or else from the environment, in order. */
export function movesOf({ steps }: Pick<Script, 'steps'>, unredacted: ReadonlyMap<number, Action> = new Map()): Move[] {
  let count = 0;
  return steps.map(({ move, call = 0 }) => {
    const known = unredacted.get(call);
    const filled = mapTyped(move, (text) =>
      text.replaceAll(PLACEHOLDER, () => {
        const value = process.env[inputName(++count)];
        if (value !== undefined || known) return value ?? '';
        throw new ArgusError(
          'invalid_argument',
          `A step typed a secret, which is not stored. It needs ${inputName(count)} in the environment.`,
          'Set it, and try again.',
        );
      }),
    );
    return known ?? filled;
  });
}

/** What the session typed where the steps have a placeholder, in order. Undefined for any that it no longer knows. */
export function secretsOf(steps: ScriptStep[], unredacted: ReadonlyMap<number, Action>): (string | undefined)[] {
  return steps.flatMap(({ move, call = 0 }) => {
    const known = unredacted.get(call);
    return typedIn(move).flatMap((stored, index) => {
      const pieces = stored.split(PLACEHOLDER).map(escapeForPattern);
      const found = known && new RegExp(`^${pieces.join('(.*?)')}$`, 's').exec(typedIn(known)[index] ?? '');
      return found ? found.slice(1) : pieces.slice(1).map(() => undefined);
    });
  });
}
