import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { messageOf } from '../../../system/errors.js';
import { sendSignal } from '../../../system/processes.js';
import { PrivateDesktop } from '../display/private.js';
import { LINUX_HELPER } from '../helper/linux-helper.js';
import { DISKS, GUEST_DESKTOP, GUEST_HOME, type GuestCommand, PORTS, type Reply } from './layout.js';

// Runs inside the guest: keeps a desktop running and executes the host's commands from the control port.

// A port can only be opened once, and Node would not finish a long write to one. The empty line waits for the host.
const PIPE_WRAPPER = `exec 3<>${PORTS.pipe}; { echo >&3; cat <&3; } | "$@" 3>&- | cat >&3`;

const run = promisify(execFile);
const control = await open(PORTS.control, 'r+');
let helper: ChildProcess | undefined;

const unpack = (): Promise<unknown> => run('tar', ['-xf', DISKS.staged, '-C', GUEST_HOME]);

async function execute(command: GuestCommand, desktop: PrivateDesktop): Promise<void> {
  if (command.order === 'helper') {
    const group = -(helper?.pid ?? Number.NaN);
    while (group && sendSignal(group, 'SIGKILL')) await sleep(20);
    helper = spawn('sh', ['-c', PIPE_WRAPPER, 'sh', ...LINUX_HELPER, '--remote'], {
      env: await desktop.environment,
      cwd: GUEST_HOME,
      stdio: ['ignore', 'ignore', 'inherit'],
      detached: true,
    });
  } else if (command.order === 'clear') {
    await desktop.clearHome();
    await unpack();
  } else if (command.order === 'save' || command.order === 'restore') {
    await (command.order === 'save' ? desktop.saveHome() : desktop.restoreHome());
  } else {
    const flags = ['-cf', DISKS.collected, '-C', GUEST_HOME, '--ignore-failed-read', '--hard-dereference'];
    if (command.order === 'collect') await run('tar', [...flags, '--', ...command.paths]);
    await run('sync');
  }
}

async function reply(work: Promise<unknown>): Promise<void> {
  const answer: Reply = await work.then(
    () => ({}),
    (error: unknown) => ({ error: messageOf(error).slice(0, 1000) }),
  );
  await control.write(`${JSON.stringify(answer)}\n`);
}

const desktop = new PrivateDesktop(GUEST_DESKTOP);
await reply(desktop.environment.then(unpack));
for await (const line of createInterface({ input: control.createReadStream() }))
  await reply(execute(JSON.parse(line), desktop));
process.exit(0);
