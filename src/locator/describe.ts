import { ancestors, descendants, isBlankCell, type Snapshot, type UiElement } from '../tree/element.js';
import { rowOf, rowText } from '../tree/neighbours.js';
import { regionTitle } from '../tree/regions.js';
import { categoryOf, isControl } from '../tree/roles.js';
import { quote } from '../tree/text.js';
import { MAX_DESCRIPTION_LENGTH } from './grammar.js';
import { printedName } from './labels.js';
import { resolve } from './resolve.js';

// Identical elements resolve the same descriptions, and a page may have thousands of them.
const resolved = new WeakMap<Snapshot, Map<string, UiElement[]>>();

function resolveCached(snapshot: Snapshot, description: string): UiElement[] {
  const known = resolved.get(snapshot) ?? new Map<string, UiElement[]>();
  const found = known.get(description) ?? resolve(snapshot, description);
  resolved.set(snapshot, known.set(description, found));
  return found;
}

const numberedLines = new WeakMap<Snapshot, Map<string, UiElement>>();

/** The descriptions with a number that have been given for a snapshot. */
export const numberedIn = (snapshot: Snapshot): Map<string, UiElement> => numberedLines.get(snapshot) ?? new Map();

/** Role and name, which may match several elements. */
export function title(element: UiElement): string {
  const name = isBlankCell(element) ? element.aliases[0] : printedName(element);
  return name ? `${element.role} ${quote(name)}` : element.role;
}

/** For a row whose first text is not its own, such as a category or a date. */
function linkOfRow(element: UiElement): UiElement | undefined {
  const row = isControl(element.role) ? rowOf(element) : undefined;
  const isTitle = (link: UiElement): boolean =>
    link.role === 'link' && !link.isNamedByCode && link.name !== element.name;
  return row?.role === 'row' ? descendants(row).find((link) => isTitle(link) && /\p{L}/u.test(link.name)) : undefined;
}

const titleOfSection = (element: UiElement): UiElement | undefined =>
  isControl(element.role) && element.name ? regionTitle(element) : undefined;

/** The simplest description that resolves to this element alone. */
export function describe(snapshot: Snapshot, element: UiElement): string {
  const resolvesBack = (description: string): boolean => {
    const found = description.length <= MAX_DESCRIPTION_LENGTH ? resolveCached(snapshot, description) : [];
    return found.length === 1 && found[0] === element;
  };
  if (element.region)
    return [element.region.kind, ...(element.region.title ? [quote(element.region.title)] : [])].join(' ');
  if (resolvesBack(title(element))) return title(element);

  const quoted = `${element.role} ${quote(printedName(element))}`;
  // Context is tried before a number, because it still holds after rows have moved.
  const text = categoryOf(element.role) === 'container' ? undefined : rowText(element);
  const container = ancestors(element).find(({ name, role }) => name !== '' || role === 'toolbar');
  const contexts = [text && `near ${quote(printedName(text))}`, container && `in ${title(container)}`];
  // An empty label tells a row's icon from its other buttons.
  const found = [...new Set([title(element), ...(!element.name && rowOf(element) ? [quoted] : [])])]
    .flatMap((head) => contexts.flatMap((context) => (context ? `${head} ${context}` : [])))
    .find(resolvesBack);
  if (found) return found;
  for (const find of [linkOfRow, titleOfSection]) {
    const neighbour = find(element);
    const near = neighbour && `${title(element)} near ${quote(printedName(neighbour))}`;
    if (near && resolvesBack(near)) return near;
  }
  // The twin in a closed menu is counted after those that show.
  const twins = resolveCached(snapshot, quoted);
  const numbered = `${quoted} #${twins.indexOf(element) + 1 || twins.length + 1}`;
  const byKind = element.name ? '' : `${element.role} #${resolveCached(snapshot, element.role).indexOf(element) + 1}`;
  const description = byKind && resolvesBack(byKind) ? byKind : numbered;
  numberedLines.set(snapshot, numberedIn(snapshot).set(description, element));
  return description;
}
