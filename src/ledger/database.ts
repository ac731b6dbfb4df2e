import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type Libsql from 'libsql';
import { ArgusError } from '../system/errors.js';
import { withStorageErrors } from '../system/files.js';

export interface Format {
  /** What the file is called in messages. */
  noun: string;
  /** SQLite's `application_id`, which tells one kind of file from another. */
  id: number;
  version: number;

  schema: string;
  /** How a person chooses another file. */
  elsewhere?: string;
}

const LOCK_TIMEOUT_MS = 5000;

type Value = string | number | null;

/** One SQLite file, which several processes may share. This is the only file that knows the driver. */
export class Database {
  private readonly statements = new Map<string, Libsql.Statement>();

  private constructor(
    private readonly driver: Libsql.Database,
    private readonly format: Format,
  ) {}

  /** Creates it if need be. A file of another kind or a newer version is left as it is. */
  static async open(path: string, format: Format): Promise<Database> {
    const { default: Driver } = await import('libsql');
    const { noun, id, version, schema, elsewhere } = format;
    const refuse = (cause: string, next: string): never => {
      throw new ArgusError('storage_failed', `The ${noun} ${path} ${cause}.`, next);
    };
    const prepare = (driver: Libsql.Database): void => {
      driver.exec(`PRAGMA busy_timeout = ${LOCK_TIMEOUT_MS}`);
      const found = driver
        .prepare(
          `SELECT user_version AS version, application_id AS id, (SELECT count(*) FROM sqlite_schema) AS parts FROM pragma_user_version, pragma_application_id`,
        )
        .get() as Record<'version' | 'id' | 'parts', number>;
      if (found.version > version)
        refuse(`has format ${found.version}, from a newer Argus`, 'Update Argus, or choose another place.');
      if (found.parts > 0 && found.id !== id)
        refuse('is a file of another kind', 'It was left as it is. Choose another place.');
      chmodSync(path, 0o600);
      switchToWal(driver);
      // With secure_delete, a row that is rewritten to hide a secret leaves no copy in the file.
      driver.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
      if (found.version === 0)
        driver.exec(
          `BEGIN IMMEDIATE; ${schema}; PRAGMA application_id = ${id}; PRAGMA user_version = ${version}; COMMIT`,
        );
    };
    const open = (): Database => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      // A device would read as an empty database, and have its permissions changed.
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
        refuse('is not a file', 'Choose another place.');
      const driver = new Driver(path);
      try {
        prepare(driver);
        return new Database(driver, format);
      } catch (error) {
        driver.close();
        throw error;
      }
    };
    return withStorageErrors(`The ${noun} ${path} cannot be opened`, open, elsewhere);
  }

  /** Before rows that an older Argus cannot read are written, so that it refuses the file. */
  markAsCurrent(): void {
    this.failing('written', () => this.driver.exec(`PRAGMA user_version = ${this.format.version}`));
  }

  waitForLocks(ms = LOCK_TIMEOUT_MS): void {
    this.driver.exec(`PRAGMA busy_timeout = ${ms}`);
  }

  /** It differs whenever another process has written. */
  get revision(): number {
    return this.one<{ data_version: number }>('PRAGMA data_version')?.data_version ?? 0;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.failing('read', () => this.prepared(sql).all(values) as Row[]);
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  write(sql: string, ...values: Value[]): void {
    this.failing('written', () => this.prepared(sql).run(values));
  }

  /** No other process writes in between, and a failure leaves nothing of it. */
  atomically<T>(work: () => T): T {
    return this.failing('written', () => {
      this.driver.exec('BEGIN IMMEDIATE');
      try {
        const result = work();
        this.driver.exec('COMMIT');
        return result;
      } catch (error) {
        if (this.driver.inTransaction) this.driver.exec('ROLLBACK');
        throw error;
      }
    });
  }

  /** Empties the write-ahead log, which still holds the old versions of rewritten rows. */
  forgetOldVersions(): void {
    this.failing('written', () => this.driver.exec('PRAGMA wal_checkpoint(TRUNCATE)'));
  }

  close(): void {
    this.driver.close();
  }

  private prepared(sql: string): Libsql.Statement {
    const statement = this.statements.get(sql) ?? this.driver.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private failing<T>(verb: string, work: () => T): T {
    try {
      return withStorageErrors(`The ${this.format.noun} cannot be ${verb}`, work, this.format.elsewhere);
    } catch (error) {
      // The driver does not reset a statement that failed.
      this.statements.clear();
      throw error;
    }
  }
}

/** SQLite ignores busy_timeout for this change, so two servers that start together would fail each other. */
function switchToWal(database: Libsql.Database): void {
  for (let attempt = 1; ; attempt++) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (attempt >= 100 || !/locked|busy/.test(String(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}
