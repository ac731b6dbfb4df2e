// Finds the windows of the processes that an app has started.
import type { Deadline } from '../../../system/deadline.js';
import type { ProcessRef } from '../protocol/methods.js';
import type { Apps } from './apps.js';
import type { KnownApp } from './exit-status.js';
import { isSameProcess } from './match.js';

const keyOf = ({ pid, started }: ProcessRef): string => `${pid}@${started}`;

export class Descendants {
  /** Null for a process that is no descendant. */
  private readonly known = new Map<string, KnownApp | null>();

  constructor(private readonly apps: Apps) {}

  /** The app and its descendants, as far as they show a window, front to back. */
  async withWindows(app: KnownApp, deadline: Deadline): Promise<KnownApp[]> {
    const { helper } = this.apps;
    if ((await helper.protocol(deadline)) < 3) return [];
    const { owners } = await helper.call('owners', {}, deadline);
    const unknown = owners.filter((owner) => !isSameProcess(owner, app) && !this.known.has(keyOf(owner)));
    if (unknown.length > 0) {
      // A process whose parent has ended is known only by its launch.
      const { pids } = app.launch ? await helper.call('launched', { launch: app.launch }, deadline) : { pids: [] };
      const isOwn = ({ pid, ancestors }: (typeof owners)[number]): boolean =>
        ancestors.includes(app.pid) || (pids as number[]).includes(pid);
      const running = unknown.some(isOwn) ? await this.apps.running(deadline) : [];
      for (const owner of unknown) {
        const listed = running.find((other) => isSameProcess(other, owner));
        if (!isOwn(owner) || listed?.ancestor) this.known.set(keyOf(owner), null);
        else if (listed) this.known.set(keyOf(owner), listed);
      }
    }
    return owners.flatMap((owner) => (isSameProcess(owner, app) ? app : (this.known.get(keyOf(owner)) ?? [])));
  }
}
