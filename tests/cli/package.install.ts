// `npm run test:install`: installs the last commit as a new user would. It needs the npm registry, and some minutes.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../scripts/lib/client.mjs';
import { ROOT } from '../../scripts/lib/run.mjs';
import { verbs } from '../support/host.js';
import { newProject } from '../support/project.js';
import { newSite } from '../support/site.js';
import { runWorkflow } from '../support/workflow.js';

const outsideNpm = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(?:registry|cafile))/i.test(name)),
);
const npm = (cwd, args, env = {}) => execa('npm', args, { cwd, env: { ...outsideNpm, ...env }, extendEnv: false });
const FROM_GIT = `git+file://${ROOT}`;

async function serverIn(home, server) {
  const argus = await connect(['--tool-profile', 'full'], {
    env: { PATH: process.env.PATH, HOME: home },
    cwd: home,
    server,
  });
  onTestFinished(() => argus.close());
  return argus;
}

async function expectWebMode(argus) {
  const site = await newSite({ '/': `<button onclick="say('pressed')">Press</button><p>NaN</p>` });
  await argus.must('start_session', { url: site.url });
  await argus.must('click_what', { description: 'Press' });
  expect(site.events).toEqual(['pressed']);
  const verify = { expect: 'present', target_text: 'NaN' };
  expect((await argus.must('record_bug', { title: 'NaN', severity: 'low', verify })).data.verdict).toBe('verified');
}

async function expectScreenMode(argus, { write }) {
  const file = write('note.txt', '');
  await argus.must('screen_launch', { target: 'mousepad', args: [file], wait_s: 14 });
  await argus.must('start_screen_session');
  const { type, click, report } = verbs(argus);
  await type('text area', 'Installed');
  await click('File > Save');
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('Installed');
  expect(existsSync((await report()).html)).toBe(true);
}

test('the tarball holds only what is needed, and works installed globally, with and without a compiler', async () => {
  const project = newProject();
  const { home } = project;
  const { stdout } = await npm(home, ['pack', FROM_GIT, '--json']);
  const [{ filename, files }] = Object.values(JSON.parse(stdout.slice(stdout.search(/^[[{]/m)))).flat();
  const needed =
    /^(?:bin\/.*\.js|dist\/.*\.(?:js|css|txt|ts)|native\/.*|swift-helper\/(?:Package.swift|(?:Sources|Fixture)\/.*)|plugins\/skills\/.*|scripts\/(?:build-addon|plugins).mjs|binding.gyp|package.json|README.md|LICENSE)$/;
  expect(files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);
  const install = (prefix, env?) =>
    npm(home, ['install', '--global', '--prefix', join(home, prefix), `./${filename}`], env);

  await install('whole');
  const whole = await serverIn(home, join(home, 'whole/bin/argus-mcp'));
  await expectWebMode(whole);
  await expectScreenMode(whole, project);
  await npm(join(home, 'whole/lib/node_modules/argus-testing'), ['run', 'plugins', '--', join(home, 'bundles')]);
  expect(project.read('bundles/claude-code/plugins/argus/.mcp.json')).toContain(join(home, 'whole'));
  expect(existsSync(join(home, 'bundles/codex/plugins/argus/skills/review/SKILL.md'))).toBe(true);

  // Without a compiler, and with install scripts refused, as npm 12 does.
  for (const [prefix, env] of Object.entries({
    lame: { CXX: 'false' },
    refused: { npm_config_ignore_scripts: 'true' },
  })) {
    await install(prefix, env);
    const server = join(home, prefix, 'bin/argus-mcp');
    await expectWebMode(await serverIn(home, server));
    const flags = ['--tool-profile', 'screen', '--desktop', 'private', '--doctor'];
    const doctor = await execa(server, flags, { cwd: home, env: { HOME: home }, reject: false });
    const fix = /X11 addon.*\n +Fix: .*apt-get install g\+\+.*then `(.*)`/.exec(doctor.stdout)?.[1];
    expect([doctor.exitCode, fix]).toEqual([1, expect.stringContaining('build-addon')]);
    if (prefix === 'lame') continue;
    await execa('sh', ['-c', fix]);
    await expectScreenMode(await serverIn(home, server), project);
  }
});

test('the workflow of `argus init --ci` installs Argus, and runs a scenario', async () => {
  const project = newProject();
  await project.argus(['init', '--ci']);
  const { codes, output, summary } = await runWorkflow(project, outsideNpm);
  expect([Object.values(codes), summary], output).toEqual([[0, 0, 0], expect.stringContaining('1 passed')]);
});

test('from a git URL, it runs web mode and screen mode, and a global install is told to clone it', async () => {
  const project = newProject({ 'package.json': '{}' });
  await expect(
    npm(project.home, ['install', '--global', '--prefix', join(project.home, 'global'), FROM_GIT]),
  ).rejects.toThrow('git clone GIT_URL');
  await npm(project.home, ['install', FROM_GIT]);
  const argus = await serverIn(project.home, join(project.home, 'node_modules/.bin/argus-mcp'));
  await expectWebMode(argus);
  await expectScreenMode(argus, project);
});
