import { whole } from '../system/lenient.js';
import { formatPoint, type Point } from '../tree/geometry.js';
import { defineAction } from './shared/definition.js';
import { coordinate, DRAG_HOLD_MS, dragHold } from './shared/fields.js';

type Drag = { from: Point; to: Point; durationMs: number; holdMs?: number };

const ends = { from_x: coordinate, from_y: coordinate, to_x: coordinate, to_y: coordinate };

export const dragAt = defineAction({
  name: 'drag_at',
  about: 'Drags from one point to another.',
  fields: { ...ends, duration_ms: whole(0, 10_000).default(300), hold_ms: dragHold },
  fromFields: ({ from_x, from_y, to_x, to_y, duration_ms, hold_ms }): Drag => ({
    from: { x: from_x, y: from_y },
    to: { x: to_x, y: to_y },
    durationMs: duration_ms,
    holdMs: hold_ms,
  }),
  toFields: ({ from, to, durationMs: ms, holdMs }) => ({
    from_x: from.x,
    from_y: from.y,
    to_x: to.x,
    to_y: to.y,
    duration_ms: ms,
    hold_ms: holdMs,
  }),
  opensDialogs: true,
  words: ({ from, to }) => `drag from ${formatPoint(from)} to ${formatPoint(to)}`,
  playwright: ({ from, to, holdMs = DRAG_HOLD_MS }) => [
    `await page.mouse.move(${from.x}, ${from.y});`,
    'await page.mouse.down();',
    `await page.waitForTimeout(${holdMs});`,
    `await page.mouse.move(${to.x}, ${to.y}, { steps: 8 });`,
    'await page.mouse.up();',
  ],
});
