import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder, withStorageErrors } from '../system/files.js';
import { Database, type Format } from './database.js';

const FORMAT: Format = {
  noun: 'ledger',
  id: 0,
  // Its tables are those of version 1, whose rows are migrated as they are read.
  version: 2,
  schema: `CREATE TABLE IF NOT EXISTS records (
    run TEXT NOT NULL, kind TEXT NOT NULL, number INTEGER NOT NULL, data TEXT NOT NULL,
    PRIMARY KEY (run, kind, number)
  )`,
};

export interface Row {
  kind: string;
  number: number;
  data: string;
}

const pathIn = (folder: string): string => join(folder, '.argus', 'ledger.db');

/** The records of one output folder. */
export class Ledger {
  private constructor(
    readonly folder: string,
    readonly database: Database,
  ) {}

  /** For commands that only read: undefined where nothing was ever recorded. */
  static async existing(folder: string): Promise<Ledger | undefined> {
    return existsSync(pathIn(folder)) ? Ledger.open(folder) : undefined;
  }

  static async open(folder: string): Promise<Ledger> {
    withStorageErrors(`The ledger ${pathIn(folder)} cannot be opened`, () =>
      makePrivateFolder(dirname(pathIn(folder))),
    );
    return new Ledger(folder, await Database.open(pathIn(folder), FORMAT));
  }

  write(run: string, { kind, number, data }: Row): void {
    this.database.write('INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)', run, kind, number, data);
  }

  read(run: string, kind: string): Row[] {
    return this.database.all(
      'SELECT kind, number, data FROM records WHERE run = ? AND kind = ? ORDER BY number',
      run,
      kind,
    );
  }

  readOne(run: string, kind: string, number: number): Row | undefined {
    return this.database.one(
      'SELECT kind, number, data FROM records WHERE run = ? AND kind = ? AND number = ?',
      run,
      kind,
      number,
    );
  }

  count(run: string, kind: string): number {
    const query = 'SELECT max(number) AS count FROM records WHERE run = ? AND kind = ?';
    return this.database.one<{ count: number | null }>(query, run, kind)?.count ?? 0;
  }

  /** Oldest first. */
  runIds(): string[] {
    const query = "SELECT run FROM records WHERE kind = 'run' ORDER BY json_extract(data, '$.started_at')";
    return this.database.all<{ run: string }>(query).map(({ run }) => run);
  }

  close(): void {
    this.database.close();
  }
}
