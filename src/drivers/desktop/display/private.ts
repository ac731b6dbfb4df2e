import { existsSync, mkdtempSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa, type ResultPromise } from 'execa';
import { COPIES_FOLDER } from '../../../system/argument-files.js';
import { PRIVATE_DESKTOP_PACKAGES as PACKAGES } from '../../../system/debian-packages.js';
import { ArgusError } from '../../../system/errors.js';
import { inPackage } from '../../../system/paths.js';
import { requirePrograms } from '../../../system/programs.js';
import { tearDown } from './teardown.js';

const SUPERVISOR = inPackage('dist/drivers/desktop/display/supervisor.js');
// Socket paths are limited to 107 bytes, and D-Bus puts its sockets three folders down.
const MAX_PARENT_LENGTH = 40;

export const socketParent = (): string => (tmpdir().length <= MAX_PARENT_LENGTH ? tmpdir() : '/tmp');

export const requirePrivateDesktop = (): void =>
  requirePrograms('--desktop private', ['Xvfb', 'dbus-daemon', 'openbox'], PACKAGES);

export type SupervisorReport = { env: NodeJS.ProcessEnv } | { error: string };

/**
 * A disposable X11 desktop with its own home folder. A supervisor process tears it down when its
 * stdin closes, which happens however this process exits.
 */
export class PrivateDesktop {
  /** What a program needs to run on it. */
  readonly environment: Promise<NodeJS.ProcessEnv>;
  private supervisor: ResultPromise<{ stdin: 'pipe'; buffer: false; reject: false }> | undefined;

  constructor(private readonly root = mkdtempSync(join(socketParent(), 'argus-desktop-'))) {
    this.environment = this.start();
  }

  get home(): string {
    return join(this.root, 'home');
  }

  /** Resets the apps, which store all their data in the home folder. */
  async clearHome(): Promise<void> {
    const { home } = this;
    for (const name of await readdir(home)) await rm(join(home, name), { recursive: true, force: true });
  }

  /** Without a sandbox's copies, which each launch makes anew if they are missing. */
  async saveHome(): Promise<void> {
    const saved = join(this.root, 'saved-home');
    for (const path of [saved, join(this.home, COPIES_FOLDER)]) await rm(path, { recursive: true, force: true });
    // Node's own copy refuses sockets and pipes.
    await execa('cp', ['-a', this.home, saved]);
  }

  async restoreHome(): Promise<void> {
    await this.clearHome();
    await execa('cp', ['-a', `${join(this.root, 'saved-home')}/.`, this.home]);
  }

  async isUp(): Promise<boolean> {
    const env = await this.environment.catch(() => undefined);
    const isSupervised = this.supervisor?.exitCode === null && this.supervisor.signalCode === null;
    return isSupervised && existsSync(env?.XAUTHORITY ?? '');
  }

  async close(): Promise<void> {
    await this.environment.catch(() => {});
    this.supervisor?.stdin.end();
    const result = await this.supervisor;
    if (result?.exitCode !== 0) await tearDown(this.root);
  }

  private async start(): Promise<NodeJS.ProcessEnv> {
    const options = { stdin: 'pipe', buffer: false, reject: false, detached: true } as const;
    this.supervisor = execa(process.execPath, [SUPERVISOR, this.root], options);
    this.supervisor.stdin.on('error', () => {});
    let report: SupervisorReport = { error: 'its supervisor process exited' };
    for await (const line of createInterface({ input: this.supervisor.stdout })) {
      report = JSON.parse(line);
      break;
    }
    if ('env' in report) return report.env;
    throw new ArgusError(
      'desktop_unavailable',
      `The private desktop did not start: ${report.error}.`,
      `Run \`sudo apt-get install ${PACKAGES}\`. Argus never falls back to your own desktop.`,
    );
  }
}
