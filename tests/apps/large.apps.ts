import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumArgs, fixture, session } from '../support/host.js';

const TEXT = 'Héllo É € 日本語 😀';
// A large app's first start on a busy machine is slow, and that is not what is tested here.
const PATIENT = { flags: ['--call-timeout', '55'] };

test('LibreOffice Calc: set and read cells', async () => {
  const args = ({ home }) => {
    writeFileSync(join(home, 'sheet.csv'), 'kept\n');
    return ['--norestore', '--nologo', '--infilter=CSV:44,34,76', join(home, 'sheet.csv')];
  };
  const { host, argus, click, type, outline } = await session('localc', { ...PATIENT, args });
  await expect.poll(() => outline('A1')).toContain('cell "A1" = "kept"');
  await type('B2', '=11*37');
  await type('C3 cell', TEXT);
  expect(await outline('B2')).toContain('cell "B2" = "407"');
  await argus.must('screen_press_key', { key: 'cmd-arrow-down' });
  expect(await outline('C1048576')).toContain('cell "C1048576" = "" [');
  await argus.must('screen_press_key', { key: 'cmd-s' });
  await click('Use Text CSV Format');
  await expect.poll(() => readFileSync(join(host.home, 'sheet.csv'), 'utf8')).toBe(`kept,,\n,407,\n,,${TEXT}\n`);
  // The process that has the window is not the one that was spawned.
  expect((await argus.must('screen_quit', { target: 'localc', wait_s: 50 })).data.exit_code).toBe(0);
});

test('Chromium as a desktop app: fill and submit a form', async () => {
  const posted = [];
  const site = createServer(async (request, response) => {
    if (request.method === 'POST') posted.push(Object.fromEntries(new URLSearchParams(await bodyOf(request))));
    response.setHeader('content-type', 'text/html');
    response.end(request.method === 'POST' ? '<h1>Thanks</h1>' : readFileSync(fixture('form.html')));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => site.close());
  await once(site, 'listening');
  const args = ({ home }) => [...chromiumArgs(home), `http://127.0.0.1:${site.address().port}/`];
  const { click, type, outline } = await session('chromium', { ...PATIENT, args });
  await expect.poll(() => outline()).toContain('heading "Sign up"');

  await type('Full name', TEXT);
  await type('Email field', 'ada@example.com');
  await type('Password field', 'tr0ub4dor');
  await click('Plan');
  await click('Team');
  await type('About you', 'one\ntwo');
  await click('I accept the terms');
  // It lies far below, and has a hidden twin.
  await click('Create account');
  const form = {
    name: TEXT,
    email: 'ada@example.com',
    password: 'tr0ub4dor',
    plan: 'Team',
    about: 'one\r\ntwo',
    terms: 'on',
  };
  await expect.poll(() => posted).toEqual([form]);
  await expect.poll(() => outline()).toContain('heading "Thanks"');
});

test('in a page, a tab or line break that leaves the text area stops the typing', async () => {
  const page = `<title>Chat</title><textarea aria-label="Message" onkeydown="if (event.key === 'Enter') { this.value = ''; return false }"></textarea>
    <button onclick="document.title = 'Erased'">Erase</button>`;
  const args = ({ home }) => {
    writeFileSync(join(home, 'chat.html'), page);
    return [...chromiumArgs(home), `file://${home}/chat.html`];
  };
  const { argus, outline } = await session('chromium', { args });
  await expect.poll(() => outline()).toContain('text area "Message"');
  const type = (text) => argus.call('screen_type_into', { description: 'Message', text, mode: 'replace' });
  expect((await type('one\ttwo three\n')).text).toMatch(/^\[interrupted\] A tab took the focus.*first 4 characters/s);
  expect((await type('one\ntwo')).text).toMatch(/^\[interrupted\] A line break emptied/);
  expect(await outline()).not.toMatch(/Erased|two/);
});
