import type { Deadline } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import { ShellCommand } from './shell-command.js';

export const BEFORE_TIMEOUT_S = 300;

/** Throws unless the command ends with the code 0. Nothing that it started outlives it. */
export async function runBefore(line: string, deadline: Deadline): Promise<void> {
  const command = new ShellCommand(line);
  let ending: ShellCommand['ending'];
  try {
    await deadline.waitUpTo(BEFORE_TIMEOUT_S * 1000, command.ended);
    ending = command.ending;
  } finally {
    await command.stop();
  }
  if (ending?.isSuccess) return;
  throw new ArgusError(
    ending ? 'app_exited' : 'timeout',
    `The command of \`before\` ${ending?.words ?? `did not end within ${BEFORE_TIMEOUT_S} s`}. ${command.printed}\n`,
    ending ? 'Correct it: it runs in the working folder.' : 'A command that keeps running belongs in `serve`.',
  );
}
