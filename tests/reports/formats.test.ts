import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser/executable.js';
import { ownServer } from '../support/site.js';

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

  const inLibrary = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const ajv = new (inLibrary('ajv'))({ schemaId: 'auto' }).addMetaSchema(
    inLibrary('ajv/lib/refs/json-schema-draft-04.json'),
  );
  const isValid = ajv.compile(inLibrary('./schemas/sarif-2.1.0-rtm.5.json'));
  const sarif = JSON.parse(read('sarif'));
  expect([isValid(sarif), isValid.errors, isValid({ ...sarif, version: '1' })]).toEqual([true, null, false]);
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
