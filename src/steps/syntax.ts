// What every step that people write has in common, be it an action or an assertion.
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { MAX_TYPED_TEXT_LENGTH } from '../drivers/desktop/protocol/methods.js';
import { MAX_DESCRIPTION_LENGTH } from '../locator/grammar.js';
import { ArgusError } from '../system/errors.js';
import { asText, yesOrNo } from '../system/lenient.js';

export type Platform = 'screen' | 'web' | 'terminal';
export type Path = (string | number)[];

const PLATFORM_WORDS = { screen: 'a desktop app', web: 'the web', terminal: 'a terminal program' };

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

export interface StepKind<Meaning, Shape extends z.ZodRawShape = z.ZodRawShape> {
  about: string;
  on: readonly Platform[];
  /** The field that `click: Save` gives. */
  short?: string;
  fields: Shape;
  make(given: z.output<z.ZodObject<Shape>>, platform: Platform): Meaning;
}

export const kindsOf =
  <Meaning>() =>
  <Shape extends z.ZodRawShape>(kind: StepKind<Meaning, Shape>): StepKind<Meaning> =>
    kind as StepKind<Meaning>;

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
export function parseFields<Shape extends z.ZodRawShape>(shape: Shape, value: unknown): z.output<z.ZodObject<Shape>> {
  const given = isMapping(value)
    ? Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null))
    : value;
  const unknown = isMapping(value) && Object.keys(value).find((key) => !Object.hasOwn(shape, key));
  if (typeof unknown === 'string') throw unknownKey(unknown, Object.keys(shape));
  const parsed = z.object(shape).safeParse(given, { error: complaintAbout });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  throw new Malformed(message, path as Path);
}

function complaintAbout(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  if (issue.code !== 'invalid_type') return undefined;
  const words: Record<string, string> = {
    string: 'must be text. Put it in quotes if it holds ": " or begins with [ or {',
    array: 'must be a list',
    object: 'must be keys with values',
  };
  return words[issue.expected];
}

export function unknownKey(key: string, known: string[], what = 'key'): Malformed {
  const meant = closest(key, known);
  const help = meant ? `Did you mean ${meant}?` : known.length > 0 ? `There are ${known.join(', ')}` : 'Give only true';
  return new Malformed(`there is no such ${what}. ${help}`, [key]);
}

/** The name that a word is a slip for, if any. */
export function closest(word: string, names: string[]): string | undefined {
  const [best] = names.toSorted((a, b) => distance(word, a) - distance(word, b));
  return best && distance(word, best) <= Math.max(2, best.length / 3) ? best : undefined;
}

export function parseKind<Meaning>(kind: StepKind<Meaning>, value: unknown, platform: Platform): Meaning {
  if (!kind.on.includes(platform)) throw new Malformed(`is not for ${PLATFORM_WORDS[platform]}`);
  const isBare = !kind.short && (value === null || yesOrNo.safeParse(value).data === true);
  const given = isBare ? {} : kind.short && !isMapping(value) ? { [kind.short]: value } : value;
  if (!isMapping(given)) throw new Malformed(`takes ${Object.keys(kind.fields).join(', ') || 'only true'}`);
  try {
    return kind.make(parseFields(kind.fields, given), platform);
  } catch (error) {
    throw error instanceof ArgusError ? new Malformed(`${error.message} ${error.next}`) : error;
  }
}
