import { setTimeout as sleep } from 'node:timers/promises';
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

// Less than a call may take, so that the answer says what is going on.
const START_TIMEOUT_MS = 10_000;

/** Where apps run, and the helper that reaches them. Nothing is started until it is needed. */
export class Desktop {
  readonly helper = new Helper(
    () => this.helperCommand(),
    () => this.slowdown,
  );
  /** Once it has been asked for. */
  machine: Machine | undefined;
  private private: PrivateDesktop | undefined;

  private readonly macHelper = new MacHelper();

  constructor(private readonly settings: DesktopSettings) {}

  get kind(): DesktopKind {
    return this.settings.desktop;
  }

  /** As reports name it. What a helper command reaches counts as a host, but it need not be this one. */
  get name(): DesktopKind | 'remote' {
    return this.settings.helperCommand ? 'remote' : this.kind;
  }

  /** How much longer than usual everything on it may take. */
  get slowdown(): number {
    return this.kind === 'vm' && (this.machine?.isEmulated ?? true) ? EMULATION_SLOWDOWN : 1;
  }

  /** Builds the helper or boots the guest, however long that takes. */
  async prepare(): Promise<void> {
    if (process.platform === 'darwin' && !this.settings.helperCommand) await this.macHelper.binary();
    if (this.kind === 'vm') await (await this.guest()).booted;
  }

  /** Throws all that stands in the way of a session, with the fixes. */
  async requireUsable(deadline: Deadline): Promise<void> {
    const { checks } = await this.helper.call('check', { thorough: false }, deadline);
    const failed = checks.filter(({ ok, required }) => required && !ok);
    if (!failed[0]) return;
    // A process may keep a refusal for life, so the next attempt gets a new one.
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

  async close(): Promise<void> {
    this.macHelper.stopBuilding();
    await Promise.all([this.helper.close(), this.machine?.close()]);
    await this.private?.close();
  }

  /** The built-in helper on this machine, or the command that reaches another. */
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
      this.private = new PrivateDesktop();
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
    throw new ArgusError(
      'timeout',
      'The virtual machine is still booting. Nothing else was done.',
      'Send the call again.',
    );
  }
}
