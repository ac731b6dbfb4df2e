// Several matches that a person sees as one.
import { ancestors, type UiElement } from '../tree/element.js';
import type { Role } from '../tree/roles.js';

const OUTER: Role[] = ['option', 'radio', 'checkbox', 'menu item', 'tab'];
const INNER: Role[] = ['button', 'toggle button', 'checkbox', 'radio', 'link'];

/** A widget may wrap a native control of its own name. */
export function withoutInnerTwins(elements: UiElement[]): UiElement[] {
  const outer = new Set(elements.filter(({ role }) => OUTER.includes(role)));
  const isInner = (element: UiElement): boolean =>
    INNER.includes(element.role) && ancestors(element).some((ancestor) => outer.has(ancestor));
  return outer.size > 0 ? elements.filter((element) => !isInner(element)) : elements;
}

/** A closed menu often repeats a link that shows. Rows and cards that each have such a menu stay ambiguous. */
export function closedTwins(elements: UiElement[]): UiElement[] {
  const closed = elements.filter(({ isInClosedMenu }) => isInClosedMenu);
  const isPlain = (element: UiElement): boolean =>
    !element.states.has('on hover') && !ancestors(element).some(({ drawnAs, role }) => drawnAs || role === 'row');
  const others = elements.filter((element) => !closed.includes(element));
  return closed.length === 1 && closed[0]?.href && others.length > 0 && others.every(isPlain) ? closed : [];
}

/** Links that only lead to one address, of which any will do. A script may add each row's own data to that address. */
export function leadAlike(elements: UiElement[]): boolean {
  const tableRows = new Set(elements.flatMap((link) => ancestors(link).find(({ role }) => role === 'row') ?? []));
  const isPlain = ({ role, href, runsScript }: UiElement): boolean =>
    role === 'link' && !runsScript && !!href && href === elements[0]?.href;
  return tableRows.size <= 1 && elements.every(isPlain);
}
