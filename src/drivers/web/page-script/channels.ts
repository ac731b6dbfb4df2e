// Sockets and workers, which can change a page or save its data without a request of the page's own.
import { wrap } from './hooks.js';

interface Channel {
  kind: 'socket' | 'worker';
  /** When the page last sent on it, and when it last received. */
  sentAt?: number;
  heardAt?: number;
  socket?: WebSocket;
}

// A development server's own socket only ever reloads the page.
const HOT_RELOAD = /vite-(?:hmr|ping)|webpack[-_]hmr|\/_next\/hmr|livereload|browser-sync|\/ng-cli-ws|sockjs-node/;

/** The addresses of their scripts. */
export const sharedWorkers = new Set<string>();
const channels = new Map<EventTarget, Channel>();

function add(target: EventTarget, channel: Channel, endsOn: string[]): void {
  channels.set(target, channel);
  target.addEventListener('message', () => {
    channel.heardAt = performance.now();
  });
  for (const type of endsOn) target.addEventListener(type, () => channels.delete(target));
}

function onConstruct<Name extends 'WebSocket' | 'EventSource' | 'Worker' | 'SharedWorker'>(
  name: Name,
  then: (instance: InstanceType<(typeof window)[Name]>, args: unknown[]) => void,
): void {
  if (!(name in window)) return;
  window[name] = new Proxy(window[name], {
    construct(original, args, newTarget) {
      const instance = Reflect.construct(original, args, newTarget);
      then(instance, args);
      return instance;
    },
  });
  window[name].prototype.constructor = window[name];
}

export function watchChannels(): void {
  onConstruct('WebSocket', (socket, args) => {
    if (!HOT_RELOAD.test(args.join())) add(socket, { kind: 'socket', socket }, ['close']);
  });
  onConstruct('EventSource', (source, args) => {
    if (!HOT_RELOAD.test(args.join())) add(source, { kind: 'socket' }, []);
    source.addEventListener('error', () => source.readyState === source.CLOSED && channels.delete(source));
  });
  onConstruct('Worker', (worker) => add(worker, { kind: 'worker' }, []));
  onConstruct('SharedWorker', ({ port }, [url]) => {
    add(port, { kind: 'worker' }, []);
    sharedWorkers.add(new URL(String(url), document.baseURI).href);
  });
  const send = (proceed: (args: unknown[]) => unknown, args: unknown[], target: EventTarget): unknown => {
    const channel = channels.get(target);
    if (channel) channel.sentAt = performance.now();
    return proceed(args);
  };
  const close = (proceed: (args: unknown[]) => unknown, args: unknown[], target: EventTarget): unknown => {
    channels.delete(target);
    return proceed(args);
  };
  wrap(WebSocket.prototype, 'send', send);
  wrap(Worker.prototype, 'postMessage', send);
  wrap(MessagePort.prototype, 'postMessage', send);
  wrap(Worker.prototype, 'terminate', close);
  wrap(EventSource.prototype, 'close', close);
}

const isSilent = ({ sentAt = 0, heardAt = -1 }: Channel): boolean => heardAt < sentAt;

export function channelState(): 'open' | 'silent' | undefined {
  return [...channels.values()].some(isSilent) ? 'silent' : channels.size > 0 ? 'open' : undefined;
}

export function workerState(since: number): 'asked' | 'unanswered' | undefined {
  const asked = [...channels.values()].filter(({ kind, sentAt = -1 }) => kind === 'worker' && sentAt >= since);
  return asked.some(isSilent) ? 'unanswered' : asked.length > 0 ? 'asked' : undefined;
}

export const isSending = (): boolean => [...channels.values()].some(({ socket }) => !!socket?.bufferedAmount);
