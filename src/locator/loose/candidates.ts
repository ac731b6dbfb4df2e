// Tests one reading of a description on each element. Each word has to be true of it: of its label, its kind, its
// position, or the row, section or part of the page that it is in.
import type { Snapshot, UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { Labels } from '../labels.js';
import { type ContextFit, Contexts } from './context.js';
import { type Weight, weigh } from './evidence.js';
import { isEverydayKind, isKindWord, kindFit } from './kinds.js';
import { type LabelFit, labelFit } from './label.js';
import { type OtherWords, otherWordsOf } from './other-words.js';
import { isOnSide } from './places.js';
import type { Reading } from './reading.js';
import { acts, hasLabel, isSetting } from './traits.js';

// Beyond this, the description is too vague to be worth the time.
const MAX_CANDIDATES = 400;

export interface Candidate extends Omit<OtherWords, 'kinds' | 'rest'>, Weight {
  element: UiElement;
  label: LabelFit | undefined;
  title: ContextFit['title'];
}

export class Candidates {
  private readonly contexts: Contexts;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly isClick: boolean,
  ) {
    this.contexts = new Contexts(snapshot);
  }

  among(elements: UiElement[], reading: Reading): Candidate[] {
    const fits = elements
      .map((element) => ({ element, label: labelFit(element, reading) }))
      .filter(({ element, label }) => label || this.mayLackLabel(element, reading));
    if (fits.length > MAX_CANDIDATES) return [];
    // If other rows have an "Edit", it does not mean "Edit permissions" in a row that has none.
    const inRows = fits.filter(
      ({ element, label }) => label?.extent === 'whole' && isControl(element.role) && rowOf(element),
    );
    const isWholeElsewhere = ({ terms }: LabelFit): boolean =>
      inRows.some(({ label }) => terms.every((term) => label?.terms.includes(term)));
    return fits.flatMap(({ element, label }) => {
      const isOutdone = label?.extent === 'part' && this.isClick && isWholeElsewhere(label);
      return this.test(element, isOutdone ? { ...label, isGuess: true } : label, reading) ?? [];
    });
  }

  /** It may be named only by its kind and place. */
  private mayLackLabel(element: UiElement, { head }: Reading): boolean {
    if (!isControl(element.role)) return false;
    return head.some((term) => kindFit(element, term) === 'exactly') || (!this.isClick && !acts(element));
  }

  private isOnlyList(element: UiElement): boolean {
    const isOther = (other: UiElement): boolean => other !== element && other.role === 'dropdown';
    return !this.isClick && !!element.isNativeSelect && !this.snapshot.elements.some(isOther);
  }

  private test(element: UiElement, label: LabelFit | undefined, reading: Reading): Candidate | undefined {
    const words = otherWordsOf(element, reading, label, this.isClick);
    if (!words?.directions.every((side) => isOnSide(this.snapshot, element, side))) return undefined;
    const { rest, kinds, ...wishes } = words;
    // Where a control has that verb as its label, the rest is its object.
    const isLabel = (verb = ''): boolean =>
      Labels.of(this.snapshot)
        .named(verb)
        .some(({ role }) => isControl(role));
    if (wishes.hasIntent && isLabel(reading.head[0])) return undefined;
    const isField = categoryOf(element.role) === 'edit' || element.role === 'dropdown';
    const isClickOnField = this.isClick && isField && kinds.length === 0;
    // Without its kind, a click means a field only by its label.
    const isUnlikely = isClickOnField ? label?.extent !== 'whole' : label?.extent === 'code' && kinds.length === 0;
    if (this.isClick && isSetting(element) && isUnlikely) return undefined;
    if (reading.lead && (rest.length > 0 || !(wishes.hasIntent || isLeadOf(element, label, reading)))) return undefined;
    const implied = rest.length > 0 ? this.contexts.implied(element, rest) : undefined;
    // People make up a name for a field that has none, as in "unit dropdown next to Size".
    const isBare = isField && !hasLabel(element) && kinds.some(({ isExact }) => isExact);
    const isMadeUp = !implied && isBare && rest.length === 1 && reading.phrases[0]?.relation === 'near';
    if (rest.length > 0 && !implied && !isMadeUp) return undefined;
    const fits: ContextFit[] = implied ? [implied] : [];
    for (const phrase of reading.phrases) {
      const fit = this.contexts.stated(element, phrase, !!label?.isVerbatim && !acts(element));
      if (!fit) return undefined;
      fits.push(fit);
    }
    const title = fits.find((fit) => fit.title)?.title;
    if (isMadeUp && !title?.isBeside) return undefined;
    // In "remove Bob's role", it is not Bob that goes.
    const isOfAttribute = /'s (?!row|card|line|entry)\p{L}/u.test(reading.text);
    const isExact = !isOfAttribute && fits.every((fit) => fit.isExact);
    const isByPage = fits.some((fit) => fit.isByPage);
    const [{ isClick }, isOnlyList] = [this, kinds.length > 0 && this.isOnlyList(element)];
    const weight = weigh({ element, label, words, implied, title, isByPage, isExact, isClick, isOnlyList });
    const directions = [...wishes.directions, ...fits.flatMap((fit) => fit.directions)];
    return weight && { ...wishes, ...weight, element, label, title, directions };
  }
}

/** Within the head, a word such as "for" is part of a label, or stands between a kind and its label. */
function isLeadOf(element: UiElement, label: LabelFit | undefined, { lead = [], mayNameAfterLead }: Reading): boolean {
  if (!label?.terms.some((term) => !lead.includes(term))) return false;
  if (lead.some((term) => label.terms.includes(term))) return true;
  const fit = mayNameAfterLead ? kindFit(element, lead.at(-1) ?? '') : undefined;
  return (
    fit === 'exactly' || (!!fit && lead.length === 1 && ![isEverydayKind, isKindWord].some((is) => is(lead[0] ?? '')))
  );
}
