import { z } from 'zod';
import { actionFrom } from '../../actions/index.js';
import { parseChords } from '../../actions/shared/chords.js';
import { typedText } from '../../steps/syntax.js';
import { button, count, dragEnds, hold_ms, key, modifiers, point } from '../arguments.js';
import { defineTool } from '../tool.js';
import { performing } from '../views.js';
import { inputTool } from './actions.js';

const byCoordinates = { ...inputTool, profiles: ['full'] } as const;

const ON_THE_APP = "Points are screen points, and must lie on the session's app.";

const clickAt = defineTool({
  ...byCoordinates,
  name: 'screen_click_at',
  title: 'Click a point',
  description: `Clicks where no description reaches. ${ON_THE_APP}`,
  input: z.object({ ...point, button, count, modifiers, hold_ms: z.int().min(0).max(10_000).default(0) }),
  handler: performing((args, supports) => actionFrom('click_at', args, supports)),
});

const hoverAt = defineTool({
  ...byCoordinates,
  name: 'screen_hover_at',
  title: 'Move the pointer',
  description: `Moves the pointer without clicking. ${ON_THE_APP}`,
  effect: 'additive',
  input: z.object(point),
  handler: performing((at) => ({ kind: 'hover_at', at })),
});

const drag = defineTool({
  ...byCoordinates,
  name: 'screen_drag',
  title: 'Drag',
  description: `Drags with the left button, through the points between. ${ON_THE_APP}`,
  input: z.object({ ...dragEnds, duration_ms: z.int().min(0).max(10_000).default(300), hold_ms }),
  handler: performing((args, supports) => actionFrom('drag', args, supports)),
});

const keys = defineTool({
  ...byCoordinates,
  name: 'screen_keys',
  title: 'Press several keys',
  description: 'Presses keys or chords in order, named as for screen_press_key. ["cmd", "c"] is one chord.',
  input: z.object({ keys: z.array(key).min(1).max(100) }),
  secrets: ['keys'],
  handler: performing(({ keys }) => ({ kind: 'keys', chords: parseChords(keys) })),
});

const typeAt = defineTool({
  ...byCoordinates,
  name: 'screen_type_at',
  title: 'Click a point and type',
  description: `Clicks a point, then types at the caret without replacing or reading back. ${ON_THE_APP}`,
  input: z.object({ ...point, text: typedText.min(1) }),
  secrets: ['text'],
  handler: performing(({ x, y, text }) => ({ kind: 'type_at', at: { x, y }, text })),
});

export const coordinateTools = [clickAt, hoverAt, drag, keys, typeAt];
