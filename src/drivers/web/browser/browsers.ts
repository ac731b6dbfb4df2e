import type { Browser, BrowserContextOptions } from 'playwright-core';
import { ArgusError } from '../../../system/errors.js';
import { firstLine } from '../failures.js';
import type { WebSettings } from '../settings.js';
import { findBrowser } from './executable.js';
import { playwright } from './playwright.js';

const START_TIMEOUT_MS = 30_000;

/** The server's browser. It starts on first use and restarts after a disconnect. */
export class Browsers {
  private current: { headless: boolean; browser: Promise<Browser> } | undefined;
  private readonly started = new Set<Promise<Browser>>();
  /** The executable or host, for `--doctor`. */
  source = '';
  private notes: string[] = [];

  constructor(
    readonly settings: WebSettings,
    readonly onSecret?: (...texts: string[]) => void,
  ) {}

  async get(headless: boolean): Promise<Browser> {
    const known = this.current?.headless === headless ? await this.current.browser.catch(() => undefined) : undefined;
    if (known?.isConnected()) return known;
    const { browserEndpoint } = this.settings;
    this.current = { headless, browser: browserEndpoint ? this.attach(browserEndpoint) : this.launch(headless) };
    this.started.add(this.current.browser);
    return this.current.browser;
  }

  /** What the user should know about the browser that was just started. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  async device(name: string): Promise<BrowserContextOptions> {
    const { devices } = playwright();
    const names = Object.keys(devices);
    const known = names.find((candidate) => candidate.toLowerCase() === name.toLowerCase());
    if (known) return devices[known] as BrowserContextOptions;
    const similar = names.filter(
      (candidate) =>
        candidate.toLowerCase().startsWith(name.toLowerCase().slice(0, 4)) && !candidate.endsWith('landscape'),
    );
    throw new ArgusError(
      'invalid_argument',
      `Unknown device ${JSON.stringify(name)}.`,
      `Use a Playwright device name, such as ${(similar.length > 0 ? similar.slice(-12) : ['iPhone 15', 'Pixel 7', 'iPad Mini', 'Desktop Chrome']).join(', ')}.`,
    );
  }

  /** Closes the browsers, or with `keepCurrent` only the replaced ones. An attached browser is only disconnected. */
  async close({ keepCurrent = false } = {}): Promise<void> {
    if (!keepCurrent) this.current = undefined;
    const ending = [...this.started].filter((browser) => browser !== this.current?.browser);
    for (const browser of ending) this.started.delete(browser);
    await Promise.allSettled(ending.map(async (browser) => (await browser).close()));
  }

  private async launch(headless: boolean): Promise<Browser> {
    const { DISPLAY, WAYLAND_DISPLAY } = process.env;
    if (!headless && process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) {
      throw new ArgusError(
        'browser_unavailable',
        'A headed browser needs a display, and DISPLAY is not set.',
        "Leave headless on, or pass DISPLAY to the server in your MCP client's configuration.",
      );
    }
    const { chromium } = playwright();
    const executablePath = findBrowser(this.settings.browserPath, chromium.executablePath(), headless);
    this.source = executablePath;
    // The server handles signals itself. If it is killed, the browser exits when its pipe closes.
    const options = {
      executablePath,
      headless,
      // Development servers sign their own certificates. The context's option would cover every host.
      args: ['--allow-insecure-localhost'],
      timeout: START_TIMEOUT_MS,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    };
    try {
      const isRoot = process.getuid?.() === 0;
      if (!isRoot) {
        const sandboxed = await chromium.launch({ ...options, chromiumSandbox: true }).catch((error: unknown) => {
          if (!/sandbox/i.test(String(error))) throw error;
        });
        if (sandboxed) return sandboxed;
        console.error("argus: this system does not allow the browser's sandbox, so it runs without one.");
      }
      const cause = isRoot ? 'Argus runs as root' : 'this system does not allow one';
      this.notes = [`The browser has no sandbox, as ${cause}. Open only pages that you trust.`];
      return await chromium.launch(options);
    } catch (error) {
      throw unavailable(`${executablePath} did not start`, error);
    }
  }

  private async attach(endpoint: string): Promise<Browser> {
    const { chromium } = playwright();
    // Only the host is shown, because the path and query may contain the access token.
    this.source = new URL(endpoint).host;
    const options = { timeout: START_TIMEOUT_MS };
    const isCdp = /^http|\/devtools\//.test(endpoint);
    const connected = isCdp
      ? chromium.connectOverCDP(endpoint, options)
      : chromium
          .connect(endpoint, { ...options, timeout: START_TIMEOUT_MS / 3 })
          .catch(() => chromium.connectOverCDP(endpoint, options));
    return connected.catch((error: unknown) => {
      throw unavailable(
        `The browser at ${this.source} could not be reached`,
        String(error).replaceAll(endpoint, this.source),
      );
    });
  }
}

function unavailable(what: string, error: unknown): ArgusError {
  const missing = /error while loading shared libraries[^\n]*/.exec(String(error))?.[0];
  return new ArgusError(
    'browser_unavailable',
    `${what}: ${missing ?? firstLine(error)}`,
    'Run `argus-mcp --doctor`. ARGUS_BROWSER_PATH and ARGUS_BROWSER_ENDPOINT choose another browser.',
  );
}
