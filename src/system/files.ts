// File I/O with actionable error messages.

import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ArgusError, messageOf } from './errors.js';

/** Removes the partial file if the disk is full. */
export function writeOrRemove(path: string, content: string | Buffer, flag = 'w'): void {
  try {
    writeFileSync(path, content, { mode: 0o600, flag });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOSPC') rmSync(path, { force: true });
    throw error;
  }
}

/** Creates a folder that only its owner can enter and that git ignores. */
export function makePrivateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), '*\n', { mode: 0o600 });
  return folder;
}

/** Writes and renames, so that a failure leaves the old file intact. */
export function replaceFile(path: string, content: string, mode?: number): void {
  writeFileSync(`${path}.${process.pid}`, content, { mode });
  renameSync(`${path}.${process.pid}`, path);
}

/** Checks the size before reading, because the whole file is loaded into memory. */
export function readBounded(path: string, maxMegabytes: number): Buffer {
  const stats = statSync(path);
  if (stats.isFile() && stats.size <= maxMegabytes * 1e6) return readFileSync(path);
  throw new ArgusError(
    'invalid_argument',
    stats.isFile() ? `${path} is larger than the limit of ${maxMegabytes} MB.` : `${path} is not a file.`,
    'Check that it is the right file. It was not changed.',
  );
}

/** Strips the byte order mark that some editors write. */
export const readText = (path: string, maxMegabytes: number): string =>
  new TextDecoder().decode(readBounded(path, maxMegabytes));

/** Turns I/O errors into `storage_failed`. `elsewhere` tells the user how to choose another location. */
export function withStorageErrors<T>(
  what: string,
  work: () => T,
  elsewhere = 'set ARGUS_OUTPUT_DIR to a folder that you can write',
): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ArgusError) throw error;
    const isDamaged = error instanceof SyntaxError || /not a database|malformed/.test(messageOf(error));
    throw new ArgusError(
      'storage_failed',
      `${what}: ${messageOf(error)}.`,
      isDamaged
        ? `It was not changed. Restore it from a backup, move it aside, or ${elsewhere}.`
        : `Free some space, or ${elsewhere}.`,
    );
  }
}
