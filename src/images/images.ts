import { type ChildProcess, fork } from 'node:child_process';
import { ArgusError } from '../system/errors.js';
import { inPackage } from '../system/paths.js';
import type { Jobs, Reply } from './worker.js';

const WORKER = inPackage('dist/images/worker.js');
const IDLE_MS = 10_000;
const MAX_JOB_MS = 30_000;

let worker: ChildProcess | undefined;
let idle: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

/**
 * Runs a job in a worker process that exits when idle. A process that has decoded images keeps about
 * 100 MB until it exits, and the server runs as long as its client.
 */
export function imageJob<Name extends keyof Jobs>(name: Name, ...args: Parameters<Jobs[Name]>): ReturnType<Jobs[Name]> {
  const result = queue.then(() => run(name, args));
  queue = result.catch(() => {});
  return result as ReturnType<Jobs[Name]>;
}

async function run(name: string, args: unknown[]): Promise<unknown> {
  clearTimeout(idle);
  if (!worker?.connected) {
    worker = fork(WORKER, { serialization: 'advanced', execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    worker.on('error', () => {}).unref();
  }
  const child = worker;
  const stuck = setTimeout(() => child.kill('SIGKILL'), MAX_JOB_MS);
  const reply = await new Promise<Reply>((resolve) => {
    const finish = (message: Reply): void => {
      child.off('message', finish).off('disconnect', lost);
      resolve(message);
    };
    const lost = (): void => finish({ error: 'its process ended' });
    child.on('message', finish).on('disconnect', lost).send({ name, args });
  });
  clearTimeout(stuck);
  child.channel?.unref();
  idle = setTimeout(() => child.connected && child.disconnect(), IDLE_MS).unref();
  if ('result' in reply) return reply.result;
  throw new ArgusError(
    'internal',
    `An image could not be processed: ${reply.error}.`,
    'If this keeps happening, run `npm install --include=optional` in the folder of Argus.',
  );
}
