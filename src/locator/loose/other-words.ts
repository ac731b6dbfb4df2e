// Sorts the words of a description that are not in an element's label.
import type { UiElement } from '../../tree/element.js';
import { categoryOf } from '../../tree/roles.js';
import { setOf } from '../../tree/text.js';
import { hasNegation, hasRiskyVerb } from '../destructive.js';
import { ordinalOf } from '../grammar.js';
import { fitsIntent, isFieldNoun, isKind, kindFit } from './kinds.js';
import type { LabelFit } from './label.js';
import { isDirection } from './places.js';
import type { Reading } from './reading.js';
import { contentOf, hasTerm, PARTICLES } from './terms.js';
import { acts, hasLabel, isVerb } from './traits.js';

/** Nothing is known of these, so they neither choose an element nor rule one out. */
export const LOOKS = setOf(
  'red green blue yellow orange purple grey gray black white small little tiny round square filled',
);
const SIZES = setOf('big large main');
const LONG_TEXTS = setOf('textarea editor body content text message description source code query comment note reply');
// Before a field's label, they say whose it is: "post title", "full name".
const OWNERS = setOf('full post message article page item record');

export interface OtherWords {
  kinds: { term: string; isExact: boolean }[];
  /** It begins with a verb for what the click should do. */
  hasIntent?: boolean;
  directions: string[];
  /** These have to be found around it. */
  rest: string[];
  /** They come after the label. */
  followsLabel?: boolean;
  ordinal?: number;
  wantsLargest?: boolean;
  /** A text area without a label, that is called by what such a one is for. */
  isEditor: boolean;
  /** A field that is named by what it holds. */
  isByValue: boolean;
}

/** Undefined if one of them cannot be true of the element. */
export function otherWordsOf(
  element: UiElement,
  { head, phrases, beginsWithVerb }: Reading,
  label: LabelFit | undefined,
  isClick: boolean,
): OtherWords | undefined {
  const labelled = label?.terms ?? [];
  const isField = categoryOf(element.role) === 'edit';
  const holds = (terms: string[]): boolean => terms.every((term) => hasTerm(contentOf(element.value ?? ''), term));
  const isBareEditor = element.role === 'text area' && !hasLabel(element);
  const words: OtherWords = {
    kinds: [],
    directions: [],
    rest: [],
    isEditor: isBareEditor && head.some((term) => LONG_TEXTS.has(term)),
    isByValue: isField && phrases.some(({ relation, terms }) => relation === 'with' && holds(terms)),
  };
  const start = head.findIndex((term) => labelled.includes(term));
  // As in "globe icon for links", where nothing says what the icon shows.
  const pictureEnd =
    element.markup?.isIcon && hasLabel(element) && label?.extent === 'whole' && head.indexOf('icon') < start
      ? head.indexOf('icon')
      : 0;
  // In "Blue Shirt", the colour is part of a name.
  const isLook = (at: number): boolean => {
    const next = head.slice(at).find((term) => !LOOKS.has(term)) ?? '';
    const isOwn = labelled.includes(next) ? label?.extent === 'whole' || !!element.markup?.isIcon : isKind(next);
    return LOOKS.has(head[at] ?? '') && isOwn;
  };
  const isSaid = (term: string, at: number): boolean =>
    labelled.includes(term) ||
    isLook(at) ||
    (isBareEditor && LONG_TEXTS.has(term)) ||
    at < pictureEnd ||
    (at === start - 1 && (term === '+' || (isField && OWNERS.has(term)))) ||
    (term === 'submit' && start >= 0 && !!element.markup?.submission);
  for (const [at, term] of head.entries()) {
    if (isSaid(term, at)) continue;
    // "Name" and "value" may follow a field's label, but are no kind by themselves.
    const isTrailing = label?.extent === 'whole' && at > start;
    const kind = isFieldNoun(term) && !isTrailing ? undefined : kindFit(element, term, acts(element));
    if (at === 0 && head.length > 1 && fitsIntent(element, term)) words.hasIntent = true;
    else if (at === 0 && beginsWithVerb) return undefined;
    else if (kind) words.kinds.push({ term, isExact: kind === 'exactly' });
    else if (isDirection(term)) words.directions.push(term);
    else if (SIZES.has(term) && (term !== 'main' || isField)) words.wantsLargest = true;
    else if (at === 0 && ordinalOf(term) && head[1] !== 'name') words.ordinal = ordinalOf(term);
    // "Last name" and "old password" are other fields than "Name" and "Password".
    else if (at === start - 1 && isField && (ordinalOf(term) || /^(?:old|current|new|confirm|other)$/.test(term)))
      return undefined;
    // A password must not go into a field that shows it.
    else if (term === 'password' && isField && element.role !== 'password field') return undefined;
    // What a control is or does cannot be accounted for by its surroundings.
    else if (
      isKind(term) ||
      PARTICLES.has(term) ||
      hasNegation(term) ||
      hasRiskyVerb(term) ||
      (isClick && isVerb(term))
    )
      return undefined;
    else words.rest.push(term);
  }
  return { ...words, followsLabel: words.rest.every((term) => head.indexOf(term) > start) };
}
