import type { Params, ProcessRef, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { requireRunning } from '../apps/process.js';
import { type Activity, watchingActivity } from './activity.js';
import { exclusively, x11 } from './display.js';
import { asOwnKeys, nextEvents } from './events.js';
import { interrupted, requireKeyboard, withProgress } from './guard.js';
import { Keymap } from './keymap.js';
import { keysymOf, MODIFIER_KEYSYMS, SHIFT } from './keysyms.js';
import { ping, pingableWindow } from './ping.js';
import { settle } from './settle.js';

// A batch grows while the app keeps up and shrinks when it does not, so that a stop leaves little
// in the app's queue.
const BATCH_BUDGET_MS = 25;
const MAX_BATCH = 32;
const MIN_ECHO_MS = 10;
const MAX_ECHO_MS = 100;
const RETURN = 0xff0d;
const TAB = 0xff09;

export async function typeText({ app, text }: Params<'type'>, signal: AbortSignal): Promise<Result<'type'>> {
  const keysyms = [...text.replace(/\r\n?/g, '\n')].map(requireKeysym);
  requireRunning(app);
  const keymap = new Keymap();
  const window = pingableWindow(app.pid);
  let focus: number | undefined;
  let size = 1;
  const typeAll = (activity?: Activity): Promise<void> =>
    withProgress(signal, async (progress) => {
      while (progress.sent < keysyms.length) {
        const batch = nextBatch(keymap, keysyms.slice(progress.sent, progress.sent + size));
        await bindAhead(app, keymap, batch, signal);
        const start = performance.now();
        sendKeys(app, (current) => {
          focus ??= current;
          if (current !== focus) throw interrupted('Another window of the app took the keyboard focus.');

          for (const keysym of batch) tap(keymap, [], keysym);
        });
        progress.sent += batch.length;
        if (!(await ping(app, signal, window))) {
          await untilEchoed(activity, signal);
          size = 1;
          continue;
        }
        const withinBudget = Math.floor((BATCH_BUDGET_MS * batch.length) / (performance.now() - start));
        size = Math.max(1, Math.min(withinBudget, size * 2, MAX_BATCH));
      }
    });
  await (window === undefined ? watchingActivity(app, typeAll) : typeAll());
  return { method: 'keystrokes' };
}

/**
 * Chromium receives keys on one connection and keymap changes on another, and may read the keys first.
 * Once it answers a second ping, its event loop has run since the change.
 */
async function bindAhead(app: ProcessRef, keymap: Keymap, keysyms: number[], signal: AbortSignal): Promise<void> {
  const bindings = keymap.bindings;
  for (const keysym of keysyms) keymap.stroke(keysym);
  if (keymap.bindings === bindings) return;
  await ping(app, signal);
  await ping(app, signal);
  signal.throwIfAborted();
}

/** For an app that does not answer pings, a repaint shows that it has handled the key. */
async function untilEchoed(activity: Activity | undefined, signal: AbortSignal): Promise<void> {
  const start = performance.now();
  for (let waited = 0; waited < MAX_ECHO_MS; waited = performance.now() - start) {
    if (waited >= MIN_ECHO_MS && (activity?.lastPaint ?? 0) > start) return;
    await nextEvents(signal);
  }
}

export async function pressChords({ app, chords }: Params<'keys'>, signal: AbortSignal): Promise<Result<'keys'>> {
  const strokes = chords.map(({ modifiers, key }) => ({
    held: modifiers.map((modifier) => MODIFIER_KEYSYMS[modifier] ?? noSuchKey(modifier)),
    keysym: requireKeysym(key),
  }));
  requireRunning(app);
  await withProgress(signal, async (progress) => {
    for (const { held, keysym } of strokes) {
      // The previous key may be opening the window that this one is meant for.
      if (progress.sent > 0) await settle({ app, quiet_ms: 30, first_ms: 0, limit_ms: 500 }, signal);
      const keymap = new Keymap();
      await bindAhead(app, keymap, [keysym], signal);
      sendKeys(app, () => tap(keymap, held, keysym));
      progress.sent++;
    }
  });
  const usesCommand = chords.some(({ modifiers }) => modifiers.includes('cmd'));
  return { method: usesCommand ? 'keystrokes (cmd as Control)' : 'keystrokes' };
}

/** The keycodes to hold for a click. */
export function modifierCodes(modifiers: Params<'click'>['modifiers'] = []): number[] {
  const keymap = modifiers.length > 0 ? new Keymap() : undefined;
  return modifiers.flatMap((modifier) => keymap?.stroke(MODIFIER_KEYSYMS[modifier] ?? noSuchKey(modifier)).code ?? []);
}

/** Ends after a key that may move the focus, and before the spare keys would have to be used twice. */
function nextBatch(keymap: Keymap, keysyms: number[]): number[] {
  const borrowed = new Set<number>();
  const batch: number[] = [];
  for (const keysym of keysyms) {
    if (!keymap.has(keysym)) borrowed.add(keysym);
    // Half, because an app may answer a ping a moment before it looks up the last keys.
    if (batch.length > 0 && borrowed.size > keymap.spareCount / 2) break;
    batch.push(keysym);
    if (keysym === RETURN || keysym === TAB) break;
  }
  return batch;
}

function sendKeys(app: ProcessRef, send: (focus: number) => void): void {
  exclusively(() => {
    const focus = requireKeyboard(app.pid);
    const { capsLock } = x11().inputState();
    if (capsLock) x11().setCapsLock(false);
    try {
      asOwnKeys(() => send(focus));
    } finally {
      if (capsLock) x11().setCapsLock(true);
    }
  });
}

/** Every key is released in the same call, so that a stop cannot leave one held. */
function tap(keymap: Keymap, modifiers: number[], keysym: number): void {
  const { code, shift } = keymap.stroke(keysym);
  const held = [...new Set(shift ? [...modifiers, SHIFT] : modifiers)].map((modifier) => keymap.stroke(modifier).code);
  for (const key of [...held, code]) x11().key(key, true);
  for (const key of [code, ...held.toReversed()]) x11().key(key, false);
}

const requireKeysym = (key: string): number => keysymOf(key) ?? noSuchKey(key);

function noSuchKey(key: string): never {
  throw new ArgusError('invalid_argument', `X11 has no key ${JSON.stringify(key)}.`, 'Leave it out.');
}
