// Gives a page the time to save before it is left, so that Argus's reload does not cause a loss.
import type { Deadline } from '../../system/deadline.js';
import { busySignsIn } from '../../tree/busy.js';
import type { Snapshot } from '../../tree/element.js';
import { SAVE_GRACE_MS } from '../driver.js';
import type { Browsing } from './browser/browsing.js';
import { readPage } from './input/context.js';
import { askFrames, isQuiet, waitForWork } from './waiting.js';

const MAX_TIMER_MS = 5000;
const SAVE_TIMEOUT_MS = 11_000;
// A save that takes longer is the app's fault.
const MAX_SAVE_MS = 30_000;
const COMMIT_MS = 300;
const POLL_MS = 100;

/** The state before the last action, and when that action ended. */
export interface LastInput {
  at: number;
  writes: number;
  /** The number of the newest request before the document's first input. */
  firstRequest: number;
  dataVersion?: string;
  /** The document that got it, and the busy signs that showed before its first input. */
  documentId?: string;
  knownSigns: string[];
}

export function beforeInput(browsing: Browsing, snapshot: Snapshot, previous: LastInput | undefined): LastInput {
  const documentId = snapshot.windows[0]?.id;
  const knownSigns =
    previous && previous.documentId === documentId
      ? previous.knownSigns
      : busySignsIn(snapshot).map(({ sign }) => sign);
  const { dataVersion } = snapshot;
  const { writes, newest } = browsing.network;
  return {
    at: performance.now(),
    writes,
    firstRequest: previous?.firstRequest ?? newest,
    dataVersion,
    documentId,
    knownSigns,
  };
}

/** Returns the sign that the page is still saving, if there is one at the timeout. */
export async function waitForSaves(
  browsing: Browsing,
  input: LastInput,
  deadline: Deadline,
  { hasGrace = true } = {},
): Promise<string | undefined> {
  try {
    if (hasGrace) {
      const leftOf = (ms: number): number => Math.max(0, input.at + ms - performance.now());
      const isDone = async (): Promise<true | undefined> =>
        ((await isQuiet(browsing, deadline, leftOf(SAVE_TIMEOUT_MS))) &&
          // A timer that is due later still counts beside a new busy sign.
          !(await saveState(browsing, input, deadline, leftOf(SAVE_TIMEOUT_MS))).maySave) ||
        undefined;
      if (await deadline.poll(leftOf(SAVE_GRACE_MS), POLL_MS, isDone)) {
        // A server may store what it was sent only after it has answered, and with 202 it says so.
        const { writes, log } = browsing.network;
        const isDeferred = log.entries.some(({ status, number }) => status === 202 && number > input.firstRequest);
        return void (await deadline.sleep(leftOf(isDeferred ? SAVE_GRACE_MS : writes > input.writes ? COMMIT_MS : 0)));
      }
      const timeoutMs = Math.max(0, Math.min(MAX_TIMER_MS, input.at + SAVE_TIMEOUT_MS - performance.now()));
      await waitForWork(browsing, deadline, { since: input.at, timeoutMs, maxTimerMs: MAX_TIMER_MS });
    }
    for (; ; await deadline.sleep(POLL_MS)) {
      const leftMs = input.at + SAVE_TIMEOUT_MS - performance.now();
      const { maySave, sign } = await saveState(browsing, input, deadline, leftMs);
      if (!maySave || leftMs <= 0) return performance.now() - input.at < MAX_SAVE_MS ? sign : undefined;
    }
  } catch {
    // A page that is frozen or gone has nothing more to save.
    deadline.signal.throwIfAborted();
    return undefined;
  }
}

async function saveState(
  browsing: Browsing,
  input: LastInput,
  deadline: Deadline,
  leftMs: number,
): Promise<{ maySave: boolean; sign?: string }> {
  const frames = await askFrames(browsing, deadline, 'saveWork');
  if (frames.some(({ writes, isSending }) => writes > 0 || isSending))
    return { maySave: true, sign: 'what it sent has not been answered' };
  const timers = frames.flatMap(({ timersMs, pollsMs }) => [...timersMs, ...pollsMs]);
  const workers = frames.flatMap(({ worker }) => worker ?? []);
  if (timers.length + workers.length === 0) return { maySave: false };
  const snapshot = await readPage(browsing, deadline);
  const busy = busySignsIn(snapshot).find(({ sign }) => !input.knownSigns.includes(sign));
  if (busy) return { maySave: true, sign: `it shows ${busy.sign}` };
  const hasWritten = browsing.network.writes > input.writes || snapshot.dataVersion !== input.dataVersion;
  const isDue = (ms: number): boolean => ms <= leftMs;
  // The write that was seen may be analytics or a draft, so what the input itself has started is always awaited.
  const isStarted = workers.includes('unanswered') || frames.some(({ timersMs }) => timersMs.some(isDue));
  return { maySave: isStarted || (!hasWritten && (workers.length > 0 || timers.some(isDue))) };
}
