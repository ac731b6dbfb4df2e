// Reads the steps that a tool call gives.
import { ACTION_STEPS, type Action } from '../actions/index.js';
import { isInputKey } from '../actions/press.js';
import { ASSERTION_STEPS, type Assertion, isAssertion } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { needsInput } from '../secrets/inputs.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { isMapping, Malformed, parseStep } from '../steps/parse.js';
import type { StepTypes } from '../steps/syntax.js';
import { ArgusError } from '../system/errors.js';
import { yesOrNo } from '../system/lenient.js';

export type RunnableStep = Action | Assertion;

/** Throws for an action that the caller may not perform. */
export type ActionGuard = (action: Action) => void;

// Many clients give up on a call at 60 s.
const MAX_WAIT_S = 30;

export const STEPS: StepTypes = { ...ACTION_STEPS, ...ASSERTION_STEPS };
const STEP_FORMS =
  'Write steps as {"click": "Save"}, {"type": {"into": "Name", "text": "Ada"}} or {"text_visible": "Saved"}.';

function parseList<Step extends RunnableStep>(
  list: unknown[],
  [noun, next]: [noun: string, next: string],
  parse: (written: unknown) => Step,
): Step[] {
  return list.map((written, index) => {
    try {
      return parse(written);
    } catch (error) {
      if (error instanceof ArgusError)
        throw new ArgusError(error.code, `${noun} ${index + 1} is refused: ${error.message}`, error.next);
      if (!(error instanceof Malformed)) throw error;
      const cause = [error.path.join('.'), error.message]
        .filter(Boolean)
        .join(': ')
        .replace(/[^.?]$/, '$&.');
      throw new ArgusError('invalid_argument', `${noun} ${index + 1} is malformed: ${cause}`, next);
    }
  });
}

/** Leaves out what only a scenario file may do. */
function parseToolStep(written: unknown, supports: Capabilities): RunnableStep {
  if (typeof written === 'string')
    throw new Malformed('a step is a name with a value, such as click: Save. Only a scenario file may have a sentence');
  if (needsInput(written ?? null)) throw new Malformed(`${PLACEHOLDER} stands for a secret. Give the secret itself`);
  const { relaunch = null, screenshot } = isMapping(written) ? written : {};
  // A tool restarts the app under test, and starts no other program.
  const isEmpty = relaunch === null || (isMapping(relaunch) && Object.keys(relaunch).length === 0);
  if (!isEmpty && yesOrNo.safeParse(relaunch).data !== true) throw new Malformed('takes only true', ['relaunch']);
  if (screenshot !== undefined)
    throw new Malformed('compares with a baseline, which only a scenario file has', ['screenshot']);
  const step = parseStep<RunnableStep>(STEPS, written, supports);
  if (step.kind === 'fault') throw new Malformed('is for scenario files. The tool sabotage injects faults', ['fault']);
  if (step.kind === 'switch_app') {
    const { args = [], env, cwd, sandbox } = step.command ?? {};
    if (args.length > 0 || env || cwd || sandbox)
      throw new Malformed("takes only an app's name in a tool call", [step.kind]);
    return { kind: step.kind, app: step.app };
  }
  if (step.kind === 'keys' && step.chords.some(({ key }) => isInputKey(key)))
    throw new Malformed('takes a variable only in a file', ['press']);
  for (const [key, value] of Object.entries(step))
    if ((key === 'seconds' || key === 'within') && Number(value) > MAX_WAIT_S)
      throw new Malformed(`may be at most ${MAX_WAIT_S} in a tool call`, [step.kind, key]);
  return step;
}

export const parseSteps = (list: unknown[], supports: Capabilities, guard?: ActionGuard): RunnableStep[] =>
  parseList(list, ['Step', STEP_FORMS], (written) => {
    const step = parseToolStep(written, supports);
    if (!isAssertion(step)) guard?.(step);
    return step;
  });

export function parseShould(list: unknown[], supports: Capabilities): Assertion[] {
  const names = Object.keys(ASSERTION_STEPS).filter(
    (name) => name !== 'screenshot' && ASSERTION_STEPS[name]?.isSupported(supports),
  );
  const next = `Write each as {"text_visible": "Saved"}. The assertions are ${names.join(', ')}.`;
  return parseList(list, ['In should, assertion', next], (written) => {
    const step = parseToolStep(written, supports);
    if (isAssertion(step)) return step;
    throw new Malformed('is an action, which belongs in steps', Object.keys(written as object));
  });
}
