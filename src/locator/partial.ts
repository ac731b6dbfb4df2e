// Decides whether part of a label may stand for the whole when something is pressed.
import type { UiElement } from '../tree/element.js';
import { rowOf } from '../tree/neighbours.js';
import { categoryOf, type Role } from '../tree/roles.js';
import { normalize, words } from '../tree/text.js';
import { isDecorated } from './decoration.js';
import { hasDrasticWord, hasNegation, isDestructiveLink, isQuitLabel } from './destructive.js';
import { isHarmlessShortening } from './harmless.js';
import { identifierSpellings, printedName } from './labels.js';

const COMMANDS: Role[] = ['button', 'toggle button', 'menu button', 'menu item', 'clickable', 'switch'];
const CHOICES: Role[] = ['checkbox', 'radio', 'option'];
const ITEMS: Role[] = ['list item', 'cell', 'option', 'text'];

const unquoted = (label: string): string => normalize(label).replace(/(?<!\p{L})'|'(?!\p{L})/gu, '');

const isLoneCommandWord = (label: string): boolean =>
  !/\s/.test(label.trim()) && (isDestructiveLink(label) || isQuitLabel(label));

/** Whether a press may do more than show something. A link only navigates if its address is known. */
export function isCommand({ role, href, runsScript }: UiElement): boolean {
  return COMMANDS.includes(role) || !!runsScript || (role === 'link' && (!href || isDestructiveLink(href)));
}

/** A text or image may have a handler that nothing reveals, and one that was read from pixels may be a button. */
const mayBeCommand = (element: UiElement): boolean =>
  isCommand(element) || element.role === 'image' || (element.role === 'text' && !rowOf(element));

/** Whether the words of `label` are some, but not all, of those of the name. */
export function isPartOfName({ name }: UiElement, label: string): boolean {
  const [wanted, all] = [words(label), words(name)];
  let found = 0;
  for (const word of all) if (word === wanted[found]) found++;
  return found === wanted.length && found < all.length;
}

/**
 * Text recognition joins labels that stand close together. A label's later words are in lower case, except in English
 * titles, where the drastic ones are known.
 */
function joinedLabelsOf({ name, words: read = [], parent }: UiElement): string[] {
  const labels = read.map(({ text }) => text);
  const isOneLabel =
    parent?.role === 'popup menu' || isDestructiveLink(name) || hasDrasticWord(name) || hasNegation(name);
  return !isOneLabel && labels.every((text) => /^\p{Lu}\p{Ll}+$/u.test(text) && !/^(?:And|Or|Then)$/.test(text))
    ? labels
    : [];
}

/** A command's tooltip or inner element that only repeats part of its name is no label of its own. */
export function wholeLabelsOf(element: UiElement): string[] {
  const isOwn = (alias: string): boolean => !isCommand(element) || !isPartOfName(element, alias);
  return [
    element.name,
    printedName(element),
    ...element.aliases.filter(isOwn),
    ...joinedLabelsOf(element),
    ...identifierSpellings(element),
  ];
}

/** Whether `label`, which matched the element, leaves open what a press would do. */
export function isGuess(label: string, element: UiElement): boolean {
  const labels = wholeLabelsOf(element);
  if ([...labels, element.value ?? ''].some((own) => unquoted(own) === unquoted(label))) return false;
  if (labels.some((own) => isDecorated(own, label))) return false;
  // It only opens a menu or a list, where the choice is still to be made.
  const opens = element.states.has('collapsed') && element.role.endsWith('button') && !element.isSummary;
  if (opens && !isDestructiveLink(element.name) && !hasDrasticWord(element.name)) return false;
  if (mayBeCommand(element)) return !isHarmlessShortening(element.name, label);
  // A menu may be marked up as a plain list, and nobody calls a row by a lone "Cancel".
  if (ITEMS.includes(element.role) && isLoneCommandWord(label)) return true;
  if (categoryOf(element.role) !== 'press' || element.role === 'tab') return false;
  const omits = (has: (text: string) => boolean): boolean => has(element.name) && !has(label);
  return omits(hasDrasticWord) || (CHOICES.includes(element.role) && omits(hasNegation));
}
