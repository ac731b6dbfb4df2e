import { join } from 'node:path';
import type { Driver } from '../drivers/driver.js';
import { DriverFactory, type DriverSettings, type Drivers } from '../drivers/factory.js';
import { Ledger } from '../ledger/ledger.js';
import { openOutputFolder } from '../ledger/output-folder.js';
import type { RunRecord } from '../ledger/records.js';
import { Run } from '../ledger/run.js';
import { Vault } from '../secrets/vault.js';
import { messageOf } from '../system/errors.js';
import { makePrivateFolder } from '../system/files.js';
import { PanicStop } from './panic.js';
import { runToResume } from './resume.js';
import { Session } from './session.js';

const MAX_RUNS_SCRUBBED = 5;

export interface WorkspaceSettings extends DriverSettings {
  /** Replies name a screenshot's file, and hold no copy of it. */
  imagesAsPaths?: boolean;
  hideTypedValues: boolean;
  outputDir: string | undefined;
  abortFile: string;
  sessionTimeoutS: number;
  portableReport: boolean;
}

export type Brief = Pick<
  RunRecord,
  'goals' | 'constraints' | 'time_budget_minutes' | 'build' | 'review_mode' | 'max_actions'
> & { resume?: string };

/** What one server holds between calls: what its drivers share, its secrets, and at most one session. */
export class Workspace {
  readonly vault = new Vault(() => {
    for (const run of this.runs) run.scrub();
  });
  readonly panic: PanicStop;
  readonly drivers: DriverFactory;
  session: Session | undefined;
  /** The testing protocol is sent with the first session only. */
  hasSentProtocol = false;
  private ledger: Ledger | undefined;
  /** The newest runs. An agent may have quoted a password in one before it types it in another. */
  private runs: Run[] = [];

  constructor(readonly settings: WorkspaceSettings) {
    // Stored steps read their secrets from these.
    for (const [name, value] of Object.entries(process.env))
      if (name.startsWith('ARGUS_INPUT_') && value) this.vault.add(value);
    this.panic = new PanicStop(settings.abortFile);
    this.drivers = new DriverFactory(settings, this.vault.redact, (...texts) => this.vault.add(...texts));
  }

  /** The open session's run, or the one that ended last. */
  get newestRun(): Run | undefined {
    return this.session?.run ?? this.runs.at(-1);
  }

  /** For a platform's own tools. */
  sessionOn<Kind extends keyof Drivers>(kind: Kind): Session<Drivers[Kind]> | undefined {
    return this.session?.driver.supports.kind === kind ? (this.session as Session<Drivers[Kind]>) : undefined;
  }

  async replaceSession(session: Session | undefined): Promise<void> {
    const old = this.session;
    this.session = session;
    await old?.driver.close?.();
    await this.drivers.release(session?.driver);
  }

  async openLedger(): Promise<Ledger> {
    if (!this.ledger) {
      this.ledger = await Ledger.open(openOutputFolder(this.settings.outputDir));
      this.ledger.database.markAsCurrent();
      this.vault.keepPathsUnder(this.ledger.folder);
    }
    this.ledger.database.followPath(this.session ? [this.session.run.id] : []);
    return this.ledger;
  }

  /** What happened since the last call, for its reply. */
  takeEvents(): string[] {
    return [...(this.session?.driver.takeEvents?.() ?? []), ...(this.ledger?.takeNotes() ?? [])];
  }

  /** A session that is not yet the current one. The caller installs it once nothing more can fail. */
  async createSession(driver: Driver, { resume, ...brief }: Brief, version?: string): Promise<Session> {
    const ledger = await this.openLedger();
    const { url, id, name, desktop, allowedOrigins } = driver.subject;
    const asked: RunRecord = {
      surface: driver.supports.kind,
      url,
      app: { id, name, version },
      desktop,
      allowed_origins: allowedOrigins,
      started_at: new Date().toISOString(),
      ...brief,
    };
    const run = ledger.database.atomically(() => {
      const made = new Run(ledger, this.vault.redact, resume && runToResume(ledger, resume, asked).id);
      const contract = resume ? made.contract : asked;
      made.put('run', { ...contract, app: { version, ...contract.app } }, 1);
      made.claim();
      return made;
    });
    this.runs = [...this.runs, run].slice(-MAX_RUNS_SCRUBBED);
    driver.saveDownloadsIn?.(() => join(makePrivateFolder(join(run.folder, 'downloads')), run.id));
    // A session that holds a person's mouse must end by itself.
    const timeoutMs = driver.supports.display ? this.settings.sessionTimeoutS * 1000 : undefined;
    return new Session(driver, run, run.contract, this.vault, timeoutMs);
  }

  /** Copies the files that were asked for out of the guest, and with `keepDisk` its disk. Returns notes for the user. */
  async collect({ keepDisk = false } = {}): Promise<string[]> {
    const [{ session }, { machine }] = [this, this.drivers.desktop];
    if (!machine || !session?.driver.supports.display) return [];
    const folder = join(makePrivateFolder(join(session.run.folder, 'vm')), session.run.id);
    const failed = (error: unknown): string => `Not all could be brought out of the guest: ${messageOf(error)}`;
    return [
      await machine.collect(join(folder, 'files')).catch(failed),
      keepDisk ? await machine.keepDisk(join(folder, 'disk.img')).catch(failed) : [],
    ].flat();
  }

  async close(): Promise<void> {
    await Promise.all([this.replaceSession(undefined), this.drivers.desktop.close()]);
    this.ledger?.close();
  }
}
