import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { fixture, fixtureSession, isAlive, newHost, startWorkbench, verbs, whats } from '../support/host.js';

/** A second app, with a log of its own that must stay empty. */
async function bystander(host, ...args) {
  const log = join(host.home, 'bystander.jsonl');
  const app = await startWorkbench(host, 'bystander', '--log', log, ...args);
  const received = () => host.run('sh', '-c', `grep -cE '"(key|click)"' ${log} || true`);
  return { ...app, received };
}

test('a session stays pinned, and raises its app when another has come in front', async () => {
  const { host, type, outline } = await fixtureSession();
  const other = await bystander(host);
  expect(await outline()).toContain('window "Workbench"');
  expect((await type('Name', 'pinned')).text).toContain('Argus raised it');
  expect(host.events('text').at(-1).text).toBe('pinned');
  expect(other.received()).toBe('0');
});

test('the app is not raised while a person is typing', async () => {
  const { host, tryClick } = await fixtureSession();
  const other = await bystander(host);
  const person = host.start('xdotool', 'type', '--delay', '100', 'p'.repeat(2000));
  await expect.poll(() => Number(other.received())).toBeGreaterThan(0);
  expect((await tryClick('Cancel')).text).toMatch(/^\[interrupted\] Someone is typing/);
  expect(host.run('xdotool', 'getwindowfocus')).toBe(other.window);
  expect(host.events('key', 'click')).toEqual([]);
  person.kill();
});

test('losing the focus stops typing, and not one key goes astray', async () => {
  const { host, argus } = await fixtureSession();
  const other = await bystander(host);
  const typing = argus.call('screen_type_into', { description: 'Name', text: 'x'.repeat(20_000) });
  await expect.poll(() => host.events('key').length).toBeGreaterThan(100);
  host.run('xdotool', 'windowactivate', '--sync', other.window);
  expect((await typing).text).toMatch(/^\[interrupted\] The app lost the keyboard focus.*typed the first \d+/s);
  expect(host.run('xdotool', 'getwindowfocus')).toBe(other.window);
  host.run('xdotool', 'key', 'z');
  await expect.poll(other.received).toBe('1');
});

test('a window that stays on top is neither clicked nor photographed', async () => {
  const { host, argus, tryClick } = await fixtureSession();
  const other = await bystander(host, '--on-top', 'yes');
  const { x, y } = host.events('pad').at(-1);
  host.run('xdotool', 'windowmove', '--sync', other.window, x - 60, y - 400);

  expect((await tryClick('Cancel')).text).toMatch(/^\[not_actionable\].*another program's window/);
  expect(other.received()).toBe('0');

  const { text, image } = await argus.must('screen_observe');
  expect(text).toContain('painted grey');
  const [, left, top] = /origin \((\d+), (\d+)\)/.exec(text);
  const hidden = { left: x - left, top: y - top - 300, width: 300, height: 300 };
  expect(new Set(await sharp(Buffer.from(image.data, 'base64')).extract(hidden).raw().toBuffer())).toEqual(
    new Set([0x80]),
  );
});

test('an empty target takes the topmost app, a minimized one is restored, and part of a name must be unique', async () => {
  const host = await newHost();
  await startWorkbench(host, 'notes-beta');
  const top = await startWorkbench(host, 'notes-alpha', '--log', host.logFile);
  const argus = await host.argus();
  expect((await argus.call('start_screen_session', { target_app: 'notes' })).code).toBe('ambiguous');
  expect((await argus.must('start_screen_session')).text).toContain(`"notes-alpha" (pid ${top.pid})`);
  // xdotool's own `--sync` does not wait for this.
  host.run('xdotool', 'windowminimize', top.window);
  await expect
    .poll(() => host.run('xdotool', 'search', '--onlyvisible', '--name', '^notes-'))
    .not.toContain(top.window);
  await verbs(argus).click('Cancel');
  expect(whats(host.events('click'))).toEqual(['Cancel']);
});

test('a window that is rolled up to its title bar is unrolled before the click', async () => {
  const host = await newHost();
  const { window } = await startWorkbench(host, 'notes', '--log', host.logFile);
  const argus = await host.argus();
  await argus.must('start_screen_session');
  // The wheel on Openbox's title bar.
  host.run('xdotool', 'mousemove', '--window', window, '--', 200, -8, 'click', 4);
  host.run('xdotool', 'mousemove', '--window', window, 200, 100);
  await expect.poll(() => host.run('xdotool', 'getmouselocation')).not.toContain(`window:${window}`);
  await verbs(argus).click('Cancel');
  expect(whats(host.events('click'))).toEqual(['Cancel']);
});

test('quitting takes the exact name, and only an app that Argus launched or is bound to', async () => {
  const host = await newHost();
  const exact = await startWorkbench(host, 'notes');
  const longer = await startWorkbench(host, 'notes-helper');
  const argus = await host.argus();
  expect((await argus.call('screen_quit', { target: 'notes', force: true })).code).toBe('permission_denied');
  await argus.must('start_screen_session', { target_app: 'notes' });
  await argus.must('screen_quit', { target: 'notes', force: true });
  expect([isAlive(exact.pid), isAlive(longer.pid)]).toEqual([false, true]);
});

test.each([false, true])('the app that runs the server is off limits, unless allowed (%s)', async (isAllowed) => {
  const host = await newHost();
  const other = await startWorkbench(host, 'other');
  const server = `exec "${process.execPath}" "${SERVER}" --tool-profile screen ${isAllowed ? '--allow-host-app' : ''}`;
  const client = new Client({ name: 'test', version: '1' });
  const args = ['--name', 'terminal', '--child', server];
  await client.connect(
    new StdioClientTransport({ command: fixture('workbench.py'), args, env: host.env, cwd: host.home }),
  );
  onTestFinished(() => client.close());
  await expect.poll(() => host.run('xdotool', 'getwindowfocus', 'getwindowname')).toBe('terminal');
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;

  const { data } = await call('start_screen_session', {});
  expect(data.app).toMatchObject(isAllowed ? { name: 'terminal' } : { name: 'other', pid: other.pid });
  if (isAllowed) return;
  expect((await call('start_screen_session', { target_app: 'terminal' })).error_code).toBe('permission_denied');
  expect((await call('screen_quit', { target: 'terminal', force: true })).error_code).toBe('permission_denied');
});
