import { homedir } from 'node:os';
import type { BrowserContextOptions } from 'playwright-core';
import type { Action, ActionOf } from '../../actions/index.js';
import { PLAYWRIGHT_SPELLING } from '../../actions/shared/chords.js';
import { optionsFor, type Permissions } from '../../actions/shared/permissions.js';
import { FIRST_USER } from '../../actions/switch-user.js';
import { placeKey } from '../../assertions/shared/view-history.js';
import { title } from '../../locator/describe.js';
import { findTarget } from '../../locator/target.js';
import { CREDENTIALS_VARIABLE, HOW_TO_LOG_IN, loginFrom, maskedLogin, splitLogin } from '../../secrets/http-auth.js';
import type { FileAccess } from '../../system/app-files.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import { createSnapshot, type Snapshot, type UiElement } from '../../tree/element.js';
import { intersection, type Rect } from '../../tree/geometry.js';
import { clip, quote } from '../../tree/text.js';
import type { Activity, HiddenParts } from '../../tree/view-state.js';
import { dispatch } from '../action-context.js';
import type { Capabilities } from '../capabilities.js';
import type * as Api from '../driver.js';
import { NO_OBSERVER } from '../driver.js';
import { KeyedSecret } from '../keyed-secret.js';
import { addressOf, isAllowed, originBlockingProxy } from './access.js';
import { contrastOf, visibilityOf } from './appearance.js';
import type { Browsers } from './browser/browsers.js';
import { Browsing } from './browser/browsing.js';
import { findBrowser } from './browser/executable.js';
import { playwright } from './browser/playwright.js';
import type { Tab } from './browser/tab.js';
import { clearClipboard, readClipboard } from './clipboard.js';
import { failuresIn } from './failed-requests.js';
import { injectFault, watchWrites } from './faults.js';
import { freshStarts } from './fresh-starts.js';
import { hiddenPartsOf } from './hidden-parts.js';
import { readPage, WebActionContext } from './input/context.js';
import { HANDLERS } from './input/handlers.js';
import { aimAt, locate } from './input/locate.js';
import { goneFrom, noteLoaded } from './input/look.js';
import { noteLooseMatch } from './input/loose-target.js';
import { open } from './input/navigation.js';
import { withPaintedText } from './painted-text.js';
import { WebPixels } from './pixels.js';
import { probeOf } from './probe.js';
import { reportAnswer } from './prompt-answer.js';
import { beforeInput, type LastInput, waitForSaves } from './saves.js';
import { beginCapture, type Capture, jpegScreenshotOf, screenshotOf } from './screenshots.js';
import { SharedStarts } from './shared-starts.js';
import type { WebSnapshot } from './snapshot.js';
import { captureState, captureUsers, seedStorage } from './state.js';
import { activityOf, isQuiet, pendingWork, scrollThrough } from './waiting.js';

export const WEB: Capabilities = {
  kind: 'web',
  noun: 'the web',
  actions: [...Object.keys(HANDLERS), 'navigate', 'relaunch', 'wait', 'fault'],
  ...{ snapshots: true, elements: true, urls: true, dialogs: true, keyTarget: true, autoWait: true },
  seesWrites: true,
  ...{ logs: true, files: true, clipboard: true },
  keys: PLAYWRIGHT_SPELLING,
  // A screenshot takes as long as a click, so it is taken while the agent thinks.
  actionScreenshots: 'background',
  timeout: 'webCallTimeoutS',
  exportFormat: 'playwright',
  pointUnit: 'CSS',
};

export interface WebTarget extends Permissions {
  url: string;
  width?: number;
  height?: number;
  headless?: boolean;
}

const MAX_LISTED_REQUESTS = 10;

/** A web app, in a browser context of its own. */
export class WebDriver implements Api.Driver {
  readonly supports = WEB;
  readonly subject: Api.Subject;
  restarts = 0;
  /** By `scrollThrough`, since the last restart. */
  hasScrolled = false;
  /** During a check, the session's own tab. If it asks to stay, it is kept, and the check goes on in another. */
  ownTab: { tab: Tab; isKept: boolean } | undefined;
  readonly shared = new SharedStarts();
  /** Its page serves several findings, and is loaded again only if one of them has scrolled it. */
  isShared = false;
  private lastRead: WebSnapshot | undefined;
  /** The last input since a page was opened. */
  private lastInput: LastInput | undefined;
  /** The address that was last asked for, unless input has come since. */
  private requested: string | undefined;
  /** Of the last action's result, until the page is read or acted on again. */
  private capture: Capture | undefined;
  private readonly keyed = new KeyedSecret();

  constructor(
    readonly browsing: Browsing,
    url = 'about:blank',
  ) {
    const { origin, host, pathname } = new URL(url);
    this.subject = {
      url,
      id: host ? origin : url,
      name: host || pathname,
      allowedOrigins: browsing.settings.allowedOrigins,
    };
    this.requested = url;
  }

  static async open(
    browsers: Browsers,
    { url, width = 1280, height = 720, headless = true, ...permissions }: WebTarget,
    deadline: Deadline,
  ): Promise<WebDriver> {
    const address = addressOf(url, undefined, browsers.settings);
    const { ignoreCertificateErrors, httpCredentials } = browsers.settings;
    const browsing = new Browsing(browsers, headless, {
      viewport: { width, height },
      ...optionsFor(permissions),
      ...(ignoreCertificateErrors && { ignoreHTTPSErrors: true }),
    });
    const login = loginFrom(httpCredentials, address);
    if (login) await browsing.useLogin(login);
    await open(browsing, address, deadline).catch((error: unknown) =>
      browsing.close().then(() => Promise.reject(error)),
    );
    return new WebDriver(browsing, splitLogin(address).url);
  }

  get url(): string {
    return this.browsing.url ?? 'about:blank';
  }

  resolveUrl(given: string): string {
    return addressOf(given, this.browsing.url, this.browsing.settings);
  }

  async snapshot(deadline: Deadline): Promise<WebSnapshot> {
    this.capture = undefined;
    return this.withFailures(await readPage(this.browsing, deadline));
  }

  /** By default a JPEG, as a PNG of a page takes longer than a click. */
  screenshot(deadline: Deadline, { lossless = false } = {}): Promise<Api.Screenshot> {
    const { tab } = this.browsing;
    if (lossless) return screenshotOf(tab, deadline);
    const screenshot = jpegScreenshotOf(tab, deadline, this.capture);
    this.capture = undefined;
    tab.capturing = screenshot.catch(() => {});
    return screenshot;
  }

  pixels(snapshot: WebSnapshot, deadline: Deadline): WebPixels {
    return new WebPixels(snapshot, deadline, () => this.snapshot(deadline));
  }

  withPaintedText(snapshot: Snapshot, deadline: Deadline): Promise<Snapshot> {
    return withPaintedText(snapshot as WebSnapshot, deadline);
  }

  /** The element that a description means, without any input to the page, and the snapshot that it is in. */
  async find(description: string, seen: WebSnapshot, deadline: Deadline): Promise<[UiElement, WebSnapshot]> {
    const context = new WebActionContext(this.browsing, deadline, NO_OBSERVER, seen);
    const options = { allowDisabled: true, guesses: 'mild' } as const;
    try {
      return [findTarget(seen, description, options), seen];
    } catch (error) {
      if (!(await noteLooseMatch(context, description, options, error))) throw error;
      return [findTarget(context.now, context.meaningOf(description), options), context.now];
    }
  }

  /** Where an element is in the viewport, once it has been scrolled there. */
  async frameOf(description: string, deadline: Deadline): Promise<Rect> {
    const context = new WebActionContext(this.browsing, deadline, NO_OBSERVER, await this.snapshot(deadline));
    const element = await locate(context, description, { allowDisabled: true, guesses: 'mild' });
    await aimAt(context, element.id, context.hostOf(element), false, ['center']);
    const { elements, windows } = await context.read();
    const [frame, view] = [elements.find(({ id }) => id === element.id)?.frame, windows[0]?.frame];
    const part = frame && view && intersection(frame, view);
    if (part) return part;
    const cause = `The ${title(element)} cannot be brought into view.`;
    throw new ArgusError('not_actionable', cause, 'Take a screenshot of the whole page.');
  }

  visibilityOf(element: UiElement, snapshot: WebSnapshot, deadline: Deadline): Promise<Api.Visibility> {
    return visibilityOf(element, snapshot, deadline);
  }

  contrastOf(element: UiElement, snapshot: WebSnapshot, deadline: Deadline): Promise<Api.Contrast> {
    return contrastOf(element, snapshot, deadline);
  }

  /** A replay is faster than the agent was, so it must not leave the page before a delayed save. */
  async prepare(deadline: Deadline, next?: Action): Promise<string[]> {
    if (next && ['navigate', 'device', 'switch_user'].includes(next.kind)) await this.waitForSaves(deadline);
    return [];
  }

  async perform(action: Action, deadline: Deadline, observer: Api.ActionObserver): Promise<Api.ActionResult> {
    const { dialogs, network } = this.browsing;
    const [prepared, tabs] = [dialogs.next, this.browsing.tabs.length];
    this.capture = undefined;
    this.requested = action.kind === 'navigate' ? splitLogin(this.resolveUrl(action.url)).url : undefined;
    dialogs.answered = undefined;
    this.browsing.settings.requestGuard?.beforeAction(action);
    dialogs.acceptAll = !!action.acceptDialog;
    if (action.promptText) dialogs.next = { accept: true, text: action.promptText };
    network.beforeLastAction = network.newest;
    let shown: Snapshot[] = [];
    try {
      const result = await (action.kind === 'navigate'
        ? this.load(action.url, deadline, observer)
        : this.onPage(action, deadline, observer));
      // An answer that was prepared belongs to the action that met the dialog, so that a replay gives it too.
      if (prepared?.accept && !dialogs.next) observer.dialogAccepted?.(prepared.text);
      shown = [result.before, result.after];
      const opened = this.browsing.tabs.length - tabs;
      if (opened !== 0 && action.kind !== 'switch_user') observer.recorded?.({ verb: 'tabs', count: opened });
      return result;
    } finally {
      reportAnswer(dialogs.answered, shown, observer);
      dialogs.acceptAll = false;
      if (action.kind !== 'navigate' && this.lastInput) this.lastInput.at = performance.now();
    }
  }

  async restart(deadline: Deadline, start?: Api.Start): Promise<void> {
    const { browsing } = this;
    const url = this.resolveUrl(start && 'url' in start ? start.url : this.url);
    const isAsLoaded = this.restarts > 0 && !this.hasScrolled && !browsing.tab.failure && !browsing.tab.isFrozen;
    if (this.isShared && isAsLoaded && this.requested === url) return;
    await this.waitForSaves(deadline);
    browsing.errors.unmerged.clear();
    browsing.network.beforeRestart = browsing.network.newest;
    // Between two fragments of one address, the browser would only jump.
    const isJump = url !== browsing.url && url.includes('#') && url.split('#')[0] === browsing.url?.split('#')[0];
    for (let loads = isJump ? 2 : 1; loads > 0; loads--)
      await this.reload(url, deadline).catch((error: unknown) => {
        // A load that fails has still replaced the page, unless the page asked to stay.
        if (!hasCode(error, 'not_actionable')) this.restarts++;
        throw error;
      });
    this.restarts++;
    this.hasScrolled = false;
  }

  private async reload(url: string, deadline: Deadline): Promise<unknown> {
    const { browsing, ownTab } = this;
    const load = (): Promise<unknown> => this.perform({ kind: 'navigate', url }, deadline, NO_OBSERVER);
    try {
      return await load();
    } catch (error) {
      if (!ownTab || !browsing.dialogs.wasUnloadDismissed || !browsing.isActive(ownTab.tab)) throw error;
      const { session } = await captureState(browsing, deadline);
      browsing.dialogs.takeReports();
      ownTab.isKept = true;
      await browsing.newTab(deadline);
      // A reload would keep it.
      await seedStorage(browsing, deadline, { url: ownTab.tab.page.url(), local: {}, session });
      return load();
    }
  }

  async waitForSaves(deadline: Deadline): Promise<string | undefined> {
    return this.lastInput && waitForSaves(this.browsing, this.lastInput, deadline);
  }

  activity(deadline: Deadline): Promise<Activity> {
    return activityOf(this.browsing, deadline);
  }

  isQuiet(deadline: Deadline, withinMs: number): Promise<boolean> {
    return isQuiet(this.browsing, deadline, withinMs);
  }

  hiddenParts(deadline: Deadline): Promise<HiddenParts> {
    return hiddenPartsOf(this.browsing, deadline);
  }

  injectFault(fault: ActionOf<'fault'>, deadline: Deadline): Promise<Api.InjectedFault> {
    return injectFault(this.browsing, fault, deadline);
  }

  watchWrites(): Api.WriteWatch {
    return watchWrites(this.browsing);
  }

  interferences(): Api.Interference[] {
    return this.browsing.interferences.entries;
  }

  waitForIdle(deadline: Deadline, timeoutMs: number): Promise<string | undefined> {
    return pendingWork(this.browsing, deadline, timeoutMs);
  }

  scrollThrough(
    deadline: Deadline,
    isDone: (snapshot: Snapshot) => boolean | Promise<boolean>,
  ): Promise<string | undefined> {
    return scrollThrough(this.browsing, deadline, async () => {
      this.hasScrolled = true;
      return isDone(await this.snapshot(deadline));
    });
  }

  navigation(): { status?: number; redirectedTo?: string } {
    const { status, page } = this.browsing.tab;
    const { requested } = this;
    const pathOf = (url: string): string => placeKey(url.replace(/\?[^#]*/, ''));
    // An app that adds its default route to a bare address has not redirected.
    const now = requested?.includes('#') ? page.url() : page.url().replace(/#.*/, '');
    return { status, redirectedTo: requested && pathOf(now) !== pathOf(requested) ? page.url() : undefined };
  }

  /** What is wrong with the document that has just loaded. */
  loadProblems(): string[] {
    const { status = 0, failure } = this.browsing.tab;
    if (this.browsing.tab.asksToLogIn)
      return [`The server answered with HTTP 401, and asks for a user name and password. ${HOW_TO_LOG_IN}`];
    if (!failure) return status >= 400 ? [`The server answered with HTTP ${status}.`] : [];
    const cause = isAllowed(failure.url, this.browsing.settings)
      ? failure.cause
      : 'it is outside ARGUS_ALLOWED_ORIGINS';
    return [`${quote(clip(failure.url, 300))} could not be loaded: ${cause}.`];
  }

  logs(): Api.Logs {
    const { errors, network } = this.browsing;
    return { errors: errors.log.entries, sinceRestart: errors.unmerged, writes: network.writes };
  }

  logNotes(): string[] {
    return this.browsing.errors.log.loss;
  }

  dismissErrors(count: number): void {
    this.browsing.errors.dismiss(count);
  }

  requests(): { entries: Api.LoggedRequest[]; hasDropped: boolean } {
    return this.browsing.network.sinceRestart();
  }

  requestNotes(): string[] {
    const lines = this.browsing.network.causedByLastAction();
    const more = lines.length > MAX_LISTED_REQUESTS ? [`  and ${lines.length - MAX_LISTED_REQUESTS} more`] : [];
    const listed = lines.slice(0, MAX_LISTED_REQUESTS).map((line) => `  ${line}`);
    return lines.length > 0 ? ['Requests:', ...listed, ...more] : ['It caused no request for data.'];
  }

  fileAccess(): FileAccess {
    return { roots: this.browsing.settings.fileRoots, home: homedir() };
  }

  readClipboard(deadline: Deadline): Promise<Api.ClipboardContent> {
    return readClipboard(this.browsing, deadline);
  }

  clearClipboard(deadline: Deadline): Promise<void> {
    return clearClipboard(this.browsing, deadline);
  }

  takeEvents(): string[] {
    return this.browsing.takeEvents();
  }

  async checkpoint(deadline: Deadline): Promise<Api.Checkpoint> {
    // A page that does not answer has no storage to give, and a replay then begins without any.
    const { options, login, user } = this.browsing;
    const state = await captureUsers(this.browsing, deadline).catch(() => undefined);
    const hasState =
      state &&
      (state.indexedDB ||
        state.others ||
        state.cookies.length + Object.keys({ ...state.local, ...state.session }).length > 0);
    const more = { ...(login && { httpCredentials: maskedLogin(login) }), ...(user !== FIRST_USER && { user }) };
    return { start: { url: this.url }, options: { ...options, ...more }, state: hasState ? state : undefined };
  }

  testEnvironment(): Record<string, string> {
    const { login, settings } = this.browsing;
    return {
      ...(login && { [CREDENTIALS_VARIABLE]: `${login.username}:${login.password}` }),
      ...(settings.ignoreCertificateErrors && { ARGUS_IGNORE_CERTIFICATE_ERRORS: '1' }),
    };
  }

  freshStarts(options: Api.FreshStartOptions, deadline: Deadline): Promise<Api.FreshStarts> {
    return freshStarts(this, (browsing) => new WebDriver(browsing), options, deadline);
  }

  async playwrightOptions(): Promise<BrowserContextOptions & { launchOptions: object }> {
    const [{ chromium }, { settings }] = [playwright(), this.browsing];
    const executablePath = settings.browserEndpoint
      ? undefined
      : findBrowser(settings.browserPath, chromium.executablePath());
    return { launchOptions: { executablePath }, proxy: originBlockingProxy(settings) };
  }

  probe(snapshot: Snapshot, deadline: Deadline): Api.Probe {
    return probeOf(snapshot as WebSnapshot, deadline);
  }

  saveDownloadsIn(folder: () => string): void {
    this.browsing.downloads.saveIn(folder);
  }

  endSharing(): Promise<void> {
    return this.shared.begin(undefined);
  }

  async close(): Promise<void> {
    await Promise.all([this.endSharing(), this.browsing.close()]);
  }

  private withFailures(snapshot: WebSnapshot): WebSnapshot {
    this.lastRead = snapshot;
    snapshot.status = snapshot.tab.status;
    snapshot.failures = failuresIn(this.browsing.network.log.entries);
    return snapshot;
  }

  private async load(url: string, deadline: Deadline, observer: Api.ActionObserver): Promise<Api.ActionResult> {
    // An agent reloads to see what was saved, and sooner than a person could.
    if (this.lastInput && observer !== NO_OBSERVER && placeKey(this.resolveUrl(url)) === placeKey(this.url))
      await waitForSaves(this.browsing, this.lastInput, deadline, { hasGrace: false });
    const left = this.lastRead;
    await open(this.browsing, url, deadline);
    this.lastInput = undefined;
    const capture = observer === NO_OBSERVER ? undefined : beginCapture(this.browsing.tab);
    const after = await this.snapshot(deadline);
    this.capture = capture;
    if (capture) noteLoaded(this.browsing.tab, after);
    const summary = `Opened ${quote(clip(after.url, 300))}`;
    return { summary, method: 'navigation', notes: this.loadProblems(), before: createSnapshot([]), after, left };
  }

  private async onPage(action: Action, deadline: Deadline, observer: Api.ActionObserver): Promise<Api.ActionResult> {
    // Leaving a tab must work even when it does not answer.
    const isLeaving = action.kind === 'switch_tab' || action.kind === 'close_tab';
    const before = await readPage(this.browsing, deadline, { mark: true }).catch((error: unknown) => {
      if (!isLeaving || !hasCode(error, 'app_not_responding', 'app_exited', 'timeout')) throw error;
      return createSnapshot([]) as WebSnapshot;
    });
    this.lastInput = beforeInput(this.browsing, before, this.lastInput);
    const context = new WebActionContext(this.browsing, deadline, observer, before);
    try {
      const summary = await dispatch(HANDLERS, context, action, this.keyed);
      this.capture = context.capture;
      if (this.withFailures(context.now).windows[0]?.id !== before.windows[0]?.id)
        context.notes.push(...this.loadProblems());
      const passedMessages = goneFrom(context.now, context.now.messages ?? []);
      // Where nothing else has changed, the comparison of the look reports them.
      // One that showed before is an earlier action's, and has only gone.
      if (!context.pixels)
        context.notes.push(
          ...goneFrom(before, passedMessages).map((text) => `A message came and went: ${quote(text)}`),
        );
      return { ...context.result(summary), passedMessages };
    } catch (error) {
      throw await context.explain(error);
    }
  }
}
