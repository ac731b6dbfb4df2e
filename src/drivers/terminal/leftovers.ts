// What a terminal program has started and left behind.

import { allProcesses } from '../../system/proc.js';
import { sendSignal } from '../../system/processes.js';

/** A shell gives each job a process group of its own, but all stay in its session. Only Linux lists them. */
export function signalSession(leader: number, signal: NodeJS.Signals): void {
  const members = process.platform === 'linux' ? allProcesses().filter(({ session }) => session === leader) : [];
  for (const group of new Set([leader, ...members.map((member) => member.group)])) sendSignal(-group, signal);
}
