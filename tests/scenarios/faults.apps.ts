// The faults and commands whose tests take too long for every run.
import { readFileSync } from 'node:fs';
import { describe, test } from 'vitest';
import { PATIENT } from '../support/commands.js';
import { bareServer, fixture } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';
import { newRepository } from '../support/repository.js';
import { notesProject, outcomes, STORE } from '../support/sabotage.js';
import { newSite, ownServer } from '../support/site.js';

describe.concurrent('argus sabotage', () => {
  test.for([
    ['late', 'killed_after_save', 'The app shows success and the data is gone'],
    ['swallow', 'read_only', 'The app shows success and the data is gone'],
    ['truncate', 'killed_during_save', 'The app crashes'],
  ])('finds the bug %s under %s', async ([bug, fault, words], { expect, onTestFinished }) => {
    const project = notesProject(bug, onTestFinished);
    const { stdout } = await project.argus(['sabotage', 'save.test.yaml', '--fault', fault]);
    expect(stdout).toMatch(new RegExp(`${fault}: FOUND. ${words}.*verified 2/2`));
    expect(project.read('notes.json')).toBe(STORE);
  });

  test('a form that posts to the server reports every failure, and is doubled by a second press', async ({
    expect,
    onTestFinished,
  }) => {
    const rows = [];
    const { url } = await newSite(
      {
        '/': (response) =>
          response
            .writeHead(200, { 'content-type': 'text/html' })
            .end(
              `<h1>Guests</h1><form method="post" action="/add"><input name="name" aria-label="Name"><button>Add</button></form><ul><li>Ada${rows.map((name) => `<li>${name}`).join('')}</ul>`,
            ),
        '/add': (response, _, body) =>
          rows.push(new URLSearchParams(body).get('name')) && response.writeHead(303, { location: '/' }).end(),
        '/reset': (response) => rows.splice(0) && response.end(),
      },
      onTestFinished,
    );
    const file = `before: node -e "fetch('${url}/reset')"\n${scenario({ url }, 'type: {into: Name, text: Grace}', 'click: Add', 'relaunch: true', 'text_visible: Grace')}`;
    const { stdout } = await newProject({ 'a.test.yaml': file }, onTestFinished).argus(['sabotage', 'a.test.yaml']);
    expect(outcomes(stdout), stdout).toEqual({
      ...Object.fromEntries(
        ['http_500', 'http_401', 'dropped_connection', 'slow_response', 'offline'].map((name) => [name, 'passed']),
      ),
      storage_full: 'does not apply',
      pressed_twice: 'FOUND',
    });
    expect(rows).toEqual(['Grace', 'Grace']);
  });

  test('a retry after a slow answer doubles the record, and one after a failure passes', async ({
    expect,
    onTestFinished,
  }) => {
    const rows = [];
    const script = `const send = () => fetch('/add', { method: 'POST', body: n.value, signal: AbortSignal.timeout(3000) }).then(({ ok }) => ok || Promise.reject());
      send().catch(send).then(() => (said.textContent = 'Added'))`;
    const { open } = await ownServer(PATIENT, {}, onTestFinished);
    const { argus } = await open({
      '/': (response) =>
        response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(
            `<h1>Guests</h1><input id="n" aria-label="Name"><button onclick="${script}">Add</button><p id="said"></p><ul>${rows.map((name) => `<li>${name}`).join('')}</ul>`,
          ),
      '/add': (response, _, body) => rows.push(body) && response.end(),
    });
    const steps = [
      { type: { into: 'Name', text: 'Grace {run}' } },
      { click: 'Add' },
      { text_visible: 'Added' },
      { relaunch: true },
      { text_visible: 'Grace {run}' },
    ];
    const { text } = await argus.must('sabotage', { steps, faults: ['http_500', 'slow_response'] });
    expect(outcomes(text), text).toEqual({ http_500: 'passed', slow_response: 'FOUND' });
    rows.length = 0;
    expect((await argus.must('export_test', { finding_id: 'F1', run: true })).data.run.outcome).toBe(
      'fails_on_symptom',
    );
  });

  test("IndexedDB: a request's success is not its transaction's", async ({ expect, onTestFinished }) => {
    const page = (
      done,
    ) => `<h1>Notes</h1><input id="n" aria-label="Note"><button id="b">Save</button><p id="said"></p><ul id="list"></ul><script>
      const opening = indexedDB.open('notes');
      opening.onupgradeneeded = () => opening.result.createObjectStore('notes', { autoIncrement: true });
      const store = () => opening.result.transaction('notes', 'readwrite').objectStore('notes');
      opening.onsuccess = () => (store().getAll().onsuccess = ({ target }) => (list.innerHTML = target.result.map((text) => '<li>' + text).join('')));
      b.onclick = () => { store().add(n.value).${done} = () => (said.textContent = 'Kept'); };</script>`;
    const { url } = await newSite(
      { '/lying': page('onsuccess'), '/honest': page('transaction.oncomplete') },
      onTestFinished,
    );
    const project = newProject({}, onTestFinished);
    for (const [path, outcome] of Object.entries({ lying: 'FOUND', honest: 'passed' })) {
      project.write(
        'a.test.yaml',
        scenario(
          { url: `${url}/${path}` },
          'type: {into: Note, text: Tea}',
          'click: Save',
          'relaunch: true',
          'text_visible: Tea',
        ),
      );
      const { stdout } = await project.argus(['sabotage', 'a.test.yaml', '--fault', 'storage_full']);
      expect(outcomes(stdout), stdout).toEqual({ storage_full: outcome });
    }
  });
});

test("the tool goes on over several calls on a desktop, and gives the session's data back", async ({ expect }) => {
  const { argus } = await bareServer(['--tool-profile', 'full', '--desktop', 'private']);
  await argus.must('screen_launch', { target: fixture('notes.py'), args: ['--store', '~/notes.json'] });
  await argus.must('start_screen_session', {});
  const save = (text) => [
    { type: { into: 'text area', text, mode: 'append' } },
    { click: 'Save' },
    { text_visible: { text: 'Saved', within: 1 } },
  ];
  await argus.must('run_steps', { steps: save(' and tea') });
  const steps = [...save(' and oat bars'), { relaunch: true }, { text_visible: 'oat bars' }];
  const replies = [];
  do replies.push(await argus.must('sabotage', { steps }));
  while (replies.at(-1).data.remaining.length > 0);
  expect(replies.length).toBeGreaterThan(1);
  expect(replies.at(-1).data.results.map(({ outcome }) => outcome)).toEqual(['passed', 'passed', 'passed', 'passed']);
  expect((await argus.must('screen_observe', {})).text).toContain('"Milk and tea"');
});

test('argus bisect names the commit that broke a desktop app', async ({ expect, onTestFinished }) => {
  const files = {
    'notes.py': readFileSync(fixture('notes.py'), 'utf8'),
    'fixture_log.py': readFileSync(fixture('fixture_log.py'), 'utf8'),
    run: 'grep -q Works built || echo words > bugs\nexec /usr/bin/python3 notes.py --store ~/notes.json --bugs bugs',
  };
  const file = scenario(
    { app: 'sh', args: ['run'] },
    'type: {into: text area, text: "a  b", mode: replace}',
    'click: Edit > Count Words',
    'text_visible: {text: 2 words, within: 1}',
  );
  const repository = newRepository(files, { broken: 12, unbuildable: [16, 8], file }, onTestFinished);
  const before = repository.state();
  const { stdout } = await repository.bisect('--desktop', 'private');
  expect(stdout).toContain(`\nFirst bad commit: ${repository.commits[12]} Change 12\n`);
  expect(stdout.match(/^(?:good|bad|skip) /gm).length).toBeLessThanOrEqual(9);
  expect(stdout.match(/^Screenshot.*\.png$/gm)).toHaveLength(2);
  expect(repository.state()).toEqual(before);
});
