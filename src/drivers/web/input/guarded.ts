import { title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { plural } from '../../../tree/text.js';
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

/** Holds back the keys that would reach another element than the one that was last aimed at. */
export async function guardedKeys(
  context: WebActionContext,
  { element, host }: { element: UiElement; host: Host },
  send: () => Promise<void>,
): Promise<void> {
  const guardResult = await guarded(context, host, 'keys', send);
  if (!guardResult?.stoppedAt) return;
  context.done.splice(-1, 1, `typed ${plural(guardResult.arrived, 'character')}`);
  throw new ArgusError(
    'interrupted',
    `The page moved the focus away from the ${title(element)}. The remaining keys were held back.`,
    'Observe. If it is one box for each character, type into each with a call of its own.',
    { typed: guardResult.arrived },
  );
}
