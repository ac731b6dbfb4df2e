// Fields and wording that several actions share.
import { z } from 'zod';
import { typedText } from '../../steps/syntax.js';
import { asText, choice, listOf, whole } from '../../system/lenient.js';
import { clip, quote } from '../../tree/text.js';
import { type KeySpelling, type Modifier, parseModifiers } from './chords.js';

export const BUTTONS = ['left', 'right', 'middle'] as const;
export type Button = (typeof BUTTONS)[number];

export const text = asText(typedText);
export const coordinate = whole(-100_000, 100_000);
export const point = { x: coordinate, y: coordinate };
export const clicking = {
  button: choice(BUTTONS).default('left'),
  count: whole(1, 3).default(1),
  modifiers: listOf(z.string().max(20), 4, 0).optional(),
};

export interface Clicking {
  button: Button;
  count: number;
  modifiers?: Modifier[];
}

export function clickingOf<Fields extends { modifiers?: string[] }>(
  { modifiers: names, ...fields }: Fields,
  { keys }: { keys?: KeySpelling },
): Omit<Fields, 'modifiers'> & Pick<Clicking, 'modifiers'> {
  const modifiers = parseModifiers(names, keys);
  return { ...fields, ...(modifiers && { modifiers }) };
}

/** How long a drag holds the button before it moves. Some lists begin a drag only after a pause. */
export const DRAG_HOLD_MS = 300;
export const dragHold = whole(0, 10_000).optional();

export const quoted = (value: string): string => quote(clip(value, 500));

/** A line of an outline has its own quotes. */
export const named = (target: string): string =>
  /^[a-z ]+ "[^\n]*$/.test(target) ? clip(target, 150) : quoted(target);

export const clickWord = ({ button, count, modifiers = [] }: Clicking): string =>
  `${modifiers.map((key) => `${key}-`).join('')}${['', 'double-', 'triple-'][count - 1]}${button === 'left' ? '' : `${button}-`}click`;

export function clickVerb({ button, count, modifiers }: Clicking): string {
  const how = [button !== 'left' && `${button} button`, modifiers && `holding ${modifiers.join(' and ')}`].filter(
    Boolean,
  );
  return `${['Clicked', 'Double-clicked', 'Triple-clicked'][count - 1]}${how.length > 0 ? ` (${how.join(', ')})` : ''}`;
}
