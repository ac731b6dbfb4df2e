// Actions as a person writes them: `{click: "File > Save"}`, `{type: {into: "Name", text: "Ada"}}`.
import { z } from 'zod';
import { BUTTONS, DIRECTIONS, type Move, TYPING_MODES } from '../actions/index.js';
import { parseChords } from '../actions/shared/chords.js';
import { parseWebKey } from '../drivers/web/keys.js';
import {
  isMapping,
  kindsOf,
  Malformed,
  type Platform,
  parseKind,
  phrase,
  type StepKind,
  typedText,
  unknownKey,
} from '../steps/syntax.js';
import { ArgusError } from '../system/errors.js';
import { asText, choice, listOf, whole, yesOrNo } from '../system/lenient.js';

const action = kindsOf<Move>();
export const ANYWHERE = ['screen', 'web', 'terminal'] as const;
export const WITH_ELEMENTS = ['screen', 'web'] as const;
const WEB = ['web'] as const;

const text = asText(typedText);
const coordinate = whole(-100_000, 100_000);
const point = { x: coordinate, y: coordinate };
const clicking = { button: choice(BUTTONS).default('left'), count: whole(1, 3).default(1) };

/** An action that may meet a page's confirm or prompt. */
function answering<Shape extends z.ZodRawShape>(kind: StepKind<Move, Shape>): StepKind<Move> {
  return action({
    ...kind,
    fields: { ...kind.fields, accept_dialog: yesOrNo.optional(), prompt_text: text.optional() } as z.ZodRawShape,
    make({ accept_dialog, prompt_text, ...given }, platform) {
      const move = kind.make(given as z.output<z.ZodObject<Shape>>, platform);
      if (!accept_dialog && prompt_text === undefined) return move;
      if (platform !== 'web')
        throw new Malformed("answers a page's dialog. Elsewhere, give the answer a step of its own");
      return { ...move, acceptDialog: true, promptText: prompt_text } as Move;
    },
  });
}

export const ACTIONS: Record<string, StepKind<Move>> = {
  click: answering({
    about: 'Clicks the one element that a description means.',
    on: WITH_ELEMENTS,
    short: 'target',
    fields: { target: phrase, ...clicking },
    make: (click) => ({ kind: 'click', ...click }),
  }),
  type: answering({
    about: "Replaces a field's text, or types into the terminal. A final line break presses return.",
    on: ANYWHERE,
    short: 'text',
    fields: { into: phrase.optional(), text, mode: choice(TYPING_MODES).optional() },
    make({ into, ...typed }, platform) {
      if (!into && platform !== 'terminal') throw new Malformed('is missing. Write {into: Name, text: Ada}', ['into']);
      return { kind: 'type', target: into ?? 'terminal', ...typed };
    },
  }),
  press: answering({
    about: 'Presses a key or chord, such as return or ctrl-s.',
    on: ANYWHERE,
    short: 'key',
    fields: { key: listOf(asText(z.string().min(1).max(100)), 100), in: phrase.optional() },
    make({ key: keys, in: target }, platform) {
      if (platform === 'web' && keys.length > 1) throw new Malformed('takes one key on the web', ['key']);
      if (platform === 'web') return { kind: 'press', key: parseWebKey(keys[0] as string), target };
      if (target) throw new Malformed('is for the web. Click the element first', ['in']);
      return { kind: 'keys', chords: parseChords(keys) };
    },
  }),
  scroll: action({
    about: 'Turns the mouse wheel over an element, or over the largest area.',
    on: WITH_ELEMENTS,
    short: 'direction',
    fields: { direction: choice(DIRECTIONS), amount: whole(1, 100).default(5), target: phrase.optional() },
    make: (scroll) => ({ kind: 'scroll', ...scroll }),
  }),
  relaunch: action({
    about: 'Quits the program and starts it again, or loads the page again.',
    on: ANYWHERE,
    fields: { args: listOf(asText(z.string()), 100, 0).optional(), app: phrase.optional() },
    make({ app, args }, platform) {
      if (!app && !args) return { kind: 'relaunch' };
      if (!app || platform !== 'screen') throw new Malformed('takes true, or on the desktop {app, args}');
      return { kind: 'relaunch', command: { target: app, args: args ?? [] } };
    },
  }),
  click_at: answering({
    about: 'Clicks a point.',
    on: WITH_ELEMENTS,
    fields: { ...point, ...clicking, hold_ms: whole(0, 10_000).default(0) },
    make: ({ x, y, hold_ms, ...how }) => ({ kind: 'click_at', at: { x, y }, holdMs: hold_ms, ...how }),
  }),
  hover_at: action({
    about: 'Moves the pointer to a point.',
    on: WITH_ELEMENTS,
    fields: point,
    make: (at) => ({ kind: 'hover_at', at }),
  }),
  type_at: answering({
    about: 'Clicks a point, and types at the caret.',
    on: WITH_ELEMENTS,
    fields: { ...point, text },
    make: ({ x, y, text }) => ({ kind: 'type_at', at: { x, y }, text }),
  }),
  drag_at: answering({
    about: 'Drags from one point to another.',
    on: WITH_ELEMENTS,
    fields: {
      from_x: coordinate,
      from_y: coordinate,
      to_x: coordinate,
      to_y: coordinate,
      duration_ms: whole(0, 10_000).default(300),
    },
    make: ({ from_x, from_y, to_x, to_y, duration_ms }) => ({
      kind: 'drag',
      from: { x: from_x, y: from_y },
      to: { x: to_x, y: to_y },
      durationMs: duration_ms,
    }),
  }),
  navigate: answering({
    about: 'Opens a URL or a path.',
    on: WEB,
    short: 'url',
    fields: { url: z.string().trim().min(1).max(8000) },
    make: ({ url }) => ({ kind: 'navigate', url }),
  }),
  back: answering({ about: 'Goes back a page.', on: WEB, fields: {}, make: () => ({ kind: 'back' }) }),
  hover: action({
    about: 'Points at an element.',
    on: WEB,
    short: 'target',
    fields: { target: phrase },
    make: ({ target }) => ({ kind: 'hover', target }),
  }),
  select: answering({
    about: 'Chooses an option of a dropdown by its label.',
    on: WEB,
    fields: { in: phrase, value: text },
    make: ({ in: target, value }) => ({ kind: 'select', target, value }),
  }),
  paste: answering({
    about: "Replaces a field's text by a paste.",
    on: WEB,
    fields: { into: phrase, text },
    make: ({ into: target, text }) => ({ kind: 'paste', target, text }),
  }),
  form: answering({
    about: 'Fills fields in order, and submits.',
    on: WEB,
    fields: { fields: z.record(z.string(), text), submit: phrase.default('auto') },
    make({ fields, submit }) {
      if (Object.keys(fields).length === 0) throw new Malformed('must name a field', ['fields']);
      return { kind: 'form', fields: Object.entries(fields), submit };
    },
  }),
  drag: answering({
    about: 'Drags one element onto another.',
    on: WEB,
    fields: { from: phrase, to: phrase },
    make: ({ from: target, to: onto }) => ({ kind: 'drag_onto', target, onto }),
  }),
  upload: answering({
    about: 'Gives files to the control that asks for them.',
    on: WEB,
    fields: { into: phrase, files: listOf(phrase, 50) },
    make: ({ into: target, files: paths }) => ({ kind: 'upload', target, paths }),
  }),
  drop: answering({
    about: 'Drops a file on an element.',
    on: WEB,
    fields: { onto: phrase, file: phrase },
    make: ({ onto: target, file: path }) => ({ kind: 'drop', target, path }),
  }),
  resize: action({
    about: "Changes the viewport's size.",
    on: WEB,
    fields: { width: whole(50, 8000), height: whole(50, 8000) },
    make: (size) => ({ kind: 'resize', ...size }),
  }),
  device: action({
    about: 'Goes on as a device, such as iPhone 15.',
    on: WEB,
    short: 'name',
    fields: { name: phrase },
    make: ({ name }) => ({ kind: 'device', name }),
  }),
  media: action({
    about: "Sets the person's preferences.",
    on: WEB,
    short: 'color_scheme',
    fields: {
      color_scheme: choice(['dark', 'light', 'no-preference']).optional(),
      reduced_motion: choice(['reduce', 'no-preference']).optional(),
    },
    make: ({ color_scheme: colorScheme, reduced_motion: reducedMotion }) => ({
      kind: 'media',
      colorScheme,
      reducedMotion,
    }),
  }),
  switch_tab: action({
    about: 'Goes to a tab. The first is 0.',
    on: WEB,
    short: 'index',
    fields: { index: whole(0, 1000) },
    make: ({ index }) => ({ kind: 'switch_tab', index }),
  }),
  close_tab: answering({
    about: 'Closes a tab. The first is 0.',
    on: WEB,
    short: 'index',
    fields: { index: whole(0, 1000) },
    make: ({ index }) => ({ kind: 'close_tab', index }),
  }),
};

/** A step is one name with its value. Throws `Malformed`, with a path from the step down. */
export function parseStep<Meaning>(
  kinds: Record<string, StepKind<Meaning>>,
  step: unknown,
  platform: Platform,
): Meaning {
  const [[name, value] = [], other] = isMapping(step) ? Object.entries(step) : [];
  if (name === undefined) throw new Malformed('a step is a name with a value, such as click: Save');
  if (!Object.hasOwn(kinds, name)) throw unknownKey(name, Object.keys(kinds), 'step');
  if (other)
    throw new Malformed(`a step has one name. Indent this under ${name}, or make it a step of its own`, [other[0]]);
  try {
    return parseKind(kinds[name] as StepKind<Meaning>, value, platform);
  } catch (error) {
    throw error instanceof Malformed ? new Malformed(error.message, [name, ...error.path]) : error;
  }
}

export function parseSteps(steps: unknown[], platform: Platform): Move[] {
  return steps.map((step, index) => {
    try {
      const move = parseStep(ACTIONS, step, platform);
      // A check restarts the app under test, and starts no other program.
      if (move.kind === 'relaunch' && move.command) throw new Malformed('takes only true', ['relaunch']);
      return move;
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      throw new ArgusError(
        'invalid_argument',
        `Step ${index + 1} is malformed: ${[error.path.join('.'), error.message]
          .filter(Boolean)
          .join(': ')
          .replace(/[^.?]$/, '$&.')}`,
        'Write steps as {"click": "Save"} or {"type": {"into": "Name", "text": "Ada"}}.',
      );
    }
  });
}
