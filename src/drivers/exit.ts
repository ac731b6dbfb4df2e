import { constants } from 'node:os';
import { ArgusError, hasCode } from '../system/errors.js';

export interface Exit {
  code?: number;
  signal?: string;
}

/** A process that someone else ended has not crashed. */
export const wasKilled = (signal: string): boolean => /^SIG(?:KILL|TERM|INT|HUP)$/.test(signal);

export function isCrash(error: unknown): boolean {
  if (!hasCode(error, 'app_exited')) return false;
  const { exit_signal, exit_code } = error.data;
  return exit_signal ? !wasKilled(String(exit_signal)) : !!exit_code;
}

export const describeExit = ({ code, signal }: Exit): string =>
  signal ? `ended with ${signal}` : `exited with code ${code}`;

/** As a shell reports it: 130 after Ctrl-C. */
export const shellCodeOf = ({ code, signal }: Exit): number | undefined =>
  signal ? 128 + constants.signals[signal as NodeJS.Signals] : code;

export function requireRunning(exit: Exit | undefined): void {
  if (!exit) return;
  const data = { exit_code: exit.code, exit_signal: exit.signal };
  throw new ArgusError('app_exited', `The program has ${describeExit(exit)}.`, 'relaunch starts it again.', data);
}
