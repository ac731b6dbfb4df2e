import { ArgusError } from '../../system/errors.js';
import { atom, numbersOf, rootWindow, x11 } from './display.js';

export interface Stroke {
  code: number;
  shift: boolean;
}

// Stored on the root window, so that the spare keys are not lost if the helper is killed.
const BORROWED_KEYS = '_ARGUS_BORROWED_KEYS';
// Toolkits treat keycode 8 as "no key".
const FIRST_USABLE_CODE = 9;
let hasBorrowed = false;

/**
 * Finds the key for a keysym in the current layout, and binds one that the layout lacks to a spare
 * keycode. Apps read the keymap late, so a binding stays until its keycode is needed again.
 */
export class Keymap {
  /** How many times it has changed the keymap. */
  bindings = 0;
  private readonly strokes = new Map<number, Stroke>();
  /** Least recently used first, each with the keysym that it holds now. */
  private readonly spares = new Map<number, number>();

  constructor() {
    const keys = x11()
      .keymap(x11().inputState().group)
      .filter(({ code }) => code >= FIRST_USABLE_CODE);
    const borrowed = numbersOf(rootWindow(), BORROWED_KEYS);
    // The keypad's digits depend on Num Lock, so Shift does not give them reliably.
    const isKeypad = (keysym: number): boolean => keysym >= 0xff80 && keysym <= 0xffbd;
    for (const { code, shifted } of keys.toReversed()) {
      if (!isKeypad(shifted)) this.strokes.set(shifted, { code, shift: true });
    }
    for (const { code, plain } of keys.toReversed()) {
      const known = this.strokes.get(plain);
      // Keys past the main block, such as the keypad's parentheses, are unknown to some apps.
      if (!known || code < 128 || known.code >= 128) this.strokes.set(plain, { code, shift: false });
    }
    for (const { code } of keys.filter(({ unused }) => unused)) this.spares.set(code, 0);
    for (const { code, plain, shifted } of keys) {
      if (borrowed.includes(code) && plain === shifted) this.spares.set(code, plain);
    }
  }

  get spareCount(): number {
    return this.spares.size;
  }

  has(keysym: number): boolean {
    const stroke = this.strokes.get(keysym);
    return stroke !== undefined && !this.spares.has(stroke.code);
  }

  /** May rebind the least recently used spare, so the app must have read the keys sent on it. */
  stroke(keysym: number): Stroke {
    const stroke = this.strokes.get(keysym) ?? this.borrow(keysym);
    if (this.spares.delete(stroke.code)) this.spares.set(stroke.code, keysym);
    return stroke;
  }

  private borrow(keysym: number): Stroke {
    const [oldest] = this.spares;
    if (!oldest) {
      throw new ArgusError(
        'not_actionable',
        'The keyboard layout lacks a character, and has no spare key to put it on.',
        'Switch to a layout that has it, or use `--desktop private`.',
      );
    }
    const [code, previous] = oldest;
    this.strokes.delete(previous);
    this.strokes.set(keysym, { code, shift: false });
    x11().setNumbers(rootWindow(), atom(BORROWED_KEYS), [...this.spares.keys()]);
    x11().bindKey(code, keysym);
    hasBorrowed = true;
    this.bindings++;
    return { code, shift: false };
  }
}

export function restoreKeymap(): void {
  if (!hasBorrowed) return;
  const borrowed = numbersOf(rootWindow(), BORROWED_KEYS);
  for (const { code, plain, shifted } of x11().keymap(0)) {
    if (borrowed.includes(code) && plain === shifted) x11().bindKey(code, 0);
  }
  x11().setNumbers(rootWindow(), atom(BORROWED_KEYS), []);
  x11().sync();
}
