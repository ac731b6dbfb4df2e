import { z } from 'zod';
import { actionFrom } from '../../actions/index.js';
import { DIRECTIONS } from '../../actions/scroll.js';
import { parseChord } from '../../actions/shared/chords.js';
import { type } from '../../actions/type.js';
import { typedText } from '../../steps/syntax.js';
import { ArgusError } from '../../system/errors.js';
import { choice } from '../../system/lenient.js';
import { button, count, description, key, modifiers } from '../arguments.js';
import { defineTool } from '../tool.js';
import { performing } from '../views.js';

export const inputTool = { effect: 'destructive', world: 'open', needs: 'screen', reach: 'input' } as const;

const clickWhat = defineTool({
  ...inputTool,
  name: 'screen_click_what',
  title: 'Click by description',
  description:
    'Clicks the one element that a description means, and returns what changed. Forms: "Save", "Save button", "Delete near Buy milk", "Cancel in the Confirm dialog", "second Delete", "File > Save As", "expander near Music", or a line of an observation. An ambiguous, disabled or covered target is refused.',
  profiles: ['screen'],
  input: z.object({ description, button, count, modifiers }),
  handler: performing(({ description: target, ...how }, supports) => actionFrom('click', { target, ...how }, supports)),
});

const typeInto = defineTool({
  ...inputTool,
  name: 'screen_type_into',
  title: 'Type into a field',
  description:
    'Focuses a field or cell, replaces its text with real keystrokes, and reads it back. It also sets a slider, dropdown or date. A final line break presses return. A text area that holds text you did not write needs a mode. What goes into a password field is never recorded.',
  profiles: ['screen'],
  input: z.object({
    description: description.optional().describe('Without it, the text is added at the focus.'),
    text: typedText.describe('Any Unicode, up to 20,000 characters.'),
    mode: type.fields.mode,
  }),
  secrets: ['text'],
  handler: performing(({ description: target = '', ...what }) => {
    if (target || (what.text && !what.mode)) return { kind: 'type', target, ...what };
    throw new ArgusError('invalid_argument', 'A mode or an empty text needs a field.', 'Add description.');
  }),
});

const pressKey = defineTool({
  ...inputTool,
  name: 'screen_press_key',
  title: 'Press a key',
  description:
    'Presses one key or chord in the app: a character, return, esc, tab, space, delete (backwards), fwd-delete, arrow-down, page-up, home, f5, after any of cmd-, ctrl-, alt-, shift-. On Linux cmd is Control.',
  profiles: ['screen'],
  input: z.object({ key }),
  secrets: ['key'],
  handler: performing(({ key }) => ({ kind: 'keys', chords: [parseChord(key)] })),
});

const scroll = defineTool({
  ...inputTool,
  name: 'screen_scroll',
  title: 'Scroll',
  description: 'Turns the mouse wheel over part of the app, and returns what came into view.',
  profiles: ['screen'],
  effect: 'additive',
  input: z.object({
    direction: choice(DIRECTIONS).default('down'),
    amount: z.int().min(1).max(100).default(5).describe('Steps of the wheel.'),
    description: z
      .string()
      .trim()
      .max(1000)
      .optional()
      .describe('What to scroll, or anything inside it. Default: the largest area.'),
  }),
  handler: performing(({ description: target, ...how }) => ({ kind: 'scroll', target, ...how })),
});

export const actionTools = [clickWhat, typeInto, pressKey, scroll];
