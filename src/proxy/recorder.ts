// A separate process, so that parsing and storing cannot slow down or break the wrapped server.

import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { CallLog } from '../ledger/call-log.js';
import { messageOf } from '../system/errors.js';
import { lineSplitter, parseJson } from '../system/lines.js';
import { Conversation, type RecordingSettings, type Side } from './conversation.js';
import { Outbox } from './outbox.js';
import { tokenFile } from './token-file.js';

export interface RecorderSettings extends RecordingSettings {
  database: string;
  /** The URL of a dashboard that also receives the calls. */
  api: string | undefined;
}
/** After the settings, each line of stdin is one of these. */
export type Chunk = [side: Side, at: number, base64: string];

const LOCK_TIMEOUT_MS = 60_000;
const POST_TIMEOUT_MS = 15_000;

function toDatabase(path: string): Outbox {
  let log: CallLog | undefined;
  return new Outbox(path, async (batch) => {
    log ??= await CallLog.open(path);
    log.store(batch);
  });
}

function toDashboard(address: string): Outbox {
  const { origin, port, hash } = new URL(address);
  return new Outbox(origin, async ({ runs, calls }) => {
    const token = new URLSearchParams(hash.slice(1)).get('token') ?? readFileSync(tokenFile(port), 'utf8');
    const response = await fetch(`${origin}/api/ingest`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ runs: runs.map(({ launch: _, ...run }) => run), calls }),
      redirect: 'error',
      signal: AbortSignal.timeout(POST_TIMEOUT_MS),
    });
    const body = await response.text();
    if (!response.ok) throw new Error(`It answered HTTP ${response.status}: ${body.slice(0, 200)}`);
  });
}

async function main(): Promise<void> {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const settings: RecorderSettings = JSON.parse((await lines.next()).value);
  const outboxes = [toDatabase(settings.database), ...(settings.api ? [toDashboard(settings.api)] : [])];
  const conversation = new Conversation(settings, (batch) => {
    for (const outbox of outboxes) outbox.add(batch);
  });
  let now = 0;
  const warn = (cause: string): void =>
    console.error(`argus wrap: a message was forwarded, but not recorded: ${cause}`);
  const reader = (side: Side): ((chunk: Buffer) => void) => {
    const onLine = (line: string): void => {
      try {
        conversation.record(side, line, now);
      } catch (error) {
        warn(messageOf(error));
      }
    };
    return lineSplitter(onLine, () => warn('it is too long.'));
  };
  const readers = { client: reader('client'), server: reader('server') };

  for await (const line of lines) {
    // The last line is incomplete if the wrapper was killed.
    const chunk = parseJson(line) as Chunk | undefined;
    if (!chunk) continue;
    now = chunk[1];
    readers[chunk[0]](Buffer.from(chunk[2], 'base64'));
  }
  conversation.end();
  await Promise.all(outboxes.map((outbox) => outbox.close(LOCK_TIMEOUT_MS)));
}

process.stderr.on('error', () => {});
await main();
process.exit(0);
