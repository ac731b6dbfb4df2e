import type { Snapshot, UiElement } from '../tree/element.js';
import { asksForPassword, showsSecret } from './fields.js';
import { parseDescription, wholeLabelsOnly } from './grammar.js';
import { deletesMentionedRecord, deletesOtherRecord } from './other-record.js';
import { isGuess } from './partial.js';
import { findRecorded } from './recorded-match.js';
import { parseRecorded } from './recorded-syntax.js';

import { roundsFor } from './rounds.js';
import { EXACT, type ResolveOptions, Search } from './search.js';

export type { ResolveOptions };

export interface Match {
  elements: UiElement[];
  /** There is one element, and only part of its label was given. It takes `guesses` to get it. */
  isGuess: boolean;
}

/** The elements that match a description equally well: none, one, or several in reading order. */
export function resolve(snapshot: Snapshot, description: string, options: ResolveOptions = {}): UiElement[] {
  const { elements, isGuess } = match(snapshot, description, options);
  return isGuess && !options.guesses ? [] : elements;
}

/** A guess ends the search, so that refusing it never makes another element win. */
export function match(snapshot: Snapshot, description: string, given: ResolveOptions = {}): Match {
  const recorded = parseRecorded(description);
  if (recorded) return { elements: findRecorded(snapshot, recorded, given), isGuess: false };
  const options = wholeLabelsOnly(description) ? { ...given, exactOnly: true } : given;
  for (const [pass, queries] of roundsFor(snapshot, parseDescription(description), options)) {
    const search = new Search(snapshot, pass, options);
    for (const query of queries) {
      const found = search.targets(query);
      if (!found) continue;
      const [only, other] = found;
      const isToolCall = !options.guesses && !options.wholeLabel;
      const isUnsafe = (element: UiElement): boolean =>
        deletesOtherRecord(snapshot, element, query) ||
        deletesMentionedRecord(element, description) ||
        (query.label === undefined &&
          !!options.accept &&
          asksForPassword(description) &&
          showsSecret(element, description));
      if (only && !other && isToolCall && isUnsafe(only)) return { elements: [], isGuess: false };
      // An assertion that asks for whole labels presses nothing.
      const isOpen = !!only && !other && query.label !== undefined && !options.wholeLabel;
      return { elements: found, isGuess: isOpen && isGuess(query.label ?? '', only) };
    }
  }
  return { elements: [], isGuess: false };
}

/** What a description means after "in", where a row is also known by its text. Only whole labels count, but for a text. */
export function resolveContext(snapshot: Snapshot, description: string): UiElement[] {
  const search = new Search(snapshot, EXACT, {});
  for (const query of parseDescription(description)) {
    const found = search.context(query);
    if (found.length > 0) return found;
    const titles = search.titles(query);
    if (titles.length > 0) return titles;
  }
  return [];
}
