// Widgets that pages build themselves. Each page posts what it has taken.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const start = sharedServer();
const pageOf = (name) => readFileSync(new URL(`../../fixtures/web/pages/${name}.html`, import.meta.url));
const open = (name) =>
  start({ '/': (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(name)) });
const type = (into, text) => ({ type: { into, text } });

test.each([
  ['code-boxes', [type('Confirmation code', '407719')], 'code-407719'],
  ['custom-slider', [type('Distance', '65'), { click: 'Find walks' }], 'within-65'],
  ['date-sections', [type('Return by field', '2031-04-17'), { click: 'Lend' }], 'due-04/17/2031'],
  ['long-dropdown', [{ select: { in: 'Loading bay', value: 'Bay 87' } }], 'Bay 87'],
  ['wide-grid', [{ click: 'Frost damage' }], 'Frost damage'],
  ['painted-app', [{ click: 'Begin firing' }], 'firing'],
])('%s', async (name, steps, event) => {
  const { argus, received } = await open(name);
  await argus.must('run_steps', { steps });
  await received(event);
});

test('a grid that was searched in vain is scrolled back', async () => {
  const { tryClick, outline } = await open('wide-grid');
  expect((await tryClick('Hail damage')).code).toBe('no_match');
  expect(await outline()).toContain('North plot');
});

test('behind a leave-page warning a check uses a second tab, and the draft stays', async () => {
  const { argus, type, outline } = await start(`<input aria-label="Kept" id="kept"><input aria-label="Draft"><script>
    kept.value = localStorage.kept ?? '';
    oninput = () => { localStorage.kept = kept.value; onbeforeunload = (event) => event.preventDefault(); };</script>`);
  await type('Kept', 'Buy a gazebo');
  await type('Draft', 'Unsaved words');
  const { text } = await argus.must('verify_persistence', { expect: 'present', target_text: 'Buy a gazebo' });
  expect(text).toMatch(/^MATCH.*checked in a second tab/s);
  expect(await outline()).toContain('= "Unsaved words"');
});

test('combo boxes that do not say that they are closed, or whose input is a dot', async () => {
  const options = `<div role=listbox hidden onclick="say(event.target.textContent); this.hidden = true">
    <div role=option>One</div><div role=option>Two</div></div>`;
  const show = 'onmousedown="this.nextElementSibling.hidden = false"';
  const { argus, outline, received } = await start(`<p><span role=button>Row limit</span></p>
    <div ${show}><input role=combobox aria-label="Row limit"></div>${options}
    <label for=who>Who can comment</label><div ${show} style="display:grid;width:200px;overflow:hidden"><div>Nobody</div>
      <input id=who role=combobox aria-readonly=true aria-expanded=false style="opacity:0;position:relative;left:-100px;width:1px;scale:.01"></div>${options}`);
  expect(await outline()).toContain('dropdown "Who can comment" = "Nobody"');
  await argus.must('select_into', { description: 'Row limit', value: 'One' });
  await argus.must('select_into', { description: 'Who can comment', value: 'Two' });
  await received('One', 'Two');
});

test("a switch by its label's first line, an icon font's button by its label, and a row under an empty button", async () => {
  const { click, outline, received } =
    await start(`<button role=switch id=m aria-checked=false onclick="say('switch')"></button>
    <label for=m style="display:flex;flex-direction:column"><span>Milestones</span><span>Summaries of your growth</span></label>
    <button aria-label="New event" onclick="say('new')"><i class=material-icons>add</i></button>
    <div style="position:relative"><button aria-label="ada@example.test" onclick="say('row')" style="position:absolute;inset:0;opacity:.1"></button><p>Ada Marsh</p></div>`);
  expect(await outline()).toContain('button "New event"');
  for (const description of ['Milestones switch', 'add', 'Ada Marsh']) await click(description);
  await received('switch', 'new', 'row');
});

test('a field that gives way to another on focus takes the text, and one that only passes the focus on does not', async () => {
  const { type, argus, received, outline } =
    await start(`<p><label>Price <input value="1.00" onfocus="this.hidden = true; raw.hidden = false; raw.focus()"></label><input
    id=raw type=number hidden oninput="say(value)" style="margin-left:-4px"></p>
    <p><label>Code <input onfocus="other.focus()"></label> <input id=other aria-label=Other oninput="say('other')">
    <ul><li>Backups <input type=checkbox id="switch:«r4»:input"><li><input type=checkbox name=member1></ul>`);
  await type('Price', '4');
  expect((await argus.call('type_into', { description: 'Code', text: 'x' })).code).toBe('not_actionable');
  await received('4');
  expect((await outline()).match(/«r4»|member1/g)).toEqual(['member1']);
});

test('a picker whose field takes no clicks, a checkbox under its question, and words after their fields', async () => {
  const list = (name) => `<select onchange="say('${name} ' + value)"><option>3<option>5</select> ${name}`;
  const { argus, click, type, outline, received } = await start(`
    <div><div onclick="say('label')">Genre</div><div onclick="genres.hidden = false"><input readonly style="pointer-events:none"></div></div>
    <ul id=genres hidden onclick="say(event.target.textContent); this.hidden = true"><li>Poetry<li>Crime</ul>
    <div><div>In stock</div><button role=checkbox aria-checked=false onclick="say('stock')">Enabled</button></div>
    <p>${list('rows')} ${list('columns')}<p><label>timezone <input oninput="say('zone')"></label>
    <button onclick="say('more')"><i data-icon="more_vert" style="display:block;width:16px;height:16px"></i></button>`);
  expect(await outline()).toContain('button "more vert"');
  await argus.must('select_into', { description: 'Genre', value: 'Poetry' });
  await click('In stock checkbox');
  await argus.must('select_into', { description: 'rows dropdown', value: '5' });
  await type('time zone', 'x');
  await received('Poetry', 'stock', 'rows 5', 'zone');
});

test("a checkbox is clicked by the label in the cell before it, and not by its record's name", async () => {
  const row = (text) => `<tr><th>${text}<td><input type=checkbox onchange="say('${text}')">`;
  const { click, received } = await start(`<table>${row('Active:')}${row('Ada')}${row('Administrator:')}</table>`);
  for (const description of ['Active', 'Ada', 'Administrator']) await click(description);
  await received('Active:', 'Administrator:');
});

test('an action waits for an app that is blank until its script starts', async () => {
  const { click, received } = await start(`<script>let ticks = 0;
    setInterval(() => ++ticks === 20 && (document.body.innerHTML = '<button onclick="say(1)">Start</button>'), 100)</script>`);
  await click('Start');
  await received('1');
});
