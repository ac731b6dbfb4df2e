// The session's actions as the ledger has them, and their secrets.
import { type Action, mapSecrets, typedIn } from '../actions/index.js';
import { type ActionStep, type CheckStep, isActionStep, type StepKey } from '../ledger/receipts.js';
import { FRESH_START, hadEffect, hasUnknownOutcome, type Step } from '../ledger/records.js';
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

const isSetup = ({ isSetup, onlyLooked, status }: Step): boolean => !!isSetup && !onlyLooked && status === 'completed';

/** The latest fresh start before the finding's own first action, or after whatever no replay can repeat. */
export function checkpointFor(checkpoints: SessionCheckpoint[], steps: Step[], span: Span): SessionCheckpoint {
  const calls = callsIn(steps, span);
  const own = calls.slice(calls.findLastIndex(({ step }) => isSetup(step)) + 1);
  const first =
    own.find(({ step }) => step.action && step.action.kind !== 'relaunch' && hadEffect(step))?.call ?? span.until;
  return checkpoints.findLast(({ afterCall }) => afterCall < first) ?? (checkpoints[0] as SessionCheckpoint);
}

/** Every action in the span that reached the app, or may have. */
export const scriptFrom = (steps: Step[], span: Span): ActionStep[] =>
  callsIn(steps, span).flatMap(({ step, call }) =>
    step.action && (hadEffect(step) || hasUnknownOutcome(step))
      ? [{ action: step.action, inputs: step.inputs, call }]
      : [],
  );

/** The tools that prepared the app in ways that no step can. */
export const setupIn = (steps: Step[], until: number): string[] => [
  ...new Set(steps.slice(0, until).flatMap((step) => (isSetup(step) && step.tool !== FRESH_START ? step.tool : []))),
];

/** The steps with their secrets: from the session that typed them, or else from the environment, in order. */
export function withSecrets(
  steps: CheckStep[],
  unredacted?: ReadonlyMap<StepKey, Action>,
  isStored: (step: ActionStep) => boolean = () => true,
): CheckStep[] {
  let count = 0;
  return steps.map((step) => {
    if (!isActionStep(step) || !isStored(step)) return step;
    const { action, call = 0 } = step;
    const known = unredacted?.get(call);
    const fill = (): string => {
      const name = inputName(++count);
      const value = known ? PLACEHOLDER : process.env[name];
      if (value !== undefined) return value;
      const cause = `A step typed a secret, which is not stored. It needs ${name} in the environment.`;
      throw new ArgusError('invalid_argument', cause, 'Set it, and try again.');
    };
    const filled = mapSecrets(action, (text) => text.replaceAll(PLACEHOLDER, fill));
    return { ...step, action: known ? { ...(action.recorded && { recorded: action.recorded }), ...known } : filled };
  });
}

/** What the session typed where the steps have a placeholder, in order. Undefined for any that it no longer knows. */
export function secretsOf(steps: CheckStep[], unredacted: ReadonlyMap<StepKey, Action>): (string | undefined)[] {
  return steps.filter(isActionStep).flatMap(({ action, call = 0 }) => {
    const known = unredacted.get(call);
    return typedIn(action).flatMap((stored, index) => {
      const pieces = stored.split(PLACEHOLDER).map(escapeForPattern);
      const found = known && new RegExp(`^${pieces.join('(.*?)')}$`, 's').exec(typedIn(known)[index] ?? '');
      return found ? found.slice(1) : pieces.slice(1).map(() => undefined);
    });
  });
}
