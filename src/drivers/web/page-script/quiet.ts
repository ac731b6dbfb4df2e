// Knows when nothing but new input can change the page, so that there is nothing to wait for.
import { hasTimersOrRequests, nextFrame, workStarted } from './activity.js';
import { channelState } from './channels.js';
import { animations, documentVersion, wrap } from './hooks.js';

// What these return is pending until it settles.
const PROMISING =
  'Blob BaseAudioContext Cache CacheStorage Clipboard CookieStore CredentialsContainer FileSystemDirectoryHandle FileSystemFileHandle FontFace FontFaceSet HTMLImageElement LockManager Permissions ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader Response Scheduler ServiceWorkerContainer StorageManager SubtleCrypto WebAssembly';
// A page that has used one of these may hear from it at any time.
const UNSEEN = 'BroadcastChannel RTCPeerConnection WebTransport';
const UNSEEN_CALLS = { Geolocation: ['getCurrentPosition', 'watchPosition'], ReadableStream: ['values'] };
const CHANGES = [
  'keydown',
  'pointerdown',
  'pointerup',
  'pointermove',
  'input',
  'scroll',
  'resize',
  'focusin',
  'load',
  'error',
  'message',
  'storage',
];

const classes = window as unknown as Record<string, (new () => object) | undefined>;
const callbacks = new Set<string>();
const requests = new Set<{ readyState: unknown }>();
let pendingCount = 0;
let events = 0;
let hasUnseenWork = false;
/** The version at which the page was last seen to stand still. */
let stillAt = '';

function whilePending(ended: Promise<unknown>): Promise<unknown> {
  pendingCount++;
  // The derived promise, so that the page's unhandled rejections are still reported.
  return ended.finally(() => {
    pendingCount--;
    events++;
  });
}

function watchPromises(owner: Record<string, unknown>): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
    if (typeof value === 'function' && /^(?!constructor$)[a-z]/.test(name))
      wrap(owner, name, (proceed, args) => {
        const result = proceed(args);
        return result instanceof Promise ? whilePending(result) : result;
      });
}

function watchCallbacks(
  request: 'requestAnimationFrame' | 'requestIdleCallback',
  cancel: 'cancelAnimationFrame' | 'cancelIdleCallback',
): void {
  wrap(window, request, (proceed, [callback, ...rest]) => {
    if (typeof callback !== 'function') return proceed([callback, ...rest]);
    const run = (...args: unknown[]): void => {
      callbacks.delete(request + id);
      events++;
      callback(...args);
    };
    const id = proceed([run, ...rest]);
    callbacks.add(request + id);
    return id;
  });
  wrap(window, cancel, (proceed, args) => {
    callbacks.delete(request + args[0]);
    return proceed(args);
  });
}

export function watchQuiet(): void {
  const { addEventListener: listen } = EventTarget.prototype;
  // An element's load event stops at the document.
  for (const type of CHANGES) for (const target of [window, document]) listen.call(target, type, () => events++, true);
  for (const name of PROMISING.split(' ')) if (classes[name]) watchPromises(classes[name].prototype ?? classes[name]);
  watchCallbacks('requestAnimationFrame', 'cancelAnimationFrame');
  watchCallbacks('requestIdleCallback', 'cancelIdleCallback');
  const unseen = <T>(result: T): T => {
    hasUnseenWork = true;
    return result;
  };
  for (const name of UNSEEN.split(' ')) {
    const original = classes[name];
    if (original) classes[name] = new Proxy(original, { construct: (...args) => unseen(Reflect.construct(...args)) });
  }
  for (const [name, methods] of Object.entries(UNSEEN_CALLS))
    for (const method of classes[name] ? methods : [])
      wrap(classes[name]?.prototype, method, (proceed, args) => unseen(proceed(args)));
  Reflect.set(ReadableStream.prototype, Symbol.asyncIterator, Reflect.get(ReadableStream.prototype, 'values'));
  for (const name of ['setTimeout', 'setInterval'] as const)
    wrap(window, name, (proceed, args) => (typeof args[0] === 'function' ? proceed(args) : unseen(proceed(args))));
  // A framework's scheduler passes work to itself in messages.
  wrap(MessagePort.prototype, 'postMessage', (proceed, args) => {
    events++;
    return proceed(args);
  });
  wrap(IDBDatabase.prototype, 'transaction', (proceed, args) => {
    const transaction = proceed(args) as IDBTransaction;
    void whilePending(
      new Promise((done) => ['complete', 'abort'].map((type) => transaction.addEventListener(type, done))),
    );
    return transaction;
  });
  for (const name of ['open', 'deleteDatabase'] as const)
    wrap(IDBFactory.prototype, name, (proceed, args) => {
      const request = proceed(args) as IDBOpenDBRequest;
      void whilePending(
        new Promise((done) => ['success', 'error'].map((type) => request.addEventListener(type, done))),
      );
      return request;
    });
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer', 'readAsBinaryString'] as const)
    wrap(FileReader.prototype, name, (proceed, args, reader) => {
      requests.add(reader);
      return proceed(args);
    });
}

function hasWork(withinMs: number): boolean {
  for (const reader of requests) if (reader.readyState !== FileReader.LOADING) requests.delete(reader);
  return (
    hasUnseenWork ||
    pendingCount + callbacks.size + requests.size > 0 ||
    document.readyState !== 'complete' ||
    hasTimersOrRequests(withinMs) ||
    !!channelState() ||
    animations().some(({ playState }) => playState === 'running') ||
    [...document.querySelectorAll<HTMLMediaElement>('video, audio')].some(({ paused }) => !paused) ||
    !!document.querySelector('meta[http-equiv=refresh i]')
  );
}

const version = (): string => `${documentVersion()} ${events} ${workStarted()}`;

/** Observers and messages need a frame to run, so two have to pass without any. */
export async function isQuiet(withinMs: number): Promise<boolean> {
  const first = version();
  if (hasWork(withinMs)) return false;
  if (first === stillAt) return true;
  await nextFrame();
  await nextFrame();
  if (version() !== first || hasWork(withinMs)) return false;
  stillAt = first;
  return true;
}
