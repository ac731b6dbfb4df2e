// Each seeded bug goes through the whole loop: the claim is filed on the buggy app and on its fixed twin, and the exported
// test runs on both. An argument keeps only the bugs whose app or name matches it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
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

const MIN_THROUGH = 42;
const WORKERS = 2;

/** `reset` gives the app fresh data, and makes it the buggy one or the twin. */
const onTheWeb = (makeApp) => ({
  flags: [],
  async open() {
    const site = await serveRoutes(makeApp().routes);
    return {
      close: site.close,
      start: (argus) => argus.must('start_session', { url: site.url }),
      async reset(mode) {
        await fetch(`${site.url}/api/test/reset?mode=${mode}`, { method: 'POST' });
        const { isBuggy } = await (await fetch(`${site.url}/api/test/state`)).json();
        if (isBuggy !== (mode === 'buggy')) throw new Error('The app did not take its mode.');
      },
    };
  },
});

// Each private desktop, the exported test's too, has an empty home folder.
const onTheDesktop = {
  flags: ['--tool-profile', 'screen', '--desktop', 'private'],
  open: (folder) => ({
    close() {},
    async start(argus) {
      const args = ['--store', '~/notes.json', '--bugs', join(folder, 'bugs')];
      await argus.must('screen_launch', { target: fixture('notes.py'), args, wait_s: 14 });
      await argus.must('start_screen_session');
    },
    reset: (mode) =>
      mode === 'buggy' ? writeFileSync(join(folder, 'bugs'), '') : rmSync(join(folder, 'bugs'), { force: true }),
  }),
};

const APPS = {
  'Task app': [TASK_BUGS, onTheWeb(tasksApp)],
  Shop: [SHOP_BUGS, onTheWeb(shopApp)],
  'Notes (GTK)': [NOTES_BUGS, onTheDesktop],
};

async function runOn(mode, title, [steps, verify], { flags, open }) {
  const folder = mkdtempSync(join(tmpdir(), 'argus-bench-'));
  const [argus, app] = [await connect(flags, { cwd: folder }), await open(folder)];
  try {
    await app.reset(mode);
    await app.start(argus);
    // A step that crashes or hangs the app is an error, and is what the claim is about.
    const explored = steps.length > 0 && (await argus.call('run_steps', { steps }));
    if (explored?.raw?.isError && !verify.crash && !verify.hang) throw new Error(explored.text);
    const { data, text } = await argus.must('record_bug', { title, severity: 'medium', verify });
    if (process.env.VERBOSE) console.error(`${mode}: ${text}`);
    const result = { verdict: data.verdict, reason: data.receipt?.reason, tests: [] };
    for (const other of mode === 'buggy' && data.verdict === 'verified' ? ['buggy', 'fixed'] : []) {
      await app.reset(other);
      result.tests.push((await argus.must('export_test', { finding_id: data.finding_id, run: true })).data.run);
    }
    return result;
  } catch (error) {
    return { verdict: 'error', reason: error.message, tests: [] };
  } finally {
    await argus.close();
    app.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

function whyNotThrough(buggy, twin) {
  const [broken, fixed] = buggy.tests;
  if (buggy.verdict !== 'verified') return `It is ${buggy.verdict}. ${buggy.reason ?? ''}`;
  if (twin.verdict === 'verified' || twin.verdict === 'error')
    return `On the twin it is ${twin.verdict}. ${twin.reason ?? ''}`;
  if (broken.outcome !== 'fails_on_symptom') return `On the buggy app its test ${broken.outcome}. ${broken.detail}`;
  return fixed.outcome === 'passes' ? undefined : `On the twin its test ${fixed.outcome}. ${fixed.detail}`;
}

const wanted = new RegExp(process.argv[2] ?? '');
const queue = Object.entries(APPS).flatMap(([app, [bugs, place]]) =>
  Object.entries(bugs).flatMap(([title, bug]) => (wanted.test(`${app}: ${title}`) ? { app, title, bug, place } : [])),
);
const results = [];
async function work() {
  for (let next = queue.shift(); next; next = queue.shift()) {
    const { app, title, bug, place } = next;
    const [buggy, twin] =
      typeof bug === 'string'
        ? []
        : await Promise.all(['buggy', 'fixed'].map((mode) => runOn(mode, title, bug, place)));
    const problem = buggy ? whyNotThrough(buggy, twin) : bug;
    console.error(`${title}: ${problem ?? 'through'} (twin: ${twin?.verdict ?? 'no claim'})`);
    results.push({ app, title, problem, verdict: buggy?.verdict, twin: twin?.verdict });
  }
}
await Promise.all(Array.from({ length: WORKERS }, work));

const COLUMNS = {
  Seeded: () => true,
  Verified: ({ verdict }) => verdict === 'verified',
  'Through the whole loop': ({ problem }) => !problem,
  'Twin: not reproduced': ({ twin }) => twin === 'not_reproduced',
  'Twin: inconclusive': ({ twin }) => twin === 'inconclusive',
  'Twin: verified or intermittent': ({ twin }) => twin === 'verified' || twin === 'intermittent',
};
const tally = (rows) => Object.values(COLUMNS).map((test) => rows.filter(test).length);
printTable(
  ['App', ...Object.keys(COLUMNS)],
  [
    ...Object.keys(APPS).map((name) => [name, ...tally(results.filter(({ app }) => app === name))]),
    ['All', ...tally(results)],
  ],
);
for (const { title, problem } of results) if (problem) console.log(`${title}: ${problem}`);
const [seeded, , through, , , alarms] = tally(results);
const needed = process.argv[2] ? seeded : MIN_THROUGH;
judge(
  `${through} of ${seeded} bugs went through, and ${alarms} showed on a twin`,
  `${needed}, and none`,
  through >= needed && alarms === 0,
);
