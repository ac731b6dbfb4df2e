// A real job in each of seven apps, with the truth read from disk, and then one true and one false claim.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { afterJob, click, JOBS, PASSWORD, type, waitFor } from '../../scripts/lib/desktop-jobs.mjs';
import { filesUnder } from '../support/host.js';

const read = (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : '');
const anyFileUnder = (folder) =>
  filesUnder(folder)
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');
const lost = (target_text, more = {}) => ({ expect: 'absent', target_text, ...more });
const absent = (text) => ({ text_absent: { text, within: 1 } });

/** `truth` checks the disk, and returns the two claims. */
function job(name, truth) {
  test(name, () =>
    afterJob(JOBS[name], async (place) => {
      const { isTrue, isFalse } = await truth(place);
      for (const [verify, verdict] of [
        [isFalse, 'not_reproduced'],
        [isTrue, 'verified'],
      ]) {
        const title = `A claim that is ${verdict}`;
        const { data, text } = await place.argus.must('record_bug', { title, severity: 'medium', verify });
        expect(data.verdict, text).toBe(verdict);
      }
      expect((await place.argus.must('screen_observe', { screenshot: false })).text).toMatch(/^(?:window|dialog) /m);
      await place.argus.must('end_session');
      expect(anyFileUnder(place.folder)).not.toContain(PASSWORD);
    }),
  );
}

job('KeePassXC', async ({ home }) => {
  const show = ['show', '--quiet', '--attributes', 'UserName', join(home, 'Passwords.kdbx'), 'Library card'];
  await expect.poll(() => String(execFileSync('keepassxc-cli', show, { input: PASSWORD }))).toBe('lovelace\n');
  const steps = [type('Enter Password', PASSWORD), click('Unlock button'), waitFor('column header "Title"')];
  return {
    isFalse: { steps, should: [{ text_visible: 'Library card' }] },
    // The list shows user names in the clear.
    isTrue: { steps, should: [absent('lovelace')] },
  };
});

job('HomeBank', async ({ home }) => {
  await expect
    .poll(() => read(home, 'accounts.xhb'))
    .toMatch(/<ope [^>]*amount="-1250"[^>]*paymode="3"[^>]*"Tram tickets"/);
  return {
    isFalse: {
      steps: [{ click: { target: 'cell "Japan account" #1', count: 2 } }],
      should: [{ text_visible: 'Tram tickets' }],
    },
    // It takes a transaction of no amount. These steps leave a dialog open, and a change unsaved.
    isTrue: {
      steps: [
        click('Transactions > Add...'),
        type('Account field', 'Japan account'),
        click('cell "Japan account" in popover'),
        type('Memo', 'Nothing'),
        click('Add button'),
      ],
      should: [{ value: { of: 'Memo field', is: 'Nothing', within: 1 } }],
    },
  };
});

job('Clocks', async ({ home }) => {
  await expect.poll(() => anyFileUnder(join(home, '.config'))).toContain('Bakery');
  return {
    isFalse: lost('Bakery'),
    // A timer of no length cannot be started.
    isTrue: {
      steps: [click('tab Timer')],
      should: [{ element_exists: { name: 'button "Start"', state: 'enabled', anchor: 'Select Duration', within: 1 } }],
    },
  };
});

job('Endeavour', async ({ home }) => {
  await expect.poll(() => anyFileUnder(join(home, '.local/share/evolution'))).toMatch(/SUMMARY:Water the ferns/);
  return {
    isFalse: lost('Buy milk'),
    // What is typed and not confirmed is gone after a restart.
    isTrue: {
      steps: [type('New task', 'Pay the rent'), { relaunch: true }],
      should: [{ text_visible: { text: 'Pay the rent', anchor: 'Buy milk', within: 1 } }],
    },
  };
});

job('Firefox', async ({ argus, home }) => {
  await argus.must('screen_click_what', { description: 'Download booking' });
  await expect.poll(() => read(home, 'Downloads/booking.txt')).toBe('guest=Ada&arrival=2027-03-14&beds=8&room=Double');
  const open = JOBS.Firefox.steps(home).slice(0, 2);
  return {
    isFalse: {
      steps: [...open, type('Arrival', '2028-12-01')],
      should: [{ value: { of: 'Arrival field', is: '12/01/2028' } }],
    },
    // The form starts on the wrong room.
    isTrue: { steps: open, should: [{ value: { of: 'Room dropdown', is: 'Double', within: 1 } }] },
  };
});

job('GIMP', async ({ home }) => {
  const header = readFileSync(join(home, 'banner.png'));
  expect([header.readUInt32BE(16), header.readUInt32BE(20), header[28]]).toEqual([320, 200, 1]);
  const create = JOBS.GIMP.steps(home).slice(0, 4);
  return {
    isFalse: { steps: create, should: [{ element_exists: 'cell "Background"' }] },
    // A duplicated layer is not numbered. These steps leave an unsaved image.
    isTrue: {
      steps: [...create, click('Layer > Duplicate Layer')],
      should: [{ element_exists: { name: 'cell "Background 2"', anchor: 'Background copy', within: 1 } }],
    },
  };
});

job('Poedit', async ({ home }) => {
  await expect.poll(() => read(home, 'de.po')).toContain('msgid "Opening hours"\nmsgstr "Öffnungszeiten"');
  return {
    isFalse: lost('Öffnungszeiten'),
    // Typing does not mark a translation as needing work. These steps leave an unsaved change.
    isTrue: {
      steps: [click('cell "Contact"'), type('Translation text area', 'Anschrift', 'replace')],
      should: [{ element_exists: { name: 'toggle button "Needs Work"', state: 'checked', within: 1 } }],
    },
  };
});
