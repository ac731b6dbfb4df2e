// Queries over recorded tool calls, in a ledger (Argus's own) or in a call log (any server's).

import type { Database } from './database.js';
import type { Ledger } from './ledger.js';

export const CALL_STATUSES = ['started', 'completed', 'error', 'cancelled', 'unanswered'] as const;
export const PAGE_SIZE = 100;
// The parts of an MCP result that only say what its content is, or hold it as base64.
const NOT_SHOWN =
  "key = 'resultType' OR path GLOB '*_meta*' OR path GLOB '*.content[[]*' AND key IN ('type', 'data', 'blob')";

export interface RunSummary {
  id: string;
  name: string;
  started_at: string;
  calls: number;
  errors: number;
}

export interface CallSummary {
  number: number;
  tool: string;
  status: (typeof CALL_STATUSES)[number];
  started_at: string;
  ms: number | null;
  summary: string;
}

export interface CallFilter {
  tool?: string;
  status?: string;
  /** Part of the tool's name, or of a value in its arguments or its result. */
  search?: string;
  /** Only calls with a lower number. */
  before?: number;
}

/** The latencies of one tool's calls with one status. */
export interface Sample {
  tool: string;
  status: string;
  ms: (number | null)[];
}

/** Two SELECTs. `runs` returns id, name and started_at. `calls` returns the `CallSummary` columns, run, and words: the JSON to search. */
export interface Tables {
  runs: string;
  calls: string;
}

export class History {
  private readonly tables: string;

  constructor(
    readonly database: Database,
    { runs, calls }: Tables,
  ) {
    this.tables = `WITH all_runs AS NOT MATERIALIZED (${runs}), all_calls AS NOT MATERIALIZED (${calls})`;
  }

  /** The newest first, or only the one with this id. */
  runs(limit: number, id = ''): RunSummary[] {
    return this.database.all(
      `${this.tables} SELECT *,
        (SELECT count(*) FROM all_calls WHERE run = id) AS calls,
        (SELECT count(*) FROM all_calls WHERE run = id AND status = 'error') AS errors
      FROM (SELECT * FROM all_runs WHERE ? IN ('', id) ORDER BY started_at DESC LIMIT ?)`,
      id,
      limit,
    );
  }

  has(run: string): boolean {
    return !!this.database.one(`${this.tables} SELECT id FROM all_runs WHERE id = ?`, run);
  }

  /** Newest first. Returns one row more than a page, to show that there is a next page. */
  calls(
    run: string,
    { tool = '', status = '', search = '', before = Number.MAX_SAFE_INTEGER }: CallFilter,
  ): CallSummary[] {
    return this.database.all(
      `${this.tables} SELECT number, tool, status, started_at, ms, summary FROM all_calls
      WHERE run = ?1 AND number < ?2 AND ?3 IN ('', tool) AND ?4 IN ('', status) AND (?5 = '**' OR words GLOB ?5 AND EXISTS (
        SELECT 1 FROM json_tree(words) WHERE atom GLOB ?6 AND NOT (${NOT_SHOWN})))
      ORDER BY number DESC LIMIT ${PAGE_SIZE + 1}`,
      run,
      before,
      tool,
      status,
      // The whole JSON is quicker to search than its values, so it rules most calls out first.
      globFor(JSON.stringify(search).slice(1, -1)),
      globFor(search),
    );
  }

  /** For one run, or for all. */
  samples(run?: string): Sample[] {
    const rows = this.database.all<Record<keyof Sample, string>>(
      `${this.tables} SELECT tool, status, json_group_array(ms) AS ms FROM all_calls ${run ? 'WHERE run = ?' : ''} GROUP BY tool, status`,
      ...(run ? [run] : []),
    );
    return rows.map((row) => ({ ...row, ms: JSON.parse(row.ms) }));
  }
}

/** LIKE ignores case only in ASCII. */
function globFor(text: string): string {
  const sets = [...text].map((mark) => {
    const forms = new Set([mark, mark.toLowerCase(), mark.toUpperCase()].filter((form) => form.length === mark.length));
    return forms.size > 1 || '*?['.includes(mark) ? `[${[...forms].join('')}]` : mark;
  });
  return `*${sets.join('')}*`;
}

export function historyOf({ database }: Ledger): History {
  const field = (path: string): string => `step.data ->> '$.${path}'`;
  const result = "(SELECT data FROM records WHERE run = step.run AND kind = 'result' AND number = step.number)";
  return new History(database, {
    runs: "SELECT run AS id, data ->> '$.app.name' AS name, data ->> '$.started_at' AS started_at FROM records WHERE kind = 'run'",
    calls: `SELECT run, number, ${field('tool')} AS tool, ${field('status')} AS status, ${field('timestamp')} AS started_at,
      ${field('duration_ms')} AS ms, substr(coalesce(nullif(${field('summary')}, ''), ${result} ->> '$.text', ''), 1, 200) AS summary,
      '[' || concat_ws(',', ${['tool', 'arguments', 'action', 'summary'].map((key) => `step.data -> '$.${key}'`)}, ${result}) || ']' AS words
      FROM records AS step WHERE kind = 'step'`,
  });
}
