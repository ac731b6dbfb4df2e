import type { Point } from '../tree/geometry.js';
import type { Chord } from './shared/chords.js';

export const BUTTONS = ['left', 'right', 'middle'] as const;
export const DIRECTIONS = ['up', 'down', 'left', 'right'] as const;
export const TYPING_MODES = ['replace', 'append'] as const;

export const DIRECTION_VECTORS = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

export type Button = (typeof BUTTONS)[number];
export type Direction = (typeof DIRECTIONS)[number];
export type TypingMode = (typeof TYPING_MODES)[number];

/** What can be done on any surface. A `target` is a description. */
type CommonAction =
  | { kind: 'click'; target: string; button: Button; count: number }
  | { kind: 'type'; target: string; text: string; mode?: TypingMode }
  | { kind: 'scroll'; target?: string; direction: Direction; amount: number }
  | { kind: 'click_at'; at: Point; button: Button; count: number; holdMs: number }
  | { kind: 'hover_at'; at: Point }
  | { kind: 'drag'; from: Point; to: Point; durationMs: number }
  | { kind: 'type_at'; at: Point; text: string };

export type ScreenAction = CommonAction | { kind: 'keys'; chords: Chord[] };

export type WebAction = (
  | CommonAction
  | { kind: 'navigate'; url: string }
  | { kind: 'back' }
  | { kind: 'paste'; target: string; text: string }
  | { kind: 'select'; target: string; value: string }
  | { kind: 'hover'; target: string }
  /** `key` is in Playwright's spelling. */
  | { kind: 'press'; key: string; target?: string }
  | { kind: 'drag_onto'; target: string; onto: string }
  | { kind: 'upload'; target: string; paths: string[] }
  | { kind: 'drop'; target: string; path: string }
  | { kind: 'form'; fields: [target: string, value: string][]; submit: string }
  | { kind: 'resize'; width: number; height: number }
  | { kind: 'device'; name: string }
  | { kind: 'media'; colorScheme?: 'dark' | 'light' | 'no-preference'; reducedMotion?: 'reduce' | 'no-preference' }
  | { kind: 'switch_tab'; index: number }
  | { kind: 'close_tab'; index: number }
) & { acceptDialog?: boolean; promptText?: string };

export type Action = ScreenAction | WebAction;

/** A step of a replay: an action, or a restart of the desktop app. */
export type Move = Action | { kind: 'relaunch'; command?: { target: string; args: string[] } };

export type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;

/** It holds what was typed, which may be a password. */
export const mayHoldSecret = (action: Action): boolean =>
  ['type', 'type_at', 'paste', 'keys', 'press', 'form'].includes(action.kind);

export function clickVerb(button: Button, count: number): string {
  return `${['Clicked', 'Double-clicked', 'Triple-clicked'][count - 1]}${button === 'left' ? '' : ` (${button} button)`}`;
}
