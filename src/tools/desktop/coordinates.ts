import { z } from 'zod';
import { parseChords } from '../../actions/shared/chords.js';
import { typedText } from '../../steps/syntax.js';
import { button, coordinate, count, key } from '../arguments.js';
import { defineTool } from '../tool.js';
import { performed } from '../views.js';
import { acting } from './actions.js';

const byCoordinates = { ...acting, profiles: ['full'] } as const;
const point = { x: coordinate, y: coordinate };
const ON_THE_APP = "Points are screen points, and must lie on the session's app.";

const clickAt = defineTool({
  ...byCoordinates,
  name: 'screen_click_at',
  title: 'Click a point',
  description: `Clicks where no description reaches. ${ON_THE_APP}`,
  input: z.object({ ...point, button, count, hold_ms: z.int().min(0).max(10_000).default(0) }),
  handler: ({ x, y, hold_ms, ...how }, context) =>
    performed({ kind: 'click_at', at: { x, y }, holdMs: hold_ms, ...how }, context),
});

const hoverAt = defineTool({
  ...byCoordinates,
  name: 'screen_hover_at',
  title: 'Move the pointer',
  description: `Moves the pointer without clicking. ${ON_THE_APP}`,
  effect: 'additive',
  input: z.object(point),
  handler: (at, context) => performed({ kind: 'hover_at', at }, context),
});

const drag = defineTool({
  ...byCoordinates,
  name: 'screen_drag',
  title: 'Drag',
  description: `Drags with the left button, through the points between. ${ON_THE_APP}`,
  input: z.object({
    from_x: coordinate,
    from_y: coordinate,
    to_x: coordinate,
    to_y: coordinate,
    duration_ms: z.int().min(0).max(10_000).default(300),
  }),
  handler: ({ from_x, from_y, to_x, to_y, duration_ms }, context) =>
    performed(
      { kind: 'drag', from: { x: from_x, y: from_y }, to: { x: to_x, y: to_y }, durationMs: duration_ms },
      context,
    ),
});

const keys = defineTool({
  ...byCoordinates,
  name: 'screen_keys',
  title: 'Press several keys',
  description: 'Presses keys or chords in order, named as for screen_press_key. ["cmd", "c"] is one chord.',
  input: z.object({ keys: z.array(key).min(1).max(100) }),
  secrets: ['keys'],
  handler: async ({ keys }, context) => performed({ kind: 'keys', chords: parseChords(keys) }, context),
});

const typeAt = defineTool({
  ...byCoordinates,
  name: 'screen_type_at',
  title: 'Click a point and type',
  description: `Clicks a point, then types at the caret without replacing or reading back. ${ON_THE_APP}`,
  input: z.object({ ...point, text: typedText.min(1) }),
  secrets: ['text'],
  handler: ({ x, y, text }, context) => performed({ kind: 'type_at', at: { x, y }, text }, context),
});

export const coordinateTools = [clickAt, hoverAt, drag, keys, typeAt];
