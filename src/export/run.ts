// Runs an exported test once.
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { SYMPTOM_KEYWORD } from '../assertions/shared/playwright.js';
import { type Check, warningsOf } from '../ledger/receipts.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode } from '../system/errors.js';
import { inPackage } from '../system/paths.js';
import { clip, tidy } from '../tree/text.js';
import { STEPS_DONE } from './playwright/test-file.js';

export interface TestRun {
  outcome: 'fails_on_symptom' | 'passes' | 'errored';
  detail: string;
}

type RunNode = (
  args: string[],
  options: { env: Record<string, string>; cwd?: string },
) => Promise<{ stdout: string; stderr: string; exitCode?: number }>;

// Playwright Test has no option for a CDP endpoint. Its errors would quote the endpoint, which may hold a token.
const ATTACHED_TEST = `import { test as base } from '@playwright/test';
export { devices, expect } from '@playwright/test';
const endpoint = process.env.ARGUS_BROWSER_ENDPOINT;
export const test = base.extend({
  browser: [async ({ playwright: { chromium } }, use) => {
    const browser = await chromium.connectOverCDP(endpoint, { timeout: 10_000 })
      .catch(() => chromium.connect(endpoint, { timeout: 10_000 }))
      .catch(() => Promise.reject(new Error('The browser at --browser-endpoint could not be reached.')));
    await use(browser);
    await browser.close();
  }, { scope: 'worker' }],
});
`;

const PASSES: TestRun = { outcome: 'passes', detail: 'The symptom did not show.' };
const failing = (isSymptom: boolean, message: string): TestRun => ({
  outcome: isSymptom ? 'fails_on_symptom' : 'errored',
  detail: clip(message, 500),
});

/** Lends a temporary folder, and a way to run Node that ends with the deadline. Secrets go in the environment, never in an argument. */
async function inScratch(
  deadline: Deadline,
  work: (folder: string, node: RunNode) => Promise<TestRun>,
): Promise<TestRun> {
  const folder = mkdtempSync(join(tmpdir(), 'argus-export-'));
  try {
    return await work(folder, async (args, options) => {
      const result = await execa(process.execPath, args, {
        ...options,
        reject: false,
        stdin: 'ignore',
        cancelSignal: deadline.signal,
        killSignal: 'SIGINT',
      });
      deadline.signal.throwIfAborted();
      return result;
    });
  } catch (error) {
    if (hasCode(error, 'timeout')) return failing(false, 'It did not finish within the time of one call.');
    throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** With the Playwright Test that Argus carries, away from the person's project, whose own configuration and modules would apply. */
export function runPlaywrightTest(
  path: string,
  use: object,
  inputs: Record<string, string>,
  deadline: Deadline,
  browserEndpoint?: string,
): Promise<TestRun> {
  return inScratch(deadline, async (folder, node) => {
    const library = dirname(createRequire(import.meta.url).resolve('@playwright/test/package.json'));
    writeFileSync(join(folder, 'playwright.config.cjs'), `module.exports = ${JSON.stringify({ use })};`);
    const source = readFileSync(path, 'utf8');
    writeFileSync(join(folder, 'attached.ts'), ATTACHED_TEST);
    writeFileSync(
      join(folder, 'exported.spec.ts'),
      browserEndpoint ? source.replace(/^(import .*) from '@playwright\/test';$/m, "$1 from './attached';") : source,
    );
    symlinkSync(dirname(dirname(library)), join(folder, 'node_modules'));
    const env = { ...inputs, ARGUS_BROWSER_ENDPOINT: browserEndpoint ?? '', PWTEST_CACHE_DIR: join(folder, 'cache') };
    const { stdout, stderr } = await node([join(library, 'cli.js'), 'test', '--reporter=json'], {
      cwd: folder,
      env,
    });
    const { suites = [], errors = [] } = stdout.startsWith('{') ? JSON.parse(stdout) : {};
    const test: PlaywrightResult | undefined = suites[0]?.specs[0]?.tests[0]?.results[0];
    return test ? outcomeOfTest(test) : failing(false, tidy(stripVTControlCharacters(errors[0]?.message ?? stderr)));
  });
}

/** One test in Playwright's JSON report. */
interface PlaywrightResult {
  status: string;
  annotations?: { type: string }[];
  error?: { message?: string };
}

export function outcomeOfTest({ status, annotations = [], error }: PlaywrightResult): TestRun {
  if (status === 'passed') return PASSES;
  const message = tidy(stripVTControlCharacters(error?.message ?? status));
  const hasDoneSteps = annotations.some(({ type }) => type === STEPS_DONE);
  return failing(hasDoneSteps && message.startsWith(`Error: ${SYMPTOM_KEYWORD}`), message);
}

/** With `argus run` in a process of its own. `env` has its settings and secrets. */
export function runScenario(
  path: string,
  check: Check,
  env: Record<string, string>,
  deadline: Deadline,
): Promise<TestRun> {
  return inScratch(deadline, async (folder, node) => {
    const { stderr } = await node([inPackage('dist/cli/argus.js'), 'run', '--output-dir', folder, path], { env });
    const result = readdirSync(folder).find((name) => /^scenarios_.*\.json$/.test(name));
    if (!result) return failing(false, tidy(stderr));
    const { parse } = await import('yaml');
    const { length } = parse(readFileSync(path, 'utf8')).steps;
    const [scenario] = JSON.parse(readFileSync(join(folder, result), 'utf8')).scenarios;
    return outcomeOfScenario(scenario, check, length - check.should.length);
  });
}

/** One scenario in the JSON report of `argus run`. */
interface ScenarioResult {
  outcome: string;
  code?: string;
  message?: string;
  steps: unknown[];
  view?: { status?: number; asksToSignIn: boolean };
}

/** `firstShould` is the index of the file's first assertion of the correct behaviour. */
export function outcomeOfScenario(result: ScenarioResult, check: Check, firstShould: number): TestRun {
  const { outcome, code, message = '', steps, view } = result;
  if (outcome === 'passed') return PASSES;
  if (outcome !== 'failed') return failing(false, message);
  // A crash or a hang shows at whichever step meets it.
  const isAwaited = check.should.some(
    ({ assertion }) =>
      assertion.kind === 'still_running' &&
      ((assertion.type !== 'hang' && code === 'app_exited') ||
        (assertion.type !== 'crash' && code === 'app_not_responding')),
  );
  const step = check.should[steps.length - 1 - firstShould];
  // An assertion that could look fails without an error's code.
  if (isAwaited || !step || code) return failing(isAwaited, message);
  const { status = 0, asksToSignIn } = view ?? {};
  if (step.recorded && status >= 400 && status !== step.recorded.status)
    return failing(false, `The page answered HTTP ${status}. ${message}`);
  if (step.recorded && asksToSignIn && !warningsOf(check, step).some(({ kind }) => kind === 'sign_in'))
    return failing(false, `The app asks to sign in. ${message}`);
  return failing(true, message);
}
