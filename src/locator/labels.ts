import { addTo, type Snapshot, type UiElement } from '../tree/element.js';
import { natureOf } from '../tree/roles.js';
import { clip, normalize, words } from '../tree/text.js';

const MAX_PRINTED_NAME_LENGTH = 200;
// "Save" is part of "Don't Save", and means its opposite.
const NEGATIONS = new Set(["don't", 'dont', 'not', 'no', 'never', 'without', 'nicht', 'pas', 'non', '不']);

const DRASTIC = new Set([
  'delete',
  'remove',
  'erase',
  'discard',
  'reset',
  'uninstall',
  'overwrite',
  'all',
  'everything',
]);

/** Whether part of a label may stand for the whole: not a bare number, and not if the rest would do harm. */
export function isSafeGuess(label: string, { name, role }: UiElement): boolean {
  const wanted = words(label);
  if (!wanted.some((word) => /\p{L}/u.test(word))) return false;
  return natureOf(role) === 'edit' || words(name).every((word) => !DRASTIC.has(word) || wanted.includes(word));
}

export const printedName = (element: UiElement): string => clip(element.name, MAX_PRINTED_NAME_LENGTH);

/** Finds the elements of one snapshot by label, in document order. */
export class Labels {
  private static readonly cache = new WeakMap<Snapshot, Labels>();
  private readonly byName = new Map<string, UiElement[]>();
  private readonly byAlias = new Map<string, UiElement[]>();
  private wordsByElement?: [UiElement, string[]][];

  static of(snapshot: Snapshot): Labels {
    const labels = Labels.cache.get(snapshot) ?? new Labels(snapshot.elements);
    Labels.cache.set(snapshot, labels);
    return labels;
  }

  private constructor(private readonly elements: UiElement[]) {
    for (const element of elements) {
      file(this.byName, element, [element.name, printedName(element)]);
      // These show their value, so that is what a person calls them.
      const { role, name, value } = element;
      const shown =
        value && (role === 'dropdown' || role === 'cell' || (role === 'text field' && !name)) ? [value] : [];
      file(this.byAlias, element, [...element.aliases, ...shown]);
    }
  }

  named(label: string): UiElement[] {
    return this.byName.get(normalize(label)) ?? [];
  }

  alsoKnownAs(label: string): UiElement[] {
    return this.byAlias.get(normalize(label)) ?? [];
  }

  /** Names that hold the label's whole words in order, with the share of their words that it covers. */
  containing(label: string): { element: UiElement; share: number }[] {
    const wanted = words(label);
    // A lone symbol is never part of a label: "+" does not mean "M+" or "+/-".
    if (!wanted.some((word) => /[\p{L}\p{N}]/u.test(word))) return [];
    return this.allWords().flatMap(([element, name]) => {
      let found = 0;
      for (const word of name) {
        if (word === wanted[found]) found++;
        else if (found < wanted.length && NEGATIONS.has(word)) return [];
      }
      return found === wanted.length ? [{ element, share: found / name.length }] : [];
    });
  }

  /** Names that look like a description, best first. For suggestions only: nothing is chosen this way. */
  resembling(description: string): UiElement[] {
    const wanted = words(description);
    const alike = (a: string, b: string): boolean => a === b || (a.length > 2 && b.startsWith(a.slice(0, 3)));
    return this.allWords()
      .map(([element, name]) => ({
        element,
        score: name.filter((word) => wanted.some((other) => alike(word, other))).length / Math.sqrt(name.length),
      }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ element }) => element);
  }

  private allWords(): [UiElement, string[]][] {
    this.wordsByElement ??= this.elements.map((element) => [element, words(element.name)]);
    return this.wordsByElement;
  }
}

function file(index: Map<string, UiElement[]>, element: UiElement, labels: string[]): void {
  for (const key of new Set([...new Set(labels)].map(normalize))) addTo(index, key, element);
}
