import { z } from 'zod';
import { quoted } from '../actions/shared/fields.js';
import type { LoggedRequest } from '../drivers/driver.js';
import { phrase } from '../steps/syntax.js';
import { whole } from '../system/lenient.js';
import { clip, escapeForPattern, quote } from '../tree/text.js';
import { defineAssertion, failed, inconclusive, passed, type Result, within } from './shared/definition.js';
import { expectSoon } from './shared/playwright.js';

type Wanted = { url: string; method?: string; status: number };

const MIN_IDLE_TIMEOUT_MS = 1000;

/** Any part of an address, but not part of a word or number: "/items/1" is not in "/items/12". */
function urlPattern(url: string): RegExp {
  const parts = url.split(/\*+/).filter(Boolean).map(escapeForPattern);
  return new RegExp(`${/^\w/.test(url) ? '(?<!\\w)' : ''}${parts.join('.*')}${/\w$/.test(url) ? '(?!\\w)' : ''}`);
}

/** The browser encodes what a person would write as it is. */
function decoded(url: string): string {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

function newestMatch(requests: LoggedRequest[], { url, method }: Wanted): LoggedRequest | undefined {
  const pattern = urlPattern(url);
  return requests.findLast(
    (request) =>
      (method ? request.method === method : request.method !== 'OPTIONS') &&
      (pattern.test(request.url) || pattern.test(decoded(request.url))),
  );
}

const requestWords = ({ method, url }: Wanted): string => `${method ? `${method} ` : ''}${quoted(url)}`;

function resultOf({ method, url, status, failure, isMocked, isBlocked }: LoggedRequest, wanted: Wanted): Result {
  const request = `${method} ${quote(clip(url, 300))}`;
  if (isBlocked) return inconclusive(`${request} is outside ARGUS_ALLOWED_ORIGINS.`);
  if (status === undefined && !failure) return inconclusive(`${request} has not been answered yet.`);
  if (status === undefined && failure === 'net::ERR_ABORTED') return inconclusive(`${request} was cancelled.`);
  const message = `${request} ${status ? `answered HTTP ${status}` : `failed with ${failure}`}${isMocked ? ', from a mock' : ''}.`;
  // A refusal, such as 409, may be due to what an earlier attempt stored.
  const fingerprint = status && status >= 400 && status < 500 ? String(status) : '';
  return { ...(status === wanted.status ? passed : failed)(message), status, fingerprint };
}

export const response = defineAssertion({
  about:
    'The newest request since the start whose address contains `url` got this status. In `url`, `*` stands for any text.',
  needs: 'urls',
  fields: {
    url: phrase,
    method: z
      .string()
      .regex(/^[A-Za-z]{1,20}$/, 'must be an HTTP method, such as POST')
      .optional(),
    status: whole(100, 599),
    within,
  },
  fromFields: ({ method, ...fields }): Wanted & { within: number } => ({ ...fields, method: method?.toUpperCase() }),
  words: (wanted) => `to ${requestWords(wanted)} is ${wanted.status}`,
  sentence: (wanted) => `The request ${requestWords(wanted)} answers HTTP ${wanted.status}`,
  subjects: ({ url }) => [url],
  async evaluate(wanted, { driver, deadline, claim }) {
    const timeoutMs = wanted.within * 1000;
    const log = (): { entries: LoggedRequest[]; hasDropped: boolean } =>
      driver.requests?.() ?? { entries: [], hasDropped: false };
    // The last action's request may not have been sent yet, and an older one must not answer for it.
    const wasBusy = await driver.waitForIdle(deadline, Math.max(timeoutMs, MIN_IDLE_TIMEOUT_MS));
    await deadline.poll(
      wasBusy ? 0 : timeoutMs,
      50,
      async () => newestMatch(log().entries, wanted)?.status === wanted.status || undefined,
    );
    const { entries, hasDropped } = log();
    const newest = newestMatch(entries, wanted);
    if (newest) return resultOf(newest, wanted);
    const none = `No request matches ${requestWords(wanted)}`;
    if (hasDropped) return inconclusive(`${none}, but the oldest requests were not kept.`);
    if (wasBusy) return inconclusive(`${none}, but ${wasBusy}.`);
    if (claim && !claim.isConfirmed)
      return inconclusive(`${none}. Check the url, or end the steps with an assertion that confirms the view.`);
    return failed(`${none}.`);
  },
  playwright({ url, method, status, within }) {
    const isMethod = method ? `=== ${JSON.stringify(method)}` : "!== 'OPTIONS'";
    const newest = `newestStatus(page, new RegExp(${JSON.stringify(urlPattern(url).source)}), (method) => method ${isMethod})`;
    return {
      setup: ['watchRequests(page);'],
      helpers: [REQUEST_HELPERS],
      lines: [expectSoon(newest, status, `“${url}” does not answer HTTP ${status}`, within)],
    };
  },
});

const REQUEST_HELPERS = `const requestLogs = new WeakMap<object, { method: string; url: string; status?: number }[]>();

function watchRequests(page: Page): void {
  const context = page.context();
  if (requestLogs.has(context)) return;
  const entries = new WeakMap<object, { status?: number }>();
  requestLogs.set(context, []);
  context.on('request', (request) => {
    const entry = { method: request.method(), url: request.url(), status: undefined };
    entries.set(request, entry);
    requestLogs.get(context)?.push(entry);
  });
  context.on('response', (answer) => Object.assign(entries.get(answer.request()) ?? {}, { status: answer.status() }));
}

/** The status of the newest matching request. It waits first, so that an older one does not answer for the last step's. */
async function newestStatus(page: Page, url: RegExp, isMethod: (method: string) => boolean): Promise<number | undefined> {
  await page.waitForTimeout(500);
  const decoded = (text: string): string => { try { return decodeURI(text); } catch { return text; } };
  const matches = requestLogs.get(page.context())?.filter((entry) => isMethod(entry.method) && (url.test(entry.url) || url.test(decoded(entry.url))));
  return matches?.at(-1)?.status;
}
`;
