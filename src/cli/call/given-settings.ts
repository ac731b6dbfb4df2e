// A server that is started again must not lose a guard, such as --abort-file, that only the first call gave.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { ArgusError } from '../../system/errors.js';
import { SETTINGS, type Settings } from '../settings.js';

const fileOf = (socketPath: string): string => `${socketPath}.settings`;

export function spellingsOf(name: keyof Settings): string {
  const { flag, variable } = SETTINGS[name];
  return [flag?.split(' ')[0], variable].filter(Boolean).join(' or ');
}

/** Refuses a start without a setting of the last one. Only names are stored, as a value may be a password. */
export function requireEarlierSettings(socketPath: string, given: (keyof Settings)[]): void {
  const file = fileOf(socketPath);
  const now = given.map(spellingsOf);
  const missing = existsSync(file)
    ? readFileSync(file, 'utf8')
        .split('\n')
        .filter((name) => name && !now.includes(name))
    : [];
  if (missing.length === 0) return;
  throw new ArgusError(
    'invalid_argument',
    `This session's server has ended, and it was started with ${missing.join(', and ')}.`,
    'Give that again, or end the session with `argus call --stop` to use the defaults.',
  );
}

export function storeSettings(socketPath: string, given: (keyof Settings)[]): void {
  const names = given.filter((name) => name !== 'idleTimeoutS').map(spellingsOf);
  if (names.length > 0) writeFileSync(fileOf(socketPath), names.join('\n'), { mode: 0o600 });
}

export const forgetSettings = (socketPath: string): void => rmSync(fileOf(socketPath), { force: true });
