// Reads a file that an app wrote, but only where a person has allowed it.
import { closeSync, constants, existsSync, fstatSync, lstatSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { quote } from '../tree/text.js';
import { copyOf } from './argument-files.js';
import { ArgusError } from './errors.js';
import { isUnder } from './file-roots.js';

const MAX_BYTES = 16_000_000;

export interface FileAccess {
  roots: string[];
  /** What `~` means. */
  home: string;
  /** The app works on a sandbox's copies, which then stand for the files. */
  hasCopies?: boolean;
}

export type AppFile = { exists: false } | { exists: true; read(): Buffer | { problem: string } };

/** With every link followed, even if its end does not exist yet. Undefined for a link that leads nowhere. */
function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOTDIR' && (code !== 'ENOENT' || lstatSync(path, { throwIfNoEntry: false }))) return undefined;
    const parent = dirname(path) === path ? undefined : realPathOf(dirname(path));
    return parent && join(parent, basename(path));
  }
}

/** Throws the same error for every path that is not allowed, so that it says nothing about what exists there. */
export function appFile(path: string, { roots, home, hasCopies }: FileAccess): AppFile {
  const given = /^~(?:\/|$)/.test(path) ? join(home, path.slice(1)) : resolve(path);
  const whole = hasCopies && existsSync(copyOf(given, home)) ? copyOf(given, home) : given;
  const real = path.split(/[\\/]/).includes('..') ? undefined : realPathOf(whole);
  if (!real || !roots.some((root) => isUnder(realPathOf(root), real))) {
    throw new ArgusError(
      'permission_denied',
      `${quote(path)} is not under an approved folder (${roots.join(', ') || 'there is none'}), or leaves it by a link or "..".`,
      'A person can list folders in ARGUS_FILE_ROOTS, as a JSON array.',
    );
  }
  try {
    lstatSync(real);
  } catch {
    return { exists: false };
  }
  return { exists: true, read: () => contentOf(real) };
}

function contentOf(real: string): Buffer | { problem: string } {
  let file: number | undefined;
  try {
    // It may have become a link since, and a named pipe would block.
    file = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const facts = fstatSync(file);
    if (!facts.isFile()) return { problem: 'is not a regular file' };
    return facts.size > MAX_BYTES ? { problem: `is over ${MAX_BYTES / 1_000_000} MB` } : readFileSync(file);
  } catch (error) {
    return { problem: `cannot be read (${(error as NodeJS.ErrnoException).code})` };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
