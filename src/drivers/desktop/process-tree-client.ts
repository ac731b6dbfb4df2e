// Makes an app and the processes that it has started look like one app.
import type { Deadline } from '../../system/deadline.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import { contains, type Point } from '../../tree/geometry.js';
import { AppClient, type AppMethod } from './app-client.js';
import { type Apps, refOf } from './apps/apps.js';
import { Descendants } from './apps/descendants.js';
import type { KnownApp } from './apps/exit-status.js';
import { isSameProcess, nameWithPid } from './apps/match.js';
import { EFFECTS, type Params, type RawWindow, type Result } from './protocol/methods.js';
import { type DesktopSnapshot, mergeSnapshots } from './tree/snapshot.js';

const HAND_OVER_TIMEOUT_MS = 5000;
const POLL_MS = 50;
const IDS = ['handle', 'within', 'window'] as const;
const PREFIXED = /^pid(\d+)\/(.*)$/s;

type Address = Partial<Record<(typeof IDS)[number], string>> & { at?: Point };

/** Handles and window ids are unique only within a process. */
const prefixed = ({ pid }: KnownApp, id: string): string => `pid${pid}/${id}`;

function withPrefixes(app: KnownApp, tree: Result<'tree'>): Result<'tree'> {
  const own = (id: string | undefined): string | undefined => id && prefixed(app, id);
  return {
    ...tree,
    windows: tree.windows.map((window) => ({ ...window, id: prefixed(app, window.id), owner: own(window.owner) })),
    nodes: tree.nodes.map((node) => ({ ...node, handle: prefixed(app, node.handle), window: own(node.window) })),
  };
}

export class ProcessTreeClient extends AppClient {
  /** The descendants that had a window at the last read, front to back. */
  children: KnownApp[] = [];
  private readonly descendants: Descendants;
  private windows: RawWindow[] = [];
  private events: string[] = [];

  constructor(
    private readonly apps: Apps,
    app: KnownApp,
  ) {
    super(apps.helper, app, apps.onSecret);
    this.descendants = new Descendants(apps);
  }

  takeEvents(): string[] {
    return this.events.splice(0);
  }

  override async call<M extends AppMethod>(
    method: M,
    params: Omit<Params<M>, 'app'>,
    deadline: Deadline,
  ): Promise<Result<M>> {
    const owner = this.ownerOf(method, params as Address);
    try {
      return await this.route(owner, method, params, deadline);
    } catch (error) {
      if (!hasCode(error, 'app_exited')) throw error;
      if (owner !== this.app) this.forget(owner);
      else if (!(await this.followHandOver(error, deadline))) throw error;
      // Input is never sent on to another window than the one that it was meant for.
      if (!EFFECTS.has(method) && IDS.every((key) => !(key in params))) return this.call(method, params, deadline);
      throw new ArgusError('interrupted', `${nameWithPid(owner)} has ended.`, 'Observe.', { sent: error.data.sent });
    }
  }

  protected override async readTree(params: Omit<Params<'tree'>, 'app'>, deadline: Deadline): Promise<DesktopSnapshot> {
    const [own, shown] = await Promise.all([
      super.readTree(params, deadline).catch((error: unknown) => {
        if (hasCode(error, 'app_exited', 'app_not_responding')) return error;
        throw error;
      }),
      this.descendants.withWindows(this.app, deadline),
    ]);
    if (hasCode(own, 'app_exited') && (await this.followHandOver(own, deadline)))
      return this.readTree(params, deadline);
    const children = shown.filter((app) => app !== this.app);
    for (const child of children.filter((one) => !this.children.includes(one)))
      this.events.push(`${nameWithPid(child)}, which the app started, has opened a window. It is part of the session.`);
    this.children = children;
    // An app may do nothing but wait for the process that it started.
    if (own instanceof ArgusError && (own.code === 'app_exited' || children.length === 0)) throw own;
    const parts = await Promise.all(
      [...new Set([...shown, this.app])].map((app) => (app === this.app ? own : this.readChild(app, params, deadline))),
    );
    const snapshots = parts.filter((part): part is DesktopSnapshot => !!part && !(part instanceof ArgusError));
    const failures = parts.filter((part) => part instanceof ArgusError);
    if (snapshots.length === 0) throw failures[0];
    const snapshot = mergeSnapshots(
      snapshots,
      failures.map(({ message }) => `${message} Its windows are not listed.`),
    );
    this.windows = snapshot.screenWindows;
    return snapshot;
  }

  private async readChild(
    child: KnownApp,
    params: Omit<Params<'tree'>, 'app'>,
    deadline: Deadline,
  ): Promise<DesktopSnapshot | ArgusError | undefined> {
    try {
      return this.snapshotOf(child, withPrefixes(child, await this.callOn(child, 'tree', params, deadline)));
    } catch (error) {
      if (hasCode(error, 'app_not_responding')) return error;
      if (!hasCode(error, 'app_exited')) throw error;
      this.forget(child);
      return undefined;
    }
  }

  private forget(child: KnownApp): void {
    this.children = this.children.filter((other) => other !== child);
    this.windows = this.windows.filter(({ id }) => !id.startsWith(prefixed(child, '')));
  }

  /** The process of the element or window that a request names, of the window under its point, or with the keyboard. */
  private ownerOf(method: AppMethod, address: Address): KnownApp {
    const { at } = address;
    const front = (): RawWindow | undefined =>
      this.windows.find(({ focused }) => focused) ?? this.windows.find(({ frame }) => frame);
    const window = at
      ? this.windows.find(({ frame, kind }) => kind !== 'tooltip' && frame && contains(frame, at))
      : ['keys', 'type', 'settle', 'front', 'activate'].includes(method) && front();
    const id = IDS.map((key) => address[key]).find(Boolean) ?? (window ? window.id : '');
    const [, pid] = PREFIXED.exec(id) ?? [];
    const owner = pid ? this.children.find((child) => child.pid === Number(pid)) : this.app;
    if (owner) return owner;
    throw new ArgusError('interrupted', 'That window has closed.', 'Observe.');
  }

  private async route<M extends AppMethod>(
    owner: KnownApp,
    method: M,
    params: Omit<Params<M>, 'app'>,
    deadline: Deadline,
  ): Promise<Result<M>> {
    if (this.children.length === 0) return this.callOn(owner, method, params, deadline);
    const ids = IDS.flatMap((key) => (key in params ? [[key, (params as Address)[key]?.replace(PREFIXED, '$2')]] : []));
    const others = (method === 'capture' || method === 'recognize') && { others: this.children.map(refOf) };
    const result = await this.callOn(owner, method, { ...params, ...Object.fromEntries(ids), ...others }, deadline);
    if (method !== 'element_at' || owner === this.app) return result;
    const { handles } = result as Result<'element_at'>;
    return { handles: handles.map((handle) => prefixed(owner, handle)) } as Result<M>;
  }

  /** A process that ends well and leaves another with a window has handed over to it, as an installer does. */
  private async followHandOver({ data }: ArgusError, deadline: Deadline): Promise<boolean> {
    const { app, helper } = this;
    const { launch, command } = app;
    if (!launch || (data.exit_code !== 0 && !app.hasLauncher) || (await helper.protocol(deadline)) < 3) return false;
    const timeoutMs = Math.min(HAND_OVER_TIMEOUT_MS * helper.slowdown(), deadline.remainingMs / 2);
    const found = await deadline.poll(app.hasLauncher ? 0 : timeoutMs, POLL_MS, async () => {
      const { pids } = await helper.call('launched', { launch }, deadline);
      if (pids.length === 0) return {};
      const next = (await this.descendants.withWindows(app, deadline)).find((other) => !isSameProcess(other, app));
      return next && { next };
    });
    // Two requests may notice the same exit.
    if (this.app !== app) return true;
    if (!found || !('next' in found) || !found.next) return false;
    this.forget(found.next);
    this.app = { ...found.next, launch, command, hasLauncher: true, aliases: [...found.next.aliases, ...app.aliases] };
    this.apps.remember(this.app);
    this.events.push(`${nameWithPid(app)} has ended. The session follows ${nameWithPid(this.app)}, which it started.`);
    return true;
  }
}
