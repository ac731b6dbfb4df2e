// The database of `argus wrap`.

import { z } from 'zod';
import { parseJson } from '../system/lines.js';
import { Database, type Format } from './database.js';
import { CALL_STATUSES, History } from './history.js';

const FORMAT: Format = {
  noun: 'database',
  // "ArgC"
  id: 0x41726743,
  version: 1,
  schema: `
    CREATE TABLE IF NOT EXISTS runs (id TEXT PRIMARY KEY, name TEXT NOT NULL, started_at TEXT NOT NULL, launch TEXT);
    CREATE TABLE IF NOT EXISTS calls (
      run TEXT NOT NULL, number INTEGER NOT NULL, tool TEXT NOT NULL, status TEXT NOT NULL, started_at TEXT NOT NULL,
      ms REAL, summary TEXT NOT NULL, arguments_cut INTEGER NOT NULL, result_cut INTEGER NOT NULL, result_bytes INTEGER,
      arguments TEXT NOT NULL, result TEXT,
      PRIMARY KEY (run, number)
    );
    CREATE INDEX IF NOT EXISTS calls_by_tool ON calls (run, tool, status, ms)`,
  runColumns: { runs: 'id', calls: 'run' },
  elsewhere: 'choose another file with --db',
};

const name = z.string().max(300);
const json = z
  .string()
  .max(10_000_000)
  .refine((text) => parseJson(text) !== undefined, 'must be JSON');
const flag = z.literal([0, 1]);

const loggedRun = z.object({
  id: z.string().regex(/^\w{1,60}$/),
  name,
  started_at: z.iso.datetime(),
  /** The server has said its name, which replaces the one that was taken from its command. */
  is_named: z.boolean().optional(),
});
const loggedCall = z.object({
  run: name,
  number: z.int().positive(),
  tool: name,
  status: z.enum(CALL_STATUSES),
  started_at: z.iso.datetime(),
  ms: z.number().min(0).nullable(),
  summary: name,
  arguments_cut: flag,
  result_cut: flag,
  /** The size of the whole JSON-RPC message. */
  result_bytes: z.int().nullable(),
  arguments: json,
  /** The MCP result, or `{error}` for a JSON-RPC error. */
  result: json.nullable(),
});
const COLUMNS = Object.keys(loggedCall.shape) as (keyof typeof loggedCall.shape)[];
/** With `redacted_again`, it replaces the texts of a stored call, in which a secret has since been found. */
const sentCall = loggedCall.extend({ redacted_again: z.boolean().optional() });

/** A batch from another process. It has no `launch`, so a sender cannot supply a command to run. */
export const batchSchema = z.object({ runs: z.array(loggedRun), calls: z.array(sentCall) });

export type LoggedRun = z.infer<typeof loggedRun> & { launch?: string | null };
export type LoggedCall = z.infer<typeof sentCall>;
export interface Batch {
  runs: LoggedRun[];
  calls: LoggedCall[];
}

export class CallLog {
  readonly history: History;

  private constructor(readonly database: Database) {
    this.history = new History(database, {
      runs: 'SELECT id, name, started_at FROM runs',
      calls: "SELECT *, '[' || concat_ws(',', json_quote(tool), arguments, result) || ']' AS words FROM calls",
    });
  }

  static async open(path: string): Promise<CallLog> {
    return new CallLog(await Database.open(path, FORMAT));
  }

  /** Batches may arrive twice or out of order, so only a call without a result is ever replaced. */
  store({ runs, calls }: Batch): void {
    const { database } = this;
    const insertRun = `INSERT INTO runs VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET launch = coalesce(launch, excluded.launch), name = iif(?, excluded.name, name)`;
    const upsert = `INSERT INTO calls (${COLUMNS}) VALUES (${COLUMNS.map(() => '?')})
      ON CONFLICT DO UPDATE SET ${COLUMNS.map((column) => `${column} = excluded.${column}`)}
      WHERE result IS NULL AND excluded.status != 'started'`;
    const update =
      'UPDATE calls SET arguments = ?, result = coalesce(?, result), summary = ? WHERE run = ? AND number = ?';
    const redacted = calls.filter((call) => call.redacted_again);
    const write = (): void => {
      for (const { id, name, started_at, launch = null, is_named } of runs)
        database.write(insertRun, id, name, started_at, launch, is_named ? 1 : 0);
      for (const call of calls) database.write(upsert, ...COLUMNS.map((column) => call[column]));
      for (const call of redacted)
        database.write(update, call.arguments, call.result, call.summary, call.run, call.number);
    };
    const ids = new Set([...runs.map(({ id }) => id), ...calls.map(({ run }) => run)]);
    database.durably([...ids], () => database.atomically(write));
    if (redacted.length > 0) database.forgetOldVersions();
  }

  run(id: string): LoggedRun | undefined {
    return this.database.one('SELECT * FROM runs WHERE id = ?', id);
  }

  call(run: string, number: number): LoggedCall | undefined {
    return this.database.one('SELECT * FROM calls WHERE run = ? AND number = ?', run, number);
  }
}
