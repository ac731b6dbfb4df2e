// One run with findings of each kind, as a teammate sees it in the report, the portable report and the dashboard.
import { appendFileSync, copyFileSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { newMachine } from '../compat/released.js';
import { sharedBrowser, startDashboard } from '../monitor/watching.js';
import { newHome } from '../proxy/wrapping.js';
import { newSite } from '../support/site.js';

const HOSTILE = `"><img src=x id=made onerror=document.title=1></style>${'long'.repeat(30)}`;
const PASSWORD = 'correct-horse-9';
// Only the failing element has this colour, so the pixels under a mark tell where it lies.
const MAGENTA = '#f0f';
const ROUTES = {
  '/': `<h1>Cart</h1><label>Coupon <input id=c></label><button onclick="o.hidden = false">Apply</button>
    <div style="height: 1500px"></div><p id=o hidden style="margin-left: 300px"><span style="background: ${MAGENTA}; color: #b0b; font-size: 80px">Total NaN</span></p>`,
  '/note': `<h1>Note</h1><input aria-label=Title id=i><button onclick="fetch('/save', {method: 'POST'}); o.textContent = i.value">Save</button><p id=o>Old</p>`,
  '/save': '',
  '/about': '<h1>About</h1><p>Version undefined</p>',
  '/join': `<form onsubmit="return false"><label>Email <input></label><label>Password <input type=password></label><button>Join</button></form>`,
};

const open = sharedBrowser();
const cleanups = [];
const whenDone = (cleanup) => cleanups.unshift(cleanup);
afterAll(async () => {
  for (const cleanup of cleanups) await cleanup();
});

const run: Record<string, ReturnType<typeof JSON.parse>> = {};
const read = (format) => readFileSync(run.paths[format], 'utf8');

async function reportAgain(env = {}) {
  await run.home.start(['report', run.id], { env });
  return run.home.newest(/^report_.*html$/);
}

beforeAll(async () => {
  const [home, site] = [newHome({}, whenDone), await newSite(ROUTES, whenDone)];
  const argus = await home.client(['--tool-profile', 'advanced'], { server: SERVER, launcher: [] });
  const record = (title, severity, verify?, evidence?) =>
    argus.must('record_bug', { title, severity, verify, evidence });
  await argus.must('start_session', { url: `${site.url}/note` });
  await argus.must('type_into', { description: 'Title', text: 'Zebra' });
  await argus.must('click_what', { description: 'Save' });
  await record('An edit is lost', 'medium', { expect: 'absent', target_text: 'Zebra' });
  await record(
    'The total is NaN',
    'high',
    {
      at_url: '/',
      steps: [{ type: { into: 'Coupon', text: HOSTILE } }, { click: 'Apply' }],
      should: [{ text_absent: 'Total NaN' }],
    },
    { expected: 'A sum', actual: 'No number', steps: ['Use a coupon'], bug_type: 'text_anomaly' },
  );
  await record('No version', 'low', { expect: 'present', target_text: 'Version undefined', at_url: '/about' });
  await argus.must('navigate', { url: '/join' });
  await argus.must('test_form', { form_fields: { Email: 'ada@example.com', Password: PASSWORD } });
  await record(HOSTILE, 'critical', undefined, { description: `<b>${HOSTILE}`, expected: HOSTILE, url: HOSTILE });
  const exported = (await argus.must('export_test', { finding_id: 'F2' })).data.path;
  const paths = (await argus.must('end_session')).data.reports;
  Object.assign(run, { home, site, exported, paths });
  run.json = JSON.parse(read('json'));
  run.id = run.json.run_id;
  // Away from the files that the others link.
  run.portable = join(home.home, 'portable.html');
  copyFileSync(await reportAgain({ ARGUS_PORTABLE_REPORT: '1' }), run.portable);
  run.dashboard = await startDashboard(home, [], whenDone);
}, 120_000);

const VIEWS = {
  report: () => open(`file://${run.paths.html}`),
  'portable report': () => open(`file://${run.portable}`),
  async dashboard() {
    const page = await open(run.dashboard.address);
    await page.getByRole('tab', { name: 'Findings' }).click();
    await page.locator('#F2 .failing').first().waitFor();
    return page;
  },
};

const shownFrames = (page, id) => page.locator(`#${id} .frames figcaption:visible`).allTextContents();
const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

/** The share of the picture's magenta that is under the mark, and of the mark that is magenta. */
async function overlap(page, figure) {
  await figure.scrollIntoViewIfNeeded();
  await figure.locator('img').evaluate((image) => image.decode());
  const count = async (locator) => {
    const png = await page.screenshot({ clip: await locator.boundingBox() });
    const pixels = await sharp(png).removeAlpha().raw().toBuffer();
    const magenta = pixels.filter(
      (red, at) => at % 3 === 0 && red > 150 && pixels[at + 1] < 70 && pixels[at + 2] > 150,
    );
    return { magenta: magenta.length, all: pixels.length / 3 };
  };
  const [whole, marked] = [await count(figure.locator('img')), await count(figure.locator('.failing'))];
  return Math.min(marked.magenta / whole.magenta, marked.magenta / marked.all);
}

describe.for(Object.keys(VIEWS))('the %s', (name) => {
  test('has an index, and tells of each finding what was done and proved', async () => {
    const page = await VIEWS[name]();
    const rows = page.getByRole('list', { name: 'Findings by severity' }).getByRole('listitem');
    expect(await rows.allTextContents()).toEqual([
      `critical${HOSTILE}observed${HOSTILE}`,
      'highThe total is NaNreproduced/',
      'mediumAn edit is lostreproduced/note',
      'lowNo versionreproduced/about',
    ]);
    expect(await page.locator('#F2 li:visible').allTextContents()).toEqual([
      `Open "${run.site.url}/"`,
      `Type ${JSON.stringify(HOSTILE)} into "Coupon"`,
      'Click "Apply"',
    ]);
    const { expected, actual } = run.json.findings.find(({ id }) => id === 'F2').reproduction;
    expect(await page.locator('#F2 dd').allTextContents()).toEqual(['A sum', 'No number', expected, actual]);
    expect(await page.locator('#F2 details li').allTextContents()).toEqual(['Use a coupon']);
    expect(await page.locator('#F3').textContent()).toMatch(/only the display was checked.*export_test.*F3/s);
    expect(await page.locator('#F3 img').count()).toBe(1);
    expect(await page.locator('#F4 li').allTextContents()).toEqual([
      `Opened "${run.site.url}/join".`,
      'Filled in "Email" with "ada@example.com", "Password" with "[secret]" and submitted.',
    ]);
    expect(await page.content()).not.toMatch(new RegExp(`ux.issue|Filled 2 fields|${PASSWORD}`));
    expect(await page.locator('#made, article b').count()).toBe(0);

    await rows.getByRole('link', { name: 'No version' }).click();
    await expect
      .poll(() => page.locator('#F3').evaluate((card) => card.getBoundingClientRect().top < innerHeight))
      .toBe(true);
    const link = page.locator('#F2').getByRole('link', { name: /spec\.ts$/ });
    // Whether a browser shows or saves a linked file depends on the machine.
    const file =
      name === 'report'
        ? new URL(await link.getAttribute('href'), page.url())
        : await (await Promise.all([page.waitForEvent('download'), link.click()]))[0].path();
    expect(readFileSync(file, 'utf8')).toBe(readFileSync(run.exported, 'utf8'));
  });

  test('marks the failing element, and fits 360 px', async () => {
    const page = await VIEWS[name]();
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await overlap(page, page.locator('#F2 figure').first())).toBeGreaterThan(0.75);
      expect(await overflowOf(page)).toBeLessThanOrEqual(0);
    }
    for (const tab of await page.getByRole('tab').all()) {
      await tab.click();
      await page.locator('main :is(.calls li, .charts, article)').first().waitFor();
      expect(await overflowOf(page)).toBeLessThanOrEqual(0);
    }
  });

  test('plays the attempt, pauses, and stands still for reduced motion', async () => {
    const page = await VIEWS[name]();
    const animation = page.locator('#F2 .animation');
    const states = () =>
      animation.evaluate((all) => [...new Set(all.getAnimations({ subtree: true }).map((one) => one.playState))]);
    await animation.scrollIntoViewIfNeeded();
    const [first] = await shownFrames(page, 'F2');
    await expect.poll(() => shownFrames(page, 'F2'), { timeout: 10_000 }).not.toEqual([first]);
    await animation.getByLabel('Pause').check();
    expect(await states()).toEqual(['paused']);

    const seen = [];
    for (const time of [700, 2200, 3700, 5200, 6700]) {
      await animation.evaluate((all, time) => {
        for (const one of all.getAnimations({ subtree: true })) one.currentTime = time;
      }, time);
      seen.push(...(await shownFrames(page, 'F2')));
    }
    const result = expect.stringMatching(/^Result: /);
    expect(seen).toEqual([
      'After a fresh start',
      expect.stringContaining(HOSTILE.slice(1)),
      'Click "Apply"',
      result,
      result,
    ]);
    await animation.getByLabel('Frame 3').check();
    expect(await shownFrames(page, 'F2')).toEqual(['Click "Apply"']);
    await animation.locator('img:visible').evaluate((image) => image.decode());

    await page.emulateMedia({ reducedMotion: 'reduce' });
    expect(await page.locator('#F1 .frames figcaption').allTextContents()).toContain(
      'From the session: Clicked button "Save".',
    );
    expect(await shownFrames(page, 'F1')).toEqual([expect.stringMatching(/^Result/)]);
    expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
    await animation.getByLabel('Play').check();
    expect(await states()).toEqual(['running']);
  });
});

test('the other formats give the checked page, the steps, what was proved and its basis', () => {
  const finding = (id) => run.json.findings.find((each) => each.id === id);
  const { url } = run.site;
  expect(finding('F2')).toMatchObject({
    checked_url: `${url}/`,
    basis: 'caused',
    bug_type: 'text_anomaly',
    replay_steps: [
      { tool: 'navigate', description: null, value: `${url}/` },
      { tool: 'type_into', description: 'Coupon', value: HOSTILE },
      { tool: 'click_what', description: 'Apply', value: null },
    ],
  });
  expect(finding('F3')).toMatchObject({ type: 'ux_issue', bug_type: null, basis: 'static' });
  const sarif = JSON.parse(read('sarif')).runs[0];
  const texts = [
    read('markdown').replaceAll('\\', ''),
    read('junit').replaceAll('&#34;', '"'),
    [
      ...sarif.results.map(({ message }) => message.text),
      ...sarif.tool.driver.rules.map((rule) => rule.shortDescription.text),
    ].join(),
  ];
  const { expected, actual } = finding('F2').reproduction;
  for (const text of texts) {
    for (const part of [
      `${url}/about`,
      '3. Click "Apply"',
      'Expected: A sum',
      expected,
      actual,
      'Basis: lost',
      'only the display',
    ])
      expect(text).toContain(part);
    expect(text).not.toMatch(new RegExp(`ux.issue|${PASSWORD}`));
  }
});

test('a version 1 finding keeps its steps and screenshots, and claims no more than it stored', async () => {
  const machine = await newMachine(onTestFinished);
  const [{ id, steps_to_reproduce }] = machine.json('reports/web-replays.json').findings;
  const { stdout } = await machine.argus(['report', machine.loadLedger('web-replays')]);
  const page = await open(`file://${/\S+\.html/.exec(stdout)[0]}`);
  const card = page.locator(`#${id}`);
  expect(await card.locator('ol').first().locator('li').allTextContents()).toEqual(steps_to_reproduce);
  expect(await card.locator('figcaption').allTextContents()).toEqual(['When it was recorded', 'When Argus checked it']);
  expect(await card.textContent()).toMatch(/Claim: .* Reproduced 2\/2/);
  expect(await page.locator('.basis, .failing, .animation').count()).toBe(0);
  expect(await page.locator('main').textContent()).not.toContain('ux issue');
});

// Last, as it damages the run.
test('altered frames and a test that is no longer a plain file are named, and not shown', async () => {
  const { frames, screenshot } = run.json.findings.find(({ id }) => id === 'F2').reproduction;
  for (const path of [frames[0].path, screenshot]) appendFileSync(join(dirname(run.paths.html), path), 'x');
  rmSync(run.exported);
  symlinkSync(run.paths.markdown, run.exported);
  const page = await open(`file://${await reportAgain()}`);
  const card = page.locator('#F2');
  expect(await card.textContent()).toMatch(/Its file is altered.*spec\.ts is missing.*export_test/s);
  expect([await card.locator('img').count(), await card.locator('.failing').count()]).toEqual([2, 0]);

  await page.goto(run.dashboard.address);
  await page.getByRole('tab', { name: 'Findings' }).click();
  await expect.poll(() => card.getByText('missing or altered').count()).toBe(3);
  expect(await card.locator('.failing').count()).toBe(0);
  const [path] = run.json.findings.find(({ id }) => id === 'F2').tests;
  expect((await run.dashboard.ask(`runs/${run.id}/test?path=${path}`)).status).toBe(404);
});
