// Checks the words that say where an element is: "in the Bob row", "under Tags", "in the toolbar".
import { ancestors, type Snapshot, type UiElement, windowOf } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { headingOf } from '../../tree/regions.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { setOf } from '../../tree/text.js';
import { ordinalOf } from '../grammar.js';
import { isInItemNumber, isInOtherRow, isItem, namesItsRow } from './items.js';
import { isButton, isFieldLabel, type Mention, Mentions } from './mentions.js';
import { ANY_PLACE, frameOf, isDirection, isInMenu, isInPlace, isOnSide, isPlace, popupOf } from './places.js';
import type { Phrase } from './reading.js';
import { codeTermsOf, contentOf, hasTerm } from './terms.js';
import { type TitleFit, Titles } from './titles.js';
import { acts, columnOf, isSetting } from './traits.js';

// What a row holds, which the page need not spell out.
const RECORD_NOUNS = setOf(
  'user account record item entry file folder message email post comment task ticket issue commit tag result',
);
const PANES = setOf('panel pane list tree table area breadcrumb');

export interface ContextFit {
  title?: TitleFit;
  /** Its words were found only in the page's title, address or markup. */
  isByPage: boolean;
  /** It leaves no doubt about the record: a name is given whole, and is that of its row or section. */
  isExact: boolean;
  directions: string[];
}

const isName = (term: string): boolean =>
  !isDirection(term) && !isPlace(term) && !ANY_PLACE.has(term) && term !== 'confirmation';

const isLaterControl = (control: UiElement, element: UiElement): boolean =>
  categoryOf(control.role) === 'press' &&
  !!rowOf(control) &&
  rowOf(control) === rowOf(element) &&
  frameOf(control).x > frameOf(element).x;

export class Contexts {
  readonly titles: Titles;
  readonly mentions: Mentions;

  constructor(private readonly snapshot: Snapshot) {
    this.titles = new Titles(snapshot);
    this.mentions = new Mentions(snapshot);
  }

  /** For words beside the label, as "Lamp" is in "Lamp Buy button". Undefined unless each is true of the element. */
  implied(element: UiElement, terms: string[]): ContextFit | undefined {
    const names = terms.filter((term) => !isPlace(term));
    const mayBeTitle = (mention: Mention): boolean => {
      const { title } = mention;
      // In "Restore Ada", the link "Restore" does not say which "Ada" is meant.
      const isCommandFor = !acts(element) && !isSetting(element) && isLaterControl(title, element);
      if (isButton(title) || isCommandFor || this.mentions.isInEachRow(title)) return false;
      // Beside a text, it is the control that is meant.
      return categoryOf(element.role) === 'edit'
        ? !isFieldLabel(mention)
        : isControl(element.role) || !isControl(title.role);
    };
    const mentions = this.mentions.of(terms, names).filter(mayBeTitle);
    const fit = this.byTitle(element, { relation: 'in', terms }, mentions);
    // "Main task group" is the link "main", and not the title over it.
    const namesControl = ({ title, isWhole }: Mention): boolean => isWhole && isControl(title.role);
    if (!fit && !isControl(element.role) && this.mentions.of(terms, terms).some(namesControl)) return undefined;
    if (fit || mentions.some(({ title, count }) => count === names.length && isInOtherRow(title, element))) return fit;
    const isTrue = (term: string): boolean => (isPlace(term) ? isInPlace(element, term) : this.isAround(element, term));
    return terms.every(isTrue) ? withoutTitle(terms, names.length > 0) : undefined;
  }

  /** For the words after "in" or "near". With `isPlain`, the element only leads somewhere, and its label was given. */
  stated(element: UiElement, phrase: Phrase, isPlain: boolean): ContextFit | undefined {
    const { relation, terms } = phrase;
    if (relation === 'with' && terms.every((term) => hasTerm(contentOf(element.value ?? ''), term)))
      return withoutTitle([], false);
    const column = contentOf(columnOf(element));
    if (terms.at(-1) === 'column' && terms.length > 1 && terms.slice(0, -1).every((term) => hasTerm(column, term)))
      return withoutTitle([], false);
    const ordinal = relation === 'near' ? undefined : ordinalOf(terms[0] ?? '');
    const names = terms.filter(isName);
    const mayBeTitle = ({ title, isWhole, terms: own }: Mention): boolean =>
      (relation !== 'in' || !(isButton(title) || this.mentions.isInEachRow(title))) &&
      (isWhole || !own.every((term) => RECORD_NOUNS.has(term))) &&
      (!ordinal || own.includes(terms[0] ?? ''));
    // After "near", "Title" and "Page" are names too.
    const mentions = this.mentions.of(terms, names.length > 0 || relation === 'in' ? names : terms).filter(mayBeTitle);
    const fit = this.byTitle(element, phrase, mentions);
    if (fit) return fit;
    if (ordinal && mentions.length === 0) return this.byNumber(element, ordinal, terms.slice(1));
    // A row's name is not explained away by the page's own title.
    const isElsewhere = ({ title, count, isWhole }: Mention): boolean =>
      count === names.length &&
      title !== element &&
      (isInOtherRow(title, element) || (isWhole && (!isPlain || names.length === terms.length || !!headingOf(title))));
    if (mentions.some(isElsewhere) || (relation !== 'in' && relation !== 'under')) return undefined;
    const namesNoRow = !mentions.some(({ title }) => ancestors(title).some(isItem) && !popupOf(title));
    const isOpenMenu = terms.at(-1) === 'menu' && isInMenu(element) && !element.isInClosedMenu;
    if (isOpenMenu && namesNoRow) return { ...withoutTitle([], false), isExact: names.length === 0 };
    // People make up names for panes and lists. That is no reason to doubt a link that they name in full.
    const isMadeUp = (term: string): boolean =>
      isPlain && PANES.has(terms.at(-1) ?? '') && (names.includes(term) || term === 'list' || term === 'tree');
    const isTrue = terms.every((term) => isMadeUp(term) || this.isTrue(element, term));
    return isTrue ? withoutTitle(terms, names.length > 0) : undefined;
  }

  private byTitle(element: UiElement, { relation, terms }: Phrase, mentions: Mention[]): ContextFit | undefined {
    const fits = mentions.flatMap(({ title, terms: own, isWhole }) => {
      const fit =
        title === element ? undefined : this.titles.fit(title, element, relation === 'with' ? 'in' : relation);
      if (!fit) return [];
      const rest = terms.filter((term) => !own.includes(term));
      const isOwnRow = fit.isInSameItem || (fit.isBeside && !headingOf(title));
      const isRecordNoun = (term: string): boolean =>
        isOwnRow &&
        ((RECORD_NOUNS.has(term) && !this.mentions.namesRow(term)) || hasTerm(contentOf(title.column ?? ''), term));
      if (rest.includes('row') && !isOwnRow) return [];
      if (!rest.every((term) => isRecordNoun(term) || this.isTrue(element, term))) return [];
      const isExact = isWhole && namesItsRow(title) && rest.filter(isName).every((term) => this.isTopic(element, term));
      return [{ title: { ...fit, isWhole }, isByPage: false, isExact, directions: rest.filter(isDirection) }];
    });
    return fits.sort((a, b) => b.title.depth - a.title.depth || a.title.gap - b.title.gap)[0];
  }

  private byNumber(element: UiElement, ordinal: number, nouns: string[]): ContextFit | undefined {
    const isKindOfItem = (term: string): boolean =>
      isPlace(term) || RECORD_NOUNS.has(term) || this.isAround(element, term);
    if (nouns.length === 0 || !nouns.every(isKindOfItem) || !isInItemNumber(element, ordinal)) return undefined;
    return { ...withoutTitle([], false), isExact: nouns.filter(isName).every((term) => this.isTopic(element, term)) };
  }

  private isTrue(element: UiElement, term: string): boolean {
    if (isDirection(term)) return isOnSide(this.snapshot, element, term);
    return isPlace(term) ? isInPlace(element, term) : !isName(term) || this.isAround(element, term);
  }

  /** The page's title or address, or a heading over the element, has the term. */
  private isTopic(element: UiElement, term: string): boolean {
    const path = this.snapshot.url?.replace(/^\w+:\/\/[^/]*|\?.*/g, '') ?? '';
    const isOver = ({ title }: Mention): boolean => !!headingOf(title) && !!this.titles.fit(title, element, 'in');
    return (
      hasTerm([...contentOf(windowOf(element).name), ...codeTermsOf(path)], term) ||
      this.mentions.of([term], [term]).some(isOver)
    );
  }

  /** So does its column, or the name or markup of a box around it. Some such text has nearly every number. */
  isAround(element: UiElement, term: string): boolean {
    const boxes = ancestors(element);
    const names = boxes.flatMap(({ name, column = '', region }) => [name, column, region?.title ?? '']);
    const code = [element, ...boxes].flatMap(({ markup }) => codeTermsOf(markup?.boxWords ?? ''));
    return /\D/.test(term) && (hasTerm([...names.flatMap(contentOf), ...code], term) || this.isTopic(element, term));
  }
}

const withoutTitle = (terms: string[], isByPage: boolean): ContextFit => ({
  isByPage,
  isExact: !isByPage,
  directions: terms.filter(isDirection),
});
