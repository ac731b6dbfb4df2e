import type { Move } from '../../actions/index.js';
import type { Stage } from '../../drivers/stage.js';
import type { StoredScreenshot } from '../../ledger/records.js';
import type { Outcome } from '../../reports/scenarios.js';
import type { Session } from '../../session/session.js';
import type { Deadline } from '../../system/deadline.js';
import type { Snapshot } from '../../tree/element.js';

export interface Judgement {
  outcome: Outcome;
  message?: string;
  /** The code of the error behind it. */
  code?: string;
  picture?: StoredScreenshot;
}

export interface Scene {
  session: Session;
  stage: Stage;
  moves: Move[];
  deadline: Deadline;
  /** What assertions have found since the last action, which proves the view for those after them. */
  proven: string[];
}

export const PASSED: Judgement = { outcome: 'passed' };
export const failed = (message: string): Judgement => ({ outcome: 'failed', message });
export const untold = (message: string): Judgement => ({ outcome: 'inconclusive', message });

/** Looks until it is so or the time is up, and returns the last look. */
export async function lookUntil(
  { stage, deadline }: Scene,
  seconds: number,
  isSo: (snapshot: Snapshot) => boolean,
): Promise<Snapshot> {
  let last: Snapshot | undefined;
  await deadline.poll(seconds * 1000, 100, async () => {
    last = await stage.look(deadline);
    return isSo(last) || undefined;
  });
  return last as Snapshot;
}
