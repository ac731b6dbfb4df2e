import { isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { isControl } from '../../tree/roles.js';
import { words } from '../../tree/text.js';

// A cross and a bin are left out, as a wrong guess there would do harm.
const MEANINGS = new Map([
  ['bars', 'menu'],
  ['hamburger', 'menu'],
  ['cog', 'settings'],
  ['gear', 'settings'],
  ['pencil', 'edit'],
]);

/** Icon sets name the picture, and people its purpose. A control that really bears the word keeps it to itself. */
export function addIconMeanings({ elements }: Snapshot, hints: ReadonlyMap<UiElement, string>): void {
  const icons = [...hints].filter(([element, hint]) => element.name === hint && MEANINGS.has(hint));
  if (icons.length === 0) return;
  const controls = elements.filter((element) => isControl(element.role) && isReachable(element));
  const taken = new Set(controls.flatMap(({ name, aliases }) => [name, ...aliases].flatMap((label) => words(label))));
  for (const [icon, hint] of icons) {
    const meaning = MEANINGS.get(hint);
    if (meaning && !taken.has(meaning)) icon.aliases.push(meaning);
  }
}
