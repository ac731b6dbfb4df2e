import { expect, test } from 'vitest';
import { verbs } from '../support/host.js';
import { newMac } from './support.js';

test("an app's errors are read, and its clipboard, but never what a person had copied", async () => {
  const mac = await newMac();
  mac.copy('Ada');
  const argus = await mac.argus();
  await argus.must('screen_launch', { target: 'Workbench' });
  await argus.must('start_screen_session', { target_app: 'Workbench' });
  const run = async (...steps) => (await argus.call('run_steps', { steps })).text;
  const holdsAda = { clipboard: { text: 'Ada', within: 0 } };

  await verbs(argus).type('Your name', 'Ada');
  expect(await run({ no_errors: { within: 0 } }, holdsAda)).toContain('No text was copied.');
  expect(mac.pasteboard.reads).toBe(0);
  mac.copy('Ada', { 'org.nspasteboard.ConcealedType': '' });
  expect(await run(holdsAda)).toContain('concealed');
  expect(mac.pasteboard.reads).toBe(0);

  mac.app('Workbench').print('ERROR: the store is locked');
  mac.app('Workbench').log('Workbench[41:7] -[Store save]: unrecognized selector sent to instance 0x6000');
  const reply = await run({ press: ['cmd-a', 'cmd-c'] }, holdsAda, { no_errors: 'store is locked' });
  expect(reply).toContain('The app logged "ERROR: the store is locked".');
  expect((await argus.must('get_errors')).data.leads).toHaveLength(2);
});
