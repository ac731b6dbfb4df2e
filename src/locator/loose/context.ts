// Checks the words that say where an element is: "in the Bob row", "under Tags", "in the toolbar".
import { ancestors, descendants, type Snapshot, type UiElement, windowOf } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { headingOf } from '../../tree/regions.js';
import { isControl } from '../../tree/roles.js';
import { isButton, isFieldLabel, type Mention, Mentions } from './mentions.js';
import { ANY_PLACE, isDirection, isInPlace, isOnSide, isPlace, popupOf } from './places.js';
import { ordinalOf, type Phrase } from './reading.js';
import { codeTermsOf, contentOf, hasTerm, setOf } from './terms.js';
import { isItem, type TitleFit, Titles } from './titles.js';

// What a row or a dialog holds, which the page need not spell out.
const RECORD_NOUNS = setOf(
  'user account record item entry file folder message email post comment task ticket issue commit tag result confirmation detail setting',
);
const PANES = setOf('panel pane list tree table area breadcrumb');

export interface ContextFit {
  title?: TitleFit;
  /** Its words were found only in the page's title, address or markup. */
  isByPage: boolean;
  directions: string[];
}

export class Contexts {
  private readonly titles: Titles;
  private readonly mentions: Mentions;

  constructor(private readonly snapshot: Snapshot) {
    this.titles = new Titles(snapshot);
    this.mentions = new Mentions(snapshot);
  }

  /** For words beside the label, as "Lamp" is in "Lamp Buy button". Undefined unless each is true of the element. */
  implied(element: UiElement, terms: string[]): ContextFit | undefined {
    const names = terms.filter((term) => !isPlace(term));
    const mentions = this.mentions.of(terms, names).filter(
      // Beside a text, it is the control that is meant.
      ({ title }) =>
        !isButton(title) && !this.mentions.isInEachRow(title) && (isControl(element.role) || !isControl(title.role)),
    );
    const titles = categoryOf(element.role) === 'edit' ? mentions.filter((one) => !isFieldLabel(one)) : mentions;
    const fit = this.byTitle(element, { relation: 'in', terms }, titles);
    if (fit) return fit;
    const isRowName = ({ title, count }: Mention): boolean => count === names.length && isInOtherRow(title, element);
    const isTrue = (term: string): boolean => (isPlace(term) ? isInPlace(element, term) : this.isAround(element, term));
    return !mentions.some(isRowName) && terms.every(isTrue)
      ? { isByPage: names.length > 0, directions: [] }
      : undefined;
  }

  /** For the words after "in" or "near". With `isPlain`, the element only leads somewhere, and its label was given. */
  stated(element: UiElement, phrase: Phrase, isPlain: boolean): ContextFit | undefined {
    const { relation, terms } = phrase;
    if (relation === 'with' && terms.every((term) => hasTerm(contentOf(element.value ?? ''), term)))
      return { isByPage: false, directions: [] };
    const ordinal = relation === 'near' ? undefined : ordinalOf(terms[0] ?? '');
    const isKindOfItem = (term: string): boolean =>
      isPlace(term) || RECORD_NOUNS.has(term) || this.isAround(element, term);
    const names = terms.filter((term) => !isDirection(term) && !isPlace(term) && !ANY_PLACE.has(term));
    // "Title" and "Page" may be names too.
    const mentions = this.mentions
      .of(terms, names.length > 0 || relation === 'in' ? names : terms)
      .filter(
        ({ title, isWhole, terms: own }) =>
          (relation !== 'in' || !(isButton(title) || this.mentions.isInEachRow(title))) &&
          (isWhole || !own.every((term) => RECORD_NOUNS.has(term))) &&
          (!ordinal || own.includes(terms[0] ?? '')),
      );
    const fit = this.byTitle(element, phrase, mentions);
    if (fit) return fit;
    if (ordinal && mentions.length === 0 && terms.length > 1)
      return terms.slice(1).every(isKindOfItem) && isInItemNumber(element, ordinal)
        ? { isByPage: false, directions: [] }
        : undefined;
    // A row's name is not explained away by the page's own title.
    const isName = ({ title, count, isWhole }: Mention): boolean =>
      count === names.length &&
      title !== element &&
      (isInOtherRow(title, element) || (isWhole && (!isPlain || names.length === terms.length || !!headingOf(title))));
    if (mentions.some(isName) || (relation !== 'in' && relation !== 'under')) return undefined;
    // People make up names for panes and lists. That is no reason to doubt a link that they name in full.
    const isOpenMenu = terms.at(-1) === 'menu' && !!popupOf(element) && !element.isInClosedMenu;
    const isUnknown = !mentions.some(({ title }) => ancestors(title).some(isItem) && !popupOf(title));
    if (isOpenMenu && isUnknown) return { isByPage: false, directions: [] };
    const mayBeMadeUp = isPlain && PANES.has(terms.at(-1) ?? '');
    const isTrue = (term: string): boolean =>
      (mayBeMadeUp && (names.includes(term) || term === 'list' || term === 'tree')) ||
      this.isTrue(element, term, terms);
    const isByPage = names.some((name) => name !== 'confirmation');
    return terms.every(isTrue) ? { isByPage, directions: terms.filter(isDirection) } : undefined;
  }

  private byTitle(element: UiElement, { relation, terms }: Phrase, mentions: Mention[]): ContextFit | undefined {
    const fits = mentions.flatMap(({ title, terms: own }) => {
      const fit =
        title === element ? undefined : this.titles.fit(title, element, relation === 'with' ? 'in' : relation);
      const rest = terms.filter((term) => !own.includes(term));
      return fit &&
        (fit.isInSameItem || (fit.isBeside && !headingOf(title)) || !rest.includes('row')) &&
        rest.every((term) => this.isTrue(element, term, terms, fit))
        ? [{ fit, rest }]
        : [];
    });
    const [best] = fits.sort((a, b) => b.fit.depth - a.fit.depth || a.fit.gap - b.fit.gap);
    return best && { title: best.fit, isByPage: false, directions: best.rest.filter(isDirection) };
  }

  private isTrue(element: UiElement, term: string, phrase: string[], title?: TitleFit): boolean {
    if (isDirection(term)) return isOnSide(this.snapshot, element, term);
    if (isPlace(term)) return isInPlace(element, term);
    const isOfPopup = (): boolean => !!popupOf(element) && phrase.some(isPlace);
    return (
      ANY_PLACE.has(term) ||
      (RECORD_NOUNS.has(term) &&
        !this.mentions.namesRow(term) &&
        (!!title?.isBeside || !!title?.isInSameItem || isOfPopup())) ||
      this.isAround(element, term, title?.element)
    );
  }

  /** The page, a box around the element, a heading over it, its column or its row has the term. */
  private isAround(element: UiElement, term: string, title?: UiElement): boolean {
    // Some text on a page has nearly every number.
    if (/^\d+$/.test(term)) return false;
    const boxes = ancestors(element);
    const row = title && rowOf(title);
    const texts = [
      windowOf(element).name,
      ...boxes.flatMap(({ name, column = '', region }) => [name, column, region?.title ?? '']),
      ...(row ? descendants(row).flatMap((part) => (isButton(part) ? [] : [part.name, part.column ?? ''])) : []),
    ];
    const code = [
      this.snapshot.url?.replace(/^\w+:\/\/[^/]*|\?.*/g, '') ?? '',
      ...[element, ...boxes].map(({ markup }) => markup?.boxWords ?? ''),
    ];
    const isOver = ({ title: heading }: Mention): boolean =>
      !!headingOf(heading) && !!this.titles.fit(heading, element, 'in');
    return (
      hasTerm([...texts.flatMap(contentOf), ...code.flatMap(codeTermsOf)], term) ||
      this.mentions.of([term], [term]).some(isOver)
    );
  }
}

const isInOtherRow = (title: UiElement, element: UiElement): boolean =>
  !!rowOf(title) && rowOf(title) !== rowOf(element) && rowOf(title)?.parent === rowOf(element)?.parent;

/** Counts the rows or cards of the nearest list in which others have such an element too. */
function isInItemNumber(element: UiElement, ordinal: number): boolean {
  const isTwin = ({ role, name }: UiElement): boolean =>
    role === element.role && (name === element.name || role !== 'button');
  for (const item of ancestors(element).filter(isItem)) {
    const isRecord = (other: UiElement): boolean =>
      other.role === item.role && isItem(other) && !descendants(other).some(({ isHeader }) => isHeader);
    const items = item.parent?.children.filter(isRecord) ?? [];
    if (item.role === 'row' || items.some((other) => other !== item && descendants(other).some(isTwin)))
      return items.at(ordinal > 0 ? ordinal - 1 : ordinal) === item;
  }
  return false;
}
