import type { Deadline } from '../../../system/deadline.js';
import type { UiElement } from '../../../tree/element.js';
import { plural } from '../../../tree/text.js';
import { ActionContext } from '../../action-context.js';
import { type ActionObserver, NO_OBSERVER, type PixelChange } from '../../driver.js';
import type { Browsing } from '../browser/browsing.js';
import type { Tab } from '../browser/tab.js';
import { isContextLost } from '../failures.js';
import type { PageApi, Pending } from '../page-api.js';
import { beginCapture, type Capture, latestCaptures } from '../screenshots.js';
import { type Host, type ReadOptions, readSnapshot, type WebSnapshot } from '../snapshot.js';
import { waitForWork } from '../waiting.js';
import { captureBefore, compareLook } from './look.js';

const SETTLE_TIMEOUT_MS = 3000;

const MAX_READ_ATTEMPTS = 5;

/** Reads the page, again if it moved on to another document meanwhile. */
export async function readPage(
  browsing: Browsing,
  deadline: Deadline,
  options: ReadOptions = {},
): Promise<WebSnapshot> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readSnapshot(browsing.tab, browsing.secretFields, deadline, options);
    } catch (error) {
      if (!isContextLost(error) || attempt >= MAX_READ_ATTEMPTS) throw error;
      await deadline.sleep(20 * attempt);
    }
  }
}

export class WebActionContext extends ActionContext<WebSnapshot> {
  /** A screenshot of the result that is already being taken. */
  capture: Capture | undefined;
  /** A form reports only the fields that had a problem. */
  isInForm = false;
  /** The page just before the first click or key. */
  baseline: Awaited<Capture> | undefined;
  hasScrolled = false;
  /** A list had to be scrolled before it drew the target. */
  hasSearched = false;
  private readonly startedAt = performance.now();
  /** The frames whose work is waited for, beside the main one. */
  private readonly touched = new Set<Host['frame']>();

  constructor(
    readonly browsing: Browsing,
    deadline: Deadline,
    observer: ActionObserver,
    before: WebSnapshot,
  ) {
    super(deadline, observer, before);
  }

  get tab(): Tab {
    return this.browsing.tab;
  }

  hostOf(element: UiElement): Host {
    return this.now.hosts.get(element) as Host;
  }

  async ask<M extends keyof PageApi>(
    { frame }: Host,
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Awaited<ReturnType<PageApi[M]>>> {
    this.touched.add(frame);
    await this.tab.capturing;
    return this.tab.ask(frame, this.deadline, method, ...args);
  }

  /** Input counts as delivered from the moment it leaves: the page may freeze over it, or close. */
  async send(method: string, words: string | undefined, input: (page: Tab['page']) => Promise<unknown>): Promise<void> {
    const { tab } = this;
    this.capture = undefined;
    await tab.capturing;
    if (words && this.done.length === 0 && this.comparesPixels) this.baseline ??= await captureBefore(this);
    latestCaptures.delete(tab);
    await tab
      .withTimeout(this.deadline, () => {
        this.methods.add(method);
        if (words && this.done.at(-1) !== words) this.done.push(words);
        return input(tab.page);
      })
      .catch((error: unknown) => {
        if (!isContextLost(error)) throw error;
      });
  }

  compareLook(): Promise<PixelChange | undefined> {
    return compareLook(this);
  }

  async read(options?: ReadOptions): Promise<WebSnapshot> {
    this.now = await readPage(this.browsing, this.deadline, options);
    return this.now;
  }

  /** Waits for the work that the input caused, through any navigation, and reads the page again. */
  async settle(options: SettleOptions = {}): Promise<WebSnapshot> {
    await this.wait(options);
    return this.read();
  }

  /** Settles after the last input. A screenshot takes three frames, so it is begun now, and kept if the page was already idle. */
  async finish(options: SettleOptions = {}): Promise<void> {
    const { tab } = this;
    const isKept = this.observer !== NO_OBSERVER;
    const early = isKept && !tab.isLoading(this.startedAt) ? beginCapture(tab) : undefined;
    const { wasIdle } = await this.wait(options);
    if (isKept) this.capture = early && wasIdle && tab === this.tab ? early : beginCapture(this.tab);
    await this.read();
  }

  /** Like `settle`, without the read. */
  async wait({ timeoutMs = SETTLE_TIMEOUT_MS, maxTimerMs, also }: SettleOptions = {}): Promise<Pending> {
    if (also) this.touched.add(also.frame);
    const left = await waitForWork(this.browsing, this.deadline, {
      since: this.startedAt,
      timeoutMs,
      maxTimerMs,
      frames: this.touched,
    });
    const { requests, timers } = left;
    if (requests > 0)
      this.notes.push(
        `The page was still waiting for ${plural(requests, 'request')} when it was read, so more may change.`,
      );
    else if (timers > 0) this.notes.push('The page was still busy when it was read, so more may change.');
    return left;
  }
}

interface SettleOptions {
  timeoutMs?: number;
  maxTimerMs?: number;
  also?: Host;
}
