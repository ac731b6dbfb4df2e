import type { RawWindow } from '../../drivers/desktop/protocol/methods.js';
import { area, intersection, type Rect } from '../../tree/geometry.js';
import { atom, numbersOf, rootWindow, textOf, x11 } from './display.js';

/** A window on the screen, as the X server knows it. */
export interface TopLevel {
  /** The app's own window. */
  client: number;
  /** The root's child: the window manager's frame, or the client itself. */
  outer: number;
  outerRect: Rect;
  pid: number | undefined;
  /** A menu, tooltip or other window that the window manager does not handle. */
  unmanaged: boolean;
}

export interface AppWindow extends TopLevel, RawWindow {
  clientRect: Rect;
  /** `clientRect` without the shadow that the app draws itself. */
  frame: Rect;
}

// Toolkits keep 1 px windows mapped for grabs and timestamps.
const MIN_AREA = 16;

export const screenRect = (): Rect => x11().shown(rootWindow())?.rect ?? { x: 0, y: 0, width: 1, height: 1 };
export const managedClients = (): number[] => numbersOf(rootWindow(), '_NET_CLIENT_LIST_STACKING').toReversed();
export const titleOf = (client: number): string => textOf(client, '_NET_WM_NAME') ?? textOf(client, 'WM_NAME') ?? '';
export const pidOf = (client: number): number | undefined =>
  x11().ownerPid(client) ?? numbersOf(client, '_NET_WM_PID')[0];

export function hasType(client: number, ...types: string[]): boolean {
  const held = numbersOf(client, '_NET_WM_WINDOW_TYPE');
  return types.some((type) => held.includes(atom(`_NET_WM_WINDOW_TYPE_${type}`)));
}

export const isDialog = (client: number): boolean => numbersOf(client, 'WM_TRANSIENT_FOR').length > 0;

/** Every visible window, front to back. */
export function stack(): TopLevel[] {
  const screen = screenRect();
  const clients = new Map(managedClients().map((client) => [outerOf(client), client]));
  return (x11().family(rootWindow())?.children ?? []).toReversed().flatMap((outer) => {
    const shown = x11().shown(outer);
    if (!shown || area(shown.rect) < MIN_AREA || !intersection(shown.rect, screen)) return [];
    const client = clients.get(outer) ?? outer;
    // Some window managers make their frames override-redirect.
    const unmanaged = shown.unmanaged && !clients.has(outer);
    return [{ client, outer, outerRect: withoutShadow(client, shown.rect), pid: pidOf(client), unmanaged }];
  });
}

/** Only the title bar is visible while a window is rolled up, or is being minimized or restored. */
export function isRolledUp({ client, outerRect }: TopLevel): boolean {
  const content = x11().shown(client)?.rect;
  return !content || !intersection(content, outerRect);
}

/** One app's visible windows, front to back. */
export function windowsOf(pid: number): AppWindow[] {
  const focus = outerOf(x11().focusWindow());
  return stack()
    .filter((window) => window.pid === pid)
    .map((window) => {
      const { client, outer, outerRect, unmanaged } = window;
      const clientRect = x11().shown(client)?.rect ?? outerRect;
      const floating = hasType(client, 'TOOLTIP', 'DND', 'NOTIFICATION') ? 'tooltip' : 'popup';
      return {
        ...window,
        id: String(client),
        title: titleOf(client),
        kind: unmanaged ? floating : 'normal',
        clientRect,
        frame: withoutShadow(client, clientRect),
        modal: unmanaged
          ? floating === 'popup' && x11().keyboardGrabbed()
          : numbersOf(client, '_NET_WM_STATE').includes(atom('_NET_WM_STATE_MODAL')),
        dialog: isDialog(client),
        focused: outer === focus,
        frameless: (!unmanaged && outerRect.height <= clientRect.height) || undefined,
        splash: hasType(client, 'SPLASH') || undefined,
      };
    });
}

/** The app's managed windows, visible or not, front to back. */
export const clientsOf = (pid: number): number[] => managedClients().filter((client) => pidOf(client) === pid);

/** The root's child that contains a window. */
export function outerOf(window: number): number {
  const parent = x11().family(window)?.parent;
  return parent && parent !== rootWindow() ? outerOf(parent) : window;
}

function withoutShadow(client: number, rect: Rect): Rect {
  const [left = 0, right = 0, top = 0, bottom = 0] = numbersOf(client, '_GTK_FRAME_EXTENTS');
  const [width, height] = [rect.width - left - right, rect.height - top - bottom];
  return width > 0 && height > 0 ? { x: rect.x + left, y: rect.y + top, width, height } : rect;
}
