import { basename } from 'node:path';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { quote } from '../../../tree/text.js';
import { type Apps, refOf } from './apps.js';
import { endingOf, explainFailure, type KnownApp, type LaunchCommand, stderrNote } from './exit-status.js';
import { exactMatches, isSameProcess, nameWithPid, onlyMatch } from './match.js';

const POLL_MS = 25;
const LAUNCH_TIMEOUT_MS = 15_000;
// How long a window may show before its tree does. An app that has no tree costs this once.
const TREE_WAIT_MS = 1500;

export interface Launch {
  app: KnownApp;
  /** `handed over`: the new process passed its arguments to one that was running, and left. */
  how: 'started' | 'already running' | 'handed over';
}

export async function launchApp(
  apps: Apps,
  target: string,
  args: string[],
  waitMs: number,
  deadline: Deadline,
  { evenIfRunning = false } = {},
): Promise<Launch> {
  const before = await apps.running(deadline);
  const same = exactMatches(before, target).filter(({ has_window }) => has_window);
  if (same.length > 0 && args.length === 0 && !evenIfRunning)
    return { app: apps.permitted(onlyMatch(same, target)), how: 'already running' };
  // Its arguments could be handed to the app that runs Argus.
  for (const app of same) apps.permitted(app);

  const { launch, id } = await apps.helper.call('launch', { target, args }, deadline);
  const end = performance.now() + waitMs;
  const found = await deadline.poll(waitMs, POLL_MS, async (): Promise<Launch | undefined> => {
    const shown = (await apps.running(deadline)).filter(({ has_window }) => has_window);
    const status = await apps.helper.call('launched', { launch }, deadline);
    const own = shown.find(({ pid }) => status.pids.includes(pid));
    if (own)
      return { app: { ...own, launch, command: { target, args }, aliases: [...own.aliases, target] }, how: 'started' };
    if (!status.exit) return undefined;
    if (status.exit.code !== 0) {
      const data = { exit_code: status.exit.code, exit_signal: status.exit.signal, stderr_tail: status.stderr };
      const cause = `${quote(target)} ${endingOf(status)} before it opened a window.${stderrNote(status)}`;
      throw new ArgusError(
        'app_exited',
        cause,
        'Check its arguments, or record a bug if it should have started.',
        data,
      );
    }
    const [successor, ...others] = new Set([target, id, basename(id)].flatMap((name) => exactMatches(shown, name)));
    if (!successor || others.length > 0 || status.pids.length > 0) return undefined;
    return before.some((app) => isSameProcess(app, successor))
      ? { app: successor, how: 'handed over' }
      : { app: { ...successor, command: { target, args } }, how: 'started' };
  });
  if (!found) {
    const status = await apps.helper.call('launched', { launch }, deadline);
    const isGone = status.exit && status.pids.length === 0;
    throw new ArgusError(
      isGone ? 'app_exited' : 'timeout',
      `${quote(target)} ${isGone ? endingOf(status) : 'was started'} but opened no window of its own in ${(waitMs / 1000).toFixed(1)} s.${stderrNote({ stderr: status.stderr })}`,
      'Do not launch it again yet: ask screen_is_running first.',
    );
  }
  if (found.how === 'started') apps.remember(found.app);
  await untilReadable(
    apps,
    found.app,
    Math.min(TREE_WAIT_MS * apps.helper.slowdown(), end - performance.now()),
    deadline,
  );
  return found;
}

/** Launches the app in a new process, or fails. */
export async function launchFresh(apps: Apps, { target, args }: LaunchCommand, deadline: Deadline): Promise<KnownApp> {
  const waitMs = LAUNCH_TIMEOUT_MS * apps.helper.slowdown();
  const { app, how } = await launchApp(apps, target, args, waitMs, deadline, { evenIfRunning: true });
  if (how === 'started') return app;
  const cause = `The launch went to ${nameWithPid(app)}, which was already running, so it was no fresh start.`;
  throw new ArgusError('not_actionable', cause, 'Quit that one first.');
}

async function untilReadable({ helper }: Apps, known: KnownApp, waitMs: number, deadline: Deadline): Promise<void> {
  const app = refOf(known);
  try {
    await deadline.poll(waitMs, POLL_MS, async () => {
      await helper.call('settle', { app, quiet_ms: 100, first_ms: 0, limit_ms: Math.max(0, waitMs) }, deadline);
      const { nodes } = await helper.call('tree', { app, budget_ms: 0, thorough: false }, deadline);
      return nodes.find(({ window }) => window !== undefined);
    });
  } catch (error) {
    throw hasCode(error, 'app_exited', 'app_not_responding') ? await explainFailure(helper, known, error) : error;
  }
}
