// The servers that scenarios ask for with `serve`. Files that name the same one share it until the last has run.
import { get as getHttp } from 'node:http';
import { get as getHttps } from 'node:https';
import { Queue } from '../../session/queue.js';
import { Deadline } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import { quote } from '../../tree/text.js';
import type { Serve } from '../format/scenario.js';
import { ShellCommand } from './shell-command.js';

const POLL_MS = 100;
const CONNECT_TIMEOUT_MS = 3000;
// For a command that hands the server to a daemon, and ends.
const HANDOVER_MS = 5000;
const MAX_QUEUE_MS = 24 * 3600 * 1000;
// What a proxy says until the server behind it is up.
const NOT_READY = [502, 503, 504];

export function addressOf(url: string): URL {
  const whole = /^[a-z][a-z\d+.-]*:\/\//i.test(url) ? url : `http://${url}`;
  if (URL.canParse(whole) && /^https?:/i.test(whole)) return new URL(whole);
  const cause = `The url of \`serve\`, ${quote(url)}, is no http or https address.`;
  throw new ArgusError('invalid_argument', cause, 'Write one such as http://localhost:3000.');
}

/** Two addresses with the same key are one server. */
export function portKey({ hostname, port, protocol }: URL): string {
  const isLocal = /^(?:(?:.+\.)?localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/.test(hostname);
  return `${isLocal ? 'localhost' : hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}

/** Whether anything accepts a connection, and the status if it answers within `timeoutMs`. */
function probe(url: URL, timeoutMs: number, { signal }: Deadline): Promise<{ isListening: boolean; status?: number }> {
  return new Promise((done) => {
    let isListening = false;
    // Only the status is read, and a development server's certificate is often its own.
    const options = { agent: false, rejectUnauthorized: false, signal, timeout: Math.max(1, Math.ceil(timeoutMs)) };
    const request = (url.protocol === 'https:' ? getHttps : getHttp)(url, options, ({ statusCode }) => {
      done({ isListening: true, status: statusCode });
      request.destroy();
    });
    request.on('socket', (socket) => socket.on('connect', () => (isListening = true)));
    request.on('timeout', () => request.destroy());
    request.on('error', () => done({ isListening }));
  });
}

export const isListening = (url: string): Promise<boolean> =>
  Deadline.within(
    2 * CONNECT_TIMEOUT_MS,
    async (deadline) => (await probe(addressOf(url), CONNECT_TIMEOUT_MS, deadline)).isListening,
  );

const isReady = (status: number | undefined): boolean => status !== undefined && !NOT_READY.includes(status);

export class Servers {
  /** By `portKey`. */
  private readonly started = new Map<string, { line: string; command: ShellCommand }>();
  private readonly queues = new Map<string, Queue>();
  /** So that each further file does not wait for the same failure. */
  private readonly failures = new Map<string, ArgusError>();

  /** Returns once the URL answers. The caller sees to it that no other scenario uses another command on that port. */
  async ensure(serve: Serve, deadline: Deadline): Promise<void> {
    const url = addressOf(serve.url);
    const key = portKey(url);
    const queue = this.queues.get(key) ?? new Queue(MAX_QUEUE_MS);
    this.queues.set(key, queue);
    return queue.run(deadline.signal, () => this.start(serve, url, deadline));
  }

  /** For a scenario that failed: what its server printed, if that has ended. */
  noteOn(url: string): string[] {
    const { command } = this.started.get(portKey(addressOf(url))) ?? {};
    return command?.ending?.isSuccess === false
      ? [`The command of \`serve\` ${command.ending.words}. ${command.printed}`]
      : [];
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.started.keys()].map((key) => this.stop(key)));
  }

  private async stop(key: string): Promise<void> {
    await this.started.get(key)?.command.stop();
    this.started.delete(key);
  }

  private async start(serve: Serve, url: URL, deadline: Deadline): Promise<void> {
    const [key, id] = [portKey(url), JSON.stringify(serve)];
    const failure = this.failures.get(id);
    if (failure) throw failure;
    if (this.started.get(key)?.line !== serve.command) await this.stop(key);
    const { isListening, status } = await probe(url, CONNECT_TIMEOUT_MS, deadline);
    deadline.signal.throwIfAborted();
    if (isReady(status)) return;
    // What listens but is slow would only make a second server fail to bind.
    if (!isListening) {
      await this.stop(key);
      this.started.set(key, { line: serve.command, command: new ShellCommand(serve.command) });
    }
    const command = this.started.get(key)?.command;
    const problem = await whyNoAnswer(url, serve.timeout, command, deadline);
    if (!problem) return;
    await this.stop(key);
    const [cause, next] = command
      ? [`${problem} ${command.printed}\n`, 'Check the command and the url of `serve`, or raise its timeout.']
      : [`${problem} Another program holds its port, so the command of \`serve\` was not run.`, 'Stop that program.'];
    this.failures.set(id, new ArgusError('navigation_failed', cause, next));
    throw this.failures.get(id);
  }
}

/** Waits for the URL, and gives up early once the command has ended. */
async function whyNoAnswer(
  url: URL,
  timeoutS: number,
  command: ShellCommand | undefined,
  deadline: Deadline,
): Promise<string | undefined> {
  let end = performance.now() + timeoutS * 1000;
  let lastStatus: number | undefined;
  for (; performance.now() < end; await deadline.sleep(POLL_MS)) {
    const { status } = await probe(url, end - performance.now(), deadline);
    if (isReady(status)) return undefined;
    lastStatus = status ?? lastStatus;
    if (command?.ending?.isSuccess === false) break;
    if (command?.ending && !command.isAlive) end = Math.min(end, performance.now() + HANDOVER_MS);
  }
  if (command?.ending && !(command.ending.isSuccess && command.isAlive))
    return `The command of \`serve\` ${command.ending.words} before ${url.href} answered.`;
  return `${url.href} ${lastStatus ? `still answered HTTP ${lastStatus} after` : 'did not answer within'} ${timeoutS} s.`;
}
