import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { ArgusError } from '../../../system/errors.js';
import { lineSplitter, parseJson } from '../../../system/lines.js';
import { shellLine } from '../../../system/processes.js';
import { plural, quote } from '../../../tree/text.js';
import { socketParent } from '../display/private.js';
import { hasWorkingKvm } from './acceleration.js';
import { filesOf, requireImage } from './image.js';
import { GUEST_HOME, type Order, type Reply } from './layout.js';
import { EMULATION_SLOWDOWN, type VmSettings } from './settings.js';
import { MAX_COLLECTION_BYTES, packArgus, packStaged, unpackCollected } from './transfer.js';

const MEMORY_MB = 2048;

const BOOT_TIMEOUT_MS = 300_000;
const ORDER_TIMEOUT_MS = 120_000;
const CONSOLE_TAIL = 600;
const MAX_REPLY_LENGTH = 10_000;

// It runs the command that it is told. The end of stdin comes however Argus dies: then the machine is killed, and its overlay removed.
const KEEPER = `if read -r command; then eval "exec setpriv --pdeathsig KILL $command" & exec >&- 2>&- 3>&-; read -r _; kill -9 $!; wait; fi; rm -rf "$1"`;
const RELAY =
  "const socket = require('net').connect(process.argv[1]); process.stdin.pipe(socket).on('close', process.exit).pipe(process.stdout)";

/** A QEMU guest on a throwaway overlay. Two serial ports and three tar archives are all that joins it to the host. */
export class Machine {
  /** Until it is known not to be. */
  isEmulated = true;
  readonly booted: Promise<void>;
  private readonly root: string;
  private readonly keeper: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<unknown>;
  private console = '';
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private isLost = false;

  constructor(private readonly settings: VmSettings) {
    requireImage(settings.vmImage);

    this.root = mkdtempSync(join(socketParent(), 'argus-vm-'));
    this.keeper = spawn('/bin/sh', ['-c', KEEPER, 'sh', this.root], {
      cwd: this.root,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    this.closed = once(this.keeper, 'exit');
    this.listen();
    this.booted = this.boot();
    this.booted.catch(() => {});
  }

  /** Replaces the guest's helper, and returns the command that talks to the new one. */
  async helperCommand(): Promise<[string, ...string[]]> {
    await this.order({ order: 'helper' });
    return [process.execPath, '-e', RELAY, this.file('pipe')];
  }

  clearHome(): Promise<void> {
    return this.order({ order: 'clear' });
  }

  /** Returns what to tell. */
  async collect(folder: string): Promise<string[]> {
    const { collect: paths } = this.settings;
    if (paths.length === 0) return [];
    await this.order({ order: 'collect', paths });
    const taken = await unpackCollected(this.file('collected.tar'), paths, folder);
    const missing = paths.filter((path) => path !== '.' && !taken.some((name) => `${name}/`.startsWith(`${path}/`)));
    return [
      ...(taken.length > 0 ? [`Collected ${plural(taken.length, 'file')} into ${folder}`] : []),
      ...missing.map((path) => `The guest's home has no plain file at ${quote(path)}, so it was not collected.`),
    ];
  }

  /** A copy that needs no base image. Returns how to open it. */
  async keepDisk(path: string): Promise<string> {
    // A guest that no longer answers is kept as it is.
    await this.order({ order: 'sync' }).catch(() => {});
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    await execa('qemu-img', ['convert', '--force-share', '-f', 'qcow2', '-O', 'raw', this.file('overlay'), path]);
    return `The guest's disk is kept. To copy its home folder here: ${shellLine(['debugfs', '-R', `rdump ${GUEST_HOME} .`, path])}`;
  }

  async close(): Promise<void> {
    this.isLost = true;
    this.keeper.stdin.end();
    await this.closed;
  }

  private file(name: string): string {
    return join(this.root, name);
  }

  private async boot(): Promise<void> {
    const { disk, kernel } = filesOf(this.settings.vmImage);
    await packArgus(this.file('argus.tar'));
    await packStaged(this.file('staged.tar'), this.settings.stage);
    this.isEmulated = this.settings.vmEmulated || !(await hasWorkingKvm(kernel));
    writeFileSync(this.file('collected.tar'), '');
    truncateSync(this.file('collected.tar'), MAX_COLLECTION_BYTES);
    await execa('qemu-img', ['create', '-f', 'qcow2', '-F', 'raw', '-b', disk, this.file('overlay')]);
    if (this.isLost) throw this.failure('was stopped');

    this.keeper.stdin.write(`${shellLine(['qemu-system-x86_64', ...this.qemuArguments()])}\n`);
    await this.nextReply(BOOT_TIMEOUT_MS);
  }

  private listen(): void {
    const { keeper } = this;
    for (const stream of [keeper.stdout, keeper.stderr])
      stream.on('data', (chunk: Buffer) => {
        this.console = (this.console + chunk.toString()).slice(-CONSOLE_TAIL);
      });
    for (const stream of [keeper.stdin, this.control]) stream.on('error', () => {});
    this.control.on(
      'data',
      lineSplitter(
        (line) => this.waiting.shift()?.(Object(parseJson(line))),
        () => {},
        MAX_REPLY_LENGTH,
      ),
    );
    keeper.stderr.on('close', () => {
      this.isLost = true;
      for (const answered of this.waiting.splice(0)) answered({ error: 'QEMU ended' });
    });
  }

  private get control(): Duplex {
    return this.keeper.stdio[3] as Duplex;
  }

  private qemuArguments(): string[] {
    const { vmImage, vmNetwork } = this.settings;
    const { kernel, initrd } = filesOf(vmImage);
    const boot = `root=/dev/vda rootfstype=ext4 init=/argus-init console=ttyS0 quiet panic=-1 argus_network=${Number(vmNetwork)} ARGUS_SLOWDOWN=${this.isEmulated ? EMULATION_SLOWDOWN : 1}`;
    const disks = [
      'overlay,format=qcow2',
      'argus.tar,format=raw,readonly=on',
      'staged.tar,format=raw,readonly=on',
      'collected.tar,format=raw',
    ];
    return [
      ...['-nodefaults', '-no-user-config', '-no-reboot', '-display', 'none', '-serial', 'stdio', '-machine', 'q35'],
      ...(this.isEmulated ? ['-accel', 'tcg'] : ['-accel', 'kvm', '-cpu', 'host']),
      ...[
        '-sandbox',
        'on,spawn=deny',
        '-m',
        String(MEMORY_MB),
        '-smp',
        '2',
        '-kernel',
        kernel,
        '-initrd',
        initrd,
        '-append',
        boot,
      ],
      ...disks.flatMap((disk) => ['-drive', `if=virtio,cache=unsafe,file=${disk}`]),
      ...['-nic', vmNetwork ? 'user,model=virtio-net-pci' : 'none', '-device', 'virtio-serial-pci'],
      ...['-chardev', 'socket,id=control,fd=3', '-device', 'virtserialport,nr=1,chardev=control'],
      ...['-chardev', 'socket,id=pipe,path=pipe,server=on,wait=off', '-device', 'virtserialport,nr=2,chardev=pipe'],
    ];
  }

  private async order(order: Order): Promise<void> {
    await this.booted;
    // A new guest would have none of what the session did, so none is booted in its place.
    if (this.isLost) throw this.failure('has ended');
    this.control.write(`${JSON.stringify(order)}\n`);
    await this.nextReply(ORDER_TIMEOUT_MS);
  }

  private async nextReply(timeoutMs: number): Promise<void> {
    const late = sleep(timeoutMs, { error: `no answer in ${timeoutMs / 1000} s` }, { ref: false });
    const { error } = await Promise.race([new Promise<Reply>((answered) => this.waiting.push(answered)), late]);
    if (error) throw this.failure(`failed (${quote(String(error))})`);
  }

  private failure(what: string): ArgusError {
    const said = this.console.trim() ? ` Its console ends: ${quote(this.console.trim())}` : '';
    return new ArgusError(
      'desktop_unavailable',
      `The virtual machine ${what}.${said}`,
      'Start Argus again. It never falls back to your own desktop.',
    );
  }
}
