import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { ArgusError } from './errors.js';
export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** As a shell finds it. */
export function findProgram(name: string): string | undefined {
  const places = name.includes('/') ? [''] : (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return places.map((place) => resolve(place, name)).find(isExecutable);
}

/** Throws unless this is Linux and has them all. */
export function requirePrograms(what: string, names: string[], packages: string): void {
  const never = 'Argus never falls back to your own desktop.';
  if (process.platform !== 'linux')
    throw new ArgusError(
      'desktop_unavailable',
      `${what} needs Linux.`,
      `Reach another machine with --helper-command. ${never}`,
    );
  const missing = names.filter((name) => !findProgram(name));
  if (missing.length > 0)
    throw new ArgusError(
      'desktop_unavailable',
      `${what} needs ${missing.join(', ')}, which PATH does not have.`,
      `Run \`sudo apt-get install ${packages}\`. ${never}`,
    );
}
