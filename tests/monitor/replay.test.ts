import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { FILESYSTEM, lines, newHome, request, SCRIPTED } from '../proxy/wrapping.js';
import { newSite } from '../support/site.js';
import { sharedBrowser, startDashboard, textsOf } from './watching.js';

const open = sharedBrowser();
const button = (page, name) => page.getByRole('button', { name, exact: true });
const CONFIRMED = { confirmed: true };

async function openNewestCall({ address }) {
  const page = await open(address);
  await page.getByRole('list', { name: 'Calls' }).getByRole('button').first().click();
  return page;
}

test('a replay shows how the result differs', async () => {
  const home = newHome({ 'list.txt': 'milk\noats\n' });
  const server = await home.client([home.home], { server: FILESYSTEM });
  await server.must('read_text_file', { path: join(home.home, 'list.txt') });
  await home.untilAnswered(1);
  const page = await openNewestCall(await startDashboard(home));
  await button(page, 'Replay…').click();
  await button(page, 'Replay').click();
  await page.getByText('The replay gave the same result').waitFor();

  home.write('list.txt', 'milk\nrice\n');
  await button(page, 'Replay…').click();
  await button(page, 'Replay').click();
  await textsOf(page.locator('del, ins')).toEqual(['-oats', '+rice']);
});

test('it asks first, asks for what was redacted, and never sends the placeholder', async () => {
  const home = newHome();
  await home.wrapOnce([], lines(request(1, 'say', { words: 'Hi', password: 'first-secret', pin: 1234 })));
  const dashboard = await startDashboard(home);
  const path = `runs/${home.calls()[0].run}/calls/1/replay`;
  for (const values of [[], ['[secret]', '1'], ['given', 'no JSON'], ['given', '"\\u005bsecret]"']])
    expect((await dashboard.ask(path, { ...CONFIRMED, values })).body.error).toContain('placeholder is never sent');
  expect((await dashboard.ask(path, { values: ['given', '1'] })).status).toBe(400);

  const page = await openNewestCall(dashboard);
  await button(page, 'Replay…').click();
  await textsOf(page.getByRole('dialog')).toEqual([
    expect.stringMatching(/side effects happen again.*scripted-server/),
  ]);
  for (const cancel of [() => button(page, 'Cancel').click(), () => page.keyboard.press('Escape')]) {
    await page.getByLabel('password was redacted').fill('left-behind');
    await cancel();
    await expect.poll(() => page.getByLabel('password was redacted').inputValue()).toBe('');
    await button(page, 'Replay…').click();
  }
  await button(page, 'Replay').click();
  await page.getByLabel('password was redacted').fill('second-secret');
  await page.getByLabel('pin was redacted').fill('4321');
  await button(page, 'Replay').click();
  await page.getByText('The replay gave the same result').waitFor();
  expect(home.served().slice(1)).toEqual([
    { name: 'say', arguments: { words: 'Hi', password: 'second-secret', pin: 4321 } },
  ]);

  await dashboard.ask('panic', {});
  expect((await dashboard.ask(path, { ...CONFIRMED, values: ['given', '1'] })).body.error).toContain('panic stop');
});

test.each([
  [
    'redacted',
    request(1, 'give', { result: { content: [], structuredContent: { token: 'heliotrope-marzipan' } } }),
    ['other-secret'],
  ],
  ['truncated', request(1, 'say', { words: 'long ', times: 300_000 }), []],
])('a result with a %s part is never called the same', async (part, call, values) => {
  const home = newHome();
  await home.wrapOnce([], lines(call));
  const page = await openNewestCall(await startDashboard(home));
  await button(page, 'Replay…').click();
  for (const value of values) await page.getByLabel('was redacted').fill(value);
  await button(page, 'Replay').click();
  await textsOf(page.getByLabel('Difference')).toEqual([
    expect.stringMatching(`^It is not known.*is ${part}, and was not compared`),
  ]);
});

test("a command from someone else's database is not started", async () => {
  const [theirs, mine] = [newHome(), newHome()];
  await theirs.wrapOnce([], lines(request(1, 'say')));
  const dashboard = await startDashboard(mine, ['--db', theirs.database]);
  const page = await openNewestCall(dashboard);
  await page.getByText('Its command was not recorded on this machine').waitFor();
  expect(await button(page, 'Replay…').count()).toBe(0);
  expect((await dashboard.ask(`runs/${theirs.calls()[0].run}/calls/1/replay`, CONFIRMED)).status).toBe(409);
  expect(theirs.served()).toHaveLength(1);
});

test('--api sends redacted calls to a dashboard, which replays them on its configured server of that name', async () => {
  const shop = { command: SCRIPTED[0], args: [SCRIPTED[1]] };
  const home = newHome({ 'argus.config.json': JSON.stringify({ servers: { shop } }) });
  const { url, ask } = await startDashboard(home);
  const input = lines(request(1, 'say', { token: 'heliotrope-marzipan' }), request(2, 'unknown'));
  await home.wrapOnce(['-n', 'shop', '--db', 'own.db', '--api', url], input);
  await home.untilAnswered(2);
  expect(home.calls()).toEqual(home.calls(join(home.home, 'own.db')));
  expect(home.query('SELECT name, launch FROM runs')).toEqual([{ name: 'shop', launch: null }]);
  expect(home.stored()).not.toContain('heliotrope');
  expect((await ask(`runs/${home.calls()[0].run}/calls/2/replay`, CONFIRMED)).body).toMatchObject({
    status: 'error',
    same: true,
  });

  const refused = await home.wrapOnce(['--db', 'own.db', '--api', `${url}#token=wrong`], input);
  expect(refused).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('HTTP 401') });
  expect(home.calls(join(home.home, 'own.db'))).toHaveLength(4);
});

test("Argus's own calls are replayed in turn, and a password is asked for", async () => {
  const home = newHome();
  const site = await newSite({ '/': '<label>Password <input type="password" oninput="say(this.value)"></label>' });
  const argus = await home.client([], { server: SERVER, launcher: [] });
  await argus.must('start_session', { url: site.url });
  await argus.must('type_into', { description: 'Password', text: 'first-secret' });
  await argus.close();

  const { ask } = await startDashboard(home);
  const calls = `runs/${(await ask('runs')).body.runs[0].id}/calls`;
  expect((await ask(`${calls}/2`)).body.replay.hidden).toMatchObject([{ path: ['text'] }]);
  expect((await ask(`${calls}/1/replay`, CONFIRMED)).body).toMatchObject({ status: 'completed' });
  expect((await ask(`${calls}/2/replay`, { ...CONFIRMED, values: ['second-secret'] })).body).toMatchObject({
    status: 'completed',
  });
  expect(site.events.at(-1)).toBe('second-secret');
});
