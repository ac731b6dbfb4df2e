import type { ProcessRef } from '../../drivers/desktop/protocol/methods.js';
import { AutoWait } from '../apps/timeout.js';
import { atom, numbersOf, x11 } from './display.js';
import { nextEvents, whileListening } from './events.js';
import { clientsOf } from './windows.js';

// A ping to a window that is being destroyed gets no answer, so it is sent again to one that is left.
const RESEND_MS = 50;
let lastStamp = 0;

/** A ping is told from others by its timestamp. Qt adopts one that is ahead of its clock, so these lag behind X's. */
function nextStamp(): number {
  lastStamp = Math.max(lastStamp + 1, Number(process.hrtime.bigint() / 1_000_000n) - 60_000);
  return lastStamp >>> 0;
}

export const pingableWindow = (pid: number): number | undefined =>
  clientsOf(pid).find((client) => numbersOf(client, 'WM_PROTOCOLS').includes(atom('_NET_WM_PING')));

/**
 * Waits until the app has taken from its queue all the input sent so far: a ping travels behind that
 * input. False if the app has no window that answers pings.
 */
export async function caughtUp(
  app: ProcessRef,
  signal: AbortSignal,
  first = pingableWindow(app.pid),
): Promise<boolean> {
  const token = nextStamp();
  const autoWait = new AutoWait(app);
  let answered = false;
  return whileListening(
    ({ pongs }) => {
      answered ||= pongs.includes(token);
    },
    async () => {
      for (let window = first; window !== undefined; window = pingableWindow(app.pid)) {
        x11().sendMessage(window, window, atom('WM_PROTOCOLS'), [atom('_NET_WM_PING'), token, window]);
        for (const sentAt = performance.now(); performance.now() - sentAt < RESEND_MS; ) {
          await nextEvents(signal);
          if (answered) return true;
        }
        autoWait.check();
      }
      return false;
    },
  );
}
