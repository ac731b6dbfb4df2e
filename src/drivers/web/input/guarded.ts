import { isContextLost } from '../failures.js';
import type { Verdict } from '../page-api.js';
import type { Host } from '../snapshot.js';
import type { ActionContext } from './context.js';

const chainOf = (host: Host): Host[] => [host, ...(host.outer ? chainOf(host.outer.host) : [])];

/**
 * Sends input that can reach only what was last aimed at. The verdict is undefined if the page has moved
 * on, which only input that was let through can have caused.
 */
export async function guarded(
  context: ActionContext,
  host: Host,
  input: 'pointer' | 'keys',
  send: () => Promise<void>,
): Promise<Verdict | undefined> {
  const hosts = chainOf(host);
  const { tab } = context;
  await Promise.all(hosts.map((each) => context.ask(each, 'guard', input)));
  try {
    await send();
    const [own, ...outer] = await Promise.all(hosts.map(({ frame }) => tab.ask(frame, context.deadline, 'verdict')));
    const stoppedAt = [own, ...outer].find((verdict) => verdict?.stoppedAt)?.stoppedAt;
    return own?.wasWatching || stoppedAt ? { ...(own as Verdict), stoppedAt } : undefined;
  } catch (error) {
    if (isContextLost(error)) return undefined;
    // The call is over, but the guard must not outlive it.
    for (const { frame } of hosts) tab.tell(frame, 'verdict');
    throw error;
  }
}
