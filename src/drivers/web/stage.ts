import type { BrowserContextOptions, Frame } from 'playwright-core';
import type { Move } from '../../actions/index.js';
import { placeKey } from '../../assertions/shared/view-history.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import type { Snapshot } from '../../tree/element.js';
import type { Screenshot } from '../driver.js';
import { SAVE_GRACE_MS, type Stage, type Start, UNHEARD } from '../stage.js';
import { addressOf } from './access.js';
import type { Browsers } from './browser/browsers.js';
import { Browsing } from './browser/browsing.js';
import type { Tab } from './browser/tab.js';
import { WebDriver } from './driver.js';
import { isContextLost } from './failures.js';
import { rest } from './input/context.js';
import { type PageState, seedStorage } from './state.js';

const MAX_SAVE_MS = 5000;
const SCROLL_TIMEOUT_MS = 12_000;

/** One that still waits for its first document cannot be asked anything. */
const loadedFrames = ({ page }: Tab): Frame[] => page.frames().filter((frame) => frame.url() !== '');

/** How a browser context begins. */
export interface Setup {
  headless: boolean;
  options: BrowserContextOptions;
  state?: PageState;
}

export class WebStage implements Stage {
  hasRestarted = false;
  hasScrolled = false;
  /** The address that was last asked for, unless input has come since. */
  asked: string | undefined;
  private readonly writesBefore: number;

  /** On the session's own tab, which is what a reload means to an app. */
  constructor(private readonly surface: WebDriver) {
    this.writesBefore = surface.browsing.network.writes;
  }

  /** In a context of its own, which leaves the session as it is. */
  static async apart<T>(
    browsers: Browsers,
    { headless, options, state }: Setup,
    deadline: Deadline,
    work: (stage: WebStage) => Promise<T>,
  ): Promise<T> {
    const browsing = new Browsing(browsers, headless, { ...options, acceptDownloads: false });
    try {
      await browsing.renew(deadline, { cookies: state?.cookies ?? [], origins: [] });
      if (state) await seedStorage(browsing, deadline, state);
      return await work(new WebStage(new WebDriver(browsing)));
    } finally {
      await browsing.close();
    }
  }

  get writes(): number {
    return this.surface.browsing.network.writes - this.writesBefore;
  }

  async restart(deadline: Deadline, start?: Start): Promise<void> {
    const { surface } = this;
    const { browsing } = surface;
    const url = addressOf(start && 'url' in start ? start.url : surface.subject.url, browsing.url, browsing.settings);
    await this.letSavesLand(deadline);
    browsing.errors.unmerged.clear();
    // Between two fragments of one address, the browser would only jump.
    const isJump = url !== browsing.url && url.includes('#') && url.split('#')[0] === browsing.url?.split('#')[0];
    for (let loads = isJump ? 2 : 1; loads > 0; loads--)
      await surface.perform({ kind: 'navigate', url }, deadline, UNHEARD).catch((error: unknown) => {
        // A load that fails has still replaced the page, unless the page asked to stay.
        this.hasRestarted ||= !hasCode(error, 'not_actionable');
        throw error;
      });
    this.asked = url;
    [this.hasRestarted, this.hasScrolled] = [true, false];
  }

  async act(move: Move, deadline: Deadline): Promise<void> {
    if (move.kind === 'relaunch') return this.restart(deadline);
    if (move.kind === 'keys') throw new ArgusError('unsupported', 'That step is for a desktop app.', 'Leave it out.');
    const isLoad = move.kind === 'navigate' || move.kind === 'device';
    if (isLoad) await this.letSavesLand(deadline);
    const { browsing } = this.surface;
    this.asked = move.kind === 'navigate' ? addressOf(move.url, browsing.url, browsing.settings) : undefined;
    await this.surface.perform(move, deadline, UNHEARD);
  }

  look(deadline: Deadline): Promise<Snapshot> {
    return this.surface.read(deadline);
  }

  async calm(deadline: Deadline, timeoutMs: number): Promise<string | undefined> {
    const { browsing } = this.surface;
    const frames = loadedFrames(browsing.tab);
    const { requests, busy } = await rest(browsing, deadline, { since: 0, timeoutMs, maxTimerMs: timeoutMs, frames });
    const { tab } = browsing;
    const isBusy = busy || (await tab.ask(tab.page.mainFrame(), deadline, 'pending', 0)).busy;
    return requests > 0 ? 'a request has not been answered' : isBusy ? 'the page is still loading' : undefined;
  }

  async sweep(deadline: Deadline, isEnough: (snapshot: Snapshot) => boolean): Promise<string | undefined> {
    const { browsing } = this.surface;
    const { tab } = browsing;
    const end = performance.now() + SCROLL_TIMEOUT_MS;
    for (const frame of loadedFrames(tab)) {
      // Upwards first, as a chat begins at its end.
      for (const way of [-1, 1] as const) {
        for (let hasMoved = true; hasMoved; ) {
          if (performance.now() > end) return 'the page is too long to scroll through';
          hasMoved = await tab
            .ask(frame, deadline, 'sweep', way)
            .catch((error: unknown) => (isContextLost(error) ? false : Promise.reject(error)));
          if (!hasMoved) break;
          this.hasScrolled = true;
          await rest(browsing, deadline, { since: 0, timeoutMs: 2000, maxTimerMs: 1000, frames: [frame] });
          if (isEnough(await this.look(deadline))) return undefined;
        }
      }
    }
    return undefined;
  }

  arrival(): ReturnType<Stage['arrival']> {
    const { status, page } = this.surface.browsing.tab;
    const pathOf = (url: string): string => placeKey(url.replace(/\?[^#]*/, ''));
    // An app that adds its default route to a bare address has not sent anyone away.
    const now = this.asked?.includes('#') ? page.url() : page.url().replace(/#.*/, '');
    return { status, redirectedTo: this.asked && pathOf(now) !== pathOf(this.asked) ? page.url() : undefined };
  }

  errors(): { entries: string[]; dropped: number } {
    return this.surface.browsing.errors.unmerged;
  }

  picture(deadline: Deadline): Promise<Screenshot> {
    return this.surface.picture(deadline);
  }

  async letSavesLand(deadline: Deadline): Promise<void> {
    const { browsing, lastInputAt } = this.surface;
    if (lastInputAt === undefined) return;
    await deadline.sleep(Math.max(0, lastInputAt + SAVE_GRACE_MS - performance.now()));
    // A page that is frozen or gone has nothing more to save.
    await rest(browsing, deadline, {
      since: lastInputAt,
      timeoutMs: MAX_SAVE_MS,
      maxTimerMs: MAX_SAVE_MS,
    }).catch(() => deadline.signal.throwIfAborted());
  }
}
