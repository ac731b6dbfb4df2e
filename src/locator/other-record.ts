// A row may mention another row's name, or have a longer name that begins with it.
import { ancestors, descendants, type Snapshot, type UiElement } from '../tree/element.js';
import { isLabelText, rowOf, rowText } from '../tree/neighbours.js';
import { inRegionOf, regionTitle } from '../tree/regions.js';
import { escapeForPattern, normalize, words } from '../tree/text.js';
import { isDeletingLabel } from './destructive.js';
import type { Query } from './grammar.js';
import { Labels } from './labels.js';

const COPY = String.raw`^(?:(?:copy|backup|duplicate) of|(?:re|fwd?):) |[ (-](?:copy|backup|duplicate|old)(?: \d+)?\)?(?:\.\w+)?$`;

// Columns that hold the name of another record than their row's.
const REFERS_TO_OTHER =
  /\b(?:manager|supervisor|parent|owner|author|creator|assignee|reviewer|approver|(?:assigned|reports) to|by)$/;

export const isReference = (text: UiElement): boolean =>
  [text, ...ancestors(text)].some(({ column = '' }) => REFERS_TO_OTHER.test(normalize(column)));

/** A heading like this one begins the next section or card, before the element. */
function endsBefore({ elements }: Snapshot, title: UiElement, element: UiElement): boolean {
  const isAlike = ({ role, frame }: UiElement): boolean => role === 'heading' && frame?.height === title.frame?.height;
  const between = isAlike(title) ? elements.slice(elements.indexOf(title) + 1, elements.indexOf(element)) : [];
  return between.some(isAlike) && inRegionOf(title, [element]).length === 0;
}

const isDeleting = ({ name, aliases }: UiElement): boolean => [name, ...aliases].some(isDeletingLabel);

/** "Delete Report? It is used by Budget." The description has a name that is only in a sentence about something else. */
export function deletesMentionedRecord(element: UiElement, description: string): boolean {
  const dialog = isDeleting(element) && ancestors(element).find(({ role }) => role === 'dialog');
  if (!dialog) return false;
  const sentences = [dialog, ...descendants(dialog)].flatMap(({ name }) => name.split(/(?<=[.?!]) /));
  const isAside = (sentence: string): boolean =>
    /\S \S+ \S.*\.$/.test(sentence) &&
    !/delet|remov|destroy|eras|trash/i.test(sentence) &&
    !normalize(description).includes(normalize(sentence));
  const own = sentences.filter((sentence) => !isAside(sentence)).flatMap((sentence) => words(sentence));
  const names = sentences.filter(isAside).flatMap((sentence) => sentence.match(/(?<= )\S*[\p{Lu}\p{N}@]\S*/gu) ?? []);
  const given = words(description);
  return names
    .flatMap((name) => words(name))
    .some((word) => /\p{L}/u.test(word) && given.includes(word) && !own.includes(word));
}

/** Whether a control deletes another record than the one that its description names. */
export function deletesOtherRecord(snapshot: Snapshot, element: UiElement, { near, within }: Query): boolean {
  const label = (near ?? within)?.label;
  if (!label || !isDeleting(element)) return false;
  const own = rowOf(element) ? rowText(element) : regionTitle(element);
  const wanted = escapeForPattern(normalize(label));
  const has = (pattern: string, { name }: UiElement): boolean => new RegExp(pattern, 'u').test(normalize(name));
  const whole = Labels.of(snapshot).named(label);
  // "report.pdf" is not "report.pdf.bak".
  if (own && whole.length === 0 && /[._-]/.test(label) && has(`${wanted}[._-][\\p{L}\\p{N}]`, own)) return true;
  // Nor is "Budget" its copy, or a reply to it.
  if (own && whole.length === 0 && has(wanted, own) && has(COPY, own) && !new RegExp(COPY, 'u').test(normalize(label)))
    return true;
  if (whole.length > 0 && whole.every((title) => endsBefore(snapshot, title, element))) return true;
  if (!own || has(wanted, own) || ancestors(element).some((box) => has(wanted, box))) return false;
  const namesOtherRecord = (title: UiElement): boolean => {
    const row = rowOf(title);
    if (title.role === 'heading') return own.role === 'heading' && inRegionOf(title, [element]).length === 0;
    const first = row && descendants(row).find((part) => isLabelText(part) || part.role === 'link');
    return first === title && row !== rowOf(element) && row?.parent === rowOf(element)?.parent;
  };
  return whole.some(namesOtherRecord) || (whole.length > 0 && whole.every(isReference));
}
