import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { serveFolder, todoApp } from '../../scripts/lib/folder-server.mjs';
import { ROOT } from '../../scripts/lib/run.mjs';
import { PASSWORD, tasksApp } from '../fixtures/tasks.mjs';
import { filesUnder, isAlive } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';
import { newSite } from '../support/site.js';

const variable = (name) => `"\${${name}}"`;
const outcomes = (project) => Object.fromEntries(project.results().map(({ name, outcome }) => [name, outcome]));
const leaks = ({ output }, stdout, secret) => [
  ...(stdout.includes(secret) ? ['stdout'] : []),
  ...filesUnder(output).filter((path) => readFileSync(path).includes(secret)),
];
const inFolder = (scenarios) =>
  Object.fromEntries(Object.entries(scenarios).map(([name, text]) => [`.argus/${name}.test.yaml`, text]));

describe.concurrent('argus run', () => {
  test('the examples pass on a real editor, web app and pager', async ({ expect, onTestFinished }) => {
    const project = newProject({ 'note.txt': 'Old' }, onTestFinished);
    const site = await serveFolder(todoApp('backbone'));
    onTestFinished(site.close);
    const { exitCode, stdout } = await project.argus(['run', join(ROOT, 'examples'), '--junit', 'ci/junit.xml'], {
      TODO_URL: site.url,
    });
    expect(stdout).toMatch(/✓ click "File > Save" \(\d+\.\d\d s\).*\n3 passed, 0 failed in [\d.]+ s$/s);
    expect([exitCode, project.read('note.txt')]).toEqual([0, 'Héllo 日本語']);
    expect(project.read('ci/junit.xml')).toContain('tests="3" failures="0" errors="0"');
  });

  test('a failure shows its line, what was there and a screenshot, and a secret shows nowhere', async ({
    expect,
    onTestFinished,
  }) => {
    const app = tasksApp();
    const { url } = await newSite(app.routes, onTestFinished);
    const steps = [
      `type: { into: Password, text: ${variable('PASSWORD')} }`,
      'click: Sign in',
      'type: { into: New task, text: "<i>Call\\n" }',
      'relaunch',
      'text_visible: { text: <i>Call, within: 1 }',
    ];
    const project = newProject(inFolder({ tasks: scenario({ url }, ...steps) }), onTestFinished);
    expect(await project.argus(['run'])).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining('tasks.test.yaml:3: The variable PASSWORD is empty or not set.'),
    });
    const { exitCode, stdout } = await project.argus(['run'], { PASSWORD });
    expect(stdout).toMatch(/tasks.test.yaml:7: "<i>Call" does not show.\n {2}What was there:.*Pay rent/s);
    expect([exitCode, existsSync(/Screenshot: (.*)/.exec(stdout)[1])]).toEqual([1, true]);
    expect(readFileSync(project.newest(/^scenarios.*html$/), 'utf8')).toContain('&#60;i&#62;Call');
    expect(leaks(project, stdout, PASSWORD)).toEqual([]);
    app.isBuggy = false;
    expect((await project.argus(['run'], { PASSWORD })).exitCode).toBe(0);
  });

  test('no assertion passes on what only looks like it', async ({ expect, onTestFinished }) => {
    const { url } = await newSite(
      {
        '/': `<h1>List</h1><p>Old note</p><a href="/other">Next</a><label>New <input></label><button>Save as</button><button disabled>Undo</button><p hidden>Ghost</p>`,
        '/other': '<h1>Elsewhere</h1>',
        '/late': `<h1>List</h1><p id="p"></p><script>setInterval(() => p.textContent = 'Ghost', 2500)</script>`,
        '/dimmed': `<div style="position:relative;height:200px"><button>Undo</button><div style="position:absolute;inset:0;background:#0003"></div></div>`,
        '/down': (response) => response.writeHead(500).end('Oops'),
      },
      onTestFinished,
    );
    const here = (...steps) => scenario({ url }, ...steps);
    const project = newProject(
      inFolder({
        sound: here(
          'type: { into: New, text: 007 }',
          'text_visible: 007',
          'value: { of: New, is: 007 }',
          'element_exists: { name: Undo, state: disabled }',
          'text_absent: Ghost',
        ),
        unsent: here('type: { into: New, text: "Milk\\n" }', 'text_visible: { text: Milk, within: 0 }'),
        partial: here('element_exists: { name: Save, within: 0 }'),
        value: here('type: { into: New, text: 10.5 }', 'value: { of: New, is: 10, within: 0 }'),
        late: here('navigate: /late', 'text_absent: Ghost'),
        'other-view': here('click: Next', 'text_absent: Old note'),
        underOverlay: here('navigate: /dimmed', 'element_absent: Undo button'),
        'error-page': here('navigate: /down', 'element_absent: Undo'),
      }),
      onTestFinished,
    );
    const { exitCode, stdout } = await project.argus(['run', '--workers', '2']);
    expect(outcomes(project)).toEqual({
      sound: 'passed',
      unsent: 'failed',
      partial: 'failed',
      value: 'failed',
      late: 'failed',
      'other-view': 'inconclusive',
      underOverlay: 'inconclusive',
      'error-page': 'inconclusive',
    });
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('1 passed, 4 failed, 3 could not tell')]);
  });

  test('every web action has a step', async ({ expect, onTestFinished }) => {
    const { url, events } = await newSite(
      {
        '/': `<button style="position:fixed;right:0;bottom:0;width:60px;height:60px" onclick="say('corner')">C</button>
          <button onclick="say(prompt('Name?'))">Ask</button><b onmouseenter="say('hover')" onclick="">Tip</b>
          <label>Size <select onchange="say(this.value)"><option>S<option>L</select></label>
          <label>Photo <input type="file" onchange="say(this.files[0].name)"></label>
          <form onsubmit="say(q.value); return false"><label>Query <input id="q"></label><button>Go</button></form>
          <script>matchMedia('(prefers-color-scheme: dark)').onchange = () => say('dark')</script>`,
        '/two': `<h1>Two</h1><p draggable="true">Card</p><a href="/phone" target="_blank">Elsewhere</a>
          <p ondragover="return false" ondrop="say(event.dataTransfer.files[0]?.name ?? 'card'); return false">Bin</p>`,
        '/phone': `<button onclick="say(/iPhone/.test(navigator.userAgent) ? 'phone' : 'desktop')">Which</button>`,
      },
      onTestFinished,
    );
    const steps = [
      'navigate: /two',
      'drag: { from: Card, to: Bin }',
      'drop: { onto: Bin, file: cat.txt }',
      'click: Elsewhere',
      'switch_tab: 0',
      'text_visible: Card',
      'switch_tab: 1',
      'click: Which',
      'close_tab: 1',
      'back',
      'click: { target: Ask, prompt_text: Ada }',
      'hover: Tip',
      'select: { in: Size, value: L }',
      'upload: { into: Photo, files: cat.txt }',
      'form: { fields: { Query: one } }',
      'paste: { into: Query, text: two }',
      'press: { key: Enter, in: Query }',
      'media: dark',
      'resize: { width: 400, height: 300 }',
      'click_at: { x: 380, y: 280 }',
      'device: iPhone 13',
      'navigate: /phone',
      'click: Which',
    ];
    const project = newProject({ 'cat.txt': '', ...inFolder({ all: scenario({ url }, ...steps) }) }, onTestFinished);
    expect((await project.argus(['run'])).stdout).toContain('1 passed');
    expect(events).toEqual('card cat.txt desktop Ada hover L cat.txt one two dark corner phone'.split(' '));
  });

  test('a baseline is written only by --update, and one changed digit fails it', async ({ expect, onTestFinished }) => {
    const text = scenario({ command: 'cat total.txt' }, 'screenshot: { name: total, within: 0 }');
    const project = newProject({ 'total.txt': 'Total: 18', ...inFolder({ look: text }) }, onTestFinished);
    const codes = [];
    for (const flags of [[], ['--update'], []]) codes.push((await project.argus(['run', ...flags])).exitCode);
    project.write('total.txt', 'Total: 13');
    const { exitCode, stdout } = await project.argus(['run']);
    expect([...codes, exitCode]).toEqual([2, 0, 0, 1]);
    expect(stdout).toMatch(/differs from the baseline in \d+ pixels.*Screenshot: .*difference.png/s);
  });

  test("a terminal's text is its screen, and its program's end is judged", async ({ expect, onTestFinished }) => {
    const shell = (command, ...steps) => scenario({ command, columns: 20 }, ...steps);
    const project = newProject(
      inFolder({
        screen: shell(
          String.raw`test -t 0 && printf 'Working\r\033[KDone \033[8mghost\033[0m\nthis line wraps around 日本語\n'; seq 100`,
          'exit_code: 0',
          'text_visible: Done',
          'text_visible: wraps around 日本語',
          'text_absent: Working',
          'text_absent: ghost',
        ),
        interrupted: shell(
          'trap "exit 7" INT; echo Ready; while :; do sleep 0.1; done',
          'press: ctrl-c',
          'exit_code: 7',
        ),
        password: shell(
          'stty -echo; printf "Word: "; read word; test "$word" = sesame"9"',
          'type: "sesame9\\n"',
          'exit_code: 0',
        ),
        code: shell('exit 3', 'exit_code: 0'),
        crash: shell('echo Hi; kill -SEGV $$', 'text_visible: Hi'),
        missing: scenario({ command: 'no-such-program', args: ['; touch owned'] }, 'exit_code: 127'),
        stubborn: shell('trap "" HUP; echo $$ > pid; echo Up; exec sleep 500', 'text_visible: Up'),
        misspelt: shell('true', 'exit_cod: 0'),
        'then-fails': shell('echo Saved; sleep 0.2; exit 4', 'text_visible: Saved'),
        'then-relaunched': shell('echo Hi; test -e once || { touch once; kill -SEGV $$; }', 'relaunch'),
        'trap-less': shell('echo Up; exec sleep 9', 'press: ctrl-c', 'exit_code: 130'),
        unheard: shell('true', 'exit_code: 0', 'text_absent: Error'),
        'with-a-job': shell('set -m; trap "" HUP; sleep 500 & echo $! > job', 'exit_code: 0'),
      }),
      onTestFinished,
    );
    const { exitCode, stdout } = await project.argus(['run']);
    expect(project.results().map(({ outcome }) => outcome)).toEqual([
      'failed',
      'failed',
      'passed',
      'error',
      'error',
      'passed',
      'passed',
      'passed',
      'failed',
      'failed',
      'passed',
      'passed',
      'passed',
    ]);
    if (process.platform === 'linux') await expect.poll(() => isAlive(project.read('job').trim())).toBe(false);
    expect([exitCode, existsSync(join(project.home, 'owned')), isAlive(project.read('pid').trim())]).toEqual([
      2,
      false,
      false,
    ]);
    expect(leaks(project, stdout, 'sesame9')).toEqual([]);
  });

  test('a secret is hidden by its name and in a terminal screenshot, and garbles no outcome', async ({
    expect,
    onTestFinished,
  }) => {
    const token = variable('API_TOKEN');
    const target = { command: 'echo', args: ['Key:', JSON.parse(token)], columns: 12 };
    const project = newProject(
      inFolder({
        argument: scenario(target, 'screenshot: key', `text_absent: { text: ${token}, within: 0 }`),
        word: scenario({ command: 'printf Password:; read word' }, 'type: "pass\\n"', 'exit_code: 0'),
      }),
      onTestFinished,
    );
    const { exitCode, stdout } = await project.argus(['run', '--update'], { API_TOKEN: 'first-0123456789' });
    expect([exitCode, leaks(project, stdout, '0123456789')]).toEqual([1, []]);
    expect((await project.argus(['run'], { API_TOKEN: 'other-9876543210' })).stdout).toContain('✓ screenshot "key"');
  });

  test('shards share the files out, and the panic stop and Ctrl-C end a run', async ({ expect, onTestFinished }) => {
    const files = ['a', 'b', 'c'].map((name) => [
      name,
      scenario({ command: `echo ${name} | tee -a ran` }, 'exit_code: 0'),
    ]);
    const project = newProject(inFolder(Object.fromEntries(files)), onTestFinished);
    for (const shard of ['2/2', '1/2']) await project.argus(['run', '--shard', shard]);
    expect((await project.argus(['run', '--shard', '3/2'])).exitCode).toBe(2);
    const abort = project.write('.argus/abort', '');
    expect(await project.argus(['run'])).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining('A person stopped Argus'),
    });
    expect(project.read('ran')).toBe('b\na\nc\n');
    rmSync(abort);
    const running = project.argus([
      'run',
      project.write('long.yaml', scenario({ command: 'echo $$ | tee pid; exec sleep 500' }, 'wait: 500')),
    ]);
    await expect.poll(() => project.read('pid')).toMatch(/\d\n/);
    running.kill('SIGINT');
    expect([(await running).exitCode, isAlive(project.read('pid').trim())]).toEqual([2, false]);
    const waiting = project.write(
      'wait.yaml',
      scenario({ command: 'echo Up; sleep 0.5; touch .argus/abort' }, 'wait: 500'),
    );
    expect((await project.argus(['run', waiting])).exitCode).toBe(2);
  });

  test('init writes an example that passes and keeps what is there, and watch runs what changes', async ({
    expect,
    onTestFinished,
  }) => {
    const project = newProject({ '.argus/config.yaml': 'mine', 'src/a': '' }, onTestFinished);
    await project.argus(['init']);
    expect(project.read('.argus/config.yaml')).toBe('mine');
    const watching = project.argus(['watch', '--also', 'src']);
    onTestFinished(() => void watching.kill('SIGKILL'));
    let output = '';
    watching.stdout.on('data', (chunk) => (output += chunk));
    const summaries = () => output.match(/^\d+ passed, \d+ failed(?=.*\nWaiting)/gm);
    await expect.poll(summaries).toEqual(['1 passed, 0 failed']);
    project.write('.argus/new.test.yaml', scenario({ command: 'false' }, 'exit_code: 0'));
    await expect.poll(summaries).toEqual(['1 passed, 0 failed', '0 passed, 1 failed']);
    project.write('src/a', 'changed');
    await expect.poll(summaries).toEqual(['1 passed, 0 failed', '0 passed, 1 failed', '1 passed, 1 failed']);
    watching.kill('SIGINT');
    expect((await watching).exitCode).toBe(0);
  });
});
