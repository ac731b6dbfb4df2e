// Descriptions that no literal reading matches. The page itself says what was hit.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { button, field, icon, link, refused, STAY } from '../../support/controls.js';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();

test('positions, icons, parts of the page and words for a kind', async () => {
  const { click, tryClick, received, argus } = await open(`
    <div class="toolbar" style="display:flex;gap:8px">${icon('cog', 'cog', 'title="Edit Preferences"')}
      ${icon('sliders', 'filters', 'aria-label="Show filters"')}${button('Pause All Torrents', 'pause')}
      <span style="margin-left:auto">${link('Log out', 'logout')}</span></div>
    <h1>Queues</h1>${button('Apply', 'top')}
    <table><tr><th onclick="say('size')">Size<th>Name<tr><td>1<td>${link('orders', 'orders')}</table>
    <div style="height:400px"></div>${button('Apply', 'bottom')}${button('Add Alias', 'alias')}${STAY}`);
  const wanted = {
    'gear icon': 'cog',
    'filter button': 'filters',
    'Pause all button in the toolbar': 'pause',
    'logout link at the top right': 'logout',
    'the Apply button at the bottom': 'bottom',
    'orders queue': 'orders',
    'Size column header': 'size',
  };
  for (const description of Object.keys(wanted)) await click(description);
  await refused(tryClick, [
    'logout link at the bottom',
    'Pause',
    'Apply in the dialog',
    'Add Alias Queue',
    'trash icon',
  ]);
  expect((await argus.must('inspect_element', { description: 'gear icon' })).text).toContain('Edit Preferences');
  await received(...Object.values(wanted));
});

test("a row's control is found by the row's name or number, and never in another row", async () => {
  const row = (name, mayRemove) =>
    `<tr><td>${link(name, `show-${name}`)}<td>${button('Lock', `lock-${name}`)}
     <td>${mayRemove ? icon('trash', `remove-${name}`, `aria-label="Remove user ${name}"`) : ''}`;
  const { click, tryClick, received } = await open(
    `<h1>Users</h1><table><tr><th>Name<th><th>${row('ada', true)}${row('bob', false)}${row('cyd', true)}</table>${STAY}`,
  );
  for (const description of ['Lock bob', 'delete cyd', "trash icon in ada's row", 'Lock button of the third user'])
    await click(description);
  await refused(tryClick, [
    'delete bob',
    'trash icon for bob',
    'Lock dan',
    'delete the user',
    "button in ada's row",
    'empty the ada account',
    'trash icon in the second row',
  ]);
  await received('lock-bob', 'remove-cyd', 'remove-ada', 'lock-cyd');
});

test('a field by other words, and never a similar one in place of a missing one', async () => {
  const { type, argus, received } = await open(`<title>Device ID and password</title><h1>Last name and phone</h1>
    ${field('Device Name', 'device')}${field('Name', 'name')}${field('Sorting order', 'order')}${field('Hint', 'hint')}${field('Email for password reset', 'email')}
    ${field('Password (again)', 'again', 'type="password"')}${field('Database', 'database')}
    <p><textarea name="icomment" rows="9" cols="60" oninput="say('big')"></textarea><textarea rows="1"></textarea>`);
  for (const description of ['sort order field', 'Confirm password', 'database name', 'the big text area'])
    await type(description, 'x');
  await refused(
    (description) => argus.call('type_into', { description, text: 'x' }),
    ['Device ID field', 'Last name field', 'Phone field', 'password hint', 'reset password field', 'Search box'],
  );
  await received('order', 'again', 'database', 'big');
});

test('an open menu and equal submit buttons settle a tie, and other ties stay', async () => {
  const { click, tryClick, received } = await open(`<form onsubmit="say('sent'); return false">
    <button>Save</button><p style="height:90px"></p><button>Save</button>
    <button name="go" value="1">Next</button><button name="go" value="2">Next</button></form>
    <p>${button('Remove', 'page')}</p>
    <ul class="menu" style="position:absolute;left:300px;top:200px"><li>${button('Remove', 'menu')}<li>${button('Open', 'open')}<li>Help</ul>`);
  await click('Save');
  await click('Remove in the right-click menu');
  await refused(tryClick, ['Next', 'Remove', 'Open With button']);
  await received('sent', 'menu');
});

test('a loosely described step is saved with its whole label', async () => {
  const { argus, received } = await open(`<h1>Settings</h1>${icon('cog', 'cog', 'title="Edit Preferences"')}`);
  const { data } = await argus.must('run_steps', {
    steps: [{ click: 'gear icon' }, { text_visible: 'Settings' }],
    save_as: 'gear',
  });
  await received('cog');
  expect(readFileSync(data.saved, 'utf8')).toContain('recorded button "Edit Preferences"');
});

test('a checkbox is not the link of the same name, and an ordinal counts no label that only ends in the word', async () => {
  const { tryClick, received, click } = await open(
    `<p>${link('Admin', 'admin')} <p>${link('New issue', 'new')}${STAY}`,
  );
  await refused(tryClick, ['Admin checkbox', 'first issue']);
  await click('Admin button');
  await received('admin');
});

test('a frame in a draggable box, a tag field, and icons that only a wrapper makes clickable', async () => {
  const size = 'width:20px;height:20px';
  const { click, type, outline, received } = await open({
    '/': `<div style="cursor:pointer">Remove item<iframe src="/frame"></iframe></div>
      <div style="display:flex"><label for="to" style="width:60px">To</label><div style="display:flex">
        <textarea id="to" style="position:absolute;opacity:0"></textarea>
        <ul style="display:flex;margin:0;list-style:none"><li>ada<li><input oninput="say('to')"></ul>${button('Add', 'add')}</div></div>
      <div title="Peers" style="${size}" onclick="say('peers')"><a href="#peers"></a></div>
      <div><span style="cursor:pointer;display:inline-block;padding:4px"><span title="Flag" style="display:block;${size}" onclick="say('flag')"></span></span></div>
      <div><a onclick="say('resume')"><div class="resume" style="float:right;${size}"></div></a></div>
      <ul role="menu"><li role="menuitem" style="display:flex;width:200px"><a role="button" style="flex:1" onclick="say('forward')">Forward</a><a role="button" onclick="say('more')">▸</a></ul>`,
    '/frame': button('Confirm', 'confirm'),
  });
  expect(await outline()).toContain('text field "To"');
  await type('To', 'b');
  for (const description of ['Confirm', 'Peers', 'Flag', 'resume icon', 'menu item']) await click(description);
  await received('to', 'confirm', 'peers', 'flag', 'resume', 'forward');
});

test('a checkbox that the page has drawn anew is reported as still unchecked', async () => {
  const { click } = await open(`<p><label><input type="checkbox"> Pick</label></p>
    <script>const html = document.querySelector('p').innerHTML; onchange = () => (document.querySelector('p').innerHTML = html)</script>`);
  expect((await click('Pick')).text).toContain('It is still unchecked.');
});

test('nothing is deleted by part of a name, by another cell, or by a sentence that mentions it', async () => {
  const row = (name, manager, mayDelete = true) =>
    `<tr><td>${name}<td>${manager}<td>${mayDelete ? button('Delete', name) : ''}`;
  const card = (title, text, more) =>
    `<div class="card" style="border:1px solid"><h2>${title}</h2><p>${text}</p>${more}</div>`;
  const { click, tryClick, received } = await open(`<h1>Users</h1><table><tr><th>Name<th>Manager<th>
    ${row('Dan Brown', 'Alice Smith')}${row('Bob Jones', 'Carol White')}${row('Carol White', '', false)}
    ${row('Red Shirt', '')}${row('report.pdf.bak', '')}${row('Copy of Budget 2024', '')}
    ${row('Re: Quarterly report', '')}${row('Fwd: Lunch', '')}</table>
    ${card('Production', 'Live', '')}${card('Staging', 'Cloned from Production. A reset removes its comments.', button('Reset', 'reset'))}`);
  await refused(tryClick, [
    'Delete in the Dan Smith row',
    "remove Bob's manager",
    'Delete near Carol White',
    'Delete for Alice Smith',
    'Carol White delete button',
    'delete Blue Shirt',
    'Delete for report.pdf',
    'Delete near Budget 2024',
    'delete button for Quarterly report',
    'Delete near Lunch',
    'delete Budget 2024',
    'reset Production',
    'reset the comments',
  ]);
  await click('delete Bob Jones');
  await received('Bob Jones');
});

test("a dialog's Delete is not for a record that its text only mentions", async () => {
  const { tryClick, click, received } = await open(`<div role="dialog" style="position:fixed;left:30%;top:30%">
    <h2>Delete Report?</h2><p>It is used by <b>Budget</b>.</p>${button('Delete', 'report')}</div>`);
  await refused(tryClick, [
    'Delete for Budget',
    'delete Budget',
    'Delete in the Budget dialog',
    'Budget delete button',
  ]);
  await click('Delete in the Report dialog');
  await received('report');
});

test('a number counts each spelling by itself, as the outline does, with or without quotes', async () => {
  const { click, received } = await open(button('change', 'small') + button('Change', 'one') + button('Change', 'two'));
  for (const description of ['button Change #2', 'Change #1', 'second change']) await click(description);
  await received('two', 'one', 'one');
});

test("a count, a row by its column's word, a card, a key hint, a direction and a calendar's day", async () => {
  const row = (point) => `<tr><td>${point}<td><input oninput="say('y-${point}')"><td>${link('7', `zones-${point}`)}`;
  const { click, argus, received } = await open(`<table><tr><th>Point<th>Y<th>Zones${row(3)}${row(4)}</table>
    ${button('<div>Cash Flow</div><div>January</div><div>1,250.00</div>', 'card', 'style="height:120px"')}
    ${button('<div>Duplicate</div><div>U</div>', 'duplicate', 'style="display:inline-flex;gap:20px"')}
    <select onchange="say(value)"><option>Asc<option>Desc</select><select><option>Name</select>
    <table class="calendar" aria-label="May"><tr><td>${button('5', 'may')}<td>${button('5', 'june', 'disabled')}</table>${STAY}`);
  await argus.must('type_into', { description: 'Y field of point 4', text: '1' });
  for (const description of ['Zones count for point 3', 'Cash Flow card', 'Duplicate', '5 in the May calendar'])
    await click(description);
  await argus.must('select_into', { description: 'sort direction dropdown', value: 'Desc' });
  await received('y-4', 'zones-3', 'card', 'duplicate', 'may', 'Desc');
});

test("a verb before a row's name is that row's icon, and rows that begin alike go by their links", async () => {
  const row = (name, more = '') =>
    `<tr><td>office<td>${link(name, `show-${name}`)}<td>${icon('remove', `remove-${name}`)}${more}`;
  const restore = link('<i style="display:inline-block;width:16px;height:16px" title="Restore"></i>', 'restore');
  const { outline, click, received } = await open(
    `<table><tr><th>Tag<th>Computer<th>${row('pc-8', restore)}${row('pc-9')}</table>${STAY}`,
  );
  expect(await outline()).toContain('button "remove" near "pc-9"');
  for (const description of ['Restore pc-8', 'delete icon for pc-9']) await click(description);
  await received('restore', 'remove-pc-9');
  const single = await open(`<table><tr><th>Tag<th>Computer<th>${row('pc-8', restore)}</table>${STAY}`);
  await single.click('Restore pc-8');
  await single.received('restore');
});

test("rows that begin alike do not go by a link to another record, such as their manager's", async () => {
  const row = (manager) => `<tr><td>Dan Brown<td>${link(manager, 'show')}<td>${icon('trash', 'delete')}`;
  const { tryClick } = await open(
    `<table><tr><th>Name<th>Manager<th>${row('Alice Smith')}${row('Carol White')}</table>`,
  );
  await refused(tryClick, ['delete Alice Smith', 'delete icon for Alice Smith']);
});

test("icons by their sets' other names, and a gear that shows before the settings in a closed menu", async () => {
  const { click, received } =
    await open(`<style>.menu ul { display: none; position: absolute } .menu:hover ul { display: block }</style>
    ${icon('plus-sign', 'plus')}${icon('cog', 'gear')}${button('', 'bars', 'class="navbar-toggler" style="width:30px;height:30px"')}
    <p><input type="password" aria-label="Key"> <i class="material-icons" onclick="say('eye')">visibility</i></p>
    <div class="menu">More<ul><li>${link('General configuration', 'general')}</ul></div>`);
  for (const description of ['plus icon', 'gear icon', 'hamburger menu icon', 'eye icon next to Key'])
    await click(description);
  await received('plus', 'gear', 'bars', 'eye');
});

test("a setting's first radio button goes by the text after it, and never stands for the setting's text", async () => {
  const setting = (id, text) => `<div style="display:flex"><div><label for="${id}">${id}</label><p>${text}</p></div>
    <div><input type="radio" id="${id}" name="${id}" onchange="say('${id} on')">ON<br><input type="radio" name="${id}" onchange="say('${id} off')">OFF</div></div>`;
  const { outline, click, received } = await open(setting('cache', 'Keep tables') + setting('saas', 'List web apps'));
  expect((await outline()).match(/radio "ON"/g)).toHaveLength(2);
  await click('OFF next to List web apps');
  await click('ON for Keep tables');
  await received('saas off', 'cache on');
});

test('a dialog is no menu and no other dialog, and an icon is not a part of its picture', async () => {
  const { tryClick, click, received } = await open(`${icon('person-x', 'remove')}
    <div role="dialog" style="position:fixed;left:30%;top:30%;background:white"><h2>Delete account</h2>${button('Delete', 'delete')}</div>`);
  await refused(tryClick, [
    'Delete in the Actions menu',
    'Delete in the dropdown',
    'Delete in the delete file dialog',
    'profile icon',
    'close icon',
  ]);
  await click('red Delete button in the confirmation dialog');
  await received('delete');
});

test("a page's own dropdown goes by its caption, a radio button by its own label, and an option without its remark", async () => {
  const { argus, outline, click, received } = await open(`
    <div><span>Owner:</span> <select name="owner" style="width:1px;height:1px;padding:0;border:0"></select><button role="combobox" title="Me">Me</button></div>
    <div><label for="r0">Send a welcome</label><div>
      <label><input type="radio" name="r" id="r0"> Yes</label><label><input type="radio" name="r" onchange="say('no')"> No</label></div></div>
    <label>Zone <select onchange="say(value)"><option>UTC<option>Europe/London +0100<option>Europe/Londonderry</select></label>`);
  expect(await outline()).toMatch(/dropdown "Owner:" = "Me".*text "Send a welcome".*radio "Yes"/s);
  await click('No under Send a welcome');
  await argus.must('select_into', { description: 'Zone', value: 'Europe/London' });
  await received('no', 'Europe/London +0100');
});

test('a suggestion is not the link that has its plural, whether or not it shows', async () => {
  const { tryClick, click, received } =
    await open(`<nav>${link('User roles', 'page')}</nav>${button('Suggest', 'suggest', 'onmouseup="list.hidden = false"')}
    <ul id="list" hidden style="position:absolute;left:200px;line-height:16px" onclick="say(event.target.textContent)"><li>User role</li><li>Guest role</li></ul>${STAY}`);
  await refused(tryClick, ['User role option']);
  await click('Suggest');
  await click('User role option');
  await received('suggest', 'User role');
});
