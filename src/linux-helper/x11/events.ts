import { setImmediate } from 'node:timers/promises';
import type { Events } from './addon.js';
import { x11 } from './display.js';

const IDLE_DRAIN_MS = 100;
// The longest that the event loop is blocked, and so the longest delay of a cancellation.
const WAIT_SLICE_MS = 2;

const listeners = new Set<(events: Events) => void>();
// Starts at the time of `listen`, because earlier typing is unknown.
let lastForeignKey: number | undefined;

export function listen(): void {
  if (lastForeignKey !== undefined) return;
  x11().listen();
  lastForeignKey = performance.now();
  setInterval(drain, IDLE_DRAIN_MS).unref();
}

export function catchUpOnEvents(): void {
  listen();
  x11().sync();
  drain();
}

/** Milliseconds since a key was pressed by anyone but this helper. */
export function keyboardIdleMs(): number {
  catchUpOnEvents();
  return Math.round(performance.now() - (lastForeignKey ?? 0));
}

/** Sends key events without counting them as the user's. */
export function asOwnKeys(send: () => void): void {
  catchUpOnEvents();
  send();
  x11().sync();
  drain(0, { isOwn: true });
}

export async function whileListening<T>(listener: (events: Events) => void, work: () => Promise<T>): Promise<T> {
  listen();
  listeners.add(listener);
  try {
    return await work();
  } finally {
    listeners.delete(listener);
  }
}

/** Waits briefly for X events, then yields to the event loop. */
export async function nextEvents(signal: AbortSignal): Promise<void> {
  drain(WAIT_SLICE_MS);
  await setImmediate();
  signal.throwIfAborted();
}

function drain(waitMs = 0, { isOwn = false } = {}): void {
  const events = x11().takeEvents(waitMs);
  if (events.keyPresses > 0 && !isOwn) lastForeignKey = performance.now();
  for (const listener of listeners) listener(events);
}
