import { ArgusError } from '../../system/errors.js';
import type { Point } from '../../tree/geometry.js';
import { rootWindow, x11 } from './display.js';
import { hasType, pidOf, stack } from './windows.js';

const OBSERVE_FIRST = 'Observe to see what arrived before you go on. Nothing is repeated for you.';
// The values that X gives for "no window" and "whichever is under the pointer".
const NO_FOCUS = [0, 1];

/** The focused window, if it belongs to the app. */
export function focusOf(pid: number): number | undefined {
  const focus = x11().focusWindow();
  return !NO_FOCUS.includes(focus) && focus !== rootWindow() && pidOf(focus) === pid ? focus : undefined;
}

export function interrupted(cause: string): ArgusError {
  return new ArgusError('interrupted', cause, OBSERVE_FIRST);
}

/** Throws unless keys and clicks would reach this app, and reach it unaltered. Returns its focus window. */
export function requireKeyboard(pid: number): number {
  const focus = focusOf(pid);
  if (focus === undefined) throw interrupted('The app lost the keyboard focus.');
  if (x11().inputState().heldModifiers !== 0) throw interrupted('Someone is holding a modifier key.');
  // A screen locker or another app's menu takes the keyboard without taking the focus.
  if (x11().keyboardGrabbed()) {
    const grabber = stack().find(({ client, unmanaged }) => unmanaged && !hasType(client, 'TOOLTIP', 'NOTIFICATION'));
    if (grabber && grabber.pid !== pid) throw interrupted('Another program has taken the keyboard.');
  }
  return focus;
}

/** Throws unless the point is on the app, and on `windowId` if that is given. */
export function requirePoint(pid: number, at: Point, windowId?: string): void {
  const outer = x11().topWindowAt(at.x, at.y);
  const window = stack().find((candidate) => candidate.outer === outer);
  const place = `The point (${at.x}, ${at.y})`;
  if (window?.pid !== pid) {
    throw new ArgusError(
      'not_actionable',
      `${place} is ${window ? "on another program's window" : 'outside the windows of the app'}.`,
      'Observe, and aim at a part of the app that shows. A window that stays on top must be moved first.',
    );
  }
  if (windowId !== undefined && String(window.client) !== windowId) {
    throw new ArgusError('not_actionable', `${place} is covered by another window of the app.`, 'Close that first.');
  }
}

/** Sends input. If that fails, the error records how much was sent. */
export async function withProgress(
  signal: AbortSignal,
  work: (progress: { sent: number }) => Promise<void>,
): Promise<void> {
  const progress = { sent: 0 };
  try {
    await work(progress);
  } catch (thrown) {
    const error = signal.aborted ? signal.reason : thrown;
    if (!(error instanceof ArgusError) || progress.sent === 0) throw error;
    throw new ArgusError(error.code, error.message, error.next, progress);
  }
}
