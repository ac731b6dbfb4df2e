import { homedir } from 'node:os';
import { isAbsolute, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file of this package. This module lies two folders down, in the source as in the bundle. */
export const inPackage = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** A file in the folder that is Argus's own for this user. */
export const inArgusHome = (name: string): string => join(homedir(), '.argus', name);

/** The path in its plain form, unless it could lead out of the folder that it is relative to. */
export function confined(path: string): string | undefined {
  const plain = normalize(path).replace(/\/$/, '');
  return path && !isAbsolute(plain) && plain.split('/')[0] !== '..' && !plain.includes('\0') ? plain : undefined;
}

/** A client's JSON configuration goes through no shell, so nothing else would expand "~". */
export const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());
