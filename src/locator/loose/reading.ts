// The ways to split a description into what the element is and where it is.
import { isKind } from './kinds.js';
import { FILLERS, joinCompounds, PARTICLES, termsOf } from './terms.js';
import type { Relation } from './titles.js';

const MAX_RELATIONS = 4;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth', 'tenth'];

const RELATIONS = new Map<string, Relation>([
  ...['near', 'beside', 'by', 'after'].map((word) => [word, 'near'] as const),
  ...['in', 'inside', 'within', 'on', 'of', 'at', 'for', 'from'].map((word) => [word, 'in'] as const),
  ...['with', 'containing'].map((word) => [word, 'with'] as const),
  ...['under', 'below', 'beneath'].map((word) => [word, 'under'] as const),
  ['above', 'above'],
]);

export interface Phrase {
  relation: Relation;
  terms: string[];
}

export interface Reading {
  /** What the element is. */
  head: string[];
  /** If the head has a word such as "for": its terms before that. */
  lead: string[] | undefined;
  /** As in "empty the table". */
  beginsWithVerb: boolean;
  /** The whole description, as labels are compared. */
  text: string;
  phrases: Phrase[];
}

export const ordinalOf = (term: string): number | undefined =>
  term === 'last' ? -1 : ORDINALS.indexOf(term) + 1 || Number(/^(\d+)(?:st|nd|rd|th)$/.exec(term)?.[1]) || undefined;

const endsLabel = (terms: string[], at: number): boolean =>
  PARTICLES.has(terms[at] ?? '') && at > 0 && !isKind(terms[0] ?? '') && terms.slice(at + 1).every(isKind);

/** A word such as "in" may also be part of a label, so each is tried both ways. */
export function readingsOf(description: string): Reading[] {
  const terms = termsOf(
    description.replace(/\b(?:to the |on the )?(left|right) of\b(?! the (?:page|screen))/gi, '$1of'),
  );
  const relationOf = (term = ''): Relation | undefined =>
    term === 'leftof' ? 'left' : term === 'rightof' ? 'right' : RELATIONS.get(term);
  const splits = terms.flatMap((term, at) => (at > 0 && relationOf(term) ? [at] : [])).slice(0, MAX_RELATIONS);
  const choices = splits.reduce<number[][]>((all, at) => all.flatMap((some) => [some, [...some, at]]), [[]]);
  const content = (from: number, to?: number): string[] =>
    terms
      .slice(from, to)
      .filter((term, at, all) => !FILLERS.has(term) || (from === 0 && endsLabel(all, at)))
      .map((term) => term.replace(/^(left|right)of$/, '$1'));
  return choices
    .map((chosen) => ({
      head: content(0, chosen[0]),
      beginsWithVerb: terms[1] === 'the' && !FILLERS.has(terms[0] ?? ''),
      text: joinCompounds(description),
      lead: splits[0] === chosen[0] ? undefined : content(0, splits[0]),
      phrases: chosen.flatMap((at, index): Phrase[] => {
        const phrase = { relation: relationOf(terms[at]) ?? 'in', terms: content(at + 1, chosen[index + 1]) };
        // "At the top right of the dialog" names a corner, and no neighbour.
        const isCorner = /of$/.test(terms[at] ?? '') && /^(?:top|bottom|upper|lower)$/.test(terms[at - 1] ?? '');
        return isCorner && phrase.relation !== 'in'
          ? [{ relation: 'in', terms: [phrase.relation, ...phrase.terms] }]
          : [phrase];
      }),
    }))
    .filter(({ head, phrases }) => head.length > 0 && phrases.every((phrase) => !phrase.terms.every(isKind)));
}
