import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
const ROWS = `<ul id="list"></ul><script>
  let names = ['Ann', 'Bob', 'Cy'];
  const draw = () => list.innerHTML = names.map((name) => '<li style="height:40px"><span>' + name + '</span> <button>Remove</button></li>').join('');
  list.onclick = ({ target }) => target.localName === 'button' && say(target.previousElementSibling.textContent);
  draw();</script>`;

test.each([
  [
    'arrives',
    `list.insertAdjacentHTML('afterbegin', '<li style="height:40px"><span>New</span> <button>Remove</button></li>')`,
  ],
  ['arrives and all are redrawn', `names.unshift('New'); draw()`],
  [
    'arrives and the nodes are reused',
    `['New', 'Ann', 'Bob'].forEach((name, at) => list.children[at].firstChild.textContent = name)`,
  ],
])('the right row is clicked when another %s just as the pointer does', async (_, shift) => {
  const { click, received } = await open(
    `${ROWS}<script>list.addEventListener('mouseover', () => { ${shift} }, { once: true })</script>`,
  );
  await click('Remove near Bob');
  await received('Bob');
});

test('an overlay that comes with the pointer gets no click, and the click is not called a success', async () => {
  const { tryClick, events } = await open(`<button onclick="say('order')" onmouseover="ad.hidden = false">Order</button>
    <div id="ad" hidden style="position:absolute;inset:0 auto auto 0;width:300px;height:90px" onpointerdown="say('ad')" onclick="say('ad')">Offer</div>`);
  expect((await tryClick('Order')).text).toMatch(/^\[not_actionable\].*covered by div#ad "Offer"/);
  expect(events).toEqual([]);
});

test('an overlay that takes the release makes the outcome unknown', async () => {
  const { tryClick, events } = await open(`<button onclick="say('order')" onmousedown="ad.hidden = false">Order</button>
    <div id="ad" hidden style="position:absolute;inset:0 auto auto 0;width:300px;height:90px">Offer</div>`);
  expect((await tryClick('Order')).text).toMatch(/^\[outcome_unknown\].*released on div#ad.*\+ text "Offer"/s);
  expect(events).toEqual([]);
});

test('an overlay in the page around a frame is noticed too', async () => {
  const { tryClick, events } = await open({
    '/': `<iframe src="/in"></iframe><div style="position:absolute;inset:0 auto auto 0;width:400px;height:200px" onclick="say('ad')"></div>`,
    '/in': `<button onclick="say('order')">Order</button>`,
  });
  expect((await tryClick('Order')).code).toBe('not_actionable');
  expect(events).toEqual([]);
});

test("a double click's second half never lands on the row that moved up", async () => {
  const { tryClick, events } = await open(
    `${ROWS}<script>list.addEventListener('click', ({ target }) => target.closest('li').remove())</script>`,
  );
  expect((await tryClick('Remove near Ann', { count: 2 })).text).toContain('held back');
  expect(events).toEqual(['Ann']);
});

test('targets under sticky bars, in panes within panes, and half covered', async () => {
  const bar = (side) =>
    `<div style="position:fixed;${side}:0;left:0;right:0;height:200px;background:#eee" onclick="say('bar')"></div>`;
  const button = (name, style = '') =>
    `<button style="display:block;${style}" onclick="say('${name}')">${name}</button>`;
  const { click, received } =
    await open(`${bar('top')}${bar('bottom')}${button('Top', 'margin-top:250px')}${button('Low', 'margin-top:300px')}
    <div style="height:100px;overflow:auto;margin-top:900px"><div style="margin-top:500px;width:200px;overflow:auto">${button('Inner', 'margin-left:900px')}</div></div>
    <div style="position:relative;margin-bottom:900px">${button('Half', 'width:200px')}<div style="position:absolute;inset:0;width:150px" onclick="say('cover')"></div></div>`);
  for (const name of ['Low', 'Inner', 'Half', 'Top']) await click(name);
  await received('Low', 'Inner', 'Half', 'Top');
});

test('styled checkboxes, however their input is hidden', async () => {
  const box = (name, style) =>
    `<p><label><input type="checkbox" style="${style}" onchange="say('${name}')"><span style="padding:9px"></span>${name} <a href="#t">terms</a></label></p>`;
  const { click, received } =
    await open(`${box('Gone', 'display:none')}${box('Clear', 'opacity:0;position:absolute')}${box('Away', 'position:absolute;left:-9999px')}
    <input id="t" type="checkbox" hidden onchange="say('For')"><label for="t">For</label>
    <div role="switch" aria-checked="false" onclick="this.ariaChecked = true; say('Aria')">Aria</div>`);
  for (const name of ['Gone checkbox', 'Clear checkbox', 'Away checkbox', 'For', 'Aria switch'])
    expect((await click(name)).text).toContain('now checked');
  await received('Gone', 'Clear', 'Away', 'For', 'Aria');
});

test('a card is clicked on itself, not on the button in its middle', async () => {
  const { click, received } = await open(
    `<div role="button" aria-label="Card" style="width:200px;padding:40px;text-align:center" onclick="say(event.target.localName)"><button>Delete</button></div>`,
  );
  await click('Card');
  await received('div');
});

test('parallel calls are queued, and each lands on its own target', async () => {
  const names = ['North', 'East', 'South', 'West'];
  const { type, click, received, outline } = await open(
    names
      .map((name) => `<p><input aria-label="${name} note"><button onclick="say('${name}')">${name}</button></p>`)
      .join(''),
  );
  await Promise.all([
    ...names.map((name) => type(`${name} note`, `to ${name}`)),
    ...names.map((name) => click(`${name} button`)),
  ]);
  await received(...names);
  for (const name of names) expect(await outline()).toContain(`"${name} note" = "to ${name}"`);
});

test('a call that is cancelled while it waits for its target, or in the queue, does not act', async () => {
  let release = () => {};
  const { argus, click, requests, received } = await open({
    '/': `<button onclick="say('other')">Other</button><button id="b" disabled onclick="say('late')">Late</button>
      <script>fetch('/held').then(() => { b.disabled = false; say('ready') })</script>`,
    '/held': (response) => (release = () => response.end()),
  });
  const controller = new AbortController();
  const stages = [];
  const options = { signal: controller.signal, onprogress: ({ message }) => stages.push(message) };
  const calls = ['Late', 'Other'].map((description) =>
    argus.call('click_what', { description }, options).catch(() => 'cancelled'),
  );
  await expect.poll(() => stages).toEqual(expect.arrayContaining(['running']));
  controller.abort();
  expect(await Promise.all(calls)).toEqual(['cancelled', 'cancelled']);
  await argus.must('observe');
  expect(requests).toContain('GET /held');
  release();
  await received('ready');
  await click('Late');
  await received('ready', 'late');
});

test('an answer waits for the requests and the navigation that the click caused', async () => {
  const slow = (body) => (response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(body), 400);
  const { click, argus } = await open({
    '/': `<p id="p"></p><button onclick="setTimeout(async () => p.textContent = await (await fetch('/' + await (await fetch('/first')).text())).text(), 200)">Load</button>
      <form action="/next"><button>Next</button></form>`,
    '/first': slow('second'),
    '/second': slow('Arrived'),
    '/next': slow('<h1>Page two</h1>'),
  });
  expect((await click('Load')).text).toContain('+ text "Arrived"');
  expect((await click('Next')).text).toMatch(/URL: .*\/next.*heading "Page two"/s);
  expect((await argus.must('go_back')).text).toContain('button "Load"');
  expect((await argus.call('go_back')).code).toBe('not_actionable');
});

test.each([
  // Under another host name: six held requests would leave the browser no connection for the next load.
  ['an interval', `setInterval(() => fetch('//localhost:' + location.port + '/held?' + Date.now()), 100)`],
  ['a long poll', `(async () => { for (;;) await fetch('/poll?t=' + Date.now()) })()`],
  ['a chain of timers', `(function tick() { setTimeout(() => { document.title = Date.now(); tick() }, 100) })()`],
])('a page that polls with %s is not waited for', async (_, script) => {
  const { click, argus } = await open({
    '/': `<button onclick="this.textContent = 'Done'">Go</button><script>${script}</script>`,
    '/held': () => {},
    '/poll': (response) => setTimeout(() => response.end(), 50),
  });
  // A wait that ran into its limit says so.
  const { text } = await click('Go');
  expect(text).toContain('"Done"');
  expect(text + (await argus.must('navigate', { url: '/' })).text).not.toMatch(/still (?:waiting|loading|at work)/);
});

test('dialogs are reported and dismissed, unless the call or a handler accepts them', async () => {
  const { click, tryClick, argus, text, received } = await open(`<button onclick="say(confirm('Erase?'))">Erase</button>
    <button onclick="say(prompt('Name?'))">Rename</button><button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`);
  expect((await click('Erase')).text).toContain('A confirm dialog said "Erase?". It was dismissed');
  expect((await click('Erase', { accept_dialog: true })).text).toContain('It was accepted');
  await argus.must('set_dialog_handler', { text: 'Ada' });
  await click('Rename');
  await tryClick('Rename');
  await received('false', 'true', 'Ada', 'null');
  await click('Edit');
  expect(await text('navigate', { url: '/other' })).toMatch(/^\[not_actionable\] The page asked to stay/);
  expect(await text('navigate', { url: '/other', accept_dialog: true })).toContain('HTTP 404');
});

test('hovering, right-clicking, dragging and coordinates', async () => {
  const { argus, received, text } =
    await open(`<body style="margin:0"><canvas onclick="say('at ' + event.x)" style="display:block"></canvas>
    <button disabled title="x" onpointerenter="setTimeout(() => tip.hidden = false, 500)">Pay</button><p id="tip" hidden>Add a card first</p>
    <p oncontextmenu="say('menu'); return false">File</p><div draggable="true">Card</div>
    <div style="margin-top:60px" ondragover="return false" ondrop="say('dropped')">Done</div>`);
  expect(await text('hover_what', { description: 'Pay' })).toContain('Add a card first');
  await argus.must('right_click', { description: 'File' });
  await argus.must('drag_what', { from_description: 'Card', to_description: 'Done' });
  await argus.must('click_at', { x: 40, y: 30 });
  expect(await text('click_at', { x: 4000, y: 30 })).toMatch(/^\[invalid_argument\].*1280×720/);
  await received('menu', 'dropped', 'at 40');
});

test('scrolling loads more, in the page or in its main pane', async () => {
  const { text } = await open(
    `<div id="pane" style="height:90vh;overflow:auto" onscroll="more.hidden = false"><div style="height:1000px"></div><p id="more" hidden>More rows</p></div>`,
  );
  expect(await text('scroll_down')).toMatch(/Scrolled down.*More rows/s);
  await text('scroll_down');
  expect(await text('scroll_down')).toContain('Nothing can scroll further');
});
