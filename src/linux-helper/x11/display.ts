import { ArgusError } from '../../system/errors.js';
import { type Addon, loadAddon } from './addon.js';

const NEEDED_EXTENSIONS = ['XTEST', 'XKEYBOARD', 'XInputExtension', 'DAMAGE', 'X-Resource'];

let connection: { addon: Addon; root: number } | undefined;
const atoms = new Map<string, number>();

/** Connects on first use, so that a helper with no display can still report why. */
export const x11 = (): Addon => connect().addon;
export const rootWindow = (): number => connect().root;

export function atom(name: string): number {
  const known = atoms.get(name) ?? x11().internAtom(name);
  atoms.set(name, known);
  return known;
}

export function numbersOf(window: number, name: string): number[] {
  const value = x11().property(window, atom(name));
  return Array.isArray(value) ? value : [];
}

export function textOf(window: number, name: string): string | undefined {
  const value = x11().property(window, atom(name));
  return Buffer.isBuffer(value) ? value.toString('utf8') : undefined;
}

/** Runs with the server grabbed, so that nothing can move between a check and its input. */
export function exclusively<T>(work: () => T): T {
  x11().grabServer();
  try {
    return work();
  } finally {
    x11().ungrabServer();
  }
}

/** In a Wayland session, that is the likely cause, so its advice replaces `next`. */
export function displayError(what: string, next: string, code: ArgusError['code'] = 'desktop_unavailable'): ArgusError {
  if (!process.env.WAYLAND_DISPLAY) return new ArgusError(code, what, next);
  return new ArgusError(
    'desktop_unavailable',
    `${what} This is a Wayland session, and Argus needs X11 to send input and take screenshots.`,
    'Start the server with `--desktop private`, or log in to an X11 session.',
  );
}

function connect(): { addon: Addon; root: number } {
  if (connection) return connection;
  const addon = loadAddon();
  const root = addon.open();
  if (root === undefined) {
    throw displayError(
      process.env.DISPLAY ? `The X display ${process.env.DISPLAY} cannot be opened.` : 'DISPLAY is not set.',
      "Pass DISPLAY and XAUTHORITY to the server in your MCP client's configuration, or start it with `--desktop private`.",
    );
  }
  const missing = NEEDED_EXTENSIONS.filter((name) => !addon.hasExtension(name));
  if (missing.length > 0) {
    throw new ArgusError(
      'desktop_unavailable',
      `The X server lacks ${missing.join(', ')}.`,
      'Enable these extensions, or start the server with `--desktop private`.',
    );
  }
  connection = { addon, root };
  return connection;
}
