import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessRef } from '../../drivers/desktop/protocol/methods.js';
import { unlessAborted } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import { processState, requireRunning } from '../apps/process.js';
import { AutoWait } from '../apps/timeout.js';
import { Bus, Disconnected, Refusal } from './bus.js';
import { accessibilityBus, ROOT_PATH, registeredApps } from './registry.js';

const WATCH_EVERY_MS = 100;
// More calls in flight gain nothing, and a cancelled read leaves all of them in the app's queue.
const MAX_IN_FLIGHT = 256;
const MAX_REMEMBERED = 20_000;

/** What is remembered of an element. Its role and interfaces never change, so they are asked once. */
export interface Identity {
  role: string;
  interfaces: string[];
  /** The last read went into it, and found children that are safe to list. */
  wasPlain?: boolean;
}

interface Link {
  app: ProcessRef;
  bus: Bus;
  isDirect: boolean;
  busName: string;
  toolkit: Toolkit;
  isGtk2: boolean;
  identities: Map<string, Identity>;
}

export type Toolkit = 'gtk4' | 'qt' | 'atk';

const links = new Map<number, Link>();

/** One request's conversation with one app. It ends as soon as the app hangs or exits. */
export class Peer {
  private inFlight = 0;
  private readonly waiting: (() => void)[] = [];

  private constructor(
    private readonly link: Link,
    private readonly autoWait: AutoWait,
    private readonly signal: AbortSignal,
  ) {}

  /** Undefined if the app is not on the accessibility bus. */
  static async talk<T>(app: ProcessRef, signal: AbortSignal, work: (peer: Peer) => Promise<T>): Promise<T | undefined> {
    requireRunning(app);
    const autoWait = new AutoWait(app);
    const ended = new AbortController();
    const either = AbortSignal.any([signal, ended.signal]);
    const watch = setInterval(() => {
      try {
        autoWait.check();
      } catch (error) {
        ended.abort(error);
      }
    }, WATCH_EVERY_MS);
    try {
      const link = await unlessAborted(either, linkTo(app, either));
      return link && (await unlessAborted(either, work(new Peer(link, autoWait, either))));
    } catch (error) {
      throw error instanceof Disconnected ? await explainLoss(app) : error;
    } finally {
      clearInterval(watch);
      ended.abort();
    }
  }

  get isGtk2(): boolean {
    return this.link.isGtk2;
  }

  get toolkit(): Toolkit {
    return this.link.toolkit;
  }

  /** Screen coordinates, as Qt 5 gets the others wrong. GTK 4 has only its window's, and logs a warning otherwise. */
  get coordinates(): number {
    return this.toolkit === 'gtk4' ? 1 : 0;
  }

  get identities(): Map<string, Identity> {
    if (this.link.identities.size > MAX_REMEMBERED) this.link.identities.clear();
    return this.link.identities;
  }

  /** The first value of the answer. Undefined if the element is gone or does not offer this. */
  async ask<T>(path: string, method: string, signature?: string, body?: unknown[]): Promise<T | undefined> {
    if (this.inFlight >= MAX_IN_FLIGHT) await new Promise<void>((turn) => this.waiting.push(turn));
    this.signal.throwIfAborted();
    const [group, member = ''] = method.split('.');
    const { bus, isDirect, busName } = this.link;
    const name = group === 'Properties' ? 'org.freedesktop.DBus.Properties' : `org.a11y.atspi.${group}`;
    this.inFlight++;
    try {
      const destination = isDirect ? undefined : busName;
      return (await bus.call<[T]>({ destination, path, interface: name, member, signature, body }))[0];
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    } finally {
      this.autoWait.heard();
      this.inFlight--;
      this.waiting.pop()?.();
    }
  }

  property<T>(path: string, property: string): Promise<T | undefined> {
    const [group, name] = property.split('.');
    return this.ask<T>(path, 'Properties.Get', 'ss', [`org.a11y.atspi.${group}`, name]);
  }

  /** The path in an answer that names an element, unless it names none or one in another process. */
  pathOf(reference: [string, string] | undefined): string | undefined {
    return reference?.[0] === this.link.busName && !reference[1].endsWith('/null') ? reference[1] : undefined;
  }
}

async function linkTo(app: ProcessRef, signal: AbortSignal): Promise<Link | undefined> {
  for (const link of links.values()) {
    if (link.bus.closed || (link.app.pid !== app.pid && processState(link.app) === 'exited')) forget(link.app);
  }
  const known = links.get(app.pid);
  if (known?.app.started === app.started) return known;
  const shared = await accessibilityBus();
  for (const { busName } of (await registeredApps(signal)).filter(({ pid }) => pid === app.pid)) {
    const ask = async <T>(
      name: string,
      member: string,
      signature?: string,
      body?: unknown[],
    ): Promise<T | undefined> => {
      const call = shared.call<[T]>({
        destination: busName,
        path: ROOT_PATH,
        interface: name,
        member,
        signature,
        body,
      });
      return (await call.catch((error: unknown) => (error instanceof Refusal ? [] : Promise.reject(error))))[0];
    };
    const about = (property: string): Promise<string | undefined> =>
      ask('org.freedesktop.DBus.Properties', 'Get', 'ss', ['org.a11y.atspi.Application', property]);
    // A Qt app with a GTK theme registers twice, and one of the two is empty.
    if (!(await ask<unknown[]>('org.a11y.atspi.Accessible', 'GetChildren'))?.length) continue;
    const toolkitName = await about('ToolkitName');
    const toolkit = toolkitOf(toolkitName, await about('Version'));
    const isGtk2 = toolkitName?.toLowerCase() === 'gail';
    // An app's own socket spares every call two trips through the bus daemon.
    const address = toolkit === 'atk' && (await ask<string>('org.a11y.atspi.Application', 'GetApplicationBusAddress'));
    const direct = address ? await reach(address) : undefined;
    const link = { app, bus: direct ?? shared, isDirect: !!direct, busName, toolkit, isGtk2, identities: new Map() };
    forget(app);
    links.set(app.pid, link);
    return link;
  }
  return undefined;
}

/** Undefined where a sandbox keeps the app's socket to itself. */
async function reach(address: string): Promise<Bus | undefined> {
  try {
    const bus = new Bus(address);
    await bus.call({ path: ROOT_PATH, interface: 'org.a11y.atspi.Accessible', member: 'GetRole' });
    return bus;
  } catch {
    return undefined;
  }
}

function toolkitOf(name = '', version = ''): Toolkit {
  if (name === 'Qt') return 'qt';
  return name.toLowerCase() === 'gtk' && Number.parseInt(version, 10) >= 4 ? 'gtk4' : 'atk';
}

function forget({ pid }: ProcessRef): void {
  const link = links.get(pid);
  if (link?.isDirect) link.bus.close();
  links.delete(pid);
}

/** An app leaves the bus a moment before its process ends. */
async function explainLoss(app: ProcessRef): Promise<ArgusError> {
  forget(app);
  for (let waited = 0; waited < 2000; waited += 10) {
    requireRunning(app);
    await sleep(10);
  }
  return new ArgusError('app_not_responding', 'It has left the accessibility bus.', 'Observe again, or relaunch it.');
}
