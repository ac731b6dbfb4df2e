import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessRef } from '../../drivers/desktop/protocol/methods.js';
import { unlessAborted } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import { processState, requireResponsive, requireRunning } from '../apps/process.js';
import { Bus, CallError, Disconnected } from './bus.js';
import { type Quirks, quirksOf } from './quirks/index.js';
import { accessibilityBus, ROOT_PATH, registeredApps } from './registry.js';

const WATCH_EVERY_MS = 100;
// More calls in flight gain nothing, and a cancelled read leaves all of them in the app's queue.
const MAX_IN_FLIGHT = 256;
const MAX_CACHED_IDENTITIES = 20_000;

/** The cached part of an element. Its role and interfaces never change, so they are requested once. */
export interface Identity {
  role: string;
  interfaces: string[];
  /** The last read visited it, and found children that are safe to list. */
  canPrefetch?: boolean;
}

interface Link {
  app: ProcessRef;
  bus: Bus;
  isDirect?: boolean;
  busName: string;
  quirks: Quirks;
  identities: Map<string, Identity>;
}

type Request = { signal: AbortSignal; lastReplyAt: number };

const links = new Map<number, Link>();

/** The D-Bus calls of one request to one app. They are aborted as soon as the app hangs or exits. */
export class Peer {
  private inFlight = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly link: Link,
    private readonly request: Request,
  ) {}

  /** Undefined if the app is not on the accessibility bus. */
  static async run<T>(app: ProcessRef, signal: AbortSignal, work: (peer: Peer) => Promise<T>): Promise<T | undefined> {
    requireRunning(app);
    const ended = new AbortController();
    const request = { signal: AbortSignal.any([signal, ended.signal]), lastReplyAt: performance.now() };
    const watch = setInterval(() => {
      try {
        requireResponsive(app, request.lastReplyAt);
      } catch (error) {
        ended.abort(error);
      }
    }, WATCH_EVERY_MS);
    try {
      const link = await unlessAborted(request.signal, linkTo(app, request));
      return link && (await unlessAborted(request.signal, work(new Peer(link, request))));
    } catch (error) {
      throw error instanceof Disconnected ? await disconnectError(app) : error;
    } finally {
      clearInterval(watch);
      ended.abort();
    }
  }

  get quirks(): Quirks {
    return this.link.quirks;
  }

  /** AT-SPI's coordinate type. Screen coordinates are the default, because Qt 5 gets the others wrong. */
  get coordinates(): number {
    return this.quirks.usesWindowCoordinates ? 1 : 0;
  }

  get identities(): Map<string, Identity> {
    if (this.link.identities.size > MAX_CACHED_IDENTITIES) this.link.identities.clear();
    return this.link.identities;
  }

  /** The first value of the reply. Undefined if the element is gone or does not support the method. */
  async ask<T>(path: string, method: string, signature?: string, body?: unknown[]): Promise<T | undefined> {
    if (this.inFlight >= MAX_IN_FLIGHT) await new Promise<void>((turn) => this.waiting.push(turn));
    this.request.signal.throwIfAborted();
    const [group, member = ''] = method.split('.');
    const { bus, isDirect, busName } = this.link;
    const name = group === 'Properties' ? 'org.freedesktop.DBus.Properties' : `org.a11y.atspi.${group}`;
    this.inFlight++;
    try {
      const destination = isDirect ? undefined : busName;
      return (await bus.call<[T]>({ destination, path, interface: name, member, signature, body }))[0];
    } catch (error) {
      if (error instanceof CallError) return undefined;
      throw error;
    } finally {
      this.request.lastReplyAt = performance.now();
      this.inFlight--;
      this.waiting.pop()?.();
    }
  }

  async askPath(path: string, method: string, signature: string, body: unknown[]): Promise<string | undefined> {
    return this.pathOf(await this.ask(path, method, signature, body));
  }

  property<T>(path: string, property: string): Promise<T | undefined> {
    const [group, name] = property.split('.');
    return this.ask<T>(path, 'Properties.Get', 'ss', [`org.a11y.atspi.${group}`, name]);
  }

  /** The path of a referenced element, unless it is null or in another process. */
  pathOf(reference: [string, string] | undefined): string | undefined {
    return reference?.[0] === this.link.busName && !reference[1].endsWith('/null') ? reference[1] : undefined;
  }
}

async function linkTo(app: ProcessRef, request: Request): Promise<Link | undefined> {
  for (const link of links.values()) {
    if (link.bus.closed || (link.app.pid !== app.pid && processState(link.app) === 'exited')) forget(link.app);
  }
  const known = links.get(app.pid);
  if (known?.app.started === app.started) return known;
  const shared = await accessibilityBus();
  for (const { busName } of (await registeredApps(request.signal)).filter(({ pid }) => pid === app.pid)) {
    const viaDaemon = { app, bus: shared, busName, quirks: quirksOf(), identities: new Map() };
    const peer = new Peer(viaDaemon, request);
    // A Qt app with a GTK theme registers twice, and one of the two is empty.
    if (!(await peer.ask<unknown[]>(ROOT_PATH, 'Accessible.GetChildren'))?.length) continue;
    const toolkitName = await peer.property<string>(ROOT_PATH, 'Application.ToolkitName');
    const quirks = quirksOf(toolkitName, await peer.property<string>(ROOT_PATH, 'Application.Version'));
    // An app's own socket saves each call two trips through the bus daemon.
    const address = quirks.hasOwnSocket && (await peer.ask<string>(ROOT_PATH, 'Application.GetApplicationBusAddress'));
    const direct = address ? await connectDirectly(address) : undefined;
    const link = { ...viaDaemon, bus: direct ?? shared, isDirect: !!direct, quirks };
    forget(app);
    links.set(app.pid, link);
    return link;
  }
  return undefined;
}

/** Undefined if a sandbox blocks access to the app's socket. */
async function connectDirectly(address: string): Promise<Bus | undefined> {
  try {
    const bus = new Bus(address);
    await bus.call({ path: ROOT_PATH, interface: 'org.a11y.atspi.Accessible', member: 'GetRole' });
    return bus;
  } catch {
    return undefined;
  }
}

function forget({ pid }: ProcessRef): void {
  const link = links.get(pid);
  if (link?.isDirect) link.bus.close();
  links.delete(pid);
}

/** An app leaves the bus a moment before its process ends. */
async function disconnectError(app: ProcessRef): Promise<ArgusError> {
  forget(app);
  for (let waited = 0; waited < 2000; waited += 10) {
    requireRunning(app);
    await sleep(10);
  }
  return new ArgusError('app_not_responding', 'It has left the accessibility bus.', 'Observe again, or relaunch it.');
}
