// Controls that take more than a click, and windows in other processes. The truth is the fixture's log.
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, fixtureSession, sharedDesktop, startWorkbench, whats } from '../../support/host.js';

const open = sharedDesktop();
const last = (host, kind) => whats(host.events(kind)).at(-1);

test('a slider, a spin button and an editable dropdown take what is typed', async () => {
  const { host, argus, type } = await open('controls.py');
  await type('Fan', '333');
  expect(last(host, 'fan')).toBe(333);
  const refused = await argus.call('screen_type_into', { description: 'Fan', text: '501' });
  expect([refused.code, refused.text]).toEqual(['invalid_argument', expect.stringContaining('from 0 to 500')]);
  await type('Minutes', '45');
  expect(whats(host.events('minutes'))).toEqual([45]);
  await type('Colour', 'Tea');
  await argus.must('screen_type_into', { text: 'l' });
  expect(last(host, 'colour')).toBe('Teal');
  await argus.must('run_steps', { steps: [{ select: { in: 'Colour', value: 'Green' } }] });
  const absent = await argus.call('run_steps', { steps: [{ select: { in: 'Colour', value: 'Gree' } }] });
  expect([absent.text, last(host, 'colour')]).toEqual([expect.stringContaining('It has: "Red", "Green"'), 'Green']);
});

test('a tree has rows and columns, and its checkboxes, expanders and far rows can be clicked', async () => {
  const { host, argus, click, outline } = await open('controls.py');
  expect(await outline()).toMatch(
    /row near "Box 2"\n.*expander.*\n.*cell "Box 2" .*column "Item".*\n.*checkbox.*\n.*cell "14 kg" \[column "Weight"\]/,
  );
  await click('Box 1');
  await click('Box 3', { modifiers: ['ctrl'] });
  expect(last(host, 'select')).toEqual(['Box 1', 'Box 3']);
  await click('expander near Box 2');
  await click('checkbox near Box 250');
  expect(whats(host.events('expand', 'tick'))).toEqual(['Box 2', 'Box 250']);
  const weighs = async (of, is) => (await argus.call('run_steps', { steps: [{ value: { of, is, within: 0 } }] })).text;
  expect(await weighs('Weight near Box 250', '1750 kg')).toContain('1 step passed');
  expect(await weighs('Weight near Box 250', '7 kg')).toContain('holds "1750 kg"');
});

test('hover, drag and resize', async () => {
  const { host, argus } = await open('controls.py');
  const steps = [{ hover: 'Parcel' }, { drag: { from: 'Parcel', to: 'Van' } }, { resize: { width: 700, height: 650 } }];
  await argus.must('run_steps', { steps });
  await expect.poll(() => [last(host, 'drop'), last(host, 'size')]).toEqual(['Parcel', [700, 650]]);
});

test('a window of a process that the app has started is part of the session', async () => {
  const { host, click, type, outline } = await open('controls.py');
  await click('Start wizard');
  await expect.poll(() => outline()).toMatch(/window "Wizard".*window "Controls"/s);
  await type('Minutes', '7');
  await type('Name', 'Ada');
  await click('Finish');
  await expect.poll(() => outline()).not.toContain('window "Wizard"');
  expect(whats(host.events('minutes', 'finish'))).toEqual([7, 'Ada']);
});

test('switch_app goes only to apps that were launched or given, and the panic stop holds for them', async () => {
  const { host, argus, pid, click } = await fixtureSession('controls.py');
  await startWorkbench(host, 'Personal');
  const go = (app) => argus.call('run_steps', { steps: [{ switch_app: app }] });
  expect((await go('Personal')).text).toMatch(/^\[permission_denied\].*other_apps/s);
  await argus.must('screen_launch', {
    target: fixture('controls.py'),
    args: ['--log', host.logFile, '--child', 'yes'],
  });
  expect((await go('wizard')).text).toContain('1 step passed');
  expect((await argus.call('screen_click_what', { description: 'Van' })).code).toBe('no_match');
  await go('controls');
  await click('Box 1');
  expect(last(host, 'select')).toEqual(['Box 1']);

  await argus.must('start_screen_session', { target_app: String(pid), other_apps: ['Personal'] });
  const restart = await argus.call('run_steps', { steps: [{ switch_app: 'Personal' }, { relaunch: true }] });
  expect(restart.text).toMatch(/^\[permission_denied\].*Argus did not launch "Personal"/);
  expect((await go('Personal')).text).toContain('1 step passed');
  const check = await argus.call('verify_persistence', { expect: 'present', target_text: 'Box 1' });
  expect(check.text).toMatch(/Argus did not launch "Personal"/);
  writeFileSync((await argus.must('screen_session_status')).data.abort_file, '');
  expect((await go('controls')).raw.isError).toBe(true);
});
