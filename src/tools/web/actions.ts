import { z } from 'zod';
import { actionFrom } from '../../actions/index.js';
import { typedText } from '../../steps/syntax.js';
import { ArgusError } from '../../system/errors.js';
import { asText } from '../../system/lenient.js';
import { button, count, description, hold_ms, key, modifiers, path, text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { actionView, performing } from '../views.js';
import { advanced, dialog, inputTool, url } from './shapes.js';

const MAX_FIELDS = 100;
// About as much as a viewport shows, less a little that stays in view.
const STEPS_PER_PAGE = 6;

const clickWhat = defineTool({
  ...inputTool,
  name: 'click_what',
  title: 'Click',
  description:
    'Clicks one element, and returns what changed. Copy the description from the outline or from the changes in a reply, such as `button "Save"`, `link "Delete" near "Buy milk"` or `button #3`. Your own words, such as `Cancel in the dialog`, are refused unless they leave no doubt, so observe rather than guess. It scrolls, hovers and waits as needed. An ambiguous, disabled or covered target is refused.',
  input: z.object({ description, button, count, modifiers, ...dialog }),
  handler: performing(({ description: target, ...how }, supports) => actionFrom('click', { target, ...how }, supports)),
});

const rightClick = defineTool({
  ...inputTool,
  ...advanced,
  name: 'right_click',
  title: 'Right-click',
  description: "Right-clicks an element, for the page's own context menu.",
  input: z.object({ description, ...dialog }),
  handler: performing(({ description: target }) => ({ kind: 'click', target, button: 'right', count: 1 })),
});

const typeInto = defineTool({
  ...inputTool,
  name: 'type_into',
  title: 'Type',
  description:
    "Replaces a field's text and reads it back. A final line break presses Enter. Dates are YYYY-MM-DD. Passwords are never recorded.",
  input: z.object({ description, text: typedText, ...dialog }),
  secrets: ['text'],
  handler: performing(({ description: target, text }) => ({ kind: 'type', target, text })),
});

const pasteInto = defineTool({
  ...inputTool,
  ...advanced,
  name: 'paste_into',
  title: 'Paste',
  description:
    "Replaces a field's text by a paste, which the page's paste handler sees. The system's clipboard is not touched.",
  input: z.object({ description, text: typedText, ...dialog }),
  secrets: ['text'],
  handler: performing(({ description: target, text }) => ({ kind: 'paste', target, text })),
});

const selectInto = defineTool({
  ...inputTool,
  name: 'select_into',
  title: 'Choose an option',
  description: 'Chooses an option, by its label, in a native or ARIA dropdown.',
  input: z.object({ description, value: z.string().max(1000), ...dialog }),
  handler: performing(({ description: target, value }) => ({ kind: 'select', target, value })),
});

const hoverWhat = defineTool({
  ...inputTool,
  effect: 'additive',
  name: 'hover_what',
  title: 'Hover',
  description: 'Points at an element, for its tooltip or menu.',
  input: z.object({ description }),
  handler: performing(({ description: target }) => ({ kind: 'hover', target })),
});

const pressKey = defineTool({
  ...inputTool,
  name: 'press_key',
  title: 'Press a key',
  description: 'Presses a key such as Enter, Escape or Control+a, in the element described or else the focused one.',
  input: z.object({ key, description: z.string().trim().max(1000).optional(), ...dialog }),
  secrets: ['key'],
  handler: performing(({ key, description }, supports) =>
    actionFrom('keys', { key: [key], in: description || undefined }, supports),
  ),
});

const dragWhat = defineTool({
  ...inputTool,
  ...advanced,
  name: 'drag_what',
  title: 'Drag by description',
  description: 'Drags one element onto another with the pointer.',
  input: z.object({ from_description: description, to_description: description, hold_ms, ...dialog }),
  handler: performing(({ from_description: from, to_description: to, hold_ms }, supports) =>
    actionFrom('drag_onto', { from, to, hold_ms }, supports),
  ),
});

const uploadFile = defineTool({
  ...inputTool,
  name: 'upload_file',
  title: 'Upload files',
  description:
    'Clicks the control that asks for a file, and gives it these. Paths are absolute, under ARGUS_FILE_ROOTS.',
  input: z.object({ description, paths: z.array(path).min(1).max(50), ...dialog }),
  handler: performing(({ description: target, paths }) => ({ kind: 'upload', target, paths })),
});

const dropFile = defineTool({
  ...inputTool,
  ...advanced,
  name: 'drop_file',
  title: 'Drop a file',
  description: 'Drops a file on a drop zone. The path is absolute, under ARGUS_FILE_ROOTS.',
  input: z.object({ description, path, ...dialog }),
  handler: performing(({ description: target, path }) => ({ kind: 'drop', target, path })),
});

const navigate = defineTool({
  ...inputTool,
  name: 'navigate',
  title: 'Open a URL',
  description:
    'Opens a URL or path and returns its outline. It also reloads, and replaces a frozen page or lost browser.',
  input: z.object({ url, ...dialog }),
  handler: performing(({ url }) => ({ kind: 'navigate', url })),
});

const goBack = defineTool({
  ...inputTool,
  name: 'go_back',
  title: 'Go back',
  description: 'Goes back a page, or closes a tab that the page opened.',
  input: z.object(dialog),
  handler: performing(() => ({ kind: 'back' })),
});

const scrollDown = defineTool({
  ...inputTool,
  effect: 'additive',
  name: 'scroll_down',
  title: 'Scroll down',
  description: 'Scrolls the page or its main pane, to load more.',
  input: z.object({ description: description.optional().describe('Anything in the pane.') }),
  handler: performing(({ description: target }) => ({
    kind: 'scroll',
    target,
    direction: 'down',
    amount: STEPS_PER_PAGE,
  })),
});

const testForm = defineTool({
  ...inputTool,
  name: 'test_form',
  title: 'Fill and submit a form',
  description:
    'Fills fields in order and submits. form_fields maps descriptions to text, options, or true and false. submit is auto, enter or a description.',
  input: z.object({
    form_fields: z.record(description, asText(typedText)),
    submit: text(1000).default('auto'),
    ...dialog,
  }),
  secrets: ['form_fields'],
  async handler({ form_fields, submit, accept_dialog: acceptDialog }, { session, step, deadline }) {
    const fields = Object.entries(form_fields);
    if (fields.length === 0 || fields.length > MAX_FIELDS) {
      const cause = `form_fields must have 1 to ${MAX_FIELDS} entries.`;
      throw new ArgusError('invalid_argument', cause, 'Give one such as {"Email": "ada@example.com"}.');
    }
    const result = await session.perform({ kind: 'form', fields, submit, acceptDialog }, step, deadline);
    return actionView({ ...result, notes: [...result.notes, ...session.driver.requestNotes()] }, step);
  },
});

export const webActionTools = [
  clickWhat,
  rightClick,
  typeInto,
  pasteInto,
  selectInto,
  hoverWhat,
  pressKey,
  dragWhat,
  uploadFile,
  dropFile,
  navigate,
  goBack,
  scrollDown,
  testForm,
];
