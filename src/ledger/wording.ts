// A finding's scenario in words that a person can follow.
import { describeAction } from '../actions/index.js';
import { sentenceOf } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import type { Start } from '../drivers/driver.js';
import { capitalized, quote } from '../tree/text.js';
import { type Check, type CheckStep, isActionStep } from './receipts.js';

export const describeStep = (step: CheckStep, supports: Capabilities): string =>
  isActionStep(step)
    ? describeAction(step.action, supports)
    : `check that ${sentenceOf(step.assertion).replace(/^\p{Lu}/u, (first) => first.toLowerCase())}`;

const describeStart = (start: Start): string =>
  'url' in start ? `open ${quote(start.url)}` : `launch ${[start.target, ...start.args].map(quote).join(' ')}`;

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
