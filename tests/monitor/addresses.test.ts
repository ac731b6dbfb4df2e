import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { lines, newHome, request } from '../proxy/wrapping.js';
import { newSite } from '../support/site.js';
import { sharedBrowser, startDashboard, textsOf } from './watching.js';

const open = sharedBrowser();
const rowsOf = (page) => page.getByRole('list', { name: 'Calls' }).getByRole('button');
const panelOf = (page) => page.getByLabel('Call', { exact: true });
const isOnScreen = (locator) =>
  locator.evaluate((element) => {
    const { top, right } = element.getBoundingClientRect();
    return top >= 0 && top < innerHeight - 50 && right <= innerWidth;
  });

/** Presses Tab until the focus is on the element. */
async function tabTo(page, locator) {
  await locator.waitFor();
  for (
    let presses = 0;
    presses < 60 && !(await locator.evaluate((element) => element === document.activeElement));
    presses++
  )
    await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
}

test('runs, calls and findings have addresses, and are reached by keyboard on a phone', async () => {
  const home = newHome();
  const site = await newSite({ '/': '<button>Pay</button>' });
  const argus = await home.client([], { server: SERVER, launcher: [] });
  await argus.must('start_session', { url: site.url });
  await argus.call('type_into', { target: 'Password', value: 'heliotrope' });
  await argus.must('click_what', { description: 'Pay' });
  for (const title of ['The first is wrong', 'Nothing adds up', 'W'.repeat(200)])
    await argus.must('record_bug', { title, severity: 'low' });
  await argus.must('start_session', { url: site.otherUrl });

  const dashboard = await startDashboard(home);
  const page = await open(dashboard.address);
  await page.setViewportSize({ width: 360, height: 640 });
  const fits = async () => expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await textsOf(rowsOf(page)).toEqual([expect.stringContaining('start_session')]);
  await tabTo(page, page.getByRole('navigation').getByRole('button').last());
  await textsOf(rowsOf(page)).toHaveLength(6);
  await tabTo(page, rowsOf(page).filter({ hasText: 'type_into' }));
  await textsOf(panelOf(page)).toEqual([
    expect.stringMatching(/"value": "\[secret\]".*no argument.*refused before it started/s),
  ]);
  for (const width of [860, 360]) {
    await page.setViewportSize({ width, height: 640 });
    await page.reload();
    await panelOf(page).getByText('no argument').waitFor();
    expect(await isOnScreen(panelOf(page))).toBe(true);
  }
  await fits();
  await page.keyboard.press('Escape');
  await textsOf(page.locator(':focus')).toEqual([expect.stringContaining('type_into')]);

  await page.getByRole('tab', { name: 'Timeline' }).focus();
  await page.keyboard.press('ArrowRight');
  await page.getByLabel('Calls by tool').waitFor();
  await fits();
  await page.keyboard.press('ArrowRight');
  await tabTo(page, page.getByRole('link', { name: 'Nothing adds up' }));
  await page.reload();
  await expect.poll(() => isOnScreen(page.locator('#F2:focus'))).toBe(true);
  await fits();
  await page.getByRole('tab', { name: 'Filmstrip' }).click();
  await page.getByRole('article').getByText('call 3').waitFor();
  await fits();
  await page.goBack();
  await page.locator('#F2').waitFor();

  const [, older] = (await dashboard.ask('runs')).body.runs;
  expect((await dashboard.ask(`runs?most=1&with=${older.id}`)).body.runs.at(-1)).toEqual(older);
  await argus.close();
  rmSync(home.output, { recursive: true });
  await page.getByText('Nothing is recorded yet').waitFor();
});

test('a search finds values but no keys, survives a reload, and base64 is not printed', async () => {
  const blob = Buffer.from(Array.from({ length: 600 }, (_, index) => index * 7)).toString('base64');
  const result = {
    content: [{ type: 'resource', resource: { uri: 'file:///a', blob } }],
    structuredContent: { data: blob },
  };
  const home = newHome();
  await home.wrapOnce(
    [],
    lines(
      request(1, 'say', { words: 'Hello', times: 1 }),
      request(2, 'say', { words: 'More words and text' }),
      request(3, 'give', { result }),
    ),
  );
  const page = await open((await startDashboard(home)).address);
  for (const search of ['words', 'text']) {
    await page.getByLabel('Search').fill(search);
    await page.reload();
    await textsOf(rowsOf(page)).toEqual([expect.stringContaining('More words')]);
  }
  await page.getByLabel('Search').fill('');
  await rowsOf(page).filter({ hasText: 'give' }).click();
  await textsOf(panelOf(page).locator('pre').nth(1)).toEqual([
    expect.stringMatching(/^(?!.*\w{100}).*\[base64, SHA-256/s),
  ]);
});
