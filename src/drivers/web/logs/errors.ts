import type { BrowserContext } from 'playwright-core';
import { withoutLoggedCredentials } from '../../../secrets/redaction.js';
import { clip, tidy } from '../../../tree/text.js';
import type { LoggedError } from '../../driver.js';
import { isAllowed } from '../access.js';
import type { WebSettings } from '../settings.js';
import { BoundedLog } from './bounded.js';

const MAX_TEXT_LENGTH = 500;
const MAX_UNMERGED = 1000;

// The same fault with another id or time in it.
const causeOf = ({ kind, text }: Pick<LoggedError, 'kind' | 'text'>): string =>
  `${kind} ${text.replace(/\?\S*/g, '').replace(/(?<!^)\b(?:[\da-f-]{8,}|\d+)\b/gi, '#')}`;

export class ErrorLog {
  readonly log: BoundedLog<LoggedError>;
  /** Each as it was worded, for a check that has to distinguish "Order 17 failed" from "Order 42 failed". */
  readonly unmerged = new BoundedLog<string>(MAX_UNMERGED);
  /** Not yet mentioned in any result. */
  private fresh: LoggedError[] = [];

  constructor(private readonly settings: WebSettings) {
    this.log = new BoundedLog(settings.maxErrors);
  }

  watch(context: BrowserContext): void {
    context.on('weberror', (event) => {
      const { name, message, stack = '' } = event.error();
      this.add(
        'exception',
        `${name ? `${name}: ` : ''}${message}`,
        /^\s+at .*?\(?(\S+:\d+):\d+\)?$/m.exec(stack)?.[1] ?? event.page()?.url() ?? '',
      );
    });
    context.on('console', (message) => {
      // The browser's echo of a failed request, which is logged by itself.
      if (!['error', 'assert'].includes(message.type()) || message.text().startsWith('Failed to load resource')) return;
      const { url, lineNumber } = message.location();
      this.add('console', message.text(), url && `${url}:${lineNumber + 1}`);
    });
    context.on('response', (response) => {
      const request = { method: response.request().method(), url: response.url(), status: response.status() };
      if (request.status >= 400 && !request.url.endsWith('/favicon.ico'))
        this.add('http', `${request.status} ${request.method} ${request.url}`, '', request);
    });
    context.on('requestfailed', (failed) => {
      const [cause, request] = [failed.failure()?.errorText ?? '', { method: failed.method(), url: failed.url() }];
      if (!isAllowed(request.url, this.settings))
        this.add('blocked', `${request.url} is outside ARGUS_ALLOWED_ORIGINS`, '');
      // Leaving a page cancels its requests.
      else if (cause !== 'net::ERR_ABORTED')
        this.add('network', `${cause} ${request.method} ${request.url}`, '', request);
    });
  }

  takeFresh(): LoggedError[] {
    return this.fresh.splice(0);
  }

  private add(kind: LoggedError['kind'], whole: string, source: string, request?: LoggedError['request']): void {
    const start = tidy(whole.slice(0, MAX_TEXT_LENGTH * 2));
    const isLogged = (kind === 'console' || kind === 'exception') && !this.settings.allowSensitiveReads;
    const error = {
      kind,
      text: clip(isLogged ? withoutLoggedCredentials(start) : start, MAX_TEXT_LENGTH),
      source: clip(source, 200),
      request,
      count: 1,
    };
    if (kind !== 'blocked') this.unmerged.add(error.text);
    const cause = causeOf(error);
    const known = this.log.entries.find((other) => causeOf(other) === cause);
    if (known) known.count++;
    else this.log.add(error);
    if (!known && this.fresh.length < this.settings.maxErrors) this.fresh.push(error);
  }
}
