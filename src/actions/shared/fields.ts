// Fields and wording that several actions share.
import { typedText } from '../../steps/syntax.js';
import { asText, choice, whole } from '../../system/lenient.js';
import { clip, quote } from '../../tree/text.js';

export const BUTTONS = ['left', 'right', 'middle'] as const;
export type Button = (typeof BUTTONS)[number];

export const text = asText(typedText);
export const coordinate = whole(-100_000, 100_000);
export const point = { x: coordinate, y: coordinate };
export const clicking = { button: choice(BUTTONS).default('left'), count: whole(1, 3).default(1) };

export const quoted = (value: string): string => quote(clip(value, 500));

/** A line of an outline has its own quotes. */
export const named = (target: string): string =>
  /^[a-z ]+ "[^\n]*$/.test(target) ? clip(target, 150) : quoted(target);

export const clickWord = ({ button, count }: { button: Button; count: number }): string =>
  `${['', 'double-', 'triple-'][count - 1]}${button === 'left' ? '' : `${button}-`}click`;

export const clickVerb = (button: Button, count: number): string =>
  `${['Clicked', 'Double-clicked', 'Triple-clicked'][count - 1]}${button === 'left' ? '' : ` (${button} button)`}`;
