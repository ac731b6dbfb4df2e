// What the script in each frame offers. src/drivers/web/page-script implements it, and every value crosses as JSON.

import type { Locator } from '../../actions/shared/recorded-input.js';
import type { State } from '../../tree/element.js';
import type { Point, Rect } from '../../tree/geometry.js';
import type { Role } from '../../tree/roles.js';

export const PAGE_API_KEY = 'argus.page';

export interface PageNode {
  id: string;
  role: Role;
  name: string;
  aliases?: string[];
  /** What the markup calls it, for when nothing that shows does. */
  hint?: string;
  looksDisabled?: boolean;
  underOverlay?: boolean;
  value?: string;
  valueCut?: boolean;
  states?: State[];
  /** x, y, width and height in the frame's viewport. */
  box: [number, number, number, number];
  /** It stands in right-to-left text. */
  rtl?: boolean;
  href?: string;
  options?: string[];
  /** The pieces of a text that are elements of their own, and may each take a click. */
  parts?: { id: string; text: string }[];
  /** For an editor: where its content stands in the page's text, and the nodes that list it. */
  drawn?: { from: number; to: number; ids: string[] };
  /** For an iframe: where its content begins, and how it is scaled. */
  portal?: Point & { scale: number };
  children?: PageNode[];
}

export interface PageTree {
  root: PageNode;
  /** Counts the changes to the document. */
  version: number;
  /** All that shows, with a line break around each block. */
  text: string;
  tooDeep: boolean;
}

export type Alignment = 'stay' | 'center' | 'end' | 'start';

export type PageAim =
  | { status: 'ready'; at: Point; frame: Rect; version: number; locator?: Locator }
  | { status: 'gone' }
  /** Pointing at `hoverAt` may bring it out. */
  | { status: 'hidden'; hoverAt?: Point }
  | { status: 'covered'; by: string };

/** What the guard saw of the input. */
export interface Verdict {
  /** False in a document that came after the guard was set. */
  wasWatching?: boolean;
  /** Presses or keys that reached the target. */
  arrived: number;
  /** What would have taken the input instead. The guard kept it from the page. */
  stoppedAt?: string;
  /** What took the release, where the press had reached the target. */
  releasedOn?: string;
}

export interface Pending {
  /** Nothing changed or was under way in the very first frame of the wait. */
  wasStill?: boolean;
  requests: number;
  timers: number;
  /** The document is loading, or says that it is busy. */
  busy: boolean;
}

export interface FieldState {
  /** Absent for a secure field. */
  value?: string;
  length: number;
  /** The browser's own objection to the value. */
  problem?: string;
}

export interface LayoutProblem {
  kind: 'page overflow' | 'off screen' | 'clipped text' | 'small target' | 'covered' | 'broken image';
  element: string;
  detail: string;
}

export interface PageApi {
  /** With `mark`, work that the page starts from now on counts as caused by the coming action. */
  read(options: { mark?: boolean }): PageTree;
  /** Waits for the work that an action caused, counting timers of up to `longestTimerMs`. Returns what is left. */
  settle(timeoutMs: number, maxTimerMs: number): Promise<Pending>;
  pending(maxTimerMs: number): Pending;
  /** Waits a moment for the document's HTML to be read to its end. */
  hasParsed(): Promise<boolean>;
  /** `typing` needs no free spot, only that nothing foreign lies over the field. */
  aim(id: string, alignment: Alignment, typing: boolean): PageAim;
  /** Carries a point from an iframe's viewport into this one. */
  aimThrough(iframeId: string, at: Point): PageAim;
  /** Until `verdict`, input reaches the page only at the element last aimed at, and in a frame around it not at all. */
  guard(input: 'pointer' | 'keys'): void;
  verdict(): Verdict;
  /** Focuses an element, and places the selection for typing. `rich` is an editor that the page runs. */
  focus(id: string, selection: 'all' | 'end' | 'keep'): 'keys' | 'rich' | 'editor' | 'value' | 'unfocused';

  /** For dates and sliders, which take no text. Returns the format if the browser rejects the value. */
  setValue(id: string, value: string): string | undefined;
  /** False if the page handled the paste itself. */
  paste(id: string, text: string): boolean;
  fieldState(id: string): FieldState | undefined;
  /** Undefined unless it is a `select`, or a field with a `datalist`. */
  optionsOf(id: string): { label: string; value: string; disabled: boolean }[] | undefined;
  choose(id: string, index: number): void;
  submitterOf(id: string): string | undefined;
  invalidFields(id: string): { id: string; problem: string }[];
  /** False if the element does not accept the drop. */
  drop(id: string, file: { name: string; type: string; base64: string }): boolean;
  /** Scrolls the pane around an element, or the main one. Returns how far it moved and is, as a share of its range. */
  scroll(id: string | null, dx: number, dy: number): { moved: number; share: number };
  /** Scrolls every pane on, until the document changes. False if none could move. */
  sweep(way: 1 | -1): Promise<boolean>;
  inspect(id: string): Record<string, unknown> | undefined;
  layout(): LayoutProblem[];
  links(): { url: string; text: string; hasAnchor?: boolean }[];
  timings(): Record<string, number>;
  storage(
    kind: 'local' | 'session',
    change?: { clear?: boolean; set?: [string, string][]; remove?: string },
  ): [string, string][];
}
