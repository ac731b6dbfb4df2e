import { fileURLToPath } from 'node:url';
import type { BrowserContext, BrowserContextOptions, Page, Route } from 'playwright-core';
import { grantsFor, hasOwnClipboard, NOTIFICATIONS_SCRIPT } from '../../../actions/shared/permissions.js';
import { FIRST_USER } from '../../../actions/switch-user.js';
import type { Login } from '../../../secrets/http-auth.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { approvedFile } from '../../../system/file-roots.js';
import { SecretFields } from '../../../tree/secret-fields.js';
import { clip, quote } from '../../../tree/text.js';
import { originBlockingProxy } from '../access.js';
import { Dialogs } from '../logs/dialogs.js';
import { Downloads } from '../logs/downloads.js';
import { ErrorLog } from '../logs/errors.js';
import { adviceOnRefusal, Interferences } from '../logs/interferences.js';
import { NetworkLog } from '../logs/network.js';
import type { PageState } from '../page-state.js';
import type { WebSettings } from '../settings.js';
import type { Browsers } from './browsers.js';
import { PAGE_SCRIPT, Tab } from './tab.js';

export interface Mock {
  status: number;
  body: string;
  contentType: string;
}

const MAX_EVENTS = 20;
const MAX_USERS = 4;

/** A user's context while another user is the current one. */
interface Parked {
  context: BrowserContext;
  tabs: Tab[];
  active: Tab | undefined;
  checksFiles: boolean;
}

/** One session's browser context, or one for each user: its tabs, its logs, and what a new context must have to carry on. */
export class Browsing {
  readonly settings: WebSettings;
  readonly errors: ErrorLog;
  readonly network: NetworkLog;
  readonly dialogs: Dialogs;
  readonly downloads: Downloads;
  readonly interferences: Interferences;
  readonly secretFields: SecretFields;
  readonly mocks = new Map<string, Mock>();

  tabs: Tab[] = [];
  user = FIRST_USER;
  login: Login | undefined;
  hasNotedCertificate = false;
  readonly parked = new Map<string, Parked>();
  /** The sign-ins of users who have no context yet. */
  signIns: Record<string, PageState> = {};
  private active: Tab | undefined;
  private current: BrowserContext | undefined;
  private readonly opening = new WeakMap<Page, Promise<Tab>>();
  private events: string[] = [];
  private isOpeningOwnTab = false;
  private checksFiles = false;

  constructor(
    readonly browsers: Browsers,
    readonly headless: boolean,
    public options: BrowserContextOptions,
  ) {
    this.settings = browsers.settings;
    this.secretFields = new SecretFields(browsers.onSecret);
    this.errors = new ErrorLog(this.settings);
    this.network = new NetworkLog(this.settings);
    this.interferences = new Interferences(this.settings);
    this.dialogs = new Dialogs(this.settings.maxDialogs);
    this.downloads = new Downloads(this.settings.maxDownloads);
  }

  get tab(): Tab {
    this.active?.requireAlive();
    if (this.active && !this.active.page.isClosed()) return this.active;
    throw new ArgusError('app_exited', 'The last tab was closed.', 'Call navigate, which opens a new one.');
  }

  get context(): BrowserContext {
    this.active?.requireAlive();
    return this.current as BrowserContext;
  }

  get hasOwnClipboard(): boolean {
    return hasOwnClipboard(this.headless, this.settings);
  }

  /** It stays known after the tab or the browser is gone. */
  get url(): string | undefined {
    return this.active?.failure?.url ?? this.active?.page.url();
  }

  /** Moves to a new context with the present options, and one blank tab. */
  async renew(deadline: Deadline, storageState?: BrowserContextOptions['storageState']): Promise<void> {
    const browser = await deadline.wait(this.browsers.get(this.headless));
    const context = await browser.newContext({
      ...this.options,
      storageState,
      permissions: grantsFor(this.options, this.headless, this.settings),
      httpCredentials: this.login,
      proxy: originBlockingProxy(this.settings),
    });
    const old = this.current;
    [this.current, this.tabs, this.checksFiles] = [context, [], false];
    void old?.close().catch(() => {});
    this.errors.watch(context);
    this.network.watch(context);
    this.interferences.watch(context);
    context.on('dialog', (dialog) => this.interferences.answered(dialog, this.dialogs.answer(dialog)));
    context.on('page', (page) => {
      // A tab that opened for a download has no address and never answers. Its opener gets the download.
      if (page.url() === '') void page.close().catch(() => {});
      else if (context === this.current) void this.adopt(page).catch(() => {});
    });
    if (this.options.permissions?.includes('notifications')) await context.addInitScript(NOTIFICATIONS_SCRIPT);
    await context.addInitScript({ content: PAGE_SCRIPT() });
    await this.settings.requestGuard?.watch(context);
    await this.applyMocks();
    await this.newTab(deadline);
  }

  async useLogin(login: Login): Promise<void> {
    for (const secret of [login.password, Buffer.from(`${login.username}:${login.password}`).toString('base64')])
      this.browsers.onSecret?.(secret);
    this.login = login;
    await this.current?.setHTTPCredentials(login);
  }

  /** Returns false for a new user, who has no context until `renew`. */
  async switchUser(name: string): Promise<boolean> {
    if (name === this.user) return true;
    const next = this.parked.get(name);
    if (!next && this.parked.size + 1 >= MAX_USERS) {
      const names = [this.user, ...this.parked.keys()].map(quote).join(', ');
      throw new ArgusError('invalid_argument', `A session has at most ${MAX_USERS} users.`, `Give one of ${names}.`);
    }
    const { current: context, tabs, active, checksFiles } = this;
    if (context) this.parked.set(this.user, { context, tabs, active, checksFiles });
    this.parked.delete(name);
    [this.user, this.current, this.tabs, this.active] = [name, next?.context, next?.tabs ?? [], next?.active];
    this.checksFiles = !!next?.checksFiles;
    if (next) await this.applyMocks().catch(() => {});
    return !!next;
  }

  /** Forgets every user but these and the current one. */
  async keepUsers(names: string[]): Promise<void> {
    for (const [name, { context }] of this.parked) {
      if (names.includes(name)) continue;
      this.parked.delete(name);
      await context.close().catch(() => {});
    }
  }

  /** Leaves a tab that can load a page, whatever became of the last one. */
  async recover(deadline: Deadline): Promise<void> {
    const { active } = this;
    if (!active || !this.current?.browser()?.isConnected()) {
      await this.renew(deadline);
      if (active) this.addEvent('The browser had ended. This is a new one, without its cookies and storage.');
    } else if (active.page.isClosed() || active.hasCrashed || (await this.isFrozen(active, deadline))) {
      await this.newTab(deadline);
      if (!active.page.isClosed())
        this.addEvent(`The ${active.hasCrashed ? 'crashed' : 'frozen'} tab was replaced by a new one.`);
      this.tabs = this.tabs.filter((tab) => tab !== active);
      void active.page.close().catch(() => {});
    }
  }

  async newTab(deadline: Deadline): Promise<Tab> {
    this.isOpeningOwnTab = true;
    try {
      return await deadline.wait((this.current as BrowserContext).newPage().then((page) => this.adopt(page)));
    } finally {
      this.isOpeningOwnTab = false;
    }
  }

  isActive(tab: Tab): boolean {
    return tab === this.active;
  }

  activate(tab: Tab): void {
    this.active = tab;
  }

  /** A page from a file may link to any other file, so from then on each one is checked. */
  async checkFileAccess(): Promise<void> {
    if (this.checksFiles) return;
    this.checksFiles = true;
    await this.applyMocks();
  }

  async applyMocks(): Promise<void> {
    const context = this.current as BrowserContext;
    await context.unrouteAll({ behavior: 'ignoreErrors' });
    if (this.checksFiles)
      await context.route(
        ({ protocol }) => protocol === 'file:',
        (route) => this.passApproved(route),
      );
    for (const [pattern, mock] of this.mocks) {
      await context.route(pattern, (route) => {
        this.network.update(route.request(), { isMocked: true });
        this.interferences.mocked(route.request(), mock.status);
        return route.fulfill(mock);
      });
    }
  }

  addEvent(sentence: string): void {
    if (this.events.length < MAX_EVENTS) this.events.push(sentence);
  }

  /** What has happened since the last result, apart from changes to the page. */
  takeEvents(): string[] {
    return [...this.dialogs.takeReports(), ...this.events.splice(0), ...this.errors.takeEvents()];
  }

  async close(): Promise<void> {
    this.tabs = [];
    const contexts = [this.current, ...[...this.parked.values()].map(({ context }) => context)];
    await Promise.all(contexts.map((context) => context?.close().catch(() => {})));
  }

  private async isFrozen(tab: Tab, deadline: Deadline): Promise<boolean> {
    if (tab.destination) tab.stopLoading();
    await tab.withTimeout(deadline, () => tab.page.evaluate('0')).catch(() => deadline.signal.throwIfAborted());
    return tab.isFrozen;
  }

  private passApproved(route: Route): Promise<void> {
    try {
      approvedFile(fileURLToPath(route.request().url()), this.settings);
      return route.fallback();
    } catch {
      return route.abort('accessdenied');
    }
  }

  private adopt(page: Page): Promise<Tab> {
    const opening = this.opening.get(page) ?? this.register(page, !this.isOpeningOwnTab);
    this.opening.set(page, opening);
    return opening;
  }

  /** The session follows a tab that opens, and returns when it closes. */
  private async register(page: Page, isPopup: boolean): Promise<Tab> {
    const opener = this.active;
    page.on('download', (download) => {
      this.downloads.add(download);
      this.addEvent(`The page began to download ${quote(clip(download.suggestedFilename(), 200))}.`);
      for (const tab of this.tabs) tab.expect(0);
    });
    const tab = await Tab.open(page);
    tab.onDenied = (permission) => {
      this.interferences.denied(permission);
      this.addEvent(adviceOnRefusal(permission));
    };
    page.on('close', () => {
      if (!this.tabs.includes(tab)) return;
      this.tabs = this.tabs.filter((other) => other !== tab);
      const successor = opener && this.tabs.includes(opener) ? opener : this.tabs.at(-1);
      if (this.active !== tab || !successor || !this.current?.browser()?.isConnected()) return;
      this.active = successor;
      this.addEvent(`The tab closed. The session is back on tab ${this.tabs.indexOf(successor)}.`);
    });
    this.tabs.push(tab);
    this.active = tab;
    opener?.expect(0);
    if (isPopup)
      this.addEvent(`The page opened tab ${this.tabs.length - 1}, and the session follows it. go_back returns.`);
    return tab;
  }
}
