// Decides whether the given words of a label say enough to act on its element.
import type { UiElement } from '../../tree/element.js';
import { categoryOf } from '../../tree/roles.js';
import { setOf } from '../../tree/text.js';
import { hasDrasticWord, hasNegation, hasRiskyVerb, isDestructiveLabel, isDestructiveLink } from '../destructive.js';
import { isHarmlessShortening, isObject } from '../harmless.js';
import { FILLERS, hasTerm, termsOf } from './terms.js';
import { isRisky, opens, presses } from './traits.js';

// A label may begin with these, and do no more than show what its other words name.
export const SHOWING_VERBS = setOf('toggle show open view edit switch go manage choose select browse display');
// A label says no less without these.
const VAGUE_WORDS = setOf('list file page item view selected current new now');
// After these, the rest of a label only says what there is on the page.
const QUANTIFIERS = setOf('all selected');

export function saysEnough(element: UiElement, label: string, given: string[], omitted: string): boolean {
  const { role, markup } = element;
  if (!given.some((term) => /\p{L}/u.test(term))) return false;
  if (categoryOf(role) === 'edit' || role === 'dropdown' || markup?.isFileInput) return true;
  if (hasNegation(label) && !hasNegation(given.join(' '))) return false;
  const isHarmless = !presses(element) || (opens(element) && !isRisky(element));
  if (isHarmless || (role === 'switch' && given.length > 1))
    return !isDestructiveLink(omitted) && (given.length > 1 || !hasDrasticWord(omitted));
  return isHarmlessShortening(label, given.join(' ')) || (!isDestructiveLabel(omitted) && isShortFor(label, given));
}

/** Whether a command's other words only introduce the given ones, pad them, or name their object. */
function isShortFor(label: string, given: string[]): boolean {
  const all = termsOf(label);
  const isGiven = (word: string): boolean => hasTerm(given, word);
  const [start, end] = [all.findIndex(isGiven), all.findLastIndex(isGiven) + 1];
  const isPadding = (word: string): boolean => isGiven(word) || FILLERS.has(word) || VAGUE_WORDS.has(word);
  const [before, after] = [all.slice(0, start), all.slice(end)];
  if (start < 0 || !before.every((word) => FILLERS.has(word) || SHOWING_VERBS.has(word))) return false;
  if (!all.slice(start, end).every(isPadding) || after.includes('and') || after.includes('or')) return false;
  // A lone verb leaves open what it acts on.
  if (given.length === 1 && (before.length === 0 || hasRiskyVerb(label))) return false;
  const isIntroduced = FILLERS.has(after[0] ?? '') || QUANTIFIERS.has(all[end - 1] ?? '');
  return isObject(after.join(' '), []) && (isIntroduced || after.every(isPadding));
}
