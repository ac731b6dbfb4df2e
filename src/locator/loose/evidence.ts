// Decides whether what a description says of an element is enough to act on it.
import type { UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { isControl } from '../../tree/roles.js';
import type { ContextFit } from './context.js';
import { namesItsRow } from './items.js';
import { isEverydayKind } from './kinds.js';
import type { LabelFit } from './label.js';
import type { OtherWords } from './other-words.js';
import { acts, hasLabel, isRisky, isSetting } from './traits.js';

const EXTENT_COSTS = { whole: 0, part: 3, code: 4, none: 6 };
const UNLIKELY_ROLE_COST = 2;
// So that the suggestion "User role" beats the link "User roles".
const REWORDED_COST = 2;

export interface Evidence {
  element: UiElement;
  label: LabelFit | undefined;
  words: OtherWords;
  /** For the words beside the label that no "in" or "near" introduces. */
  implied: ContextFit | undefined;
  title: ContextFit['title'];
  isByPage: boolean;
  /** Every word for its place leaves no doubt about the record. */
  isExact: boolean;
  isClick: boolean;
  /** The page's one dropdown. If it is the wrong one, it lacks the option too. */
  isOnlyList: boolean;
}

export interface Weight {
  /** How far the description is from naming it literally. */
  cost: number;
  /** Too much had to be assumed to act on it. It still keeps worse matches from winning. */
  isDoubtful: boolean;
}

/** Undefined if the description does not name the element at all. */
export function weigh(evidence: Evidence): Weight | undefined {
  const { element, label, words, title, isClick, isOnlyList } = evidence;
  if (!(label ? isNamedEnough(evidence, label) : isOnlyList || isPlacedEnough(evidence))) return undefined;
  const assumed = assumptionsOf(evidence);
  const isPinnedDown =
    !hasLabel(element) || !!title?.isBeside || !!label?.isPictured || element.role === 'option' || isOnlyList;
  // A row's checkbox has the name of its link, and a field's icon that of its button.
  const isLikely =
    words.kinds.length > 0
      ? isControl(element.role) || !!element.markup?.isIcon
      : isControl(element.role) && !(isClick && isSetting(element));
  const hasLooseKind = words.kinds.some(({ isExact }) => !isExact);
  // "First run" counts records, and not the labels that mention one.
  const countsMentions = !!words.ordinal && label?.extent === 'part' && words.kinds.length === 0 && isClick;
  return {
    cost:
      EXTENT_COSTS[label?.extent ?? 'none'] +
      assumed +
      (label?.isReworded && label.extent === 'whole' ? REWORDED_COST : 0) +
      Number(hasLooseKind) +
      // A word that shows beats the same word in an icon's markup.
      Number(!!element.isNamedByCode && !isSetting(element) && words.kinds.length === 0) +
      (isLikely ? 0 : UNLIKELY_ROLE_COST),
    isDoubtful: !!label?.isGuess || countsMentions || isTooVagueToPress(evidence) || assumed > (isPinnedDown ? 2 : 1),
  };
}

const isOwnRow = (title: ContextFit['title']): boolean => !!title?.isBeside || !!title?.isInSameItem;

/** In how many ways the description differs from what the page says. */
function assumptionsOf({ label, words, isByPage }: Evidence): number {
  const isWhole = label?.extent === 'whole';
  const kinds = words.kinds.filter(
    ({ term, isExact }) =>
      !isExact && !(isWhole && isEverydayKind(term) && (!label.isReworded || term === 'button' || term === 'link')),
  );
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
  // "Confirm Delete" is not the heading "Delete Confirmation", and the text "Due" is no date picker.
  const isProse = !isControl(element.role) && !isIcon && !rowOf(element);
  if (isProse && (label.hasSynonym || words.rest.includes('calendar'))) return false;
  // "Parties" alone is not "Party".
  const isBare = words.kinds.length === 0 && !title && !implied && !isSetting(element) && !isIcon;
  if (isBare && label.terms.length === 1 && label.isReworded && !label.hasSynonym) return false;
  // An icon's classes may name anything, such as the setting that it explains.
  const isByClass = label.extent === 'code' && isIcon && acts(element) && !label.isPictured;
  if (isByClass && !title && words.kinds.length === 0) return false;
  // "Add Alias Domain" is not "Add Alias".
  const mayExtendLabel = !!implied && (implied.isByPage || (!!words.followsLabel && !isOwnRow(implied.title)));
  return !mayExtendLabel || !acts(element) || label.terms.length === 1 || isIcon;
}

/** Such an element stays a candidate, or this guard itself would choose among the others. */
function isTooVagueToPress({ element, label, words, implied, title, isByPage, isExact }: Evidence): boolean {
  const isInRow = rowOf(element)?.role === 'row';
  if (label?.needsRow && !isOwnRow(title)) return true;
  // Only its own row or section can say what a command acts on.
  if (!isRisky(element))
    return isInRow && acts(element) && (title?.isBeside ? !title.isWhole && !namesItsRow(title.element) : isByPage);
  if (!label || !isExact || (implied && !isOwnRow(implied.title) && (isInRow || label.extent !== 'whole'))) return true;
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
