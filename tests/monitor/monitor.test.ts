import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { newProject } from '../support/project.js';
import { ownServer } from '../support/site.js';
import { sharedBrowser, statusOf, textsOf } from './watching.js';

const open = sharedBrowser();

async function monitored(flags = [], env = {}) {
  const server = await ownServer(['--monitor-port', '0', ...flags], env);
  await expect.poll(server.argus.stderr).toContain('the monitor is at');
  return { ...server, url: /the monitor is at (\S+)/.exec(server.argus.stderr())[1] };
}

async function subscribe(url, headers = {}) {
  const [response] = await once(get(`${url}api/events`, { headers, agent: false }), 'response');
  onTestFinished(() => void response.destroy());
  let text = '';
  response.on('data', (chunk) => {
    text += chunk;
  });
  const events = () => [...text.matchAll(/^data: (.*)\n/gm)].map(([, data]) => JSON.parse(data));
  return { response, events, text: () => text };
}

test('the routes and the page report activity, and nothing from the app or the arguments', async () => {
  const server = await monitored();
  const { url } = server;
  const [stream, page] = [await subscribe(url), await open(url)];
  const app = await server.open('<title>heliotrope</title><button>Buy heliotrope</button>', { goals: ['heliotrope'] });
  await app.click('Buy heliotrope');
  await server.argus.call('heliotrope');
  const { code } = await app.tryClick('zeppelin marzipan');

  const read = async (path) => (await fetch(url + path)).text();
  const [status, metrics] = [await read('api/status'), await read('metrics')];
  expect(JSON.parse(status)).toMatchObject({ ready: true, calls: 4, errors: 2, active: [] });
  expect(metrics).toContain(`argus_tool_calls_total{tool="click_what",outcome="${code}"} 1`);
  expect(metrics).toContain('argus_tool_duration_seconds_count{tool="click_what"} 2');
  await expect.poll(() => stream.events().at(-1)).toMatchObject({ type: 'finished', call: 4, error_code: code });
  await textsOf(page.getByRole('table', { name: 'Latest calls' }).getByRole('row')).toEqual([
    expect.stringMatching(`click_what.*${code}`),
    expect.stringMatching('unknown.*error'),
    expect.stringMatching('click_what.*ok'),
    expect.stringMatching('start_session.*ok'),
  ]);
  expect([status, metrics, stream.text(), await page.content()].join()).not.toMatch(/heliotrope|marzipan|127\.0\.0\.1/);
});

test('it shows findings and goals, their words only with the token, and keeps them when the server has ended', async () => {
  const server = await monitored([], { ARGUS_EVENT_CAPACITY: '40' });
  const { claim, argus } = await server.open('<p>NaN</p>', { goals: ['Pay for heliotrope'] });
  await claim({ expect: 'present', target_text: 'NaN' }, { title: `Heliotrope ${'costs'.repeat(30)}` });
  const [plain, full] = [await open(server.url), await open(/http\S+#token=\S+/.exec(argus.stderr())[0])];
  const rowsOf = (page, name) => textsOf(page.getByRole('table', { name }).getByRole('row'));
  await rowsOf(plain, 'Findings').toEqual(['highF1reproduced']);
  await rowsOf(plain, 'Goals').toEqual(['untestedGoal 1']);
  await rowsOf(full, 'Findings').toEqual([expect.stringContaining('F1: Heliotrope')]);
  await argus.must('coverage_update', { goal: 'Pay', status: 'blocked', evidence: 'No card' });
  await rowsOf(full, 'Goals').toEqual(['blockedPay for heliotrope']);
  expect(await plain.content()).not.toMatch(/heliotrope/i);

  for (let call = 0; call < 55; call++) await argus.call('start_screen_session');
  await full.getByText(/These are the last \d+ of 58 calls/).waitFor();
  await full.getByText(/The chart covers the last \d+ calls/).waitFor();
  await full.setViewportSize({ width: 360, height: 640 });
  expect(await full.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await argus.close();
  await full.getByText('This is the last that it reported').waitFor();
  await rowsOf(full, 'Findings').toHaveLength(1);
  expect(await full.getByText('No call has been made').count()).toBe(0);
});

test('a port that is taken does not stop the server', async () => {
  const first = await monitored();
  const second = await monitored(['--monitor-port', new URL(first.url).port]);
  expect(second.argus.stderr()).toContain('EADDRINUSE');
  expect([second.url === first.url, await statusOf(`${second.url}readyz`)]).toEqual([false, 200]);
});

test('it answers only reads from its own pages, and is not ready after the panic stop', async () => {
  const project = newProject();
  const { url } = await monitored([], { ARGUS_SCREEN_ABORT_FILE: `${project.home}/abort` });
  for (const path of ['', 'healthz', 'readyz', 'api/status', 'api/run', 'api/events', 'metrics']) {
    expect(await statusOf(url + path, { origin: url.slice(0, -1) })).toBe(200);
    expect(await statusOf(url + path, { host: 'shop.test' })).toBe(403);
    expect(await statusOf(url + path, { origin: 'http://127.0.0.1:1' })).toBe(403);
    expect(await statusOf(url + path, {}, 'POST')).toBe(404);
  }
  project.write('abort', '');
  expect([await statusOf(`${url}readyz`), await statusOf(`${url}healthz`)]).toEqual([503, 200]);
});

test('events resume after Last-Event-ID, with a notice of any gap, for at most 32 subscribers', async () => {
  const { url, argus } = await monitored([], { ARGUS_EVENT_CAPACITY: '4' });
  for (let call = 0; call < 5; call++) await argus.call('observe');
  const late = await subscribe(url);
  await expect.poll(late.events).toHaveLength(5);
  const [gap, ...kept] = late.events();
  expect(late.text()).toContain('event: gap');
  expect(gap).toEqual({ after: 0, resumes_at: kept[0].id });

  const resumed = await subscribe(url, { 'last-event-id': kept[1].id });
  await expect.poll(resumed.events).toEqual(kept.slice(2));
  expect(resumed.text()).toContain(`id: ${kept[3].id}\n`);
  const ofEarlierServer = await subscribe(url, { 'last-event-id': 9999 });
  await expect.poll(ofEarlierServer.events).toEqual([{ after: 9999, resumes_at: kept[0].id }, ...kept]);
  expect(await statusOf(`${url}api/events`, { 'last-event-id': 'x' })).toBe(400);

  for (let count = 3; count < 32; count++) expect((await subscribe(url)).response.statusCode).toBe(200);
  expect(await statusOf(`${url}api/events`)).toBe(503);
  late.response.destroy();
  await expect.poll(() => statusOf(`${url}api/events`)).toBe(200);
});
