// The helper protocol. docs/pipe.md documents it, and tests/conformance checks each helper against it.
import { z } from 'zod';
import { ERROR_CODES } from '../../../system/errors.js';
import { MAX_TYPED_TEXT_LENGTH } from '../../../tree/text.js';

/** Each version only adds to the one before, so either side can still speak that. */
export const PROTOCOL_VERSIONS = { oldest: 1, newest: 3 };

const coordinate = z.number().min(-1_000_000).max(1_000_000);
const duration = z.number().min(0).max(600_000);
const point = z.object({ x: coordinate, y: coordinate });
const rect = z.object({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() });
const nothing = z.object({});

/** A pid can be reused. Together with the start time it is unique. */
const process = z.object({ pid: z.int().positive(), started: z.string() });

const app = process.extend({
  id: z.string(),
  name: z.string(),
  aliases: z.array(z.string()),
  /** The app is an ancestor process of the helper. */
  ancestor: z.boolean(),
  has_window: z.boolean(),
  /** It has no Dock icon, and may have nothing but a status item. */
  accessory: z.boolean().optional(),
  /** Where it was started from, if its id may also name another copy. */
  path: z.string().optional(),
});

const window = z.object({
  id: z.string(),
  title: z.string(),
  kind: z.enum(['normal', 'popup', 'tooltip', 'menubar']),
  /** Absent while minimized. */
  frame: rect.optional(),
  /** It belongs to another window. */
  dialog: z.boolean(),
  /** It takes all input. For a pop-up: it holds the keyboard. */
  modal: z.boolean(),
  focused: z.boolean(),
  /** For a sheet, the id of the only window that it blocks. */
  owner: z.string().optional(),
  /** The system draws no title bar or border around it. */
  frameless: z.boolean().optional(),
  /** The app has declared it to be a splash screen. */
  splash: z.boolean().optional(),
});

const NODE_STATES = [
  'busy',
  'checked',
  'collapsed',
  'disabled',
  'editable',
  'expanded',
  'focused',
  'has_popup',
  'invalid',
  'mixed',
  'modal',
  'multiline',
  'offscreen',
  'pressable',
  'secure',
  'selected',
] as const;

const node = z.object({
  handle: z.string(),
  /** The index of an earlier node, or -1. */
  parent: z.int().min(-1),
  role: z.string(),
  subrole: z.string().optional(),
  name: z.string().optional(),
  description: z.string().optional(),
  help: z.string().optional(),
  placeholder: z.string().optional(),
  value: z.string().optional(),
  value_cut: z.boolean().optional(),
  /** The value as it is worded for a person, such as "50%". */
  value_text: z.string().optional(),
  /** What the app's own code calls it. */
  identifier: z.string().optional(),
  /** The range of a slider, spin button or progress bar. */
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  /** The number that a spin button has taken, while its `value` is the text that it shows. */
  number: z.number().optional(),
  /** The number of characters in a secure field, which has no `value`. */
  length: z.int().optional(),
  /** The text of the element that labels this one. */
  label: z.string().optional(),
  states: z.array(z.enum(NODE_STATES)),
  frame: rect.optional(),
  /** For a node that is a whole window: that window's id. */
  window: z.string().optional(),
  unread: z.int().positive().optional(),
  /** Visible spreadsheet cells that were omitted because they are empty. */
  empty_cells: z.int().positive().optional(),
});

const check = z.object({
  name: z.string(),
  ok: z.boolean(),
  required: z.boolean(),
  detail: z.string(),
  fix: z.string().optional(),
  code: z.enum(ERROR_CODES).optional(),
});

const modifiers = z.array(z.enum(['cmd', 'ctrl', 'alt', 'shift', 'fn', 'super']));
const chord = z.object({ modifiers, key: z.string().min(1) });

const word = z.object({ text: z.string(), frame: rect });
const phrase = word.extend({ confidence: z.number(), words: z.array(word).optional() });

const aboutApp = z.object({ app: process });
const atPoint = aboutApp.extend({ at: point });
const offset = z.int().nonnegative();
/** Further processes whose windows count as the app's. */
const others = z.array(process).optional();
/** `data` is base64, and ends at the offset `end`. */
const stream = z.object({ data: z.string(), end: offset });
export const STREAMS = ['stdout', 'stderr'] as const;
const sent = z.object({ method: z.string() });
/** Empty if it has ended, but the system does not say how. */
const exit = z.object({ code: z.int().optional(), signal: z.string().optional() });
/** `sender` is the path of the binary whose code logged it. */
const systemLogEntry = z.object({ level: z.string(), message: z.string(), subsystem: z.string(), sender: z.string() });
const crashReport = z.object({
  exception: z.string().optional(),
  signal: z.string().optional(),
  reasons: z.array(z.string()),
  frames: z.array(z.string()),
  path: z.string(),
});

export const METHODS = {
  hello: {
    params: z.object({ protocol: z.int(), newest: z.int().optional() }),
    result: z.object({ protocol: z.int(), platform: z.enum(['linux', 'macos']) }),
  },
  check: {
    params: z.object({ thorough: z.boolean(), prompt: z.boolean().optional() }),
    result: z.object({ checks: z.array(check) }),
  },
  apps: { params: nothing, result: z.object({ apps: z.array(app) }) },
  owners: {
    params: nothing,
    /** The processes that show a window, front to back, each with its ancestors' pids. */
    result: z.object({ owners: z.array(process.extend({ ancestors: z.array(z.int()) })) }),
  },
  version: { params: aboutApp, result: z.object({ version: z.string().optional(), stale: z.boolean().optional() }) },
  process: { params: aboutApp, result: z.object({ state: z.enum(['running', 'stopped', 'exited']) }) },
  /** It has no work pending, and no timer that is due within that time. */
  quiet: { params: aboutApp.extend({ within_ms: duration }), result: z.object({ quiet: z.boolean() }) },
  launch: {
    params: z.object({
      target: z.string().min(1),
      args: z.array(z.string()),
      env: z.record(z.string(), z.string()).optional(),
      cwd: z.string().optional(),
      /** The system is not to restore the app's windows. */
      fresh: z.boolean().optional(),
      /** Only for a helper that has the method `sandbox`. */
      sandbox: z.boolean().optional(),
    }),
    /** `advice` is a next step, should the app not start. */
    result: z.object({ launch: z.string(), id: z.string(), advice: z.string().optional() }),
  },
  sandbox: {
    params: z.object({
      launch: z.string(),
      fault: z.enum(['read_only', 'disk_full', 'kill']).optional(),
      /** From the home folder. Without it, the fault is in all of that. */
      folder: z.string().optional(),
    }),
    /** Since the last call. A path is from the home folder, unless it was denied for lying outside. */
    result: z.object({
      writes: z.array(z.object({ path: z.string(), outcome: z.enum(['written', 'failed', 'denied']) })),
    }),
  },
  launched: {
    params: z.object({ launch: z.string() }),
    result: z.object({
      pids: z.array(z.int()),
      exit: exit.optional(),
      stderr: z.string(),
    }),
  },
  output: {
    params: z.object({ launch: z.string(), stdout: offset, stderr: offset, system: offset.optional() }),
    result: z.object({
      stdout: stream,
      stderr: stream,
      system: z.object({ entries: z.array(systemLogEntry), end: offset, gap: z.string().optional() }).optional(),
      /** With `crash`, only from a system that writes crash reports. */
      exit: exit.optional(),
      crash: crashReport.optional(),
    }),
  },
  /** With `force`, `terminate` sends SIGTERM, which an app may handle, in place of SIGKILL. */
  quit: { params: aboutApp.extend({ force: z.boolean(), terminate: z.boolean().optional() }), result: nothing },
  front: { params: aboutApp, result: z.object({ front: z.boolean(), keyboard_idle_ms: z.number() }) },
  activate: { params: aboutApp.extend({ window: z.string().optional() }), result: nothing },
  resize: {
    params: aboutApp.extend({ window: z.string(), width: z.int().positive(), height: z.int().positive() }),
    result: sent,
  },
  tree: {
    params: aboutApp.extend({ budget_ms: duration, thorough: z.boolean() }),
    result: z.object({
      windows: z.array(window),
      nodes: z.array(node),
      truncated: z.boolean(),
      /** The app repainted during the read, so the tree may be inconsistent. */
      disturbed: z.boolean(),
      toolkit: z.string().optional(),
      /** It shows no window here, and may have one on another Space. */
      elsewhere: z.boolean().optional(),
    }),
  },
  rows: {
    params: aboutApp.extend({ handle: z.string(), limit: offset, budget_ms: duration }),
    /** The texts of a table's first rows, in view or not, and the index of the first that is in view. */
    result: z.object({ rows: z.array(z.array(z.string())), total: offset, first_visible: offset }),
  },
  dump: {
    params: aboutApp,
    result: z.object({
      nodes: z.array(node.extend({ actions: z.array(z.string()).optional() })),
      truncated: z.boolean(),
    }),
  },
  element_at: {
    params: atPoint.extend({ within: z.string() }),
    result: z.object({ handles: z.array(z.string()) }),
  },
  perform: {
    params: aboutApp.extend({
      handle: z.string(),
      action: z.enum(['press', 'reveal', 'cancel', 'increment', 'decrement']),
    }),
    result: sent,
  },
  click: {
    params: atPoint.extend({
      window: z.string().optional(),
      button: z.enum(['left', 'right', 'middle']),
      count: z.int().min(1).max(3),
      hold_ms: duration,
      modifiers: modifiers.optional(),
    }),
    result: sent,
  },
  move: { params: atPoint, result: sent },
  drag: { params: atPoint.extend({ to: point, duration_ms: duration, hold_ms: duration.optional() }), result: sent },
  scroll: {
    params: atPoint.extend({ direction: z.enum(['up', 'down', 'left', 'right']), amount: z.int().min(1).max(100) }),
    result: sent,
  },
  keys: { params: aboutApp.extend({ chords: z.array(chord).min(1) }), result: sent },
  type: {
    params: aboutApp.extend({
      text: z
        .string()
        .min(1)
        .max(MAX_TYPED_TEXT_LENGTH * 2),
    }),
    result: sent,
  },
  clipboard: {
    params: z.object({ since: z.string().optional() }),
    result: z.object({ version: z.string(), text: z.string().optional() }),
  },
  release: { params: nothing, result: nothing },
  settle: {
    params: aboutApp.extend({ quiet_ms: duration, first_ms: duration, limit_ms: duration }),
    result: z.object({ settled: z.boolean(), changed: z.boolean() }),
  },
  capture: {
    params: z.object({ app: process.optional(), others, region: rect.optional() }),
    result: z.object({ png: z.string(), frame: rect, width: z.int(), height: z.int(), covered: z.boolean() }),
  },
  recognize: {
    /** Hints: the only `region` of interest, that it is a line or two, and a Unicode `script` to read beside Latin. */
    params: aboutApp.extend({
      others,
      region: rect.optional(),
      is_label: z.boolean().optional(),
      script: z.string().optional(),
    }),
    /** Without `scripts`, only its reading of Latin is relied on. */
    result: z.object({ lines: z.array(phrase), scripts: z.array(z.string()).optional() }),
  },
} as const;

export type Method = keyof typeof METHODS;
export type Params<M extends Method> = z.infer<(typeof METHODS)[M]['params']>;
export type Result<M extends Method> = z.infer<(typeof METHODS)[M]['result']>;

export type ProcessRef = z.infer<typeof process>;
export type App = z.infer<typeof app>;
export type RawWindow = z.infer<typeof window>;
export type RawNode = z.infer<typeof node>;
export type DumpedNode = Result<'dump'>['nodes'][number];
export type NodeState = (typeof NODE_STATES)[number];
export type HealthCheck = z.infer<typeof check>;

/** Methods with side effects. If the response is lost, their outcome is unknown. */
export const EFFECTS: ReadonlySet<Method> = new Set([
  'launch',
  'quit',
  'resize',
  'perform',
  'click',
  'move',
  'drag',
  'scroll',
  'keys',
  'type',
]);
