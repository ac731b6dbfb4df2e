// When an action is over, and what its reply counts as new.
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();

const later = (text) => (response) => setTimeout(() => response.end(text()), 150);

test.each([
  ['a form that is sent at once', `<form onsubmit="say('add'); load(); return false"><button>Add</button></form>`],
  ['a write', `<button onclick="fetch('/event', { method: 'POST', body: 'add' }).then(load)">Add</button>`],
])('the reply waits for the data that %s reads again, in a page that polls for it', async (_, control) => {
  let count = 0;
  const site = await open({
    '/': `${control}<p id="out"></p><script>
      const load = () => fetch('/count').then((r) => r.text()).then((text) => (out.textContent = text));
      load().then(load).then(load).then(() => (document.title = out.textContent = 'Ready'));</script>`,
    '/count': later(() => `${count} queues`),
  });
  await site.argus.must('wait_for_text', { text: 'Ready' });
  count = 1;
  expect((await site.click('Add')).text).toContain('1 queues');
});

test('the reply waits for a section that a script slides open', async () => {
  const { click } = await open(`<button onclick="slide(0)">Add a user</button>
    <div id="box" style="height:0;overflow:hidden"><p style="height:200px">Name</p><button>Save user</button></div>
    <script>function slide(step) { box.style.height = step * 25 + 'px'; if (step < 11) requestAnimationFrame(() => slide(step + 1)) }</script>`);
  expect((await click('Add a user')).text).toContain('+ button "Save user"');
});

test('a row that is inserted into a redrawn table is the new one', async () => {
  const { click } = await open(`<table id="list"></table><button onclick="draw('prod', 'staging')">Add</button><script>
    const draw = (...names) => (list.innerHTML = names.map((name) => '<tr><td>' + name + '<td><button>Clear</button>').join(''));
    draw('staging')</script>`);
  const { text } = await click('Add');
  expect(text).toContain('+ button "Clear" near "prod"');
  expect(text).not.toContain('staging');
});

test('an earlier message that goes during an action did not come with it', async () => {
  const { click } = await open(`<div role=status id=toast>User created</div><p id=out></p>
    <button onclick="toast.append(' '); toast.firstChild.data = 'User created'; setTimeout(() => (toast.remove(), (out.textContent = 'Opened')), 50)">Open</button>`);
  const { text } = await click('Open');
  expect(text).toContain('Opened');
  expect(text).not.toContain('came and went');
});

test.each([
  ['index', 'verified'],
  ['page', 'inconclusive'],
])('a text that is missing while a second request with "%s" stays open is %s', async (parameter, verdict) => {
  const { claim } = await open({
    '/': `<h1>Jobs</h1><p id=out></p><script>fetch('/jobs').then((r) => r.text()).then((text) => {
      out.textContent = text; fetch('/jobs?${parameter}=2') })</script>`,
    '/jobs': (response, { url }) => url.includes('?') || response.end('web-api'),
  });
  expect((await claim({ expect: 'absent', target_text: 'billing', anchor_text: 'web-api' })).data.verdict).toBe(
    verdict,
  );
});

test('a tab that opens only for a download does not take the session', async () => {
  const { argus, click, outline, received } = await open({
    '/': `<a href=/data target=_blank>data.csv</a><button onclick="say('next')">Next</button>`,
    '/data': (response) => response.setHeader('content-type', 'text/csv').end('a,b\n'),
  });
  await click('data.csv');
  await expect.poll(async () => (await argus.call('get_downloads')).text).toMatch(/data\.csv.*4 bytes/s);
  expect(await outline()).toContain('button "Next"');
  await click('Next');
  await received('next');
});
