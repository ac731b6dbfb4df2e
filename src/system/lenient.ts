// Lenient schemas for input from users and models: a number for a string, "yes" for true, any letter case.
import { z } from 'zod';

const from = <Schema extends z.ZodType>(
  convert: (text: string) => unknown,
  schema: Schema,
): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => (typeof value === 'string' ? convert(value.trim()) : value), schema);

/** A case-insensitive enum. */
export function choice<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return from((text) => text.toLowerCase(), z.enum(values));
}

export const yesOrNo = from(
  (text) => (/^(?:true|yes|on)$/i.test(text) ? true : /^(?:false|no|off)$/i.test(text) ? false : text),
  z.boolean('must be true or false'),
);

const numeric = (text: string): unknown => (/^[-+]?\d*\.?\d+$/.test(text) ? Number(text) : text);
export const whole = (min: number, max: number): z.ZodType<number> =>
  from(numeric, z.int('must be a whole number').min(min).max(max));
export const decimal = (min: number, max: number): z.ZodType<number> =>
  from(numeric, z.number('must be a number').min(min).max(max));

/** Accepts a single item as a list of one. */
export const listOf = <Item extends z.ZodType>(item: Item, max: number, min = 1): z.ZodType<z.output<Item>[]> =>
  z.preprocess(
    (value) => (value === undefined || Array.isArray(value) ? value : [value]),
    z.array(item).min(min).max(max),
  );

export const asText = (schema: z.ZodString): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value), schema);
