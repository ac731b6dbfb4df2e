// Starts a session's server. Of several commands that find none, only one does.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ArgusError } from '../../system/errors.js';
import { inPackage } from '../../system/paths.js';
import type { Failure } from '../../tools/result.js';
import { connectTo, type Start } from './connection.js';

// A lock that is older was left by a command that was killed.
const STALE_LOCK_MS = 20_000;
const POLL_MS = 50;

export async function startServer(start: Start): Promise<Socket> {
  const lock = `${start.path}.lock`;
  while (!tryLock(lock)) await sleep(POLL_MS);
  try {
    const running = await connectTo(start.path);
    if (running) return running;
    rmSync(start.path, { force: true });
    const { code, message, next } = await launch(start);
    const socket = await connectTo(start.path);
    if (socket) return socket;
    throw new ArgusError(
      code ?? 'internal',
      message ?? "The session's server did not start.",
      next ?? '`argus-mcp --doctor` checks the installation.',
    );
  } finally {
    rmSync(lock, { force: true, recursive: true });
  }
}

function tryLock(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const stats = statSync(lock, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > STALE_LOCK_MS) rmSync(lock, { force: true, recursive: true });
    return false;
  }
}

/** The settings go over IPC, as they may hold a password and any user can read a process's arguments. */
async function launch(start: Start): Promise<Partial<Failure>> {
  const server = fork(inPackage('dist/cli/call/server.js'), {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  server.send(start);
  const [answer] = await Promise.race([once(server, 'message'), once(server, 'exit')]);
  if (server.connected) server.disconnect();
  server.unref();
  return Object(answer);
}
