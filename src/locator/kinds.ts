// Which elements a word such as "button" or "sidebar" stands for.
import { partsOf } from '../tree/date-parts.js';
import { ancestors, type UiElement } from '../tree/element.js';
import { KINDS } from '../tree/roles.js';

const isAtTop = (element: UiElement): boolean =>
  !!element.frame &&
  element.frame.width > element.frame.height * 4 &&
  [element, ...ancestors(element)].every((part) => !part.parent || part.parent.children.slice(0, 2).includes(part));

export function ofKind(elements: UiElement[], kind: string | undefined): UiElement[] {
  const roles = kind === undefined ? undefined : KINDS.get(kind);
  if (!roles) return elements;
  const opens = ({ states }: UiElement): boolean => states.has('collapsed') || states.has('expanded');
  const looksLikeOne = (element: UiElement): boolean =>
    (element.role === 'text field' && roles.includes('dropdown') && opens(element)) ||
    (element.role === 'toggle button' && roles.includes('expander') && opens(element)) ||
    (roles.includes('spin button') && roles.includes('text field') && partsOf(element).length > 0) ||
    (!!element.drawnAs && roles.includes(element.drawnAs)) ||
    (kind === 'list' && !!element.isNativeSelect) ||
    (element.role === 'checkbox' && kind === 'cell' && element.column !== undefined);
  const isBar = roles.some((role) => ['header', 'toolbar', 'menu bar'].includes(role));
  const landmark = roles.includes('sidebar') ? 'sidebar' : isBar ? 'top bar' : undefined;
  const isIt = (element: UiElement): boolean =>
    roles.includes(element.role) || looksLikeOne(element) || (!!landmark && element.region?.kind === landmark);
  // A page may have several bars, and its footer one too.
  return elements.filter(
    (element) => isIt(element) && (!roles.includes('toolbar') || !roles.includes('header') || isAtTop(element)),
  );
}
