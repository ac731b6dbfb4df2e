// What sort of element it is, as far as that decides how much of its label has to be given.
import { ancestors, type UiElement } from '../../tree/element.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { setOf } from '../../tree/text.js';
import { hasDrasticWord, hasRiskyVerb, isDestructiveLabel } from '../destructive.js';
import { isCommand } from '../partial.js';
import { codeTermsOf, contentOf, termsOf } from './terms.js';

// A link of more words is a record's title.
const MAX_COMMAND_TERMS = 8;
const VERBS = setOf(
  'add create new edit change save del rename close open copy move start stop pause resume submit apply update search login logout confirm next previous back upload download import export undo redo reply approve reject enable hide expand collapse selectall',
);

export const isVerb = (term: string): boolean => VERBS.has(term);

export const presses = (element: UiElement): boolean => isCommand(element) || element.role === 'image';

export const isField = ({ role }: UiElement): boolean => categoryOf(role) === 'edit';

/** It holds a value. */
export const isSetting = ({ role }: UiElement): boolean =>
  categoryOf(role) === 'edit' || ['dropdown', 'checkbox', 'switch', 'radio', 'slider'].includes(role);

export const isCheckable = ({ role }: UiElement): boolean =>
  ['checkbox', 'radio', 'switch', 'toggle button'].includes(role);

export const isIcon = (element: UiElement): boolean => !!element.markup?.isIcon && !isSetting(element);

/** It only opens or closes a menu or a section. */
export const opens = ({ role, states }: UiElement): boolean =>
  role !== 'dropdown' && (states.has('collapsed') || states.has('expanded'));

/** Its name was written for people. */
export const hasLabel = ({ name, isNamedByCode }: UiElement): boolean =>
  !isNamedByCode && /[\p{L}\p{N}]/u.test(name) && !/^(?:checkbox|icon|button|image)$/i.test(name);

/** A press may destroy, spend or send, or lose what was entered. */
export function isRisky(element: UiElement): boolean {
  const { name, aliases, role, markup, href } = element;
  const [first = '', ...rest] = termsOf(name);
  if (categoryOf(role) !== 'press' || (href && !markup?.isIcon && rest.length >= MAX_COMMAND_TERMS)) return false;
  // A class such as `corner-all` says nothing of what it does.
  const code = codeTermsOf(markup?.words ?? '').filter((word) => word !== 'all');
  const labels = [name, ...(markup?.isIcon ? [...aliases, ...code] : [])];
  // "Drop" and "Empty" are verbs on a control that runs code.
  const isLoneVerb = presses(element) && rest.length === 0 && first.length > 1 && isDestructiveLabel(first);
  return (
    isLoneVerb || labels.some((label) => hasRiskyVerb(label) || hasDrasticWord(label) || /^(?:del|trash)$/i.test(label))
  );
}

/** It does something, whatever it is made of, and does not only lead somewhere or hold a value. */
export function acts(element: UiElement): boolean {
  const { role, name, markup } = element;
  if (categoryOf(role) !== 'press' || isSetting(element) || role === 'tab') return false;
  const isButton = presses(element) && (!!markup?.isIcon || (role === 'button' && !opens(element)));
  return isButton || isVerb(contentOf(name)[0] ?? '') || isRisky(element);
}

/** A button that opens its record, and has the record's name. */
export const isRecordButton = (element: UiElement): boolean =>
  element.role === 'button' &&
  !element.markup?.isIcon &&
  !isVerb(contentOf(element.name)[0] ?? '') &&
  !isRisky(element) &&
  /\p{L}/u.test(columnOf(element)) &&
  !/action/i.test(columnOf(element));

export const columnOf = (element: UiElement): string =>
  (isControl(element.role) && [element, ...ancestors(element)].find((cell) => cell.column)?.column) || '';
