// A finding's scenario and a session's actions, in words that a person can follow.
import { describeAction } from '../actions/index.js';
import { describeCommand } from '../actions/shared/launch-command.js';
import { sentenceOf } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import type { Start } from '../drivers/driver.js';
import { needsInput } from '../secrets/inputs.js';
import { capitalized, clip, quote } from '../tree/text.js';
import { type Check, type CheckStep, isActionStep } from './receipts.js';
import type { Step } from './records.js';

export const describeStep = (step: CheckStep, supports: Capabilities): string =>
  isActionStep(step)
    ? describeAction(step.action, supports)
    : `check that ${sentenceOf(step.assertion).replace(/^\p{Lu}/u, (first) => first.toLowerCase())}`;

const describeStart = (start: Start): string =>
  'url' in start ? `open ${quote(start.url)}` : `launch ${describeCommand(start)}`;

export function instructionsFor({ setup, start, steps, clearStorage }: Check, supports: Capabilities): string[] {
  const words = steps.map((step) => describeStep(step, supports));
  const done = steps.filter((step) => isActionStep(step) && step.isDone).length;
  if (clearStorage && done > 0) words.splice(done, 0, "clear the app's storage");
  return [
    ...setup.map((tool) => `set up what the session did with ${tool}`),
    ...(start ? [describeStart(start)] : []),
    ...words,
  ].map(capitalized);
}

/** "Reproduced 2/2" must not be read as covering steps that only the session took. */
export function notRepeated(check: Check | undefined): string {
  const last = check?.steps.findLastIndex((step) => isActionStep(step) && step.isDone) ?? -1;
  if (!check || last < 0) return '';
  const number = check.setup.length + (check.start ? 1 : 0) + last + 1;
  return ` The steps up to number ${number} were taken in the session, and the check did not repeat them.`;
}

/** What a call did to the app, with the values that it entered. The stored action has no secret in it. */
export function describeCall({ summary = '', delivered, action }: Step): string {
  const words = delivered ? `${capitalized(delivered)}.` : (summary.split('\n')[0] ?? '');
  const shown = (text: string): string => quote(clip(text, 200));
  if (action?.kind === 'form') {
    const values = action.fields.map(([field, value]) => `${shown(field)} with ${shown(value)}`).join(', ');
    if (delivered) return `Began to fill in ${values}. ${words}`;
    return `Filled in ${values} and submitted${action.submit === 'auto' ? '' : ` with ${shown(action.submit)}`}.`;
  }
  return action && 'text' in action && !needsInput(action)
    ? `${words.replace(/\.$/, '')}: ${shown(action.text)}`
    : words;
}
