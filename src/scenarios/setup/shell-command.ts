// A scenario's `before` or `serve` command, in a process group of its own.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { isSecretVariable } from '../../secrets/classifier.js';
import { withoutLoggedCredentials } from '../../secrets/redaction.js';
import { Vault } from '../../secrets/vault.js';
import { isSessionAlive, signalSession } from '../../system/process-session.js';
import { clip } from '../../tree/text.js';

const MAX_OUTPUT_LENGTH = 20_000;
const SHOWN_LINES = 20;
const MAX_LINE_LENGTH = 300;
const STOP_TIMEOUT_MS = 5000;
const LAST_OUTPUT_MS = 500;
const POLL_MS = 25;

const running = new Set<number>();
// A second Ctrl-C ends Argus at once, and the terminal's signal does not reach another group.
process.on('exit', () => {
  for (const pid of running) signalSession(pid, 'SIGKILL');
});

export class ShellCommand {
  /** How the shell ended, as in "exited with code 1". */
  ending: { isSuccess: boolean; words: string } | undefined;
  readonly ended: Promise<void>;
  private readonly child;
  private readonly closed: Promise<unknown>;
  private output = '';

  constructor(line: string) {
    const child = spawn(line, { shell: true, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child = child;
    if (child.pid) running.add(child.pid);
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.output += text;
        // Whole lines go, as a piece of a secret would not be recognized.
        if (this.output.length > MAX_OUTPUT_LENGTH)
          this.output = this.output.slice(-MAX_OUTPUT_LENGTH / 2).replace(/^.*/, '');
      });
    this.closed = new Promise((done) => child.on('close', done));
    this.ended = new Promise((done) => {
      const end = (words: string, isSuccess = false): void => {
        this.ending ??= { isSuccess, words };
        done();
      };
      child.on('error', ({ message }) => end(`could not be started (${message})`));
      child.on('exit', (code, signal) =>
        end(signal ? `was ended by ${signal}` : `exited with code ${code}`, code === 0),
      );
    });
  }

  /** The shell or anything that it started. */
  get isAlive(): boolean {
    return !!this.child.pid && running.has(this.child.pid) && isSessionAlive(this.child.pid);
  }

  /** The end of what it printed, as a sentence and indented lines. */
  get printed(): string {
    const vault = new Vault();
    for (const [name, value = ''] of Object.entries(process.env)) if (isSecretVariable(name)) vault.add(value);
    const text = withoutLoggedCredentials(vault.redact(stripVTControlCharacters(this.output)));
    const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
    if (lines.length === 0) return 'It printed nothing.';
    const shown = lines.slice(-SHOWN_LINES).map((line) => `  ${clip(line, MAX_LINE_LENGTH)}`);
    return [lines.length > SHOWN_LINES ? 'Its output ended with:' : 'It printed:', ...shown].join('\n');
  }

  /** Asks all its processes to end, and kills those that do not. */
  async stop(): Promise<void> {
    const { pid, stdout, stderr } = this.child;
    if (!pid || !running.has(pid)) return;
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (this.isAlive) signalSession(pid, signal);
      for (const end = performance.now() + STOP_TIMEOUT_MS; this.isAlive && performance.now() < end; )
        await sleep(POLL_MS);
    }
    running.delete(pid);
    // A daemon that has left the session may still hold the pipes.
    await Promise.race([this.closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
    for (const stream of [stdout, stderr]) stream?.destroy();
  }
}
