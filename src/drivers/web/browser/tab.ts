import { readFileSync } from 'node:fs';
import type { CDPSession, FileChooser, Frame, Page, Request } from 'playwright-core';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { inPackage } from '../../../system/paths.js';
import { SLOWDOWN } from '../../../system/slowdown.js';
import { clip, quote } from '../../../tree/text.js';
import { PAGE_API_KEY, type PageApi } from '../page-api.js';

export const PAGE_SCRIPT = (): string => readFileSync(inPackage('dist/page-script.js'), 'utf8');
export const API = `globalThis[Symbol.for(${JSON.stringify(PAGE_API_KEY)})]`;

const RESPONSE_TIMEOUT_MS = 6000 * SLOWDOWN;
// A large app's scripts may keep a slow machine busy for longer than that while they start.
const STARTUP_TIMEOUT_MS = 20_000 * SLOWDOWN;
const READ_TIMEOUT_MS = 30_000 * SLOWDOWN;
// A page that is already known to be frozen gets a shorter timeout.
const FROZEN_TIMEOUT_MS = 1000;
// A page may ask to navigate and then not do so, as for a mailto: link.
const NAVIGATION_GRACE_MS = 300;
const RENDER_BLOCKING = ['document', 'script', 'stylesheet'];

/** One tab and all calls into it. Reports a frozen, crashed or closed page as a typed error. */
export class Tab {
  /** The HTTP status of the current document. */
  status: number | undefined;
  /** That answer asked for HTTP authentication. */
  asksToLogIn = false;
  hasCrashed = false;
  isFrozen = false;
  /** The newest navigation that failed. */
  failure: { url: string; cause: string } | undefined;
  chooser: FileChooser | undefined;
  /** A screenshot in progress. The page may be read meanwhile, but not changed. */
  capturing: Promise<unknown> | undefined;
  /** Is told of each permission that the browser has refused the page. */
  onDenied: (permission: string) => void = () => {};
  /** Render-blocking requests in flight, with their start times. */
  private readonly loading = new Map<Request, number>();
  /** All requests in flight. */
  private readonly open = new Set<Request>();
  private expectedUntil = 0;
  /** The document has not been read yet. */
  private isStarting = false;

  private constructor(
    readonly page: Page,
    readonly cdp: CDPSession,
  ) {}

  static async open(page: Page): Promise<Tab> {
    const tab = new Tab(page, await page.context().newCDPSession(page));
    await tab.watch();
    return tab;
  }

  /** The URL that the tab is navigating to. */
  get destination(): string | undefined {
    return [...this.loading.keys()].find((request) => this.isMainDocument(request))?.url();
  }

  private get timeoutMs(): number {
    return this.isFrozen ? FROZEN_TIMEOUT_MS : this.isStarting ? STARTUP_TIMEOUT_MS : RESPONSE_TIMEOUT_MS;
  }

  isLoading(since: number): boolean {
    return performance.now() < this.expectedUntil || [...this.loading.values()].some((startedAt) => startedAt >= since);
  }

  get hasRequests(): boolean {
    // A frame's requests may get no end once it has gone.
    return this.isLoading(0) || [...this.open].some((request) => !request.frame().isDetached());
  }

  forgetRequests(urls: string[]): void {
    for (const request of this.loading.keys()) if (urls.includes(request.url())) this.loading.delete(request);
  }

  expect(ms: number): void {
    this.expectedUntil = performance.now() + ms;
  }

  async ask<M extends keyof PageApi>(
    frame: Frame,
    deadline: Deadline,
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Awaited<ReturnType<PageApi[M]>>> {
    const expression = `${API}?.call(${JSON.stringify(method)}, ${JSON.stringify(args)})`;
    const evaluate = async (): Promise<string> => {
      // A frame with scripts disabled did not run the init script.
      const first = await frame.evaluate<string | undefined>(expression);
      return first ?? frame.evaluate<string>(`${PAGE_SCRIPT()};${expression}`);
    };
    if (method !== 'read') return JSON.parse(await this.withTimeout(deadline, evaluate)).result;
    // Reading a huge page also takes seconds. A quick ping first distinguishes that from a frozen page.
    const [, answer] = await Promise.all([
      this.withTimeout(deadline, () => this.cdp.send('Runtime.evaluate', { expression: '0' }).catch(() => {})),
      this.withTimeout(deadline, evaluate, READ_TIMEOUT_MS),
    ]);
    this.isStarting = false;
    return JSON.parse(answer).result;
  }

  /** Calls without waiting, to clean up after an aborted call. */
  askWithoutWaiting(frame: Frame, method: keyof PageApi): void {
    frame.evaluate(`${API}?.call(${JSON.stringify(method)}, [])`).catch(() => {});
  }

  /** Runs work that needs the page's main thread, unless the call was aborted. */
  async withTimeout<T>(deadline: Deadline, work: () => Promise<T>, timeoutMs = this.timeoutMs): Promise<T> {
    deadline.signal.throwIfAborted();
    this.requireAlive();
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, fail) => {
      timer = setTimeout(() => fail(this.timeoutError()), timeoutMs);
    });
    try {
      const result = await deadline.wait(Promise.race([work(), timeout]));
      this.isFrozen = false;
      return result;
    } catch (error) {
      if (!(error instanceof ArgusError)) this.requireAlive();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  requireAlive(): void {
    if (!this.page.context().browser()?.isConnected()) {
      throw new ArgusError(
        'app_exited',
        'The browser exited or was killed.',
        'Call navigate to start a new one. Cookies and storage are lost.',
      );
    }
    if (this.hasCrashed)
      throw new ArgusError(
        'app_exited',
        'The page has crashed.',
        'If the app caused that, record a bug. navigate reopens it.',
      );
  }

  stopLoading(): void {
    this.cdp.send('Page.stopLoading').catch(() => {});
  }

  /** The browser queues every call while it waits for a new document, which is not a freeze. */
  private timeoutError(): ArgusError {
    const { destination } = this;
    if (destination)
      return new ArgusError(
        'timeout',
        `The page is still waiting for ${quote(clip(destination, 200))} to respond.`,
        'Observe again in a moment, or navigate elsewhere.',
      );
    this.isFrozen = true;
    return new ArgusError(
      'app_not_responding',
      'The page is frozen: a script has blocked it for several seconds.',
      'If the app caused that, record a bug. navigate replaces the frozen tab, and keeps cookies and local storage.',
    );
  }

  private isMainDocument(request: Request): boolean {
    return request.isNavigationRequest() && request.frame() === this.page.mainFrame();
  }

  private async watch(): Promise<void> {
    const { page, cdp, loading } = this;
    page.on('request', (request) => {
      if (this.isMainDocument(request)) this.open.clear();
      this.open.add(request);
      if (RENDER_BLOCKING.includes(request.resourceType())) loading.set(request, performance.now());
      if (!request.isNavigationRequest()) return;
      this.expectedUntil = 0;
      if (this.isMainDocument(request)) this.failure = undefined;
    });
    page.on('response', (response) => {
      const request = response.request();
      if (!this.isMainDocument(request)) return;
      [this.status, this.isStarting] = [response.status(), true];
      this.asksToLogIn = this.status === 401 && /^(?:basic|digest)/i.test(response.headers()['www-authenticate'] ?? '');
    });
    page.on('requestfinished', (request) => [loading, this.open].map((all) => all.delete(request)));
    page.on('requestfailed', (request) => {
      this.open.delete(request);
      loading.delete(request);
      if (!this.isMainDocument(request)) return;
      const cause = request.failure()?.errorText ?? '';
      // What follows is the browser's error page, or a download.
      this.expect(NAVIGATION_GRACE_MS);
      if (cause !== 'net::ERR_ABORTED') this.failure = { url: request.url(), cause };
    });
    page.on('framenavigated', (frame) => {
      this.expectedUntil = 0;
      for (const request of loading.keys())
        if (request.frame() === frame && request.isNavigationRequest() && request.timing().responseStart >= 0)
          loading.delete(request);
    });
    page.on('domcontentloaded', () => {
      for (const request of loading.keys()) if (request.frame().isDetached()) loading.delete(request);
    });
    page.on('crash', () => {
      this.hasCrashed = true;
    });
    // A listener prevents the native file dialog from opening.
    page.on('filechooser', (chooser) => {
      this.chooser = chooser;
    });
    cdp.on('Page.frameRequestedNavigation', () => this.expect(NAVIGATION_GRACE_MS));
    cdp.on('Page.windowOpen', () => this.expect(RESPONSE_TIMEOUT_MS / 2));
    await cdp.send('Page.enable');
  }
}
