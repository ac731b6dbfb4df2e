// The ways to split a description into what the element is and where it is.
import { isKind } from './kinds.js';
import { isPlace } from './places.js';
import { FILLERS, joinCompounds, PARTICLES, termsOf } from './terms.js';
import type { Relation } from './titles.js';

const MAX_RELATIONS = 4;

const RELATIONS = new Map<string, Relation>([
  ...['near', 'beside', 'by', 'after'].map((word) => [word, 'near'] as const),
  ...['in', 'inside', 'within', 'on', 'of', 'at', 'for', 'from'].map((word) => [word, 'in'] as const),
  ...['with', 'containing'].map((word) => [word, 'with'] as const),
  ...['under', 'below', 'beneath'].map((word) => [word, 'under'] as const),
  ['above', 'above'],
]);

// "The X that closes the notice" is the X of the notice.
const PURPOSE_OF_CROSS = /\b(x|cross)(?: button| icon)? (?:that|which|to) (?:(close)|clear|dismiss|remove)(?:e?s)? /i;
// In "Ada's switch", Ada is not the label.
const OWNED_KIND = /^(?:the )?(.+)'s ((?:\S+ )?(?:switch|toggle|checkbox|icon|button|dropdown|menu))$/i;

const SIDES_OF_LIST: Partial<Record<Relation, string>> = { above: 'top', under: 'bottom' };

export interface Phrase {
  relation: Relation;
  terms: string[];
}

export interface Reading {
  /** What the element is. */
  head: string[];
  /** If the head has a word such as "for": its terms before that. */
  lead: string[] | undefined;
  /** That word may introduce a label, as "for" does and "in" does not. */
  mayNameAfterLead: boolean;
  /** As in "empty the table". */
  beginsWithVerb: boolean;
  /** The whole description, as labels are compared. */
  text: string;
  phrases: Phrase[];
}

const endsLabel = (terms: string[], at: number): boolean =>
  PARTICLES.has(terms[at] ?? '') &&
  at > 0 &&
  !isKind(terms[0] ?? '') &&
  (at === terms.length - 1 || isKind(terms[at + 1] ?? '')) &&
  !isKind(terms[at - 1] ?? '');

/** As in "On for Backups", where it is a label. */
const isOn = (term: string, at: number): boolean => at === 0 && term === 'on';

/** A word such as "in" may also be part of a label, so each is tried both ways. */
export function readingsOf(description: string): Reading[] {
  const terms = termsOf(
    description
      .replace(OWNED_KIND, '$2 of $1')
      .replace(PURPOSE_OF_CROSS, '$1 $2 of ')
      .replace(/\b(?:to the |on the )?(left|right) of\b(?! the (?:page|screen))/gi, '$1of'),
  );
  const relationOf = (term = ''): Relation | undefined =>
    term === 'leftof' ? 'left' : term === 'rightof' ? 'right' : RELATIONS.get(term);
  const splits = terms.flatMap((term, at) => (at > 0 && relationOf(term) ? [at] : [])).slice(0, MAX_RELATIONS);
  const beginsWithVerb = terms[1] === 'the' && !FILLERS.has(terms[0] ?? '') && !relationOf(terms[0]);
  // A verb's object says which of several it is, as a phrase does.
  const choices = [...(beginsWithVerb ? [1] : []), ...splits].reduce<number[][]>(
    (all, at) => all.flatMap((some) => [some, [...some, at]]),
    [[]],
  );
  const content = (from: number, to?: number): string[] =>
    terms
      .slice(from, to)
      .filter((term, at, all) => !FILLERS.has(term) || (from === 0 && (endsLabel(all, at) || isOn(term, at))))
      .map((term) => term.replace(/^(left|right)of$/, '$1'));
  return choices
    .map((chosen) => ({
      head: content(0, chosen[0]),
      beginsWithVerb,
      mayNameAfterLead: /^(?:for|of|from|with)$/.test(terms[splits[0] ?? 0] ?? ''),
      text: joinCompounds(description),
      lead:
        (splits[0] ?? Infinity) < (chosen[0] ?? Infinity) && !endsLabel(terms, splits[0] ?? 0)
          ? content(0, splits[0])
          : undefined,
      phrases: chosen.flatMap((at, index): Phrase[] => {
        const phrase = { relation: relationOf(terms[at]) ?? 'in', terms: content(at + 1, chosen[index + 1]) };
        // "At the top right of the dialog" names a corner, and no neighbour.
        const isCorner = /^(?:top|bottom|upper|lower) \w+of$/.test(`${terms[at - 1]} ${terms[at]}`);
        if (isCorner) return [{ relation: 'in', terms: [phrase.relation, ...phrase.terms] }];
        const side = /^(?:table|list)$/.test(phrase.terms.join(' ')) && SIDES_OF_LIST[phrase.relation];
        return [side ? { relation: 'in', terms: [side] } : phrase];
      }),
    }))
    .filter(
      ({ head, phrases }) =>
        head.length > 0 && phrases.every((phrase) => !phrase.terms.every((term) => isKind(term) && !isPlace(term))),
    );
}
