// Sorts out the words of a description that give an element's kind, picture, look or number.
import type { UiElement } from '../../../tree/element.js';
import { ordinalOf } from '../../grammar.js';
import { isShape, showsOtherShape } from '../icons.js';
import { fitsIntent, isFieldNoun, isKindWord, kindFit } from '../kinds.js';
import type { LabelFit } from '../label.js';
import { LOOKS } from '../other-words.js';
import { isDirection } from '../places.js';
import type { Reading } from '../reading.js';
import { acts, isIcon, isSetting } from '../traits.js';
import type { Fact } from './costs.js';

export interface Head {
  facts: Fact[];
  /** The words that are neither these nor in its label. */
  rest: string[];
  ordinal?: number;
}

/** Undefined if it is not of the kind that is named. */
export function headOf(element: UiElement, { head }: Reading, label: LabelFit | undefined): Head | undefined {
  const result: Head = { facts: [], rest: [] };
  const last = head.findLastIndex((term) => !isDirection(term));
  for (const [at, term] of head.entries()) {
    if (label?.terms.includes(term)) continue;
    // "Name" and "value" may follow a field's label, and "New name" is not "New separator".
    const isNoun = isFieldNoun(term) && !!(label ? label.extent === 'part' : at > 0);
    const kind = isNoun ? undefined : kindFit(element, term, acts(element));
    // The "link" of "Add link icon" is what is added.
    const mayBeKind = at === last || (isKindWord(term) && label?.extent !== 'part');
    if (at === 0 && head.length > 1 && fitsIntent(element, term)) result.facts.push('intent');
    else if (isShape(term) && (isIcon(element) || (at === last && label?.extent === 'whole' && !isSetting(element)))) {
      // A bin is not guessed at.
      if (showsOtherShape(element, term) || /trash|bin/.test(term)) return undefined;
      result.facts.push('unknownShape');
    } else if (kind && mayBeKind) result.facts.push(kind === 'exactly' ? 'kind' : 'looseKind');
    else if ((isKindWord(term) || term === 'card') && mayBeKind) return undefined;
    else if (at === 0 && ordinalOf(term) && head[1] !== 'name') result.ordinal = ordinalOf(term);
    else if (!(LOOKS.has(term) || term === 'big') || at === last) result.rest.push(term);
  }
  return result;
}
