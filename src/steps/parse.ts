// Reads written steps, and says where one is wrong.
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import type { Capabilities } from '../drivers/capabilities.js';
import { ArgusError } from '../system/errors.js';
import { yesOrNo } from '../system/lenient.js';
import type { Fields, StepType, StepTypes } from './syntax.js';

export type Path = (string | number)[];

/** Something wrong with a written value, and where in it. */
export class Malformed extends Error {
  constructor(
    message: string,
    readonly path: Path = [],
  ) {
    super(message);
  }
}

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Throws `Malformed` for the first problem. A misspelt key comes first, as it explains a missing one. */
export function parseFields<Shape extends z.ZodRawShape>(shape: Shape, value: unknown): Fields<Shape> {
  const given = isMapping(value)
    ? Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null))
    : value;
  const unknown = isMapping(value) && Object.keys(value).find((key) => !Object.hasOwn(shape, key));
  if (typeof unknown === 'string') throw unknownKey(unknown, Object.keys(shape));
  const parsed = z.object(shape).safeParse(given, { error: messageFor });
  if (parsed.success) return parsed.data as Fields<Shape>;
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  throw new Malformed(message, path as Path);
}

function messageFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  if (issue.code !== 'invalid_type') return undefined;
  const messages: Record<string, string> = {
    string: 'must be text. Put it in quotes if it holds ": " or begins with [ or {',
    array: 'must be a list',
    object: 'must be keys with values',
  };
  return messages[issue.expected];
}

export function unknownKey(key: string, known: string[], what = 'key'): Malformed {
  const meant = closest(key, known);
  const help = meant ? `Did you mean ${meant}?` : known.length > 0 ? `There are ${known.join(', ')}` : 'Give only true';
  return new Malformed(`there is no such ${what}. ${help}`, [key]);
}

/** The name that a word is a misspelling of, if any. */
export function closest(word: string, names: string[]): string | undefined {
  const [best] = names.toSorted((a, b) => distance(word, a) - distance(word, b));
  return best && distance(word, best) <= Math.max(2, best.length / 3) ? best : undefined;
}

/** A step is one name with its value. Throws `Malformed`, with a path from the step down. */
export function parseStep<Step>(types: StepTypes, step: unknown, supports: Capabilities): Step {
  const [[name, value] = [], other] = isMapping(step) ? Object.entries(step) : [];
  if (name === undefined) throw new Malformed('a step is a name with a value, such as click: Save');
  if (!Object.hasOwn(types, name)) throw unknownKey(name, Object.keys(types), 'step');
  if (other)
    throw new Malformed(`a step has one name. Indent this under ${name}, or make it a step of its own`, [other[0]]);
  try {
    return parseValue(types[name] as StepType, value, supports) as Step;
  } catch (error) {
    if (error instanceof ArgusError) throw new Malformed(`${error.message} ${error.next}`, [name]);
    throw error instanceof Malformed ? new Malformed(error.message, [name, ...error.path]) : error;
  }
}

function parseValue(type: StepType, value: unknown, supports: Capabilities): object {
  if (!type.isSupported(supports)) throw new Malformed(`is not for ${supports.noun}`);
  const isBare = !type.short && (value === null || yesOrNo.safeParse(value).data === true);
  const given = isBare ? {} : type.short && !isMapping(value) ? { [type.short]: value } : value;
  if (!isMapping(given)) throw new Malformed(`takes ${Object.keys(type.fields).join(', ') || 'only true'}`);
  const fields = parseFields(type.fields, given);
  return { kind: type.kind, ...(type.fromFields?.(fields, supports) ?? fields) };
}
