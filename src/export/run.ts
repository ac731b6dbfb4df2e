// Runs an exported test once.
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import type { Assertion } from '../assertions/index.js';
import { SYMPTOM_KEYWORD } from '../assertions/shared/playwright.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode } from '../system/errors.js';
import { inPackage } from '../system/paths.js';
import { clip, tidy } from '../tree/text.js';

export interface TestRun {
  outcome: 'fails_on_symptom' | 'passes' | 'errored' | 'incomplete';
  detail: string;
}

type RunNode = (
  args: string[],
  options: { env: Record<string, string>; cwd?: string },
) => Promise<{ stdout: string; stderr: string; exitCode?: number }>;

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
): Promise<TestRun> {
  return inScratch(deadline, async (folder, node) => {
    const library = dirname(createRequire(import.meta.url).resolve('@playwright/test/package.json'));
    writeFileSync(join(folder, 'playwright.config.cjs'), `module.exports = ${JSON.stringify({ use })};`);
    copyFileSync(path, join(folder, 'exported.spec.ts'));
    symlinkSync(dirname(dirname(library)), join(folder, 'node_modules'));
    const env = { ...inputs, PWTEST_CACHE_DIR: join(folder, 'cache') };
    const { stdout, stderr, exitCode } = await node([join(library, 'cli.js'), 'test', '--reporter=json'], {
      cwd: folder,
      env,
    });
    if (exitCode === 0) return PASSES;
    const { suites = [], errors = [] } = stdout.startsWith('{') ? JSON.parse(stdout) : {};
    const message = tidy(
      stripVTControlCharacters((suites[0]?.specs[0]?.tests[0]?.results[0]?.error ?? errors[0])?.message ?? stderr),
    );
    return failing(message.startsWith(`Error: ${SYMPTOM_KEYWORD}`), message);
  });
}

/** With `argus run` in a process of its own. `env` has its settings and secrets. */
export function runScenario(
  path: string,
  assertion: Assertion,
  env: Record<string, string>,
  deadline: Deadline,
): Promise<TestRun> {
  return inScratch(deadline, async (folder, node) => {
    const { stderr } = await node([inPackage('dist/cli/argus.js'), 'run', '--output-dir', folder, path], { env });
    const result = readdirSync(folder).find((name) => /^scenarios_.*\.json$/.test(name));
    if (!result) return failing(false, tidy(stderr));
    const [{ outcome, code, message }] = JSON.parse(readFileSync(join(folder, result), 'utf8')).scenarios;
    // The file's one assertion is the only thing that fails without an error's code.
    const type = assertion.kind === 'still_running' ? assertion.type : undefined;
    const wanted = type && { crash: 'app_exited', hang: 'app_not_responding' }[type];
    return outcome === 'passed' ? PASSES : failing(outcome === 'failed' && code === wanted, message);
  });
}
