import { existsSync, mkdtempSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa, type ResultPromise } from 'execa';
import { ArgusError } from '../../../system/errors.js';
import { inPackage } from '../../../system/paths.js';
import { requirePrograms } from '../../../system/programs.js';
import { tearDown } from './teardown.js';

const KEEPER = inPackage('dist/drivers/desktop/display/keeper.js');
// A socket's path ends at 107 bytes, and D-Bus puts its sockets three folders down.
const MAX_PARENT_LENGTH = 40;

const PACKAGES = 'xvfb dbus at-spi2-core openbox';

export const socketParent = (): string => (tmpdir().length <= MAX_PARENT_LENGTH ? tmpdir() : '/tmp');

export const requirePrivateDesktop = (): void =>
  requirePrograms('--desktop private', ['Xvfb', 'dbus-daemon', 'openbox'], PACKAGES);

export type KeeperReport = { env: NodeJS.ProcessEnv } | { error: string };

/**
 * A throwaway X11 desktop with its own home. A keeper process owns it and tears it down when its
 * stdin ends, which happens however this process dies.
 */
export class PrivateDesktop {
  /** What a program needs to run on it. */
  readonly environment: Promise<NodeJS.ProcessEnv>;
  private keeper: ResultPromise<{ stdin: 'pipe'; buffer: false; reject: false }> | undefined;

  constructor(private readonly root = mkdtempSync(join(socketParent(), 'argus-desktop-'))) {
    this.environment = this.start();
  }

  /** The home folder is all that its apps have stored. */
  async clearHome(): Promise<void> {
    const home = join(this.root, 'home');
    for (const name of await readdir(home)) await rm(join(home, name), { recursive: true, force: true });
  }

  async isUp(): Promise<boolean> {
    const env = await this.environment.catch(() => undefined);
    const isKept = this.keeper?.exitCode === null && this.keeper.signalCode === null;
    return isKept && existsSync(env?.XAUTHORITY ?? '');
  }

  async close(): Promise<void> {
    await this.environment.catch(() => {});
    this.keeper?.stdin.end();
    const result = await this.keeper;
    if (result?.exitCode !== 0) await tearDown(this.root);
  }

  private async start(): Promise<NodeJS.ProcessEnv> {
    const options = { stdin: 'pipe', buffer: false, reject: false, detached: true } as const;
    this.keeper = execa(process.execPath, [KEEPER, this.root], options);
    this.keeper.stdin.on('error', () => {});
    let report: KeeperReport = { error: 'its keeper process ended' };
    for await (const line of createInterface({ input: this.keeper.stdout })) {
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
