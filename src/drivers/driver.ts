import type { Action } from '../actions/index.js';
import type { RecordedInput } from '../actions/shared/recorded-input.js';
import type { ViewHistory } from '../assertions/shared/view-history.js';
import type { Deadline } from '../system/deadline.js';
import type { Snapshot } from '../tree/element.js';
import type { Rect } from '../tree/geometry.js';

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

/** What a surface tells its session while it acts, so that it is known even if the action then fails. */
export interface ActionObserver {
  /** This text is about to go into a secure field. */
  secret(text: string): void;
  /** The text goes into a field that is known not to be secure, so it may be recorded. */
  harmless(): void;
  /** The action is aimed at this part of the screen. */
  aimed(at: Rect): void;
  /** On the web: input has reached this element, which an exported test has to find again. */
  touched?(touch: RecordedInput): void;
  /** On the web: a dialog got the answer that had been prepared. */
  accepted?(text: string | undefined): void;
}

export interface ActionResult {
  /** What was done, as a sentence without its full stop. */
  summary: string;
  method: string;
  notes: string[];
  before: Snapshot;
  after: Snapshot;
}

export interface Subject {
  /** `screen://mousepad`, or the address of the page. */
  url: string;
  id: string;
  name: string;
}

/** An app as a tree of elements that can be observed and acted on. */
export interface Driver<Own extends Action = Action> {
  readonly kind: 'screen' | 'web' | 'terminal' | 'external';
  readonly seen: ViewHistory;
  readonly subject: Subject;
  observe(deadline: Deadline): Promise<Snapshot>;
  /** For the record. On the web it is a JPEG, as a PNG of a page takes longer than a click. */
  picture(deadline: Deadline): Promise<Screenshot>;
  /** Gets the app ready for input. Returns what that took, if anything. */
  prepare?(deadline: Deadline): Promise<string[]>;
  act(action: Own, deadline: Deadline, observer: ActionObserver): Promise<ActionResult>;
  /** What has happened since this was last asked, that no snapshot shows. */
  events?(): string[];
  /** How much longer than usual its machine may take over anything. */
  slowdown?(): number;
  close?(): Promise<void>;
}
