import { isContextLost } from '../failures.js';
import type { GuardResult } from '../page-api.js';
import type { Host } from '../snapshot.js';
import type { WebActionContext } from './context.js';

const chainOf = (host: Host): Host[] => [host, ...(host.outer ? chainOf(host.outer.host) : [])];

/**
 * Sends input that can reach only the element last aimed at. The result is undefined if the page has moved
 * on, which only input that was let through can have caused.
 */
export async function guarded(
  context: WebActionContext,
  host: Host,
  input: 'pointer' | 'keys',
  send: () => Promise<void>,
): Promise<GuardResult | undefined> {
  const hosts = chainOf(host);
  const { tab } = context;
  await Promise.all(hosts.map((each) => context.ask(each, 'guard', input)));
  try {
    await send();
    const [own, ...outer] = await Promise.all(
      hosts.map(({ frame }) => tab.ask(frame, context.deadline, 'guardResult')),
    );
    const stoppedAt = [own, ...outer].find((guardResult) => guardResult?.stoppedAt)?.stoppedAt;
    return own?.wasActive || stoppedAt ? { ...(own as GuardResult), stoppedAt } : undefined;
  } catch (error) {
    if (isContextLost(error)) return undefined;
    // The call is over, but the guard must not outlive it.
    for (const { frame } of hosts) tab.askWithoutWaiting(frame, 'guardResult');
    throw error;
  }
}
