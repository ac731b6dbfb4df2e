import { diffLines as compareLines } from 'diff';
import { Connection } from '../mcp/client.js';
import type { Launch } from '../proxy/launch.js';
import { type RedactionSettings, Redactor } from '../proxy/redaction.js';
import { formatResult } from '../proxy/result-words.js';
import { truncate } from '../proxy/truncate.js';
import { JSON_PLACEHOLDER, PLACEHOLDER } from '../secrets/redaction.js';
import type { PanicStop } from '../session/panic.js';
import { ArgusError } from '../system/errors.js';
import { parseJson } from '../system/lines.js';
import { mapTexts } from '../system/variables.js';
import type { RedactedArgument, Replayed } from './api.js';
import type { RecordedCall } from './recorded-call.js';

const IDLE_MS = 300_000;
const DIFF_TIMEOUT_MS = 2000;

export function findRedacted(value: unknown, path: string[] = []): RedactedArgument[] {
  if (typeof value === 'string') return value.includes(PLACEHOLDER) ? [{ path, stored: value }] : [];
  return typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, item]) => findRedacted(item, [...path, key]))
    : [];
}

/** Fills in the redacted arguments. `values` is in the order of `findRedacted`. */
function fillRedacted(stored: unknown, values: string[]): unknown {
  const hidden = findRedacted(stored);
  let next = 0;
  return mapTexts(stored, (text) => {
    if (!text.includes(PLACEHOLDER)) return text;
    const [name, given] = [hidden[next]?.path.join('.'), values[next++]];
    const value = given && text === JSON_PLACEHOLDER ? parseJson(given) : given;
    if (given && value !== undefined && findRedacted(value).length === 0) return value as string;
    throw new ArgusError(
      'invalid_argument',
      `${name} was redacted, and its placeholder is never sent.`,
      `Give its value${text === JSON_PLACEHOLDER ? ' as JSON' : ''}.`,
    );
  });
}

/** Replays recorded calls. The server keeps running for a while, so that dependent calls can be replayed in order. */
export class Replayer {
  private server: { key: string; connection: Connection; redactor: Redactor } | undefined;
  private idle: NodeJS.Timeout | undefined;
  private isBusy = false;

  constructor(
    private readonly redaction: RedactionSettings,
    private readonly panic: PanicStop,
  ) {}

  async replay(run: string, call: RecordedCall, values: string[]): Promise<Replayed> {
    const { launch } = call;
    if (typeof launch === 'string') throw new ArgusError('not_actionable', 'This call cannot be replayed.', launch);
    if (this.panic.isOn) throw new ArgusError('aborted', 'The panic stop is on.', `Remove ${this.panic.path} first.`);
    if (this.isBusy) throw new ArgusError('not_actionable', 'Another replay is in progress.', 'Wait for it.');
    const args = fillRedacted(call.arguments, values);
    this.isBusy = true;
    try {
      const { connection, redactor } = await this.serverFor(run, launch);
      redactor.remember(values);
      const start = performance.now();
      const result = await connection.call(call.tool, args);
      const ms = performance.now() - start;
      const status = result.error || result.isError ? 'error' : 'completed';
      const { value: kept, isCut } = truncate(result);
      const [before, after] = [call.result, kept].map((value) =>
        value === undefined ? '' : `${formatResult(redactor.redact(value))}\n`,
      ) as [string, string];
      const uncompared = isCut || call.isResultCut ? 'truncated' : after.includes(PLACEHOLDER) ? 'redacted' : undefined;
      const same = before === after && status === call.status && !uncompared;
      return { status, ms, same, uncompared, diff: differences(before, after) };
    } finally {
      this.isBusy = false;
      this.idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    const { server } = this;
    this.server = undefined;
    await server?.connection.close();
  }

  private async serverFor(run: string, launch: Launch): Promise<{ connection: Connection; redactor: Redactor }> {
    clearTimeout(this.idle);
    const key = JSON.stringify([run, launch]);
    if (this.server?.key === key && this.server.connection.isOpen) return this.server;
    await this.close();
    // The panic button has to stop a replayed Argus too.
    const connection = await Connection.open({
      ...launch,
      env: { ...launch.env, ARGUS_SCREEN_ABORT_FILE: this.panic.path },
    });
    const redactor = new Redactor(this.redaction);
    redactor.redactCommand(launch);
    this.server = { key, connection, redactor };
    return this.server;
  }
}

function differences(before: string, after: string): string[] {
  const parts = compareLines(before, after, { timeout: DIFF_TIMEOUT_MS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return parts.flatMap(({ value, added, removed }) =>
    value
      .split('\n')
      .slice(0, -1)
      .map((line) => (added ? '+' : removed ? '-' : ' ') + line),
  );
}
