import { isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { isControl } from '../../tree/roles.js';
import { words } from '../../tree/text.js';

// Cross and bin icons are left out, because a wrong guess there is destructive.
const MEANINGS = new Map([
  ['bars', 'menu'],
  ['hamburger', 'menu'],
  ['cog', 'settings'],
  ['gear', 'settings'],
  ['magnifier', 'search'],
  ['pencil', 'edit'],
]);

const SYMBOLS: [RegExp, string[]][] = [
  [/^bars$/, ['hamburger']],
  [/^(?:plus|add)$/, ['+']],
  [/^(?:kebab|ellipsis|dots|three dots|more)(?: horiz\w*| vert\w*| [hv])?$/, ['…', '...', '⋯', '⋮', 'more']],
];

/** Icon sets name the shape, but users name the purpose. No alias is added if a real label already has that word. */
export function addIconMeanings({ elements }: Snapshot, hints: ReadonlyMap<UiElement, string>): void {
  for (const [icon, hint] of hints) icon.aliases.push(...(SYMBOLS.find(([shape]) => shape.test(hint))?.[1] ?? []));
  const icons = [...hints].filter(([element, hint]) => element.name === hint && MEANINGS.has(hint));
  if (icons.length === 0) return;
  const controls = elements.filter((element) => isControl(element.role) && isReachable(element));
  const taken = new Set(controls.flatMap(({ name, aliases }) => [name, ...aliases].flatMap((label) => words(label))));
  for (const [icon, hint] of icons) {
    const meaning = MEANINGS.get(hint);
    if (meaning && !taken.has(meaning)) icon.aliases.push(meaning);
  }
}
