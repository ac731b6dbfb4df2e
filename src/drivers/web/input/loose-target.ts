import { matchLoosely } from '../../../locator/loose/index.js';
import { targetOf } from '../../../locator/record.js';
import { writeRecorded } from '../../../locator/recorded-syntax.js';
import { type ResolveOptions, resolve } from '../../../locator/resolve.js';
import { hasCode } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import type { WebActionContext } from './context.js';

// On a larger page, it would add seconds to each refusal.
const MAX_ELEMENTS = 10_000;

export interface LooseOptions extends ResolveOptions {
  /** What a loose description may mean, where that is less than `accept` allows. */
  likely?: (element: UiElement) => boolean;
}

/**
 * Looks for a loose match after `error`, and notes it as what the description means for the rest of the action.
 * A scenario file gets none: its target may yet appear, and a test should fail when a label has changed.
 */
export async function noteLooseMatch(
  context: WebActionContext,
  description: string,
  { likely, ...options }: LooseOptions,
  error: unknown,
): Promise<boolean> {
  const isLiteral = options.exactOnly || context.guesses || context.meanings.has(description);
  if (isLiteral || !hasCode(error, 'no_match', 'ambiguous') || error.data.delivered) return false;
  if (context.now.elements.length > MAX_ELEMENTS) return false;
  const snapshot = await context.read({ markup: true });
  const element = matchLoosely(snapshot, description, likely ?? options.accept);
  const strict = resolve(snapshot, description, options);
  // It may settle a tie, but not overrule it.
  if (!element || (strict.length > 0 && !strict.includes(element))) return false;
  const recorded = writeRecorded(targetOf(snapshot, element, description, options).recorded);
  const [found, other] = resolve(snapshot, recorded, options);
  if (found !== element || other) return false;
  context.meanings.set(description, recorded);
  return true;
}
