// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workflows and scenarios spell variables so.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { list } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { connect } from '../../scripts/lib/client.mjs';
import { ROOT, TOOLS } from '../../scripts/lib/run.mjs';
import { junitProblems, sarifProblems } from '../support/formats.js';
import { newProject, scenario } from '../support/project.js';
import { freePort } from '../support/site.js';
import { runWorkflow, WORKFLOW } from '../support/workflow.js';

const NOTES_APP = readFileSync(`${ROOT}examples/notes.mjs`, 'utf8');

const lint = ({ home }) =>
  execa('actionlint', [WORKFLOW], { cwd: home, env: { PATH: `${TOOLS}/bin:${process.env.PATH}` }, reject: false });

test("the workflow's commands fail on the buggy app and pass on the fixed one", async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  const port = new URL(url).port;
  const steps = [{ type: { into: 'Note', text: 'Milk' } }, { click: 'Add' }, { navigate: '/' }];
  const file = scenario({ url }, ...steps.map((step) => JSON.stringify(step)), 'text_visible: {text: Milk, within: 0}');
  const project = newProject({
    'app.mjs': NOTES_APP,
    '.argus/keep.test.yaml': `name: A *note* is kept\nbefore: touch reset\n${file}`,
  });
  const { home, read, argus } = project;
  const app = execa(process.execPath, ['app.mjs', port], { cwd: home, reject: false });
  onTestFinished(() => void app.kill());
  await expect
    .poll(() =>
      fetch(url).then(
        () => true,
        () => false,
      ),
    )
    .toBe(true);
  const agent = await connect([], { env: { PATH: process.env.PATH, HOME: home }, cwd: home });
  await agent.must('start_session', { url });
  await agent.must('run_steps', { steps: steps.slice(0, 2) });
  const verify = { expect: 'absent', target_text: 'Milk' };
  expect((await agent.must('record_bug', { title: 'A note is lost', severity: 'high', verify })).data.verdict).toBe(
    'verified',
  );
  await agent.close();
  app.kill();
  await app;

  expect((await argus(['init', '--ci'])).stderr).toContain(`--url ${url} --serve`);
  expect(existsSync(join(home, '.github'))).toBe(false);
  expect((await argus(['init', '--ci', '--serve', `node app.mjs ${port} '\${{ a }}'`])).exitCode).toBe(0);
  expect(await lint(project)).toMatchObject({ exitCode: 0, stdout: '' });
  expect(read(WORKFLOW)).toMatch(/sh -c 'touch reset'\n +argus-regression/);

  // Installing needs the registry, so `npm run test:install` tries that step.
  mkdirSync(join(home, 'bin'));
  for (const name of ['argus', 'argus-regression']) symlinkSync(`${ROOT}bin/${name}.js`, join(home, 'bin', name));
  const run = () =>
    runWorkflow(
      project,
      { HOME: home, PATH: `${home}/bin:${dirname(process.execPath)}:${process.env.PATH}` },
      { skip: 'Install Argus' },
    );
  const problems = () =>
    readdirSync(join(home, 'argus-results')).map((name) => {
      const path = `argus-results/${name}`;
      return name.endsWith('.xml') ? junitProblems(join(home, path)) : sarifProblems(JSON.parse(read(path)));
    });
  const buggy = await run();
  expect(Object.values(buggy.codes), buggy.output).toEqual([0, 1, 1]);
  expect(buggy.summary).toMatch(
    /### A \\\*note\\\* is kept.*\n2\. click "Add".*### A note is lost\n\nSTILL-PRESENT.*\n2\. Type "Milk"/s,
  );
  expect(problems()).toEqual([[], [], [], []]);
  const [ofScenarios, ofFindings] = ['scenarios', 'regression-1'].map(
    (name) => JSON.parse(read(`argus-results/${name}.sarif`)).runs[0],
  );
  expect(ofScenarios.results[0].locations).toEqual([
    { physicalLocation: { artifactLocation: { uri: '.argus/keep.test.yaml' }, region: { startLine: 8 } } },
  ]);
  expect(ofFindings.automationDetails.id).not.toBe(ofScenarios.automationDetails.id);

  project.write('app.mjs', NOTES_APP.replace('notes.concat', 'notes.push'));
  const fixed = await run();
  expect(Object.values(fixed.codes), fixed.output).toEqual([0, 0, 0]);
  expect(fixed.summary).toMatch(/1 passed, 0 failed.*0 still present, 1 fixed/s);
  expect(problems()).toEqual([[], [], [], []]);
});

test('it overwrites nothing unasked, and sets up a desktop, secrets and a copy of Argus', async () => {
  const project = newProject({
    [WORKFLOW]: 'mine',
    'package-lock.json': '{}',
    '.argus/a.test.yaml': scenario({ app: 'mousepad', args: ['${PWD}/a'] }, 'type: "${PASSWORD}"'),
  });
  const { argus, read, home } = project;
  expect([(await argus(['init', '--ci'])).exitCode, read(WORKFLOW)]).toEqual([2, 'mine']);
  expect((await argus(['init', '--force'])).stderr).toContain('--force requires --ci');
  expect((await argus(['init', '--ci', '--force'])).stdout).toMatch(/installs mousepad.*secrets: PASSWORD$/s);
  expect(await lint(project)).toMatchObject({ exitCode: 0, stdout: '' });
  const { steps } = parse(read(WORKFLOW)).jobs.argus;
  expect(steps.map(({ run }) => run).join()).toMatch(
    /xvfb.*build-addon.*npm ci.*argus run.*argus-regression mousepad/s,
  );
  expect(steps[4].env.PASSWORD).toBe('${{ secrets.PASSWORD }}');
  const packed = [];
  await list({ file: join(home, '.argus/argus-testing.tar.gz'), onReadEntry: ({ path }) => packed.push(path) });
  expect(packed).toEqual(
    expect.arrayContaining(['package/package.json', 'package/bin/argus.js', 'package/dist/cli/argus.js']),
  );
});

test("a saved test has no path of the repository, and works on a clone's files", async () => {
  const [original, clone] = ['Original', 'Clone'].map((name) =>
    newProject({ '.git/HEAD': '', 'a.html': `<h1>Shop</h1>${name}` }),
  );
  const env = { PATH: process.env.PATH, HOME: original.home, ARGUS_FILE_ROOTS: JSON.stringify([original.home]) };
  const agent = await connect([], { env, cwd: original.home });
  onTestFinished(() => agent.close());
  await agent.must('start_session', { url: `file://${original.home}/a.html` });
  await agent.must('run_steps', { steps: [{ text_visible: { text: 'Original', within: 0 } }], save_as: 'a' });
  const source = original.read('argus-reports/scenarios/a.test.yaml');
  expect(source).not.toContain(original.home);
  expect(await clone.argus(['run', clone.write('a.test.yaml', source)])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('"Clone"'),
  });
});

test('in an empty project it writes the example too, and a check with nothing on record still writes its files', async () => {
  const project = newProject();
  await project.argus(['init', '--ci']);
  expect([(await lint(project)).exitCode, existsSync(join(project.home, '.argus/example.test.yaml'))]).toEqual([
    0,
    true,
  ]);
  await execa(`${ROOT}bin/argus-regression.js`, ['localhost:1', '--junit', 'a.xml', '--summary', 'a.md'], {
    cwd: project.home,
  });
  expect([junitProblems(join(project.home, 'a.xml')), project.read('a.md')]).toEqual([
    [],
    expect.stringContaining('Nothing was checked'),
  ]);
});
