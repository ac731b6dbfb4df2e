import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixtureSession, session, sharedDesktop, whats } from '../support/host.js';

const open = sharedDesktop();

test('GTK 3: a caption names a dropdown before its tooltip does, and a long one is scrolled', async () => {
  const { host, click } = await open('choices.py');
  for (const step of ['Size dropdown', 'Large', 'Year dropdown', 'Year 2025', 'Size > Small']) await click(step);
  expect(whats(host.events('choice'))).toEqual(['Large', 'Year 2025', 'Small']);
});

test('GTK 3: a tab that its bar has no room for is listed and reached, and one that the app hides is not', async () => {
  const { host, click, tryClick, outline } = await open('choices.py');
  const listed = await outline();
  expect(listed).toContain('tab "Chapter 19" [out of view]');
  expect(listed).not.toMatch(/"Chapter 2"|tab "Step/);
  await click('Chapter 19');
  expect(host.events('page').at(-1).number).toBe(19);
  expect((await tryClick('Close in Chapter 19')).text).toContain('buttons on a tab');
});

test('GTK 4: both kinds of dropdown, a switch and tabs', async () => {
  const { host, click, outline } = await open('choices.py', { args: ['--gtk', '4'] });
  for (const step of ['Fruit dropdown', 'Cherry', 'Size dropdown', 'Medium', 'Sync switch', 'Advanced tab'])
    await click(step);
  expect(whats(host.events('choice'))).toEqual(['Cherry', 'Medium']);
  expect(host.events('toggle')).toMatchObject([{ on: true }]);
  expect(await outline()).toContain('All about advanced things');
});

test('the tail of a secret that the app sends on to another field is hidden too', async () => {
  const { argus, outline, report } = await fixtureSession('choices.py');
  const typed = await argus.call('screen_type_into', { description: 'PIN', text: '1234wxyz' });
  expect(typed.text).toMatch(/^\[interrupted\].*"Memo"/);
  const after = await outline();
  expect(after).toContain('password field "Memo"');
  expect(JSON.stringify([typed.raw, after, await report()])).not.toContain('wxyz');
});

test('Qt: an option that is wider than its list, and a context menu that is in no tree', async () => {
  const { host, argus, click, tryClick, outline } = await session('featherpad');
  await click('text area', { button: 'right' });
  expect(await outline()).toContain('read from pixels');
  expect((await tryClick('text area')).text).toContain('behind an open menu');
  for (const step of ['Options > Preferences', 'Tab position dropdown', 'West', 'Close button']) await click(step);
  await argus.must('screen_quit', { target: 'featherpad' });
  expect(readFileSync(join(host.home, '.config/featherpad/fp.conf'), 'utf8')).toContain('tabPosition=2');
});

test('two labels that read as one phrase are each clicked on their own word', async () => {
  const { host, click } = await open('game.py');
  for (const label of ['Leave', 'Resume']) await click(label);
  expect(whats(host.events('click'))).toEqual(['Leave', 'Resume']);
});

test('a slow app that answers no pings has no keys queued when the panic stop comes', async () => {
  const { host, argus } = await fixtureSession('game.py', { args: ['--key-delay-ms', '40'] });
  const { text } = await argus.must('screen_observe');
  const [x, y] = /origin \((\d+), (\d+)\)/.exec(text).slice(1).map(Number);
  const typing = argus.call('screen_type_at', { x: x + 30, y: y + 100, text: 'x'.repeat(500) });
  await expect.poll(() => host.events('key').length).toBeGreaterThan(20);
  writeFileSync(host.abortFile, '');
  const sent = Number(/first (\d+) characters/.exec((await typing).text)[1]);
  expect(sent - host.events('key').length).toBeLessThanOrEqual(3);
});
