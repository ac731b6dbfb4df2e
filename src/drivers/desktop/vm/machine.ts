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
import { hasWorkingKvm, KVM, QEMU } from './acceleration.js';
import { filesOf, requireImage } from './image.js';
import { GUEST_HOME, type GuestCommand, type Reply } from './layout.js';
import { EMULATION_SLOWDOWN, type VmSettings } from './settings.js';
import { MAX_COLLECTION_BYTES, packArgus, packStaged, unpackCollected } from './transfer.js';

const MEMORY_MB = 2048;

const BOOT_TIMEOUT_MS = 300_000;
const COMMAND_TIMEOUT_MS = 120_000;
const CONSOLE_TAIL = 600;
const MAX_REPLY_LENGTH = 10_000;

// Runs the command that it reads from stdin. Stdin closes however Argus exits, which kills QEMU and removes the overlay.
const SUPERVISOR = `if read -r command; then eval "exec setpriv --pdeathsig KILL $command" & exec >&- 2>&- 3>&-; read -r _; kill -9 $!; wait; fi; rm -rf "$1"`;
const RELAY =
  "const socket = require('net').connect(process.argv[1]); process.stdin.pipe(socket).on('close', process.exit).pipe(process.stdout)";

/** A QEMU guest on a disposable overlay. Its only links to the host are two serial ports and three tar archives. */
export class Machine {
  /** True until KVM is known to work. */
  isEmulated = true;
  readonly booted: Promise<void>;
  private readonly root: string;
  private readonly supervisor: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<unknown>;
  private console = '';
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private isLost = false;

  constructor(private readonly settings: VmSettings) {
    requireImage(settings.vmImage);

    this.root = mkdtempSync(join(socketParent(), 'argus-vm-'));
    this.supervisor = spawn('/bin/sh', ['-c', SUPERVISOR, 'sh', this.root], {
      cwd: this.root,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    this.closed = once(this.supervisor, 'exit');
    this.listen();
    this.booted = this.boot();
    this.booted.catch(() => {});
  }

  /** Replaces the guest's helper, and returns the command that talks to the new one. */
  async helperCommand(): Promise<[string, ...string[]]> {
    await this.send({ order: 'helper' });
    return [process.execPath, '-e', RELAY, this.file('pipe')];
  }

  clearHome(): Promise<void> {
    return this.send({ order: 'clear' });
  }

  saveHome(): Promise<void> {
    return this.send({ order: 'save' });
  }

  restoreHome(): Promise<void> {
    return this.send({ order: 'restore' });
  }

  /** Returns notes for the user. */
  async collect(folder: string): Promise<string[]> {
    const { collect: paths } = this.settings;
    if (paths.length === 0) return [];
    await this.send({ order: 'collect', paths });
    const extracted = await unpackCollected(this.file('collected.tar'), paths, folder);
    const missing = paths.filter(
      (path) => path !== '.' && !extracted.some((name) => `${name}/`.startsWith(`${path}/`)),
    );
    return [
      ...(extracted.length > 0 ? [`Collected ${plural(extracted.length, 'file')} into ${folder}`] : []),
      ...missing.map((path) => `The guest's home has no regular file at ${quote(path)}, so it was not collected.`),
    ];
  }

  /** Saves a standalone copy of the disk. Returns instructions for opening it. */
  async keepDisk(path: string): Promise<string> {
    // The disk is kept even if the guest no longer responds.
    await this.send({ order: 'sync' }).catch(() => {});
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    await execa('qemu-img', ['convert', '--force-share', '-f', 'qcow2', '-O', 'raw', this.file('overlay'), path]);
    return `The guest's disk is kept. To copy its home folder here: ${shellLine(['debugfs', '-R', `rdump ${GUEST_HOME} .`, path])}`;
  }

  async close(): Promise<void> {
    this.isLost = true;
    this.supervisor.stdin.end();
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

    this.supervisor.stdin.write(`${shellLine(this.qemuCommand())}\n`);
    await this.nextReply(BOOT_TIMEOUT_MS);
  }

  private listen(): void {
    const { supervisor } = this;
    for (const stream of [supervisor.stdout, supervisor.stderr])
      stream.on('data', (chunk: Buffer) => {
        this.console = (this.console + chunk.toString()).slice(-CONSOLE_TAIL);
      });
    for (const stream of [supervisor.stdin, this.control]) stream.on('error', () => {});
    const onReply = (line: string): void => this.waiting.shift()?.(Object(parseJson(line)));
    const onData = lineSplitter(onReply, () => {}, MAX_REPLY_LENGTH);
    this.control.on('data', onData);
    supervisor.stderr.on('close', () => {
      this.isLost = true;
      for (const resolve of this.waiting.splice(0)) resolve({ error: 'QEMU ended' });
    });
  }

  private get control(): Duplex {
    return this.supervisor.stdio[3] as Duplex;
  }

  private qemuCommand(): string[] {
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
      ...QEMU,
      ...(this.isEmulated ? ['-accel', 'tcg'] : KVM),
      ...['-machine', 'q35', '-m', String(MEMORY_MB), '-smp', '2', '-serial', 'stdio', '-sandbox', 'on,spawn=deny'],
      ...['-kernel', kernel, '-initrd', initrd, '-append', boot],
      ...disks.flatMap((disk) => ['-drive', `if=virtio,cache=unsafe,file=${disk}`]),
      ...['-nic', vmNetwork ? 'user,model=virtio-net-pci' : 'none', '-device', 'virtio-serial-pci'],
      ...['-chardev', 'socket,id=control,fd=3', '-device', 'virtserialport,nr=1,chardev=control'],
      ...['-chardev', 'socket,id=pipe,path=pipe,server=on,wait=off', '-device', 'virtserialport,nr=2,chardev=pipe'],
    ];
  }

  private async send(command: GuestCommand): Promise<void> {
    await this.booted;
    // A lost guest is not rebooted, because a new one would lack the session's state.
    if (this.isLost) throw this.failure('has ended');
    this.control.write(`${JSON.stringify(command)}\n`);
    await this.nextReply(COMMAND_TIMEOUT_MS);
  }

  private async nextReply(timeoutMs: number): Promise<void> {
    const timeout = sleep(timeoutMs, { error: `no answer in ${timeoutMs / 1000} s` }, { ref: false });
    const { error } = await Promise.race([new Promise<Reply>((resolve) => this.waiting.push(resolve)), timeout]);
    if (error) throw this.failure(`failed (${quote(String(error))})`);
  }

  private failure(what: string): ArgusError {
    const output = this.console.trim() ? ` Last console output: ${quote(this.console.trim())}` : '';
    return new ArgusError(
      'desktop_unavailable',
      `The virtual machine ${what}.${output}`,
      'Start Argus again. It never falls back to your own desktop.',
    );
  }
}
