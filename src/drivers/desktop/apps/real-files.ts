// A private desktop has its own home folder, but still opens the user's files by their paths.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import type { LaunchCommand } from '../../../actions/shared/launch-command.js';
import { PATH_PREFIX, scriptAmong } from '../../../system/argument-files.js';

/** Whether a text is a path that leads out of the private home folder. */
export function isRealPath(text: string, home: string, cwd = process.cwd()): boolean {
  const given = text.trim().replace(PATH_PREFIX, '');
  const path = resolve(cwd, given);
  const exists = given !== '' && existsSync(path);
  if (!exists && !isAbsolute(given)) return false;
  return relative(home, exists ? realpathSync(path) : path).startsWith('..');
}

export function opensRealFiles({ target, args, cwd }: LaunchCommand, home: string): boolean {
  const program = scriptAmong(target, args);
  return args.some((arg, index) => index !== program && isRealPath(arg, home, cwd));
}
