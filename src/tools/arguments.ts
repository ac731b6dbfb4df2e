import { z } from 'zod';
import { clicking } from '../actions/shared/fields.js';
import { MAX_DESCRIPTION_LENGTH } from '../locator/grammar.js';
import { LAST_RUN } from '../session/resume.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import { choice } from '../system/lenient.js';
import { clip, quote } from '../tree/text.js';
import type { Tool } from './tool.js';

const MAX_PROBLEMS = 5;
const MAX_ARGUMENT_DEPTH = 12;
const MAX_FREE_FORM_LENGTH = 500_000;

export const text = (maxLength: number): z.ZodString => z.string().trim().min(1, 'must not be empty').max(maxLength);
export const description = text(MAX_DESCRIPTION_LENGTH);
export const coordinate = z.int().min(-100_000).max(100_000);

export const point = { x: coordinate, y: coordinate };
export const dragEnds = { from_x: coordinate, from_y: coordinate, to_x: coordinate, to_y: coordinate };

/** A choice where an empty string means "not given". */
export function optionalChoice<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodOptional<z.ZodType<Values[number] | undefined>> {
  return z.preprocess((value) => (value === '' ? undefined : value), choice(values).optional()).optional();
}

/** For an object whose keys are read later, or only kept. */
export const bounded = <Schema extends z.ZodType>(schema: Schema): Schema =>
  schema.refine(
    (value) => JSON.stringify(value).length <= MAX_FREE_FORM_LENGTH,
    `must be at most ${MAX_FREE_FORM_LENGTH} characters as JSON`,
  );

/** Lists an object's keys for the client. They are checked later, where a mistake does not lose the whole call. */
export const listing = (properties: Record<string, object>): z.ZodType<Record<string, unknown>> =>
  bounded(z.looseObject({})).meta({ properties });

export const STEP_LIST = { type: 'array', items: { type: 'object' } } as const;

export const path = text(4096).regex(/^[^\0]*$/, 'must not hold a NUL');
export const { button } = clicking;
export const modifiers = z.array(z.string().max(20)).max(4).optional().describe('Keys to hold, such as ["ctrl"].');
export const hold_ms = z.int().min(0).max(10_000).optional().describe('The pause before it moves. Default: 300.');
export const count = z.int().min(1).max(3).default(1).describe('2 is a double click.');
export const key = z.string().min(1).max(100);

const notes = z
  .array(text(300))
  .max(20)
  .default([])
  .transform((items) =>
    items.filter((item, index) => items.findIndex((other) => other.toLowerCase() === item.toLowerCase()) === index),
  );

/** What both start tools take. */
export const brief = {
  goals: notes.describe('What to test.'),
  constraints: notes.describe('What to leave alone.'),
  time_budget_minutes: z.int().min(0).max(240).default(0).describe('Advisory.'),
  build: text(200).optional().describe('Version or commit.'),
  max_actions: z.int().min(1).max(1_000_000).optional(),
  resume: z
    .preprocess((value) => (value === true ? LAST_RUN : value || undefined), text(100).optional())
    .optional()
    .describe(`A run id, or "${LAST_RUN}".`),
};

export const paging = {
  query: z.string().max(1000).optional().describe('Only elements holding this text, with whole values.'),
  offset: z.int().min(0).max(1_000_000).default(0).describe('Lines to skip.'),
};

// Left for the reply, so that a wait reports its own result and not the call's timeout.
const ANSWER_RESERVE_MS = 1000;

/** A wait never stretches the call's deadline. Its result states the time that it really took. */
export const cappedWaitMs = (seconds: number, deadline: Deadline): number =>
  Math.min(seconds * 1000, Math.max(deadline.remainingMs - ANSWER_RESERVE_MS, deadline.remainingMs / 2));

export function parseArguments(tool: Tool, given: unknown): Record<string, unknown> {
  if (isDeeperThan(given, MAX_ARGUMENT_DEPTH))
    throw new ArgusError(
      'invalid_argument',
      `${tool.name}: the arguments are nested over ${MAX_ARGUMENT_DEPTH} deep.`,
      'Correct the call.',
    );
  const stated = withoutNulls(given ?? {}) as Record<string, unknown>;
  const args = tool.implied ? { ...tool.implied(stated), ...stated } : stated;
  const parsed = tool.input
    .strict()
    .safeParse(args, { error: ({ input }) => (input === undefined ? 'is required' : undefined) });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, MAX_PROBLEMS).map((issue) => {
    if (issue.code === 'unrecognized_keys')
      return `there is no argument ${clip(issue.keys.map(quote).join(', '), 200)}`;
    return `${issue.path.join('.') || 'arguments'}: ${issue.message}`;
  });
  const names = Object.keys(tool.input.shape);
  throw new ArgusError(
    'invalid_argument',
    `${tool.name}: ${problems.join('; ')}.`,
    names.length > 0 ? `Correct the call. Its arguments are ${names.join(', ')}.` : 'Call it without arguments.',
  );
}

const isDeeperThan = (value: unknown, depth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((item) => isDeeperThan(item, depth - 1)));

/** Some clients send null for what they mean to leave out, at the top and inside objects. */
function withoutNulls(value: unknown, depth = 2): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item, depth - 1)]));
}
