// All recorded calls: the database of `argus wrap`, and the ledgers of Argus's own runs.

import { existsSync } from 'node:fs';
import { type Batch, CallLog } from '../ledger/call-log.js';
import { type History, historyOf } from '../ledger/history.js';
import { Ledger } from '../ledger/ledger.js';
import { statisticsOf, type ToolStatistics } from '../ledger/statistics.js';
import { ArgusError, messageOf } from '../system/errors.js';
import { clip, quote } from '../tree/text.js';
import type { RunList } from './api.js';

export interface Source {
  history: History;
  /** Set for Argus's own runs. */
  ledger?: Ledger;
}

export class Archive {
  log: CallLog | undefined;
  private readonly sources = new Map<string, Source>();
  private problems: string[] = [];
  private refreshed: Promise<void> = Promise.resolve();
  private ownChanges = 0;

  constructor(
    private readonly database: string,
    private readonly folders: string[],
  ) {}

  /** Opens any source created since the last refresh. One that fails to open does not hide the others. */
  refresh(): Promise<void> {
    this.refreshed = this.refreshed.then(async () => {
      const problems: string[] = [];
      for (const [path, { history }] of this.sources) if (!history.database.isAtPath) this.forget(path);
      for (const path of [this.database, ...this.folders].filter((each) => !this.sources.has(each)))
        await this.open(path).catch((error: unknown) => problems.push(messageOf(error)));
      this.problems = problems;
    });
    return this.refreshed;
  }

  get revision(): string {
    return [
      this.ownChanges,
      this.problems.length,
      ...[...this.sources.values()].map(({ history }) => history.database.revision),
    ].join();
  }

  async ingest(batch: Batch): Promise<void> {
    this.log ??= await CallLog.open(this.database);
    // Never wait for a lock: the panic button shares this thread, and the sender retries.
    try {
      this.log.database.waitForLocks(0);
      this.log.store(batch);
    } finally {
      this.log.database.waitForLocks();
    }
    this.ownChanges++;
  }

  /** The newest runs, and then the one named `also` if it is older. */
  runs(max: number, also?: string): RunList {
    const find = (id?: string): RunList['runs'] =>
      [...this.sources.values()]
        .flatMap(({ history, ledger }) => history.runs(max + 1, id).map((run) => ({ ...run, own: !!ledger })))
        .sort((a, b) => b.started_at.localeCompare(a.started_at));
    const all = find();
    const newest = all.slice(0, max);
    const older = also && !newest.some(({ id }) => id === also) ? find(also) : [];
    return { runs: [...newest, ...older], more: all.length > max, problems: this.problems };
  }

  sourceOf(run: string): Source {
    const source = [...this.sources.values()].find(({ history }) => history.has(run));
    if (source) return source;
    throw new ArgusError('no_match', `There is no run ${quote(clip(run, 100))}.`, '`argus stats` lists the newest.');
  }

  /** For one run, or for all. */
  statistics(run?: string): ToolStatistics[] {
    return statisticsOf(
      (run ? [this.sourceOf(run)] : [...this.sources.values()]).flatMap(({ history }) => history.samples(run)),
    );
  }

  close(): void {
    for (const path of this.sources.keys()) this.forget(path);
    this.log?.database.close();
  }

  private forget(path: string): void {
    this.sources.get(path)?.history.database.close();
    this.sources.delete(path);
    if (path === this.database) this.log = undefined;
    this.ownChanges++;
  }

  private async open(path: string): Promise<void> {
    if (path !== this.database) {
      const ledger = await Ledger.existing(path);
      if (ledger) this.sources.set(path, { history: historyOf(ledger), ledger });
    } else if (existsSync(path)) {
      this.log ??= await CallLog.open(path);
      this.sources.set(path, { history: this.log.history });
    }
  }
}
