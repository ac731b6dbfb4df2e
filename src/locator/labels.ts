import { addTo, type Snapshot, type UiElement } from '../tree/element.js';
import { clip, normalize, words } from '../tree/text.js';
import { isDecorated } from './decoration.js';
import { omitsDestructiveWord } from './destructive.js';
import { isHarmlessShortening } from './harmless.js';

const MAX_PRINTED_NAME_LENGTH = 200;
// "Save" is part of "Don't Save", and means its opposite.
const NEGATIONS = new Set(["don't", 'dont', 'not', 'no', 'never', 'without', 'nicht', 'pas', 'non', '不']);

const FILLERS = new Set(['the', 'a', 'an', 'in', 'of', 'on', 'near', 'for', 'to', 'with', 'button', 'field', 'link']);

/** They begin alike, and one may be the other misspelt or with another ending. */
function isAlike(a: string, b: string): boolean {
  if (Math.min(a.length, b.length) < 3) return a === b;
  return a.startsWith(b) || b.startsWith(a) || (a.slice(0, 3) === b.slice(0, 3) && Math.abs(a.length - b.length) <= 2);
}

/** Whether part of a name may stand for the whole. A bare number may not. */
export const isSafeGuess = (label: string, element: UiElement): boolean =>
  /\p{L}/u.test(normalize(label)) &&
  (isHarmlessShortening(element.name, label) || !omitsDestructiveWord(label, element));

export const printedName = (element: UiElement): string => clip(element.name, MAX_PRINTED_NAME_LENGTH);

/** Finds the elements of one snapshot by label, in document order. */
export class Labels {
  private static readonly cache = new WeakMap<Snapshot, Labels>();
  private readonly byName = new Map<string, UiElement[]>();
  private readonly byAlias = new Map<string, UiElement[]>();
  private readonly byIdentifier = new Map<string, UiElement[]>();
  private readonly byRegionTitle = new Map<string, UiElement[]>();
  private wordsByElement?: [UiElement, string[]][];

  static of(snapshot: Snapshot): Labels {
    const labels = Labels.cache.get(snapshot) ?? new Labels(snapshot.elements);
    Labels.cache.set(snapshot, labels);
    return labels;
  }

  private constructor(private readonly elements: UiElement[]) {
    for (const element of elements) {
      addLabels(this.byName, element, [element.name, printedName(element)]);
      if (element.region?.title) addLabels(this.byRegionTitle, element, [element.region.title]);
      // These display their value, so users call them by it.
      const { role, name, value } = element;
      const shown =
        value && (role === 'dropdown' || role === 'cell' || (role === 'text field' && !name)) ? [value] : [];
      // As in "Title [edit]", where the link is an element of its own.
      if (role === 'text' && /. ?[[(|]$/.test(name)) shown.push(name.slice(0, -1));
      addLabels(this.byAlias, element, [...element.aliases, ...shown, ...(element.column ? [element.column] : [])]);
      for (const spelling of identifierSpellings(element)) addTo(this.byIdentifier, spelling, element);
    }
  }

  named(label: string): UiElement[] {
    return this.byName.get(normalize(label)) ?? [];
  }

  aliased(label: string): UiElement[] {
    return this.byAlias.get(normalize(label)) ?? this.byIdentifier.get(label) ?? [];
  }

  regionsCalled(label: string): UiElement[] {
    return this.byRegionTitle.get(normalize(label)) ?? [];
  }

  /** Names and tooltips that are the label with a shortcut or a count in brackets. */
  decorated(label: string): UiElement[] {
    const wanted = normalize(label);
    return [this.byName, this.byAlias].flatMap((index) =>
      [...index].flatMap(([key, found]) =>
        key.includes(wanted) && isDecorated(key, label, { bareCounts: false }) ? found : [],
      ),
    );
  }

  /** Names that contain the label's whole words in order, with the fraction of their words that it covers. */
  containing(label: string): { element: UiElement; coverage: number }[] {
    const wanted = words(label);
    // A lone symbol is never part of a label: "+" does not mean "M+" or "+/-".
    if (!wanted.some((word) => /[\p{L}\p{N}]/u.test(word))) return [];
    return this.allWords().flatMap(([element, name]) => {
      let found = 0;
      for (const word of name) {
        if (word === wanted[found]) found++;
        else if (found < wanted.length && NEGATIONS.has(word)) return [];
      }
      return found === wanted.length ? [{ element, coverage: found / name.length }] : [];
    });
  }

  /** Names that look like one of these labels, best first. For suggestions only: nothing is chosen this way. */
  resembling(labels: string[]): UiElement[] {
    const wanted = labels
      .map((label) => words(label).filter((word) => !FILLERS.has(word)))
      .filter(({ length }) => length);
    const scoreOf = (name: string[]): number =>
      Math.max(
        0,
        ...wanted.map((label) => {
          const shared = label.filter((word) => name.some((other) => isAlike(word, other))).length;
          return shared * 2 >= label.length ? shared / Math.sqrt(name.length * label.length) : 0;
        }),
      );
    const scored = this.elements.map((element) => ({
      element,
      score: Math.max(0, ...[element.name, ...element.aliases].map((name) => scoreOf(words(name)))),
    }));
    const likely = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    return likely.filter(({ score }) => score * 2 >= (likely[0]?.score ?? 0)).map(({ element }) => element);
  }

  private allWords(): [UiElement, string[]][] {
    this.wordsByElement ??= this.elements.map((element) => [element, words(element.name)]);
    return this.wordsByElement;
  }
}

/** A bare identifier must not read as a label, or `cancel` would press "Cancel subscription". */
export function identifierSpellings({ identifier, name }: UiElement): string[] {
  if (!identifier) return [];
  const isCode = /[-_.:]|\p{Ll}\p{Lu}/u.test(identifier) && !/\s/.test(identifier);
  const spaced = (text: string): string =>
    ` ${normalize(text)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  const isPartOfName = isCode && spaced(name).includes(spaced(identifier)) && spaced(name) !== spaced(identifier);
  return [`id=${identifier}`, ...(isCode && !isPartOfName ? [identifier] : [])];
}

function addLabels(index: Map<string, UiElement[]>, element: UiElement, labels: string[]): void {
  for (const key of new Set([...new Set(labels)].map(normalize))) addTo(index, key, element);
}
