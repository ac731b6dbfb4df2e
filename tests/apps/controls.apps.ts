// Controls whose parts Qt leaves out of its tree, and a Swing app.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { afterJob, click } from '../../scripts/lib/desktop-jobs.mjs';
import { fixtureSession, whats } from '../support/host.js';

test('Qt: a slider, a date, an editable dropdown, a group box and the checkbox of a far row', async () => {
  const { host, click, type } = await fixtureSession('controls_qt.py');
  await type('Zoom', '333');
  await type('Due', '2027-03-31');
  await type('Colour', 'Teal');
  await click('checkbox "Use a proxy"');
  await click('expander near Box 2');
  await click('checkbox near Box 150');
  const last = ['zoom', 'due', 'colour', 'proxy', 'expand', 'tick'].map((kind) => whats(host.events(kind)).at(-1));
  expect(last).toEqual([333, '2027-03-31', 'Teal', false, 'Box 2', 'Box 150']);
});

test('Qt: a table with row numbers is read where it is scrolled to, in both directions', async () => {
  const { host, argus, click, outline } = await fixtureSession('controls_qt.py');
  await click('300/1');
  await argus.must('screen_scroll', { description: '300/1', direction: 'right', amount: 20 });
  expect(await outline('300/10')).toContain('column "Week 10"');
  await click('cell "Week 9" near "Team 300"');
  expect(whats(host.events('cell'))).toEqual([
    [300, 1],
    [300, 9],
  ]);
});

test('Swing: the item that is named is clicked, and settings stay in the private home folder', () =>
  afterJob({ target: 'jedit', steps: () => [click('Search > Find...')] }, async ({ argus, home }) => {
    const outline = async () => (await argus.must('screen_observe', { screenshot: false })).text;
    await expect.poll(outline).toMatch(/checkbox "Ignore case" \[(?:un)?checked/);
    await argus.must('screen_click_what', { description: 'Regular expressions' });
    expect(await outline()).toContain('checkbox "Regular expressions" [checked');
    await argus.must('run_steps', {
      steps: [{ press: 'esc' }, click('View > Splitting > Split Vertically')],
    });
    // Each half has its own list of buffers.
    await expect.poll(async () => (await outline()).match(/dropdown "[^"]*Untitled-1"/g)).toHaveLength(2);
    expect(existsSync(join(home, '.jedit'))).toBe(true);
  }));
