import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumArgs, fixture, isAlive, session } from '../support/host.js';

const TEXT = 'Héllo É € 日本語 😀';
// A large app's first start on a busy machine is slow, and that is not what is tested here.
const PATIENT = { flags: ['--call-timeout', '55'] };

test.each([
  ['mousepad', 'File > Save As', 'Name field'],
  ['featherpad', 'File > Save As', 'File name'],
  ['gnome-text-editor', 'Menu > Save As', 'Name field'],
])('%s: type, save through the menu and the dialog, quit, relaunch, read back', async (editor, menu, nameField) => {
  const { host, argus, pid, click, type, outline, report } = await session(editor, PATIENT);
  const file = join(host.home, 'note.txt');
  expect((await type('text area', TEXT)).text).toContain('Read back: it holds exactly that.');
  await click(menu);
  await type(nameField, file);
  await click('Save button');
  await expect.poll(() => readFileSync(file, 'utf8').trimEnd()).toBe(TEXT);

  await argus.must('screen_quit', { target: editor });
  expect(isAlive(pid)).toBe(false);
  expect((await argus.must('screen_is_running', { target: editor })).data.running).toBe(false);
  const { data } = await argus.must('screen_launch', { target: editor, args: [file], wait_s: 50 });
  expect(data.pid).not.toBe(pid);
  await expect.poll(() => outline('text area')).toContain(`text area = "${TEXT}`);

  const { app, url } = (await report()).json;
  expect(url.toLowerCase()).toBe(`screen://${editor}`);
  expect(app).toMatchObject({
    id: `/usr/bin/${editor}`,
    version: host.run('dpkg-query', '-W', '-f', `\${Version}`, editor),
  });
});

test.each([
  ['galculator', '*'],
  ['gnome-calculator', '×'],
])('%s: 11 × 37 by its buttons', async (calculator, times) => {
  const { host, click, outline } = await session(calculator, PATIENT);
  for (const button of ['1', '1', times, '3', '7', '=']) await click(button);
  expect(await outline()).toMatch(/text area.* = "407"/);
  expect(host.run(fixture('read_text.py'), calculator).split('\n')).toContain('407');
});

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

test('a second launch that hands over to the first is reported as that', async () => {
  const { host, argus, pid, outline } = await session('mousepad');
  writeFileSync(join(host.home, 'second.txt'), 'the second file');
  expect((await argus.must('screen_launch', { target: 'Mousepad' })).text).toContain('already running');
  const { data, text } = await argus.must('screen_launch', {
    target: 'mousepad',
    args: [join(host.home, 'second.txt')],
  });
  expect(text).toContain('handed its arguments');
  expect(data).toMatchObject({ pid, launched: false });
  await expect.poll(() => outline()).toContain('the second file');
});

test.each([
  ['galculator', { GDK_SCALE: '2' }],
  ['gnome-calculator', { GDK_SCALE: '2' }],
])('%s at twice the scale is still clicked in the right place', async (calculator, env) => {
  const { host, click } = await session(calculator, { env });
  for (const button of ['7', '9']) await click(button);
  expect(host.run(fixture('read_text.py'), calculator).split('\n')).toContain('79');
});

test('Qt: submenus, and a setting that is scrolled out of view', async () => {
  const { host, argus, click } = await session('featherpad');
  await click('Options > Encoding > Unicode > UTF-16');
  await click('Options > Preferences');
  await click('Text tab');
  expect((await click('Inertial scrolling with mouse wheel')).text).toContain('Argus scrolled first');
  await click('Close button');
  await argus.must('screen_quit', { target: 'featherpad' });
  expect(readFileSync(join(host.home, '.config/featherpad/fp.conf'), 'utf8')).toContain('inertialScrolling=true');
});
