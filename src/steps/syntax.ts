// How a step, be it an action or an assertion, is written in YAML or JSON.
import { z } from 'zod';
import type { Capabilities } from '../drivers/capabilities.js';
import { MAX_DESCRIPTION_LENGTH } from '../locator/grammar.js';
import { asText } from '../system/lenient.js';
import { MAX_TYPED_TEXT_LENGTH } from '../tree/text.js';

export const SCENARIO_VERSION = 2;

export const typedText = z
  .string()
  .refine(
    (text) => text.length <= MAX_TYPED_TEXT_LENGTH * 2 && [...text].length <= MAX_TYPED_TEXT_LENGTH,
    `must be at most ${MAX_TYPED_TEXT_LENGTH} characters`,
  )
  .refine(
    (text) => !/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(text),
    'must hold no control character but tab and line break, and no lone surrogate',
  );
export const phrase = asText(z.string().trim().min(1, 'must not be empty').max(MAX_DESCRIPTION_LENGTH));

/** `Text-Visible`, `textVisible` and `TEXT_VISIBLE` are all `text_visible`. */
export const plainKey = (key: string): string =>
  key
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z][a-z])|[-\s]+/g, '_')
    .toLowerCase();

export type Fields<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export interface StepSyntax<Shape extends z.ZodRawShape = z.ZodRawShape, Data = object> {
  /** As it is written, where that differs from its key in the table. */
  name?: string;
  /** For the reference page and for editors. */
  about: string;
  /** The field that the short form, as in `click: Save`, sets. */
  short?: string;
  fields: Shape;
  /** Checks what the schema cannot, and converts the fields to the stored form. By default they are stored as they are. */
  fromFields?(fields: Fields<Shape>, supports: Capabilities): Data;
  /** The reverse, for writing a file. */
  toFields?(data: NoInfer<Data>, supports: Capabilities): object;
}

export interface StepType extends StepSyntax {
  kind: string;
  isSupported(supports: Capabilities): boolean;
}

/** By the names that people write. */
export type StepTypes = Record<string, StepType>;

/** The union of a table's steps, each with its key as its `kind`. */
export type StepsOf<Table> = {
  [Kind in keyof Table]: Table[Kind] extends { fromFields?(...args: never[]): infer Data }
    ? { kind: Kind } & Data
    : never;
}[keyof Table];

/** The step in its shortest written form, without the fields that have their default. */
export function writeStep(type: StepSyntax, step: { kind: string }, supports: Capabilities): object {
  const all: Record<string, unknown> = { ...(type.toFields?.(step, supports) ?? step) };
  const given = Object.entries(type.fields).flatMap(([key, schema]) =>
    all[key] === undefined || all[key] === z.safeParse(schema, undefined).data ? [] : [[key, all[key]]],
  );
  const [first, second] = given;
  const isShort = first && !second && first[0] === type.short;
  return { [type.name ?? step.kind]: isShort ? first[1] : first ? Object.fromEntries(given) : true };
}
