import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedServer } from '../support/site.js';

const open = sharedServer([], (home) => ({ ARGUS_FILE_ROOTS: JSON.stringify([home]) }));

const PAGE = `<button onclick="navigator.clipboard.writeText('Code A-17 private').then(() => say('copied'))">Copy</button>
  <button>Share</button><button onclick="fetch('/save', { method: 'POST' })">Save</button>`;

test('the clipboard holds what was copied, but not what was left before an attempt', async () => {
  const { argus, click, claim, received } = await open(PAGE);
  await click('Copy');
  await received('copied');
  const should = [{ clipboard: { text: 'A-17', within: 0 } }];
  const { text: ran } = await argus.must('run_steps', { steps: [...should, { no_errors: { within: 0 } }] });
  expect(ran).not.toMatch(/failed|inconclusive|private/);
  const { text, data } = await claim({ steps: [{ click: 'Share' }], should });
  expect(data.verdict).toBe('verified');
  expect(text).not.toContain('private');
});

test('a file that each attempt changes proves nothing, and a wrong status does', async () => {
  let count = 0;
  const path = join(open.server().home, 'count.txt');
  const { claim } = await open({
    '/': PAGE,
    '/save': (response) => {
      writeFileSync(path, `count: ${++count}`);
      response.writeHead(500).end();
    },
  });
  const verdictOf = async (assertion) => (await claim({ steps: [{ click: 'Save' }], should: [assertion] })).data;
  expect(await verdictOf({ file: { path, contains: 'count: 1', within: 0 } })).toMatchObject({
    verdict: 'inconclusive',
  });
  expect(count).toBe(2);
  expect(await verdictOf({ response: { url: '/save', status: 200, within: 0 } })).toMatchObject({
    verdict: 'verified',
  });
});
