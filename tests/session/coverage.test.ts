import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownServer, sharedServer } from '../support/site.js';

const open = sharedServer([], (home) => ({ ARGUS_FILE_ROOTS: JSON.stringify([home]) }));
const SHOP = { '/': '<p>Prise list</p><button>Search</button><button>Pay</button><a href="/help">Help</a>' };
const goals = ['Search works', 'Checkout works', 'Returns'];
const reportOf = async (argus, args = {}) =>
  JSON.parse(readFileSync((await argus.must('end_session', args)).data.reports.json, 'utf8'));

test('a goal gets the evidence of its own window, and unfinished goals stay visible', async () => {
  const { argus, click, text, url } = await open(SHOP, {
    goals,
    constraints: ['No real card'],
    time_budget_minutes: 5,
  });
  const update = (goal, status, evidence?) => text('coverage_update', { goal, status, evidence });
  await update('search', 'in_progress');
  expect(await update('search', 'pass', 'Trust me')).toMatch(/^\[not_actionable\].*no action, screenshot or check/);
  await click('Search');
  await update(['checkout'], 'in_progress');
  await click('Pay');
  await argus.must('record_bug', { title: 'Pay does nothing', severity: 'high' });
  expect(await update('works', 'blocked', 'x')).toMatch(/^\[ambiguous\]/);
  expect(await update('search', 'exercised')).toMatch(/^\[invalid_argument\].*needs evidence/);
  expect(await update('The search works for words', 'pass', 'It found them')).toContain('2 of 3 goals unfinished');

  const coverage_updates = [{ goal: 'Checkout', status: 'fail', evidence: 'See F1' }];
  expect(
    await text('end_session', {
      coverage_updates: [...coverage_updates, { goal: 'Nonsense', status: 'blocked', evidence: 'x' }],
    }),
  ).toMatch(/^\[no_match\]/);
  expect(await update('Returns', 'untested')).toContain('in_progress: "Checkout works"');
  const ended = await argus.must('end_session', { coverage_updates });
  expect(ended.text).toContain('Unfinished goals: "Returns"');
  expect(JSON.parse(readFileSync(ended.data.reports.json, 'utf8')).coverage).toMatchObject({
    goals: [
      { status: 'pass', evidence_refs: { actions: [expect.stringContaining('"Search"')], findings: [] } },
      { status: 'fail', evidence_refs: { actions: [expect.stringContaining('"Pay"')], findings: ['F1'] } },
      { status: 'untested' },
    ],
    summary: { total: 3, untested: 1, pass: 1, fail: 1 },
    constraints: ['No real card'],
    pages: { unvisited: [`${url}/help`] },
    time_budget: { minutes: 5, exceeded: false },
  });
});

test('a verified bug takes a pass away, and refuses it in later runs of the same build only', async () => {
  const { argus, click, claim, text, url } = await open(SHOP, { goals, build: 'b1' });
  const pass = async () => {
    await click('Search');
    return text('coverage_update', { goal: 'Search', status: 'pass', evidence: 'Fine' });
  };
  expect(await pass()).toContain('pass: "Search works"');
  await claim({ expect: 'present', target_text: 'Prise' }, { evidence: { goals: ['Search'] } });
  expect((await reportOf(argus)).coverage.goals[0].status).toBe('fail');
  await argus.must('start_session', { url, goals, build: 'b1' });
  expect(await pass()).toMatch(/^\[not_actionable\].*verified bug/);
  await argus.must('start_session', { url, goals, build: 'b2' });
  expect(await pass()).toContain('pass: "Search works"');
});

test('duplicates are not recorded, but may bring the check that was missing, and rechecks are limited', async () => {
  const { argus, text } = await open(SHOP);
  const bug = { title: 'The price list heading on the home page is misspelt', severity: 'low' };
  expect((await argus.must('record_bug', { ...bug, verify: { expect: 'sometimes' } })).data).toMatchObject({
    verdict: 'observed',
    receipt: { attempted: false },
  });
  const again = {
    ...bug,
    title: 'On the home page the price list heading is misspelt!',
    evidence: { target_text: 'Prise list' },
  };
  expect((await argus.must('record_bug', again)).data).toMatchObject({ duplicate_of: 'F1', verdict: 'verified' });

  const verify = { expect_status: 500 };
  await argus.must('record_bug', { title: 'It fails', severity: 'low', verify });
  for (const _ of [1, 2]) await argus.must('record_bug', { finding_id: 'F2', verify });
  expect(await text('record_bug', { finding_id: 'F2', verify })).toMatch(/^\[not_actionable\].*twice already/);
  const { findings } = await reportOf(argus);
  expect(findings.map(({ verdict, verification_history }) => [verdict, verification_history.length])).toEqual([
    ['verified', 1],
    ['not_reproduced', 2],
  ]);
});

test('outside evidence is kept, hashed and always attested', async () => {
  const { argus, home } = open.server();
  await argus.must('start_external_session', { target: 'Star Miner', goals: ['Level one'], max_actions: 1 });
  const attach = (args) => argus.call('attach_evidence', { description: 'As I saw it', ...args });
  await attach({ kind: 'reset' });
  await attach({ kind: 'step' });
  expect((await attach({ kind: 'step' })).code).toBe('budget_exhausted');
  const { data } = await argus.must('record_bug', {
    title: 'Falls through the floor',
    severity: 'high',
    verify: { expect: 'present', target_text: 'x' },
  });
  expect(data).toMatchObject({ verdict: 'attested', receipt: { attempted: false } });
  writeFileSync(join(home, 'log.txt'), 'abc');
  expect((await attach({ kind: 'file', path: join(home, 'log.txt'), finding_id: 'F1' })).data.sha256).toMatch(
    /^ba7816bf/,
  );
  expect((await attach({ kind: 'file', path: '/etc/passwd' })).code).toBe('permission_denied');
  expect((await attach({ kind: 'reproduction', attempts: 2, reproduced: 3 })).code).toBe('invalid_argument');
  await attach({ kind: 'reproduction', finding_id: 'F1', attempts: 5, reproduced: 5 });
  expect((await argus.call('verify_persistence', { expect: 'present', target_text: 'x' })).code).toBe('unsupported');
  const report = await reportOf(argus, {
    coverage_updates: [{ goal: 'Level one', status: 'pass', evidence: 'Played it' }],
  });
  expect(report.findings).toMatchObject([{ verdict: 'attested', verified: false }]);
  expect(report.attachments.map(({ kind, verdict }) => `${verdict} ${kind}`)).toEqual([
    'attested reset',
    'attested step',
    'attested file',
    'attested reproduction',
  ]);
});

test('the protocol is told once, and offered as a prompt and a resource', async () => {
  const { argus } = await ownServer();
  const { client } = argus;
  const [{ name }] = (await client.listPrompts()).prompts;
  const protocol = (await client.getPrompt({ name })).messages[0].content.text;
  const [{ uri }] = (await client.listResources()).resources;
  expect((await client.readResource({ uri })).contents[0].text).toBe(protocol);
  expect((await argus.must('start_external_session', { target: 'A' })).text).toContain(protocol);
  expect((await argus.must('start_external_session', { target: 'B' })).text).not.toContain('Hypothesize');
});

test('a bug that names no goal belongs to the one that failed, of several that end together', async () => {
  const { argus, click, claim, text } = await open(SHOP, { goals });
  await click('Search');
  expect((await claim({ expect: 'present', target_text: 'Prise list' })).data.verdict).toBe('verified');
  const ending = (status) => ({
    coverage_updates: [
      { goal: 'Search', status: 'pass', evidence: 'It found them' },
      { goal: 'Checkout', status, evidence: 'See F1' },
    ],
  });
  expect(await text('end_session', ending('exercised'))).toMatch(/^\[not_actionable\].*belongs to it/);
  expect((await reportOf(argus, ending('fail'))).coverage.goals).toMatchObject([
    { status: 'pass', evidence_refs: { findings: [] } },
    { status: 'fail', evidence_refs: { findings: ['F1'] } },
    { status: 'untested' },
  ]);
});

test('a failed goal takes a bug that its evidence names from the goal that was in progress', async () => {
  const { argus, click, claim, text } = await open(SHOP, { goals });
  await argus.must('coverage_update', { goal: 'Checkout', status: 'in_progress' });
  await click('Pay');
  await argus.must('coverage_update', { goal: 'Search', status: 'in_progress' });
  await click('Search');
  await claim({ expect: 'present', target_text: 'Prise list' });
  const pass = { goal: 'Search', status: 'pass', evidence: 'It found them' };
  await argus.must('coverage_update', { goal: 'Checkout', status: 'fail', evidence: 'See F12' });
  expect(await text('coverage_update', pass)).toContain('with F1 in its evidence');
  await argus.must('coverage_update', { goal: 'Checkout', status: 'fail', evidence: 'See F1.' });
  expect(await text('coverage_update', pass)).toContain('pass: "Search works"');
});
