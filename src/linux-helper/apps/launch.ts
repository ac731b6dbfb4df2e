import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { constants as osConstants, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { allProcesses, readProc } from '../../system/proc.js';
import { findProgram } from '../../system/programs.js';
import { desktopEntries } from './desktop-entries.js';
import { readOutput, rotate } from './output.js';
import { controlSandbox, sandboxed } from './sandbox.js';

const FOLDER_PREFIX = 'argus-launch-';
// The server may still ask for the exit status of these.
const RECENT_KEPT = 4;
const ABANDONED_MS = 3_600_000;
const STDERR_TAIL_BYTES = 2000;
// A shell waits for the app and keeps its status in a file, so both outlive a helper that is killed.
// The inner shell is replaced by the app; the outer one's "Segmentation fault" stays out of its stderr.
const SUPERVISOR = `/bin/sh -c 'exec "$@" >>"$ARGUS_LAUNCH/stdout" 2>>"$ARGUS_LAUNCH/stderr"' sh "$@"; echo $? >"$ARGUS_LAUNCH/status"`;
const ACCESSIBLE_ON_X11 = {
  NO_AT_BRIDGE: undefined,
  GTK_A11Y: undefined,
  ACCESSIBILITY_ENABLED: '1',
  // GTK 2 has no tree without these. In GTK_MODULES they would make GTK 3 log warnings.
  GTK2_MODULES: [process.env.GTK2_MODULES, 'gail:atk-bridge'].filter(Boolean).join(':'),
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
  GDK_BACKEND: 'x11',
  QT_QPA_PLATFORM: 'xcb',
};
const JAVA_BRIDGE = '/usr/share/java/java-atk-wrapper.jar';
const CHROMIUM_FAMILY = /^(?:chromium|google-chrome|chrome|microsoft-edge|brave|electron)(?:-|$)/;

const folders = new Set<string>();

export async function launch({ target, args, env, cwd, sandbox }: Params<'launch'>): Promise<Result<'launch'>> {
  if (cwd !== undefined && !(await stat(cwd).catch(() => undefined))?.isDirectory())
    throw new ArgusError('invalid_argument', `cwd is not a folder: ${resolve(cwd)}`, 'Give a folder that exists.');
  const [program, ...ownArgs] = commandFor(target.includes('/') ? resolve(cwd ?? '', target) : target, env?.PATH);
  // Without this switch a page is four empty nodes.
  if (CHROMIUM_FAMILY.test(basename(program))) ownArgs.push('--force-renderer-accessibility');
  await forgetEndedLaunches(RECENT_KEPT);
  const folder = await mkdtemp(join(tmpdir(), FOLDER_PREFIX));
  folders.add(folder);
  const plain = [program, ...ownArgs, ...args];
  const command = sandbox ? await sandboxed(folder, plain, cwd) : plain;
  const supervisor = spawn('/bin/sh', ['-c', SUPERVISOR, 'sh', ...command], {
    // Python would hold back what it prints to a file.
    env: {
      ...{ PYTHONUNBUFFERED: '1', ...process.env, ...ACCESSIBLE_ON_X11, ...env },
      JAVA_TOOL_OPTIONS: javaOptions(env?.JAVA_TOOL_OPTIONS),
      ARGUS_LAUNCH: folder,
    },
    cwd,
    stdio: 'ignore',
    detached: true,
  });
  supervisor.unref();
  await once(supervisor, 'spawn');
  await writeFile(join(folder, 'session'), String(supervisor.pid));
  return { launch: folder, id: realpathSync(program) };
}

/** Swing has no tree without the bridge. Given options add to the desktop's own, which name its home folder. */
function javaOptions(given: string | undefined): string | undefined {
  const bridge =
    existsSync(JAVA_BRIDGE) &&
    `-Xbootclasspath/a:${JAVA_BRIDGE} -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper`;
  return [bridge, process.env.JAVA_TOOL_OPTIONS, given].filter(Boolean).join(' ') || undefined;
}

/** The id of the launch's session. Throws for a token that `launch` did not return. */
async function useLaunch(folder: string): Promise<number> {
  const isOurs = dirname(folder) === tmpdir() && basename(folder).startsWith(FOLDER_PREFIX);
  const session = isOurs && Number(await readFile(join(folder, 'session'), 'utf8').catch(() => ''));
  if (!session) throw new ArgusError('invalid_argument', 'There is no such launch.', 'Use what `launch` returned.');
  // Mark this launch as the most recently used.
  folders.delete(folder);
  folders.add(folder);
  return session;
}

export async function output(params: Params<'output'>): Promise<Result<'output'>> {
  await useLaunch(params.launch);
  const read = (name: 'stdout' | 'stderr'): Result<'output'>['stdout'] => {
    const { bytes, end } = readOutput(join(params.launch, name), params[name]);
    return { data: bytes.toString('base64'), end };
  };
  return { stdout: read('stdout'), stderr: read('stderr') };
}

export async function sandbox(params: Params<'sandbox'>): Promise<Result<'sandbox'>> {
  await useLaunch(params.launch);
  return controlSandbox(params);
}

/** Bounds the output of apps that nobody asks about. */
export function rotateOutputs(): void {
  for (const folder of folders) {
    try {
      for (const name of ['stdout', 'stderr']) rotate(join(folder, name));
    } catch {
      // The next `output` request reports what is wrong.
    }
  }
}

export async function launched({ launch: folder }: Params<'launched'>): Promise<Result<'launched'>> {
  const session = await useLaunch(folder);
  // A launcher such as soffice starts the app as another process, which may also leave the session.
  const pids = allProcesses()
    .filter((other) => other.session === session || readProc(other.pid, 'environ').includes(`ARGUS_LAUNCH=${folder}\0`))
    .map(({ pid }) => pid);
  const status = await readFile(join(folder, 'status'), 'utf8').catch(() => '');
  return { pids, exit: status ? exitOf(Number(status)) : undefined, stderr: tailOf(join(folder, 'stderr')) };
}

/** Called on exit. A remote helper keeps those of running apps, because the server may reconnect and ask. */
export async function forgetLaunches(): Promise<void> {
  await forgetEndedLaunches(0);
  if (!process.argv.includes('--remote')) await Promise.all([...folders].map(forget));
}

/** Also removes launches that an earlier helper left behind. */
async function forgetEndedLaunches(recentKept: number): Promise<void> {
  const older = [...folders].slice(0, Math.max(0, folders.size - recentKept));
  const names = (await readdir(tmpdir()).catch(() => [])).filter((name) => name.startsWith(FOLDER_PREFIX));
  for (const folder of names.map((name) => join(tmpdir(), name))) {
    const status = await stat(join(folder, 'status')).catch(() => undefined);
    if (!status || status.uid !== process.getuid?.()) continue;
    if (folders.has(folder) ? older.includes(folder) : Date.now() - status.mtimeMs > ABANDONED_MS) await forget(folder);
  }
}

async function forget(folder: string): Promise<void> {
  folders.delete(folder);
  await rm(folder, { recursive: true, force: true });
}

function commandFor(target: string, searchPath: string | undefined): [string, ...string[]] {
  const program = findProgram(target, searchPath) ?? findProgram(target.toLowerCase(), searchPath);
  if (program) return [program];
  const matches = desktopEntries({ fresh: true }).filter(({ id, name }) =>
    [id, name].some((known) => known.toLowerCase() === target.toLowerCase()),
  );
  const ids = [...new Set(matches.map(({ id }) => id))];
  if (ids.length > 1) {
    throw new ArgusError('ambiguous', `Several apps have that name: ${ids.join(', ')}.`, 'Give one of these ids.');
  }
  const [command = '', ...args] = matches[0]?.command ?? [];
  const fromMenu = findProgram(command);
  if (fromMenu) return [fromMenu, ...args];
  throw new ArgusError(
    'app_not_found',
    `${JSON.stringify(target)} is not a command on PATH, an executable file or an app in the desktop's menu.`,
    'Check the name, or give its full path. Arguments go in `args`.',
  );
}

/** A shell reports death by signal n as 128 + n. */
function exitOf(status: number): NonNullable<Result<'launched'>['exit']> {
  const signal = Object.entries(osConstants.signals).find(([, number]) => number === status - 128)?.[0];
  return signal ? { signal } : { code: status };
}

function tailOf(path: string): string {
  const { bytes, end } = readOutput(path, 0, STDERR_TAIL_BYTES);
  return `${end > bytes.length ? '…' : ''}${bytes.toString()}`.trim();
}
