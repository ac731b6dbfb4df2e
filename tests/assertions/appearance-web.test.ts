import { readdirSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ASSERTION_STEPS } from '../../src/assertions/index.js';
import { Browsers } from '../../src/drivers/web/browser/browsers.js';
import { WebDriver } from '../../src/drivers/web/driver.js';
import { Runner } from '../../src/runner/runner.js';
import { parseStep } from '../../src/steps/parse.js';
import { withDeadline } from '../support/fake-driver.js';
import { scratchFolder } from '../support/host.js';
import { newSite } from '../support/site.js';
import { CONTRAST, TARGET, VISIBILITY } from './appearance-pages.js';

const browsers = new Browsers({ fileRoots: [], maxRequests: 10, maxErrors: 10, maxBodyKept: 0, maxBodyRead: 0 });
let driver: WebDriver;
let closeSite: () => void;

beforeAll(async () => {
  const { url } = await newSite({ '/': 'Ready' }, (close) => (closeSite = close));
  driver = await withDeadline((deadline) => WebDriver.open(browsers, { url, width: 375, height: 600 }, deadline));
});
afterAll(() => browsers.close().then(closeSite));

const page = () => driver.browsing.tab.page;
const show = (html) => page().goto(`data:text/html,${encodeURIComponent(`<!doctype html>${html}`)}`);
async function check(written, more = {}) {
  const assertion = parseStep(ASSERTION_STEPS, written, driver.supports);
  const { outcome, message = '' } = await withDeadline((deadline) =>
    new Runner(driver).check(assertion, deadline, more),
  );
  return `${outcome} ${message}`.trim();
}
const stateOfPage = () =>
  page().evaluate('[document.body.outerHTML, document.adoptedStyleSheets.length, CSS.highlights.size]');

test.each(VISIBILITY)('fully_visible: %s', async (_, html, expected) => {
  await show(html);
  const before = await page().evaluate('scrollY');
  expect(await check({ fully_visible: { of: TARGET, within: 0 } })).toMatch(expected);
  expect(await page().evaluate('scrollY')).toBe(before);
});

test.each(CONTRAST)('contrast: %s', async (_, html, expected) => {
  await show(html);
  const before = await stateOfPage();
  expect(await check({ contrast: { of: TARGET, at_least: 4.5, within: 0 } })).toMatch(expected);
  await expect.poll(stateOfPage).toEqual(before);
});

test('`in` picks one of two, and a missing element fails', async () => {
  await show('<nav aria-label=Menu>Total</nav><form aria-label=Cart style="color:#eee">Total</form>');
  await expect(check({ contrast: 'Total' })).rejects.toMatchObject({ code: 'ambiguous' });
  expect(await check({ contrast: { of: 'Total', in: 'Menu' } })).toBe('passed');
  expect(await check({ contrast: { of: 'Total', in: 'Cart', within: 0 } })).toMatch(/^failed/);
  expect(await check({ fully_visible: { of: 'Tax', within: 0 } })).toBe('failed No element matches "Tax".');
});

test('a screenshot with `in` holds only the container, even below the fold', async () => {
  const folder = scratchFolder();
  const compare = (update) =>
    check({ screenshot: { name: 'cart', in: 'Cart', within: 0 } }, { baselines: { folder, update, keep: () => '' } });
  const shop = (clock, total) =>
    show(`<p style="height:900px">${clock}</p><form aria-label=Cart style="width:200px;height:80px">${total}</form>`);
  await shop('12:00', 'Total 5');
  expect(await compare(true)).toMatch(/^passed Wrote/);
  expect(await sharp(`${folder}/${readdirSync(folder)[0]}`).metadata()).toMatchObject({ width: 200, height: 80 });
  await shop('12:01', 'Total 5');
  expect(await compare(false)).toBe('passed');
  await shop('12:00', 'Total 6');
  expect(await compare(false)).toMatch(/^failed It differs/);
});
