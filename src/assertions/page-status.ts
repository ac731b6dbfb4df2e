import { whole } from '../system/lenient.js';
import { defineAssertion, inconclusive } from './shared/definition.js';
import { NAVIGATION_HELPER, symptom } from './shared/playwright.js';

export const pageStatus = defineAssertion({
  about: 'The page does not answer with this HTTP status.',
  isInternal: true,
  needs: 'urls',
  fields: { is_not: whole(100, 599) },
  words: ({ is_not }) => `is not ${is_not}`,
  sentence: ({ is_not }) => `The page does not answer HTTP ${is_not}`,
  failsOnSight: true,
  evaluate({ is_not }, { driver }) {
    const { status, redirectedTo } = driver.navigation?.() ?? {};
    // A sign-in page answers 200 whatever was asked for.
    if (redirectedTo)
      return { ...inconclusive(`The page redirected to ${redirectedTo}, which answered HTTP ${status}.`), status };
    return { outcome: status === is_not ? 'failed' : 'passed', message: `It answered HTTP ${status}.`, status };
  },
  playwright: ({ is_not }) => ({
    lines: [
      "expect(wasRedirected(page), 'The page redirected.').toBe(false);",
      `expect(await statusOf(page), ${symptom(`the page answers HTTP ${is_not}`)}).not.toBe(${is_not});`,
      "expect(await statusOf(page), 'The server answered with another error.').toBeLessThan(500);",
    ],
    needsNoGuard: true,
    helpers: [NAVIGATION_HELPER],
  }),
});
