import { z } from 'zod';
import { rejectedAs } from '../../drivers/web/failures.js';
import type { NetworkEntry } from '../../drivers/web/logs/network.js';
import { withoutBodyCredentials, withoutHeaderCredentials } from '../../secrets/redaction.js';
import { ArgusError } from '../../system/errors.js';
import { clip, plural, quote } from '../../tree/text.js';
import { cappedWaitMs, text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { listView } from '../views.js';
import { advanced, readTool } from './shapes.js';

const MAX_BODY_SHOWN_LENGTH = 3000;
const reading = { ...readTool, ...advanced, reach: 'record' } as const;
const changing = { ...readTool, ...advanced, effect: 'destructive', world: 'closed' } as const;
const method = z.string().trim().max(20).default('');
const pattern = text(2000).describe('A glob, such as **/api/items.');

const matches =
  (part: string, wanted: string) =>
  ({ url, method }: NetworkEntry): boolean =>
    url.includes(part) && (!wanted || method === wanted.toUpperCase());

function summarize({ number, method, url, type, status, failure, durationMs, isMocked }: NetworkEntry): string {
  const facts = [type, durationMs !== undefined && `${durationMs} ms`, isMocked && 'mocked', status && failure].filter(
    Boolean,
  );
  return `#${number} ${method} ${clip(url, 300)} → ${status ?? failure ?? 'pending'} (${facts.join(', ')})`;
}

const requests = defineTool({
  ...reading,
  name: 'network_requests',
  title: 'List requests',
  description: 'Lists the requests of this session, newest first.',
  input: z.object({
    url_substring: z.string().max(2000).default(''),
    method,
    status_min: z.int().min(0).max(599).default(0),
    limit: z.int().min(1).max(1000).default(30),
  }),
  async handler({ url_substring, method, status_min, limit }, { session }) {
    const { log } = session.driver.browsing.network;
    const found = log.entries
      .filter(matches(url_substring, method))
      .filter(({ status = 0 }) => status >= status_min)
      .reverse();
    const heading = `${plural(found.length, 'request')}${found.length > limit ? `, showing the newest ${limit}` : ''}.`;
    return listView([heading, ...log.loss], found.slice(0, limit).map(summarize), 'requests', 'Narrow the filter.');
  },
});

const request = defineTool({
  ...reading,
  name: 'network_request',
  title: 'Show a request',
  description: 'The headers and bodies of the newest matching request. Credentials are hidden.',
  input: z.object({ url_substring: text(2000), method }),
  async handler({ url_substring, method }, { session, deadline }) {
    const { network, settings } = session.driver.browsing;
    const exchange = network.log.entries.findLast(matches(url_substring, method));
    if (!exchange)
      throw new ArgusError(
        'no_match',
        [`No request matches ${quote(url_substring)}.`, ...network.log.loss].join(' '),
        'See network_requests.',
      );
    const headers = (given: Record<string, string> = {}): Record<string, string> =>
      Object.fromEntries(
        Object.entries(settings.allowSensitiveReads ? given : withoutHeaderCredentials(given))
          .slice(0, 30)
          .map(([name, value]) => [name, clip(value, 150)]),
      );
    const body = (given: string): string =>
      clip(settings.allowSensitiveReads ? given : withoutBodyCredentials(given), MAX_BODY_SHOWN_LENGTH);
    const answer = (await deadline.waitUpTo(2000, Promise.resolve(exchange.responseBody))) ?? {
      missing: 'Bodies are kept only for pages and data requests that have finished.',
    };
    const data = {
      request_headers: headers(exchange.requestHeaders),
      request_body: exchange.requestBody && body(exchange.requestBody),
      response_headers: headers(exchange.responseHeaders),
      ...('text' in answer
        ? { response_bytes: answer.bytes, response_body: body(answer.text) }
        : { response_body_missing: answer.missing }),
    };
    const listing = Object.entries(data).flatMap(([name, value]) =>
      value === undefined ? [] : [`${name}: ${JSON.stringify(value)}`],
    );
    return { message: summarize(exchange), listing, data: { status: exchange.status, ...data } };
  },
});

const waitForRequest = defineTool({
  ...readTool,
  ...advanced,
  name: 'wait_for_request',
  title: 'Wait for a request',
  description: 'Waits for a response. Requests made since the last action began count, even if already finished.',
  input: z.object({ url_substring: text(2000), method, timeout_s: z.number().min(0).max(3600).default(10) }),
  async handler({ url_substring, method, timeout_s }, { session, deadline }) {
    const { network } = session.driver.browsing;
    const timeoutMs = cappedWaitMs(timeout_s, deadline);
    const recent = (): NetworkEntry[] =>
      network.log.entries
        .filter(({ number }) => number > network.beforeLastAction)
        .filter(matches(url_substring, method));
    const found = await deadline.poll(timeoutMs, 20, async () =>
      recent().findLast(({ status, failure }) => status ?? failure),
    );
    if (found) return { message: summarize(found), data: { status: found.status ?? null } };
    throw new ArgusError(
      'timeout',
      `No request matching ${quote(url_substring)} was ${recent().length > 0 ? 'answered' : 'made'} within ${Math.round(timeoutMs)} ms.`,
      'See network_requests.',
    );
  },
});

const mock = defineTool({
  ...changing,
  effect: 'additive',
  world: 'open',
  name: 'network_mock',
  title: 'Mock a response',
  description: 'Answers matching requests instead of the server, to test how the app handles errors or odd data.',
  input: z.object({
    url_pattern: pattern,
    status: z.int().min(200).max(599).default(200),
    body: z.string().max(1_000_000).default(''),
    content_type: text(200)
      .regex(/^[ -~]+$/)
      .default('application/json'),
  }),
  secrets: ['body'],
  async handler({ url_pattern, status, body, content_type: contentType }, { session }) {
    const { browsing } = session.driver;
    browsing.mocks.set(url_pattern, { status, body, contentType });
    await browsing.applyMocks().catch(async (error: unknown) => {
      browsing.mocks.delete(url_pattern);
      await browsing.applyMocks();
      rejectedAs('Correct the pattern.')(error);
    });
    const hint = /^(?:\*|\w+:)/.test(url_pattern)
      ? ''
      : ` A pattern must match the whole URL: you may mean **${url_pattern.startsWith('/') ? '' : '/'}${url_pattern}.`;
    return {
      message: `Requests to ${quote(url_pattern)} now get HTTP ${status}.${hint}`,
      data: { mocks: [...browsing.mocks.keys()] },
    };
  },
});

const unmock = defineTool({
  ...changing,
  name: 'network_unmock',
  title: 'Remove a mock',
  description: 'Removes the mock with this pattern.',
  input: z.object({ url_pattern: pattern }),
  async handler({ url_pattern }, { session }) {
    const { browsing } = session.driver;
    if (!browsing.mocks.delete(url_pattern)) {
      throw new ArgusError(
        'no_match',
        `No mock has the pattern ${quote(url_pattern)}. There are: ${[...browsing.mocks.keys()].map(quote).join(', ') || 'none'}.`,
        'Give one of them exactly.',
      );
    }
    await browsing.applyMocks();
    return { message: `Removed the mock of ${quote(url_pattern)}.`, data: { mocks: [...browsing.mocks.keys()] } };
  },
});

const clearMocks = defineTool({
  ...changing,
  name: 'network_clear_mocks',
  title: 'Remove all mocks',
  description: 'Removes every mock.',
  input: z.object({}),
  async handler(_, { session }) {
    const { browsing } = session.driver;
    const removed = browsing.mocks.size;
    browsing.mocks.clear();
    await browsing.applyMocks();
    return { message: `Removed ${plural(removed, 'mock')}.`, data: { removed } };
  },
});

const clearLog = defineTool({
  ...changing,
  name: 'network_clear_log',
  title: 'Clear the request log',
  description: 'Clears the request log.',
  input: z.object({}),
  async handler(_, { session }) {
    const { log } = session.driver.browsing.network;
    const removed = log.entries.length;
    log.clear();
    return { message: `Cleared ${plural(removed, 'request')}.`, data: { removed } };
  },
});

export const networkTools = [requests, request, waitForRequest, mock, unmock, clearMocks, clearLog];
