// The screenshots of an attempt: one after each step, and the last with the failing element.

import type { Driver, Screenshot } from '../drivers/driver.js';
import type { Receipt } from '../ledger/receipts.js';
import type { Run } from '../ledger/run.js';
import { describe } from '../locator/describe.js';
import { SCREENSHOT_TIMEOUT_MS } from '../session/session.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode } from '../system/errors.js';
import { intersection, type Rect, union } from '../tree/geometry.js';
import { capitalized } from '../tree/text.js';
import type { Attempt } from './attempt.js';
import { readingOf } from './compare.js';
import type { Camera } from './reproduce.js';

const MAX_FRAMES = 8;
const MAX_MARKED = 12;

/** Evidence is never a reason for a check to fail. */
async function orNothing<T>(deadline: Deadline, driver: Driver, work: Promise<T>): Promise<T | undefined> {
  try {
    return await deadline.waitUpTo(SCREENSHOT_TIMEOUT_MS * (driver.slowdown?.() ?? 1), work);
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    return undefined;
  }
}

async function failingArea(
  { outcome, should, index, end }: Attempt,
  driver: Driver,
  deadline: Deadline,
): Promise<Rect | undefined> {
  const step = should[index];
  const elements = (outcome === 'failed' && step && readingOf(step, end)?.elements?.slice(0, MAX_MARKED)) || [];
  const [first] = elements;
  if (!first?.frame || !end) return undefined;
  const now =
    driver.frameOf && (await orNothing(deadline, driver, driver.frameOf(describe(end.snapshot, first), deadline)));
  // The others have scrolled along with the first.
  const hasScrolled = now && !intersection(now, first.frame);
  const [dx, dy] = hasScrolled ? [now.x - first.frame.x, now.y - first.frame.y] : [0, 0];
  const together = step?.assertion.kind === 'order' || step?.assertion.kind === 'count' ? elements : [first];
  const area = together.flatMap(({ frame }) => frame ?? []).reduce(union);
  return { ...area, x: area.x + dx, y: area.y + dy };
}

export function cameraFor(run: Run, driver: Driver, deadline: Deadline): Camera {
  const frames: { screenshot: Screenshot; caption: string }[] = [];
  const take = (): Promise<Screenshot | undefined> => orNothing(deadline, driver, driver.screenshot(deadline));
  return {
    async onProgress(words) {
      const screenshot = await take();
      if (screenshot) frames.push({ screenshot, caption: capitalized(words) || 'After a fresh start' });
      if (frames.length > MAX_FRAMES) frames.shift();
    },
    async finish(attempt): Promise<Partial<Receipt>> {
      const area = await failingArea(attempt, driver, deadline);
      // After a crash, the best evidence is how the app looked last.
      const last = (await take()) ?? frames.pop()?.screenshot;
      if (!last) return {};
      const shown = attempt.outcome === 'failed' && attempt.steps.length > 0 ? frames : [];
      return {
        frames: shown.map(({ screenshot, caption }) => ({
          path: run.saveScreenshot('attempt', screenshot, { reuse: true }).path,
          caption,
        })),
        screenshot: run.saveScreenshot('checked', last).path,
        marked: area && intersection(area, last.frame),
      };
    },
  };
}
