import { z } from 'zod';
import { quoted } from '../actions/shared/fields.js';
import type { LogEntry } from '../drivers/driver.js';
import { isCrash } from '../drivers/exit.js';
import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { hasCode } from '../system/errors.js';
import { decimal } from '../system/lenient.js';
import { quote } from '../tree/text.js';
import { occurrences } from '../tree/visible-text.js';
import { claimResult } from './shared/claim.js';
import { type AssertionContext, defineAssertion, failed, inconclusive, PASSED, pollApp } from './shared/definition.js';
import { EVENTUALLY_HELPER, FOLD_HELPER, LATE_SYMPTOM_S, pattern, symptom } from './shared/playwright.js';

const LATE_ERROR_MS = 3000;
const MIN_IDLE_TIMEOUT_MS = 1000;

const ERROR_LISTENERS = [
  'const errors: string[] = [];',
  "page.context().on('weberror', (event) => errors.push([event.error().name, event.error().message].join(': ')));",
  "page.context().on('console', (message) => /^(error|assert)$/.test(message.type()) && !message.text().startsWith('Failed to load resource') && errors.push(message.text()));",
  "page.context().on('response', (answer) => answer.status() >= 400 && !answer.url().endsWith('/favicon.ico') && errors.push([answer.status(), answer.request().method(), answer.url()].join(' ')));",
  "page.context().on('requestfailed', (request) => request.failure()?.errorText !== 'net::ERR_ABORTED' && errors.push([request.failure()?.errorText, request.method(), request.url()].join(' ')));",
];

const matching = (entries: LogEntry[], message: string | undefined): LogEntry[] =>
  entries.filter(({ text, isError }) => (message ? occurrences([text], message) > 0 : isError));

export const noErrors = defineAssertion({
  about: 'Since the start, the app [logged](#logged-errors) no error (`true`), or none with this text.',
  needs: 'logs',
  short: 'message',
  fields: { message: z.union([z.literal(true), phrase]).optional(), within: decimal(0, 600).optional() },
  fromFields({ message, within }): { message?: string; within?: number } {
    if (/^false$/i.test(String(message))) throw new Malformed('takes true, or the text of an error');
    return { message: /^true$/i.test(String(message)) ? undefined : (message as string | undefined), within };
  },
  words: ({ message }) => (message ? quoted(message) : ''),
  sentence: ({ message }) => `No error ${message ? `with ${quoted(message)} ` : ''}is logged`,
  failsOnSight: true,
  read({ message }, { errors }) {
    const count = matching(errors, message).length;
    return { holds: count === 0, count, value: [] };
  },
  async evaluate({ message, within }, context) {
    const { driver, deadline, claim } = context;
    if (claim?.counts?.[0]) return claimResult(claim, { fails: true, failedBefore: true, isCaused: false });
    const find = async (): Promise<LogEntry | undefined> => {
      await driver.refreshLogs?.(deadline);
      // The newest is the likeliest to be the steps' doing.
      return matching(driver.logs?.().sinceRestart.entries ?? [], message).at(-1);
    };
    const timeoutMs = Math.min(claim?.quick ? 300 : Infinity, within === undefined ? LATE_ERROR_MS : within * 1000);
    const doubt = (await pollApp(context, timeoutMs, find)) ? undefined : await doubtOf(context, timeoutMs);
    const [logged, logs] = [await find(), driver.logs?.()];
    const who = driver.supports.urls ? 'The page' : 'The app';
    if (logged) return failed(`${who} logged ${quote(logged.text)}.`);
    deadline.signal.throwIfAborted();
    if (!logs || logs.gap) return inconclusive(logs?.gap ?? `${who} has no log.`);
    if (message && logs.sinceRestart.dropped) return inconclusive(`${who} logged too many errors to keep.`);
    return doubt ? inconclusive(`${message ? 'It was not' : 'No error was'} logged, but ${doubt}.`) : PASSED;
  },
  playwright: ({ message, within }) => ({
    setup: ERROR_LISTENERS,
    reset: ['errors.length = 0;'],
    helpers: [FOLD_HELPER, EVENTUALLY_HELPER],
    lines: [
      `const logged = () => errors${message === undefined ? '' : `.filter((text) => ${pattern(message)}.test(folded(text)))`};`,
      `await eventually(${within ?? LATE_SYMPTOM_S}, async () => logged().length > 0);`,
      `expect(logged(), ${symptom(`the page logs ${message === undefined ? 'an error' : `“${message}”`}`)}).toEqual([]);`,
    ],
  }),
});

/** Why an error may still come, or may have had no chance to. */
async function doubtOf({ driver, deadline, claim }: AssertionContext, timeoutMs: number): Promise<string | undefined> {
  const { redirectedTo } = driver.navigation?.() ?? {};
  // A finding is about one page. A scenario is about wherever it has got to.
  if (redirectedTo && claim && !claim.isConfirmed) return `the page redirected to ${redirectedTo}`;
  try {
    return await driver.waitForIdle(deadline, claim?.quick ? timeoutMs : Math.max(timeoutMs, MIN_IDLE_TIMEOUT_MS));
  } catch (error) {
    // The log of an app that has quit is complete.
    if (hasCode(error, 'app_exited') && driver.supports.process && !isCrash(error)) return undefined;
    throw error;
  }
}
