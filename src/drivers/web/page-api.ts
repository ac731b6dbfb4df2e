// The API of the script injected into each frame, implemented in page-script/. All values are passed as JSON.

import type { Locator } from '../../actions/shared/recorded-input.js';
import type { RecordedElement } from '../../locator/recorded-syntax.js';
import type { Snapshot, State, UiElement } from '../../tree/element.js';
import type { Point, Rect } from '../../tree/geometry.js';
import type { Role } from '../../tree/roles.js';
import type { Activity, HiddenParts } from '../../tree/view-state.js';

export const PAGE_API_KEY = 'argus.page';

export interface PageNode {
  id: string;
  role: Role;
  name: string;
  aliases?: string[];
  /** A name from the markup, used when there is no visible one. */
  hint?: string;
  looksDisabled?: boolean;
  runsScript?: boolean;
  isSearch?: boolean;
  underOverlay?: boolean;
  /** Also for a secure field, so that the server can hide it wherever the page repeats it. */
  value?: string;
  secure?: boolean;
  /** Its type or `autocomplete` says that it holds no secret. */
  ordinary?: boolean;
  valueCut?: boolean;
  range?: UiElement['range'];
  placeholder?: string;
  /** A cell that names a column. */
  isHeader?: boolean;
  isSummary?: boolean;
  drawnAs?: 'tab' | 'popup menu';
  isInClosedMenu?: boolean;
  keywords?: string;
  markup?: UiElement['markup'];
  /** A group with a border, a shadow or a background of its own. */
  isBoxed?: boolean;
  states?: State[];
  /** x, y, width and height in the frame's viewport. */
  box: [number, number, number, number];
  /** Inside right-to-left text. */
  rtl?: boolean;
  href?: string;
  options?: string[];
  /** The parts of a text that are separate elements and can each be clicked. */
  parts?: { id: string; text: string }[];
  /** For an editor: the range of its content in the page text, and the nodes that list it. */
  drawn?: { from: number; to: number; ids: string[] };
  /** For an iframe: the origin and scale of its content. */
  frameOrigin?: Point & { scale: number };
  children?: PageNode[];
}

export interface PageTree {
  root: PageNode;
  /** Counts the changes to the document. */
  version: number;
  dataVersion: string;
  /** All visible text, with a line break around each block. */
  text: string;
  tooDeep: boolean;
  signs: PageSigns;
}

export interface PageSigns extends Required<Pick<Snapshot, 'busy' | 'asksToSignIn' | 'language'>> {
  /** The permissions that the browser has refused since the last read. */
  denied: string[];
  /** The messages that have come up since the action began, whether or not they still show. */
  messages: string[];
}

/** The work that has followed the input to this document, and may be a delayed save. */
export interface SaveWork {
  dataVersion: string;
  /** Requests other than GET that are still open. */
  writes: number;
  /** When each timer that the input started, or that was set before it, is next due. */
  timersMs: number[];
  /** The same for timers that repeat, and have not run since the last input. */
  pollsMs: number[];
  /** A worker was sent something. `unanswered` if it has not replied. */
  worker?: 'asked' | 'unanswered';
  /** A socket still has data to send. */
  isSending: boolean;
}

export type Alignment = 'stay' | 'center' | 'end' | 'start';

export type HitTestResult =
  | { status: 'ready'; at: Point; frame: Rect; version: number; locator?: Locator }
  | { status: 'gone' }
  /** Hovering at `hoverAt` may reveal it. */
  | { status: 'hidden'; hoverAt?: Point }
  | { status: 'covered'; by: string };

/** What the input guard observed. */
export interface GuardResult {
  /** False if the document loaded after the guard was enabled. */
  wasActive?: boolean;
  /** Presses or keys that reached the target. */
  arrived: number;
  /** The element that would have received the input instead. The guard blocked the input. */
  stoppedAt?: string;
  /** The element that received the release, if only the press reached the target. */
  releasedOn?: string;
}

export interface Pending {
  /** The page was idle in the first frame of the wait. */
  wasIdle?: boolean;
  /** The addresses of their scripts, whose requests the browser never reports as finished. */
  sharedWorkers?: string[];
  requests: number;
  timers: number;
  /** The document is loading, or has `aria-busy` set. */
  busy: boolean;
}

export interface FieldState {
  /** Absent for a secure field. */
  value?: string;
  length: number;
  /** The browser's validation message. */
  problem?: string;
}

export interface LayoutProblem {
  kind:
    | 'page overflow'
    | 'off screen'
    | 'clipped text'
    | 'squeezed text'
    | 'out of its container'
    | 'small target'
    | 'covered'
    | 'broken image';
  element: string;
  detail: string;
}

/** A canvas, an image or a background that is large enough to hold text. */
export interface Picture {
  id: string;
  source: string;
  box: Rect;
  /** The part of it that is in view. */
  shown?: Rect;
  isLoading: boolean;
}

export interface PageApi {
  /** With `mark`, work that the page starts from now on is attributed to the next action. */
  read(options: { mark?: boolean; markup?: boolean }): PageTree;
  activity(): Activity;
  /** Nothing is pending that could change the page within that time. */
  isQuiet(withinMs: number): Promise<boolean>;
  saveWork(): SaveWork;
  hiddenParts(): HiddenParts;
  /** Waits for work caused by the action, including timers up to `maxTimerMs`. Returns what is still pending. */
  settle(timeoutMs: number, maxTimerMs: number): Promise<Pending>;
  pending(maxTimerMs: number): Pending;
  /** Waits briefly for the HTML to be parsed. */
  hasParsed(): Promise<boolean>;
  /** Finds a click point. With `typing`, the field's own placeholder or icon may cover it. */
  aim(id: string, alignment: Alignment, typing: boolean, recorded?: RecordedElement): HitTestResult;
  /** Converts a point from an iframe's viewport to this one. */
  hitTestFrame(iframeId: string, at: Point): HitTestResult;
  /** Until `verdict` is called, blocks input except to the target of the last `aim`. Parent frames block all input. */
  guard(input: 'pointer' | 'keys'): void;
  guardResult(): GuardResult;
  /** Focuses an element and sets the selection for typing. `rich` means contenteditable, and `code` such an element for plain text. */
  focus(id: string, selection: 'all' | 'end' | 'keep'): 'keys' | 'rich' | 'code' | 'editor' | 'value' | 'unfocused';

  /** For dates and sliders, which cannot be typed into. Returns the expected format if the value is rejected. */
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
  /** Scrolls the element's pane, or the main one. Returns the distance moved and the position, from 0 to 1. */
  scroll(id: string | null, dx: number, dy: number): { moved: number; share: number };
  /** Scrolls every pane until the document changes. False if none could move. */
  scrollThrough(way: 1 | -1): Promise<boolean>;
  /** A grid or list says that it has more rows or columns than the document holds. */
  hasUndrawnItems(): boolean;
  scrollPositions(action: 'save' | 'restore'): void;
  /** Whether a press at a point of the viewport would reach this element. */
  isAt(id: string, at: Point): boolean;
  locatorOf(id: string, recorded?: RecordedElement): Locator | undefined;
  /** If the element is a column's title: the area under it, from its centre. */
  columnBody(id: string, draggedId: string): Rect | undefined;
  /** The short texts that have come up since the action began, whether or not they still show. */
  textsSinceAction(): string[];
  pictures(): Promise<Picture[]>;
  /** Scrolls a point of a node, given from its corner, into view until `scrollBack`. Returns where it is then. */
  reveal(id: string, offset: Point): Promise<Point>;
  scrollBack(): void;
  /** It has the colour of its background, or something lies above it. */
  mayBeUndrawn(id: string): boolean;
  iframeSelector(id: string): string;
  inspect(id: string): Record<string, unknown> | undefined;
  /** Why not all of the nodes shows, or else their area in the viewport. For an iframe, `inner` is an area inside it. */
  visibility(ids: string[], inner?: number[]): { problem?: string; doubt?: string; area?: number[] };
  /** These two measure contrast: see page-script/contrast.ts. */
  paintText(ids?: string[], group?: number, paint?: string): { groups: number; doubt?: string };
  contrastIn(screenshots: string[]): Promise<{ low: number; high: number } | undefined>;
  layout(): LayoutProblem[];
  links(): { url: string; text: string; hasAnchor?: boolean }[];
  hasDatabases(): Promise<boolean>;
  timings(): Record<string, number>;
  storage(
    kind: 'local' | 'session',
    change?: { clear?: boolean; set?: [string, string][]; remove?: string },
  ): [string, string][];
}
