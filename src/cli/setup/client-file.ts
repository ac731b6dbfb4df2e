// Adds Argus's entry to a client's configuration without changing the rest of the text.

import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { isMapping } from '../../steps/parse.js';
import { ArgusError } from '../../system/errors.js';
import { readBounded, withStorageErrors } from '../../system/files.js';
import type { Client } from './clients.js';
import { type Choices, ENTRY_NAME, entryFor, existingEntry } from './entry.js';
import { rewrite } from './foreign-file.js';
import { json } from './json.js';
import { type Syntax, Unparsable } from './syntax.js';
import { toml } from './toml.js';

export const SYNTAXES: Record<Client['syntax'], Syntax> = { json, toml };
// Claude Code keeps its history in the same file.
const MAX_MB = 100;
const BYTE_ORDER_MARK = '\ufeff';
const BY_HAND = 'leave out --write and paste the entry in yourself';

type Mapping = Record<string, unknown>;

/** A file that holds only the entry. */
export const entryAsText = (client: Client, choices: Choices): string =>
  SYNTAXES[client.syntax].set('', [client.section, ENTRY_NAME], entryFor(client, choices));

export function writeEntry(client: Client, choices: Choices): { isChanged: boolean; backup?: string } {
  const file = client.file();
  const bytes = withStorageErrors(
    `${file} cannot be read`,
    () => (existsSync(file) ? readBounded(file, MAX_MB) : Buffer.of()),
    BY_HAND,
  );
  if (!isUtf8(bytes)) throw refusal(file, 'it is not UTF-8');
  const before = bytes.toString();
  const mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const after = mark + withEntry(before.slice(mark.length), client, choices);
  if (after === before) return { isChanged: false };
  return {
    isChanged: true,
    backup: withStorageErrors(`${file} cannot be written`, () => rewrite(file, after), BY_HAND),
  };
}

function withEntry(text: string, client: Client, choices: Choices): string {
  const { section } = client;
  const syntax = SYNTAXES[client.syntax];
  const whole = parsed(text, client);
  const existing = whole[section]?.[ENTRY_NAME];
  const entry = entryFor(client, choices, existingEntry.parse(existing ?? {}));
  const changed = changes([section, ENTRY_NAME], existing, entry).reduce(
    (edited, [path, value]) => syntax.set(edited, path, value),
    text,
  );
  // A duplicate key or a table that cannot be extended would change the meaning of the edit.
  const intended = { ...whole, [section]: { ...whole[section], [ENTRY_NAME]: { ...existing, ...entry } } };
  if (readsAs(syntax, changed, intended)) return changed;
  throw refusal(
    client.file(),
    `the entry cannot be added to ${section} because it is defined twice or as an inline table`,
  );
}

function parsed(text: string, client: Client): Record<string, Record<string, Mapping | undefined> | undefined> {
  const syntax = SYNTAXES[client.syntax];
  const shape = z.object({ [client.section]: z.object({ [ENTRY_NAME]: existingEntry.optional() }).optional() });
  try {
    const whole = syntax.parse(text);
    const [issue] = shape.safeParse(whole).error?.issues ?? [];
    if (issue) throw refusal(client.file(), `${issue.path.join('.') || 'the top level'}: ${issue.message}`);
    return whole as ReturnType<typeof parsed>;
  } catch (error) {
    throw error instanceof Unparsable ? refusal(`${client.file()}:${error.line}`, `it is not ${syntax.name}`) : error;
  }
}

/** The smallest edits, because replacing a value loses the comments inside it. */
function changes(path: string[], present: unknown, wanted: unknown): [string[], unknown][] {
  if (isMapping(present) && isMapping(wanted))
    return Object.entries(wanted).flatMap(([key, value]) => changes([...path, key], present[key], value));
  return isDeepStrictEqual(present, wanted) ? [] : [[path, wanted]];
}

function readsAs(syntax: Syntax, text: string, intended: unknown): boolean {
  try {
    return isDeepStrictEqual(structuredClone(syntax.parse(text)), structuredClone(intended));
  } catch (error) {
    if (error instanceof Unparsable) return false;
    throw error;
  }
}

const refusal = (place: string, problem: string): ArgusError =>
  new ArgusError('invalid_argument', `${place}: ${problem}.`, `The file was not changed. Correct it, or ${BY_HAND}.`);
