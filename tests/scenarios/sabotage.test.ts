import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { ROOT } from '../../scripts/lib/run.mjs';
import { PASSWORD, tasksApp } from '../fixtures/tasks.mjs';
import { PATIENT, runCommand } from '../support/commands.js';
import { newProject, scenario } from '../support/project.js';
import { notesProject, outcomes, STORE, testsOf } from '../support/sabotage.js';
import { newSite, ownServer } from '../support/site.js';

async function tasksProject(lies, whenDone) {
  const app = Object.assign(tasksApp(), { isBuggy: false, lies });
  const { url } = await newSite(app.routes, whenDone);
  const steps = [
    `type: {into: Password, text: "\${TASKS_PASSWORD}"}`,
    'click: Sign in button',
    'type: {into: New task, text: Buy milk}',
    'click: Add',
    'text_visible: {text: Saved, within: 1}',
    'relaunch: true',
    'text_visible: {text: Buy milk, within: 1}',
  ];
  const before = `node -e "fetch('${url}/api/test/reset?mode=fixed', {method: 'POST'})"`;
  const file = `before: ${JSON.stringify(before)}\n${scenario({ url: `${url}/login` }, ...steps)}`;
  const project = newProject({ 'add.test.yaml': file }, whenDone);
  const argus = (...args) => project.argus(args, { TASKS_PASSWORD: PASSWORD, ARGUS_INPUT_1: PASSWORD });
  return { app, project, argus };
}

describe.concurrent('argus sabotage', () => {
  test('finds the lying save of the task app, and exports a test that passes once the app is honest', async ({
    expect,
    onTestFinished,
  }) => {
    const { app, project, argus } = await tasksProject(true, onTestFinished);
    const { exitCode, stdout } = await argus(
      'sabotage',
      'add.test.yaml',
      '--fault',
      'http_500',
      'pressed_twice',
      'storage_full',
    );
    expect(outcomes(stdout), stdout).toEqual({
      http_500: 'FOUND',
      pressed_twice: 'FOUND',
      storage_full: 'does not apply',
    });
    expect(exitCode).toBe(1);
    expect(stdout).toContain('at most 11 times');
    expect(stdout).toContain('Step 4 (click "Add") saves, to POST /api.');
    expect(project.report().findings).toMatchObject([
      { verdict: 'verified', type: 'misleading_success', reproduction: { runs: '2/2' } },
      { verdict: 'verified', type: 'count_mismatch', reproduction: { runs: '2/2' } },
    ]);
    expect(app.tasks.filter(({ title }) => title === 'Buy milk')).toHaveLength(2);
    const tests = testsOf(project);
    expect(
      stdout + JSON.stringify(project.report()) + tests.map((path) => project.read(path.slice(project.home.length))),
    ).not.toContain(PASSWORD);
    expect((await argus('run', ...tests)).stdout).toContain('0 passed, 2 failed');
    app.lies = false;
    expect((await argus('run', ...tests)).stdout).toContain('2 passed, 0 failed');
  });

  test('passes its honest twin under every fault', async ({ expect, onTestFinished }) => {
    const { argus, project } = await tasksProject(false, onTestFinished);
    const { exitCode, stdout } = await argus('sabotage', 'add.test.yaml');
    expect(outcomes(stdout), stdout).toEqual({
      ...Object.fromEntries(
        ['http_500', 'http_401', 'dropped_connection', 'slow_response', 'offline', 'pressed_twice'].map((name) => [
          name,
          'passed',
        ]),
      ),
      storage_full: 'does not apply',
    });
    expect(stdout).toContain('http_401: passed. It reported the failure, with "The task was not added".');
    expect([exitCode, project.report().findings]).toEqual([0, []]);
  });

  test('finds the lying saves of the notes app, on a copy of its file', async ({ expect, onTestFinished }) => {
    const project = notesProject('swallow', onTestFinished);
    const { exitCode, stdout } = await project.argus(['sabotage', 'save.test.yaml', '--fault', 'disk_full']);
    expect([outcomes(stdout), exitCode], stdout).toEqual([{ disk_full: 'FOUND' }, 1]);
    expect(stdout).toContain('The app shows success and the data is gone when the disk is full (F1, verified 2/2)');
    const run = () => project.argus(['run', '--desktop', 'private', ...testsOf(project)]);
    expect((await run()).stdout).toContain('0 passed, 1 failed');
    project.write('bugs', 'none');
    expect((await run()).stdout).toContain('1 passed, 0 failed');
    expect(project.read('notes.json')).toBe(STORE);
  });

  test('passes its honest twin under every fault', async ({ expect, onTestFinished }) => {
    const { exitCode, stdout } = await notesProject('none', onTestFinished).argus(['sabotage', 'save.test.yaml']);
    expect(outcomes(stdout), stdout).toEqual({
      read_only: 'passed',
      disk_full: 'passed',
      killed_after_save: 'passed',
      killed_during_save: 'passed',
    });
    expect(stdout).toContain('"Read-only file system"');
    expect(exitCode).toBe(0);
  });

  test('refuses the host desktop, and an app that writes elsewhere, which is left untouched', async ({
    expect,
    onTestFinished,
  }) => {
    const project = notesProject('none', onTestFinished, ['--store', 'store']);
    expect(await project.argus(['sabotage', 'save.test.yaml', '--desktop', 'host'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('refused on the host desktop'),
    });
    expect(await project.argus(['sabotage', 'save.test.yaml'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`writes to "${project.home}/store.new"`),
    });
    expect(['store', 'store.new'].some((name) => existsSync(join(project.home, name)))).toBe(false);
  });

  test('exits 2 for a scenario that fails, saves nothing or is not reset, and 3 if no fault applies', async ({
    expect,
    onTestFinished,
  }) => {
    const kept = [];
    const { url } = await newSite(
      {
        '/': (response) =>
          response
            .writeHead(200, { 'content-type': 'text/html' })
            .end(
              `<h1>List</h1><p>${kept}</p><button>Idle</button><button onclick="fetch('/add', { method: 'POST' })">Add</button>`,
            ),
        '/add': (response) => kept.push('Milk') && response.end(),
      },
      onTestFinished,
    );
    const project = newProject({}, onTestFinished);
    const sabotage = async (click, text, before = '') => {
      project.write(
        'a.test.yaml',
        before + scenario({ url }, `click: ${click}`, 'relaunch: true', `text_visible: {text: ${text}, within: 0}`),
      );
      const { exitCode, stderr, stdout } = await project.argus(['sabotage', 'a.test.yaml', '--fault', 'storage_full']);
      return `${exitCode} ${stderr || stdout}`;
    };
    expect(await sabotage('Idle', 'Milk')).toMatch(/^2 .*do not pass without any fault. Step 3/);
    expect(await sabotage('Idle', 'List')).toMatch(/^2 .*save nothing/);
    expect(await sabotage('Add', 'Milk')).toMatch(/^2 .*The checks pass without step 1 too/);
    const { url: resetUrl } = await newSite({ '/': (response) => kept.splice(0) && response.end() }, onTestFinished);
    expect(await sabotage('Add', 'Milk', `before: node -e "fetch('${resetUrl}')"\n`)).toMatch(/^3 .*does not apply/s);
  });

  test('with a word for each run, a list of the latest rows is not damaged, and a message that repeats the word is no report', async ({
    expect,
    onTestFinished,
  }) => {
    const rows = ['Bread', 'Eggs', 'Salt'];
    const script =
      "fetch('/add', { method: 'POST', body: n.value }).then(() => (said.textContent = 'Saved ' + n.value))";
    const { url } = await newSite(
      {
        '/': (response) =>
          response.writeHead(200, { 'content-type': 'text/html' }).end(
            `<h1>Latest</h1><input id="n" aria-label="Item"><button onclick="${script}">Add</button><p role="status" id="said"></p><ul>${rows
              .slice(-3)
              .map((row) => `<li>${row}`)
              .join('')}</ul>`,
          ),
        '/add': (response, _, body) => (rows.includes(body) || rows.push(body)) && response.end(),
      },
      onTestFinished,
    );
    const project = newProject(
      {
        'a.test.yaml': scenario(
          { url },
          'type: {into: Item, text: "Milk {run}"}',
          'click: Add',
          'relaunch: true',
          'text_visible: "Milk {run}"',
        ),
        'b.test.yaml': scenario(
          { url },
          'fault: {name: http_500, request: POST /other, passes_if_reported: true}',
          'click: Add',
          'text_visible: Nonsense',
        ),
      },
      onTestFinished,
    );
    const { stdout } = await project.argus(['sabotage', 'a.test.yaml', '--fault', 'pressed_twice', 'http_500']);
    expect(outcomes(stdout), stdout).toEqual({ pressed_twice: 'passed', http_500: 'FOUND' });
    expect(await project.argus(['run', 'b.test.yaml'])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('never took effect'),
    });
  });

  test('the sandbox keeps every kind of change from a file outside it', async ({ expect, onTestFinished }) => {
    const { home, write, read } = newProject({ 'private/home/keep': '', 'private/launch/keep': '' }, onTestFinished);
    const file = write('real.txt', 'Mine');
    const { mode, mtimeMs } = statSync(file);
    const changes = [
      'open(p, "w")',
      'open(f"/dev/fd/{fd}", "w")',
      'os.fchmod(fd, 0o600)',
      'os.utime(p, (1, 1))',
      'os.utime(fd, (1, 1))',
      'os.unlink(p)',
      'os.link(p, "h")',
      'os.symlink(p, "s") or open("s", "w")',
      'os.rename("keep", p)',
    ];
    const program = `import os\np = ${JSON.stringify(file)}\nfd = os.open(p, os.O_RDONLY)\nfor change in ${JSON.stringify(changes)}:\n try: eval(change)\n except OSError as error: print(error.errno)\nopen("own", "w").write("ok")`;
    const folders = ['private/launch', 'private/home', 'private'].map((name) => join(home, name));
    const printed = execFileSync(
      `${ROOT}build/Release/argus_sandbox`,
      [...folders, '/usr/bin/python3', '-c', program],
      { cwd: folders[1], encoding: 'utf8' },
    );
    expect(printed.trim().split('\n')).toEqual(changes.map(() => String(constants.errno.EROFS)));
    expect([read('real.txt'), read('private/home/own')]).toEqual(['Mine', 'ok']);
    expect(statSync(file)).toMatchObject({ mode, mtimeMs });
  });

  test('as a tool it finds a save that ignores full storage, for a Playwright test and a regression check', async ({
    expect,
    onTestFinished,
  }) => {
    const { open, home } = await ownServer(PATIENT, {}, onTestFinished);
    const page = (
      onFailure,
    ) => `<h1>Notes</h1><input aria-label="Note" id="note"><button onclick="save()">Save</button><p id="said"></p><ul id="list"></ul>
      <script>list.innerHTML = localStorage.notes ?? '';
      function save() { try { localStorage.setItem('notes', list.innerHTML + '<li>' + note.value); } catch { ${onFailure} } said.textContent = 'Kept'; }</script>`;
    const routes = { '/': page('') };
    const { argus, url } = await open(routes);
    const steps = [
      { type: { into: 'Note', text: 'Tea {run}' } },
      { click: 'Save' },
      { relaunch: true },
      { text_visible: { text: 'Tea {run}', within: 1 } },
    ];
    const { data, text } = await argus.must('sabotage', { steps, faults: ['storage_full', 'offline'] });
    expect(data, text).toMatchObject({
      results: [{ outcome: 'finding', finding_id: 'F1' }, { outcome: 'not_applicable' }],
      remaining: [],
    });
    const run = async () => {
      const exported = await argus.must('export_test', { finding_id: 'F1', run: true });
      return `${exported.data.run.outcome} ${exported.text}`;
    };
    expect(await run()).toMatch(/^fails_on_symptom/);
    routes['/'] = page("return alert('No room')");
    expect(await run()).toMatch(/^passe/);
    expect((await runCommand('argus-regression', [url], { PATH: process.env.PATH, HOME: home })).stdout).toMatch(
      /^FIXED/,
    );
    expect((await argus.call('run_steps', { steps: [{ fault: 'offline' }] })).text).toContain('is for scenario files');
  });
});
