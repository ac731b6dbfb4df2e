import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { quote } from '../tree/text.js';
import { ArgusError } from './errors.js';

const realPathOf = (path: string): string | undefined => (existsSync(path) ? realpathSync(path) : undefined);

export function isUnder(root: string | undefined, path: string): boolean {
  const rest = root && relative(root, path);
  return rest !== undefined && rest.split(sep)[0] !== '..' && !isAbsolute(rest);
}

/** The real path of a file that lies under an approved root. Links are followed first, so none leads out. */
export function approvedFile(path: string, { fileRoots }: { fileRoots: string[] }): string {
  if (!isAbsolute(path))
    throw new ArgusError('invalid_argument', `${quote(path)} is not an absolute path.`, 'Give the whole path.');
  const real = realPathOf(path);
  const holds = (root: string | undefined): boolean => isUnder(root, real ?? path);
  if (!fileRoots.map(realPathOf).some(holds) && (real || !fileRoots.some(holds))) {
    throw new ArgusError(
      'permission_denied',
      `${quote(path)} is not under an approved folder (${fileRoots.join(', ') || 'there is none'}).`,
      'A person can list folders in ARGUS_FILE_ROOTS, as a JSON array.',
    );
  }
  if (!real || !statSync(real).isFile())
    throw new ArgusError('invalid_argument', `There is no file ${quote(path)}.`, 'Check the path.');
  return real;
}
