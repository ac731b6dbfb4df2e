import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();

test('errors are merged by cause and offered as leads, and never filed', async () => {
  const { argus, click, text } = await open({
    '/': `<button onclick="for (const id of [1, 22, 333]) { fetch('/api/items/' + id + '?t=' + id); console.error('No item ' + id) } fetch('/boom'); Promise.reject(new Error('lost')); nope()">Load</button>`,
    '/boom': (response) => response.writeHead(500).end(),
  });
  expect((await click('Load')).text).toMatch(/5 new errors in get_errors/);
  const leads = await text('get_errors');
  for (const lead of [
    'http ×3: "404 GET',
    'http: "500 GET',
    'console ×3: "No item 1"',
    'nope is not defined',
    'Error: lost',
  ])
    expect(leads).toContain(lead);
  expect(await text('get_errors')).toBe('No errors.');
  expect((await argus.must('end_session')).data.summary.total).toBe(0);
});

test('test_action judges each key of expect', async () => {
  const { argus } =
    await open(`<p><b id="n">2</b> <span id="w">items</span> left</p><p>Balance: 10.50</p><ul><li id="milk">Milk</li><li id="tea" hidden>Tea</li></ul><div role="status" id="s"></div>
    <button onclick="n.textContent = 1; w.textContent = 'item'; milk.remove(); s.textContent = 'Saved it'; setTimeout(() => tea.hidden = false, 700)">Swap</button>`);
  const verdicts = async (wanted) =>
    (await argus.must('test_action', { target: 'Swap', expect: wanted })).data.checks.map(({ verdict }) => verdict);
  const met = {
    count: { label: 'items left', delta: -1 },
    gains: ['Tea'],
    removes: 'Milk',
    text_absent: 'Balance: 10',
    toast: 'saved',
    url_changed: 'no',
  };
  expect(await verdicts(met)).toEqual(Array(6).fill('MATCH'));
  const unmet = {
    count: { label: 'items left', value: 5 },
    text_present: 'Tea',
    removes: 'Milk',
    text_absent: 'Balance',
    toast: 'Deleted',
    url_changed: true,
  };
  expect(await verdicts(unmet)).toEqual(Array(6).fill('SURPRISE'));
  expect(await verdicts({ count: { label: 'cats', delta: 1 }, colour: 'red', gains: '' })).toEqual(
    Array(3).fill('UNCHECKED'),
  );
});

test('requests are listed, shown, mocked and waited for', async () => {
  const { argus, click, text, requests } = await open({
    '/': `<p id="p"></p><button onclick="fetch('/api', { method: 'PUT', body: 'ping' }).then(async (r) => p.textContent = r.status + ' ' + await r.text())">Load</button>
      <button onclick="setTimeout(() => { fetch('/late'); p.textContent = 'Late text' }, 800)">Later</button>`,
    '/api': (response) => response.end('pong'),
  });
  await argus.must('network_mock', { url_pattern: '**/api', status: 503, body: 'down' });
  expect((await click('Load')).text).toContain('503 down');
  expect(await text('network_requests', { status_min: 500 })).toMatch(/1 request\..*PUT .*\/api → 503 .*mocked/s);
  expect(requests).not.toContain('PUT /api');
  await argus.must('network_unmock', { url_pattern: '**/api' });
  expect(await text('network_unmock', { url_pattern: '**/api' })).toMatch(/^\[no_match\]/);
  expect((await click('Load')).text).toContain('200 pong');
  expect(await text('network_request', { url_substring: '/api', method: 'put' })).toMatch(
    /request_body: "ping".*response_body: "pong"/s,
  );
  await click('Later');
  expect(await text('wait_for_request', { url_substring: '/late' })).toContain('→ 404');
  await argus.must('wait_for_text', { text: 'late TEXT' });
  expect(await text('wait_for_text', { text: 'Lat', timeout_s: 0.2 })).toMatch(/^\[timeout\]/);
  expect(await text('wait_for_request', { url_substring: '/api', timeout_s: 0.2 })).toMatch(/^\[timeout\]/);
  await argus.must('network_mock', { url_pattern: '**/api' });
  await argus.must('network_clear_mocks');
  await argus.must('network_clear_log');
  await click('Load');
  expect(await text('network_requests')).toMatch(/^1 request\.\n.*→ 200 \(fetch, \d+ ms\)$/);
});

test('cookies and storage are changed for real', async () => {
  const { argus, click, received } = await open(
    `<button onclick="say([document.cookie, localStorage.a, localStorage.b, sessionStorage.c])">Read</button>`,
  );
  await argus.must('cookies_set', { cookies: [{ name: 'k', value: 'v' }] });
  for (const [key, kind] of [['a'], ['b'], ['c', 'session']])
    await argus.must('storage_set', { key, value: `"${key}`, kind });
  await click('Read');
  await argus.must('cookies_clear');
  await argus.must('storage_remove', { key: 'a' });
  await argus.must('storage_clear', { kind: 'session' });
  await click('Read');
  await received('k=v,"a,"b,"c', ',,"b,');
});

test('the session follows a tab that opens, and returns when it closes', async () => {
  const { click, text } = await open({
    '/': `<title>Home</title><a href="/help" target="_blank">Help</a><button onclick="window.open('/help')">Popup</button>`,
    '/help': `<title>Help</title><h1>Manual</h1><button onclick="window.close()">Close</button>`,
  });
  expect((await click('Help')).text).toMatch(/opened tab 1.*heading "Manual"/s);
  expect(await text('tabs_list')).toMatch(/0: "Home".*1: "Help" \S+ \[current\]/s);
  expect(await text('tabs_switch', { index: 0 })).toContain('link "Help"');
  await text('tabs_close', { index: 1 });
  expect(await text('tabs_close', { index: 0 })).toMatch(/^\[not_actionable\]/);
  await click('Popup');
  expect((await click('Close')).text).toMatch(/back on tab 0.*link "Help"/s);
  await click('Help');
  expect(await text('go_back')).toContain('link "Help"');
  expect(await text('tabs_list')).toContain('1 tab:');
});

test('a download is kept, under a name that cannot leave its folder', async () => {
  const { click, text, home } = await open({
    '/': '<a href="/export">Export</a>',
    '/export': (response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename="../../list.csv"' }).end('a,b\n1,2\n'),
  });
  expect((await click('Export')).text).toContain('began to download');
  const [, path] = /8 bytes, saved at (\S+), begins "a,b/.exec(await text('get_downloads'));
  expect(path.startsWith(join(home, 'argus-reports/downloads/'))).toBe(true);
  expect(readFileSync(path, 'utf8')).toBe('a,b\n1,2\n');
});

test('screenshots of the viewport, the page and an element, and what differs between two', async () => {
  const { argus, click, text } =
    await open(`<body style="margin:0"><div id="d" style="width:50px;height:20px"></div><p onclick="d.style.background = 'blue'">Paint</p>
    <div role="img" aria-label="Logo" style="margin-top:3000px;width:120px;height:40px;background:#0f0"></div>`);
  const shot = async (args) => sharp(Buffer.from((await argus.must('screenshot', args)).image.data, 'base64'));
  expect(await (await shot({ name: 'one' })).metadata()).toMatchObject({ width: 1280, height: 720 });
  await click('Paint');
  await shot({ name: '../two' });
  expect(await text('screenshot_diff', { before: 'one', after: '../two' })).toContain(
    '1000 pixels differ (0.11%), within 50×20 at (0, 0)',
  );
  expect(await text('screenshot_diff', { before: 'one', after: '/etc/hostname' })).toMatch(/^\[invalid_argument\]/);
  const logo = await shot({ element: 'Logo' });
  expect([
    (await logo.metadata()).width,
    (await logo.stats()).channels.slice(0, 3).map(({ mean }) => Math.round(mean)),
  ]).toEqual([120, [0, 255, 0]]);
  const { width, height } = await (await shot({ full_page: true })).metadata();
  expect(height).toBe(1568);
  expect(height / width).toBeGreaterThan(2);
});

test('layout leads are found where there are faults, and none on a sound page', async () => {
  const { text } = await open({
    '/': `<h1>Fine</h1><p>Some <a href="/x">link</a></p><label><input type="checkbox"> Box</label><button>Save</button><div style="overflow:auto"><p style="width:3000px">Wide pane</p></div>`,
    '/bad': `<button style="margin-left:1400px">Away</button><p style="width:30px;overflow:hidden;white-space:nowrap;color:#aaa">A long sentence</p>
      <button style="width:10px;height:10px;padding:0" aria-label="Dot"></button><img src="/missing.png" alt="Cat">
      <p style="position:relative"><button>Under</button><b style="position:absolute;inset:0">Over</b></p>`,
  });
  expect(await text('check_layout')).toBe('No layout problems found.');
  await text('navigate', { url: '/bad' });
  const leads = await text('check_layout');
  for (const kind of [
    'page overflow',
    'off screen: button "Away"',
    'clipped text: p',
    'small target: button "Dot"',
    'broken image',
    'covered: button "Under"',
  ])
    expect(leads).toContain(kind);
  expect(await text('inspect_element', { description: 'A long sentence' })).toMatch(
    /contrast: 2\.32.*truncated: true/s,
  );
  expect(await text('check_performance')).toMatch(/load_ms: \d+.*requests: 2/s);
});

test('links are checked and pages crawled, without signing out or leaving the page', async () => {
  const { text, requests, outline } = await open({
    '/': `<input aria-label="Draft"><a href="/a">A</a><a href="/gone">Gone</a><a href="/loop">Loop</a><a href="#nowhere">Jump</a><a href="/logout">Bye</a><a href="https://example.invalid">Out</a>`,
    '/a': `<title>Page A</title><a href="/">Home</a><a href="/b#top">B</a>`,
    '/b': `<script>nope()</script>`,
    '/loop': (response) => response.writeHead(302, { location: '/loop' }).end(),
  });
  await text('type_into', { description: 'Draft', text: 'kept' });
  expect(await text('check_links')).toMatch(/3 of 4 links.*gone: HTTP 404.*loop.*no such anchor/s);
  expect(await text('crawl_site')).toMatch(/Opened 5 pages, 3 with errors.*nope is not defined.*"Page A"/s);
  expect(await text('crawl_site', { max_pages: 2 })).toContain('beyond max_pages');
  expect(requests).not.toContain('GET /logout');
  expect(await outline()).toContain('"Draft" = "kept"');
  expect(await text('tabs_list')).toContain('1 tab:');
});

test('the report has a screenshot after each action, and the panic stop holds on the web too', async () => {
  const { argus, click, tryClick, home, events } = await open(
    `<button onclick="say('go'); this.textContent = 'Again'">Go</button>`,
  );
  await click('Go');
  mkdirSync(join(home, '.argus'), { recursive: true });
  writeFileSync(join(home, '.argus/abort'), '');
  onTestFinished(() => rmSync(join(home, '.argus/abort')));
  expect((await tryClick('Again')).code).toBe('aborted');
  const { trail } = JSON.parse(readFileSync((await argus.must('end_session')).data.reports.json, 'utf8'));
  expect(await sharp(trail[0].after.path).metadata()).toMatchObject({ width: 1280 });
  expect(events).toEqual(['go']);
});

test("each screenshot shows its own action's result, be that at once or late, however soon the next action follows", async () => {
  const paint = (colour) => `document.body.style.background = '${colour}'`;
  const { argus, click } = await open(
    `<button onclick="${paint('red')}">Now</button><button onclick="setTimeout(() => ${paint('lime')}, 200)">Late</button>
    <button onclick="requestAnimationFrame(() => ${paint('blue')})">Frame</button>`,
  );
  for (const name of ['Now', 'Late', 'Frame', 'Now']) await click(name);
  const { trail } = JSON.parse(readFileSync((await argus.must('end_session')).data.reports.json, 'utf8'));
  const channels = await Promise.all(
    trail.map(async ({ after }) => (await sharp(after.path).stats()).channels.findIndex(({ mean }) => mean > 200)),
  );
  expect(channels).toEqual([0, 1, 2, 0]);
});
