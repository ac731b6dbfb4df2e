// Values as people and models give them: a number where text is meant, "yes" for true, any letter case.
import { z } from 'zod';

const from = <Schema extends z.ZodType>(
  convert: (text: string) => unknown,
  schema: Schema,
): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => (typeof value === 'string' ? convert(value.trim()) : value), schema);

/** An enum that takes its values in any letter case. */
export function choice<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return from((text) => text.toLowerCase(), z.enum(values));
}

export const yesOrNo = from(
  (text) => (/^(?:true|yes|on)$/i.test(text) ? true : /^(?:false|no|off)$/i.test(text) ? false : text),
  z.boolean('must be true or false'),
);

const numeric = (text: string): unknown => (/^[-+]?\d*\.?\d+$/.test(text) ? Number(text) : text);
export const whole = (least: number, most: number): z.ZodType<number> =>
  from(numeric, z.int('must be a whole number').min(least).max(most));
export const decimal = (least: number, most: number): z.ZodType<number> =>
  from(numeric, z.number('must be a number').min(least).max(most));

/** One item stands for a list of one. */
export const listOf = <Item extends z.ZodType>(item: Item, most: number, least = 1): z.ZodType<z.output<Item>[]> =>
  z.preprocess(
    (value) => (value === undefined || Array.isArray(value) ? value : [value]),
    z.array(item).min(least).max(most),
  );

export const asText = (schema: z.ZodString): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value), schema);
