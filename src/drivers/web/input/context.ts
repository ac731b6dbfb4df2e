import type { Deadline } from '../../../system/deadline.js';
import type { UiElement } from '../../../tree/element.js';
import { plural } from '../../../tree/text.js';
import type { ActionObserver } from '../../driver.js';
import { UNHEARD } from '../../stage.js';
import type { Browsing } from '../browser/browsing.js';
import type { Tab } from '../browser/tab.js';
import { isContextLost } from '../failures.js';
import type { PageApi, Pending } from '../page-api.js';
import { beginCapture, type Capture } from '../screenshots.js';
import { type Host, type ReadOptions, readSnapshot, type WebSnapshot } from '../snapshot.js';

const SETTLE_TIMEOUT_MS = 3000;
// Longer timers are tooltips, toasts that leave, and saves that were put off.
const MAX_TIMER_MS = 350;
const MAX_READ_ATTEMPTS = 5;

/** Reads the page, again if it moved on to another document meanwhile. */
export async function readPage(
  browsing: Browsing,
  deadline: Deadline,
  options: ReadOptions = {},
): Promise<WebSnapshot> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readSnapshot(browsing.tab, deadline, options);
    } catch (error) {
      if (!isContextLost(error) || attempt >= MAX_READ_ATTEMPTS) throw error;
      await deadline.sleep(20 * attempt);
    }
  }
}

/** One action under way: what the page looks like now, and what input it has had so far. */
export class ActionContext {
  /** The input that was delivered, in words. After a failure, this is what must not be repeated. */
  readonly done: string[] = [];
  readonly notes: string[] = [];
  readonly methods = new Set<string>();
  now: WebSnapshot;
  /** A picture of the result that is already on its way. */
  capture: Capture | undefined;
  private readonly startedAt = performance.now();
  /** The frames whose work is waited for, beside the main one. */
  private readonly touched = new Set<Host['frame']>();

  constructor(
    readonly browsing: Browsing,
    readonly deadline: Deadline,
    public observer: ActionObserver,
    readonly before: WebSnapshot,
  ) {
    this.now = before;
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

  async read(): Promise<WebSnapshot> {
    this.now = await readPage(this.browsing, this.deadline);
    return this.now;
  }

  /** Waits for the work that the input caused, through any navigation, and reads the page again. */
  async settle(options: SettleOptions = {}): Promise<WebSnapshot> {
    await this.wait(options);
    return this.read();
  }

  /** Settles after the last input. A picture takes three frames, so it is begun now, and kept if the page was already at rest. */
  async finish(options: SettleOptions = {}): Promise<void> {
    const { tab } = this;
    const isKept = this.observer !== UNHEARD;
    const early = isKept && !tab.isLoading(this.startedAt) ? beginCapture(tab) : undefined;
    const { wasStill } = await this.wait(options);
    if (isKept) this.capture = early && wasStill && tab === this.tab ? early : beginCapture(this.tab);
    await this.read();
  }

  /** Like `settle`, without the read. */
  async wait({ timeoutMs = SETTLE_TIMEOUT_MS, maxTimerMs = MAX_TIMER_MS, also }: SettleOptions = {}): Promise<Pending> {
    if (also) this.touched.add(also.frame);
    const left = await rest(this.browsing, this.deadline, {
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
    else if (timers > 0) this.notes.push('The page was still at work when it was read, so more may change.');
    return left;
  }
}

interface SettleOptions {
  timeoutMs?: number;
  maxTimerMs?: number;
  also?: Host;
}

interface RestOptions {
  since: number;
  timeoutMs: number;
  maxTimerMs?: number;
  frames?: Iterable<Host['frame']>;
}

/** Returns what was still going on at the limit. */
export async function rest(
  browsing: Browsing,
  deadline: Deadline,
  { since, timeoutMs, maxTimerMs = MAX_TIMER_MS, frames = [] }: RestOptions,
): Promise<Pending> {
  const end = performance.now() + timeoutMs;
  for (let round = 1; ; round++) {
    const { tab } = browsing;
    const asked = [...new Set([tab.page.mainFrame(), ...frames])].filter(
      (frame) => frame.page() === tab.page && !frame.isDetached(),
    );
    const wasLoading = tab.isLoading(since);
    const left = await Promise.all(
      asked.map((frame) => tab.ask(frame, deadline, 'settle', Math.max(0, end - performance.now()), maxTimerMs)),
    ).catch((error: unknown) => {
      if (!isContextLost(error)) throw error;
    });
    const isDone = left && !wasLoading && !tab.isLoading(since) && tab === browsing.tab;
    if (isDone || performance.now() >= end) {
      const total = (key: 'requests' | 'timers'): number => left?.reduce((sum, pending) => sum + pending[key], 0) ?? 0;
      return {
        requests: total('requests') + (tab.destination ? 1 : 0),
        timers: total('timers'),
        busy: !isDone || left.some(({ busy }) => busy),
        wasStill: round === 1 && !!isDone && left.every(({ wasStill }) => wasStill),
      };
    }
    if (!left) await deadline.sleep(10);
  }
}
