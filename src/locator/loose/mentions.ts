// Finds the texts on a page that a phrase such as "the Bob row" may refer to.
import type { Snapshot, UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { headingOf } from '../../tree/regions.js';
import { categoryOf } from '../../tree/roles.js';
import { setOf } from '../../tree/text.js';
import { Labels } from '../labels.js';
import { contentOf, hasTerm, withoutRemark } from './terms.js';
import { isRecordButton } from './traits.js';

// A word that is all over the page identifies nothing, and is slow to try.
const MAX_MENTIONS = 40;
const MAX_TERMS_PER_NAME = 6;
const HEADED_PLACES = setOf('card section panel tile dialog form');

export interface Mention {
  title: UiElement;
  /** Those of the phrase that it has. */
  terms: string[];
  /** How many of them are names, and no words for a place. */
  count: number;
  /** It has no other words. */
  isWhole: boolean;
}

/** Another field's label, which says nothing about this one. */
export const isFieldLabel = ({ title, terms }: Mention): boolean =>
  categoryOf(title.role) === 'edit' && !terms.some((term) => hasTerm(contentOf(title.value ?? ''), term));

export const isButton = (element: UiElement): boolean =>
  (element.role === 'button' && !headingOf(element) && !isRecordButton(element)) || element.role === 'menu item';

const isWide = ({ title }: Mention): boolean => !!headingOf(title) || categoryOf(title.role) === 'container';
const sortOf = ({ title }: Mention): string => `${title.role} ${title.markup?.look}`;

export class Mentions {
  private readonly texts: [UiElement, string[]][];
  private readonly known = new Map<string, Mention[]>();

  constructor(private readonly snapshot: Snapshot) {
    this.texts = snapshot.elements.flatMap((element) =>
      textsOf(element).map((terms): [UiElement, string[]] => [element, terms]),
    );
  }

  /** The texts that have the most of the names among these terms. */
  of(terms: string[], names: string[]): Mention[] {
    const key = [...terms, '', ...names].join(' ');
    const found = this.known.get(key) ?? this.find(terms, names);
    this.known.set(key, found);
    return found;
  }

  /** Also those that have fewer of them, if they have no other words. */
  all(terms: string[], names: string[]): Mention[] {
    const key = ['', ...terms, '', ...names].join(' ');
    const best = this.of(terms, names);
    const wholes = (): Mention[] =>
      best.some(({ isWhole }) => isWhole) ? [] : this.having(terms, names).filter(({ isWhole }) => isWhole);
    const found = this.known.get(key) ?? [...best, ...wholes().slice(0, MAX_MENTIONS)];
    this.known.set(key, found);
    return found;
  }

  /** Such as "Edit" or "Lock", which names no row. */
  isInEachRow(title: UiElement): boolean {
    const list = categoryOf(title.role) === 'press' && title.role !== 'dropdown' && rowOf(title)?.parent;
    const twins = list ? Labels.of(this.snapshot).named(title.name) : [];
    return twins.some((twin) => rowOf(twin) !== rowOf(title) && rowOf(twin)?.parent === list);
  }

  /** Whether a table has a record of this very name. */
  namesRow(term: string): boolean {
    const isRecord = (row: UiElement | undefined): boolean =>
      row?.role === 'row' && !row.children.every(({ isHeader }) => isHeader);
    return this.of([term], [term]).some(({ title, isWhole }) => isWhole && isRecord(rowOf(title)));
  }

  private having(terms: string[], names: string[]): Mention[] {
    return this.texts.flatMap(([title, own]): Mention[] => {
      const shared = terms.filter((term) => hasTerm(own, term));
      const count = shared.filter((term) => names.includes(term)).length;
      // A sentence that has one of the words is no title.
      if (count === 0 || own.length > count * MAX_TERMS_PER_NAME) return [];
      return [{ title, terms: shared, count, isWhole: own.every((term) => terms.includes(term)) }];
    });
  }

  private find(terms: string[], names: string[]): Mention[] {
    const all = this.having(terms, names);
    const most = all.reduce((count, one) => Math.max(count, one.count), 0);
    const full = all.filter(({ count }) => count === most);
    const headed = terms.some((term) => HEADED_PLACES.has(term)) ? full.filter(isWide) : [];
    // "Bob" does not mean "Bob Smith" in a list that has a Bob.
    const sortsWithWhole = new Set(full.filter(({ isWhole }) => isWhole).map(sortOf));
    const found = (headed.length > 0 ? headed : full).filter((one) => one.isWhole || !sortsWithWhole.has(sortOf(one)));
    return found.length > MAX_MENTIONS ? [] : found;
  }
}

function textsOf({ name, aliases, value = '', role, region, isNamedByCode, isSearch, parent }: UiElement): string[][] {
  const isText = categoryOf(role) === 'content' || role === 'link';
  // A label such as "Size (kB):" is given without its remark. A record's name is not.
  const label = name.endsWith(':') ? withoutRemark(name) : name;
  const uncounted = role === 'link' ? name.replace(/ \(\d+\)$/, '') : name;
  return [
    isNamedByCode ? '' : label,
    uncounted === name ? '' : uncounted,
    region?.title ?? '',
    isSearch ? 'search' : '',
    ...(isText ? aliases : []),
    role === 'text area' ? '' : value,
  ]
    .filter((text) => text && parent)
    .map(contentOf)
    .filter(({ length }) => length > 0);
}
