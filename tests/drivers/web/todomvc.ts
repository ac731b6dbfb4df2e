// Whole errands in other people's apps. The truth is what the app itself has stored.

import { expect, onTestFinished, test } from 'vitest';
import { serveFolder, todoApp } from '../../../scripts/lib/folder-server.mjs';

import { sharedServer, webVerbs } from '../../support/site.js';

export function testTodoMvc(...frameworks) {
  const { server } = sharedServer();

  test.each(frameworks)('TodoMVC in %s: add, edit, tick, delete, filter, reload', async (name) => {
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
  });
}
