import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { lines, newHome, request } from '../proxy/wrapping.js';
import { newSite } from '../support/site.js';
import { sharedBrowser, startDashboard, statusOf, textsOf } from './watching.js';

const open = sharedBrowser();
const rowsOf = (page) => page.getByRole('list', { name: 'Calls' }).getByRole('button');
const button = (page, name) => page.getByRole('button', { name, exact: true });

test('the timeline is live, and has filters, search, pages and charts', async () => {
  const home = newHome();
  const page = await open((await startDashboard(home)).address);
  const rows = rowsOf(page);
  await page.getByText('Nothing is recorded yet').waitFor();
  const server = await home.client();
  await server.must('say', { words: 'Crème "brûlée" 50%*' });
  await textsOf(rows).toEqual([expect.stringContaining('Crème')]);
  await server.call('fail');
  server.call('hang').catch(() => {});
  await textsOf(rows).toEqual(['no answer yet', 'error', 'ok'].map((status) => expect.stringContaining(status)));

  for (let call = 0; call < 100; call++) await server.must('say', { words: `filler ${call}.` });
  await textsOf(rows.first()).toEqual([expect.stringContaining('filler 99.')]);
  expect(await rows.count()).toBe(100);
  await button(page, 'Older').click();
  await textsOf(rows).toHaveLength(3);
  await button(page, 'Newer').click();
  await textsOf(rows).toHaveLength(100);

  await page.getByLabel('Search').fill('ME "BRÛLÉE" 50%*');
  await textsOf(rows).toEqual([expect.stringContaining('Crème')]);
  await page.getByLabel('Search').fill('f?ller');
  await page.getByText('No calls match').waitFor();
  await page.getByLabel('Search').fill('');
  await page.getByLabel('Status').selectOption('error');
  await textsOf(rows).toEqual([expect.stringContaining('It failed')]);
  await page.getByLabel('Status').selectOption('');
  await page.getByLabel('Tool').selectOption('hang');
  await textsOf(rows).toEqual([expect.stringContaining('hang')]);

  await page.getByRole('tab', { name: 'Tools' }).click();
  await textsOf(page.locator('tbody tr')).toEqual(
    ['say101 calls', 'fail1 call, 1 error', 'hang1 call'].map((row) => expect.stringContaining(row)),
  );
});

test('recorded markup shows as text, and a truncated result says so', async () => {
  const markup = '<img src=x onerror="document.title=1"><b id="made">bold</b></pre><script>document.title=1</script>';
  const screenshot = { type: 'image', mimeType: 'image/svg+xml', data: btoa('<svg/>') };
  const home = newHome();
  await home.wrapOnce(
    ['--name', markup],
    lines(
      request(1, 'say', { words: 'long ', times: 300_000 }),
      request(2, markup),
      request(3, 'give', { result: { content: [{ type: 'text', text: markup }, screenshot] } }),
    ),
  );
  const page = await open((await startDashboard(home)).address);
  await rowsOf(page).first().click();
  await textsOf(page.getByLabel('Call', { exact: true })).toEqual([expect.stringContaining(markup)]);
  await textsOf(page.getByRole('heading', { level: 2 })).toEqual([expect.stringContaining(markup)]);
  expect(await page.locator('#made, img').count()).toBe(0);
  await rowsOf(page).last().click();
  await page.getByText(/forwarded in full \(1,?500,?\d+ bytes\), but stored truncated/).waitFor();
  await page.getByRole('tab', { name: 'Tools' }).click();
  await textsOf(page.locator('tbody th')).toContain(markup);
  expect([await page.locator('#made, img').count(), await page.title()]).toEqual([0, 'Argus dashboard']);
});

test('a page without the token, or of another origin, can neither read nor act', async () => {
  const home = newHome();
  const { url, token } = await startDashboard(home);
  const page = await open(url);
  await textsOf(page.getByRole('alert')).toEqual([expect.stringContaining('Open the URL')]);
  await button(page, 'Stop Argus').click();
  await page.getByText('Argus was not stopped').waitFor();
  await page.goto(`${url}#token=${token}`);
  await page.getByText('Nothing is recorded yet').waitFor();
  expect(page.url()).toBe(url);

  const authorization = `Bearer ${token}`;
  await page.goto((await newSite({ '/': 'Another site' })).url);
  const outcome = await page.evaluate(
    ([target, authorization]) =>
      fetch(target, { method: 'POST', headers: { authorization } }).then(
        () => 'answered',
        () => 'refused',
      ),
    [`${url}api/panic`, authorization],
  );
  expect(outcome).toBe('refused');
  for (const [path, method] of [
    ['runs', 'GET'],
    ['panic', 'POST'],
    ['ingest', 'POST'],
    ['runs/a/calls/1/replay', 'POST'],
  ]) {
    const status = (headers) => statusOf(`${url}api/${path}`, headers, method);
    expect([await status({}), await status({ authorization: 'Bearer wrong' })]).toEqual([401, 401]);
    expect(await status({ authorization, origin: 'http://shop.test' })).toBe(403);
    expect(await status({ authorization, host: 'shop.test' })).toBe(403);
  }
  expect(await statusOf(`${url}api/ticket`, { authorization: 'Bearer undefined' }, 'POST')).toBe(401);
  expect(existsSync(join(home.home, '.argus/abort'))).toBe(false);
});

test("Argus's own run shows goals, findings and a filmstrip, and the panic button stops it, despite a broken database", async () => {
  const home = newHome({ '.argus/argus.db': 'This is no database. '.repeat(100) });
  const site = await newSite({ '/': `<button onclick="say('paid'); this.after('Thanks')">Pay</button>` });
  const argus = await home.client(['--tool-profile', 'advanced'], { server: SERVER, launcher: [] });
  await argus.must('start_session', { url: site.url, goals: ['Pay once'] });
  await argus.must('click_what', { description: 'Pay' });
  await argus.must('click_what', { description: 'Pay' });
  await argus.must('observe');
  await argus.must('record_bug', { title: 'It <b>pays</b> twice', severity: 'high' });
  await argus.must('coverage_update', { goal: 'Pay once', status: 'fail', evidence: 'Two payments' });

  const dashboard = await startDashboard(home);
  const page = await open(dashboard.address);
  const loadedImages = () => page.locator('img').evaluateAll((all) => all.filter((img) => img.naturalWidth).length);
  await page.getByText('not a database').waitFor();
  await textsOf(rowsOf(page).filter({ has: page.getByText('observe', { exact: true }) })).toEqual([
    expect.stringContaining(site.url),
  ]);
  await rowsOf(page).filter({ hasText: 'click_what' }).first().click();
  await textsOf(page.getByLabel('Call', { exact: true })).toEqual([expect.stringContaining('"description": "Pay"')]);
  await page.getByRole('tab', { name: 'Findings' }).click();
  await textsOf(page.getByLabel('Goals')).toEqual(['failPay onceTwo payments']);
  await textsOf(page.getByRole('article')).toEqual([expect.stringContaining('It <b>pays</b> twice')]);
  await expect.poll(loadedImages).toBe(1);
  await page.getByRole('tab', { name: 'Filmstrip' }).click();
  await textsOf(page.getByRole('article')).toHaveLength(2);
  await expect.poll(loadedImages).toBeGreaterThanOrEqual(3);
  const [{ id }] = (await dashboard.ask('runs')).body.runs;
  expect((await dashboard.ask(`runs/${id}/picture?path=../.argus/argus.db`)).status).toBe(404);

  await button(page, 'Stop Argus').click();
  await page.getByText('Argus is stopped').waitFor();
  expect((await argus.call('click_what', { description: 'Pay' })).code).toBe('aborted');
  expect(site.events).toEqual(['paid', 'paid']);
});
