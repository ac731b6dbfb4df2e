import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand } from '../support/commands.js';
import { scratchFolder } from '../support/host.js';
import { ownServer } from '../support/site.js';

function folderWithRuns() {
  const home = scratchFolder();
  const write = (path, content, days = 100) => {
    const whole = join(home, 'argus-reports', path);
    mkdirSync(dirname(whole), { recursive: true });
    writeFileSync(whole, content);
    for (const made of [whole, dirname(whole)])
      utimesSync(made, ...Array(2).fill(new Date(Date.now() - days * 86_400_000)));
  };
  for (const days of [10, 20, 30]) {
    const run = `202601${days}_000000_abcdef`;
    write(`report_202601${days}_000001.json`, JSON.stringify({ run_id: run }), days);
    write(`report-assets/report_202601${days}_000001/1.webp`, '', days);
    write(`screenshots/${run}/001.png`, Buffer.alloc(1e6), days);
  }
  for (const path of [
    '.argus/capsules/site/ada.json',
    'tests/a.spec.ts',
    'my-notes.txt',
    '../outside/20260101_000000_abcdef/keep',
  ])
    write(path, '');
  symlinkSync(join(home, 'outside'), join(home, 'argus-reports/downloads'));
  const cleanup = (...args) => runCommand('argus-cleanup', args, { HOME: home });
  const left = () => readdirSync(join(home, 'argus-reports/screenshots')).map((run) => run.slice(6, 8));
  return { home, cleanup, left };
}

test('it is a dry run until --apply, and spares all that is no run', async () => {
  const { home, cleanup, left } = folderWithRuns();
  expect((await cleanup('--keep-runs', '1')).stdout).toContain('Dry run: 2 of 3 runs, 2.0 MB');
  expect(left()).toEqual(['10', '20', '30']);
  await cleanup('--keep-runs', '0', '--apply');
  expect(readdirSync(join(home, 'argus-reports')).sort()).toEqual([
    '.argus',
    'downloads',
    'my-notes.txt',
    'report-assets',
    'screenshots',
    'tests',
  ]);
  expect(existsSync(join(home, 'outside/20260101_000000_abcdef/keep'))).toBe(true);
  expect((await cleanup('--keep-runs', '-1')).exitCode).toBe(2);
});

test.each([
  [['--apply'], ['10', '20', '30']],
  [
    ['--keep-runs', '0', '--older-than-days', '25', '--apply'],
    ['10', '20'],
  ],
  [['--keep-runs', '0', '--max-size-mb', '1.5', '--apply'], ['10']],
  [
    ['--keep-runs', '2', '--max-size-mb', '0', '--apply'],
    ['10', '20'],
  ],
])('%j leaves %j', async (args, wanted) => {
  const { cleanup, left } = folderWithRuns();
  await cleanup(...args);
  expect(left()).toEqual(wanted);
});

test('a run that is open is left alone', async () => {
  const { argus, home } = await (await ownServer()).open('<p>Hi</p>');
  await argus.must('screenshot');
  expect((await runCommand('argus-cleanup', ['--keep-runs', '0', '--apply'], { HOME: home })).stdout).toContain(
    'Removed 0 of 1 run',
  );
});
