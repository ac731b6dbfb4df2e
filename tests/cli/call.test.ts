import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/run.mjs';
import { filesUnder, fixture, isAlive, newHost, startWorkbench } from '../support/host.js';
import { newProject } from '../support/project.js';
import { newSite } from '../support/site.js';

const ARGUS = `${ROOT}bin/argus.js`;

/** The pids of the servers that were started with this home folder. */
const serversOf = (home) =>
  readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && isAlive(Number(pid)))
    .filter((pid) => {
      try {
        const [command, environment] = ['cmdline', 'environ'].map((name) =>
          readFileSync(`/proc/${pid}/${name}`, 'utf8'),
        );
        return command.includes('call/server.js') && environment.includes(`HOME=${home}\0`);
      } catch {
        return false;
      }
    })
    .map(Number);

function endServersWithTest(home) {
  onTestFinished(async () => {
    for (const pid of serversOf(home)) process.kill(pid);
    await expect.poll(() => serversOf(home)).toEqual([]);
  });
}

function newShell(env = {}) {
  const project = newProject({ '.git/HEAD': '', 'src/a': '' });
  const { home } = project;
  endServersWithTest(home);
  const call = (args, options = {}) =>
    execa(
      process.execPath,
      [ARGUS, 'call', ...args.map((arg) => (typeof arg === 'string' ? arg : JSON.stringify(arg)))],
      {
        cwd: home,
        env: { PATH: process.env.PATH, HOME: home, ...env },
        extendEnv: false,
        reject: false,
        ...options,
      },
    );
  return { ...project, call };
}

test('calls from anywhere in a project reach one server, which verifies a bug and obeys the panic stop', async () => {
  const { call, home, write } = newShell();
  const site = await newSite({
    '/': `<input type=password aria-label=Password oninput="say(value)"><button onclick="say('paid'); this.after('Total: NaN')">Pay</button>`,
  });
  expect(await call(['start_session', { url: site.url, viewport_width: 2000 }])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('button "Pay"'),
  });
  const typed = await call(['type_into', '-'], {
    input: '{"description": "Password", "text": "hunter22"}',
    cwd: join(home, 'src'),
  });
  expect([typed.exitCode, typed.stdout.includes('hunter22'), site.events.at(-1)]).toEqual([0, false, 'hunter22']);
  expect(await call(['click_what', { description: 'Refund' }])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^\[no_match\]/),
  });
  expect((await call(['run_steps', { steps: [{ text_visible: { text: 'Paid', within: 0 } }] }])).exitCode).toBe(1);
  expect((await call(['click_wat'])).stdout).toContain('Did you mean click_what?');
  expect((await call(['-s', 'other', 'observe'])).stdout).toMatch(/^\[no_session\]/);

  const [, width, path] = /^Screenshot: (\d+)×.* scale 1 .*Saved at (\S+)$/.exec((await call(['screenshot'])).stdout);
  expect([width, (await sharp(path).metadata()).width]).toEqual(['2000', 2000]);
  const verify = { steps: [{ click: 'Pay' }], should: [{ text_absent: { text: 'NaN', within: 0 } }] };
  const found = await call(['--json', 'record_bug', { title: 'The total is NaN', severity: 'high', verify }]);
  expect(JSON.parse(found.stdout).data.verdict).toBe('verified');

  const before = [...site.events];
  write('.argus/abort', '');
  expect(await call(['click_what', { description: 'Pay' }])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^\[aborted\]/),
  });
  expect(site.events).toEqual(before);
  const folder = join(home, '.argus/sessions');
  expect(
    [folder, ...readdirSync(folder).map((name) => join(folder, name))].map((one) => statSync(one).mode & 0o777),
  ).toEqual([0o700, 0o600, 0o600]);

  const [, report] = /report: (\S+)/.exec((await call(['--stop'])).stdout);
  expect(readFileSync(report, 'utf8')).toContain('The total is NaN');
  await expect.poll(() => serversOf(home).length).toBe(1);
});

test('first calls that come together start one server, a killed one is replaced, and an idle one ends with its report', async () => {
  const { call, home, output } = newShell();
  await Promise.all([1, 2, 3].map(() => call(['screen_session_status'])));
  const [pid, ...others] = serversOf(home);
  expect(others).toEqual([]);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
  const started = await call(['start_external_session', { target: 'A game' }], {
    env: { HOME: home, ARGUS_CALL_IDLE_TIMEOUT_S: '3' },
  });
  expect(started.exitCode).toBe(0);
  await expect.poll(() => serversOf(home)).toEqual([]);
  expect([
    readdirSync(join(home, '.argus/sessions')),
    readdirSync(output).some((name) => name.endsWith('.html')),
  ]).toEqual([[], true]);
});

test('a command that is interrupted cancels its call', async () => {
  const { call } = newShell();
  const site = await newSite({
    '/': `<button onclick="say('first')">First</button><button onclick="say('second')">Second</button>`,
  });
  await call(['start_session', { url: site.url }]);
  const running = call(['run_steps', { steps: [{ click: 'First' }, { wait: 20 }, { click: 'Second' }] }]);
  await expect.poll(() => site.events).toEqual(['first']);
  running.kill('SIGINT');
  await running;
  expect([(await call(['observe'])).exitCode, site.events]).toEqual([0, ['first']]);
});

test('mistakes exit with 2 and name the cause, and a guard that the server lacks is never dropped silently', async () => {
  const { call, home } = newShell();
  const refusal = (args) => call(args).then(({ exitCode, stderr }) => `${exitCode} ${stderr}`);
  expect(await refusal(['type_into', '{"text": hunter22}'])).toMatch(/^2 (?!.*hunter22).*not JSON/s);
  expect(await refusal(['-s', '../x', 'observe'])).toMatch(/^2 .*letters, digits/);
  expect(await refusal(['--desktop', 'vm', 'observe'])).toMatch(/^2 \[desktop_unavailable\]/);
  expect((await call([])).stdout).toMatch(/screen_click_what.*record_bug/s);
  expect((await call(['click_what', '--describe'])).stdout).toContain('description (required)');
  expect(serversOf(home)).toEqual([]);
  await call(['observe']);
  expect(await refusal(['--abort-file', 'stop', 'observe'])).toMatch(/^2 .*another value of --abort-file/);
  await call(['--stop']);
  await execa('chmod', ['755', join(home, '.argus/sessions')]);
  expect(await refusal(['observe'])).toMatch(/^2 .*only you can open/);
});

test('a server that is started again needs the settings of the first, and a name is one session in each project', async () => {
  const { call, home, write } = newShell();
  await call(['-s', 'admin', '--abort-file', 'stop', 'start_external_session', { target: 'A game' }]);
  const [pid] = serversOf(home);
  write('other/.git/HEAD', '');
  expect((await call(['-s', 'admin', 'end_session'], { cwd: join(home, 'other') })).stdout).toMatch(/^\[no_session\]/);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await call(['-s', 'admin', 'screen_session_status'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('started with --abort-file'),
  });
  await call(['-s', 'admin', '--stop']);
  expect((await call(['-s', 'admin', 'screen_session_status'])).exitCode).toBe(0);
});

test('arguments that are given in place of the tool are not stored', async () => {
  const { call, output } = newShell();
  await call(['start_external_session', { target: 'A game' }]);
  expect((await call([{ description: 'Password', text: 'hunter22' }])).exitCode).toBe(1);
  await call(['--stop']);
  const stored = filesUnder(output)
    .map((path) => readFileSync(path, 'latin1'))
    .join();
  expect([stored.includes('no tool of that name'), stored.includes('hunter22')]).toEqual([true, false]);
});

test('the terminal that a call comes from is off limits, though the server is not its child', async () => {
  const host = await newHost();
  endServersWithTest(host.home);
  await startWorkbench(host, 'other');
  const call = `"${process.execPath}" "${ARGUS}" call`;
  await execa('sh', ['-c', `${call} screen_session_status`], { env: host.env, cwd: host.home, extendEnv: false });
  const script = `until xdotool search --onlyvisible --name ^terminal$; do sleep 0.1; done; ${call} start_screen_session '{"target_app": "terminal"}'; ${call} start_screen_session`;
  const { stdout } = await execa(fixture('workbench.py'), ['--name', 'terminal', '--child', script], {
    env: host.env,
    cwd: host.home,
    extendEnv: false,
  });
  expect(stdout).toMatch(/\[permission_denied\] "?terminal.*Session started on "?other/s);
});

test('a command of an installation that was never built says what to run', async () => {
  const { home, write } = newProject({ 'package.json': '{"type": "module"}' });
  for (const name of readdirSync(`${ROOT}bin`)) write(`bin/${name}`, readFileSync(`${ROOT}bin/${name}`));
  const { exitCode, stderr } = await execa(process.execPath, [join(home, 'bin/argus-mcp.js')], { reject: false });
  expect([exitCode, stderr, existsSync(join(home, 'dist'))]).toEqual([
    2,
    expect.stringContaining('npm run build'),
    false,
  ]);
});
