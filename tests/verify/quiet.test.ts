// A wait ends early only if nothing is pending. One that went on for its 600 s would end its test by the time limit.
import { describe, test } from 'vitest';
import { fixture } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';
import { newSite, serverPool } from '../support/site.js';

const open = serverPool();
const later = (ms, end) => (response) => setTimeout(() => end(response), ms);

const SOURCES = {
  'a timer': 'setTimeout(arrive, 1200)',
  'a timer that is a text': 'setTimeout("arrive()", 1200)',
  'an interval': 'setInterval(arrive, 1200)',
  'animation frames':
    'const end = Date.now() + 1200; (function frame() { Date.now() > end ? arrive() : requestAnimationFrame(frame) })()',
  messages:
    'const { port1, port2 } = new MessageChannel(), end = Date.now() + 1200; (port1.onmessage = () => (Date.now() > end ? arrive() : port2.postMessage(0)))()',
  'an animation': 'out.animate({ color: ["red", "blue"] }, { delay: 1200, duration: 1 }).onfinish = arrive',
  'a posted task': 'scheduler.postTask(arrive, { delay: 1200 })',
  'an image': 'Object.assign(new Image(), { src: "/slow", onerror: arrive })',
  'a stream': 'fetch("/stream").then(async ({ body }) => { for await (const _ of body); arrive() })',
  'a frame':
    'document.body.appendChild(document.createElement("iframe")).srcdoc = "<script>setTimeout(parent.arrive, 1200)<\\/script>"',
  'a worker':
    'new Worker(URL.createObjectURL(new Blob(["setTimeout(() => postMessage(0), 1200)"]))).onmessage = arrive',
  IndexedDB: `const opening = indexedDB.open('d'), end = Date.now() + 1200; opening.onupgradeneeded = () => { const store = opening.result.createObjectStore('s');
    (function ask() { store.count().onsuccess = () => Date.now() > end || ask() })() }; opening.onsuccess = arrive`,
};

describe.concurrent('late content', () => {
  test('on a page is waited for, whatever brings it', async (context) => {
    const pages = Object.values(SOURCES).map((source, at) => [
      `/${at}`,
      `<button id="go">Go</button><p id="out">Nothing yet</p><script>function arrive() { out.textContent = 'Arrived' } go.onclick = () => { ${source} }</script>`,
    ]);
    const { argus } = await open(context, {
      ...Object.fromEntries(pages),
      '/': 'Start',
      '/slow': later(1200, (response) => response.end()),
      '/stream': (response) => response.write('a'.repeat(2000)) && later(1200, () => response.end())(),
    });
    for (const [at, name] of Object.keys(SOURCES).entries()) {
      const { text } = await argus.must('run_steps', {
        steps: [{ navigate: `/${at}` }, { click: 'Go' }, { text_visible: { text: 'Arrived', within: 20 } }],
      });
      context.expect(text, name).toContain('3 steps passed');
    }
  });

  test.for(['timer', 'thread', 'child', 'socket'])(
    'on the desktop is waited for if a %s brings it',
    async (by, { expect, onTestFinished }) => {
      const { url } = await newSite({ '/late': later(2500, (response) => response.end()) }, onTestFinished);
      const target = { app: fixture('late.py'), args: ['--by', by, '--port', new URL(url).port] };
      const { argus } = newProject(
        { '.argus/a.test.yaml': scenario(target, 'text_visible: {text: Arrived, within: 20}') },
        onTestFinished,
      );
      expect((await argus(['run', '--desktop', 'private'])).stdout).toContain('1 passed');
    },
  );

  test('is not waited for where nothing is pending', async ({ expect, onTestFinished }) => {
    const { url } = await newSite({ '/': '<p>Nothing yet' }, onTestFinished);
    const step = 'text_visible: {text: Arrived, within: 600}';
    const files = {
      '.argus/page.test.yaml': scenario({ url }, step),
      '.argus/app.test.yaml': scenario({ app: fixture('late.py') }, step),
    };
    expect((await newProject(files, onTestFinished).argus(['run', '--desktop', 'private'])).stdout).toContain(
      '0 passed, 2 failed',
    );
  });
});

test('a server that answers 202 gets the time to store what it was sent', async (context) => {
  const items = [];
  const { type, click, claim } = await open(context, {
    '/': (response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<h1>Tasks</h1><input aria-label="Task" id="n"><ul id="list">${items.map((item) => `<li>${item}`)}</ul>
      <button onclick="fetch('/add', { method: 'POST', body: n.value }).then(() => (list.innerHTML += '<li>' + n.value))">Add</button>`),
    '/add': (response, _, body) => setTimeout(() => items.push(body), 2000) && response.writeHead(202).end(),
  });
  await type('Task', 'Buy milk');
  await click('Add');
  context.expect((await claim({ expect: 'absent', target_text: 'Buy milk' })).data.verdict).toBe('not_reproduced');
});

test('a regression check loads a page twice for all the findings that only read it', async (context) => {
  const routes = { '/': '<h1>Prices</h1><p>Apples: NaN<p>Pears: NaN<p>Plums: NaN' };
  const { claim, argus, requests } = await open(context, routes);
  for (const name of ['Apples', 'Pears', 'Plums']) await claim({ expect: 'present', target_text: `${name}: NaN` });
  const check = async () => {
    requests.length = 0;
    return (await argus.must('regression_check', {})).data.results.map(({ result }) => result).sort();
  };
  context.expect(await check()).toEqual(['STILL-PRESENT', 'STILL-PRESENT', 'STILL-PRESENT']);
  context.expect(requests).toEqual(['GET /', 'GET /']);
  routes['/'] = routes['/'].replace('Pears: NaN', 'Pears: 3');
  context.expect(await check()).toEqual(['NO-LONGER-REPRODUCES', 'STILL-PRESENT', 'STILL-PRESENT']);
});
