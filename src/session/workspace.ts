import { join } from 'node:path';
import { Apps } from '../drivers/desktop/apps/apps.js';
import { Desktop } from '../drivers/desktop/display/desktop.js';
import type { DesktopSettings } from '../drivers/desktop/display/settings.js';
import type { DesktopDriver } from '../drivers/desktop/driver.js';
import type { Driver } from '../drivers/driver.js';
import { Browsers } from '../drivers/web/browser/browsers.js';
import type { WebSettings } from '../drivers/web/settings.js';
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

export interface WorkspaceSettings extends DesktopSettings, WebSettings {
  outputDir: string | undefined;

  allowHostApp: boolean;
  abortFile: string;
  sessionTimeoutS: number;
  portableReport: boolean;
}

export type Brief = Pick<
  RunRecord,
  'goals' | 'constraints' | 'time_budget_minutes' | 'build' | 'review_mode' | 'max_actions'
> & { resume?: string };

/** What one server holds between calls: its desktop, its secrets, and at most one session. */
export class Workspace {
  readonly vault = new Vault();
  readonly panic: PanicStop;
  readonly desktop: Desktop;
  readonly apps: Apps;
  readonly browsers: Browsers;
  session: Session | undefined;
  /** The testing protocol is told with the first session only. */
  hasToldProtocol = false;
  private ledger: Ledger | undefined;

  constructor(readonly settings: WorkspaceSettings) {
    this.panic = new PanicStop(settings.abortFile);
    this.browsers = new Browsers(settings);
    this.desktop = new Desktop(settings);
    this.apps = new Apps(this.desktop.helper, settings.allowHostApp);
  }

  get screenSession(): Session<DesktopDriver> | undefined {
    return this.session?.surface.kind === 'screen' ? (this.session as Session<DesktopDriver>) : undefined;
  }

  /** The browser stays only for a web session that follows at once. */
  async replaceSession(session: Session | undefined): Promise<void> {
    const old = this.session;
    this.session = session;
    await old?.surface.close?.();
    await this.browsers.close({ keepCurrent: session?.surface.kind === 'web' });
  }

  async openLedger(): Promise<Ledger> {
    if (!this.ledger) {
      this.ledger = await Ledger.open(openOutputFolder(this.settings.outputDir));
      this.vault.keepPathsUnder(this.ledger.folder);
    }
    return this.ledger;
  }

  /** A session that is not yet the current one. The caller installs it once nothing more can fail. */
  async createSession<Kind extends Driver>(
    surface: Kind,
    { resume, ...brief }: Brief,
    subject = surface.subject,
  ): Promise<Session<Kind>> {
    const ledger = await this.openLedger();
    const { kind } = surface;
    const asked: RunRecord = {
      surface: kind,
      url: subject.url,
      app: { id: subject.id, name: subject.name },
      desktop: kind === 'screen' ? this.desktop.name : undefined,
      allowed_origins: kind === 'web' ? this.settings.allowedOrigins : undefined,
      started_at: new Date().toISOString(),
      ...brief,
    };
    const run = ledger.database.atomically(() => {
      const made = new Run(ledger, this.vault.redact, resume && runToResume(ledger, resume, asked).id);
      if (!resume) made.put('run', asked);
      made.claim();
      return made;
    });
    return new Session(
      surface,
      run,
      run.contract,
      this.vault,
      kind === 'screen' ? this.settings.sessionTimeoutS * 1000 : undefined,
    );
  }

  /** Brings the files that were asked for out of the guest, and with `keepDisk` its disk. Returns what to tell. */
  async collect({ keepDisk = false } = {}): Promise<string[]> {
    const {
      session,
      desktop: { machine },
    } = this;
    if (!machine || session?.surface.kind !== 'screen') return [];
    const folder = join(makePrivateFolder(join(session.run.folder, 'vm')), session.run.id);
    const failed = (error: unknown): string => `Not all could be brought out of the guest: ${messageOf(error)}`;
    return [
      await machine.collect(join(folder, 'files')).catch(failed),
      keepDisk ? await machine.keepDisk(join(folder, 'disk.img')).catch(failed) : [],
    ].flat();
  }

  async close(): Promise<void> {
    await Promise.all([this.replaceSession(undefined), this.desktop.close()]);
    this.ledger?.close();
  }
}
