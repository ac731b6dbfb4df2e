// People name an icon by its shape or by its purpose, and a page has only one of the two.
import type { UiElement } from '../../tree/element.js';
import { setOf } from '../../tree/text.js';
import { codeTermsOf, contentOf, isSynonym } from './terms.js';

const ICONS = [
  ['gear cog cogwheel wrench spanner ⚙', 'setting'],
  ['pencil pen ✎ ✏', 'edit'],
  ['trash trashcan bin 🗑', 'delete remove'],
  ['x cross time xmark × ✕ ✖', 'close dismiss'],
  ['plus +', 'add'],
  ['minus −', 'remove'],
  ['magnifier magnify loupe 🔍', 'search'],
  ['hamburger burger bar ☰ ≡', 'menu navigation'],
  ['dot kebab ellipsis ellipsi meatball overflow ⋮ ⋯ …', 'more menu action'],
  ['? question', 'help'],
  ['i ⓘ', 'information'],
  ['bell 🔔', 'notification'],
  ['star ★ ☆', 'favorite favourite'],
  ['play ▶', 'start resume run'],
  ['floppy disk 💾', 'save'],
  ['printer', 'print'],
  ['funnel slider', 'filter'],
  ['paperclip 📎', 'attach attachment'],
  ['house', 'home'],
  ['eye', 'show view preview'],
  ['calendar', 'date'],
  ['clock', 'time'],
  ['avatar person', 'account profile user'],
  ['moon sun', 'theme dark light'],
  ['checkmark tick ✓ ✔', 'done'],
  ['arrow chevron caret angle triangle ▼ ▾ ▲ ▸', ''],
  ['scissor', 'cut'],
  ['> › » →', 'next'],
  ['< ‹ « ←', 'previous back'],
].map((lists) => lists.map((list) => list.split(' ')) as [shapes: string[], purposes: string[]]);

const NO_PICTURE = setOf('btn button icon link image img svg item toolbar menu tab text default small large');

const isAmong = (list: string[], term: string): boolean => list.some((other) => isSynonym(other, term));

const STYLE = setOf(
  'fill filled outline outlined solid alt o circle square lg sm horizontal vertical h v up down left right',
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

/** How a term names an icon: by what it shows, or, where no label says otherwise, by what that stands for. */
export function iconMatch({ markup, name, aliases }: UiElement, term: string): 'shape' | 'purpose' | undefined {
  if (!markup?.isIcon) return undefined;
  const labelled = [name, ...aliases].flatMap(contentOf);
  const code = codeTermsOf(markup.words).filter((word) => !NO_PICTURE.has(word));
  const shows = (shapes: string[]): boolean => shapes.some((shape) => labelled.includes(shape) || code.includes(shape));
  // A long tooltip mentions more than what the icon is for.
  const brief = [name, ...aliases].map(contentOf).filter((terms, at) => terms.length <= (at === 0 ? 3 : 1));
  const isFor = (purposes: string[]): boolean => [...brief.flat(), ...code].some((own) => isAmong(purposes, own));
  if (ICONS.some(([shapes, purposes]) => shapes.includes(term) && (shows(shapes) || isFor(purposes)))) return 'shape';
  const isMeant = ICONS.some(([shapes, purposes]) => isAmong(purposes, term) && shows(shapes));
  return isMeant || (term.length > 2 && isAmong(code, term)) ? 'purpose' : undefined;
}
