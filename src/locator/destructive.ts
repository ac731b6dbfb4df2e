// Decides from its wording whether a control may do something that is hard to undo.
import type { UiElement } from '../tree/element.js';
import { categoryOf, type Role } from '../tree/roles.js';
import { normalize, splitIdentifier, words } from '../tree/text.js';

// Destructive wherever they appear.
const ALWAYS =
  'delete|remove|destroy|erase|wipe|purge|discard|clear|reset|overwrite|uninstall|deactivate|revoke|unsubscribe|disconnect|unlink|terminate|reboot|shut ?down|power ?off|(?:log|sign)[ -]?(?:out|off)|format disk|close (?:my |this )?account|move to (?:bin|trash)';
// Risky to click, but a page with such a name is safe to load.
const VERBS =
  'revert|replace|quit|restart|pay|buy|subscribe|send|publish|force|don.t(?= save)|close(?= (?:my |this )?window)|cancel(?= (?:\\w+ )?(?:account|subscription|plan|booking|membership))|disable|ban|suspend|kill|withdraw|donate|deploy';
// Risky on a button, but also common in the names of pages, tabs and rows: "Order history", "Trash".
const NOUNS =
  'trash|empty|drop|exit|sleep|lock|purchase|order|check ?out|share|transfer|print|install|block|leave|factory|refund';

const anyOf = (...lists: string[]): RegExp =>
  new RegExp(`(?<!\\p{sc=Latin})(?:${lists.join('|')})(?!\\p{sc=Latin})`, 'gu');
// Archiving can be undone, so it matters only when nobody asked for the click.
const ANY = anyOf(ALWAYS, VERBS, NOUNS, 'archive');
// "Cancel" alone closes a dialog, but in a link or a longer label it cancels something.
const IN_LINK = anyOf(ALWAYS, 'cancel');
const IN_ANY_LABEL = anyOf(ALWAYS, 'all|everything');
const IN_ACTION = anyOf(ALWAYS, VERBS, 'cancel');
const IN_BUTTON = anyOf(NOUNS);
const BUTTONS: Role[] = ['button', 'toggle button', 'menu button', 'menu item'];

const bothSpellings = (text: string): string => `${normalize(text)} | ${normalize(splitIdentifier(text))}`;
const find = (pattern: RegExp, text: string): string[] => bothSpellings(text).match(pattern) ?? [];

/** For choosing what to click when nobody has asked for it. Every word counts. */
export const isDestructiveLabel = (label: string): boolean => /🗑|^[x×✕✖]$/iu.test(label) || find(ANY, label).length > 0;

/** For a link's text or address, before it is loaded. */
export const isDestructiveLink = (text: string): boolean => find(IN_LINK, text).length > 0;

/** Whether an element's name has a destructive word that `label`, a part of that name, leaves out. */
export function omitsDestructiveWord(label: string, { name, role }: UiElement): boolean {
  if (categoryOf(role) === 'edit') return false;
  const found = find(IN_ANY_LABEL, name);
  if (BUTTONS.includes(role) || role === 'link' || role === 'clickable') found.push(...find(IN_ACTION, name));
  // After a verb that was asked for, a noun is only its object: "Delete" may match "Delete order".
  if (BUTTONS.includes(role) && find(IN_ACTION, label).length === 0) found.push(...find(IN_BUTTON, name));
  const asked = found.length > 0 ? words(bothSpellings(label)) : [];
  return found.flatMap((phrase) => phrase.split(/[ -]/)).some((word) => !asked.includes(word));
}
