import { z } from 'zod';
import { typedText } from '../../steps/syntax.js';
import { coordinate } from '../arguments.js';
import { defineTool } from '../tool.js';
import { acting, advanced, dialog, performing } from './shapes.js';

const byCoordinates = { ...acting, ...advanced };
const point = { x: coordinate, y: coordinate };
const IN_VIEWPORT = "Points are CSS pixels from the viewport's top left.";

const clickAt = defineTool({
  ...byCoordinates,
  name: 'click_at',
  title: 'Click a point',
  description: `Clicks where no description reaches, as on a canvas. ${IN_VIEWPORT}`,
  input: z.object({ ...point, ...dialog }),
  handler: performing(({ x, y }) => ({ kind: 'click_at', at: { x, y }, button: 'left', count: 1, holdMs: 0 })),
});

const typeAt = defineTool({
  ...byCoordinates,
  name: 'type_at',
  title: 'Click a point and type',
  description: `Clicks a point, then types at the caret without replacing or reading back. ${IN_VIEWPORT}`,
  input: z.object({ ...point, text: typedText.min(1), ...dialog }),
  secrets: ['text'],
  handler: performing(({ x, y, text }) => ({ kind: 'type_at', at: { x, y }, text })),
});

const dragAt = defineTool({
  ...byCoordinates,
  name: 'drag_at',
  title: 'Drag between points',
  description: `Drags with the left button. ${IN_VIEWPORT}`,
  input: z.object({ from_x: coordinate, from_y: coordinate, to_x: coordinate, to_y: coordinate, ...dialog }),
  handler: performing(({ from_x, from_y, to_x, to_y }) => ({
    kind: 'drag',
    from: { x: from_x, y: from_y },
    to: { x: to_x, y: to_y },
    durationMs: 0,
  })),
});

const hoverAt = defineTool({
  ...byCoordinates,
  effect: 'additive',
  name: 'hover_at',
  title: 'Move the pointer',
  description: `Moves the pointer without clicking. ${IN_VIEWPORT}`,
  input: z.object(point),
  handler: performing((at) => ({ kind: 'hover_at', at })),
});

export const webCoordinateTools = [clickAt, typeAt, dragAt, hoverAt];
