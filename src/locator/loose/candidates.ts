// Tests one reading of a description on each element. Each word has to be true of it: of its label, its kind, its
// position, or the row, section or part of the page that it is in.
import type { Snapshot, UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { Labels } from '../labels.js';
import { type ContextFit, Contexts } from './context.js';
import { namesItsRow } from './items.js';
import { isEverydayKind, kindFit } from './kinds.js';
import { type LabelFit, labelFit } from './label.js';
import { type OtherWords, otherWordsOf } from './other-words.js';
import { isOnSide } from './places.js';
import type { Reading } from './reading.js';
import { acts, hasLabel, isRisky, isSetting } from './traits.js';

// Beyond this, the description is too vague to be worth the time.
const MAX_CANDIDATES = 400;
const EXTENT_COSTS = { whole: 0, part: 3, code: 4, none: 6 };

export interface Candidate extends Omit<OtherWords, 'kinds' | 'rest'> {
  element: UiElement;
  label: LabelFit | undefined;
  /** How far the description is from naming it literally. */
  cost: number;
  /** Too much had to be assumed to act on it. It still keeps worse matches from winning. */
  isDoubtful: boolean;
  title: ContextFit['title'];
}

interface Evidence {
  element: UiElement;
  label: LabelFit | undefined;
  words: OtherWords;
  /** For the words beside the label that no "in" or "near" introduces. */
  implied: ContextFit | undefined;
  title: ContextFit['title'];
  isByPage: boolean;
  /** Every word for its place leaves no doubt about the record. */
  isExact: boolean;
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

  /** If it is the wrong one, it lacks the option too. */
  private isOnlyList(element: UiElement, kinds: OtherWords['kinds']): boolean {
    const isOther = (other: UiElement): boolean => other !== element && other.role === 'dropdown';
    return !this.isClick && !!element.isNativeSelect && kinds.length > 0 && !this.snapshot.elements.some(isOther);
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
    const evidence = { element, label, words, implied, title, isByPage: fits.some((fit) => fit.isByPage), isExact };
    if (!(label ? isNamedEnough(evidence, label) : this.isOnlyList(element, kinds) || isPlacedEnough(evidence)))
      return undefined;
    const assumed = assumptionsOf(evidence);
    const isPinnedDown =
      !hasLabel(element) ||
      !!title?.isBeside ||
      !!label?.isPictured ||
      element.role === 'option' ||
      this.isOnlyList(element, kinds);

    return {
      ...wishes,
      element,
      label,
      title,
      cost:
        EXTENT_COSTS[label?.extent ?? 'none'] +
        assumed +
        Number(kinds.some(({ isExact }) => !isExact)) +
        // A row's checkbox has the name of its link.
        ((isControl(element.role) || !!element.markup?.isIcon) &&
        !(this.isClick && isSetting(element) && kinds.length === 0)
          ? 0
          : 2),
      isDoubtful: !!label?.isGuess || isTooVagueToPress(evidence) || assumed > (isPinnedDown ? 2 : 1),
      directions: [...wishes.directions, ...fits.flatMap((fit) => fit.directions)],
    };
  }
}

/** Within the head, a word such as "for" is part of a label, or stands between a kind and its label. */
function isLeadOf(element: UiElement, label: LabelFit | undefined, { lead = [], mayNameAfterLead }: Reading): boolean {
  if (!label?.terms.some((term) => !lead.includes(term))) return false;
  if (lead.some((term) => label.terms.includes(term))) return true;
  const fit = mayNameAfterLead ? kindFit(element, lead.at(-1) ?? '') : undefined;
  return fit === 'exactly' || (!!fit && lead.length === 1 && !isEverydayKind(lead[0] ?? ''));
}

/** In how many ways the description differs from what the page says. */
function assumptionsOf({ label, words, isByPage }: Evidence): number {
  const isWhole = label?.extent === 'whole';
  const kinds = words.kinds.filter(({ term, isExact }) => !isExact && !(isWhole && isEverydayKind(term)));
  // With the right kind, a plural alone is no reason for doubt.
  const isOnlyPlural = label?.extent === 'part' && !label.hasSynonym && words.kinds.some(({ isExact }) => isExact);
  return (
    [!isWhole, label?.isReworded && !isOnlyPlural, words.hasIntent, isByPage].filter(Boolean).length + kinds.length
  );
}

function isNamedEnough({ element, words, implied, title }: Evidence, label: LabelFit): boolean {
  const isIcon = !!element.markup?.isIcon;
  // "Device ID" is not "Device Name", whatever else on the page says "ID". A record may be called "the Ada account".
  const isRecord =
    !acts(element) && !isSetting(element) && (element.role === 'option' || rowOf(element)?.role === 'row');
  const isExplained = isIcon ? !!implied?.title : isRecord && words.rest.length === 1 && !!words.followsLabel;
  if (label.extent !== 'whole' && hasLabel(element) && implied && !isExplained) return false;
  // An icon's classes may name anything, such as the setting that it explains.
  const isByClass = label.extent === 'code' && isIcon && acts(element) && !label.isPictured;
  if (isByClass && !title && words.kinds.length === 0) return false;
  // "Add Alias Domain" is not "Add Alias".
  const isOwnRow = !!implied?.title?.isBeside || !!implied?.title?.isInSameItem;
  const mayExtendLabel = !!implied && (implied.isByPage || (!!words.followsLabel && !isOwnRow));
  return !mayExtendLabel || !acts(element) || label.terms.length === 1 || isIcon;
}

/** Such an element stays a candidate, or this guard itself would choose among the others. */
function isTooVagueToPress({ element, label, words, implied, title, isByPage, isExact }: Evidence): boolean {
  const isInRow = rowOf(element)?.role === 'row';
  if (label?.needsRow && !title?.isBeside && !title?.isInSameItem) return true;
  // Only its own row or section can say what a command acts on.
  if (!isRisky(element))
    return isInRow && acts(element) && (title?.isBeside ? !title.isWhole && !namesItsRow(title.element) : isByPage);
  const isOwnRow = !!implied?.title?.isBeside || !!implied?.title?.isInSameItem;
  if (!label || !isExact || (implied && !isOwnRow && (isInRow || label.extent !== 'whole'))) return true;
  // "Remove" stands for "Delete" only where it is said what to remove.
  return !!label.isReworded && !title && words.kinds.length === 0;
}

/** Without any word of its own, it needs a neighbour to be found by. One that has a label is not called by another. */
function isPlacedEnough({ element, words, implied, title }: Evidence): boolean {
  if (words.isEditor) return true;
  if (!implied) return !!title || (element.role === 'text area' && !!words.wantsLargest) || words.isByValue;
  if (hasLabel(element) || acts(element)) return false;

  return !!(element.role === 'checkbox' ? implied.title?.isBeside : implied.title?.isAdjacent);
}
