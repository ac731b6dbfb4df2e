import type { Action, ActionOf } from '../actions/index.js';
import type { LaunchCommand } from '../actions/shared/launch-command.js';
import type { Locator, RecordedInput } from '../actions/shared/recorded-input.js';
import type { Pixels } from '../assertions/shared/pixels/screen.js';
import type { Chain } from '../locator/chain.js';
import type { FileAccess } from '../system/app-files.js';
import type { Deadline } from '../system/deadline.js';
import type { Snapshot, UiElement } from '../tree/element.js';
import type { Rect } from '../tree/geometry.js';
import type { Activity, HiddenParts } from '../tree/view-state.js';
import type { Capabilities } from './capabilities.js';
import type { Exit } from './exit.js';

/** How long after the last input an app still gets for a delayed save. */
export const SAVE_GRACE_MS = 3000;

export interface Screenshot {
  /** A PNG, unless `isJpeg`. */
  bytes: Buffer;
  isJpeg?: boolean;
  width: number;
  height: number;
  /** What it shows, in the coordinates that actions take. */
  frame: Rect;
  /** Part of the app was hidden, and is painted grey. */
  covered: boolean;
}

/** Each continues a sentence that begins with the element's name. Without either, all of it shows. */
export interface Visibility {
  problem?: string;
  doubt?: string;
}

/** The bounds of a text's WCAG contrast ratio, or why it cannot be measured. */
export type Contrast = { low: number; high: number } | { doubt: string };

export interface Located {
  /** A description that no other element fits, now or later. */
  recorded: string;
  /** A description with the whole label, if the one given had only part of it. */
  full?: string;
  /** That part acted only because it comes from a scenario file. */
  isGuess: boolean;
}

/** What the screen shows of an action that changed no element. */
export interface PixelChange {
  hasChanged: boolean;
  /** As a clause. */
  what?: string;
}

/** Is notified by a driver while it acts, so that the facts are known even if the action then fails. */
export interface ActionObserver {
  /** This text is about to go into a secure field. */
  secret(text: string): void;
  /** The text goes into a field that is known not to be secure, so it may be recorded. */
  notSecret(): void;
  /** The action is aimed at this part of the screen. */
  aimed(at: Rect): void;
  /** A description has been resolved. */
  located?(description: string, target: Located): void;
  /** Someone reads what changed, so it is worth a screenshot to be sure that nothing did. */
  comparesPixels?: boolean;
  /** Input has reached this element, which an exported test has to find again. */
  recorded?(input: RecordedInput): void;
  /** The session has moved to this app, which a later run has to launch. */
  switched?(app: string, command: LaunchCommand): void;
  /** A dialog got the answer that had been prepared. It may be a password unless `isPublic`. */
  dialogAccepted?(text: string | undefined, isPublic?: boolean): void;
}

export const NO_OBSERVER: ActionObserver = { secret() {}, notSecret() {}, aimed() {} };

export interface ActionResult {
  /** For each description that matched only loosely, the recorded form of its element. */
  meanings?: ReadonlyMap<string, string>;
  /** What was done, as a sentence without its full stop. */
  summary: string;
  method: string;
  notes: string[];
  before: Snapshot;
  after: Snapshot;
  pixels?: PixelChange;
  /** For a load, which has an empty `before`: the page as it was last read. */
  left?: Snapshot;
  /** The messages that came up and have gone again. */
  passedMessages?: string[];
  /** What the field holds, where the system has changed the text that was typed. */
  substituted?: string;
}

/** How a node that a locator matches relates to elements, by their ids. */
export type LocatorMatch = Record<'same' | 'holds' | 'heldBy', string[]>;

/** Tries on a page what an exported Playwright test will do there. */
export interface Probe {
  match(chain: Chain, ids: string[]): Promise<LocatorMatch[]>;
  /** Calls the function `source` in the page, with each match and the argument. */
  evaluate<T>(chain: Chain, source: string, argument?: unknown): Promise<T[]>;
  locatorOf(element: UiElement): Promise<Locator | undefined>;
  /** The selectors of the iframes around it. */
  framesOf(element: UiElement): Promise<string[]>;
}

/** What a run is about. */
export interface Subject {
  /** `screen://mousepad`, or the address of the first page. */
  url: string;
  id: string;
  name: string;
  desktop?: string;
  allowedOrigins?: string[];
}

/** Something that went wrong in the app. It may be harmless, so it is never filed as a bug. */
export interface LoggedError {
  kind: 'exception' | 'console' | 'log' | 'http' | 'network' | 'blocked';
  text: string;
  /** The script's line, if it is known. */
  source: string;
  request?: { method: string; url: string; status?: number };
  count: number;
}

/** One thing that the app logged, as it was worded. */
export interface LogEntry {
  text: string;
  /** Other lines on stderr count only for an assertion that names their text. */
  isError: boolean;
  /** A script threw it, and nothing caught it. */
  isException?: boolean;
  /** It belongs to another line, as a stack frame does. */
  isDetail?: boolean;
}

export interface Logs {
  /** Merged by cause. */
  errors: LoggedError[];
  /** An error is dropped only for a newer one. */
  sinceRestart: { entries: LogEntry[]; dropped: number };
  /** Why errors may be missing, as a sentence. */
  gap?: string;
  /** How many requests may have changed something on a server, where they can be seen. */
  writes?: number;
}

export interface LoggedRequest {
  method: string;
  url: string;
  /** Undefined until it is answered. */
  status?: number;
  failure?: string;
  isMocked?: boolean;
  /** Argus itself refused it. */
  isBlocked?: boolean;
}

/** It may be a person's, so it never goes into a message or a record. */
export interface ClipboardContent {
  text?: string;
  /** Why it is not known, as a sentence. */
  gap?: string;
}

/** Something that Argus or the system did to the app's input, and that is no fault of the app. */
export interface Interference {
  /** `asset`: a blocked image or font, which changes only the look. `discard`: a restart dropped unsaved input. */
  kind: 'request' | 'asset' | 'permission' | 'mock' | 'dialog' | 'substitution' | 'discard';
  /** A sentence without its full stop. */
  what: string;
  /** By `performance.now()`, when it last happened. */
  at: number;
  /** For a discard: when the process that had the input was launched. */
  since?: number;
  /** It may have kept the app from saving something. */
  isWrite?: boolean;
  /** For a substitution: what the field should have held, and what it did. */
  change?: { typed: string; held: string };
}

/** Where a fresh start begins: a page, or the command that launches an app. */
export type Start = { url: string } | LaunchCommand;

/** A point from which the app can be started again. Only its driver reads `options` and `state`. */
export interface Checkpoint {
  start?: Start;
  /** A browser's viewport, device and preferences. */
  options?: object;
  /** Cookies and storage, if there are any. They are never stored. */
  state?: object;
}

export interface FreshStartOptions {
  /** Begin as the app stood then, and not as it stands now. */
  from?: Checkpoint;
  clearStorage?: boolean;
  /** The work performs actions. */
  acts?: boolean;
  /** The work needs nothing that the app holds unsaved, so a disposable desktop may drop that. */
  mayDiscard?: boolean;
  /** The work only reads, so the next series with the same key may get the pages that this one has loaded. */
  shareAs?: string;
}

export interface RestartNeeds {
  relaunch?: boolean;
  minimize?: boolean;
  clearStorage?: boolean;
  sandbox?: boolean;
}

/** `file` has a path from the app's home folder. `denied`: a sandbox kept the app from writing there. */
export type Write =
  { kind: 'request'; method: string; url: string; body: string } | { kind: 'file' | 'denied'; path: string };

/** Returns what the app has written since the last call, and the texts of the dialogs that no snapshot shows. */
export type WriteWatch = (deadline: Deadline) => Promise<{ writes: Write[]; dialogs?: string[] }>;

export interface InjectedFault {
  /** Waits while it holds a response back. */
  release?(deadline: Deadline): Promise<void>;
  /** Just before the restart. */
  end(deadline: Deadline): Promise<void>;
  /** After the restart. `hasAsked`: a question or a message stood in its way. */
  outcome(deadline: Deadline): Promise<{ hasTakenEffect: boolean; hasAsked: boolean; dialogs?: string[] }>;
}

/** A series of fresh starts, such as the attempts of one verdict. */
export interface FreshStarts {
  /** How they are made, for the receipt. */
  method: string;
  mocksSuspended?: number;
  /** Lends a driver to work that begins with `restart`. */
  run<T>(deadline: Deadline, work: (driver: Driver) => Promise<T>): Promise<T>;
  /** Puts the session back, and says what differs. With `isFresh`, the app now stands at a fresh start. */
  restore?(deadline: Deadline): Promise<{ note: string; isFresh: boolean } | undefined>;
  /** Undoes what must not outlast them, even after a failure. */
  release?(): Promise<void>;
}

/** An app as a tree of elements that can be read, acted on and restarted. */
export interface Driver {
  readonly supports: Capabilities;
  readonly subject: Subject;
  /** Where the app is now. */
  readonly url: string;
  /** How often `restart` has replaced the page or process. */
  readonly restarts: number;
  /** With `thorough`, also what is scrolled out of view. */
  snapshot(deadline: Deadline, options?: { thorough: boolean }): Promise<Snapshot>;
  screenshot(deadline: Deadline, options?: { lossless?: boolean }): Promise<Screenshot>;
  /** The second source for what shows, while the app stands as in this snapshot of its own. */
  pixels?(snapshot: Snapshot, deadline: Deadline): Pixels;
  /** Adds the text that is painted, if the tree shows signs of any. The result is for reading, not for judging. */
  withPaintedText?(snapshot: Snapshot, deadline: Deadline): Promise<Snapshot>;
  /** Scrolls an element into a screenshot's view, and says where it is then. */
  frameOf?(description: string, deadline: Deadline): Promise<Rect>;
  /** These take an element of the driver's newest snapshot. */
  visibilityOf?(element: UiElement, snapshot: Snapshot, deadline: Deadline): Promise<Visibility>;
  contrastOf?(element: UiElement, snapshot: Snapshot, deadline: Deadline): Promise<Contrast>;
  /** Gets the app ready for input, or for the `next` action of a replay. Returns what that took, if anything. */
  prepare?(deadline: Deadline, next?: Action): Promise<string[]>;
  /** Only for the actions that it supports, apart from `relaunch`, `wait` and `fault`. */
  perform(action: Action, deadline: Deadline, observer: ActionObserver): Promise<ActionResult>;
  /** Waits for delayed saves, then loads the page or launches the app. Without `start`, the same one again. */
  restart(deadline: Deadline, start?: Start): Promise<void>;
  /** Returns what is still pending at the timeout, if anything. */
  waitForIdle(deadline: Deadline, timeoutMs: number): Promise<string | undefined>;
  activity?(deadline: Deadline): Promise<Activity>;
  /** Whether it is known that only new input could change the app within that time. */
  isQuiet?(deadline: Deadline, withinMs: number): Promise<boolean>;
  /** Gives the app time to save the last input. Returns the sign that it is still saving, if there is one. */
  waitForSaves?(deadline: Deadline): Promise<string | undefined>;
  /** For the driver's latest snapshot. */
  hiddenParts?(deadline: Deadline): Promise<HiddenParts>;
  /** For the action `fault`. */
  injectFault?(fault: ActionOf<'fault'>, deadline: Deadline): Promise<InjectedFault>;
  /** For the present page's browser, or the present process. */
  watchWrites?(): WriteWatch;
  /** Since the driver was opened. */
  interferences?(): Interference[];
  waitForExit?(deadline: Deadline, timeoutMs: number): Promise<Exit | undefined>;
  /** Scrolls through what is drawn only while in view, until `isDone`. Returns why it did not reach the end. */
  scrollThrough?(
    deadline: Deadline,
    isDone: (snapshot: Snapshot, pane?: Rect) => boolean | Promise<boolean>,
  ): Promise<string | undefined>;
  /** How the page that was last asked for loaded. */
  navigation?(): { status?: number; redirectedTo?: string };
  /** The whole address for one that a person gave. Throws if it is not allowed. */
  resolveUrl?(given: string): string;
  /** As of the last action, snapshot or `refreshLogs`. */
  logs?(): Logs;
  /** For a log that does not grow by itself. */
  refreshLogs?(deadline: Deadline): Promise<void>;
  /** What a list of the errors should say beside them. */
  logNotes?(): string[];
  /** Forgets the oldest of the merged errors, once they have been listed. */
  dismissErrors?(count: number): void;
  /** The requests since the last restart, oldest first. */
  requests?(): { entries: LoggedRequest[]; hasDropped: boolean };
  /** Which of the app's files may be read. Undefined if they are on another machine. */
  fileAccess?(): FileAccess | undefined;
  readClipboard?(deadline: Deadline): Promise<ClipboardContent>;
  /** Only where the clipboard is Argus's own. */
  clearClipboard?(deadline: Deadline): Promise<void>;
  /** What has happened since the last call of this, that no snapshot shows. */
  takeEvents?(): string[];
  checkpoint?(deadline: Deadline): Promise<Checkpoint>;
  /** Throws if a check with these options could harm a person's work. */
  requireRestartable?(options: RestartNeeds): void;
  freshStarts?(options: FreshStartOptions, deadline: Deadline): Promise<FreshStarts>;
  /** Ends the fresh starts that were kept for sharing. */
  endSharing?(): Promise<void>;
  /** The requests that the last action caused, as lines of a reply. */
  requestNotes?(): string[];
  /** The variables that an exported test needs to reach the app as this session does. */
  testEnvironment?(): Record<string, string>;
  /** The `use` options with which an exported Playwright test runs here. */
  playwrightOptions?(): Promise<object>;
  /** For the driver's latest snapshot. */
  probe?(snapshot: Snapshot, deadline: Deadline): Probe;
  /** Says where the files that the app downloads go. */
  saveDownloadsIn?(folder: () => string): void;
  version?(deadline: Deadline): Promise<string | undefined>;
  /** The operating system that draws the app, where that may not be this one. */
  system?(deadline: Deadline): Promise<string>;
  /** How much longer than usual its machine may take over anything. */
  slowdown?(): number;
  /** Asks an app that outlives its driver to quit. */
  quit?(deadline: Deadline): Promise<void>;
  close?(): Promise<void>;
}
