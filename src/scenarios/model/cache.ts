// The actions that a model found for a scenario's sentences, in a file beside it that is meant to be committed.

import { existsSync } from 'node:fs';
import { z } from 'zod';
import { ArgusError } from '../../system/errors.js';
import { readText, replaceFile, withStorageErrors } from '../../system/files.js';
import { stemOf } from '../format/scenario.js';

const MAX_MB = 10;

const cache = z.object({
  format_version: z.literal(1),
  sentences: z.array(z.object({ sentence: z.string(), steps: z.array(z.unknown()) })),
});
export type Cached = z.output<typeof cache>['sentences'];

export const cacheFileOf = (scenario: string): string => `${stemOf(scenario)}.cache.json`;

export function readCache(file: string): Cached {
  if (!existsSync(file)) return [];
  try {
    return cache.parse(JSON.parse(readText(file, MAX_MB))).sentences;
  } catch {
    throw new ArgusError(
      'storage_failed',
      `${file} is damaged, over ${MAX_MB} MB, or from a newer Argus.`,
      'Restore it, or run with --update to ask the model again.',
    );
  }
}

export function writeCache(file: string, sentences: Cached): void {
  withStorageErrors(`${file} cannot be written`, () =>
    replaceFile(file, `${JSON.stringify({ format_version: 1, sentences }, undefined, 2)}\n`),
  );
}
