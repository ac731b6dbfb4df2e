// Waiting for what a page still has to load or draw.
import type { Frame } from 'playwright-core';
import type { Deadline } from '../../system/deadline.js';
import type { Activity } from '../../tree/view-state.js';
import type { Browsing } from './browser/browsing.js';
import { isContextLost } from './failures.js';
import type { PageApi, Pending } from './page-api.js';

// Longer timers are tooltips, toasts that leave, and delayed saves.
const MAX_TIMER_MS = 350;
const SCROLL_TIMEOUT_MS = 12_000;
const FRAME_TIMEOUT_MS = 2500;

interface WaitOptions {
  since: number;
  timeoutMs: number;
  maxTimerMs?: number;
  frames?: Iterable<Frame>;
}

/** A frame that still waits for its first document cannot be asked anything. */
const loadedFrames = ({ tab }: Browsing): Frame[] => tab.page.frames().filter((frame) => frame.url() !== '');

/** The answers of the frames that give one. Only the main frame has to. */
export async function askFrames<Method extends 'activity' | 'saveWork' | 'hiddenParts'>(
  browsing: Browsing,
  deadline: Deadline,
  method: Method,
): Promise<ReturnType<PageApi[Method]>[]> {
  const { tab } = browsing;
  const ask = async (frame: Frame): Promise<unknown> => {
    const answer = tab.ask<'activity'>(frame, deadline, method as 'activity');
    if (frame.parentFrame()) return deadline.waitUpTo(FRAME_TIMEOUT_MS, answer).catch(() => undefined);
    return answer.catch((error: unknown) => (isContextLost(error) ? undefined : Promise.reject(error)));
  };
  return (await Promise.all(loadedFrames(browsing).map(ask))).filter(Boolean) as ReturnType<PageApi[Method]>[];
}

export async function activityOf(browsing: Browsing, deadline: Deadline): Promise<Activity> {
  const frames = await askFrames(browsing, deadline, 'activity');
  const channels = frames.map(({ channel }) => channel);
  return {
    ageMs: frames[0]?.ageMs ?? 0,
    requests: frames.reduce((sum, { requests }) => sum + requests, browsing.tab.destination ? 1 : 0),
    timersMs: frames.flatMap(({ timersMs = [] }) => timersMs),
    firstPollsMs: frames.flatMap(({ firstPollsMs = [] }) => firstPollsMs),
    channel: channels.includes('silent') ? 'silent' : channels.find(Boolean),
    polls: frames.some(({ polls }) => polls),
  };
}

/** Whether nothing can change the page within that time. What cannot be seen may: another tab, or a service worker. */
export async function isQuiet(browsing: Browsing, deadline: Deadline, withinMs: number): Promise<boolean> {
  const { tab, tabs, context } = browsing;
  if (tabs.length > 1 || tab.hasRequests || context.serviceWorkers().length > 0) return false;
  const ask = (frame: Frame): Promise<boolean | undefined> =>
    deadline.waitUpTo(FRAME_TIMEOUT_MS, tab.ask(frame, deadline, 'isQuiet', withinMs)).catch(() => false);
  return (await Promise.all(tab.page.frames().map(ask))).every(Boolean) && !tab.hasRequests;
}

/** Returns what was still pending at the timeout. */
export async function waitForWork(
  browsing: Browsing,
  deadline: Deadline,
  { since, timeoutMs, maxTimerMs = MAX_TIMER_MS, frames = [] }: WaitOptions,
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
    tab.forgetRequests(left?.flatMap(({ sharedWorkers = [] }) => sharedWorkers) ?? []);
    const isDone = left && !wasLoading && !tab.isLoading(since) && tab === browsing.tab;
    if (isDone || performance.now() >= end) {
      const total = (key: 'requests' | 'timers'): number => left?.reduce((sum, pending) => sum + pending[key], 0) ?? 0;
      return {
        requests: total('requests') + (tab.destination ? 1 : 0),
        timers: total('timers'),
        busy: !isDone || left.some(({ busy }) => busy),
        wasIdle: round === 1 && !!isDone && left.every(({ wasIdle }) => wasIdle),
      };
    }
    if (!left) await deadline.sleep(10);
  }
}

/** Waits for all frames, and says what is still pending at the timeout. */
export async function pendingWork(
  browsing: Browsing,
  deadline: Deadline,
  timeoutMs: number,
): Promise<string | undefined> {
  const options = { since: 0, timeoutMs, maxTimerMs: timeoutMs, frames: loadedFrames(browsing) };
  const { requests, busy } = await waitForWork(browsing, deadline, options);
  const { tab } = browsing;
  const isBusy = busy || (await tab.ask(tab.page.mainFrame(), deadline, 'pending', 0)).busy;
  return requests > 0 ? 'a request has not been answered' : isBusy ? 'the page is still loading' : undefined;
}

/** Scrolls each frame until `isDone`. Returns why it did not reach the end. */
export async function scrollThrough(
  browsing: Browsing,
  deadline: Deadline,
  isDone: () => Promise<boolean>,
): Promise<string | undefined> {
  const { tab } = browsing;
  const end = performance.now() + SCROLL_TIMEOUT_MS;
  const unlessLost = (error: unknown): Promise<false> | false => !isContextLost(error) && Promise.reject(error);
  for (const frame of loadedFrames(browsing)) {
    // Upwards first, as a chat begins at its end.
    for (const way of [-1, 1] as const) {
      while (await tab.ask(frame, deadline, 'scrollThrough', way).catch(unlessLost)) {
        await waitForWork(browsing, deadline, { since: 0, timeoutMs: 2000, maxTimerMs: 1000, frames: [frame] });
        if (await isDone()) return undefined;
        if (performance.now() > end) return 'the page is too long to scroll through';
      }
    }
  }
  return undefined;
}
