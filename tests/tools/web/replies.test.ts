import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readProc } from '../../../src/system/proc.js';
import { ownServer, sharedServer } from '../../support/site.js';

const open = sharedServer();

test('the start and each observation name the unfinished goals', async () => {
  const { argus, started, outline } = await open('<p>Hello</p>', { goals: ['Sign in', 'Pay'] });
  expect(started.text).toContain('Goals: 2 of 2 unfinished: "Sign in", "Pay"');
  await argus.must('coverage_update', { goal: 'Sign in', status: 'blocked', evidence: 'No account' });
  await argus.must('coverage_update', { goal: 'Pay', status: 'in_progress' });
  expect(await outline()).toContain('Goals: 1 of 2 unfinished: "Pay" (in progress)');
  expect((await argus.must('observe')).data.unfinished_goals).toEqual([{ goal: 'Pay', status: 'in_progress' }]);
});

test("an element's markup has nothing that is hidden, masked or typed", async () => {
  const { argus } = await open(
    `<form aria-label=Pay class=wide data-token=t1><b>1 &lt; 2</b><input value=t2><textarea>t3</textarea><i hidden>t4</i><script>/* t5 */</script><u style="-webkit-text-security:disc">t6</u></form>`,
  );
  expect((await argus.must('inspect_element', { description: 'Pay form' })).data.markup).toBe(
    '<form aria-label="Pay" class="wide"><b>1 &#60; 2</b><input><textarea></textarea><u style="-webkit-text-security:disc"></u></form>',
  );
});

test('a crawl times each load', async () => {
  const slow = (response) =>
    setTimeout(() => response.setHeader('content-type', 'text/html').end('<title>Slow</title>'), 400);
  const { text } = await open({ '/': '<a href=/slow>Slow</a>', '/slow': slow });
  expect(Number(/"Slow" \(loaded in (\d+) ms\)/.exec(await text('crawl_site'))[1])).toBeGreaterThanOrEqual(400);
});

test('an empty clause or expectation says that nothing was checked, and the finding is kept', async () => {
  const { claim, text } = await open('<button>Pay</button>');
  expect((await claim({})).text).toMatch(/^Recorded F1.*The clause is malformed/s);
  expect(await text('test_action', { target: 'Pay', expect: {} })).toContain('Nothing was checked');
});

test('the first start says if the browser has no sandbox', async () => {
  const { open: openOwn, home } = await ownServer();
  const { started } = await openOwn('<p>Hello</p>');
  const hasNone = readdirSync('/proc').some((pid) => {
    const command = /^\d+$/.test(pid) ? readProc(Number(pid), 'cmdline') : '';
    return command.includes(home) && command.includes('--no-sandbox');
  });
  expect(started.text.includes('The browser has no sandbox')).toBe(hasNone);
});
