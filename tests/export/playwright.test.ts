// Exported tests are run by Playwright itself, on the broken app, on its fixed twin, and on pages that prove nothing.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser/executable.js';
import { WEB } from '../../src/drivers/web/driver.js';
import { playwrightTest } from '../../src/export/playwright/test-file.js';
import { outcomeOfTest } from '../../src/export/run.js';
import { parseSteps } from '../../src/runner/written-steps.js';
import { PATIENT } from '../support/commands.js';
import { newSite, page, sharedServer, webVerbs } from '../support/site.js';
import { checkFor } from '../support/verdicts.js';
import { casesWith, UNRECORDED } from './cases.js';

const open = sharedServer(PATIENT, (home) => ({ ARGUS_FILE_ROOTS: JSON.stringify([home]) }));

const slugOf = (name) => name.replace(/\W+/g, '-');
const routesOf = (cases, isFixed) =>
  Object.fromEntries(
    Object.entries({ ...cases, unrecorded: UNRECORDED }).flatMap(([name, { pages }]) =>
      Object.entries(pages(isFixed)).map(([path, html]) => [`/${slugOf(name)}${path}`, html]),
    ),
  );

function lastReport(home, extension) {
  const folder = join(home, 'argus-reports');
  const names = readdirSync(folder).filter((name) => name.startsWith('report_') && name.endsWith(`.${extension}`));
  return readFileSync(join(folder, names.sort().at(-1)), 'utf8');
}

/** Runs all in one process, each against its own site. */
async function runAll(folder, runs) {
  mkdirSync(folder);
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  const launchOptions = { executablePath: findBrowser(undefined, chromium.executablePath()) };
  writeFileSync(
    join(folder, 'playwright.config.cjs'),
    `module.exports = ${JSON.stringify({ use: { launchOptions } })};`,
  );
  for (const [index, { source, url, outcome }] of runs.entries()) {
    // After a failure that it was not told of, Playwright starts a new worker and browser. The result is the same.
    const notice = outcome === 'passes' ? '' : '\ntest.fail();';
    const spec = source.replace('process.env.ARGUS_BASE_URL', JSON.stringify(url)) + notice;
    writeFileSync(join(folder, `${index}.spec.ts`), spec);
  }
  const { stdout } = await execa(
    process.execPath,
    [resolve('node_modules/@playwright/test/cli.js'), 'test', '--reporter=json', '--workers=2'],
    {
      cwd: folder,
      reject: false,
      env: { ARGUS_INPUT_1: 'hunter2-zebra', ARGUS_INPUT_2: 'C', PWTEST_CACHE_DIR: join(folder, 'cache') },
    },
  );
  const { suites, errors } = JSON.parse(stdout);
  expect(errors).toEqual([]);
  return runs.map((_, index) =>
    outcomeOfTest(suites.find(({ file }) => file === `${index}.spec.ts`).specs[0].tests[0].results[0]),
  );
}

test('each form fails on the broken app and passes on the fixed one', async () => {
  const { argus, home } = open.server();
  const file = join(home, 'note.txt');
  writeFileSync(file, 'A note');
  const cases = casesWith(file);
  const [broken, fixed] = [await newSite(routesOf(cases, false)), await newSite(routesOf(cases, true))];
  const sources = {};
  for (const [name, { steps = [], should }] of Object.entries(cases)) {
    await argus.must('start_session', { url: `${broken.url}/${slugOf(name)}/` });
    const { data, text } = await webVerbs(argus).claim({ steps, should });
    expect.soft(data.verdict, `${name}: ${text}`).toBe('verified');
    const exported = await argus.call('export_test', { finding_id: data.finding_id });
    expect.soft(exported.text, name).toMatch(/^Wrote/);
    if (exported.data?.path) sources[name] = readFileSync(exported.data.path, 'utf8');
  }
  // As a finding of the first format may be: without recorded inputs.
  const { steps, clause } = UNRECORDED;
  const start = { url: `${broken.url}/unrecorded/` };
  const check = checkFor(clause, { start, steps: parseSteps(steps, WEB).map((action) => ({ action })) });
  sources.unrecorded = playwrightTest({ id: 'F1', title: 'Old' }, check, WEB).source;
  expect(Object.values(sources).join()).not.toContain('hunter2');
  // Only the click that closes its tab may outlive it.
  expect(
    Object.values(sources)
      .join('\n')
      .match(/.*\.catch\(unlessClosedByClick\);/g),
  ).toEqual([expect.stringContaining('Confirm')]);

  const answering = (status, html) => (response) =>
    response.writeHead(status, { 'content-type': 'text/html' }).end(page(html));
  const other = await newSite({
    '/tabs/': '<a href=receipt target=_blank>Receipt</a>',
    '/tabs/receipt': '<h1>Another page</h1>',
    '/a-pasted-line-of-the-outline/': '<input type=password aria-label=Password>',
    '/a-control-that-is-missing-from-its-row/': answering(503, '<h1>Tasks</h1>Eggs'),
    '/a-count-in-a-section-without-an-element/': '<h2>Done</h2><ul><li>One<li>Two</ul>',
  });
  const errors = {
    tabs: 'This is another view',
    'a pasted line of the outline': 'asks to sign in',
    'a control that is missing from its row': 'answered with an error',
    'a count in a section without an element': 'Exactly one container',
  };
  const runs = Object.entries(sources).flatMap(([name, source]) => [
    { name, source, url: broken.url, outcome: 'fails_on_symptom' },
    { name, source, url: fixed.url, outcome: 'passes' },
    ...(errors[name] ? [{ name, source, url: other.url, outcome: 'errored', detail: errors[name] }] : []),
  ]);
  const results = await runAll(join(home, 'run'), runs);
  for (const [index, { name, outcome, detail = '' }] of runs.entries())
    expect.soft(results[index], name).toEqual({ outcome, detail: expect.stringContaining(detail) });
});

test.each([
  [['errored'], true],
  [['errored', 'fails_on_symptom'], false],
])('after the runs %j, whether the report warns of the test is %s', async (outcomes, warns) => {
  const page = '<h1>Cart</h1><button onclick="this.after(NaN)">Sum</button>';
  const routes = { '/': page };
  const { argus, home, claim } = await open(routes);
  const { finding_id } = (await claim({ steps: [{ click: 'Sum' }], should: [{ text_absent: 'NaN' }] })).data;
  for (const outcome of outcomes) {
    routes['/'] = outcome === 'errored' ? '<h1>Cart</h1>' : page;
    const { data } = await argus.must('export_test', { finding_id, format: 'scenario', run: true });
    expect(data.run.outcome).toBe(outcome);
  }
  await argus.must('end_session');
  expect(lastReport(home, 'md').includes('its run ended in an error')).toBe(warns);
});

test('what Playwright would read differently is refused, and runs as a scenario', async () => {
  const routes = { '/': '<h1>Cart</h1><button style="opacity:0">Pay</button>' };
  const { argus, home, claim, text } = await open(routes);
  const should = [{ element_exists: { name: 'Pay', anchor: 'Cart', within: 0 } }];
  const { finding_id } = (await claim({ steps: [], should })).data;
  expect(await text('export_test', { finding_id })).toMatch(/^\[unsupported\].*"Pay".*give format "scenario"/s);
  const run = async () => (await argus.must('export_test', { finding_id, format: 'scenario', run: true })).data;
  expect((await run()).run.outcome).toBe('fails_on_symptom');
  routes['/'] = '<h1>Cart</h1><button>Pay</button>';
  const { path, run: fixed } = await run();
  expect(fixed.outcome).toBe('passes');
  await argus.must('end_session');
  expect(JSON.parse(lastReport(home, 'json')).findings[0].tests).toEqual([relative(join(home, 'argus-reports'), path)]);
});
