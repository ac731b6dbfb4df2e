import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { SLOWDOWN } from '../../system/slowdown.js';
import { atom, displayError, numbersOf, rootWindow, x11 } from '../x11/display.js';
import { keyboardIdleMs, nextEvents } from '../x11/events.js';
import { focusOf } from '../x11/guard.js';
import { clientsOf, hasType, isDialog, isRolledUp, outerOf, screenRect, stack, windowsOf } from '../x11/windows.js';
import { processState, requireRunning } from './process.js';
import { activateQuitAction, chooseQuitItem, rememberQuitAction } from './quit-action.js';

const MAX_ACTIVATION_MS = 2000 * SLOWDOWN;
// Window managers obey a pager at once, but may stop an app from stealing the focus.
const FROM_PAGER = 2;
const REMOVE_STATE = 0;
// The first word of _NET_MOVERESIZE_WINDOW: the place is that of the frame's top left corner, and all four are given.
const MOVE_AND_RESIZE = 1 | (0b1111 << 8) | (FROM_PAGER << 12);

export function front({ app }: Params<'front'>): Result<'front'> {
  requireRunning(app);
  return { front: isInFront(app.pid), keyboard_idle_ms: keyboardIdleMs() };
}

export async function activate({ app, window }: Params<'activate'>, signal: AbortSignal): Promise<Result<'activate'>> {
  requireRunning(app);
  const clients = clientsOf(app.pid);
  const client = window === undefined ? clients[0] : clients.find((candidate) => String(candidate) === window);
  if (client === undefined)
    throw displayError('The app has no X11 window.', 'Wait for it to open one, or launch it again.', 'not_actionable');
  x11().sendMessage(rootWindow(), client, atom('_NET_ACTIVE_WINDOW'), [FROM_PAGER, 0]);
  const isActive = (): boolean =>
    isInFront(app.pid) && (window === undefined || outerOf(x11().focusWindow()) === outerOf(client));
  for (const start = performance.now(); !isActive(); await nextEvents(signal)) {
    if (performance.now() - start < MAX_ACTIVATION_MS) continue;
    throw new ArgusError(
      'not_actionable',
      'The window manager did not bring the app to the front.',
      'Unlock the screen or close what is holding the focus, then try again.',
    );
  }
  return {};
}

/** The size is that of the window's content. The window moves as far as it must to stay on the screen. */
export function resize({ app, window: id, width, height }: Params<'resize'>): Result<'resize'> {
  requireRunning(app);
  const window = windowsOf(app.pid).find((candidate) => candidate.id === id && !candidate.unmanaged);
  if (!window) throw new ArgusError('not_actionable', 'That window is not on the screen.', 'Observe, then try again.');
  const { client, clientRect, outerRect, frame } = window;
  const [wider, taller, screen] = [width - frame.width, height - frame.height, screenRect()];
  const x = Math.max(0, Math.min(outerRect.x, screen.width - outerRect.width - wider)) - (frame.x - clientRect.x);
  const y = Math.max(0, Math.min(outerRect.y, screen.height - outerRect.height - taller)) - (frame.y - clientRect.y);
  const maximized = ['VERT', 'HORZ'].map((axis) => atom(`_NET_WM_STATE_MAXIMIZED_${axis}`));
  x11().sendMessage(rootWindow(), client, atom('_NET_WM_STATE'), [REMOVE_STATE, ...maximized, FROM_PAGER]);
  const place = [x, y, clientRect.width + wider, clientRect.height + taller];
  x11().sendMessage(rootWindow(), client, atom('_NET_MOVERESIZE_WINDOW'), [MOVE_AND_RESIZE, ...place]);
  return { method: 'window manager' };
}

/** The app has the focus, its window is visible, and no other app's normal window is above it. */
function isInFront(pid: number): boolean {
  if (focusOf(pid) === undefined) return false;
  const staysOnTop = (client: number): boolean =>
    hasType(client, 'DOCK', 'NOTIFICATION') || numbersOf(client, '_NET_WM_STATE').includes(atom('_NET_WM_STATE_ABOVE'));
  const top = stack().find((window) => window.pid === pid || !(window.unmanaged || staysOnTop(window.client)));
  return top?.pid === pid && !isRolledUp(top);
}

/** Without `force`, this acts like each window's close button, so the app may ask to save. */
export async function quit({ app, force, terminate }: Params<'quit'>, signal: AbortSignal): Promise<Result<'quit'>> {
  if (force) {
    if (processState(app) !== 'exited') process.kill(app.pid, terminate ? 'SIGTERM' : 'SIGKILL');
    return {};
  }
  requireRunning(app);
  // Closing a dialog would answer it, and a window without this protocol can only be killed.
  const closable = clientsOf(app.pid).filter(
    (client) => !isDialog(client) && numbersOf(client, 'WM_PROTOCOLS').includes(atom('WM_DELETE_WINDOW')),
  );
  rememberQuitAction(app, closable);
  if (clientsOf(app.pid).length === 0 && ((await chooseQuitItem(app, signal)) || (await activateQuitAction(app))))
    return {};
  if (closable.length === 0) {
    const next = 'screen_quit with force: true kills it.';
    throw new ArgusError('not_actionable', 'It has no window that can be asked to close.', next);
  }
  for (const client of closable) x11().sendMessage(client, client, atom('WM_PROTOCOLS'), [atom('WM_DELETE_WINDOW'), 0]);
  return {};
}
