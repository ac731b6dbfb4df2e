import { readlinkSync } from 'node:fs';
import type { ProcessRef, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { statOf } from '../../system/proc.js';
import { SLOWDOWN } from '../../system/slowdown.js';

const REPLY_TIMEOUT_MS = 5000 * SLOWDOWN;

export function processState(app: ProcessRef): Result<'process'>['state'] {
  const stat = statOf(app.pid);
  if (stat?.started !== app.started) return 'exited';
  return stat.state === 'T' ? 'stopped' : 'running';
}

/** Running, runnable, or waiting for the disk. */
export const isWorking = (app: ProcessRef): boolean => ['R', 'D'].includes(statOf(app.pid)?.state ?? '');

export function requireRunning(app: ProcessRef): void {
  const state = processState(app);
  if (state === 'exited') throw new ArgusError('app_exited', 'The app has exited.', 'Launch it again.');
  if (state === 'stopped') {
    throw new ArgusError(
      'app_not_responding',
      'The process is stopped (state T), as by SIGSTOP or a debugger.',
      `Continue it with \`kill -CONT ${app.pid}\`, or quit it by force.`,
    );
  }
}

/** Neither X nor D-Bus reports that an app has hung, so this uses a timeout. */
export function requireResponsive(app: ProcessRef, lastReplyAt: number): void {
  requireRunning(app);
  if (performance.now() - lastReplyAt < REPLY_TIMEOUT_MS) return;
  throw new ArgusError(
    'app_not_responding',
    `It has not answered for ${REPLY_TIMEOUT_MS / 1000} s.`,
    'Observe again in a moment. If it stays hung, record that as a bug and quit it by force.',
  );
}

/** Nearest first. */
export function ancestorsOf(pid: number): number[] {
  const parent = statOf(pid)?.parent ?? 0;
  return parent > 0 ? [parent, ...ancestorsOf(parent)] : [];
}

export function executableOf(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, '');
  } catch {
    return undefined;
  }
}
