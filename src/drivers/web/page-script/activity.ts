// Separates work caused by an action from a page's background work, such as polling.

import type { Activity } from '../../../tree/view-state.js';
import type { Pending, SaveWork } from '../page-api.js';
import { channelState, isSending, workerState } from './channels.js';
import { dataVersion } from './data-version.js';
import { isElement } from './dom.js';
import { animations, documentVersion, hiddenLoadingImages, wrap } from './hooks.js';
import { isMovedByScript, watchScriptedMotion } from './scripted-motion.js';
import { slicesSince, watchSlices } from './slices.js';

interface Work {
  kind: 'request' | 'timer';
  startedAt: number;
  delay: number;
  signature: string;
  isBackground: boolean;
  isWrite?: boolean;
  /** A request's address, without its query. */
  path?: string;
}

// A page that changes in every frame would otherwise never count as settled.
const MAX_BUSY_FRAMES = 3;
// Hidden tabs get no animation frames.
const MAX_FRAME_MS = 40;
const MAX_ANIMATION_MS = 700;
const MAX_SIGNATURES = 2000;
// Later timers end sessions and refresh tokens.
const MAX_TIMER_MS = 60_000;
// A framework sets its timer a moment after the input, and such a timer looks like one that repeats.
const DEBOUNCE_START_MS = 500;
const LONG_POLL_MS = 5000;
// With these, a page that has its data asks to be told of the next change, and the server holds the request until then.
const WATCH_PARAMETER = /[?&](?:(?:wait_?)?index=|wait=|watch=|feed=longpoll)/i;
const WATCH_MS = 1000;
// After a write, a page reads its data again with the same request that it polls with.
const REFETCH_MS = 100;
// A person causes these too, though they are no `UIEvent`.
const FORM_EVENTS = ['submit', 'change'];
const LAYOUT_PROPERTIES =
  /opacity|visibility|transform|translate|scale|height|width|top|left|right|bottom|inset|margin|grid|display/;

const nativeTimeout = setTimeout.bind(window);
const nativeFrame = requestAnimationFrame.bind(window);
const running = new Set<Work>();
const timers = new Map<unknown, Work>();
/** Work that has ended since the last input. If it starts again without input, it is recurring. */
const ended = new Set<string>();
const recurring = new Set<string>();
/** Each interval's period, and when it was set or last ran. */
const intervals = new Map<unknown, { delay: number; startedAt: number; hasRun?: boolean }>();
/** The paths of requests that have stayed open as long polls do. */
const longPolls = new Set<string>();
/** The paths that have answered since the last input. */
const answered = new Set<string>();
let openRequests = 0;
let startedCount = 0;
let actionStart = 0;
let firstInputAt = Infinity;
let lastInputAt = 0;
let lastWriteAt = -Infinity;
let isInBackground = false;

export function markAction(): void {
  actionStart = performance.now();
  ended.clear();
}

function begin(kind: Work['kind'], signature: string, delay = 0, inherited = false): Work {
  const { event } = window;
  const isDirect = event?.isTrusted === true && (event instanceof UIEvent || FORM_EVENTS.includes(event.type));
  if (recurring.size > MAX_SIGNATURES) recurring.clear();
  if (!isDirect && ended.has(signature)) recurring.add(signature);
  const isRefetch = kind === 'request' && performance.now() - lastWriteAt < REFETCH_MS;
  const isBackground = !isDirect && (inherited || isInBackground || (recurring.has(signature) && !isRefetch));
  const work = { kind, signature, delay, isBackground, startedAt: performance.now() };
  if (!isBackground) running.add(work);
  startedCount++;
  if (kind === 'request') openRequests++;
  return work;
}

function end(work: Work): void {
  running.delete(work);
  if (work.kind === 'request') openRequests--;
  if (work.isWrite && !work.isBackground) lastWriteAt = performance.now();
  if (work.path && !work.isWrite && performance.now() - work.startedAt > LONG_POLL_MS) longPolls.add(work.path);
  if (answered.size > MAX_SIGNATURES) answered.clear();
  if (work.path) answered.add(work.path);
  if (ended.size > MAX_SIGNATURES) ended.clear();
  if (work.signature) ended.add(work.signature);
}

function runAs(isBackground: boolean, callback: () => unknown): void {
  isInBackground = isBackground;
  try {
    callback();
  } finally {
    isInBackground = false;
  }
}

/** Drops long numbers, which are cache-busting timestamps. */
const requestSignature = (url: unknown, body: unknown): string =>
  `${url instanceof Request ? url.url : url} ${typeof body === 'string' ? body.slice(0, 300) : ''}`.replace(
    /\d{8,}/g,
    '',
  );

function beginRequest(url: unknown, method: unknown, body: unknown): Work {
  const address = requestSignature(url, '');
  const path = address.replace(/[? ].*/s, '');
  const work = begin('request', requestSignature(url, body), 0, longPolls.has(path) && !isWrite(method));
  if (answered.has(path) && WATCH_PARAMETER.test(address)) nativeTimeout(() => running.delete(work), WATCH_MS);
  return Object.assign(work, { path, isWrite: isWrite(method) });
}

export const workStarted = (): number => startedCount;

/** Also those that repeat by themselves. */
export const hasTimersOrRequests = (withinMs: number): boolean =>
  openRequests > 0 ||
  [...timers.values(), ...intervals.values()].some(
    ({ startedAt, delay }) => startedAt + delay <= performance.now() + withinMs,
  );

export function watchActivity(): void {
  addEventListener('keydown', () => ended.clear(), true);
  for (const type of ['keydown', 'pointerdown', 'pointerup', 'input', 'drop']) addEventListener(type, noteInput, true);
  watchTimers();
  watchRequests();
  watchSlices();
  watchScriptedMotion();
}

function noteInput(): void {
  answered.clear();
  lastInputAt = performance.now();
  firstInputAt = Math.min(firstInputAt, lastInputAt);
}

function watchTimers(): void {
  wrap(window, 'setTimeout', (proceed, [callback, delay, ...rest]) => {
    if (typeof callback !== 'function') return proceed([callback, delay, ...rest]);
    const wait = Number(delay) || 0;
    // Frameworks schedule all their work through one zero-delay callback. That is not polling.
    const signature = wait > 0 ? `${wait} ${Function.prototype.toString.call(callback).slice(0, 200)}` : '';
    const work = begin('timer', signature, wait);
    const id = proceed([
      () => {
        timers.delete(id);
        end(work);
        runAs(work.isBackground, () => callback.apply(window, rest));
      },
      delay,
    ]);
    timers.set(id, work);
    return id;
  });
  wrap(window, 'setInterval', (proceed, [callback, delay, ...rest]) => {
    if (typeof callback !== 'function') return proceed([callback, delay]);
    const interval = { delay: Number(delay) || 0, startedAt: performance.now() };
    const run = (): void => {
      Object.assign(interval, { startedAt: performance.now(), hasRun: true });
      runAs(true, () => callback.apply(window, rest));
    };
    const id = proceed([run, delay]);
    intervals.set(id, interval);
    return id;
  });
  for (const name of ['clearTimeout', 'clearInterval'] as const) {
    wrap(window, name, (proceed, args) => {
      running.delete(timers.get(args[0]) as Work);
      timers.delete(args[0]);
      intervals.delete(args[0]);
      return proceed(args);
    });
  }
}

const isWrite = (method: unknown): boolean => !/^(?:GET|HEAD|OPTIONS)$/i.test(String(method));

function watchRequests(): void {
  const polled = new WeakSet<Response>();
  // Returns the derived promise, so that the page's unhandled rejections are still reported.
  wrap(window, 'fetch', (proceed, args) => {
    const [input, init] = args as [Request | string, RequestInit | undefined];
    const work = beginRequest(input, init?.method ?? (input instanceof Request ? input.method : 'GET'), init?.body);
    return (proceed(args) as Promise<Response>)
      .then((response) => {
        if (work.isBackground) polled.add(response);
        return response;
      })
      .finally(() => end(work));
  });
  for (const name of ['json', 'text', 'blob', 'arrayBuffer'] as const) {
    wrap(Response.prototype, name, (proceed, args, response) => {
      const work = begin('request', '', 0, polled.has(response));
      return (proceed(args) as Promise<unknown>).finally(() => end(work));
    });
  }
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    opened.set(request, args);
    return proceed(args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (proceed, args, request) => {
    proceed(args);
    if (request.readyState === XMLHttpRequest.DONE) return;
    const [method, url] = opened.get(request) ?? [];
    const work = beginRequest(url, method, args[0]);
    request.addEventListener('loadend', () => end(work), { once: true });
  });
}

function count(kind: Work['kind'], since: number, maxDelay: number): number {
  return [...running].filter((work) => work.kind === kind && work.startedAt >= since && work.delay <= maxDelay).length;
}

/** A request that has been open for long, and that the last input did not cause, has had its time. */
export function pending(maxTimerMs: number): Pending {
  const isAwaited = ({ kind, isWrite, startedAt }: Work): boolean =>
    kind === 'request' &&
    (!!isWrite || performance.now() - startedAt < LONG_POLL_MS || (lastInputAt > 0 && startedAt >= lastInputAt));
  return {
    requests: [...running].filter(isAwaited).length,
    timers: count('timer', 0, maxTimerMs),
    busy: document.readyState !== 'complete' || document.querySelector('[aria-busy=true]') !== null,
  };
}

/** How long until each is due, for those of the next minute. */
const dueIn = (all: { delay: number; startedAt: number }[]): number[] =>
  all.map(({ startedAt, delay }) => startedAt + delay - performance.now()).filter((ms) => ms <= MAX_TIMER_MS);
const singleTimers = (): Work[] => [...timers.values()].filter(({ isBackground }) => !isBackground);
const repeatingTimers = (): { delay: number; startedAt: number }[] => [
  ...[...timers.values()].filter(({ isBackground }) => isBackground),
  ...intervals.values(),
];

export function activity(): Activity {
  const waiting = [...intervals.values()].filter(({ hasRun, startedAt }) => !hasRun || startedAt < lastInputAt);
  return {
    ageMs: performance.now() - lastInputAt,
    requests: count('request', 0, 0),
    timersMs: dueIn(singleTimers()),
    firstPollsMs: dueIn(waiting),
    channel: channelState(),
    polls: repeatingTimers().length > 0,
  };
}

export function saveWork(): SaveWork {
  const isNew = ({ startedAt }: Work): boolean => startedAt >= firstInputAt;
  return {
    dataVersion: dataVersion(),
    writes: [...running].filter((work) => work.isWrite && isNew(work)).length,
    timersMs: dueIn(singleTimers().filter(isNew)),
    pollsMs: dueIn(repeatingTimers().filter(({ startedAt }) => startedAt < lastInputAt + DEBOUNCE_START_MS)),
    worker: workerState(firstInputAt),
    isSending: isSending(),
  };
}

const affectsLayout = (property: string): boolean =>
  !/color$|^(?:computed)?offset$/i.test(property) && LAYOUT_PROPERTIES.test(property.toLowerCase());

/** Whether an element with text or controls is still sliding or fading. Ripples and colour changes are ignored. */
function isAnimating(): boolean {
  return animations().some((animation) => {
    const { effect, playState } = animation;
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    if (!(Number(effect.getComputedTiming().endTime) <= MAX_ANIMATION_MS) || !isElement(effect.target)) return false;
    const moves = effect.getKeyframes().flatMap(Object.keys).some(affectsLayout);
    return moves && (!!effect.target.textContent?.trim() || effect.target.matches('slot, :has(slot)'));
  });
}

export const nextFrame = (): Promise<void> =>
  new Promise((done) => {
    nativeFrame(() => nativeTimeout(done));
    nativeTimeout(done, MAX_FRAME_MS);
  });

// Scroll and intersection events fire in one frame, and a list may render its rows in the next.
export const twoFrames = (): Promise<void> =>
  new Promise((done) => {
    nativeFrame(() => nativeFrame(() => done()));
    nativeTimeout(done, 100);
  });

export async function settle(timeoutMs: number, maxTimerMs: number): Promise<Pending> {
  const stopAt = performance.now() + timeoutMs;
  const requests = (): number => count('request', actionStart, 0) + hiddenLoadingImages(actionStart);
  for (let frames = 1, busyFrames = 0; ; frames++) {
    const version = documentVersion();
    const [wasWorking, slices] = [requests() > 0, slicesSince(actionStart)];
    await nextFrame();
    const remaining = {
      requests: requests(),
      timers: count('timer', actionStart, maxTimerMs),
      busy: document.readyState !== 'complete',
    };
    if (performance.now() >= stopAt) return remaining;
    if (wasWorking || remaining.requests > 0 || remaining.timers > 0 || remaining.busy || isAnimating()) continue;
    if (isMovedByScript(actionStart, MAX_ANIMATION_MS)) continue;
    if (version === documentVersion() && slices < slicesSince(actionStart)) continue;
    if (version === documentVersion()) return { ...remaining, wasIdle: frames === 1 };
    if (++busyFrames >= MAX_BUSY_FRAMES) return remaining;
  }
}

export function hasParsed(): Promise<boolean> {
  return new Promise((done) => {
    const report = (): void => done(document.readyState !== 'loading');
    if (document.readyState !== 'loading') report();
    document.addEventListener('DOMContentLoaded', report, { once: true });
    nativeTimeout(report, 500);
  });
}
