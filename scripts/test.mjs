// Every check, then one line with the totals.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isInstalled, succeeds, succeedsMeanwhile } from './lib/run.mjs';

const swift = (...args) => ['scripts/with-swift', 'swift', ...args];
const CHECKS = {
  types: ['tsc'],
  'types of the page script': ['tsc', '--project', 'src/drivers/web/page-script'],
  'types of the monitor page': ['tsc', '--project', 'src/monitor-page'],
  'lint and format': ['biome', 'ci', '--error-on-warnings', '.'],
  'import boundaries': ['depcruise', 'src'],
  'dead code': ['knip'],
  ...(isInstalled('actionlint') && { workflows: ['actionlint'] }),
};
// Debian has no package of it, and nothing that Argus does depends on it.
if (!CHECKS.workflows) console.log('Not run: workflows. It needs actionlint, or micromamba or Homebrew to fetch that.');
const SWIFT_CHECKS = {
  'Swift format': swift(
    'format',
    'lint',
    '--strict',
    '--recursive',
    'swift-helper/Sources',
    'swift-helper/Tests',
    'swift-helper/Package.swift',
  ),
  // This also builds the helper that the simulated Mac's tests run.
  'Swift tests': swift('test', '--package-path', 'swift-helper'),
};

let passed = 0;
let failed = 0;
await Promise.all(
  [CHECKS, SWIFT_CHECKS].map(async (checks) => {
    for (const [name, argv] of Object.entries(checks)) {
      const isGood = await succeedsMeanwhile(argv);
      console.log(`${isGood ? 'Passed' : 'FAILED'}: ${name}`);
      if (isGood) passed++;
      else failed++;
    }
  }),
);

const scratch = mkdtempSync(join(tmpdir(), 'argus-results-'));
const resultFile = join(scratch, 'vitest.json');
const isGreen = succeeds(['vitest', 'run', '--reporter=default', '--reporter=json', `--outputFile.json=${resultFile}`]);
try {
  const { numPassedTests, numTotalTests } = JSON.parse(readFileSync(resultFile, 'utf8'));
  passed += numPassedTests;
  // A skipped test counts as failed, and so does a file that could not be loaded.
  failed += Math.max(numTotalTests - numPassedTests, isGreen ? 0 : 1);
} catch {
  failed++;
}
rmSync(scratch, { recursive: true });
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
