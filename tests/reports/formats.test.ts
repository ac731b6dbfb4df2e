import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser/executable.js';
import { TypedValues } from '../../src/secrets/typed-values.js';
import { runCommand } from '../support/commands.js';
import { junitProblems, sarifProblems } from '../support/formats.js';
import { filesUnder } from '../support/host.js';
import { newProject } from '../support/project.js';
import { newSite, ownServer } from '../support/site.js';

const NASTY = '<img src=x onerror=alert(1)> ]]> [link](http://evil.invalid) {0} & "\u0001';
const PAGE = `<p id="p">Prise</p><button onclick="p.style.color = 'red'">Red</button><button onclick="p.style.color = 'blue'">Blue</button>`;

async function reports(env = {}, tamper = (_path) => {}) {
  const { argus, click, claim, text } = await (await ownServer([], env)).open(PAGE, { goals: [NASTY] });
  for (const name of ['Red', 'Blue']) await click(name);
  await claim({ expect_status: 500 }, { title: 'Refuted', severity: 'critical' });
  await claim(undefined, {
    title: NASTY,
    severity: 'info',
    evidence: { description: `# ${NASTY}`, url: 'not a url', steps: [NASTY] },
  });
  await claim({ expect: 'present', target_text: 'Prise' }, { title: 'Misspelt', severity: 'critical' });
  tamper(/Saved at (\S+)/.exec(await text('screenshot'))[1]);
  const ended = await argus.must('end_session');
  const read = (kind) => readFileSync(ended.data.reports[kind], 'utf8');
  return { ended, paths: ended.data.reports, read };
}

async function browserPage() {
  const browser = await chromium.launch({ executablePath: findBrowser(undefined, chromium.executablePath()) });
  onTestFinished(() => browser.close());
  return browser.newPage();
}

test('each format keeps the verdicts apart, and text stays text', async () => {
  const { ended, paths, read } = await reports();
  expect(ended.text).toContain('3 findings (1 reproduced, 1 observed, 1 not reproduced)');
  expect(Object.values(paths).map((path) => path.replace(/.*report_\d{8}_\d{6}/, ''))).toEqual([
    '.html',
    '.json',
    '.md',
    '.junit.xml',
    '.sarif',
  ]);
  expect(JSON.parse(read('json')).summary).toMatchObject({ total: 3, verified: 1 });

  const sarif = JSON.parse(read('sarif'));
  expect([sarifProblems(sarif), junitProblems(paths.junit)]).toEqual([[], []]);
  expect(sarifProblems({ ...sarif, version: '1' })).not.toEqual([]);
  expect(sarif.runs[0].results[0].locations).toMatchObject([
    {
      physicalLocation: { artifactLocation: { uri: expect.stringMatching(/^127\.0\.0\.1_\d+$/) } },
      logicalLocations: [{ fullyQualifiedName: expect.stringMatching(/^http:\/\/127/) }],
    },
  ]);
  expect(sarif.runs[0].results.map(({ level }) => level)).toEqual(['error', 'note', 'none']);
  expect(sarif.runs[0].results[1].message.text).toContain('\\[link\\](http://evil.invalid) {{0}}');
  expect(read('markdown')).not.toMatch(/(?<!\\)<img|(?<!\\)\[link|^# \\?</m);

  const page = await browserPage();
  const cases = await page.evaluate((xml) => {
    const parsed = new DOMParser().parseFromString(xml, 'text/xml');
    return [...parsed.querySelectorAll('testcase, parsererror')].map((each) => [
      each.getAttribute('name'),
      each.firstChild.nodeName,
    ]);
  }, read('junit'));
  expect(cases).toEqual([
    ['[PROVEN] Misspelt', 'failure'],
    [`[UNVERIFIED] ${NASTY.replace('\u0001', '\ufffd')}`, 'failure'],
    ['[REFUTED] Refuted', 'skipped'],
  ]);

  await page.goto(`file://${paths.html}`);
  expect(await page.locator('section h2, section h3').allTextContents()).toEqual([
    'Reproduced',
    'Misspelt',
    'Observed',
    NASTY,
    'Not reproduced',
    'Refuted',
  ]);
  const sources = await page.locator('img').evaluateAll((images) => images.map((image) => image.getAttribute('src')));
  for (const source of sources) expect((await sharp(join(dirname(paths.html), source)).metadata()).format).toBe('webp');
  expect(await page.locator('#step-2 .change').count()).toBe(1);
});

test('a portable report needs no other file', async () => {
  const { paths, read } = await reports({ ARGUS_PORTABLE_REPORT: '1' });
  expect(read('html')).not.toMatch(/(?:src|href)="(?!data:|#)/);
  rmSync(join(dirname(paths.html), 'screenshots'), { recursive: true });
  const page = await browserPage();
  await page.goto(`file://${paths.html}`);
  await expect
    .poll(() =>
      page
        .locator('img')
        .first()
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(1000);
});

test('a run without findings has a test case', async () => {
  const { argus } = await (await ownServer()).open(PAGE);
  const { reports: paths } = (await argus.must('end_session')).data;
  expect([junitProblems(paths.junit), sarifProblems(JSON.parse(readFileSync(paths.sarif, 'utf8')))]).toEqual([[], []]);
});

test('a report says how to get one file, which has every screenshot however slow the machine, and fits a phone', async () => {
  const { argus, home } = await (await ownServer()).open('<button onclick="this.after(Math.random())">Add</button>', {
    goals: ['Add a rather long list of numbers to the page, one after another'],
  });
  await argus.must('run_steps', { steps: Array(30).fill({ click: 'Add' }) });
  await argus.must('record_bug', {
    title: 'W'.repeat(200),
    severity: 'critical',
    evidence: { expected: 'x'.repeat(300) },
  });
  const { html } = (await argus.must('end_session')).data.reports;
  const page = await browserPage();
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto(`file://${html}`);
  const [, ...args] = (await page.locator('code').textContent()).split(' ');
  // A clock that runs a thousand times as fast leaves no time for previews.
  const fast = 'data:text/javascript,const{now}=performance;performance.now=()=>now.call(performance)*1000';
  const { stdout } = await runCommand('argus', args, { HOME: home, NODE_OPTIONS: `--import=${fast}` });
  rmSync(join(dirname(html), 'screenshots'), { recursive: true });
  await page.goto(`file://${stdout.split('\n')[0]}`);
  const widths = await page.locator('article[id^=step] img').evaluateAll((images) =>
    Promise.all(
      images.map((image) =>
        Object.assign(image, { loading: 'eager' })
          .decode()
          .then(() => image.naturalWidth),
      ),
    ),
  );
  expect([widths.length, Math.min(...widths) > 0]).toEqual([59, true]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect(page.url()).toMatch(/#F1$/);
});

test('with --hide-typed-values no report or test holds what was typed, and the test still runs', async () => {
  const { open, home } = await ownServer(['--hide-typed-values']);
  const { argus, type, click, claim } = await open(
    `<h1>People</h1><input id=n aria-label=Name><input id=a aria-label=Age><button onclick="l.append(n.value + ' joined'); n.value = a.value = ''">Add</button><p id=l></p>`,
  );
  await type('Name', 'Ada Quillfeather');
  await type('Age', '77');
  await click('Add');
  const { data } = await claim(
    { expect: 'absent', target_text: 'Ada Quillfeather' },
    { title: 'Ada Quillfeather is lost' },
  );
  expect(data.verdict).toBe('verified');
  expect((await argus.call('export_test', { finding_id: 'F1', format: 'playwright' })).text).toContain(
    'give format "scenario"',
  );
  expect((await argus.must('export_test', { finding_id: 'F1', run: true })).data).toMatchObject({
    inputs: ['ARGUS_TYPED_1', 'ARGUS_TYPED_2'],
    run: { outcome: 'fails_on_symptom' },
  });
  await argus.must('run_steps', { steps: [{ type: { into: 'Name', text: 'Bo Quillfeather' } }], save_as: 'bo' });
  await argus.must('end_session');
  const files = filesUnder(join(home, 'argus-reports')).filter((path) =>
    /\.(?:html|json|md|xml|sarif|yaml)$/.test(path),
  );
  expect(files).toHaveLength(7);
  for (const path of files) expect(path + readFileSync(path, 'utf8')).not.toMatch(/quillfeather|"77"|&quot;77&quot;/i);
});

test('a typed value after a dollar sign gets no variable, which would be read as text', () => {
  const typed = new TypedValues(['25']);
  expect([typed.withVariables('25 €'), typed.withVariables('$25')]).toEqual([
    expect.stringContaining('TYPED_1'),
    undefined,
  ]);
});

test('with --hide-typed-values the output of a scenario does not hold what it typed', async () => {
  const site = await newSite({ '/': '<input aria-label=Name oninput="p.textContent = value"><p id=p></p>' });
  const steps = [
    { type: { into: 'Name', text: 'Ada Quillfeather' } },
    { text_absent: { text: 'Ada Quillfeather', within: 0 } },
  ];
  const project = newProject();
  const file = project.write('a.test.yaml', JSON.stringify({ name: 'Add', target: { url: site.url }, steps }));
  const { exitCode, stdout } = await project.argus(['run', '--hide-typed-values', file]);
  const reports = filesUnder(project.output).filter((path) => /\.(?:html|json|md|xml|sarif)$/.test(path));
  expect([exitCode, reports.length > 0]).toEqual([1, true]);
  expect(stdout + reports.map((path) => readFileSync(path, 'utf8')).join()).not.toMatch(/quillfeather/i);
});

test('evidence that no longer matches its hash is named, and not shown', async () => {
  let altered = '';
  const { ended, read } = await reports({}, (path) => {
    altered = path;
    appendFileSync(path, 'x');
  });
  expect(ended.text).toContain('1 evidence file went missing or changed');
  const { damaged_evidence, screenshots } = JSON.parse(read('json'));
  expect(altered.endsWith(damaged_evidence[0].path)).toBe(true);
  expect(screenshots.map(({ path }) => path)).not.toContain(altered);
});
