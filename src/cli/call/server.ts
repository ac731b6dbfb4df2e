// The background process of one `argus call` session.
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { toArgusError } from '../../system/errors.js';
import { limitHeap } from '../../system/memory.js';
import type { Pipeline } from '../../tools/pipeline.js';
import { hasDesktopTools } from '../../tools/profiles.js';
import { closeAndExit, openPipeline, requireIsolation } from '../server-lifecycle.js';
import type { Settings } from '../settings.js';
import { type Reply, type Request, receive, type Start, send } from './connection.js';
import { spellingsOf } from './given-settings.js';

const CHECK_MS = 500;

class CallServer {
  private readonly listener = createServer((socket) => void this.answer(socket));
  private openCalls = 0;
  private idleSince = performance.now();
  private isEnding = false;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly settings: Settings,
  ) {}

  async listen(path: string): Promise<void> {
    await once(this.listener.listen(path), 'listening');
    chmodSync(path, 0o600);
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => this.end());
    setInterval(() => {
      const isIdle = performance.now() - this.idleSince > this.settings.idleTimeoutS * 1000;
      // Without its socket, no call can reach it.
      if (this.openCalls === 0 && (isIdle || !existsSync(path))) this.end();
    }, CHECK_MS);
  }

  private async answer(socket: Socket): Promise<void> {
    const gone = new AbortController();
    socket.on('error', () => {}).on('close', () => gone.abort());
    this.openCalls++;
    const request = await receive<Request>(socket);
    if (request?.kind === 'stop') return this.end(socket);
    if (request?.kind === 'call') await send(socket, await this.call(request, gone.signal));
    socket.end();
    this.openCalls--;
    this.idleSince = performance.now();
  }

  private async call(
    { tool, args, settings, parents }: Request & { kind: 'call' },
    signal: AbortSignal,
  ): Promise<Reply> {
    const names = Object.keys(settings) as (keyof Settings)[];
    const other = names.find((name) => !isDeepStrictEqual(settings[name], this.settings[name]));
    // To ignore --desktop private or --abort-file would drop a guard that the caller relies on.
    if (other) {
      const text = `[invalid_argument] This session was started with another value of ${spellingsOf(other)}.\nEnd it with \`argus call --stop\`, or name a new one with -s.`;
      return { isError: true, isRefused: true, text };
    }
    this.pipeline.workspace.drivers.apps.addHosts(parents);
    const { isError, text, envelope } = await this.pipeline.call(tool, args, { signal });
    return { isError, text, envelope };
  }

  private end(socket?: Socket): void {
    if (this.isEnding) return;
    this.isEnding = true;
    this.listener.close();
    void closeAndExit(Promise.resolve(this.pipeline), this.settings, async ({ report, failure }) => {
      const text = failure ?? `The server has ended.${report ? ` The open session's report: ${report}` : ''}`;
      if (socket) await send(socket, { isError: !!failure, text });
    });
  }
}

const [start] = (await once(process, 'message')) as [Start];
try {
  const settings = { ...start.settings, responseMode: 'compatible', imagesAsPaths: true } as const;
  limitHeap(hasDesktopTools(settings.profile));
  if (start.isDesktopChosen) await requireIsolation(settings);
  await new CallServer(await openPipeline(settings), start.settings).listen(start.path);
  // The command may have been interrupted meanwhile.
  process.send?.({}, () => {});
} catch (error) {
  const { code, message, next } = toArgusError(error);
  process.send?.({ code, message, next }, () => process.exit(2));
}
