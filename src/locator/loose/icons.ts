// People name an icon by its shape or by its purpose, and a page has only one of the two.
import type { UiElement } from '../../tree/element.js';
import { setOf } from '../../tree/text.js';
import { codeTermsOf, contentOf, isSynonym } from './terms.js';
import { isVerb } from './traits.js';

const ICONS = [
  ['gear cog cogwheel wrench spanner ⚙', 'setting'],
  ['pencil pen ✎ ✏', 'edit'],
  ['trash trashcan bin 🗑', 'delete remove'],
  ['x cross time xmark × ✕ ✖', 'close dismiss clear'],
  ['plus +', 'add'],
  ['minus −', 'remove'],
  ['magnifier magnify loupe 🔍', 'search'],
  ['hamburger burger bar ☰ ≡', 'menu navigation'],
  ['dot kebab ellipsis ellipsi meatball overflow ⋮ ⋯ …', 'more menu action'],
  ['? question', 'help'],
  ['i ⓘ', 'information'],
  ['bell 🔔', 'notification'],
  ['star ★ ☆', 'favorite favourite unfavorite unfavourite unstar'],
  ['play ▶', 'start resume run trigger execute'],
  ['floppy disk 💾', 'save'],
  ['printer', 'print'],
  ['funnel slider', 'filter'],
  ['paperclip 📎', 'attach attachment'],
  ['house', 'home'],
  ['list', 'table'],
  ['grid', 'card tile'],
  ['chain', 'link'],
  ['eye visibility', 'show view preview'],
  ['calendar cal', 'date'],
  ['clock', 'time timeout'],
  ['avatar person', 'account profile user'],
  ['people', 'user member'],
  ['moon sun', 'theme dark light'],
  ['checkmark tick ✓ ✔', 'done'],
  ['arrow chevron caret angle triangle expander ▼ ▾ ▲ ▸', ''],
  ['scissor', 'cut'],
  ['rightarrow > › » →', 'next forward'],
  ['leftarrow < ‹ « ←', 'previous back'],
  ['uparrow ▲ ↑', 'up'],
  ['downarrow ▼ ▾ ↓', 'down'],
].map((lists) => lists.map((list) => list.split(' ')) as [shapes: string[], purposes: string[]]);

const NO_PICTURE = setOf('btn button icon link image img svg item toolbar menu tab text default small large');

const isAmong = (list: string[], term: string): boolean => list.some((other) => isSynonym(other, term));

const STYLE = setOf(
  'fill filled outline outlined solid sign open alt o circle square lg sm horizontal vertical h v up down left right',
);

/** Whether the terms cover a name that comes from an icon's class. A person with a cross is no profile, and no "close". */
export function coversPicture({ name }: UiElement, terms: string[]): boolean {
  const isGiven = (word: string): boolean =>
    isAmong(terms, word) ||
    ICONS.some(
      ([shapes, purposes]) => shapes.includes(word) && terms.some((term) => isAmong([...shapes, ...purposes], term)),
    );
  const words = contentOf(name).filter((word) => !STYLE.has(word));
  return words.length < 2 || words.every(isGiven);
}

/** Adds "leftarrow" for `chevron-left`. A caret points down unless its markup says otherwise. */
function withArrows(code: string[]): string[] {
  if (!code.some((word) => /^(?:arrow|chevron|caret|angle|triangle)$/.test(word))) return code;
  const way = code.find((word) => /^(?:left|right|up|down)$/.test(word)) ?? (code.includes('caret') ? 'down' : '');
  return [...code, `${way}arrow`];
}

export const isShape = (term: string): boolean => ICONS.some(([shapes]) => shapes.includes(term));

/** Its markup names another picture, or its label a purpose that has another. */
export function showsOtherShape({ markup, name }: UiElement, term: string): boolean {
  const code = withArrows(codeTermsOf(`${markup?.words} ${name}`).filter((word) => word.length > 2 || word === 'x'));
  const [verb = ''] = contentOf(name);
  const shown = ICONS.filter(
    ([shapes, purposes]) => code.some((word) => shapes.includes(word)) || (isVerb(verb) && purposes.includes(verb)),
  );
  return shown.length > 0 && !shown.some(([shapes]) => shapes.includes(term));
}

/** How a term names an icon: by what it shows, or, where no label says otherwise, by what that stands for. */
export function iconMatch(element: UiElement, term: string): 'shape' | 'purpose' | undefined {
  const { markup, name, aliases, isNamedByCode } = element;
  if (!markup?.isIcon) return undefined;
  // A tree's expander may be called "+-".
  const labelled = [
    ...[name, ...aliases].flatMap(contentOf),
    ...(/^\W{2,3}$/.test(name) ? (name.match(/\+/) ?? []) : []),
  ];
  // Several icon fonts call their cross "cancel".
  const words = codeTermsOf(markup.words.replace(/\bicon-cancel\b/, '$& x'));
  const code = withArrows(words.filter((word) => !NO_PICTURE.has(word)));
  const shows = (shapes: string[]): boolean => shapes.some((shape) => labelled.includes(shape) || code.includes(shape));
  // A long tooltip mentions more than what the icon is for.
  const brief = [name, ...aliases].map(contentOf).filter((terms, at) => terms.length <= (at === 0 ? 3 : 1));
  const isFor = (purposes: string[]): boolean => [...brief.flat(), ...code].some((own) => isAmong(purposes, own));
  // Three bars are no three dots, though both open a menu.
  const isKnown = !!isNamedByCode && contentOf(name).some(isShape);
  if (ICONS.some(([shapes, purposes]) => shapes.includes(term) && (shows(shapes) || (!isKnown && isFor(purposes)))))
    return 'shape';
  const isMeant = ICONS.some(([shapes, purposes]) => isAmong(purposes, term) && shows(shapes));
  return isMeant || (term.length > 2 && isAmong(code, term)) ? 'purpose' : undefined;
}
