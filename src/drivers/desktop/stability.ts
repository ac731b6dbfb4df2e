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
  /** What differed in the last frame without reaching the threshold, such as a small spinner. */
  smallChange?: Change;
}

/** A share of the picture, and where on the screen it lies. */
interface Change {
  pct: number;
  area: Rect;
}

/**
 * Waits until the picture stays as it is. Each frame is compared with the first of the quiet
 * period, not with its neighbour, so a slow fade or a creeping progress bar adds up.
 */
export async function waitForStable(
  take: () => Promise<Screenshot>,
  options: StabilityOptions,
  deadline: Deadline,
): Promise<Stability> {
  const start = performance.now();
  let base = await take();
  let quietSince = performance.now();
  let lastChange: Change | undefined;
  for (let frames = 2; ; frames++) {
    const untilStable = quietSince + options.stableWindowMs - performance.now();
    await deadline.sleep(
      Math.max(0, Math.min(options.pollMs, untilStable, start + options.timeoutMs - performance.now())),
    );
    const picture = await take();
    const takenAt = performance.now();
    const change = await deadline.wait(changeBetween(base, picture));
    if (change && change.pct > options.thresholdPct) [lastChange, quietSince, base] = [change, takenAt, picture];
    const isStable = takenAt - quietSince >= options.stableWindowMs;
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
async function changeBetween(base: Screenshot, picture: Screenshot): Promise<Change | undefined> {
  const { width, height, frame } = picture;
  if (JSON.stringify([base.frame, base.width]) !== JSON.stringify([frame, width]))
    return { pct: 100, area: union(base.frame, frame) };
  if (base.bytes.equals(picture.bytes)) return undefined;
  const { count, box } = await imageJob('compare', base.bytes, picture.bytes);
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
