import type { LaunchCommand } from '../../../actions/shared/launch-command.js';
import { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { quote } from '../../../tree/text.js';
import { wasKilled } from '../../exit.js';
import type { Helper } from '../helper/helper.js';
import type { App, Result } from '../protocol/methods.js';
import { nameWithPid } from './match.js';

// macOS takes a few seconds to write a crash report.
const STATUS_WAIT_MS = { linux: 700, macos: 4000 };
const STATUS_TIMEOUT_MS = 5000;

/** An app that Argus has dealt with. */
export interface KnownApp extends App {
  /** The helper's token for the launch, if Argus created this process. */
  launch?: string;
  /** What it was launched with. */
  command?: LaunchCommand;
  /** The command started it and ended, so the launch's exit status is not this process's. */
  hasLauncher?: boolean;
}

export type ExitStatus = Pick<Result<'launched'>, 'exit' | 'stderr'> & Pick<KnownApp, 'hasLauncher'>;

/** How an app ended and what it last printed. Both are known only for an app that Argus launched. */
export async function exitStatusOf(helper: Helper, app: KnownApp, hasExited: boolean): Promise<ExitStatus> {
  const { launch, hasLauncher } = app;
  let status: ExitStatus = { stderr: '' };
  if (!launch) return status;
  await Deadline.within(STATUS_TIMEOUT_MS, async (deadline) =>
    // The status is written a moment after the process ends.
    deadline.poll(hasExited ? STATUS_WAIT_MS[await helper.platform(deadline)] : 0, 10, async () => {
      const { exit, stderr } = await helper.call('launched', { launch }, deadline);
      status = hasLauncher ? { stderr, hasLauncher } : { exit, stderr };
      return exit;
    }),
  ).catch(() => {});
  return status;
}

export function endingOf({ exit, hasLauncher }: ExitStatus): string {
  if (exit?.signal) return `${wasKilled(exit.signal) ? 'was killed by' : 'crashed with'} ${exit.signal}`;
  if (exit && exit.code === undefined) return 'has exited (macOS did not say how)';
  return exit
    ? `exited with code ${exit.code}`
    : `has exited (${hasLauncher ? 'a launcher started it' : 'Argus did not launch it'}, so a crash and a quit look the same)`;
}

export const stderrNote = ({ stderr, exit }: ExitStatus): string =>
  stderr && exit?.code !== 0 ? ` Its stderr ends: ${quote(stderr)}` : '';

/** Adds to a helper's bare "exited" or "not responding" which app it was, and all that is known of why. */
export async function explainFailure(helper: Helper, app: KnownApp, error: ArgusError): Promise<ArgusError> {
  const hasExited = error.code === 'app_exited';
  const status = await exitStatusOf(helper, app, hasExited);
  const data = {
    ...error.data,
    exit_code: status.exit?.code,
    exit_signal: status.exit?.signal,
    stderr_tail: status.stderr || undefined,
  };
  if (!hasExited) {
    return new ArgusError(
      error.code,
      `${nameWithPid(app)} is not responding. ${error.message}${stderrNote(status)}`,
      error.next,
      data,
    );
  }
  const next = 'If that was not meant to happen, record a bug. screen_launch starts it again, and the session goes on.';
  return new ArgusError(error.code, `${nameWithPid(app)} ${endingOf(status)}.${stderrNote(status)}`, next, data);
}
