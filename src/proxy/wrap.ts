import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { inPackage } from '../system/paths.js';
import { whenOrphaned } from '../system/processes.js';
import type { Side } from './conversation.js';
import type { Heard, RecorderSettings } from './recorder.js';

// Passes bytes between a client and a server as they come, and gives the recorder a copy.

const COPY_EVERY_MS = 20;
const MAX_UNRECORDED_BYTES = 400_000_000;
const RECORDER_TIMEOUT_MS = 1500;
// A process that the server left behind may hold its output open.
const LAST_OUTPUT_MS = 500;
const FORWARDED = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT'] as const;

class Recorder {
  private readonly child = spawn(process.execPath, [inPackage('dist/proxy/recorder.js')], {
    stdio: ['pipe', 'ignore', 'inherit'],
    detached: true,
  });
  private readonly ended = once(this.child, 'exit').catch(() => {});
  private heard: [Side, number, Buffer][] = [];

  constructor(settings: RecorderSettings) {
    this.child.stdin.on('error', () => {}).write(`${JSON.stringify(settings)}\n`);
    void this.ended.then(
      () => this.child.stdin.writableEnded || console.error('argus wrap: the recorder has ended. Calls still pass.'),
    );
  }

  hear(side: Side, chunk: Buffer): void {
    if (this.heard.push([side, performance.timeOrigin + performance.now(), chunk]) === 1)
      setTimeout(() => this.copy(), COPY_EVERY_MS);
  }

  /** One that needs longer finishes by itself. */
  async close(): Promise<void> {
    this.copy();
    await new Promise((flushed) => {
      this.child.stdin.end(() => flushed(0));
      setTimeout(flushed, 10 * RECORDER_TIMEOUT_MS);
    });
    await Promise.race([this.ended, sleep(RECORDER_TIMEOUT_MS)]);
  }

  private copy(): void {
    const { stdin } = this.child;
    const heard = this.heard.splice(0).map(([side, at, chunk]): Heard => [side, at, chunk.toString('base64')]);
    if (stdin.writableLength > MAX_UNRECORDED_BYTES) this.child.kill('SIGKILL');
    else if (stdin.writable) stdin.write(heard.map((each) => `${JSON.stringify(each)}\n`).join(''));
  }
}

/** Until the output of a server that has ended closes, or falls silent while the client is ready for more. */
async function untilAllHasPassed(output: Readable): Promise<void> {
  const closed = finished(output).catch(() => {});
  let isMoving = true;
  const moved = (): void => {
    isMoving = true;
  };
  output.on('data', moved).on('resume', moved);
  while (!output.closed && (isMoving || process.stdout.writableNeedDrain)) {
    isMoving = false;
    // On a busy machine the timer may come first, so the pipe gets one more turn.
    await Promise.race([closed, sleep(LAST_OUTPUT_MS).then(() => nextTurn())]);
  }
}

/** Ends this process as the server ended: with its code, or by its signal. */
export async function wrap(settings: RecorderSettings): Promise<void> {
  const {
    argv: [command = '', ...args],
    cwd,
    env,
  } = settings.launch;
  const server = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  const failure = await once(server, 'spawn').then(
    () => undefined,
    (error: NodeJS.ErrnoException) => error,
  );
  if (failure) {
    console.error(
      `argus wrap: ${command} could not be started (${failure.code}). Check its name, PATH and the folder ${cwd}.`,
    );
    process.exit(failure.code === 'ENOENT' ? 127 : 126);
  }
  for (const signal of FORWARDED) process.on(signal, () => server.kill(signal));
  const recorder = new Recorder(settings);

  process.stdin.pipe(server.stdin).on('error', () => {});
  process.stdin.on('data', (chunk: Buffer) => recorder.hear('client', chunk));
  server.stdout.pipe(process.stdout).on('error', () => server.stdout.destroy());
  server.stdout.on('data', (chunk: Buffer) => recorder.hear('server', chunk));
  process.stderr.on('error', () => {});
  whenOrphaned(() => server.stdin.end());

  const [code, signal] = await once(server, 'exit');
  await untilAllHasPassed(server.stdout);
  await new Promise((flushed) => process.stdout.write('', flushed));
  await recorder.close();

  if (!signal) process.exit(code);
  process.removeAllListeners(signal).kill(process.pid, signal);
  // Node itself ignores some signals, such as SIGPIPE.
  process.exit(128 + constants.signals[signal as NodeJS.Signals]);
}
