import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { allProcesses, readProc } from '../../../system/proc.js';
import { sendSignal } from '../../../system/processes.js';

/** Daemons leave their process group, so a desktop's processes are found by this inherited variable. */
export const MARKER = 'ARGUS_PRIVATE_DESKTOP';

const SIGTERM_GRACE_MS = 1000;
const TIMEOUT_MS = 4000;

/** Ends every process of a private desktop, then removes its folder. */
export async function tearDown(root: string): Promise<void> {
  const sessions = new Set<number>();
  const members = (): number[] => {
    const processes = allProcesses();
    const marked = processes.filter(({ pid }) => readProc(pid, 'environ').includes(`${MARKER}=${root}\0`));
    // Chromium overwrites its environment, but stays in the session of the shell that launched it.
    for (const { pid, session } of marked) if (pid === session) sessions.add(session);
    return processes.filter((stat) => marked.includes(stat) || sessions.has(stat.session)).map(({ pid }) => pid);
  };
  const start = performance.now();
  for (let pids = members(); pids.length > 0 && performance.now() - start < TIMEOUT_MS; pids = members()) {
    // SIGTERM lets Xvfb remove its socket, and SIGCONT lets a stopped app receive it.
    const signals: NodeJS.Signals[] =
      performance.now() - start < SIGTERM_GRACE_MS ? ['SIGTERM', 'SIGCONT'] : ['SIGKILL'];
    for (const pid of pids) for (const signal of signals) sendSignal(pid, signal);
    await sleep(30);
  }
  await rm(root, { recursive: true, force: true, maxRetries: 3 });
}
