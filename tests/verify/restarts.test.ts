// Apps that do not quit when they are asked, on a private desktop and on the host.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareServer, fixture, fixtureSession, isAlive, scratchFolder, verbs } from '../support/host.js';

async function open(...args) {
  const { argus } = await bareServer(['--tool-profile', 'screen', '--desktop', 'private']);
  const { data } = await argus.must('screen_launch', { target: fixture('stubborn.py'), args, wait_s: 50 });
  const started = await argus.must('start_screen_session');
  return { argus, started, pid: data.pid, home: data.home, ...verbs(argus) };
}

const file = (argus, verify) => argus.call('record_bug', { title: JSON.stringify(verify), severity: 'low', verify });
const UNSAVED = {
  steps: [{ type: { into: 'Note', text: 'draft' } }],
  should: [{ value: { of: 'Note', is: 'Draft', within: 0 } }],
};

test('what the steps of a claim leave unsaved is dropped, and never saved', async () => {
  const { argus, home, started, type } = await open('--quit', 'asks', '--splash', 'yes');
  expect(started.text).toContain('button "Keep"');
  await type('Note', 'Something else');
  const { data, text } = await file(argus, UNSAVED);
  expect([data.verdict, text]).toEqual(['verified', expect.stringContaining('dropped what was not saved')]);
  expect(existsSync(join(home, 'note.txt'))).toBe(false);
});

test('input that a check is about is never dropped, and the app is left as it was', async () => {
  const { argus, pid, type, outline } = await open('--quit', 'asks');
  await type('Note', 'Descale kettle');
  const { data, text } = await file(argus, { expect: 'absent', target_text: 'Descale kettle' });
  expect([data.verdict, text]).toEqual(['inconclusive', expect.stringContaining('has unsaved changes')]);
  expect(isAlive(pid)).toBe(true);
  expect(await outline()).toMatch(/^window "Stubborn"\n.*= "Descale kettle"/m);
  const search = {
    steps: [{ type: { into: 'Search', text: 'Descale kettle' } }],
    should: [{ value: { of: 'Note', is: 'Descale kettle' } }],
  };
  expect([(await file(argus, search)).data.verdict, isAlive(pid)]).toEqual(['inconclusive', true]);
  const refused = await file(argus, { ...UNSAVED, relaunch: false });
  expect([refused.text, isAlive(pid)]).toEqual([expect.stringContaining('relaunch is false'), true]);
});

test('with a file from outside the private home folder, the question is left for a person', async () => {
  const path = join(scratchFolder(), 'real.txt');
  const { argus, pid, type, click, outline } = await open('--quit', 'asks', '--file', path);
  await type('Note', 'kept');
  await click('Keep');
  await type('Note', 'more');
  const { data, text } = await file(argus, UNSAVED);
  expect([data.verdict, text]).toEqual(['inconclusive', expect.stringContaining('outside the private home folder')]);
  expect([isAlive(pid), readFileSync(path, 'utf8')]).toEqual([true, 'kept']);
  expect(await outline()).toContain('Save changes before closing?');
});

test('an app that outlives its window is ended on a private desktop', async () => {
  const { argus, pid, type, click } = await open('--quit', 'hides');
  await type('Note', 'Descale kettle');
  await click('Keep');
  const { text } = await argus.must('verify_persistence', { expect: 'present', target_text: 'Descale kettle' });
  expect([text, isAlive(pid)]).toEqual([expect.stringMatching(/^MATCH.*so Argus ended it/s), false]);
});

test('on the host it is never ended, and has a window again afterwards', async () => {
  const { argus, pid, outline } = await fixtureSession('stubborn.py', { args: ['--quit', 'hides'] });
  expect((await file(argus, UNSAVED)).data.verdict).toBe('inconclusive');
  expect(isAlive(pid)).toBe(true);
  expect(await outline()).toContain('button "Keep"');
});
