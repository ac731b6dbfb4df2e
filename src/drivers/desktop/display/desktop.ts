import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FileAccess } from '../../../system/app-files.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { Helper } from '../helper/helper.js';
import { LINUX_HELPER } from '../helper/linux-helper.js';
import { MacHelper } from '../helper/mac-helper.js';
import type { HelperCommand } from '../helper/process.js';
import type { Machine } from '../vm/machine.js';
import { EMULATION_SLOWDOWN } from '../vm/settings.js';
import { PrivateDesktop } from './private.js';
import type { DesktopKind, DesktopSettings } from './settings.js';

// Shorter than the call timeout, so that the error can say what is still starting.
const START_TIMEOUT_MS = 10_000;

/** The desktop that apps run on, and its helper. Both start lazily. */
export class Desktop {
  readonly helper = new Helper(
    () => this.helperCommand(),
    () => this.slowdown,
  );
  /** Set on first use. */
  machine: Machine | undefined;
  private private: PrivateDesktop | undefined;
  private hasSavedHome = false;

  private readonly macHelper = new MacHelper();

  constructor(readonly settings: DesktopSettings) {}

  get kind(): DesktopKind {
    return this.settings.desktop;
  }

  /** The name in reports. A helper command has the kind `host`, but may run on another machine. */
  get name(): DesktopKind | 'remote' {
    return this.settings.helperCommand ? 'remote' : this.kind;
  }

  /** The multiplier for timeouts on this desktop. */
  get slowdown(): number {
    return this.kind === 'vm' && (this.machine?.isEmulated ?? true) ? EMULATION_SLOWDOWN : 1;
  }

  get privateHome(): string | undefined {
    return this.name === 'private' ? this.private?.home : undefined;
  }

  /** Undefined where the same path would name another machine's file. */
  get fileAccess(): FileAccess | undefined {
    const { fileRoots } = this.settings;
    if (this.name === 'host') return { roots: fileRoots, home: homedir() };
    const home = this.privateHome;
    return home === undefined ? undefined : { roots: [...fileRoots, home], home };
  }

  /** Builds the helper or boots the guest, with no timeout. */
  async prepare(): Promise<void> {
    if (process.platform === 'darwin' && !this.settings.helperCommand) await this.macHelper.binary();
    if (this.kind === 'vm') await (await this.guest()).booted;
  }

  /** Throws an error that lists every failed required check and its fix. */
  async requireUsable(deadline: Deadline): Promise<void> {
    const { checks } = await this.helper.call('check', { thorough: false }, deadline);
    const failed = checks.filter(({ ok, required }) => required && !ok);
    if (!failed[0]) return;
    // A process may cache a denied permission until it exits, so the next attempt needs a new one.
    await this.helper.restart();
    throw new ArgusError(
      failed[0].code ?? 'desktop_unavailable',
      failed.map(({ detail }) => detail).join('\n'),
      failed.map(({ fix }) => fix ?? 'Run `argus-mcp --doctor`.').join('\n'),
    );
  }

  async clearHome(): Promise<void> {
    const disposable = this.machine ?? this.private;
    if (disposable) return disposable.clearHome();
    throw new ArgusError(
      'permission_denied',
      "On the host desktop an app's data is real, and is never cleared.",
      'Use --desktop private.',
    );
  }

  /** Each call leaves the home folder as the first one found it, until `releaseHome`. */
  async resetHome(): Promise<void> {
    const disposable = this.machine ?? this.private;
    await (this.hasSavedHome ? disposable?.restoreHome() : disposable?.saveHome());
    this.hasSavedHome = true;
  }

  async releaseHome(): Promise<void> {
    if (this.hasSavedHome) await this.resetHome();
    this.hasSavedHome = false;
  }

  async close(): Promise<void> {
    this.macHelper.stopBuilding();
    await Promise.all([this.helper.close(), this.machine?.close()]);
    await this.private?.close();
  }

  /** The built-in helper, or the command that connects to a remote one. */
  async helperCommand(): Promise<HelperCommand> {
    const { helperCommand, screenInput } = this.settings;
    const env = { ...process.env, ARGUS_SCREEN_INPUT: screenInput };
    if (helperCommand) return { argv: ['/bin/sh', '-c', helperCommand], env };
    if (this.kind === 'vm') return { argv: await (await this.bootedGuest()).helperCommand(), env };
    if (process.platform === 'darwin' && this.kind === 'host')
      return { argv: [await this.macHelper.binary(START_TIMEOUT_MS)], env };
    if (process.platform !== 'linux') {
      throw new ArgusError(
        'unsupported',
        `There is no ${this.kind} desktop on ${process.platform}.`,
        'Argus drives the host desktop on macOS and Linux, and a private one on Linux.',
      );
    }
    if (this.kind === 'host') return { argv: LINUX_HELPER, env: process.env };
    if (!(await this.private?.isUp())) {
      await this.private?.close();
      [this.private, this.hasSavedHome] = [new PrivateDesktop(), false];
    }
    return { argv: LINUX_HELPER, env: await (this.private as PrivateDesktop).environment };
  }

  private async guest(): Promise<Machine> {
    const loaded = await import('../vm/machine.js');
    this.machine ??= new loaded.Machine(this.settings);
    return this.machine;
  }

  private async bootedGuest(): Promise<Machine> {
    const machine = await this.guest();
    const booted = await Promise.race([
      machine.booted.then(() => machine),
      sleep(START_TIMEOUT_MS * this.slowdown, undefined, { ref: false }),
    ]);
    if (booted) return booted;
    throw new ArgusError('timeout', 'The virtual machine is still booting. Nothing was done.', 'Retry the call.');
  }
}
