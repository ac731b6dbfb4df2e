import { onSameLine, type Rect } from './geometry.js';
import type { Role } from './roles.js';

/** In the order in which an outline prints them. */
export const STATES = [
  'checked',
  'unchecked',
  'mixed',
  'selected',
  'expanded',
  'collapsed',
  'submenu',
  'read-only',
  'invalid',
  'disabled',
  'focused',
  'modal',
  'minimized',
  'out of view',
  'on hover',
  'read from pixels',
  'blocked',
] as const;

export type State = (typeof STATES)[number];

/** What a page's code and styles say about an element. It is never shown. */
export interface Markup {
  /** A field's `name` and `id`, or the ids, classes and picture files of a control and its parts. */
  words: string;
  /** The ids and classes of the element, and of the wrappers around it that are not in the tree. */
  boxWords: string;
  /** Equal for texts that are drawn alike. */
  look: string;
  isBold: boolean;
  /** It shows no words. */
  isIcon: boolean;
  /** One of several rows or cards. */
  isRepeated: boolean;
  isFloating: boolean;
  isFileInput: boolean;
  /** Equal for submit buttons that send the same. */
  submission?: string;
}

export interface UiElement {
  /** The driver's handle. It is stable for the lifetime of the element. */
  id: string;
  role: Role;
  name: string;
  /** Other labels that a person might use: a tooltip, a placeholder. */
  aliases: string[];
  /** What the app's own code calls it. */
  identifier?: string;
  /** It closes, minimizes or zooms its window. */
  isWindowButton?: boolean;
  /** How many pictures or files a text area holds beside its text. */
  attachments?: number;
  /** Never set for a password field. */
  value?: string;
  /** It displays a value that is withheld, because it was masked before or its label suggests a secret. */
  withheld?: boolean;
  /** The app says that it holds something that is no secret, such as a postal code. */
  isOrdinary?: boolean;
  /** The value is longer than the driver reads. */
  valueCut?: boolean;
  states: Set<State>;
  /** Blocked by an overlay on its own pane, while the rest of the page still works. */
  underOverlay?: boolean;
  /** A password field that is a text area, so line breaks are part of its text. */
  multiline?: boolean;
  /** In right-to-left text, where "before" means to the right. */
  rightToLeft?: boolean;
  /** Styled as disabled, but without that state. */
  looksDisabled?: boolean;
  /** A link or text that acts as a command, and does not only lead somewhere. */
  runsScript?: boolean;
  /** A field that its markup declares to be for searching. */
  isSearch?: boolean;
  /** A `<select>`, whose list the browser draws outside the page. */
  isNativeSelect?: boolean;
  /** Extra text for the outline's brackets, such as a link's address. For display only. */
  remark?: string;
  /** For a slider or spin button that a page builds itself. */
  range?: { now?: number; minimum?: number; maximum?: number };
  /** The button that opens a page's `details`. */
  isSummary?: boolean;
  /** What a page's link or list is drawn as, where only its class says so. */
  drawnAs?: 'tab' | 'popup menu';
  /** A field that has no label, and is called like the checkbox before it. */
  hasNameOfCheckbox?: boolean;
  /** It is in a menu that opens on hover, and that is closed. */
  isInClosedMenu?: boolean;
  /** For a field without a label: the words of its `name` and `id`. */
  keywords?: string;
  /** It has no label, and its name comes from its markup. */
  isNamedByCode?: boolean;
  /** Only in a snapshot that was taken for a loosely worded description. */
  markup?: Markup;
  /** What a group looks like, where the page does not say. A card or column is called by its title. */
  region?: { kind: 'sidebar' | 'top bar' | 'card' | 'column'; title?: string };
  /** For a part of a table's row: the name of its column, which is empty if that has none. */
  column?: string;
  /** A page's cell that names a column. */
  isHeader?: boolean;
  /** A link's URL, relative if it stays on the site. */
  href?: string;
  frame?: Rect;
  /** Rows or children that are scrolled out of view and were not read. */
  unread?: number;
  /** Visible cells that can be targeted, but are empty and were not read. */
  emptyCells?: number;
  /** For text from OCR: the position of each word. */
  words?: { text: string; frame: Rect }[];
  parent?: UiElement;
  children: UiElement[];
}

export interface Snapshot {
  /** Front to back, each named by its title. A page is one window. */
  windows: UiElement[];
  /** Every element, in document order. */
  elements: UiElement[];
  /** The reasons why this snapshot is incomplete. Empty if it is complete. */
  gaps: string[];
  /** Web only. */
  url?: string;
  /** The page's HTTP status. */
  status?: number;
  /** The visible text, if it differs from the elements' names. */
  lines?: string[];
  /** Differs once the page has changed its storage or cookies, or has sent over a socket. */
  dataVersion?: string;
  /** The spinners and other signs of work that show, each with the short text beside it. Some may be mere decoration. */
  busy?: { sign: string; text: string; mayBeStatic?: boolean }[];
  /** Its markup shows a sign-in form that has no password field yet. */
  asksToSignIn?: boolean;
  /** As the page declares it, such as `de-CH`. */
  language?: string;
  /** The page's requests for data or code that have failed since it was loaded. */
  failures?: { cause: string; method: string; pathname: string }[];
}

export function createSnapshot(windows: UiElement[], gaps: string[] = []): Snapshot {
  const elements = windows.flatMap((window) => [window, ...descendants(window)]);
  for (const element of elements) for (const child of element.children) child.parent = element;
  return { windows, elements, gaps };
}

export function descendants(element: UiElement): UiElement[] {
  const found: UiElement[] = [];
  const pending = element.children.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    found.push(next);
    for (const child of next.children.toReversed()) pending.push(child);
  }
  return found;
}

/** Nearest first. */
export function ancestors(element: UiElement): UiElement[] {
  const found: UiElement[] = [];
  for (let parent = element.parent; parent; parent = parent.parent) found.push(parent);
  return found;
}

export const windowOf = (element: UiElement): UiElement => (element.parent ? windowOf(element.parent) : element);
export const isInside = (element: UiElement, container: UiElement): boolean => ancestors(element).includes(container);
export const isInDocument = (element: UiElement): boolean => ancestors(element).some(({ role }) => role === 'document');

/** Whether a user could reach it: it is not behind a modal dialog or an open menu. */
export const isReachable = (element: UiElement): boolean => !element.states.has('blocked');

export const hasModal = (snapshot: Snapshot | undefined): boolean =>
  !!snapshot?.elements.some((element) => element.states.has('modal') && isReachable(element));

export const isBlankCell = ({ role, name, value, children }: UiElement): boolean =>
  role === 'cell' && !name && !value && children.length === 0;

export const focusedIn = ({ elements }: Snapshot): UiElement | undefined =>
  elements.findLast((element) => element.states.has('focused') && isReachable(element));

/** Window by window, then by position. */
export function inReadingOrder(elements: UiElement[]): UiElement[] {
  const windows = new Map<UiElement, UiElement[]>();
  for (const element of elements) addTo(windows, windowOf(element), element);
  return [...windows.values()].flatMap(byPosition);
}

/** Top to bottom, then left to right. The order is unchanged if any element has no frame. */
export function byPosition(elements: UiElement[]): UiElement[] {
  if (!elements.every((element): element is UiElement & { frame: Rect } => !!element.frame)) return elements;
  const lines = intoLines(elements.toSorted((a, b) => a.frame.y - b.frame.y));
  return lines.flatMap((line) => line.sort((a, b) => a.frame.x - b.frame.x));
}

/** Groups consecutive elements that are on the same line. */
export function intoLines<T extends UiElement>(elements: T[]): T[][] {
  const lines: T[][] = [];
  for (const element of elements) {
    const line = lines.at(-1);
    if (line?.[0]?.frame && element.frame && onSameLine(line[0].frame, element.frame)) line.push(element);
    else lines.push([element]);
  }
  return lines;
}

export function addTo<Key>(index: Map<Key, UiElement[]>, key: Key, element: UiElement): void {
  const known = index.get(key);
  if (known) known.push(element);
  else index.set(key, [element]);
}
