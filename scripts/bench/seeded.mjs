// Each seeded bug's script runs on the buggy app and on its fixed twin. An argument keeps only the bugs whose name holds it.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shopApp } from '../../tests/fixtures/shop.mjs';
import { tasksApp } from '../../tests/fixtures/tasks.mjs';
import { connect } from '../lib/client.mjs';
import { serveRoutes } from '../lib/folder-server.mjs';
import { fixture } from '../lib/host.mjs';
import { judge, printTable } from './measure.mjs';
import { NOTES_BUGS } from './seeded/notes.mjs';
import { SHOP_BUGS } from './seeded/shop.mjs';
import { TASK_BUGS } from './seeded/tasks.mjs';

const onTheWeb = (makeApp) => ({
  flags: [],
  prefix: '',
  async start(argus, mode) {
    const site = await serveRoutes(makeApp().routes);
    await fetch(`${site.url}/api/test/reset?mode=${mode}`, { method: 'POST' });
    const { isBuggy } = await (await fetch(`${site.url}/api/test/state`)).json();
    if (isBuggy !== (mode === 'buggy')) throw new Error('The app did not take its mode.');
    await argus.must('start_session', { url: site.url });
    return site.close;
  },
});

const onTheDesktop = {
  flags: ['--tool-profile', 'screen', '--desktop', 'private'],
  prefix: 'screen_',
  async start(argus, mode, folder) {
    if (mode === 'buggy') writeFileSync(join(folder, 'bugs'), '');
    await argus.must('screen_launch', {
      target: fixture('notes.py'),
      args: ['--store', '~/notes.json', '--bugs', join(folder, 'bugs')],
      wait_s: 14,
    });
    await argus.must('start_screen_session');
    return () => {};
  },
};

const APPS = {
  'Task app': [TASK_BUGS, onTheWeb(tasksApp)],
  Shop: [SHOP_BUGS, onTheWeb(shopApp)],
  'Notes (GTK)': [NOTES_BUGS, onTheDesktop],
};

/** All that a script can do: the tools of the default or the screen profile. */
function testerOn(argus, prefix, title) {
  const call = async (name, input) => (await argus.must(name, input)).text;
  const report = (verify) => call('record_bug', { title, severity: 'medium', verify });
  return {
    call,
    report,
    click: (description, more) => call(`${prefix}click_what`, { description, ...more }),
    attempt: async (description) => (await argus.call(`${prefix}click_what`, { description })).code,
    type: (description, text, more) => call(`${prefix}type_into`, { description, text, ...more }),
    open: (url) => call('navigate', { url }),
    observe: () => call(`${prefix}observe`, prefix ? { screenshot: false } : {}),
    async persists(expect, target_text, more) {
      const { data, text } = await argus.must('verify_persistence', { expect, target_text, ...more });
      if (data.verification.matches === null) throw new Error(text.split('\n')[0]);
      if (data.suggested_verify) await report(data.suggested_verify);
    },
  };
}

/** The verdicts in the report, where `observed` stands only for a finding that asked for no check. */
async function verdictsOf(title, script, { flags, prefix, start }, mode) {
  const folder = mkdtempSync(join(tmpdir(), 'argus-bench-'));
  const argus = await connect(flags, { cwd: folder });
  let stop;
  try {
    stop = await start(argus, mode, folder);
    await script(testerOn(argus, prefix, title));
    const { findings } = JSON.parse(readFileSync((await argus.must('end_session')).data.reports.json, 'utf8'));
    return (
      findings
        .map(({ verdict, reproduction }) =>
          verdict === 'verified' || !reproduction ? verdict : `${verdict}: ${reproduction.reason}`,
        )
        .join() || 'nothing'
    );
  } catch (error) {
    return `error: ${error.message}`;
  } finally {
    await argus.close();
    stop?.();
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

const results = [];
for (const [app, [bugs, place]] of Object.entries(APPS)) {
  for (const [title, script] of Object.entries(bugs).filter(([name]) => name.includes(process.argv[2] ?? ''))) {
    const [buggy, fixed] = await Promise.all(['buggy', 'fixed'].map((mode) => verdictsOf(title, script, place, mode)));
    console.error(`${title}: ${buggy}. In the twin: ${fixed}.`);
    results.push({ app, buggy, fixed, isFound: ['verified', 'observed'].includes(buggy) && fixed === 'nothing' });
  }
}
const tally = (rows) =>
  [
    rows,
    ...[
      ({ isFound }) => isFound,
      ({ isFound, buggy }) => isFound && buggy === 'verified',
      ({ fixed }) => fixed !== 'nothing',
    ].map((test) => rows.filter(test)),
  ].map(({ length }) => length);
printTable(
  ['App', 'Seeded', 'Found', 'Of those, verified', 'False alarms in the twin'],
  [
    ...Object.keys(APPS).map((name) => [name, ...tally(results.filter(({ app }) => app === name))]),
    ['All', ...tally(results)],
  ],
);
const [seeded, found, , alarms] = tally(results);
judge(
  `${found} of ${seeded} bugs were found, with ${alarms} false alarms`,
  'all, and none',
  found === seeded && alarms === 0,
);
