import { z } from 'zod';
import { actionFrom } from '../../actions/index.js';
import { typedText } from '../../steps/syntax.js';
import { dragEnds, hold_ms, modifiers, point } from '../arguments.js';
import { defineTool } from '../tool.js';
import { performing } from '../views.js';
import { advanced, dialog, inputTool } from './shapes.js';

const byCoordinates = { ...inputTool, ...advanced };

const IN_VIEWPORT = "Points are CSS pixels from the viewport's top left.";

const clickAt = defineTool({
  ...byCoordinates,
  name: 'click_at',
  title: 'Click a point',
  description: `Clicks where no description reaches, as on a canvas. ${IN_VIEWPORT}`,
  input: z.object({ ...point, modifiers, ...dialog }),
  handler: performing((args, supports) =>
    actionFrom('click_at', { ...args, button: 'left', count: 1, hold_ms: 0 }, supports),
  ),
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
  input: z.object({ ...dragEnds, hold_ms, ...dialog }),
  handler: performing((args, supports) => actionFrom('drag', { ...args, duration_ms: 0 }, supports)),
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
