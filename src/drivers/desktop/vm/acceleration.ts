import { execa } from 'execa';

const PROBE_TIMEOUT_MS = 4000;

let verdict: Promise<boolean> | undefined;

/** Inside another virtual machine, /dev/kvm may open and still run nothing. So a kernel is really booted, until it finds no disk. */
export function hasWorkingKvm(kernel: string): Promise<boolean> {
  const args = [
    '-nodefaults',
    '-no-user-config',
    '-no-reboot',
    '-display',
    'none',
    '-machine',
    'q35',
    '-accel',
    'kvm',
    '-cpu',
    'host',
    '-m',
    '256',
    '-kernel',
    kernel,
    '-append',
    'panic=-1',
  ];
  verdict ??= execa('setpriv', ['--pdeathsig', 'KILL', 'qemu-system-x86_64', ...args], {
    stdio: 'ignore',
    reject: false,
    timeout: PROBE_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  }).then(({ failed }) => !failed);
  return verdict;
}
