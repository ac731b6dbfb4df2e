// A library such as jQuery slides or fades an element by setting its style in each frame, which no browser API lists.
import { isElement } from './dom.js';
import { onMutations } from './hooks.js';

// A longer pause ends a motion.
const MAX_PAUSE_MS = 60;
const MAX_MOTIONS = 50;

const motions = new Map<Element, { startedAt: number; lastAt: number; steps: number }>();

export function watchScriptedMotion(): void {
  onMutations((records) => {
    const now = performance.now();
    for (const [element, { lastAt }] of motions) if (now - lastAt > MAX_PAUSE_MS) motions.delete(element);
    for (const { attributeName, target } of records) {
      if (attributeName !== 'style' || !isElement(target)) continue;
      const motion = motions.get(target);
      if (!motion && motions.size < MAX_MOTIONS) motions.set(target, { startedAt: now, lastAt: now, steps: 0 });
      if (motion && now - motion.lastAt > 4) Object.assign(motion, { lastAt: now, steps: motion.steps + 1 });
    }
  });
}

/** Whether an element with text began to move after `since`, and has not been moving for longer than `maxMs`. */
export function isMovedByScript(since: number, maxMs: number): boolean {
  const now = performance.now();
  return [...motions].some(
    ([element, { startedAt, lastAt, steps }]) =>
      startedAt >= since &&
      steps > 1 &&
      now - startedAt < maxMs &&
      now - lastAt <= MAX_PAUSE_MS &&
      !!element.textContent?.trim(),
  );
}
