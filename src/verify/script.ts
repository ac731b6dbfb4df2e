// The steps that led to a finding, taken from the ledger.
import { type Action, mapSecrets, typedIn } from '../actions/index.js';
import type { Script, ScriptStep } from '../ledger/receipts.js';
import { hadEffect, hasUnknownOutcome, type Step } from '../ledger/records.js';
import { inputName } from '../secrets/inputs.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import type { SessionCheckpoint } from '../session/session.js';
import { ArgusError } from '../system/errors.js';
import { escapeForPattern } from '../tree/text.js';

/** The call that recorded the finding before, and the one that recorded this. */
export interface Span {
  after: number;
  until: number;
}

const callsIn = (steps: Step[], { after, until }: Span): { step: Step; call: number }[] =>
  steps.map((step, index) => ({ step, call: index + 1 })).filter(({ call }) => call > after && call < until);

const isSetup = ({ isSetup, status }: Step): boolean => !!isSetup && status === 'completed';

/** The latest fresh start before the finding's own first action, or after whatever no replay can repeat. */
export function checkpointFor(checkpoints: SessionCheckpoint[], steps: Step[], span: Span): SessionCheckpoint {
  const calls = callsIn(steps, span);
  const own = calls.slice(calls.findLastIndex(({ step }) => isSetup(step)) + 1);
  const first =
    own.find(({ step }) => step.action && step.action.kind !== 'relaunch' && hadEffect(step))?.call ?? span.until;
  return checkpoints.findLast(({ afterCall }) => afterCall < first) ?? (checkpoints[0] as SessionCheckpoint);
}

export function scriptFrom({ afterCall, start, options }: SessionCheckpoint, steps: Step[], until: number): Script {
  const taken = callsIn(steps, { after: afterCall, until }).flatMap(({ step, call }): ScriptStep[] =>
    step.action && (hadEffect(step) || hasUnknownOutcome(step))
      ? [{ action: step.action, inputs: step.inputs, call }]
      : [],
  );
  const setup = new Set(
    steps
      .slice(0, until)
      .filter(isSetup)
      .map(({ tool }) => tool),
  );
  return { start, options, steps: taken, setup: [...setup] };
}

/** The actions with their secrets: from the session that typed them, or else from the environment, in order. */
export function actionsOf(steps: ScriptStep[], unredacted?: ReadonlyMap<number, Action>): Action[] {
  let count = 0;
  return steps.map(({ action, call = 0 }) => {
    const known = unredacted?.get(call);
    const fill = (): string => {
      const name = inputName(++count);
      const value = known ? PLACEHOLDER : process.env[name];
      if (value !== undefined) return value;
      const cause = `A step typed a secret, which is not stored. It needs ${name} in the environment.`;
      throw new ArgusError('invalid_argument', cause, 'Set it, and try again.');
    };
    const filled = mapSecrets(action, (text) => text.replaceAll(PLACEHOLDER, fill));
    return known ?? filled;
  });
}

/** What the session typed where the steps have a placeholder, in order. Undefined for any that it no longer knows. */
export function secretsOf(steps: ScriptStep[], unredacted: ReadonlyMap<number, Action>): (string | undefined)[] {
  return steps.flatMap(({ action, call = 0 }) => {
    const known = unredacted.get(call);
    return typedIn(action).flatMap((stored, index) => {
      const pieces = stored.split(PLACEHOLDER).map(escapeForPattern);
      const found = known && new RegExp(`^${pieces.join('(.*?)')}$`, 's').exec(typedIn(known)[index] ?? '');
      return found ? found.slice(1) : pieces.slice(1).map(() => undefined);
    });
  });
}
