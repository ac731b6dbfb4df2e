import { expect, test } from 'vitest';
import { PATIENT } from '../../support/commands.js';
import { ownServer, sharedServer } from '../../support/site.js';

const open = sharedServer();

test('what a person cannot see is not listed, and a hidden twin is never the target', async () => {
  const hidings = [
    'style="display:none"',
    'hidden',
    'style="visibility:hidden"',
    'style="opacity:0"',
    'style="height:0;overflow:hidden"',
    'style="max-height:0;overflow:auto"',
    'style="position:absolute;left:-9999px"',
    'style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)"',
    'style="position:fixed;top:0;left:100%"',
    'style="transform:scale(0)"',
    'style="clip-path:inset(100%)"',
    'style="content-visibility:hidden;height:20px"',
  ];
  const { outline, click, received } = await open(`
    ${hidings.map((hiding, index) => `<div ${hiding}>Ghost ${index} <button onclick="say('twin')">Save</button></div>`).join('')}
    <details><summary>More</summary>Ghost folded</details><template>Ghost template</template>
    <p style="font-size:0">Ghost tiny</p><p style="color:transparent">Ghost clear</p>
    <p>Seen <span hidden>Ghost inline</span> here</p><button>Buy<span hidden> Ghost inner</span></button>
    <div style="visibility:hidden"><p style="visibility:visible">Shown again</p></div>
    <div style="height:0;overflow:hidden"><p style="position:absolute;top:0;right:0">Escaped</p></div>
    <p aria-hidden="true">Only for eyes</p><p style="margin-top:3000px">Far down</p>
    <button onclick="say('real')">Save</button>`);
  const text = await outline();
  expect(text).not.toContain('Ghost');
  for (const shown of ['Seen here', 'Shown again', 'Escaped', 'Only for eyes', 'Far down'])
    expect(text).toContain(shown);
  await click('Save');
  await received('real');
  expect((await click('More')).text).toContain('Ghost folded');
});

const BOX = `<p>Sure?</p><button onclick="say('front')">OK</button>`;
const CENTRED = 'position:fixed;top:40%;left:40%;width:20%;height:20%;background:#fff';
test.each([
  ['a dialog element', `<dialog id="d">${BOX}</dialog><script>d.showModal()</script>`],
  ['aria-modal', `<div role="dialog" aria-modal="true" style="${CENTRED}">${BOX}</div>`],
  [
    'a backdrop beside the box',
    `<div style="position:fixed;inset:0;background:#0008"></div><div style="${CENTRED}">${BOX}</div>`,
  ],
  [
    'a backdrop after a raised box',
    `<div style="${CENTRED};z-index:9">${BOX}</div><div style="position:fixed;inset:0;z-index:8"></div>`,
  ],
  ['inert', `<div>${BOX}</div><script>document.querySelector('main').inert = true</script>`],
  [
    'a shadow tree',
    `<div id="h"></div><script>h.attachShadow({ mode: 'open' }).innerHTML = \`<div style="position:fixed;inset:0"></div><div style="${CENTRED}">${BOX}</div>\`</script>`,
  ],
])('what lies behind a modal made with %s is out of reach', async (_, modal) => {
  const { outline, click, tryClick, received } = await open(`<main style="position:relative"><h1>Behind</h1>
    <button onclick="say('back')">OK</button><button onclick="say('back')">Erase</button><p style="margin-top:2000px">Behind, far down</p></main>${modal}`);
  expect(await outline()).not.toMatch(/Behind|Erase/);
  expect((await tryClick('Erase')).code).toBe('not_actionable');
  await click('OK');
  await received('front');
});

test.each([
  ['an app that fills the window', `<div style="position:fixed;inset:0"><button>Go</button></div>`],
  ['a background', `<div style="position:fixed;inset:0;z-index:-1"></div><button>Go</button>`],
  [
    'a hero banner',
    `<div style="position:absolute;top:0;left:0;width:100%;height:100vh">Hi</div><button style="margin-top:120vh">Go</button>`,
  ],
  [
    'a cookie bar',
    `<button>Go</button><div role="dialog" aria-modal="true" style="position:fixed;bottom:0">Cookies</div>`,
  ],
])('%s is no modal', async (_, html) => {
  const { outline, click } = await open(html);
  expect(await outline()).not.toContain('behind');
  await click('Go');
});

test('cross-origin, sandboxed and scaled frames, and closed shadow roots', async () => {
  const routes = {
    '/': '',
    '/outer': '',
    '/inner': `<p>Deep text</p><input placeholder="Code" id="c"><button onclick="say('deep ' + c.value)">Send</button>`,
    '/still': '<p>No scripts here</p>',
    '/small': `<button style="margin:100px" onclick="say('scaled')">Tiny</button>`,
  };
  const site = await open(routes);
  routes['/outer'] = `<iframe style="margin-top:400px" src="${site.url}/inner"></iframe>`;
  routes['/'] =
    `<iframe sandbox src="/still"></iframe><iframe style="transform:scale(.5);border:9px solid" src="/small"></iframe>
    <div id="h">Slotted</div><iframe style="margin-top:1500px" title="Partner" src="${site.otherUrl}/outer"></iframe>
    <script>h.attachShadow({ mode: 'closed' }).innerHTML = '<p>Closed text</p><button onclick="say(&quot;closed&quot;)"><slot></slot></button>'</script>`;
  const { text } = await site.argus.must('navigate', { url: '/' });
  for (const shown of ['Deep text', 'No scripts here', 'Closed text']) expect(text).toContain(shown);
  await site.type('Code', '42');
  for (const name of ['Send in Partner', 'Tiny', 'Slotted']) await site.click(name);
  await site.received('deep 42', 'scaled', 'closed');
});

test('controls that show only under the pointer, by a style rule or by a script', async () => {
  const row = (name, inner) => `<li>${name} ${inner}</li>`;
  const { outline, click, received } = await open(`<style>
      .a { display:none } li:hover .a { display:inline } .b { opacity:0 } li:hover > .b { opacity:1 }
      li:not(:hover) .c { visibility:hidden } .sub { display:none } .top:hover .sub { display:block }</style>
    <ul>${['a', 'b', 'c'].map((way) => row(`Row ${way}`, `<button class="${way}" onclick="say('${way}')">Delete</button>`)).join('')}
    <li onmouseenter="this.insertAdjacentHTML('beforeend', \`<button onclick='say(4)'>Archive</button>\`)">Row d</li></ul>
    <div class="top">Account<div class="sub">Ghost hint <a href="#x" onclick="say('out')">Preferences</a></div></div>`);
  const text = await outline();
  expect(text).toContain('button "Delete" near "Row b" [on hover]');
  expect(text).not.toContain('Ghost');
  for (const name of [
    'Delete near Row b',
    'Delete near Row a',
    'Delete near Row c',
    'Archive near Row d',
    'Preferences',
  ])
    await click(name);
  await received('b', 'a', 'c', '4', 'out');
});

test('fields are named by the text beside or above them, and icons by what they are', async () => {
  const { type, click, received } =
    await open(`<script>oninput = ({ target }) => target.value.length > 1 && say(target.dataset.is)</script>
    <table><tr><td>City</td><td><input data-is="city"></td></tr><tr><td>Street:</td><td><input data-is="street" placeholder="e.g. Elm"></td></tr></table>
    <div><div>Nickname</div><input data-is="nick"></div><label>Email * <input data-is="mail"></label><p><input name="zip_code" data-is="zip"></p>
    <button onclick="say('close')"><svg width="9" height="9"></svg><span style="position:absolute;left:-999px">Close panel</span></button>
    <i class="fa fa-trash" style="display:inline-block;width:16px;height:16px" onclick="say('trash')"></i>`);
  for (const name of ['Street', 'City field', 'Nickname', 'Email', 'zip code']) await type(name, 'ab');
  for (const name of ['Close panel', 'trash']) await click(name);
  await received('street', 'city', 'nick', 'mail', 'zip', 'close', 'trash');
});

test('the reply waits for a view that is rendered in slices', async () => {
  const { click } = await open(`<button onclick="port2.postMessage(80)">Runs</button><p id=view></p><script>
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data: left }) => {
      for (const end = performance.now() + 5; performance.now() < end; );
      if (left > 0) port2.postMessage(left - 1);
      else view.textContent = 'Three runs';
    };</script>`);
  expect((await click('Runs')).text).toContain('+ text "Three runs"');
});

test('every line of an outline resolves back to its element', async () => {
  const { outline, argus } = await open(`<nav><a href="/a?x=[1]">Home</a></nav><footer><a href="/b">Home</a></footer>
    <ul><li><input type="checkbox"> One <button>×</button></li><li><input type="checkbox"> Two <button>×</button></li></ul>
    <select><option>"A"</option><option>B]</option></select><table><tr><th>Name</th></tr><tr><td>Ada</td></tr></table>`);
  const lines = (await outline()).split('\n').slice(2);
  expect(lines.length).toBeGreaterThan(12);
  for (const line of lines)
    expect((await argus.must('inspect_element', { description: line })).text.split('\n')[0]).toBe(line.trim());
});

test('a page of 20,000 controls is listed in part, says so, and its last control can be clicked', async () => {
  const rows = Array.from(
    { length: 10_000 },
    (_, index) => `<li>Row ${index + 1} <input> <button onclick="say(${index + 1})">Open</button></li>`,
  );
  // Each call takes seconds of CPU, and this is no test of speed.
  const patient = await ownServer(PATIENT, { ARGUS_SLOWDOWN: '20' });
  const { started, click, received } = await patient.open(`<ul>${rows.join('')}</ul>`);
  expect(JSON.stringify(started.raw).length).toBeLessThan(20_000);
  expect(started.text).toMatch(/29,\d+ more lines: observe with offset/);
  await click('Open near Row 10000');
  await click('last Open button');
  await received('10000', '10000');
});

test('a page that replaces built-ins, or forbids scripts of others, is still read', async () => {
  const { click, received } =
    await open(`<meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'">
    <script>Array.prototype.toJSON = () => 'broken'; class Map {} var Set = 3, Promise2; JSON.stringify = () => 'broken';</script>
    <form><input name="elements"><input name="id"><button type="button" onclick="say('ok')">Go</button></form>`);
  await click('Go');
  await received('ok');
});
