import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { isWorking, requireRunning } from '../apps/process.js';
import { watchingActivity } from './activity.js';
import { nextEvents } from './events.js';
import { ping } from './ping.js';

/** Waits until the app has read its input, stopped working and stopped painting. */
export function settle(params: Params<'settle'>, signal: AbortSignal): Promise<Result<'settle'>> {
  const { app, quiet_ms, first_ms, limit_ms } = params;
  const start = performance.now();
  requireRunning(app);
  return watchingActivity(app, async (activity) => {
    await ping(app, signal);
    let lastWork = performance.now();
    for (; ; await nextEvents(signal)) {
      const now = performance.now();
      const changed = activity.lastChange !== undefined;
      const isQuiet = now - Math.max(lastWork, activity.lastChange ?? 0) >= quiet_ms;
      // An app that is building a dialog paints nothing for a while, but it is not done.
      if (isQuiet && isWorking(app)) lastWork = now - quiet_ms / 2;
      else if (isQuiet && (changed || now - start >= Math.min(first_ms, limit_ms))) return { settled: true, changed };
      if (now - start > limit_ms + quiet_ms) return { settled: false, changed };
    }
  });
}
