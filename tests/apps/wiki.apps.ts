import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownServer, webVerbs } from '../support/site.js';
import { startWiki } from '../support/wiki.js';

test('TiddlyWiki: create, edit in its framed editor, tick, search, delete past its confirm, reload', async () => {
  const { wiki, url } = await startWiki();
  const stored = (title) =>
    existsSync(join(wiki, `tiddlers/${title}.tid`)) ? readFileSync(join(wiki, `tiddlers/${title}.tid`), 'utf8') : '';

  const { argus } = await ownServer();
  const { click, type, outline } = webVerbs(argus);
  await argus.must('start_session', { url });
  for (const title of ['Groceries', 'Errands']) {
    await click('new tiddler button');
    await type('New Tiddler field', title);
    await type('text area', `Buy ${title}`);
    await click('Confirm changes to this tiddler');
  }
  await click('Edit this tiddler near Groceries heading');
  await type('text area', '<$checkbox tag="done"> Buy oat milk</$checkbox>');
  await click('Confirm changes to this tiddler');
  await click('Buy oat milk checkbox');
  await click('Edit this tiddler near Errands heading');
  await expect.poll(() => stored('Errands')).toContain('Buy Errands');
  expect((await click('Delete this tiddler', { accept_dialog: true })).text).toContain('It was accepted');
  await expect.poll(() => stored('Errands')).toBe('');
  await expect.poll(() => stored('Groceries')).toMatch(/tags: done.*Buy oat milk/s);

  // It asks before leaving while it still has drafts to delete.
  await argus.must('navigate', { url: '/', accept_dialog: true });
  await type('search field', 'oat milk');
  await click('Groceries link');
  expect(await outline()).toContain('checkbox "Buy oat milk" [checked]');
});

const JOURNEY = [
  ['click_what', { description: 'new tiddler button' }],
  ['type_into', { description: 'New Tiddler field', text: 'Groceries' }],
  ['type_into', { description: 'text area', text: 'Buy milk' }],
  ['type_into', { description: 'field name', text: 'shop' }],
  ['type_into', { description: 'field value', text: 'corner' }],
  ['type_into', { description: 'text area', text: 'Buy oat milk' }],
  ['click_what', { description: 'Confirm changes to this tiddler' }],
  ['click_what', { description: 'Recent tab' }],
  ['click_what', { description: 'Open tab' }],
];

async function journey(mode) {
  const { argus } = await ownServer(['--response-mode', mode]);
  const results = [await argus.must('start_session', { url: (await startWiki()).url })];
  for (const [tool, args] of JOURNEY) results.push(await argus.must(tool, args));
  return { argus, results, bytes: results.reduce((sum, { raw }) => sum + JSON.stringify(raw).length, 0) };
}

test('deltas take at most half the bytes of compact mode on a real journey', async () => {
  const [compact, delta] = [await journey('compact'), await journey('delta')];
  expect(compact.results[1].text).toBe('See structuredContent.');

  expect(delta.bytes).toBeLessThanOrEqual(compact.bytes / 2);
});
