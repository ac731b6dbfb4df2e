// A private desktop has its own home folder, but still opens the user's files by their paths.
import { existsSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve } from 'node:path';
import type { LaunchCommand } from '../../../actions/shared/launch-command.js';

// Their first argument is the program, not a document.
const INTERPRETER = /^(?:python|node|java|gjs|ruby|perl|wish|electron|(?:ba|da|z)?sh)[\d.]*$/;

/** Whether a text is a path that leads out of the private home folder. */
export function isRealPath(text: string, home: string, cwd = process.cwd()): boolean {
  const given = text.trim().replace(/^(?:--?[\w-]+=)?(?:file:\/\/)?/, '');
  const path = resolve(cwd, given);
  const exists = given !== '' && existsSync(path);
  if (!exists && !isAbsolute(given)) return false;
  return relative(home, exists ? realpathSync(path) : path).startsWith('..');
}

export function opensRealFiles({ target, args, cwd }: LaunchCommand, home: string): boolean {
  const program = INTERPRETER.test(basename(target)) ? args.findIndex((arg) => !arg.startsWith('-')) : -1;
  return args.some((arg, index) => index !== program && isRealPath(arg, home, cwd));
}
