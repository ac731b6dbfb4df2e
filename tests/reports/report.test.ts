import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { Ledger } from '../../src/ledger/ledger.js';
import { bareServer, chromiumArgs, fixtureSession, scratchFolder } from '../support/host.js';

const MARKUP = '<script>document.title="pwned"</script><img src=x>"\'&';

test('the report has the findings and, for every action, a screenshot before and after', async () => {
  const { host, argus, click, type, tryClick, report } = await fixtureSession('workbench.py', {
    start: { goals: ['Sign in', 'sign IN'], build: 'abc123' },
  });
  await type('Name', MARKUP);
  await click('Subscribe');
  await argus.must('screen_press_key', { key: 'tab' });
  await tryClick('Delete');
  const low = await argus.must('record_bug', { title: MARKUP, severity: ' LOW ', evidence: MARKUP });
  expect(low.data).toMatchObject({ finding_id: 'F1', verdict: 'observed', receipt: null });
  const evidence = { steps: '1. Open it 2. Wait 3.5 s', screenshot: '/etc/passwd', bug_type: 'crash', expected: null };
  const high = await argus.must('record_bug', {
    title: 'Worse',
    severity: 'high',
    evidence,
    verify: { expect_status: 500 },
  });
  expect(high.data).toMatchObject({ verdict: 'observed', receipt: { attempted: false } });
  expect((await argus.must('record_bug', { title: 'worse', severity: 'low' })).data.duplicate_of).toBe('F2');
  await argus.must('record_observation', { title: 'Cramped', evidence: MARKUP });
  const { json, html } = await report();

  expect(html).toMatch(/\/argus-reports\/report_\d{8}_\d{6}\.html$/);
  expect(json).toMatchObject({
    format_version: 1,
    url: 'screen://workbench',
    build: 'abc123',
    desktop: 'host',
    focus_areas: ['Sign in'],
    actions_taken: 4,
    summary: { total: 2, verified: 0, by_severity: { high: 1, low: 1 } },
    observations: [{ title: 'Cramped', category: 'visual' }],
    findings: [
      {
        title: 'Worse',
        type: 'crash',
        steps_to_reproduce: ['Open it', 'Wait 3.5 s'],
        screenshot_path: null,
        verified: false,
      },
      {
        title: MARKUP,
        description: MARKUP,
        replay_steps: [{ tool: 'screen_type_into', description: 'Name', value: MARKUP }, {}, {}],
      },
    ],
  });
  expect(json.trail.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed', 'error']);
  for (const { path, sha256 } of json.trail.flatMap(({ before, after }) => [before, after])) {
    expect(createHash('sha256').update(readFileSync(path)).digest('hex')).toBe(sha256);
  }
  expect(json.trail[1].before.sha256).not.toBe(json.trail[1].after.sha256);

  const page = host.run('chromium', '--headless', ...chromiumArgs(host.home), '--dump-dom', `file://${html}`);
  expect(page).toContain('<title>Argus report: workbench</title>');
  expect(page).toContain('<h3>&lt;script&gt;document.title="pwned"&lt;/script&gt;');
  expect(page).not.toMatch(/<script|src="x"/);
  expect(page.match(/<img /g)).toHaveLength(10);
});

test('a new session writes the report of the one before, under a name of its own', async () => {
  const { argus, report } = await fixtureSession();
  await argus.must('record_bug', { title: 'From the first', severity: 'low' });
  const { previous_report } = (await argus.must('start_screen_session')).data;
  const second = await report();
  expect(readFileSync(previous_report, 'utf8')).toContain('From the first');
  expect(second.html).not.toBe(previous_report);
  expect(second.json.findings).toEqual([]);
});

test('an output folder that cannot be written refuses the session', async () => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  const { argus } = await bareServer(['--tool-profile', 'screen'], { ARGUS_OUTPUT_DIR: join(file, 'reports') });
  await argus.must('screen_launch', { target: 'galculator' });
  expect((await argus.call('start_screen_session')).text).toMatch(/^\[storage_failed\].*\n.*ARGUS_OUTPUT_DIR/);
  expect((await argus.must('screen_session_status')).data.active).toBe(false);
});

test('a corrupt or newer ledger is an error, and is left as it is', async () => {
  const [corrupt, newer] = [scratchFolder(), scratchFolder()];
  const pathIn = (folder) => join(folder, '.argus/ledger.db');
  for (const folder of [corrupt, newer]) mkdirSync(join(folder, '.argus'));
  writeFileSync(pathIn(corrupt), 'not a database, but precious');
  new Database(pathIn(newer)).exec('PRAGMA user_version = 99');
  await expect(Ledger.open(corrupt)).rejects.toMatchObject({ code: 'storage_failed' });
  await expect(Ledger.open(newer)).rejects.toThrow('from a newer Argus');
  expect(readFileSync(pathIn(corrupt), 'utf8')).toBe('not a database, but precious');
});
