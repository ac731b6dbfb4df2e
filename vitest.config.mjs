import { defineConfig } from 'vitest/config';

// The rest need an X11 desktop or the simulated Mac. A real Mac has `argus selftest` in their place.
const PORTABLE = [
  'tests/{actions,assertions,locator,outline,runner,secrets,session}/*.test.ts',
  'tests/drivers/desktop/{mac-helper,trees}.test.ts',
  'tests/drivers/web/!(browser).test.ts',
  'tests/tools/web/*.test.ts',
];

// Any other mode names the slow tests that have a command of their own.
export default defineConfig(({ mode }) => ({
  test: {
    include:
      mode !== 'test' ? [`tests/**/*.${mode}.ts`] : process.platform === 'linux' ? ['tests/**/*.test.ts'] : PORTABLE,
    // Each test has a desktop or browser of its own, and waits for part of its time. Four fill two cores.
    maxWorkers: mode === 'apps' ? 2 : 4,
    // For the tests of verdicts, which mostly wait.
    maxConcurrency: 3,
    testTimeout: mode !== 'test' ? 900_000 : 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
}));
