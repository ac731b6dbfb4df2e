import { phrase } from '../steps/syntax.js';
import { choice, whole } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { named } from './shared/fields.js';

export const DIRECTIONS = ['up', 'down', 'left', 'right'] as const;
export type Direction = (typeof DIRECTIONS)[number];

const STEP_PX = 100;
const VECTORS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

/** How far a page scrolls, in pixels. */
export function scrollDelta(direction: Direction, amount: number): [dx: number, dy: number] {
  const [x, y] = VECTORS[direction];
  return [x * amount * STEP_PX, y * amount * STEP_PX];
}

export const scroll = defineAction({
  about: 'Turns the mouse wheel over an element, or over the largest area.',
  short: 'direction',
  effect: 'view',
  fields: { direction: choice(DIRECTIONS), amount: whole(1, 100).default(5), target: phrase.optional() },
  toFields: (action) => ({ ...action, target: action.target || undefined }),
  words: ({ target, direction }) => `scroll ${target ? `${named(target)} ` : ''}${direction}`,
  playwright: ({ target, direction, amount }) =>
    target ? undefined : [`await page.mouse.wheel(${scrollDelta(direction, amount).join(', ')});`],
});
