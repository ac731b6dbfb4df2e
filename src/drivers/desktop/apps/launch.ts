import { basename } from 'node:path';
import type { LaunchCommand } from '../../../actions/shared/launch-command.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { quote } from '../../../tree/text.js';
import type { Result } from '../protocol/methods.js';
import { type Apps, refOf } from './apps.js';
import { endingOf, explainFailure, type KnownApp, stderrNote } from './exit-status.js';
import { exactMatches, isSameProcess, nameWithPid, onlyMatch } from './match.js';
import { showsOnlySplash } from './splash.js';

const POLL_MS = 25;
const LAUNCH_TIMEOUT_MS = 15_000;
// How long a window may show before its tree does. An app that has no tree costs this once.
const TREE_WAIT_MS = 1500;
// How often an app that shows no window is asked what it has instead.
const WINDOWLESS_POLL_MS = 500;
const SPLASH_TIMEOUT_MS = 30_000;
const SPLASH_POLL_MS = 200;
const SPLASH_BUDGET_MS = 300;

export interface Launch {
  app: KnownApp;
  /** `handed over`: the new process passed its arguments to one that was running, and left. */
  how: 'started' | 'already running' | 'handed over';
  /** The wait for its main window ran out. */
  showsSplash?: boolean;
}

export async function launchApp(
  apps: Apps,
  given: LaunchCommand,
  waitMs: number,
  deadline: Deadline,
  { fresh = false } = {},
): Promise<Launch> {
  // A copy, which stands for this launch.
  const command = { ...given };
  const { target, args, cwd, sandbox } = command;
  if (sandbox) apps.requireSandbox();
  const env = apps.environments.resolve(command);
  // An older helper would ignore them.
  if ((env || cwd) && (await apps.helper.protocol(deadline)) < 2) {
    const cause = "This desktop's helper is too old for env and cwd.";
    throw new ArgusError('unsupported', cause, 'Update it, or build the guest image again.');
  }
  const before = await apps.running(deadline);
  const same = exactMatches(before, target).filter(isUsable);
  if (same.length > 0 && args.length === 0 && !env && !cwd && !fresh)
    return { app: apps.permitted(onlyMatch(same, target)), how: 'already running' };
  // Its arguments could be handed to the app that runs Argus.
  for (const app of same) apps.permitted(app);

  const key = JSON.stringify(command);
  const earlier = fresh ? apps.unfinished.get(key) : undefined;
  const isStarting =
    earlier && (await apps.helper.call('launched', { launch: earlier.launch }, deadline)).pids.length > 0;
  const params = { target, args, env, cwd, fresh, sandbox };
  const started = isStarting ? earlier : await apps.helper.call('launch', params, deadline);
  const { launch, id, advice = '' } = started;
  if (fresh) apps.unfinished.set(key, started);
  let askedAt = performance.now();
  const look = async (): Promise<Launch | undefined> => {
    const running = await apps.running(deadline);
    const status = await apps.helper.call('launched', { launch }, deadline);
    const processes = running.filter(({ pid }) => status.pids.includes(pid));
    let own = processes.find(({ has_window }) => has_window);
    if (!own && processes.length > 0 && performance.now() - askedAt > WINDOWLESS_POLL_MS) {
      own = await withStatusItem(apps, processes, deadline);
      askedAt = performance.now();
    }
    const hasLauncher = status.exit?.code === 0 || undefined;
    if (own)
      return { app: { ...own, launch, command, hasLauncher, aliases: [...own.aliases, target] }, how: 'started' };
    if (!status.exit) return undefined;
    if (status.exit.code !== 0) {
      const data = { exit_code: status.exit.code, exit_signal: status.exit.signal, stderr_tail: status.stderr };
      const cause = `${quote(target)} ${endingOf(status)} before it opened a window.${stderrNote(status)}`;
      throw new ArgusError(
        'app_exited',
        cause,
        `Check its arguments, or record a bug if it should have started. ${advice}`.trim(),
        data,
      );
    }
    const [successor, ...others] = new Set(
      [target, id, basename(id)].flatMap((name) => exactMatches(running.filter(isUsable), name)),
    );
    if (!successor || others.length > 0 || status.pids.length > 0) return undefined;
    return before.some((app) => isSameProcess(app, successor))
      ? { app: successor, how: 'handed over' }
      : { app: { ...successor, command }, how: 'started' };
  };
  const first = await deadline.poll(waitMs, POLL_MS, look);
  if (!first) {
    const status = await apps.helper.call('launched', { launch }, deadline);
    const isGone = status.exit && status.pids.length === 0;
    throw new ArgusError(
      isGone ? 'app_exited' : 'timeout',
      `${quote(target)} ${isGone ? endingOf(status) : 'was started'} but opened no window of its own in ${(waitMs / 1000).toFixed(1)} s.${stderrNote({ stderr: status.stderr })}`,
      `Do not launch it again yet: ask screen_is_running first. ${advice}`.trim(),
    );
  }
  const found = await pastSplash(apps, first, look, deadline);
  apps.unfinished.delete(key);
  apps.noteArguments(found.app, command);
  if (found.how !== 'started') return found;
  // Until its tree is up, an app goes by the name of its window class.
  const { name, aliases } = (await apps.running(deadline)).find((app) => isSameProcess(app, found.app)) ?? found.app;
  const app = { ...found.app, name, aliases: [...new Set([...aliases, found.app.name, ...found.app.aliases])] };
  apps.remember(app);
  return { ...found, app };
}

/** Waits until the app can be read, and shows more than a splash screen. That may be another process's window. */
async function pastSplash(
  apps: Apps,
  first: Launch,
  look: () => Promise<Launch | undefined>,
  deadline: Deadline,
): Promise<Launch> {
  const { helper, withoutSplash } = apps;
  const key = JSON.stringify(first.app.command);
  let last = first;
  const isSplash = async ({ app }: Launch): Promise<boolean> => {
    await untilReadable(apps, app, Math.min(TREE_WAIT_MS * helper.slowdown(), deadline.remainingMs / 4), deadline);
    const params = { app: refOf(app), budget_ms: SPLASH_BUDGET_MS, thorough: false };
    const tree = await helper.call('tree', params, deadline);
    return tree.windows.length === 0 ? app.has_window : !withoutSplash.has(key) && showsOnlySplash(tree);
  };
  let hasSeenSplash = false;
  const timeoutMs = Math.min(SPLASH_TIMEOUT_MS * helper.slowdown(), deadline.remainingMs * 0.7);
  const ready = await deadline.poll(timeoutMs, SPLASH_POLL_MS, async () => {
    const now = hasSeenSplash ? await look() : first;
    if (!now) return undefined;
    last = now;
    try {
      if (!(await isSplash(now))) return now;
    } catch (error) {
      if (!hasCode(error, 'app_exited', 'app_not_responding')) throw error;
      // An app that is loading does not answer, and a launcher's splash screen ends with its process.
      if (!hasSeenSplash) throw await explainFailure(helper, now.app, error);
    }
    hasSeenSplash = true;
    return undefined;
  });
  if (!ready) withoutSplash.add(key);
  return ready ?? { ...last, showsSplash: true };
}

/** Launches the app in a new process, or fails. `end` gets one chance to end a copy that took the launch over. */
export async function launchFresh(
  apps: Apps,
  command: LaunchCommand,
  deadline: Deadline,
  end?: (copy: KnownApp) => Promise<void>,
): Promise<KnownApp> {
  const waitMs = LAUNCH_TIMEOUT_MS * apps.helper.slowdown();
  const { app, how } = await launchApp(apps, command, waitMs, deadline, { fresh: true });
  if (how === 'started') return app;
  if (end) return end(apps.permitted(app)).then(() => launchFresh(apps, command, deadline));
  const cause = `The launch went to ${nameWithPid(app)}, which was already running, so it was no fresh start.`;
  throw new ArgusError('not_actionable', cause, 'Quit that one first.');
}

/** A sentence for a process that is older than its program, if it is. */
export function staleWarning({ stale }: Result<'version'>): string[] {
  return stale
    ? ['It was rebuilt after it started, so it runs the old code. Call screen_quit, then screen_launch.']
    : [];
}

const isUsable = ({ has_window, accessory }: KnownApp): boolean => has_window || !!accessory;

/** On a Mac. One whose window has opened on another Space is raised, and so shows it next time. */
async function withStatusItem(
  { helper }: Apps,
  started: KnownApp[],
  deadline: Deadline,
): Promise<KnownApp | undefined> {
  if ((await helper.platform(deadline)) !== 'macos') return undefined;
  for (const known of started) {
    const app = refOf(known);
    try {
      const { windows, elsewhere } = await helper.call('tree', { app, budget_ms: 500, thorough: false }, deadline);
      if (known.accessory && windows.some(({ kind }) => kind === 'menubar')) return known;
      if (elsewhere) await helper.call('activate', { app }, deadline);
    } catch (error) {
      // It is still starting, or the launch's status says what went wrong.
      if (!hasCode(error, 'app_not_responding', 'app_exited', 'not_actionable')) throw error;
    }
  }
  return undefined;
}

async function untilReadable({ helper }: Apps, known: KnownApp, waitMs: number, deadline: Deadline): Promise<void> {
  const app = refOf(known);
  await deadline.poll(waitMs, POLL_MS, async () => {
    await helper.call('settle', { app, quiet_ms: 100, first_ms: 0, limit_ms: waitMs }, deadline);
    const { nodes, windows } = await helper.call('tree', { app, budget_ms: 0, thorough: false }, deadline);
    return nodes.find(({ window }) => window !== undefined) ?? windows.find(({ splash }) => splash);
  });
}
