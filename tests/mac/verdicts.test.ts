import { expect, test } from 'vitest';
import { runCommand } from '../support/commands.js';
import { verbs } from '../support/host.js';
import { webVerbs } from '../support/site.js';
import { newMac } from './support.js';

test('Notes: a save that never reaches the disk is verified, and once fixed is not', { timeout: 240_000 }, async () => {
  const mac = await newMac();
  mac.notesOnDisk = [...mac.notes];
  const argus = await mac.argus();
  const { type, click } = verbs(argus);
  const regression = () =>
    runCommand('argus-regression', ['Notes', '--relaunch', '--helper-command', mac.helperCommand], mac.env);
  const saveAndClaim = async (text) => {
    await argus.must('screen_launch', { target: 'Notes' });
    await argus.must('start_screen_session', { target_app: 'Notes' });
    await type('text area', ` ${text}`, 'append');
    await click('File > Save');
    return (await webVerbs(argus).claim({ expect: 'absent', target_text: text })).data.verdict;
  };
  expect(await saveAndClaim('and oat bars')).toBe('verified');
  expect((await regression()).exitCode).toBe(1);
  mac.notesOnDisk = undefined;
  expect((await regression()).exitCode).toBe(0);
  expect(await saveAndClaim('and rye')).toBe('not_reproduced');
});
