import { execa } from 'execa';

const PROBE_TIMEOUT_MS = 4000;

/** The options that the probe and the real guest share. */
export const QEMU = ['qemu-system-x86_64', '-nodefaults', '-no-user-config', '-no-reboot', '-display', 'none'];
export const KVM = ['-accel', 'kvm', '-cpu', 'host'];

let isWorking: Promise<boolean> | undefined;

/** In a nested VM, /dev/kvm may open but not work. So this boots a kernel, which exits when it finds no disk. */
export function hasWorkingKvm(kernel: string): Promise<boolean> {
  const args = [...QEMU, ...KVM, '-machine', 'q35', '-m', '256', '-kernel', kernel, '-append', 'panic=-1'];
  isWorking ??= execa('setpriv', ['--pdeathsig', 'KILL', ...args], {
    stdio: 'ignore',
    reject: false,
    timeout: PROBE_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  }).then(({ failed }) => !failed);
  return isWorking;
}
