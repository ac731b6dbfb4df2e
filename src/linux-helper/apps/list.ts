import { basename } from 'node:path';
import type { App, Result } from '../../drivers/desktop/protocol/methods.js';
import { readProc, statOf } from '../../system/proc.js';
import { accessibleName, registeredApps } from '../atspi/registry.js';
import { textOf } from '../x11/display.js';
import { hasType, managedClients, pidOf } from '../x11/windows.js';
import { desktopEntries } from './desktop-entries.js';
import { ancestorsOf, executableOf } from './process.js';

const INTERPRETER = /^(?:python[\d.]*|perl|ruby|node|gjs(?:-console)?|wish[\d.]*|lua[\d.]*)$/;

// These take a value, which is not the program.
const JAVA_OPTIONS = ['-cp', '-classpath', '--class-path', '-p', '--module-path', '--add-opens', '--add-modules'];

/** Panels and the desktop background are skipped. */
const appClients = (): number[] => managedClients().filter((client) => !hasType(client, 'DOCK', 'DESKTOP'));

export function listOwners(): Result<'owners'>['owners'] {
  return [...new Set(appClients().map(pidOf))].flatMap((pid) => {
    const stat = pid === undefined ? undefined : statOf(pid);
    return stat ? { pid: stat.pid, started: stat.started, ancestors: ancestorsOf(stat.pid) } : [];
  });
}

/** Front to back, then the apps that have no window. */
export async function listApps(signal: AbortSignal): Promise<App[]> {
  const clients = appClients();
  const owners = clients.map(pidOf);
  const registered = await registeredApps(signal);
  const ancestors = new Set(ancestorsOf(process.pid));
  // Under tmux the terminal is not an ancestor, but WINDOWID still names its window.
  const terminal = owners[clients.indexOf(Number(process.env.WINDOWID))];
  if (terminal) ancestors.add(terminal);
  const pids = new Set([...owners, ...registered.map(({ pid }) => pid)]);
  const apps = await Promise.all(
    [...pids].map(async (pid): Promise<App[]> => {
      const stat = pid === undefined ? undefined : statOf(pid);
      if (!stat) return [];
      const client = clients[owners.indexOf(pid)];
      const id = programOf(stat.pid);
      const entry = registered.find((app) => app.pid === pid);
      const classes = client === undefined ? [] : (textOf(client, 'WM_CLASS')?.split('\0') ?? []);
      const launchers = desktopEntries().filter(({ command }) => basename(command[0] ?? '') === basename(id));
      // Java's accessible name is the title of its first window.
      const own = entry && !isJava(executableOf(stat.pid)) ? await accessibleName(entry, signal) : undefined;
      const names = [own, basename(id).replace(/\.jar$/, ''), ...classes];
      const [name = id, ...aliases] = new Set(
        [...names, ...launchers.flatMap((launcher) => [launcher.id, launcher.name])].filter((text) => !!text),
      ) as Set<string>;
      const properties = { ancestor: ancestors.has(stat.pid), has_window: client !== undefined };
      return [{ pid: stat.pid, started: stat.started, id, name, aliases, ...properties }];
    }),
  );
  return apps.flat();
}

const isJava = (executable = ''): boolean => basename(executable) === 'java';

/** The executable, or for an interpreter the script, jar or class that it runs. */
export function programOf(pid: number): string {
  const [command = '', ...args] = readProc(pid, 'cmdline').split('\0');
  const executable = executableOf(pid) ?? command;
  if (isJava(executable))
    return (
      args.find((arg, at) => arg && !arg.startsWith('-') && !JAVA_OPTIONS.includes(args[at - 1] ?? '')) ?? executable
    );
  const script = args[0] && !args[0].startsWith('-') ? args[0] : undefined;
  return (INTERPRETER.test(basename(executable)) && script) || executable;
}
