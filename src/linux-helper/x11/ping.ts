import type { ProcessRef } from '../../drivers/desktop/protocol/methods.js';
import { requireResponsive } from '../apps/process.js';
import type { Events } from './addon.js';
import { atom, numbersOf, x11 } from './display.js';
import { nextEvents, whileListening } from './events.js';
import { clientsOf } from './windows.js';

// A ping to a window that is being destroyed gets no answer, so it is sent again to one that is left.
const RESEND_MS = 50;
let lastStamp = 0;

/** A ping is identified by its timestamp. Qt adopts one that is ahead of its clock, so these lag behind X's. */
function nextStamp(): number {
  lastStamp = Math.max(lastStamp + 1, Number(process.hrtime.bigint() / 1_000_000n) - 60_000);
  return lastStamp >>> 0;
}

export const pingableWindow = (pid: number): number | undefined =>
  clientsOf(pid).find((client) => numbersOf(client, 'WM_PROTOCOLS').includes(atom('_NET_WM_PING')));

/**
 * Waits until the app has read all the input sent so far, because a ping is queued behind that
 * input. False if the app has no window that answers pings.
 */
export async function ping(app: ProcessRef, signal: AbortSignal, first = pingableWindow(app.pid)): Promise<boolean> {
  const token = nextStamp();
  const start = performance.now();
  let answered = false;
  const onEvents = ({ pongs }: Events): void => {
    answered ||= pongs.includes(token);
  };
  return whileListening(onEvents, async () => {
    for (let window = first; window !== undefined; window = pingableWindow(app.pid)) {
      x11().sendMessage(window, window, atom('WM_PROTOCOLS'), [atom('_NET_WM_PING'), token, window]);
      for (const sentAt = performance.now(); performance.now() - sentAt < RESEND_MS; ) {
        await nextEvents(signal);
        if (answered) return true;
      }
      requireResponsive(app, start);
    }
    return false;
  });
}
