// For a description of which not every word is true of one element: the element that fits it clearly best.
import { inReadingOrder, isInside, isReachable, type Snapshot, type UiElement } from '../../../tree/element.js';
import { intersection } from '../../../tree/geometry.js';
import { rowOf } from '../../../tree/neighbours.js';
import { isControl } from '../../../tree/roles.js';
import { leadAlike } from '../../twins.js';
import { isKindWord } from '../kinds.js';
import { farthest, frameOf } from '../places.js';
import { readingsOf } from '../reading.js';
import { contentOf, hasTerm } from '../terms.js';
import { hasLabel, isIcon } from '../traits.js';
import { MAX_COST, MIN_MARGIN } from './costs.js';
import { Facts, type Fit, type Request } from './facts.js';
import { mayPress } from './limits.js';

export function bestFit(snapshot: Snapshot, request: Request, usable: UiElement[]): UiElement | undefined {
  const all = fitsOf(snapshot, request, usable);
  const isOpen = ({ element, isRuledOut }: Fit): boolean => !isRuledOut && isReachable(element);
  const best = all.find(isOpen);
  if (!best || best.cost > MAX_COST || isPartOfLongerLabel(best, request, usable)) return undefined;
  const close = all.filter(({ cost }) => cost < best.cost + MIN_MARGIN);
  // A match that is ruled out, or behind a dialog, must not make another element win.
  const isInTheWay = ({ element, cost }: Fit): boolean =>
    element !== best.element &&
    !isPartOf(element, best.element) &&
    (cost < best.cost - MIN_MARGIN || (isReachable(element) && !!element.name && element.name === best.element.name));
  if (close.some((fit) => !isOpen(fit) && isInTheWay(fit))) return undefined;
  const chosen = chooseAmong(close.filter(isOpen), best);
  return close.find((fit) => isOpen(fit) && fit.element === chosen && mayPress(chosen, fit.facts))?.element;
}

/** Every element in every reading, best first. */
function fitsOf(snapshot: Snapshot, request: Request, usable: UiElement[]): Fit[] {
  const facts = new Facts(snapshot, request);
  return readingsOf(request.description)
    .flatMap((reading) => facts.among(usable, reading))
    .sort((a, b) => a.cost - b.cost);
}

/** "Open in a new tab" is not "Open", where there is an "Open in New Browser Tab". */
function isPartOfLongerLabel({ element, terms, facts }: Fit, { description }: Request, usable: UiElement[]): boolean {
  if (terms.length === 0 || !hasLabel(element)) return false;
  const given = contentOf(description).filter((term) => !terms.includes(term) && !isKindWord(term));
  return usable.some((other) => {
    const own = other === element || !isControl(other.role) || !hasLabel(other) ? [] : contentOf(other.name);
    const has = (term: string): boolean => hasTerm(own, term);
    return terms.every(has) && given.some(has) && (given.every(has) || !facts.includes('statedText'));
  });
}

const isIconOf = (icon: UiElement, link: UiElement): boolean =>
  isIcon(icon) && !!icon.href && icon.href === link.href && rowOf(icon) === rowOf(link);

/** A switch is often a hidden checkbox under its drawing, and a link may fill a tab. */
const isPartOf = (part: UiElement, whole: UiElement): boolean =>
  (isInside(whole, part) && !isControl(part.role)) ||
  (part.name === whole.name && (isInside(whole, part) || isInside(part, whole) || isIconOf(part, whole))) ||
  (!part.name && part.parent === whole.parent && !!intersection(frameOf(part), frameOf(whole)));

function chooseAmong(close: Fit[], { element, directions, ordinal }: Fit): UiElement | undefined {
  const wholes = new Set(close.map((fit) => fit.element));
  for (const part of [...wholes].toReversed())
    if ([...wholes].some((other) => other !== part && isPartOf(part, other))) wholes.delete(part);
  const isAlike = [...wholes].every(({ role }) => role === element.role);
  const placed = inReadingOrder(directions.length > 0 && isAlike ? farthest([...wholes], directions) : [...wholes]);
  if (ordinal) return isAlike && placed.length > 1 ? placed.at(ordinal > 0 ? ordinal - 1 : ordinal) : undefined;
  return placed.length === 1 || leadAlike(placed) ? placed[0] : undefined;
}
