// A row may mention another row's name, or have a longer name that begins with it.
import { ancestors, descendants, type Snapshot, type UiElement } from '../tree/element.js';
import { isLabelText, rowOf, rowText } from '../tree/neighbours.js';
import { inRegionOf, regionTitle } from '../tree/regions.js';
import { escapeForPattern, normalize } from '../tree/text.js';
import { isDeletingLabel } from './destructive.js';
import type { Query } from './grammar.js';
import { Labels } from './labels.js';

const COPY = String.raw`^(?:copy|backup|duplicate) of |[ (-](?:copy|backup|duplicate|old)(?: \d+)?\)?(?:\.\w+)?$`;

/** A heading like this one begins the next section or card, before the element. */
function endsBefore({ elements }: Snapshot, title: UiElement, element: UiElement): boolean {
  const isAlike = ({ role, frame }: UiElement): boolean => role === 'heading' && frame?.height === title.frame?.height;
  const between = isAlike(title) ? elements.slice(elements.indexOf(title) + 1, elements.indexOf(element)) : [];
  return between.some(isAlike) && inRegionOf(title, [element]).length === 0;
}

/** Whether a control deletes another record than the one that its description names. */
export function deletesOtherRecord(snapshot: Snapshot, element: UiElement, { near, within }: Query): boolean {
  const label = (near ?? within)?.label;
  if (!label || ![element.name, ...element.aliases].some(isDeletingLabel)) return false;
  const own = rowOf(element) ? rowText(element) : regionTitle(element);
  const wanted = escapeForPattern(normalize(label));
  const has = (pattern: string, { name }: UiElement): boolean => new RegExp(pattern, 'u').test(normalize(name));
  const whole = Labels.of(snapshot).named(label);
  // "report.pdf" is not "report.pdf.bak".
  if (own && whole.length === 0 && /[._-]/.test(label) && has(`${wanted}[._-][\\p{L}\\p{N}]`, own)) return true;
  // Nor is "Budget" its copy.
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
  return whole.some(namesOtherRecord);
}
