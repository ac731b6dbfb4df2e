// A journey on a real app, saved and run again by `argus run`.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCommand } from '../../support/commands.js';
import { filesUnder } from '../../support/host.js';
import { ownServer } from '../../support/site.js';

const PASSWORD = 'Zq7-hunter-4410';
const VARIABLE = ['$', '{HOME}'].join('');

test('a saved journey signs in, opens its view and types the same text', async () => {
  const { open, home } = await ownServer();
  const { argus, click, type, events, received } = await open({
    '/': `<label>Password <input type=password id=p></label>
      <button onclick="say(p.value); document.cookie = 'in=1'; location = '/notes'">Sign in</button>`,
    '/notes': `<script>if (!document.cookie) location = '/'</script><button onclick="say('deleted')">Delete all</button>
      <button onclick="f.hidden = false">New note</button>
      <p id=f hidden><label>Note <input id=n></label><button onclick="say(n.value); o.textContent = 'Sent'">Send</button><p id=o>`,
  });
  await type('Password', PASSWORD);
  for (const name of ['Sign in', 'Delete all', 'New note']) await click(name);
  const steps = [{ type: { into: 'Note', text: VARIABLE } }, { click: 'Send' }, { wait: 0 }, { text_visible: 'Sent' }];
  const { text, data } = await argus.must('run_steps', { steps, save_as: 'send a note' });
  expect(text).toMatch(/^4 steps passed\..*ARGUS_INPUT_1.*\nChanges.*\+ .*Sent/s);
  await received(PASSWORD, 'deleted', VARIABLE);
  events.length = 0;
  const ran = await runCommand('argus', ['run', data.saved], {
    PATH: process.env.PATH,
    HOME: home,
    ARGUS_INPUT_1: PASSWORD,
  });
  expect(ran.exitCode, ran.stdout).toBe(0);
  await received(PASSWORD, VARIABLE);
  expect(filesUnder(`${home}/argus-reports`).filter((path) => readFileSync(path).includes(PASSWORD))).toEqual([]);
});
