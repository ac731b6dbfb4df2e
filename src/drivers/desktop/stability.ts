import { imageJob } from '../../images/images.js';
import type { Deadline } from '../../system/deadline.js';
import { isCaretSized, type Rect, union } from '../../tree/geometry.js';
import type { Screenshot } from '../driver.js';

export interface StabilityOptions {
  timeoutMs: number;
  thresholdPct: number;
  stableWindowMs: number;
  pollMs: number;
}

export interface Stability {
  isStable: boolean;
  elapsedMs: number;
  frames: number;
  /** The last change that was too large. */
  lastChange?: Change;
  /** A change below the threshold in the last frame, such as a small spinner. */
  smallChange?: Change;
}

/** The changed percentage of the screenshot, and its area on the screen. */
interface Change {
  pct: number;
  area: Rect;
}

/**
 * Waits until the screen stops changing. Each frame is compared with the first frame of the stable period,
 * not with the previous one, so that a slow fade or progress bar accumulates.
 */
export async function waitForStable(
  take: () => Promise<Screenshot>,
  options: StabilityOptions,
  deadline: Deadline,
): Promise<Stability> {
  const start = performance.now();
  let base = await take();
  let stableSince = performance.now();
  let lastChange: Change | undefined;
  for (let frames = 2; ; frames++) {
    const untilStable = stableSince + options.stableWindowMs - performance.now();
    await deadline.sleep(
      Math.max(0, Math.min(options.pollMs, untilStable, start + options.timeoutMs - performance.now())),
    );
    const screenshot = await take();
    const takenAt = performance.now();
    const change = await deadline.wait(changeBetween(base, screenshot));
    if (change && change.pct > options.thresholdPct) [lastChange, stableSince, base] = [change, takenAt, screenshot];
    const isStable = takenAt - stableSince >= options.stableWindowMs;
    if (isStable || takenAt - start >= options.timeoutMs)
      return {
        isStable,
        elapsedMs: Math.round(performance.now() - start),
        frames,
        lastChange,
        smallChange: change === lastChange ? undefined : change,
      };
  }
}

/** Undefined if nothing but a caret differs. */
async function changeBetween(base: Screenshot, screenshot: Screenshot): Promise<Change | undefined> {
  const { width, height, frame } = screenshot;
  if (JSON.stringify([base.frame, base.width]) !== JSON.stringify([frame, width]))
    return { pct: 100, area: union(base.frame, frame) };
  if (base.bytes.equals(screenshot.bytes)) return undefined;
  const { count, box } = await imageJob('compare', base.bytes, screenshot.bytes);
  if (!box) return undefined;
  const scale = frame.width / width;
  const area = {
    x: frame.x + box.x * scale,
    y: frame.y + box.y * scale,
    width: box.width * scale,
    height: box.height * scale,
  };
  return isCaretSized(area) ? undefined : { pct: (100 * count) / (width * height), area };
}
