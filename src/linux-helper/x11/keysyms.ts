import type { Params } from '../../drivers/desktop/protocol/methods.js';

type Modifier = Params<'keys'>['chords'][number]['modifiers'][number];

export const SHIFT = 0xffe1;
const CONTROL = 0xffe3;

/** `cmd` is the shortcut key, which on Linux is Control. A keyboard's Fn never reaches X. */
export const MODIFIER_KEYSYMS: Record<Modifier, number | undefined> = {
  cmd: CONTROL,
  ctrl: CONTROL,
  alt: 0xffe9,
  shift: SHIFT,
  super: 0xffeb,
  fn: undefined,
};

const series = (prefix: string, first: number, count: number, keysym: number): [string, number][] =>
  Array.from({ length: count }, (_, index) => [`${prefix}${first + index}`, keysym + index]);

const NAMED = new Map<string, number>([
  ...series('f', 1, 16, 0xffbe),
  ...series('num-', 0, 10, 0xffb0),
  ...Object.entries({
    '\n': 0xff0d,
    '\t': 0xff09,
    return: 0xff0d,
    enter: 0xff0d,
    esc: 0xff1b,
    tab: 0xff09,
    space: 0x20,
    delete: 0xff08,
    'fwd-delete': 0xffff,
    insert: 0xff63,
    menu: 0xff67,
    home: 0xff50,
    end: 0xff57,
    'page-up': 0xff55,
    'page-down': 0xff56,
    'arrow-left': 0xff51,
    'arrow-up': 0xff52,
    'arrow-right': 0xff53,
    'arrow-down': 0xff54,
    'num-clear': 0xff0b,
    'num-divide': 0xffaf,
    'num-enter': 0xff8d,
    'num-equals': 0xffbd,
    'num-minus': 0xffad,
    'num-multiply': 0xffaa,
    'num-plus': 0xffab,
    mute: 0x1008ff12,
    'volume-up': 0x1008ff13,
    'volume-down': 0x1008ff11,
    'brightness-up': 0x1008ff02,
    'brightness-down': 0x1008ff03,
    'play-pause': 0x1008ff14,
    'play-next': 0x1008ff17,
    'play-previous': 0x1008ff16,
    'keys-light-up': 0x1008ff05,
    'keys-light-down': 0x1008ff06,
    'keys-light-toggle': 0x1008ff04,
  }),
]);

const UNICODE_BASE = 0x1000000;

/** For a key's name or one character. */
export function keysymOf(key: string): number | undefined {
  const point = /^[^\p{Cc}\p{Cs}]$/u.test(key) ? key.codePointAt(0) : undefined;
  if (point === undefined) return NAMED.get(key);
  return point <= 0xff ? point : UNICODE_BASE + point;
}
