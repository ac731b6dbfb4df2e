import type { BrowserContext, Request } from 'playwright-core';
import { withoutQueryTokens } from '../../../secrets/redaction.js';
import { clip } from '../../../tree/text.js';
import { BoundedLog } from '../../bounded-log.js';
import type { LoggedRequest } from '../../driver.js';
import { isAllowed } from '../access.js';
import { READING_METHODS } from '../methods.js';
import type { WebSettings } from '../settings.js';

export interface NetworkEntry {
  number: number;
  method: string;
  url: string;
  type: string;
  from: 'page' | 'worker' | 'both';
  /** Undefined until it is answered. */
  status?: number;
  failure?: string;
  durationMs?: number;
  isMocked?: boolean;
  isMainDocument: boolean;
  requestHeaders: Record<string, string>;
  responseHeaders?: Record<string, string>;
  requestBody?: string;
  /** The start of the body, or why there is none. */
  responseBody?: Promise<{ text: string; bytes: number } | { missing: string }>;
}

const TEXTUAL = /^text\/(?!event-stream)|json|xml|javascript|urlencoded|graphql/;
const WITH_DATA = ['fetch', 'xhr', 'document'];

function isMainDocument(request: Request): boolean {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame();
  } catch {
    // The first request of a new tab comes before its frame.
    return true;
  }
}

export class NetworkLog {
  readonly log: BoundedLog<NetworkEntry>;
  private readonly exchanges = new WeakMap<Request, NetworkEntry>();
  /** The number of the newest request. */
  newest = 0;
  beforeLastAction = 0;
  beforeRestart = 0;
  /** How many requests may have changed something on a server. */
  writes = 0;

  constructor(private readonly settings: WebSettings) {
    this.log = new BoundedLog(settings.maxRequests);
  }

  watch(context: BrowserContext): void {
    context.on('request', (request) => {
      // A service worker that passes on the page's request makes one of its own. Either may be reported first.
      const from = request.serviceWorker() ? 'worker' : 'page';
      const isTwin = (other: NetworkEntry): boolean =>
        other.from !== from &&
        other.from !== 'both' &&
        other.method === request.method() &&
        other.url === request.url() &&
        other.durationMs === undefined &&
        !other.failure;
      const twin = context.serviceWorkers().length > 0 && this.log.entries.findLast(isTwin);
      if (twin) return void this.exchanges.set(request, Object.assign(twin, { from: 'both' }));
      const exchange: NetworkEntry = {
        from,
        number: ++this.newest,
        method: request.method(),
        url: request.url(),
        type: request.resourceType(),
        isMainDocument: isMainDocument(request),
        requestHeaders: request.headers(),
        requestBody: request.postDataBuffer()?.toString('utf8', 0, this.settings.maxBodyKept),
      };
      this.exchanges.set(request, exchange);
      this.log.add(exchange);
      if (!READING_METHODS.includes(exchange.method)) this.writes++;
    });
    context.on('response', (response) =>
      this.update(response.request(), { status: response.status(), responseHeaders: response.headers() }),
    );
    context.on('requestfailed', (request) => this.update(request, { failure: request.failure()?.errorText }));
    context.on('requestfinished', (request) => {
      // The browser discards bodies on navigation, so document and data responses are read immediately.
      const responseBody = WITH_DATA.includes(request.resourceType()) ? this.bodyOf(request) : undefined;
      this.update(request, { durationMs: Math.max(0, Math.round(request.timing().responseEnd)), responseBody });
    });
  }

  sinceRestart(): { entries: LoggedRequest[]; hasDropped: boolean } {
    const entries = this.log.entries
      .filter(({ number }) => number > this.beforeRestart)
      .map((entry) => ({ ...entry, isBlocked: !entry.isMocked && !isAllowed(entry.url, this.settings) }));
    return { entries, hasDropped: entries.length < this.newest - this.beforeRestart };
  }

  /** The requests for data or documents since the last action began, as lines. */
  causedByLastAction(): string[] {
    return this.log.entries
      .filter(({ number, type }) => number > this.beforeLastAction && WITH_DATA.includes(type))
      .map(
        ({ method, url, status, failure }) =>
          `${method} ${clip(withoutQueryTokens(url), 200)} → ${status ?? failure ?? 'pending'}`,
      );
  }

  update(request: Request, facts: Partial<NetworkEntry>): void {
    Object.assign(this.exchanges.get(request) ?? {}, facts);
  }

  private async bodyOf(request: Request): NonNullable<NetworkEntry['responseBody']> {
    const { maxBodyRead, maxBodyKept, readUnknownLength } = this.settings;
    const { 'content-type': type = 'text/plain', 'content-length': length } =
      this.exchanges.get(request)?.responseHeaders ?? {};
    if (!TEXTUAL.test(type)) return { missing: 'It is not text.' };
    if (!length && !readUnknownLength) return { missing: 'Its length was not declared.' };
    try {
      const bytes = length ? Number(length) : (await request.sizes()).responseBodySize;
      if (bytes > maxBodyRead)
        return { missing: `It has ${bytes} bytes, which is over ARGUS_MAX_RESPONSE_READ_BYTES.` };
      const body = (await (await request.response())?.body()) ?? Buffer.alloc(0);
      return { text: body.toString('utf8', 0, maxBodyKept), bytes: body.length };
    } catch {
      return { missing: 'The browser no longer has it.' };
    }
  }
}
