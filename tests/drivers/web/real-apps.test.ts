// Whole errands in other people's apps. The truth is what the app itself has stored.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serveFolder, todoApp } from '../../../scripts/lib/folder-server.mjs';

import { sharedServer, webVerbs } from '../../support/site.js';
import { startWiki } from '../../support/wiki.js';

const { server } = sharedServer();

test.each(['vanillajs', 'backbone', 'react', 'angularjs', 'vue'])(
  'TodoMVC in %s: add, edit, tick, delete, filter, reload',
  async (name) => {
    const stored = `<p>Stored</p><script>fetch('/stored?' + encodeURIComponent(Object.values(localStorage).join()))</script>`;
    const site = await serveFolder(todoApp(name), { '/truth': stored });
    onTestFinished(site.close);
    const { argus } = server();
    const { click, type, outline } = webVerbs(argus);
    await argus.must('start_session', { url: site.url });
    for (const text of ['Buy milk', 'Buy milk powder', 'Walk dog', 'Post letter'])
      await type('What needs to be done?', `${text}\n`);
    await click('Walk dog', { count: 2 });
    await type('Walk dog field', 'Walk the cat\n');
    await click('checkbox near Post letter');
    await click('destroy near Buy milk');
    await click('Active');
    expect(await outline()).toMatch(/^(?!.*Post letter).*Walk the cat/s);
    await click('Completed link');
    expect(await outline()).toMatch(/^(?!.*Walk the cat).*Post letter/s);
    await click('All');
    expect((await argus.must('navigate', { url: '/' })).text).toMatch(
      /"Buy milk powder".*"Walk the cat".*"Post letter" \[checked\]/s,
    );

    await argus.must('navigate', { url: '/truth' });
    const truth = decodeURIComponent(site.requests.findLast((url) => url.startsWith('/stored')));
    const todos = truth.match(/\{[^{}]*"title"[^{}]*\}/g).map((json) => JSON.parse(json));
    expect(todos.map(({ title, completed }) => [title, completed]).sort()).toEqual([
      ['Buy milk powder', false],
      ['Post letter', true],
      ['Walk the cat', false],
    ]);
  },
);

test('TiddlyWiki: create, edit in its framed editor, tick, search, delete past its confirm, reload', async () => {
  const { wiki, url } = await startWiki();
  const stored = (title) =>
    existsSync(join(wiki, `tiddlers/${title}.tid`)) ? readFileSync(join(wiki, `tiddlers/${title}.tid`), 'utf8') : '';

  const { argus } = server();
  const { click, type, outline } = webVerbs(argus);
  await argus.must('start_session', { url });
  for (const title of ['Groceries', 'Errands']) {
    await click('new tiddler button');
    await type('New Tiddler field', title);
    await type('text area', `Buy ${title}`);
    await click('Confirm changes');
  }
  await click('Edit this tiddler near Groceries heading');
  await type('text area', '<$checkbox tag="done"> Buy oat milk</$checkbox>');
  await click('Confirm changes');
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
