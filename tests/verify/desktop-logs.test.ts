import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, session, whats } from '../support/host.js';

test('an exception on stderr is mentioned, listed, verified, and gone once it is fixed', async () => {
  const { host, argus, click, report } = await session(fixture('ledger.py'), {
    args: ({ logFile, home }) => ['--log', logFile, '--fixed', join(home, 'fixed')],
  });
  expect((await click('Chat')).text).not.toContain('get_errors');
  expect((await click('Total')).text).toContain('1 new error in get_errors: "ZeroDivisionError: division by zero"');
  const { text } = await argus.must('get_errors');
  expect(text).toMatch(/exception: "ZeroDivisionError: division by zero" at ".*ledger\.py:\d+"/);
  expect(text).toContain('cache is cold, password=[secret]');
  expect((await argus.must('get_errors')).text).toContain('No errors.');

  const record = (title, verify) => argus.must('record_bug', { title, severity: 'high', verify });
  await record('Total raises', { error_text: 'ZeroDivisionError', steps: [{ click: 'Total' }] });
  writeFileSync(join(host.home, 'fixed'), '');
  await record('Anything is logged', { steps: [{ click: 'Total' }], should: [{ no_errors: { within: 0 } }] });
  expect(whats(host.events('click'))).toEqual(['Chat', ...Array(5).fill('Total')]);
  const { json } = await report();
  expect(JSON.stringify(json)).not.toContain('correct-horse');
  expect(json.findings).toMatchObject([
    { verdict: 'verified', reproduction: { basis: 'caused', writes_replayed: null } },
    { verdict: 'not_reproduced' },
  ]);
});
