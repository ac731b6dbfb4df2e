// A process that leads a session, with all that it has started.

import { allProcesses, type ProcessStat } from './proc.js';
import { sendSignal } from './processes.js';

const membersOf = (leader: number): ProcessStat[] => allProcesses().filter(({ session }) => session === leader);

/** A shell gives each job a process group of its own, but all stay in its session. Only Linux lists them. */
export function signalSession(leader: number, signal: NodeJS.Signals): void {
  const members = process.platform === 'linux' ? membersOf(leader) : [];
  for (const group of new Set([leader, ...members.map((member) => member.group)])) sendSignal(-group, signal);
}

export const isSessionAlive = (leader: number): boolean =>
  process.platform === 'linux' ? membersOf(leader).length > 0 : sendSignal(-leader, 0);
