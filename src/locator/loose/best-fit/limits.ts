// What rules an element out, however little its facts cost.
import { ancestors, type UiElement } from '../../../tree/element.js';
import { setOf } from '../../../tree/text.js';
import { isDestructiveLabel } from '../../destructive.js';
import { isObject } from '../../harmless.js';
import { isCommand } from '../../partial.js';
import { isItem } from '../items.js';
import type { LabelFit } from '../label.js';
import type { Reading } from '../reading.js';
import { SHOWING_VERBS } from '../shortening.js';
import { contentOf, hasTerm, withoutRemark } from '../terms.js';
import { acts, hasLabel, isCheckable, isField, isIcon, isRisky, isSetting, isVerb } from '../traits.js';
import type { Fact } from './costs.js';
import type { Head } from './head.js';

/** Words that the page does not confirm, or only somewhere in its markup. */
const UNCONFIRMED: Fact[] = [
  'unknownWord',
  'interfaceWord',
  'otherPlace',
  'verb',
  'wordAround',
  'wordOfCode',
  'wordOfValue',
];
const PART_OF_TEXT: Fact[] = ['wordOfText', 'wordsOfText'];
// Before the label of a link or a section, they only say what the click is for.
const PURPOSES = setOf('download export expand collapse open show view back switch');
// After a field's label. "Email type" is another field than "Email".
const FIELD_NOUNS = setOf('filter search value option setting cell date time');
// A page's own widget of these kinds may be a button that is named by its value.
const WIDGETS = setOf('dropdown select selector picker chooser combobox box field');

export interface Match {
  element: UiElement;
  reading: Reading;
  label: LabelFit | undefined;
  head: Head;
  /** For the words of the head that are neither its label nor its kind. */
  beside: Fact[];
  /** For each phrase. */
  stated: Fact[][];
  facts: Fact[];
}

const has = (facts: Fact[], ...anyOf: Fact[]): boolean => anyOf.some((fact) => facts.includes(fact));
const isInItem = (element: UiElement): boolean => ancestors(element).some(isItem);

export function isAllowed(match: Match): boolean {
  const { element, label, head, facts } = match;
  if (!fitsLead(match) || (has(facts, 'under') && !mayBeFarUnder(match))) return false;
  if (has(facts, 'plainText', 'textOfRow') && (head.rest.length > 0 || label?.extent !== 'whole')) return false;
  if (has(facts, 'plainText') && has(facts, 'reworded', 'unknownShape')) return false;
  if (has(facts, 'clickOnField') && (label?.extent !== 'whole' || head.rest.length > 0)) return false;
  if (!fitsPlace(match)) return false;
  if (head.ordinal && label?.extent === 'part' && !has(facts, 'kind', 'looseKind', 'takesValue')) return false;
  // A row's later cells may name other records.
  if (acts(element) && has(facts, 'laterTextOfRow') && has(facts, ...PART_OF_TEXT)) return false;
  if (!label || !hasLabel(element) || label.extent === 'code') return fitsWithoutLabel(match);
  // A word that is found in some other label does not explain a word beside this one.
  if (has(match.beside, ...PART_OF_TEXT, 'textIsOtherField')) return isIcon(element) && has(match.beside, 'inside');
  // "User role option" is not the link "User roles".
  if (has(facts, 'reworded') && !has(facts, 'kind', 'pictured', 'unknownShape', 'statedText', 'takesValue'))
    return false;
  return label.extent === 'whole' ? fitsWholeLabel(match, label) : fitsPartOfLabel(match, label);
}

/** Within the head, a word such as "for" is part of a label or caption, or stands between a kind and its label. */
function fitsLead({ element, reading: { lead }, label, head, facts }: Match): boolean {
  if (!lead || (isSetting(element) && !hasLabel(element) && has(facts, 'impliedText'))) return true;
  return head.rest.length === 0 && !!label?.terms.some((term) => !lead.includes(term));
}

/** A place that is not found may be another row or form. Only a link or tab that is alone with its label does without it. */
function fitsPlace({ element, stated, facts }: Match): boolean {
  const onlyLeads = (element.role === 'tab' || !isCommand(element)) && !isSetting(element) && !acts(element);
  if (onlyLeads && has(facts, 'uniqueLabel')) return true;
  if (has(facts, 'unknownPlace', 'statesOtherText', 'impliesOtherText')) return false;
  return stated.every((own) => has(own, 'statedText', 'itemNumber') || !has(own, ...UNCONFIRMED));
}

/** Most of a page is somewhere under an earlier text. */
function mayBeFarUnder({ reading, facts }: Match): boolean {
  const isAsked = reading.phrases.some(({ relation }) => relation === 'under' || relation === 'near');
  return (isAsked && has(facts, 'wholeLabel')) || has(facts, 'titled', 'needsOption');
}

/** "Confirm password" is not "Password", and "Add user group" is not "Add user". */
function fitsWholeLabel({ element, reading, head, beside, facts }: Match, label: LabelFit): boolean {
  const beginsWithVerb = [isVerb, isDestructiveLabel].some((is) => is(contentOf(element.name)[0] ?? ''));
  if (beginsWithVerb && has(beside, 'impliedText') && !has(facts, 'sameItem')) return false;
  if (!has(beside, ...UNCONFIRMED)) return true;
  if (beginsWithVerb || has(beside, 'wordAround') || has(facts, 'unknownShape')) return false;
  const end = reading.head.findLastIndex((term) => label.terms.includes(term));
  const [before] = head.rest.filter((term) => reading.head.indexOf(term) < end);
  if (isSetting(element)) return !before && head.rest.every((term) => FIELD_NOUNS.has(term));
  return !before || (!acts(element) && PURPOSES.has(before));
}

function fitsPartOfLabel({ element, beside, facts }: Match, label: LabelFit): boolean {
  const [verb = '', ...object] = contentOf(withoutRemark(element.name));
  const isConfirmed = !has(beside, ...UNCONFIRMED);
  // In a row that is named, "Trigger" is enough for "Trigger job".
  const isVerbAlone = hasTerm(label.terms, verb) && isObject(object.join(' '), []);
  if (isVerbAlone && acts(element) && has(facts, 'sameItem')) return isConfirmed;
  // Nobody sees an icon's label, so people give only its noun or its picture.
  const isNounAlone = SHOWING_VERBS.has(verb) && object.every((word) => hasTerm(label.terms, word) || word === 'view');
  if (isIcon(element) && (isNounAlone || label.isPictured)) return beside.every((fact) => fact === 'interfaceWord');
  return isConfirmed && !label.isGuess && !acts(element) && (isSetting(element) || has(facts, 'statedText'));
}

const isNextToText = ({ element, facts }: Match): boolean =>
  has(facts, 'inside', 'justAfter', 'justBefore', 'inColumn') || (has(facts, 'justUnder') && !isCheckable(element));

/** Words beside the kind are a caption, which only a row's checkbox may be far from. */
const isWithText = (match: Match): boolean =>
  isNextToText(match) ||
  (has(match.facts, 'sameItem', 'sameLine', 'itemNumber') &&
    (!has(match.facts, 'impliedText') || isCheckable(match.element)));

/** It has to be with a text that is named, or the only one that could be meant. */
function fitsWithoutLabel(match: Match): boolean {
  const { element, label, beside, facts } = match;
  // A person with a cross is no avatar.
  if (label?.isGuess && !hasLabel(element) && !has(facts, 'statedText')) return false;

  if (label?.isPictured) return !has(beside, 'unknownWord', 'wordAround', 'verb');
  // "Price" does not mean the row's one field, which is the quantity.
  const isOwnName =
    has(beside, 'unknownWord', 'verb', 'wordAround') || (hasLabel(element) && has(beside, 'interfaceWord'));
  const mayBeCalledAnything = !hasLabel(element) && (isCheckable(element) || has(facts, 'needsOption'));
  if (isOwnName && !mayBeCalledAnything) return false;
  if (has(facts, 'aloneHasOption') && !hasLabel(element)) return true;
  // A field that takes any text, and says what for, is no dropdown of the text before it.
  if (has(facts, 'otherCaption') && has(facts, 'looseKind') && isField(element)) return false;
  if (has(facts, 'otherLabel')) return fitsInSpiteOfLabel(match);
  // A picture that nothing confirms needs a neighbour that is named in full.
  if (isIcon(element) && (!has(facts, 'statedText', 'itemNumber') || has(facts, ...PART_OF_TEXT))) return false;
  if (has(facts, 'iconWithOtherLabel')) return isNextToText(match);
  if (!isSetting(element)) return has(facts, 'caption') || (isWithText(match) && !has(facts, 'impliedText'));
  const isHinted = !!label || has(facts, 'onlyOfItsKind', 'hasOption', 'wordOfValue', 'titled');
  if (isHinted && has(facts, 'needsOption')) return true;
  return isWithText(match) || (has(facts, 'onlyOfItsKind') && (!!label || beside.length === 0));
}

function fitsInSpiteOfLabel(match: Match): boolean {
  const { element, reading, beside, facts } = match;
  if (!has(facts, 'caption'))
    return isWithText(match) && has(facts, 'kind') && beside.every((fact) => fact === 'interfaceWord');
  // A form may put its question over a checkbox that only says "Enabled".
  if (isCheckable(element)) return element.role !== 'radio' && has(facts, 'sameBox') && has(facts, 'kind');
  const isWidget = WIDGETS.has(reading.head.at(-1) ?? '') || has(facts, 'needsOption');
  return isWidget && !isField(element);
}

/** A press that destroys or sends needs its verb or picture, and the whole name of its own row. */
export function mayPress(element: UiElement, facts: Fact[]): boolean {
  // The cross in a search box clears only that.
  const isInField = has(facts, 'inside') && has(facts, 'kindOfText', 'textIsOtherField');
  if (!isRisky(element) || isSetting(element) || isInField) return true;
  const isTouching = has(facts, 'statedText') && has(facts, 'sameBox') && has(facts, 'justAfter', 'justBefore');
  const isAlone = has(facts, 'uniqueLabel') && !has(facts, 'reworded', 'impliedText') && !isInItem(element);
  const isOwn = isTouching || isAlone || has(facts, 'sameItem', 'inside');
  const isInDoubt =
    has(facts, 'unknownWord', 'unknownPlace', 'otherPlace', 'wordOfValue', 'itemNumber') ||
    has(facts, ...PART_OF_TEXT) ||
    (has(facts, 'laterTextOfRow') && has(facts, 'sameItem'));
  return has(facts, 'wholeLabel', 'partOfLabel', 'pictured') && isOwn && !isInDoubt;
}
