// Saved sign-ins. The Python Argus's files are the same, without `format_version`.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ArgusError } from '../system/errors.js';
import { makePrivateFolder, readText, replaceFile, withStorageErrors } from '../system/files.js';
import { parseJson } from '../system/lines.js';
import { quote } from '../tree/text.js';

// Version 2 adds `indexedDB`. A capsule without any is still written as version 1.
const FORMAT_VERSION = 2;
const MAX_MB = 50;

const entries = z
  .record(z.string(), z.string())
  .nullish()
  .transform((stored) => stored ?? {});
const schema = z.object({
  format_version: z.int().max(FORMAT_VERSION, 'is from a newer Argus').optional(),
  url: z.url(),
  cookies: z
    .array(z.looseObject({ name: z.string(), value: z.string() }))
    .nullish()
    .transform((cookies) => cookies ?? []),
  local: entries,
  session: entries,
  indexedDB: z.array(z.unknown()).optional(),
  liveness_marker: z.string().nullish(),
});

export type Capsule = z.output<typeof schema>;

/** Also replaces "." and "..", which would escape the folder. */
export const safeName = (text: string): string => text.replace(/[^A-Za-z0-9._-]/g, '_').replace(/^\.{0,2}$/, '_');

export const siteName = (url: string): string => safeName(new URL(url).host || 'default');

export function saveCapsule(output: string, name: string, capsule: Capsule): string {
  return withStorageErrors('The capsule cannot be saved', () => {
    const root = makePrivateFolder(join(output, '.argus', 'capsules'));
    const folder = makePrivateFolder(join(root, siteName(capsule.url)));
    const path = join(folder, `${safeName(name)}.json`);
    replaceFile(
      path,
      JSON.stringify({ ...capsule, format_version: capsule.indexedDB ? FORMAT_VERSION : 1 }, undefined, 2),
      0o600,
    );
    return path;
  });
}

/** Prefers the capsule of the first of these sites that has one. Otherwise the name must be unique across sites. */
export function loadCapsule(output: string, name: string, ...preferredUrls: string[]): Capsule {
  const root = join(output, '.argus', 'capsules');
  const pathIn = (site: string): string => join(root, site, `${safeName(name)}.json`);
  const sites = (existsSync(root) ? readdirSync(root) : []).filter((site) => existsSync(pathIn(site)));
  const preferred = preferredUrls.map(siteName).find((site) => sites.includes(site));
  const [site, ...others] = preferred ? [preferred] : sites;
  if (!site)
    throw new ArgusError(
      'no_match',
      `There is no capsule ${quote(name)} in ${root}.`,
      'Sign in, then call capsule_save.',
    );
  if (others.length > 0)
    throw new ArgusError(
      'ambiguous',
      `Several sites have a capsule ${quote(name)}: ${sites.join(', ')}.`,
      'Navigate to the one you mean first.',
    );

  const text = withStorageErrors('The capsule cannot be read', () => readText(pathIn(site), MAX_MB));
  // A parser's own message would quote the file, which holds cookies.
  const parsed = schema.safeParse(parseJson(text));
  if (parsed.success) return parsed.data;
  const [{ path = [], message = '' } = {}] = parsed.error.issues;
  throw new ArgusError(
    'storage_failed',
    `The capsule ${pathIn(site)} cannot be used: ${path.length > 0 ? `${path.join('.')} ${message}` : 'it is not a JSON object'}.`,
    'It was not changed. Sign in and save it again.',
  );
}
