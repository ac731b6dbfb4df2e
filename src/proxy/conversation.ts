// Extracts tool calls from the messages between an MCP client and server.

import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Batch, LoggedCall } from '../ledger/call-log.js';
import { newRunId } from '../ledger/run.js';
import { maskedArguments, typedInArguments } from '../runner/typed-texts.js';
import { parseJson } from '../system/lines.js';
import { mapTexts } from '../system/variables.js';
import { toolsOf } from '../tools/catalog.js';
import { TYPED_SECRET_KEY } from '../tools/result.js';
import { clip, tidy } from '../tree/text.js';
import { type Launch, signLaunch } from './launch.js';
import { fieldsOf, type Message, type Outcome, outcomeOfCall, outcomeOfTask } from './outcomes.js';
import { RecentCalls } from './recent-calls.js';
import { type RedactionSettings, Redactor } from './redaction.js';
import { formatResult } from './result-words.js';
import { truncate } from './truncate.js';

export type Side = 'client' | 'server';

export interface RecordingSettings {
  name: string | undefined;
  launch: Launch;
  idleS: number;
  redaction: RedactionSettings;
}

interface Run {
  id: string;
  calls: number;
  startedAt: number;
}

interface Pending {
  call: LoggedCall;
  sentAt: number;
  /** Arguments that may be a password. Only the response shows whether they are. */
  declared: unknown[];
  /** The name and arguments as sent, by which the call is known when it is sent again with input. */
  sent: unknown[];
  /** How its task ended, while the result has not been fetched. */
  taskEnd?: Ending;
}

type Ending = Extract<Outcome, { result: unknown }> & { at: number; bytes: number };

const MAX_NAME_LENGTH = 200;
const MAX_PENDING = 10_000;
const ARGUS_TOOLS = new Map(toolsOf('full').map((tool) => [tool.name, tool]));

const SERVER_INFO_KEY = 'io.modelcontextprotocol/serverInfo';
const TASK_METHODS: unknown[] = ['tasks/get', 'tasks/result', 'tasks/cancel'];

function setBounded<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  map.set(key, value);
  if (map.size > MAX_PENDING) map.delete(map.keys().next().value as Key);
}

const label = (value: unknown): string =>
  clip(tidy(String(value).slice(0, 2 * MAX_NAME_LENGTH)), MAX_NAME_LENGTH)
    .replaceAll('\0', '')
    .toWellFormed();

/** The script or package that an interpreter or launcher runs says more than `node` or `npx`. */
function commandName([command = '', ...args]: string[]): string {
  const isLauncher = /^(?:node|npx|bunx?|deno|uvx?|pipx|python[\d.]*)$/.test(basename(command));
  return basename((isLauncher && args.find((arg) => !arg.startsWith('-') && arg !== 'run')) || command);
}

export class Conversation {
  private readonly redactor: Redactor;
  private readonly recent: RecentCalls;
  private readonly launch: Launch;
  private readonly pending = new Map<unknown, Pending>();
  /** The calls that the server runs as tasks, by the task's id. */
  private readonly tasks = new Map<unknown, Pending>();
  /** The client's requests about those tasks, by request id. */
  private readonly polls = new Map<unknown, { method: unknown; taskId: unknown }>();
  private readonly needingInput = new Map<LoggedCall, Pending>();
  private initializeId: unknown;
  private serverName: string | undefined;
  private run: Run | undefined;
  private lastActivity = 0;

  constructor(
    private readonly settings: RecordingSettings,
    private readonly save: (batch: Batch) => void,
  ) {
    this.redactor = new Redactor(settings.redaction);
    this.recent = new RecentCalls(this.redactor);
    this.launch = { ...settings.launch, argv: this.redactor.redactCommand(settings.launch) };
  }

  /** `at` is when the line was forwarded, in Unix milliseconds. */
  record(side: Side, line: string, at: number): void {
    for (const message of [parseJson(line)].flat().map(fieldsOf)) {
      if (side === 'client') this.fromClient(message, at);
      // The server's own requests have ids too, and they may equal the client's.
      else if (!('method' in message)) this.onResponse(message, at, Buffer.byteLength(line));
      else if (String(message.method).startsWith('notifications/tasks')) {
        const task = fieldsOf(message.params);
        this.onTask(task.taskId, outcomeOfTask(task), at, Buffer.byteLength(line));
      }
    }
  }

  end(): void {
    for (const task of this.tasks.values()) if (task.taskEnd) this.finish(task, task.taskEnd);
    const open = [...this.pending.values(), ...this.tasks.values(), ...this.needingInput.values()].filter(
      ({ call, taskEnd }) => call.status === 'started' && !taskEnd,
    );
    this.save({ runs: [], calls: open.map(({ call }) => ({ ...call, status: 'unanswered' })) });
  }

  private fromClient({ id, method, params }: Message, at: number): void {
    const { requestId, taskId, inputResponses } = fieldsOf(params);
    // They are not stored, but a result may repeat a password among them.
    if (inputResponses) this.redactor.redact(truncate(inputResponses).value);
    if (method === 'initialize') [this.initializeId, this.run] = [id, undefined];
    if (method === 'tools/call' && id !== undefined) this.onRequest(id, fieldsOf(params), at);
    if (TASK_METHODS.includes(method) && this.tasks.has(taskId)) setBounded(this.polls, id, { method, taskId });
    const call = method === 'notifications/cancelled' && this.pending.get(requestId)?.call;
    if (call) this.save({ runs: [], calls: [Object.assign(call, { status: 'cancelled' })] });
  }

  private startRun(at: number): Run {
    this.run = { id: newRunId(), calls: 0, startedAt: at };
    this.lastActivity = at;
    this.saveRun(this.run);
    return this.run;
  }

  /** Without a handshake, a server's name comes with its first answer, after the run has begun. */
  private saveRun({ id, startedAt }: Run): void {
    const { name = this.serverName ?? commandName(this.launch.argv) } = this.settings;
    const run = { id, name: label(name), started_at: new Date(startedAt).toISOString() };
    this.save({ runs: [{ ...run, launch: signLaunch(this.launch), is_named: !!this.serverName }], calls: [] });
  }

  private onRequest(id: unknown, params: Message, at: number): void {
    const { name, arguments: given = {} } = params;
    const isRetry = 'inputResponses' in params || 'requestState' in params;
    const first = isRetry && [...this.needingInput.values()].find(({ sent }) => isDeepStrictEqual(sent, [name, given]));
    if (first) {
      this.needingInput.delete(first.call);
      setBounded(this.pending, id, first);
      return;
    }
    const isIdle =
      at - this.lastActivity > this.settings.idleS * 1000 &&
      ![...this.pending.values()].some(({ call }) => call.status === 'started');
    const run = this.run && !isIdle ? this.run : this.startRun(at);
    this.lastActivity = at;
    const tool = typeof name === 'string' ? name : '(no name)';
    // A server that has not reported its name yet may be Argus.
    const { secrets = [], withSteps = [] } = ((this.serverName ?? 'argus') === 'argus' && ARGUS_TOOLS.get(tool)) || {};
    const hasSteps = withSteps.length > 0 && this.settings.redaction.enabled;
    const { value, isCut } = truncate(hasSteps ? maskedArguments(fieldsOf(given), withSteps) : given);
    const declared = [...secrets.map((key) => fieldsOf(value)[key]), ...typedInArguments(fieldsOf(given), withSteps)];
    const call: LoggedCall = {
      run: run.id,
      number: ++run.calls,
      tool: label(tool),
      status: 'started',
      started_at: new Date(at).toISOString(),
      ms: null,
      summary: '',
      arguments: JSON.stringify(this.redactor.redact(value, secrets)),
      arguments_cut: isCut ? 1 : 0,
      result: null,
      result_cut: 0,
      result_bytes: null,
    };
    setBounded(this.pending, id, { call, sentAt: at, declared, sent: [name, given] });
    this.save({ runs: [], calls: [...this.recent.add(call), call] });
  }

  private onResponse(message: Message, at: number, bytes: number): void {
    const { id, error } = message;
    const result = fieldsOf(message.result);
    const isHandshake = id !== undefined && id === this.initializeId;
    const { name } = fieldsOf(isHandshake ? result.serverInfo : fieldsOf(result._meta)[SERVER_INFO_KEY]);
    if (isHandshake) {
      [this.initializeId, this.serverName] = [undefined, typeof name === 'string' ? name : undefined];
      if (!this.run && !error) this.startRun(at);
    } else if (typeof name === 'string' && !this.serverName) {
      this.serverName = name;
      if (this.run) this.saveRun(this.run);
    }
    const [pending, poll] = [this.pending.get(id), this.polls.get(id)];
    this.pending.delete(id);
    this.polls.delete(id);
    if (poll) {
      // Since 2026-07-28, a cancellation is only acknowledged.
      const task = poll.method === 'tasks/cancel' && !error ? { status: 'cancelled', ...result } : result;
      this.onTask(
        poll.taskId,
        poll.method === 'tasks/result' ? outcomeOfCall(message) : outcomeOfTask(task),
        at,
        bytes,
      );
    }
    if (!pending) return;
    this.lastActivity = at;
    const outcome = outcomeOfCall(message);
    if (outcome.kind === 'needs input') setBounded(this.needingInput, pending.call, pending);
    else if (outcome.kind === 'task') {
      setBounded(this.tasks, outcome.taskId, pending);
      this.onTask(outcome.taskId, outcomeOfTask(fieldsOf(result.task ?? result)), at, bytes);
    } else if (outcome.kind === 'ended') this.finish(pending, { ...outcome, at, bytes });
  }

  private onTask(taskId: unknown, outcome: Outcome, at: number, bytes: number): void {
    const task = this.tasks.get(taskId);
    if (!task) return;
    this.lastActivity = at;
    if (outcome.kind === 'status') task.taskEnd ??= { ...outcome, at, bytes };
    if (outcome.kind !== 'ended') return;
    this.tasks.delete(taskId);
    const status = task.taskEnd?.status === 'error' ? 'error' : outcome.status;
    this.finish(task, { ...outcome, status, at, bytes });
  }

  private finish(pending: Pending, { status, result, at, bytes }: Ending): void {
    const { value, isCut } = truncate(result);
    // Typed text counts as a secret unless Argus says that it was none.
    if (pending.declared.length > 0 && fieldsOf(fieldsOf(result)._meta)[TYPED_SECRET_KEY] !== false)
      this.redactor.remember(mapTexts(pending.declared, (text) => text.replace(/\n$/, '')));
    const stored = this.redactor.redact(value);
    const call: LoggedCall = {
      ...pending.call,
      arguments: JSON.stringify(this.redactor.withoutKnown(JSON.parse(pending.call.arguments))),
      status,
      ms: Math.max(0, Math.round((at - pending.sentAt) * 100) / 100),
      summary: label(formatResult(stored)),
      result: JSON.stringify(stored),
      result_cut: isCut ? 1 : 0,
      result_bytes: bytes,
    };
    this.save({ runs: [], calls: [...this.recent.add(call), call] });
  }
}
