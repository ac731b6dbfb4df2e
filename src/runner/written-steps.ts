// Reads the steps that a tool call gives.
import { ACTION_STEPS, type Action } from '../actions/index.js';
import { ASSERTION_STEPS, type Assertion, isAssertion } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { Malformed, parseStep } from '../steps/parse.js';
import type { StepTypes } from '../steps/syntax.js';
import { ArgusError } from '../system/errors.js';

export type RunnableStep = Action | Assertion;

const STEPS: StepTypes = { ...ACTION_STEPS, ...ASSERTION_STEPS };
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
      if (!(error instanceof Malformed)) throw error;
      const cause = [error.path.join('.'), error.message]
        .filter(Boolean)
        .join(': ')
        .replace(/[^.?]$/, '$&.');
      throw new ArgusError('invalid_argument', `${noun} ${index + 1} is malformed: ${cause}`, next);
    }
  });
}

export const parseSteps = (list: unknown[], supports: Capabilities): RunnableStep[] =>
  parseList(list, ['Step', STEP_FORMS], (written) => {
    const step = parseStep<RunnableStep>(STEPS, written, supports);
    // A tool restarts the app under test, and starts no other program.
    if (step.kind === 'relaunch' && step.command) throw new Malformed('takes only true', ['relaunch']);
    return step;
  });

export function parseShould(list: unknown[], supports: Capabilities): Assertion[] {
  const names = Object.keys(ASSERTION_STEPS).filter((name) => ASSERTION_STEPS[name]?.isSupported(supports));
  const next = `Write each as {"text_visible": "Saved"}. The assertions are ${names.join(', ')}.`;
  return parseList(list, ['In should, assertion', next], (written) => {
    const step = parseStep<RunnableStep>(STEPS, written, supports);
    if (isAssertion(step)) return step;
    throw new Malformed('is an action, which belongs in steps', Object.keys(written as object));
  });
}
