import { readFileSync } from 'node:fs';
import { describe, test } from 'vitest';
import { Explorer } from '../../src/scenarios/roam/explorer.js';
import { PATIENT } from '../support/commands.js';
import { fixture } from '../support/host.js';
import { KEY, newModel } from '../support/models.js';
import { newProject } from '../support/project.js';
import { HANG, newSite } from '../support/site.js';
import { element, windowWith } from '../support/trees.js';

test('the explorer leaves alone what destroys, however it is spelt, and does not reach it with return', ({
  expect,
}) => {
  const bait = ['Send', 'Cancel my subscription', 'Disable account', 'deleteAll', 'remove_user', 'Reboot'];
  const view = windowWith(
    element('text field', 'Message'),
    ...[...bait, 'Cancel'].map((name) => element('button', name)),
    element('link', 'Row 1', { href: '/rows?do=deleteRow' }),
  );
  const explorer = new Explorer(1);
  const moves = Array.from({ length: 60 }, () => explorer.next({ ...view, url: 'http://localhost/' }));
  expect(new Set(moves.map(({ target }) => /"(.*)"/.exec(target)[1]))).toEqual(new Set(['Message', 'Cancel']));
  expect(moves.filter(({ text }) => text?.endsWith('\n'))).toEqual([]);
});

test.for(['File Chooser Widget', 'Look in:'])(
  'the explorer only cancels a file chooser that has "%s"',
  (part, { expect }) => {
    const buttons = ['Create Folder', 'Save', 'Cancel'].map((name) => element('button', name));
    const view = windowWith(
      element('dialog', 'Save', {}, [element('text', part), element('text field', 'Name'), ...buttons]),
    );
    const explorer = new Explorer(1);
    expect(new Set(Array.from({ length: 10 }, () => explorer.next(view).target))).toEqual(new Set(['button "Cancel"']));
  },
);

describe.concurrent('argus roam', () => {
  test('finds a crash three steps deep without a model, and its receipt replays it', async ({
    expect,
    onTestFinished,
  }) => {
    const { argus, home, read, report } = newProject({ bugs: 'index' }, onTestFinished);
    const app = [
      fixture('notes.py'),
      '--',
      '--store',
      '~/notes.json',
      '--bugs',
      `${home}/bugs`,
      '--log',
      `${home}/log`,
    ];
    expect(await argus(['roam', '--desktop', 'host', ...app])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--allow-host-desktop'),
    });
    expect((await argus(['roam', '--minutes', '7', '--max-findings', '1', ...PATIENT, ...app])).exitCode).toBe(1);
    expect(report().findings).toMatchObject([
      { verdict: 'verified', type: 'crash', reproduction: { runs: '2/2', reason: expect.stringContaining('SIGABRT') } },
    ]);
    expect(report().findings[0].reproduction.minimal_steps).toEqual([
      'click button "Preferences"',
      'click tab "Advanced"',
      'click button "Rebuild index"',
    ]);
    expect(read('log').match(/"rebuild"/g).length).toBeGreaterThanOrEqual(3);
  });

  test('on the web it reproduces exceptions, broken links and hangs, and leaves alone what destroys or leaves', async ({
    expect,
    onTestFinished,
  }) => {
    const routes = { '/never': () => {} };
    const { url, otherUrl, events } = await newSite(routes, onTestFinished);
    const bait = ['Delete all', 'Log out', 'Pay now', ''].map(
      (label) => `<button onclick="say('${label}')">${label}</button>`,
    );
    routes['/'] = `${bait.join('')}<a href="${otherUrl}" onclick="say('left')">Blog</a><a href="/gone">Help</a>
      <button onclick="totals.sum()">Sum</button><button onclick="${HANG}">Sort</button>`;
    const { argus, report } = newProject({}, onTestFinished);
    expect((await argus(['roam', url, '--max-findings', '3'])).exitCode).toBe(1);
    expect(
      report()
        .findings.map(({ verdict, title }) => `${verdict}: ${title}`)
        .sort(),
    ).toEqual([
      `verified: HTTP 404 GET ${url}/gone`,
      'verified: The app hangs on click button "Sort"',
      'verified: Uncaught ReferenceError: totals is not defined',
    ]);
    expect(events).toEqual([]);
  });

  test('reports a logged error and a clipped control, each as a scenario with its fewest steps', async ({
    expect,
    onTestFinished,
  }) => {
    const page = `<h1>Tools</h1><button>Idle</button><button>Rest</button>
      <button onclick="console.error('12:30:01 The index is corrupt')">Index</button>
      <button onclick="more.hidden = false">More</button>
      <div id="more" hidden style="width: 50px; overflow: hidden; white-space: nowrap"><button>Recount the whole library</button></div>`;
    const { url } = await newSite({ '/': page }, onTestFinished);
    const { argus, report } = newProject({}, onTestFinished);
    const { stdout } = await argus(['roam', url, '--max-findings', '2']);
    const found = report().findings.map(({ verdict, title }) => `${verdict}: ${title}`);
    expect(found.sort(), stdout).toEqual([
      'verified: The app logs The index is corrupt',
      'verified: The button "Recount the whole library" is not fully visible',
    ]);
    const tests = [...stdout.matchAll(/^Test: (.*)$/gm)].map(([, path]) => path);
    expect(tests.map((path) => readFileSync(path, 'utf8').match(/- click:/g).length)).toEqual([1, 1]);
    expect((await argus(['run', ...tests])).stdout).toContain('0 passed, 2 failed');
  });

  test("one seed takes one way, a sound app gives no finding, and a model's claim gets a receipt like any other", async ({
    expect,
    onTestFinished,
  }) => {
    const buttons = [...'ABCDEF'].map((name) => `<button onclick="say('${name}')">Tab ${name}</button>`);
    const { url, events } = await newSite({ '/': `<p>2 + 2 = 5</p>${buttons.join('')}` }, onTestFinished);
    const { script, config } = await newModel('openai-compatible', onTestFinished);
    const { argus, report } = newProject({ '.argus/config.yaml': config() }, onTestFinished);
    const roam = async (...flags) => [
      (await argus(['roam', url, '--max-actions', '6', ...flags], { KEY })).exitCode,
      events.splice(0).join(''),
    ];
    const [exitCode, way] = await roam('--no-model');
    expect([exitCode, [...way].sort().join(''), report().findings]).toEqual([0, 'ABCDEF', []]);
    script.push(['report', { title: 'Wrong sum', shown_text: '2 + 2 = 5' }]);
    expect(await roam()).toEqual([1, way]);
    expect(report().findings).toMatchObject([
      { title: 'Wrong sum', verdict: 'verified', description: expect.stringContaining('The model m judged') },
    ]);
  });
});
