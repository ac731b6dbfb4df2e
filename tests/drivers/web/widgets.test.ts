// Widgets that pages build themselves. Each page posts what it has taken.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const start = sharedServer();
const pageOf = (name) => readFileSync(new URL(`../../fixtures/web/pages/${name}.html`, import.meta.url));
const open = (name) =>
  start({ '/': (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(name)) });
const type = (into, text) => ({ type: { into, text } });

test.each([
  ['code-boxes', [type('Confirmation code', '407719')], 'code-407719'],
  ['custom-slider', [type('Distance', '65'), { click: 'Find walks' }], 'within-65'],
  ['date-sections', [type('Return by field', '2031-04-17'), { click: 'Lend' }], 'due-04/17/2031'],
  ['long-dropdown', [{ select: { in: 'Loading bay', value: 'Bay 87' } }], 'Bay 87'],
  ['wide-grid', [{ click: 'Frost damage' }], 'Frost damage'],
  ['painted-app', [{ click: 'Begin firing' }], 'firing'],
])('%s', async (name, steps, event) => {
  const { argus, received } = await open(name);
  await argus.must('run_steps', { steps });
  await received(event);
});

test('a grid that was searched in vain is scrolled back', async () => {
  const { tryClick, outline } = await open('wide-grid');
  expect((await tryClick('Hail damage')).code).toBe('no_match');
  expect(await outline()).toContain('North plot');
});

test('behind a leave-page warning a check uses a second tab, and the draft stays', async () => {
  const { argus, type, outline } = await start(`<input aria-label="Kept" id="kept"><input aria-label="Draft"><script>
    kept.value = localStorage.kept ?? '';
    oninput = () => { localStorage.kept = kept.value; onbeforeunload = (event) => event.preventDefault(); };</script>`);
  await type('Kept', 'Buy a gazebo');
  await type('Draft', 'Unsaved words');
  const { text } = await argus.must('verify_persistence', { expect: 'present', target_text: 'Buy a gazebo' });
  expect(text).toMatch(/^MATCH.*checked in a second tab/s);
  expect(await outline()).toContain('= "Unsaved words"');
});
