import { setTimeout as sleep } from 'node:timers/promises';
import type { Params, ProcessRef, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import type { Point } from '../../tree/geometry.js';
import { requireRunning } from '../apps/process.js';
import { exclusively, x11 } from './display.js';
import { asOwnKeys } from './events.js';
import { focusOf, interrupted, requireKeyboard, requirePoint, withProgress } from './guard.js';
import { modifierCodes } from './keyboard.js';
import { ping } from './ping.js';

const BUTTONS = { left: 1, middle: 2, right: 3 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
// GTK 4 loses clicks that follow each other with no gap.
const CLICK_GAP_MS = 30;
const DELIVERY_TIMEOUT_MS = 15_000;
const DRAG_STEP_MS = 12;
const MIN_DRAG_STEPS = 8;
// A drop counts only once the source has heard from the target that it takes one.
const DROP_DELAY_MS = 120;

export async function move({ app, at }: Params<'move'>, signal: AbortSignal): Promise<Result<'move'>> {
  await moveAndWait(app, at, signal);
  // Jumping into a window sends an enter event but no motion, and hover effects need motion.
  x11().movePointer(at.x + 1, at.y);
  await moveAndWait(app, at, signal);
  return { method: 'pointer move' };
}

export async function click(params: Params<'click'>, signal: AbortSignal): Promise<Result<'click'>> {
  const { app, at, window, count, hold_ms } = params;
  const [button, held] = [BUTTONS[params.button], modifierCodes(params.modifiers)];
  await moveAndWait(app, at, signal, window);
  const wasHeld = x11().inputState().buttonsDown;
  await withProgress(signal, async (progress) => {
    for (; progress.sent < count; ) {
      if (progress.sent > 0) await sleep(CLICK_GAP_MS, 0, { signal });
      press(app, at, button, { window, held, release: hold_ms === 0 });
      progress.sent++;
      try {
        if (hold_ms > 0) await whileHeld(button, () => hold(app, hold_ms, signal));
        // Keys overtake a click that the window manager still holds.
        if (held.length > 0 && !wasHeld) await untilDelivered(signal);
      } finally {
        for (const code of held) x11().key(code, false);
        x11().sync();
      }
    }
    if (!wasHeld) await untilDelivered(signal);
  });
  return { method: 'pointer click' };
}

export async function drag(params: Params<'drag'>, signal: AbortSignal): Promise<Result<'drag'>> {
  const { app, at, to, duration_ms, hold_ms = 0 } = params;
  const moveBy = (done: number): void =>
    x11().movePointer(Math.round(at.x + (to.x - at.x) * done), Math.round(at.y + (to.y - at.y) * done));
  requirePoint(app.pid, to);
  await moveAndWait(app, at, signal);
  const wasHeld = x11().inputState().buttonsDown;
  await withProgress(signal, async (progress) => {
    press(app, at, BUTTONS.left, { release: false });
    progress.sent++;
    await whileHeld(BUTTONS.left, async () => {
      if (hold_ms > 0) await hold(app, hold_ms, signal);
      await hold(app, Math.max(duration_ms, MIN_DRAG_STEPS * DRAG_STEP_MS), signal, moveBy);
      await ping(app, signal);
      if (hold_ms > 0)
        await hold(app, DROP_DELAY_MS, signal, (done) => x11().movePointer(to.x + (done < 0.5 ? 1 : 0), to.y));
    });
    if (!wasHeld) await untilDelivered(signal);
  });
  return { method: 'pointer drag' };
}

export async function scroll(params: Params<'scroll'>, signal: AbortSignal): Promise<Result<'scroll'>> {
  const { app, at, direction, amount } = params;
  await moveAndWait(app, at, signal);
  const wasHeld = x11().inputState().buttonsDown;
  await withProgress(signal, async (progress) => {
    while (progress.sent < amount) {
      press(app, at, WHEEL[direction], { release: true });
      progress.sent++;
      if (!wasHeld) await untilDelivered(signal);
      // Toolkits drop wheel events that share a timestamp.
      await sleep(2, 0, { signal });
      await ping(app, signal);
    }
  });
  return { method: 'scroll wheel' };
}

/** For use after a helper was killed: X keeps a dead client's keys and buttons down. */
export function releaseEverything(): Result<'release'> {
  const { keysDown, buttonsDown } = x11().inputState();
  for (const code of keysDown) x11().key(code, false);
  if (buttonsDown) for (const button of Object.values(BUTTONS)) x11().button(button, false);
  x11().sync();
  return {};
}

/** Moves the pointer and waits for the app: menus and GTK 4 ignore a press on something not yet hovered. */
async function moveAndWait(app: ProcessRef, at: Point, signal: AbortSignal, window?: string): Promise<void> {
  requireRunning(app);
  exclusively(() => {
    requireKeyboard(app.pid);
    requirePoint(app.pid, at, window);
    x11().movePointer(at.x, at.y);
  });
  await ping(app, signal);
  signal.throwIfAborted();
}

/** The keys in `held` go down first, and the caller releases them. */
function press(
  app: ProcessRef,
  at: Point,
  button: number,
  { held = [], ...options }: { window?: string; held?: number[]; release: boolean },
): void {
  exclusively(() => {
    requireKeyboard(app.pid);
    requirePoint(app.pid, at, options.window);
    // Again, because a person may have nudged the mouse since the approach.
    x11().movePointer(at.x, at.y);
    for (const code of held) asOwnKeys(() => x11().key(code, true));
    x11().button(button, true);
    if (options.release) x11().button(button, false);
  });
}

/**
 * A window manager freezes the pointer at a press until it has seen it, while keys pass. That takes seconds when it is
 * busy, as after changes of the keymap. The release waits in the same queue, so until then the button counts as down.
 */
async function untilDelivered(signal: AbortSignal): Promise<void> {
  for (
    const end = performance.now() + DELIVERY_TIMEOUT_MS;
    x11().inputState().buttonsDown;
    await sleep(2, 0, { signal })
  ) {
    if (performance.now() < end) continue;
    const cause = 'The window manager has not passed the click on to the app yet.';
    throw new ArgusError('outcome_unknown', cause, 'Observe before any other input. Do not repeat the click.');
  }
}

async function hold(
  app: ProcessRef,
  durationMs: number,
  signal: AbortSignal,
  step?: (done: number) => void,
): Promise<void> {
  const start = performance.now();
  for (let done = 0, steps = 1; done < 1; steps++) {
    await sleep(DRAG_STEP_MS, 0, { signal });
    if (focusOf(app.pid) === undefined) throw interrupted('The app lost the focus while the button was down.');
    done = Math.min(1, (performance.now() - start) / durationMs, step ? steps / MIN_DRAG_STEPS : 1);
    step?.(done);
    x11().sync();
  }
}

/** Always releases the button. */
async function whileHeld(button: number, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } finally {
    x11().button(button, false);
    x11().sync();
  }
}
