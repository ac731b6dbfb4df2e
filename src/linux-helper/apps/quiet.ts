// Whether an app has nothing pending, from the system calls in which its threads wait. Whatever is not known is pending.
import { readdirSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { allProcesses, readProc } from '../../system/proc.js';
import { ping } from '../x11/ping.js';

// The numbers of x86-64.
const [POLL, FUTEX] = ['7', '202'];
const RETURN_TO_WAIT_MS = 5;

export async function quiet({ app, within_ms }: Params<'quiet'>, signal: AbortSignal): Promise<Result<'quiet'>> {
  if (process.arch !== 'x64' || !isAlone(app.pid)) return { quiet: false };
  // Its event loop then works out anew how long it may wait.
  await ping(app, signal);
  await sleep(RETURN_TO_WAIT_MS, undefined, { signal });
  try {
    const threads = readdirSync(`/proc/${app.pid}/task`).map(Number);
    return { quiet: threads.every((thread) => waits(app.pid, thread, within_ms)) && !mayBeWoken(app.pid) };
  } catch {
    return { quiet: false };
  }
}

/** A child or a service may be at work for it. Only a private desktop's services can all be seen. */
function isAlone(pid: number): boolean {
  const desktop = process.env.ARGUS_PRIVATE_DESKTOP;
  const isService = (other: number): boolean => {
    const variables = readProc(other, 'environ');
    const isOwn =
      variables.includes(`ARGUS_PRIVATE_DESKTOP=${desktop}\0`) && variables.includes('DBUS_STARTER_ADDRESS=');
    return isOwn && !/^(?:at-spi|dbus-daemon)/.test(readProc(other, 'comm'));
  };
  const launch = /ARGUS_LAUNCH=[^\0]+\0/.exec(readProc(pid, 'environ'))?.[0];
  const all = allProcesses();
  const { parent } = all.find((one) => one.pid === pid) ?? {};
  const isRelated = (other: number): boolean =>
    other !== pid && other !== parent && readProc(other, 'environ').includes(launch ?? '');
  return (
    !!desktop && !!launch && !all.some((other) => other.parent === pid || isService(other.pid) || isRelated(other.pid))
  );
}

function waits(pid: number, thread: number, withinMs: number): boolean {
  const [call, , , pollTimeout = '0', futexTimeout] = readProc(pid, `task/${thread}/syscall`).split(' ');
  if (call === POLL) {
    const timeoutMs = Number(BigInt.asIntN(32, BigInt(pollTimeout)));
    return timeoutMs < 0 || (thread === pid && timeoutMs > withinMs);
  }
  // GLib's spare threads end after a while.
  return (
    call === FUTEX &&
    thread !== pid &&
    (futexTimeout === '0x0' || readProc(pid, `task/${thread}/comm`).startsWith('pool'))
  );
}

/** By the network, or by a timer that is a file. */
function mayBeWoken(pid: number): boolean {
  const local = readProc(pid, 'net/unix');
  return readdirSync(`/proc/${pid}/fd`).some((name) => {
    const target = readlinkSync(`/proc/${pid}/fd/${name}`);
    const [, socket] = /^socket:\[(\d+)\]/.exec(target) ?? [];
    return target.includes('timerfd') || (!!socket && !new RegExp(` ${socket}\\b`).test(local));
  });
}
