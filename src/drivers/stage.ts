import type { Move } from '../actions/index.js';
import type { Deadline } from '../system/deadline.js';
import type { Snapshot } from '../tree/element.js';
import type { ActionObserver, Screenshot } from './driver.js';

/** Where a fresh start begins: a page, or the command that launches an app. */
export type Start = { url: string } | { target: string; args: string[] };

/** How long after the last input an app still gets to save what it had put off. */
export const SAVE_GRACE_MS = 3000;

export const UNHEARD: ActionObserver = { secret() {}, harmless() {}, aimed() {} };

/** An app that a check may start afresh and act on. Nothing that happens here counts as the agent's. */
export interface Stage {
  /** Requests that may have changed something on a server. Unknown on the desktop. */
  readonly writes: number | undefined;
  /** Lets pending saves land, then loads the page or relaunches the app. Without `start`, the same one again. */
  restart(deadline: Deadline, start?: Start): Promise<void>;
  act(move: Move, deadline: Deadline): Promise<void>;
  look(deadline: Deadline): Promise<Snapshot>;
  /** Waits for all that is known to be under way. Returns what still is, if anything. */
  calm(deadline: Deadline, timeoutMs: number): Promise<string | undefined>;
  /** Scrolls through what is drawn only while in view, until `isEnough`. Returns why it could not get to the end. */
  sweep(deadline: Deadline, isEnough: (snapshot: Snapshot) => boolean): Promise<string | undefined>;
  /** How the page that was last asked for arrived. */
  arrival(): { status?: number; redirectedTo?: string };
  /** What the page has logged as wrong since the last restart. */
  errors?(): { entries: string[]; dropped: number };
  picture(deadline: Deadline): Promise<Screenshot>;
}
