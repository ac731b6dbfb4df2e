import type { Action, ActionOf } from '../../actions/index.js';
import type { LaunchCommand } from '../../actions/shared/launch-command.js';
import type { Pixels } from '../../assertions/shared/pixels/screen.js';
import type { FileAccess } from '../../system/app-files.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import { createSnapshot, type Snapshot, type UiElement } from '../../tree/element.js';
import type { Rect } from '../../tree/geometry.js';
import { capitalized } from '../../tree/text.js';
import { dispatch } from '../action-context.js';
import { BoundedLog } from '../bounded-log.js';
import type { Capabilities } from '../capabilities.js';
import type * as Api from '../driver.js';
import { NO_OBSERVER } from '../driver.js';
import { KeyedSecret } from '../keyed-secret.js';
import type { AppClient } from './app-client.js';
import { contrastOf } from './appearance/contrast.js';
import { visibilityOf } from './appearance/visibility.js';
import type { Apps } from './apps/apps.js';
import type { KnownApp } from './apps/exit-status.js';
import { launchFresh } from './apps/launch.js';
import { exactMatches, isSameProcess, nameWithPid } from './apps/match.js';
import type { Desktop } from './display/desktop.js';
import { injectFault, writesOf } from './faults.js';
import { DesktopActionContext } from './input/context.js';
import { HANDLERS } from './input/handlers.js';
import { OwnTexts } from './input/overwriting.js';
import type { AppLog } from './logs/app-log.js';
import { capture, pixelsOf } from './pixels/screen.js';
import type { Result } from './protocol/methods.js';
import { scrollThrough } from './scroll-through.js';
import { SessionApp } from './session-app.js';
import { SessionApps } from './session-apps.js';
import type { DesktopSnapshot } from './tree/snapshot.js';

const TYPING_PAUSE_MS = 1000;
const MAX_WAIT_FOR_PAUSE_MS = 3000;
const MAX_BASELINE_AGE_MS = 2000;
const MAX_SUBSTITUTIONS = 200;

const USE_OTHER_DESKTOP = 'have a person start the server with --desktop private, which needs Linux.';

export const DESKTOP: Capabilities = {
  kind: 'screen',
  noun: 'a desktop app',
  actions: [...Object.keys(HANDLERS), 'relaunch', 'switch_app', 'wait', 'fault'],
  ...{ snapshots: true, elements: true, process: true, display: true, keySequences: true, menuPaths: true },
  ...{ logs: true, files: true, clipboard: true },
  actionScreenshots: 'around',
  timeout: 'callTimeoutS',
  exportFormat: 'scenario',
  pointUnit: 'screen',
};

/** The desktop apps of a session. Input goes to one of them at a time, and to the processes that it has started. */
export class DesktopDriver implements Api.Driver {
  readonly supports = DESKTOP;
  private readonly members: SessionApps;
  /** The pipeline takes one before each action, which also shows what the action changed. */
  private lastScreenshot: { screenshot: Api.Screenshot; at: number } | undefined;
  private readonly history = { ownTexts: new OwnTexts(), keyed: new KeyedSecret() };
  private firstVersion: Promise<Result<'version'>> | undefined;
  private readonly substitutions = new BoundedLog<Api.Interference>(MAX_SUBSTITUTIONS);

  constructor(
    private readonly desktop: Desktop,
    private readonly apps: Apps,
    app: KnownApp,
    others: KnownApp[] = [],
  ) {
    this.members = new SessionApps(desktop, apps, app, others);
  }

  static async launch(
    desktop: Desktop,
    apps: Apps,
    command: LaunchCommand,
    mayRelaunch: boolean,
    deadline: Deadline,
  ): Promise<DesktopDriver> {
    await desktop.requireUsable(deadline);
    const [running] = exactMatches(await apps.running(deadline), command.target);
    if (running && !mayRelaunch) {
      const cause = `${nameWithPid(running)} is running, and would have to quit for a fresh start.`;
      throw new ArgusError('permission_denied', cause, 'Quit it, or add --relaunch.');
    }
    if (running) await new SessionApp(desktop, apps, apps.permitted(running)).quit(deadline, true);
    return new DesktopDriver(desktop, apps, await launchFresh(apps, command, deadline));
  }

  get app(): KnownApp {
    return this.client.app;
  }

  get url(): string {
    return `screen://${encodeURIComponent(this.app.name)}`;
  }

  get subject(): Api.Subject {
    return { url: this.url, id: this.app.id, name: this.app.name, desktop: this.desktop.name };
  }

  get restarts(): number {
    return this.members.restarts;
  }

  private get client(): AppClient {
    return this.members.current.client;
  }

  private get log(): AppLog {
    return this.members.log;
  }

  slowdown(): number {
    return this.desktop.slowdown;
  }

  /** Moves on to the process that replaces one that has ended. */
  rebind(app: KnownApp): void {
    this.members.replace(this.members.current, app);
  }

  /** The session's own record of a process, if it has been in that app. */
  memberFor(app: KnownApp): SessionApp | undefined {
    return this.members.all.find((member) => isSameProcess(member.app, app));
  }

  async version(deadline: Deadline): Promise<string | undefined> {
    return (await this.versionAtStart(deadline)).version;
  }

  /** It is asked for once, because finding a program's package is slow. */
  versionAtStart(deadline: Deadline): Promise<Result<'version'>> {
    this.firstVersion ??= this.client.call('version', {}, deadline);
    return this.firstVersion;
  }

  async system(deadline: Deadline): Promise<string> {
    return (await this.apps.helper.platform(deadline)) === 'macos' ? 'darwin' : 'linux';
  }

  snapshot(deadline: Deadline, options?: { thorough: boolean }): Promise<Snapshot> {
    return this.client.read(deadline, options).finally(() => this.log.refresh(deadline));
  }

  withPaintedText(snapshot: Snapshot, deadline: Deadline): Promise<Snapshot> {
    return this.client.addPaintedText(snapshot as DesktopSnapshot, deadline);
  }

  async screenshot(
    deadline: Deadline,
    { region }: { region?: Rect; lossless?: boolean } = {},
  ): Promise<Api.Screenshot> {
    const { png, ...facts } = await (region
      ? this.apps.helper.call('capture', { region }, deadline)
      : this.client.call('capture', {}, deadline));
    const screenshot = { ...facts, bytes: Buffer.from(png, 'base64') };
    if (!region) this.lastScreenshot = { screenshot, at: performance.now() };
    return screenshot;
  }

  pixels(snapshot: DesktopSnapshot, deadline: Deadline): Pixels {
    const raise = (): Promise<unknown> => this.prepare(deadline);
    const { client, cells } = this.members.current;
    return pixelsOf(client, snapshot, deadline, { raise, redrawn: (shot) => cells.redrawn(snapshot, shot) });
  }

  async visibilityOf(element: UiElement, snapshot: DesktopSnapshot, deadline: Deadline): Promise<Api.Visibility> {
    await this.prepare(deadline);
    return visibilityOf(new DesktopActionContext(this.client, deadline, NO_OBSERVER, snapshot), element);
  }

  async contrastOf(element: UiElement, snapshot: DesktopSnapshot, deadline: Deadline): Promise<Api.Contrast> {
    await this.prepare(deadline);
    return contrastOf(new DesktopActionContext(this.client, deadline, NO_OBSERVER, snapshot), element);
  }

  /** Raises the app, but not while someone types: their next keys would land in it. */
  async prepare(deadline: Deadline, action?: Action): Promise<string[]> {
    if (action?.kind === 'switch_app') return [];
    const state = await deadline.poll(MAX_WAIT_FOR_PAUSE_MS, 50, async () => {
      const answer = await this.client.call('front', {}, deadline);
      return answer.front || answer.keyboard_idle_ms >= TYPING_PAUSE_MS ? answer : undefined;
    });
    if (!state) {
      const cause = 'Someone is typing in another app, so the app was not raised and nothing was done.';
      throw new ArgusError('interrupted', cause, 'Try again when they pause.');
    }
    // What was logged until now is not the next action's doing.
    await this.log.refresh(deadline);
    if (state.front) return [];
    await this.client.call('activate', {}, deadline);
    await this.client.call('settle', { quiet_ms: 40, first_ms: 0, limit_ms: 500 }, deadline);
    return ['The app was not in front, so Argus raised it.'];
  }

  async perform(action: Action, deadline: Deadline, observer: Api.ActionObserver): Promise<Api.ActionResult> {
    if (action.kind === 'switch_app') return this.switchApp(action, deadline, observer);
    const { current } = this.members;
    const { screenshot, at = -Infinity } = this.lastScreenshot ?? {};
    const baseline = performance.now() - at < MAX_BASELINE_AGE_MS * this.slowdown() ? screenshot : undefined;
    this.lastScreenshot = undefined;
    await current.clipboard.begin(deadline);
    const context = new DesktopActionContext(this.client, deadline, observer, await this.client.read(deadline));
    context.baseline = baseline;
    await current.cells.remember(context.before, async () => baseline ?? capture(this.client, deadline));
    const answersQuit = current.wasAskedToQuit && context.before.elements.some(({ states }) => states.has('modal'));
    try {
      const summary = await dispatch(HANDLERS, context, action, this.history);
      current.wasAskedToQuit = answersQuit || context.asksToQuit;
      if (context.substitution) this.substitutions.add(context.substitution);
      return { ...context.result(summary), substituted: context.substitution?.change?.held };
    } catch (error) {
      if (context.done.length === 0 || !hasQuit(error, answersQuit || context.asksToQuit))
        throw await context.explain(error);
      const summary = capitalized(context.done.join(', then '));
      return { ...context.result(summary), notes: [(error as ArgusError).message], after: createSnapshot([]) };
    } finally {
      if (context.done.length > 0) current.noteInput('text' in action ? action.text : undefined);
      await this.log.refresh(deadline);
    }
  }

  private async switchApp(
    action: ActionOf<'switch_app'>,
    deadline: Deadline,
    observer: Api.ActionObserver,
  ): Promise<Api.ActionResult> {
    this.lastScreenshot = undefined;
    await this.members.switchTo(action, deadline);
    const { app, command } = this.members.current;
    observer.switched?.(app.name, command);
    await this.prepare(deadline);
    const [before, after] = [createSnapshot([]), await this.snapshot(deadline)];
    return { summary: `Switched to ${nameWithPid(app)}`, method: 'activate', notes: [], before, after };
  }

  async waitForIdle(deadline: Deadline, timeoutMs: number): Promise<string | undefined> {
    const { settled } = await this.client.call('settle', { quiet_ms: 300, first_ms: 0, limit_ms: timeoutMs }, deadline);
    return settled ? undefined : 'the app is still drawing';
  }

  /** Another app of the session may be at work for this one. */
  async isQuiet(deadline: Deadline, withinMs: number): Promise<boolean> {
    return this.members.all.length === 1 && this.members.current.isQuiet(deadline, withinMs);
  }

  scrollThrough(
    deadline: Deadline,
    isDone: (snapshot: Snapshot, pane?: Rect) => boolean | Promise<boolean>,
  ): Promise<string | undefined> {
    return scrollThrough(this.client, deadline, () => this.prepare(deadline), isDone);
  }

  interferences(): Api.Interference[] {
    return [...this.substitutions.entries, ...this.members.discards.entries];
  }

  logs(): Api.Logs {
    return this.log.logs;
  }

  refreshLogs(deadline: Deadline): Promise<void> {
    return this.log.refresh(deadline);
  }

  logNotes(): string[] {
    return this.log.notes;
  }

  dismissErrors(count: number): void {
    this.log.errors.dismiss(count);
  }

  fileAccess(): FileAccess | undefined {
    const access = this.desktop.fileAccess;
    return access && { ...access, hasCopies: this.members.current.command.sandbox };
  }

  injectFault(fault: ActionOf<'fault'>, deadline: Deadline): Promise<Api.InjectedFault> {
    return injectFault(this.apps, this.members, fault, deadline);
  }

  watchWrites(): Api.WriteWatch {
    const { current } = this.members;
    return async (deadline) => ({ writes: await writesOf(this.apps, current, deadline) });
  }

  readClipboard(deadline: Deadline): Promise<Api.ClipboardContent> {
    return this.members.current.clipboard.read(deadline);
  }

  takeEvents(): string[] {
    return [...this.members.all.flatMap(({ client }) => client.takeEvents()), ...this.log.errors.takeEvents()];
  }

  async quit(deadline: Deadline): Promise<void> {
    for (const member of this.members.all) await member.quit(deadline, true);
  }

  restart(deadline: Deadline, start?: Api.Start): Promise<void> {
    return this.members.restart(deadline, start && 'target' in start ? start : undefined);
  }

  async checkpoint(): Promise<Api.Checkpoint> {
    return { start: this.members.current.command };
  }

  requireRestartable({ relaunch, minimize, clearStorage, sandbox }: Api.RestartNeeds): void {
    if (sandbox) this.apps.requireSandbox();
    if (relaunch === false) {
      const cause = 'A check restarts the app, and relaunch is false.';
      throw new ArgusError('permission_denied', cause, 'If a restart does no harm, send it with relaunch: true.');
    }
    const { foreign } = this.members;
    if (foreign && !relaunch) {
      const which = foreign === this.app && this.members.all.length === 1 ? 'this one' : nameWithPid(foreign);
      const cause = `A check restarts the app, and Argus did not launch ${which}.`;
      throw new ArgusError('permission_denied', cause, 'If the person would not mind a restart, add relaunch: true.');
    }
    if (this.desktop.kind === 'host' && (minimize || clearStorage)) {
      const cause = `${minimize ? 'minimize' : 'clear_storage'} is refused on the host desktop, where the data is real.`;
      throw new ArgusError('permission_denied', cause, `Leave it out, or ${USE_OTHER_DESKTOP}`);
    }
  }

  async freshStarts(options: Api.FreshStartOptions): Promise<Api.FreshStarts> {
    const { around, restore } = this.members.freshStarts(options);
    const method = `${options.from ? 'replay after a ' : ''}relaunch`;
    return { method, run: (_, work) => around(() => work(this)), restore };
  }
}

/** Whether an exit was the app's answer to the input. Without an exit status, the input has to have asked for it. */
function hasQuit(error: unknown, wasAsked: boolean): boolean {
  if (!hasCode(error, 'app_exited') || error.data.exit_signal || error.data.sent) return false;
  return error.data.exit_code === undefined ? wasAsked : error.data.exit_code === 0;
}
