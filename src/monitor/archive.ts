// Everything that was recorded: the wrappers' database, and the ledgers of Argus's own runs.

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
  /** Of Argus's own runs. */
  ledger?: Ledger;
}

export class Archive {
  log: CallLog | undefined;
  private readonly sources = new Map<string, Source>();
  private problems: string[] = [];
  private refreshed: Promise<void> = Promise.resolve();
  private ownWrites = 0;

  constructor(
    private readonly database: string,
    private readonly folders: string[],
  ) {}

  /** Opens what has come to exist since. One that cannot be opened does not hide the others. */
  refresh(): Promise<void> {
    this.refreshed = this.refreshed.then(async () => {
      const problems: string[] = [];
      for (const place of [this.database, ...this.folders].filter((each) => !this.sources.has(each)))
        await this.open(place).catch((error: unknown) => problems.push(messageOf(error)));
      this.problems = problems;
    });
    return this.refreshed;
  }

  get revision(): string {
    return [
      this.ownWrites,
      this.problems.length,
      ...[...this.sources.values()].map(({ history }) => history.database.revision),
    ].join();
  }

  async ingest(batch: Batch): Promise<void> {
    this.log ??= await CallLog.open(this.database);
    // The panic button shares this thread, and the sender tries again.
    try {
      this.log.database.waitForLocks(0);
      this.log.store(batch);
    } finally {
      this.log.database.waitForLocks();
    }
    this.ownWrites++;
  }

  runs(most: number): RunList {
    const runs = [...this.sources.values()]
      .flatMap(({ history, ledger }) => history.runs(most + 1).map((run) => ({ ...run, own: !!ledger })))
      .sort((a, b) => b.started_at.localeCompare(a.started_at));
    return { runs: runs.slice(0, most), more: runs.length > most, problems: this.problems };
  }

  sourceOf(run: string): Source {
    const source = [...this.sources.values()].find(({ history }) => history.has(run));
    if (source) return source;
    throw new ArgusError('no_match', `There is no run ${quote(clip(run, 100))}.`, '`argus stats` lists the newest.');
  }

  /** Of one run, or of all. */
  statistics(run?: string): ToolStatistics[] {
    return statisticsOf(
      (run ? [this.sourceOf(run)] : [...this.sources.values()]).flatMap(({ history }) => history.samples(run)),
    );
  }

  close(): void {
    for (const { history } of this.sources.values()) history.database.close();
  }

  private async open(place: string): Promise<void> {
    if (place !== this.database) {
      const ledger = await Ledger.existing(place);
      if (ledger) this.sources.set(place, { history: historyOf(ledger), ledger });
    } else if (existsSync(place)) {
      this.log ??= await CallLog.open(place);
      this.sources.set(place, { history: this.log.history });
    }
  }
}
