import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { inPackage } from '../system/paths.js';
import { whenOrphaned } from '../system/processes.js';
import type { Side } from './conversation.js';
import type { Chunk, RecorderSettings } from './recorder.js';

// Forwards bytes between a client and a server as they arrive, and sends a copy to the recorder.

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
  private chunks: [Side, number, Buffer][] = [];

  constructor(settings: RecorderSettings) {
    this.child.stdin.on('error', () => {}).write(`${JSON.stringify(settings)}\n`);
    void this.ended.then(
      () =>
        this.child.stdin.writableEnded || console.error('argus wrap: the recorder exited. Calls are still forwarded.'),
    );
  }

  record(side: Side, chunk: Buffer): void {
    if (this.chunks.push([side, performance.timeOrigin + performance.now(), chunk]) === 1)
      setTimeout(() => this.copy(), COPY_EVERY_MS);
  }

  /** Waits briefly. A recorder that needs longer finishes in the background. */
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
    const chunks = this.chunks.splice(0).map(([side, at, chunk]): Chunk => [side, at, chunk.toString('base64')]);
    if (stdin.writableLength > MAX_UNRECORDED_BYTES) this.child.kill('SIGKILL');
    else if (stdin.writable) stdin.write(chunks.map((each) => `${JSON.stringify(each)}\n`).join(''));
  }
}

/** Waits until an exited server's stdout closes, or stays idle while the client is ready for more. */
async function drain(output: Readable): Promise<void> {
  const closed = finished(output).catch(() => {});
  let isFlowing = true;
  const moved = (): void => {
    isFlowing = true;
  };
  output.on('data', moved).on('resume', moved);
  while (!output.closed && (isFlowing || process.stdout.writableNeedDrain)) {
    isFlowing = false;
    // On a busy machine the timer may come first, so the pipe gets one more turn.
    await Promise.race([closed, sleep(LAST_OUTPUT_MS).then(() => nextTurn())]);
  }
}

/** Exits with the server's exit code or signal. */
export async function wrap(settings: RecorderSettings): Promise<void> {
  const { argv, cwd, env } = settings.launch;
  const [command = '', ...args] = argv;
  const server = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  await once(server, 'spawn').catch(({ code }: NodeJS.ErrnoException) => {
    console.error(`argus wrap: ${command} could not be started (${code}). Check its name, PATH and the folder ${cwd}.`);
    process.exit(code === 'ENOENT' ? 127 : 126);
  });
  for (const signal of FORWARDED) process.on(signal, () => server.kill(signal));
  const recorder = new Recorder(settings);

  process.stdin.pipe(server.stdin).on('error', () => {});
  process.stdin.on('data', (chunk: Buffer) => recorder.record('client', chunk));
  server.stdout.pipe(process.stdout).on('error', () => server.stdout.destroy());
  server.stdout.on('data', (chunk: Buffer) => recorder.record('server', chunk));
  process.stderr.on('error', () => {});
  whenOrphaned(() => server.stdin.end());

  const [code, signal] = await once(server, 'exit');
  await drain(server.stdout);
  await new Promise((flushed) => process.stdout.write('', flushed));
  await recorder.close();

  if (!signal) process.exit(code);
  process.removeAllListeners(signal).kill(process.pid, signal);
  // Node itself ignores some signals, such as SIGPIPE.
  process.exit(128 + constants.signals[signal as NodeJS.Signals]);
}
