import { quoted } from '../actions/shared/fields.js';
import { phrase } from '../steps/syntax.js';
import { quote } from '../tree/text.js';
import { occurrences } from '../tree/visible-text.js';
import { claimResult } from './shared/claim.js';
import { defineAssertion, failed, inconclusive, PASSED } from './shared/definition.js';
import { FOLD_HELPER, pattern, symptom } from './shared/playwright.js';

const LATE_ERROR_MS = 3000;

const ERROR_LISTENERS = [
  'const errors: string[] = [];',
  "page.context().on('weberror', (event) => errors.push([event.error().name, event.error().message].join(': ')));",
  "page.context().on('console', (message) => /^(error|assert)$/.test(message.type()) && !message.text().startsWith('Failed to load resource') && errors.push(message.text()));",
  "page.context().on('response', (answer) => answer.status() >= 400 && !answer.url().endsWith('/favicon.ico') && errors.push([answer.status(), answer.request().method(), answer.url()].join(' ')));",
  "page.context().on('requestfailed', (request) => request.failure()?.errorText !== 'net::ERR_ABORTED' && errors.push([request.failure()?.errorText, request.method(), request.url()].join(' ')));",
];

export const noErrors = defineAssertion({
  about: 'Since the last restart, no exception, console error or failed request had this text.',
  isInternal: true,
  needs: 'urls',
  short: 'message',
  fields: { message: phrase },
  words: ({ message }) => quoted(message),
  sentence: ({ message }) => `No error with ${quoted(message)} is logged`,
  failsOnSight: true,
  read({ message }, { errors }) {
    const count = occurrences(errors, message);
    return { holds: count === 0, count, value: [] };
  },
  async evaluate({ message }, { driver, deadline, claim }) {
    if (claim?.counts?.[0]) return claimResult(claim, { fails: true, failedBefore: true, isCaused: false });
    const log = driver.logs?.().sinceRestart;
    const find = async (): Promise<string | undefined> => log?.entries.find((text) => occurrences([text], message) > 0);
    const timeoutMs = claim?.quick ? 300 : LATE_ERROR_MS;
    let doubt: string | undefined;
    if (!(await deadline.poll(timeoutMs, 50, find))) {
      const { redirectedTo } = driver.navigation?.() ?? {};
      doubt = redirectedTo ? `the page redirected to ${redirectedTo}` : await driver.waitForIdle(deadline, timeoutMs);
    }
    const logged = await find();
    if (logged) return failed(`The page logged ${quote(logged)}.`);
    if (log?.dropped) return inconclusive('The page logged too many errors to keep.');
    return doubt ? inconclusive(`It was not logged, but ${doubt}.`) : PASSED;
  },
  playwright: ({ message }) => ({
    setup: ERROR_LISTENERS,
    helpers: [FOLD_HELPER],
    lines: [
      `await page.waitForTimeout(${LATE_ERROR_MS});`,
      `expect(errors.filter((text) => ${pattern(message)}.test(folded(text))), ${symptom(`the page logs “${message}”`)}).toEqual([]);`,
    ],
  }),
});
