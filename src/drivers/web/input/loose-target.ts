import { matchLoosely } from '../../../locator/loose/index.js';
import { targetOf } from '../../../locator/record.js';
import { writeRecorded } from '../../../locator/recorded-syntax.js';
import { type ResolveOptions, resolve } from '../../../locator/resolve.js';
import { hasCode } from '../../../system/errors.js';
import { isReachable, type UiElement } from '../../../tree/element.js';
import { normalize } from '../../../tree/text.js';
import type { WebActionContext } from './context.js';

// On a larger page, it would add seconds to each refusal.
const MAX_ELEMENTS = 10_000;
const MAX_DROPDOWNS = 100;

export interface LooseOptions extends ResolveOptions {
  /** What a loose description may mean, where that is less than `accept` allows. */
  likely?: (element: UiElement) => boolean;
  /** The option that is to be chosen. A dropdown that has it is the likelier one. */
  option?: string;
}

/**
 * Looks for a loose match after `error`, and notes it as what the description means for the rest of the action.
 * A scenario file gets none: its target may yet appear, and a test should fail when a label has changed.
 */
export async function noteLooseMatch(
  context: WebActionContext,
  description: string,
  { likely, option, ...options }: LooseOptions,
  error: unknown,
): Promise<boolean> {
  const isLiteral = options.exactOnly || context.guesses || context.meanings.has(description);
  if (isLiteral || !hasCode(error, 'no_match', 'ambiguous') || error.data.delivered) return false;
  if (context.now.elements.length > MAX_ELEMENTS) return false;
  const snapshot = await context.read({ markup: true });
  const offering = option === undefined ? undefined : await dropdownsWith(context, option);
  const element = matchLoosely(snapshot, description, likely ?? options.accept, offering);
  const strict = resolve(snapshot, description, options);
  // It may settle a tie, but not overrule it.
  if (!element || (strict.length > 0 && !strict.includes(element))) return false;
  const recorded = writeRecorded(targetOf(snapshot, element, description, options).recorded);
  const [found, other] = resolve(snapshot, recorded, options);
  if (found !== element || other) return false;
  context.meanings.set(description, recorded);
  return true;
}

async function dropdownsWith(context: WebActionContext, option: string): Promise<UiElement[]> {
  const lists = context.now.elements.filter((element) => element.isNativeSelect && isReachable(element));
  if (lists.length > MAX_DROPDOWNS) return [];
  const options = await Promise.all(lists.map((list) => context.ask(context.hostOf(list), 'optionsOf', list.id)));
  return lists.filter((_, at) => options[at]?.some(({ label }) => normalize(label) === normalize(option)));
}
