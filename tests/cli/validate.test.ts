import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand } from '../support/commands.js';
import { newHost, startWorkbench } from '../support/host.js';

test('validate reads running apps without touching them, and prints none of their content', async () => {
  const host = await newHost();
  await startWorkbench(host, 'ledger', '--log', host.logFile, '--notes', 'my diary');
  const front = await startWorkbench(host, 'other');
  const file = join(host.home, 'figures.json');
  const good = await runCommand('argus', ['validate', 'ledger', '--json', file], host.env);
  expect(good).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringMatching(/ledger \| pass/) });
  const json = readFileSync(file, 'utf8');
  const [figures] = JSON.parse(json).apps;
  expect(figures.probes).toBeGreaterThan(30);
  expect(figures.probes_passed).toBe(figures.probes);
  expect(figures.hit_tests_passed).toBeGreaterThan(10);
  expect(good.stdout + json).not.toMatch(/my diary|Buy milk/);
  expect(host.events('click', 'key')).toEqual([]);
  expect(host.run('xdotool', 'getwindowfocus')).toBe(front.window);

  const bad = await runCommand('argus', ['validate', 'ledger', 'nothing'], host.env);
  expect(bad).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('[app_not_found]') });
  const selftest = await runCommand('argus', ['selftest'], host.env);
  expect(selftest).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('[unsupported]') });
});
