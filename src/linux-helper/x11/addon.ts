import { createRequire } from 'node:module';
import { ADDON_PACKAGES } from '../../system/debian-packages.js';
import { ArgusError, messageOf } from '../../system/errors.js';
import { inPackage } from '../../system/paths.js';
import { shellLine } from '../../system/processes.js';
import type { Point, Rect } from '../../tree/geometry.js';

export interface Events {
  painted: Rect[];
  pongs: number[];
  keyPresses: number;
  windowChanges: number;
}

export interface InputState {
  group: number;
  heldModifiers: number;
  capsLock: boolean;
  buttonsDown: boolean;
  keysDown: number[];
}

export interface Key {
  code: number;
  plain: number;
  shifted: number;
  unused: boolean;
}

/** The functions of native/, where each is described. */
export interface Addon {
  open(): number | undefined;
  hasExtension(name: string): boolean;
  grabServer(): void;
  ungrabServer(): void;
  sync(): void;
  internAtom(name: string): number;
  family(window: number): { parent: number; children: number[] } | undefined;
  shown(window: number): { rect: Rect; unmanaged: boolean } | undefined;
  property(window: number, atom: number): Buffer | number[] | undefined;
  setNumbers(window: number, atom: number, numbers: number[]): void;
  ownerPid(window: number): number | undefined;
  topWindowAt(x: number, y: number): number;
  focusWindow(): number;
  sendMessage(to: number, about: number, type: number, data: number[]): void;
  listen(): void;
  watchPaint(on: boolean): void;
  takeEvents(waitMs: number): Events;
  key(code: number, down: boolean): void;
  button(button: number, down: boolean): void;
  movePointer(x: number, y: number): void;
  pointer(): Point;
  inputState(): InputState;
  setCapsLock(on: boolean): void;
  keymap(group: number): Key[];
  bindKey(code: number, keysym: number): void;
  keyboardGrabbed(): boolean;
  capture(x: number, y: number, width: number, height: number, into: Buffer, offset: number, stride: number): boolean;
  selectionOwner(selection: number): number;
  convertSelection(selection: number, target: number): number;
  connectAbstract(name: string): number;
}

export function loadAddon(): Addon {
  try {
    return createRequire(import.meta.url)(inPackage('build/Release/argus_x11.node'));
  } catch (error) {
    throw new ArgusError(
      'desktop_unavailable',
      `The X11 addon could not be loaded (${messageOf(error).split('\n')[0]}).`,
      // `npm rebuild` does nothing where npm refuses install scripts.
      `Run \`sudo apt-get install ${ADDON_PACKAGES}\`, then \`${shellLine([process.execPath, inPackage('scripts/build-addon.mjs')])}\`.`,
    );
  }
}
