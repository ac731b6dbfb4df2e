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

export interface UiElement {
  /** The surface's handle. It names the same element for as long as that element lives. */
  id: string;
  role: Role;
  name: string;
  /** Other labels that a person might use: a tooltip, a placeholder. */
  aliases: string[];
  /** Never set for a password field. */
  value?: string;
  /** It shows a text that is kept back, because its label speaks of a secret. */
  withheld?: boolean;
  /** The value is longer than a surface reads. */
  valueCut?: boolean;
  states: Set<State>;
  /** Blocked by a shade over its own pane, while the rest of the page works on. */
  underOverlay?: boolean;
  /** More for an outline's brackets, such as where a link leads. */
  remark?: string;
  /** Of a link, relative where it stays on the site. */
  href?: string;
  frame?: Rect;
  /** Rows or children that are scrolled out of view and were not read. */
  unread?: number;
  /** Cells that show and can be targeted, but hold nothing and were not read. */
  emptyCells?: number;
  /** For text that was read from pixels: where each word lies. */
  words?: { text: string; frame: Rect }[];
  parent?: UiElement;
  children: UiElement[];
}

export interface Snapshot {
  /** Front to back. */
  windows: UiElement[];
  /** Every element, in document order. */
  elements: UiElement[];
  /** Why this is not the whole interface. Empty if it is. */
  gaps: string[];
  /** Of a page. */
  url?: string;
  /** The text that shows, where the elements' names are not that. */
  lines?: string[];
  /** The page's requests for data or code that have failed since it was loaded. */
  failures?: { cause: string; method: string; path: string }[];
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

export const windowOf = (element: UiElement): UiElement => ancestors(element).at(-1) ?? element;
export const isInside = (element: UiElement, container: UiElement): boolean => ancestors(element).includes(container);

/** Whether a person could get at it: it is not behind a modal dialog or an open menu. */
export const isReachable = (element: UiElement): boolean => !element.states.has('blocked');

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

/** Top to bottom, then left to right. Left as they are if any has no frame. */
export function byPosition(elements: UiElement[]): UiElement[] {
  const placed = elements.flatMap((element) => (element.frame ? [{ element, frame: element.frame }] : []));
  if (placed.length < elements.length) return elements;
  const lines: (typeof placed)[] = [];
  for (const item of placed.sort((a, b) => a.frame.y - b.frame.y)) {
    const line = lines.at(-1);
    if (line?.[0] && onSameLine(line[0].frame, item.frame)) line.push(item);
    else lines.push([item]);
  }
  return lines.flatMap((line) => line.sort((a, b) => a.frame.x - b.frame.x).map(({ element }) => element));
}

export function addTo<Key>(index: Map<Key, UiElement[]>, key: Key, element: UiElement): void {
  const known = index.get(key);
  if (known) known.push(element);
  else index.set(key, [element]);
}
