// What an outline says about a page's layout, and the descriptions that rest on it.
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
const link = (name, where) => `<a href="#" onclick="say('${name} ${where}')">${name}</a> `;
const box = 'border: 1px solid; width: 200px; margin: 4px';

test('a top bar, a sidebar, cards and the rows of a table are listed, and can be named', async () => {
  const card = (name) =>
    `<div style="${box}"><h3>${name}</h3><p>In stock</p><button onclick="say('${name}')">Buy</button></div>`;
  const row = (name) => `<tr><td>${name}<td><input type="number" onchange="say('${name} ' + value)"><td>9 €`;
  const { click, type, outline, received } = await open(`<body style="margin: 0">
    <div>${link('Projects', 'top')}<button onclick="say('plus')" aria-haspopup="menu" role="menu" aria-expanded="false" aria-label="Create"><svg class="octicon-plus" width="16" height="16"></svg></button></div>
    <div style="display: flex"><div style="width: 200px; height: 400px">${link('Projects', 'side')}${link('Teams', 'side')}</div>
    <div style="flex: 1">${card('Lamp')}${card('Desk')}<label>Note <input placeholder="Optional"></label><textarea onfocus="say('area')">First comment</textarea>
    <table><tr><th>Item<th>Quantity<th>Price${row('Wireless Headphones')}${row('Cable')}</table></div></div>`);
  const text = await outline();
  for (const line of [
    '\n  top bar\n',
    '\n  sidebar\n',
    '\n  card "Lamp"\n    heading',
    '[placeholder "Optional"]',
    'row near "Cable"',
    '[column "Price"]',
  ])
    expect(text).toContain(line);
  for (const description of [
    'Projects in the sidebar',
    'Projects in the top bar',
    'the + menu in the top bar',
    'Buy in card "Desk"',
  ])
    await click(description);
  await type('quantity of Wireless Headphones', '3');
  await click('text area with First comment');
  await received('Projects side', 'Projects top', 'plus', 'Desk', 'Wireless Headphones 3', 'area');
});

test('under a summary, above a list, and a field whose words come in another order', async () => {
  const filter = (name) =>
    `<details open><summary>By ${name}</summary><ul><li>${link('Yes', name)}<li>${link('No', name)}</ul></details>`;
  const picker = (name) =>
    `<div style="${box}"><input placeholder="Filter" oninput="say('${name}')"><br><select multiple aria-label="${name} rights"><option>Pages | Can view</select></div>`;
  const { click, type, argus, received } =
    await open(`${filter('staff')}${filter('activity')}<div style="display: flex">${picker('Free')}${picker('Chosen')}</div>
    <label>Password confirmation <input type="password" oninput="say('again')"></label>`);
  await click('Yes under By activity');
  await type('Filter above Chosen rights list', 'x');
  await type('Confirm password', 'y');
  await received('Yes activity', 'Chosen', 'again');
  expect((await argus.call('type_into', { description: 'Filter below Chosen rights', text: 'x' })).code).toBe(
    'no_match',
  );
  expect((await argus.must('select_into', { description: 'Free rights', value: 'Can view' })).text).toContain(
    '"Pages | Can view"',
  );
});

test('after a navigation, only what has changed in the header is listed again', async () => {
  const header = (count) =>
    `<header>${['Home', 'Shop', 'Help'].map((name) => `<a href="/${name}">${name}</a> `).join('')}<a href="/cart">Cart ${count}</a></header>`;
  const { click, outline } = await open({ '/': `${header(1)}<h1>Start</h1>`, '/Shop': `${header(2)}<h1>Goods</h1>` });
  expect((await click('Shop')).text).toContain('  header [3 lines as on the page before]\n    link "Cart 2"');
  expect(await outline()).toContain('link "Help"');
});

test('a shared worker does not count as still loading', async () => {
  const { started } = await open({
    '/': `<h1>Ready</h1><script>new SharedWorker('/worker.js')</script>`,
    '/worker.js': (response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end('onconnect = () => {}'),
  });
  expect(started.text).not.toContain('still loading');
});

test('check_layout finds a title with no width and a button that leaves its card', async () => {
  const { text } =
    await open(`<div style="${box}; display: flex"><b style="flex: 1; min-width: 0; overflow: hidden; white-space: nowrap">Quarterly report</b>
    <button style="flex: none; width: 260px">Download</button></div>`);
  expect(await text('check_layout')).toMatch(/^(?=.*(?:squeezed|clipped) text: b)(?=.*out of its container: button)/s);
});

test('test_action lists its requests, once each behind a service worker, and a message that has gone again', async () => {
  const { argus } = await open({
    '/': `<button onclick="swap()">Swap</button><p id="state"></p><script>
      navigator.serviceWorker.register('/worker.js');
      navigator.serviceWorker.oncontrollerchange = () => { state.textContent = 'Offline too'; };
      async function swap() {
        const toast = Object.assign(document.createElement('div'), { role: 'alert', textContent: 'Swap refused' });
        document.body.append(toast);
        await fetch('/swap', { method: 'POST' });
        toast.remove();
        state.textContent = 'Asked';
      }</script>`,
    '/swap': (response) => response.writeHead(409).end(),
    '/worker.js': (response) =>
      response
        .writeHead(200, { 'content-type': 'text/javascript' })
        .end('onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(fetch(e.request));'),
  });
  await argus.must('run_steps', { steps: [{ text_visible: 'Offline too' }] });
  const { text } = await argus.must('test_action', { target: 'Swap', expect: { toast: 'Swap refused' } });
  expect(text).toMatch(/MATCH toast.*A message came and went: "Swap refused"/s);
  expect(text.match(/POST \S+\/swap → 409/g)).toHaveLength(1);
});

test('a hint for screen readers is no message that came and went', async () => {
  const { click } = await open(`<p id="state">Closed</p>
    <button onclick="state.textContent = 'Open'; hint.innerHTML = '<span>Use Up and Down</span>'">Choose</button>
    <span id="hint" aria-live="polite" style="position:absolute;width:1px;height:1px;overflow:hidden;white-space:nowrap"></span>`);
  const { text } = await click('Choose');
  expect(text).toContain('"Open"');
  expect(text).not.toContain('Use Up and Down');
});

test('a download that the first page begins is kept', async () => {
  const { text } = await open({
    '/': `<a href="/report.csv" download id="file">Report</a><script>file.click()</script>`,
    '/report.csv': (response) => response.writeHead(200, { 'content-type': 'text/csv' }).end('a,b\n'),
  });
  await expect.poll(() => text('get_downloads')).toMatch(/downloads\/.*report\.csv/);
});

test('tabs and menus that are plain links, and a link that a closed menu repeats', async () => {
  const { click, argus, outline, received } = await open({
    '/': `<style>.more ul { display: none; position: absolute } .more:hover ul { display: block }</style>
    <div class="more">More<ul><li><a href="/wrong">Log time</a><li><a href="/other"><span>Other</span></a></ul></div>
    <p>${link('Projects', 'top')}</p><div class="tabs"><ul><li>${link('General', 'tab')}<li>${link('Projects', 'tab')}</ul></div>
    <p>${link('Priority', 'header')}</p><div id="context-menu" style="position: absolute; left: 400px"><ul><li>${link('Priority', 'menu')}<li>${link('Status', 'menu')}</ul></div>
    <p><a href="/right">Log time</a></p><p>The end</p><p><a href="/right">Log time</a></p>`,
    '/right': '<h1>Right</h1>',
  });
  await click('Projects tab');
  await click('Priority in the menu');
  await received('Projects tab', 'Priority menu');
  for (const description of ['Log time', 'first Log time']) {
    await click(description);
    expect(await outline()).toContain('heading "Right"');
    await argus.must('go_back', {});
  }
});

test('rows that each have a closed menu stay ambiguous, also while one is open', async () => {
  const row = (name) =>
    `<div class="row"><span>${name}</span><ul class="menu"><li><a href="/edit/${name}">Edit</a><li><a href="/copy/${name}">Copy</a></ul></div>`;
  const { argus } = await open(
    `<style>.row ul { display: none; position: absolute; left: 200px } .row:hover ul { display: block }</style>${row('Lamp')}${row('Desk')}`,
  );
  await argus.must('hover_what', { description: 'Lamp' });
  expect((await argus.call('click_what', { description: 'Edit' })).code).toBe('ambiguous');
});

test('a control inside its own widget, a section by its heading, and fields without a label', async () => {
  const section = (name) => `<h2>${name} <span>[${link('edit', name).trim()}]</span></h2><p>About them.</p>`;
  const select = (id) => `<select id="${id}" onchange="say('${id}')"><option>a<option>b</select>`;
  const { click, argus, received } = await open(`${section('Apples')}${section('Pears')}
    <div role="listbox"><div role="option" onclick="say('minor')"><input type="checkbox" aria-label="Minor edits"> Minor edits</div></div>
    <button onclick="say('removed')">Remove 'Bots'</button><button aria-expanded="false" onclick="say('limit')">50 changes, 7 days</button>
    <fieldset><legend>Filters</legend><table><tr><td>${select('operators_priority_id')}<td>${select('values_priority_id_1')}<tr><td>${select('operators_status_id')}</table></fieldset>`);
  for (const description of [
    'edit link next to the Pears heading',
    'Apples edit link',
    'Minor edits',
    'Remove Bots',
    '50 changes',
  ])
    await click(description);
  for (const description of ['Priority value', 'Status filter'])
    await argus.must('select_into', { description, value: 'b' });
  await received(
    'edit Pears',
    'edit Apples',
    'minor',
    'removed',
    'limit',
    'values_priority_id_1',
    'operators_status_id',
  );
  expect((await argus.call('select_into', { description: 'Priority filter', value: 'b' })).code).toBe('ambiguous');
  expect((await argus.call('click_what', { description: 'Plums edit link' })).code).toBe('no_match');
});

test("near a heading is its own section, though the last one's button is closer", async () => {
  const section = (name, hasButton = true) =>
    `<h2 style="margin: 0">${name}</h2><p style="height: 90px">About it.</p>${hasButton ? `<div><button onclick="say('${name}')">Edit</button></div>` : ''}`;
  const { click, tryClick, received } = await open(section('Projects') + section('Contacts') + section('Notes', false));
  await click('Edit near Contacts');
  expect((await tryClick('Edit near Notes')).code).toBe('no_match');
  await received('Contacts');
});

test("an accordion's panel, a menu by its opener, and labels that only mention a field", async () => {
  const panel = (name, isOpen) =>
    `<div style="width: 500px"><button style="width: 100%" aria-expanded="${isOpen}">Up to date ${name}</button>
    <div ${isOpen ? '' : 'hidden'}><table style="height: 200px"><tr><td>Path<td>/data</table>${['Rescan', 'Remove'].map((verb) => `<button onclick="say('${verb} ${name}')">${verb}</button>`).join('')}</div></div>`;
  const field = (label) => `<p><label>${label} <input oninput="say('${label.slice(0, 5)}')"></label>`;
  const { click, tryClick, type, received } =
    await open(`${panel('Photos', true)}${panel('Music', false)}${panel('Videos', true)}
    <ul><li><a href="#" aria-expanded="true">Actions</a><ul class="dropdown-menu" style="position: absolute; left: 600px"><li>${link('Settings', 'menu')}<li>${link('Logs', 'menu')}</ul></ul>
    <button>Settings</button>${field('User')}${field('User:')}${field('Wiki title aka. its name')}${field('Prefix for mail. Leave it blank to use the wiki title')}`);
  for (const description of ['Rescan near Photos', 'Rescan Videos folder', 'Settings in the Actions menu'])
    await click(description);
  for (const description of ['Rescan Music', 'Remove Photos'])
    expect((await tryClick(description)).code).toBe('no_match');
  await type('User:', 'a');
  await type('Wiki title', 'b');
  await received('Rescan Photos', 'Rescan Videos', 'Settings menu', 'User:', 'Wiki ');
});

test('a field by its row and column, a label with a second line, and an option that is listed twice', async () => {
  const row = (name) => `<tr><td>${name}<td><input aria-label="Value" oninput="say('${name}')">`;
  const { type, click, argus, received } = await open(`<table>${row('price')}${row('note')}</table>
    <label for="p">Private by default<br>All new links are private</label><input type="checkbox" id="p" onchange="say('private')">
    <select aria-label="Type" onchange="say(value)"><option>INT<option>TEXT<optgroup label="Strings"><option>TEXT</select>`);
  await type('price value', '1');
  await type('note field', '2');
  await click('Private by default');
  await argus.must('select_into', { description: 'Type', value: 'TEXT' });
  await received('price', 'note', 'private', 'TEXT');
});

test("a form's row by what is typed in it, short names from code, and a verb that is also a kind", async () => {
  const row = (name) =>
    `<tr><td><input aria-label="Column" value="${name}"><td><input aria-label="Length" oninput="say('${name}')">`;
  const select = (name, label = '') =>
    `<select name="${name}" ${label} onchange="say('${name}')"><option>a<option>b</select>`;
  const { type, click, argus, received } = await open(`<table>${row('id')}${row('email')}${row('total')}</table>
    <fieldset><legend>Search</legend>${select('where[0][col]')}${select('where[0][op]')}</fieldset>
    <fieldset><legend>Sort</legend>${select('order[0]')}</fieldset>${select('cat', 'aria-label="Filter by category"')}
    <p>${link('select', 'rows')}${link('customers', 'structure')}`);
  await type('Length near email', '1');
  await type('Length in the total row', '2');
  for (const description of ['search operator dropdown', 'Sort dropdown', 'category filter'])
    await argus.must('select_into', { description, value: 'b' });
  await click('select customers');
  await received('email', 'total', 'where[0][op]', 'order[0]', 'cat', 'select rows');
});
