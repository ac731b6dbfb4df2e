// The element of which every word of a description is true.
import { inReadingOrder, isInside, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { area } from '../../tree/geometry.js';
import { closedTwins, leadAlike } from '../twins.js';
import { type Candidate, Candidates } from './candidates.js';
import { farthest, popupOf } from './places.js';
import { readingsOf } from './reading.js';
import { joinCompounds } from './terms.js';
import { isCloser } from './titles.js';
import { isCheckable, isIcon, presses } from './traits.js';

export function matchAllWords(
  snapshot: Snapshot,
  description: string,
  usable: UiElement[],
  isClick: boolean,
): UiElement | undefined {
  const candidates = new Candidates(snapshot, isClick);
  const all = readingsOf(description).flatMap((reading) => candidates.among(usable, reading));
  const best = bestOf(all.filter(({ element }) => isReachable(element)));
  const [first] = best;
  // A better match that is behind a dialog, or that may not be guessed, must not make another element win.
  if (!first || all.some((other) => wordsOf(other) > wordsOf(first)) || best.some(({ isDoubtful }) => isDoubtful))
    return undefined;
  const [only, ...others] = narrowed(best, first, description);
  return others.length === 0 ? only : undefined;
}

const wordsOf = ({ label }: Candidate): number => label?.terms.length ?? 0;

/** Those whose label has the most of the words, and of those the most literal. */
function bestOf(candidates: Candidate[]): Candidate[] {
  const sorted = candidates.toSorted((a, b) => wordsOf(b) - wordsOf(a) || a.cost - b.cost);
  const [first] = sorted;
  return sorted.filter((one) => first && wordsOf(one) === wordsOf(first) && one.cost === first.cost);
}

/** Leaves out the matches that a person would not think of beside the others. */
function withoutUnlikely(matches: UiElement[], description: string): UiElement[] {
  const closed = closedTwins(matches);
  const hasVisibleIcon = matches.some((element) => !element.isInClosedMenu && isIcon(element));
  const isHidden = (element: UiElement): boolean =>
    closed.includes(element) || (!!element.isInClosedMenu && hasVisibleIcon);
  // A calendar fills its weeks with disabled days of the months around.
  const isCalendar = matches.length > 1 && /\bcalendar\b/.test(joinCompounds(description));
  const isOtherMonth = ({ name, states }: UiElement): boolean =>
    isCalendar && /^\d\d?$/.test(name) && states.has('disabled');
  const isCaption = ({ role, name, parent }: UiElement): boolean =>
    role === 'text' && matches.some((box) => isCheckable(box) && box.name === name && box.parent === parent);
  // A dialog's title may take the pointer to be dragged, and have the words of its button.
  const isTitle = (one: UiElement): boolean =>
    one.role === 'clickable' &&
    !!popupOf(one)?.name.startsWith(one.name) &&
    matches.some((other) => other.role === 'button' && other.name === one.name && popupOf(other) === popupOf(one));
  return matches.filter((element) => ![isHidden, isOtherMonth, isCaption, isTitle].some((is) => is(element)));
}

function narrowed(
  all: Candidate[],
  { directions, ordinal, wantsLargest }: Candidate,
  description: string,
): UiElement[] {
  const isBeaten = ({ title }: Candidate): boolean =>
    all.some((other) => title && other.title && isCloser(other.title, title, !ordinal));
  const close = [...new Set(all.filter((one) => !isBeaten(one)).map(({ element }) => element))];
  const shown = withoutUnlikely(close, description);
  const inner = shown.filter((element) => !shown.some((other) => isInside(other, element)));
  const placed = inReadingOrder(directions.length > 0 ? farthest(inner, directions) : inner);
  if (ordinal) return placed.length > 1 ? placed.slice(ordinal > 0 ? ordinal - 1 : ordinal).slice(0, 1) : [];
  const sizeOf = ({ frame }: UiElement): number => (frame ? area(frame) : 0);
  const large = placed.filter((one) => !wantsLargest || placed.every((other) => sizeOf(other) < sizeOf(one) * 2));
  // The page "Admin" and the user "admin".
  const spelt = large.some(presses)
    ? []
    : large.filter(({ name }) => /\p{Lu}/u.test(name) && description.includes(name));
  const buttons = /\bbutton\b/i.test(description) ? large.filter(({ role }) => role === 'button') : [];
  const isLinkOrButton = large.every((one) => one.name === large[0]?.name && (one.href || buttons.includes(one)));
  const left = spelt.length > 0 ? spelt : buttons.length > 0 && isLinkOrButton ? buttons : large;
  // A dialog's cross may be called like its button.
  const dismissesAlike = left.every(
    (one) => /^(?:close|cancel)$/i.test(one.name) && popupOf(one) === popupOf(left[0] ?? one),
  );
  const worded = dismissesAlike && left.some(popupOf) ? left.filter(({ markup }) => !markup?.isIcon) : [];
  if (worded.length === 1) return worded;
  if (leadAlike(left)) return left.toSorted((a, b) => Number(isIcon(a)) - Number(isIcon(b))).slice(0, 1);
  return submitAlike(left) ? left.slice(0, 1) : left;
}

/** A long form has its button at the top and at the bottom. */
const submitAlike = (elements: UiElement[]): boolean =>
  elements.every(
    ({ markup, name }) =>
      !!markup?.submission && markup.submission === elements[0]?.markup?.submission && name === elements[0]?.name,
  );
