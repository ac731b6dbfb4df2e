// Descriptions with words that the page does not confirm. The page itself says what was hit.
import { test } from 'vitest';
import { button, field, icon, link, refused, STAY } from '../../support/controls.js';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
/** Nothing in its markup says what it shows. */
const drawing = (what, label = '') =>
  button('<svg width="16" height="16"></svg>', what, label && `aria-label="${label}"`);

test('a field goes by the caption in the row above it, and by no other', async () => {
  const entry = (caption, control) =>
    `<tr><td><b>${link(caption, 'help')}</b><td>alias<tr><td colspan=2><table style="margin-left:50px"><tr><td>${control}</table>`;
  const input = (name) => `<input name="${name}" oninput="say('${name}')">`;
  const { type, argus, received } = await open(`<table>${entry('First name', input('gn'))}${entry('Photo', 'None')}
    ${entry('Last name', input('sn'))}${entry('loginShell', input('sh'))}</table>${STAY}`);
  for (const description of ['Last name field', 'First name', 'login shell box']) await type(description, 'x');
  await refused(
    (description) => argus.call('type_into', { description, text: 'x' }),
    ['Photo field', 'Middle name field', 'old login shell'],
  );
  await received('sn', 'gn', 'sh');
});

test("a row's icons go by their purpose or their verb, also where the row's name is a button", async () => {
  const row = (name, mayRun) => `<tr><td><input type=checkbox onchange="say('tick-${name}')">
    <td>${button(name, `open-${name}`)}<td>${mayRun ? drawing(`run-${name}`, 'Trigger Job') : ''}
    ${drawing(`edit-${name}`, 'Edit Job')}${drawing(`delete-${name}`, 'Delete Job')}`;
  const { click, tryClick, received } = await open(`<table>
    <thead><tr><th><input type=checkbox onchange="say('all')"><th>Key<th></thead>${row('alpha', true)}${row('beta', false)}${row('gamma', true)}</table>`);
  const wanted = {
    'play button for gamma': 'run-gamma',
    'Trigger for alpha': 'run-alpha',
    'pencil icon on the beta row': 'edit-beta',
    'trash icon in the alpha row': 'delete-alpha',
    "gamma's on/off switch": 'tick-gamma',
    'select-all checkbox': 'all',
  };
  for (const description of Object.keys(wanted)) await click(description);
  await refused(tryClick, [
    'play button for beta',
    'Trigger for beta',
    'trash icon in the delta row',
    'trash icon in the alpha copy row',
    'pencil icon on the row',
  ]);
  await received(...Object.values(wanted));
});

test('an icon that says nothing of its picture goes by the text that it is next to', async () => {
  const { click, tryClick, received } = await open(`<p>${button('Favorite', 'favorite')}${drawing('menu', 'Advanced')}
    <p><span>Region</span>${drawing('region')}<p><span>Quota</span>${drawing('one')}${drawing('two')}
    <p><span>Notes</span>${drawing('close', 'Close')}
    <p style="position:relative;width:300px"><input aria-label="Search jobs" value=a style="width:300px;height:30px">
    <span style="position:absolute;right:0;top:4px">${drawing('clear', 'Clear search')}</span></p>`);
  for (const description of ['hamburger next to Favorite', 'gear next to Region', 'X in the search box'])
    await click(description);
  await refused(tryClick, [
    'gear next to Quota',
    'pencil next to Notes',
    'trash icon next to Region',
    'gear next to Zone',
  ]);
  await received('menu', 'region', 'clear');
});

test('a word after a whole label may say what it is, but a longer command is another one', async () => {
  const { click, tryClick, argus, received } = await open(`<nav>${link('Admin', 'admin')}</nav>
    <p>${button('Failed', 'failed')} ${link('CSV', 'csv')} ${button('Add user', 'user')} ${button('Save', 'save')}
    ${button('Open', 'open')} ${button('Open in New Browser Tab', 'tab')}${field('Email', 'email')}${STAY}`);
  for (const description of ['Admin gear', 'Failed filter button', 'CSV download link']) await click(description);
  await refused(tryClick, [
    'Add user group',
    'Save draft button',
    'open in a new tab',
    'Failed in the dialog',
    'Failed for Ada',
  ]);
  await refused(
    (description) => argus.call('type_into', { description, text: 'x' }),
    ['Confirm email', 'billing email field', 'email subject field'],
  );
  await received('admin', 'failed', 'csv');
});

test('a dropdown is known by the option that it alone has, unless the words name another', async () => {
  const list = (name, ...options) =>
    `<select name=${name} onchange="say('${name} ' + value)">${options.map((option) => `<option>${option}`).join('')}</select>`;
  const { argus, received } =
    await open(`<p>${list('a', 'md5', 'ssha')} ${list('b', 'Off', 'Hourly')} ${list('c', 'Off', 'Hourly')}
    <h2>Backup</h2><p style="margin-top:200px">Cipher</p>`);
  const select = (value) => (description) => argus.call('select_into', { description, value });
  await argus.must('select_into', { description: 'hash dropdown', value: 'ssha' });
  await refused(select('Hourly'), ['interval dropdown']);
  await refused(select('md5'), ['Cipher dropdown']);
  await received('a ssha');
});

test('a date is not the time beside it, one filter is not the next, and a menu is no dialog', async () => {
  const { argus, tryClick, click, type, received } = await open(`<p>From <input value="01-Jan-27" oninput="say('date')">
    <input value="09:00" oninput="say('time')">
    <p><button aria-expanded=false onclick="say('tags')">All tags</button><button aria-haspopup=listbox onclick="say('sort')">Oldest first</button>
    <ul><li><input type=checkbox onchange="say('work')"><span style="cursor:pointer" onclick="say('label')">Work</span></ul>
    <ul class=menu style="position:absolute;left:400px;top:100px"><li>${button('Delete member', 'delete')}<li>${button('Mute', 'mute')}</ul>
    <p>${link('Party', 'party')} ${link('Chart', 'chart')}<div style="height:400px"></div>${link('Charts', 'charts')}${STAY}`);
  await refused((description) => argus.call('type_into', { description, text: '10:00' }), ['From time']);
  await refused((description) => argus.call('select_into', { description, value: 'Local' }), ['All tags filter']);
  await refused(tryClick, ['Delete member in the dialog', 'Parties', 'Charts in the top bar']);
  await type('From date', '2');
  for (const description of ['Delete member menu item', 'Work toggle']) await click(description);
  await received('date', 'delete', 'work');
});

test('a password goes into no field that is only near the word, and a row is not named by two of its cells', async () => {
  const { argus, tryClick, received } = await open(`<h3>Forgot your password?</h3>
    <input name=reset placeholder="you@example.com" oninput="say('reset')">
    <table><tr><th>Name<th>Manager<th><tr><td>Dan Brown<td>Alice Smith<td>${button('Edit', 'dan')}
    <tr><td>Bob Jones<td>Carol White<td>${button('Edit', 'bob')}</table>`);
  await refused(
    (description) => argus.call('type_into', { description, text: 'x' }),
    ['password field', 'your password'],
  );
  await refused(tryClick, ['Edit button for Dan Smith', "Carol's edit button"]);
  await received();
});

test('a place or a field that is not there is not taken for the one that is', async () => {
  const card = (title, inside) =>
    `<div style="border:1px solid;margin:9px"><h3>${title}</h3><p>About it</p>${inside}</div>`;
  const { argus, tryClick, received } = await open(`${card('Ada Lovelace', '')}
    ${card('Slack', button('Remove', 'remove') + button('Configure', 'configure'))}
    ${card('Shipping', `${field('City', 'city')}<label>Country <select onchange="say(value)"><option>Peru<option>France</select></label>`)}
    <table><tr><th>Item<th>Price<th>Qty<th><tr><td>Blue shirt<td>9<td><input oninput="say('qty')"><td>${icon('x', 'cross')}</table>`);
  await refused(tryClick, [
    'Configure button in the jira card',
    'Remove button under Ada Lovelace',
    'Remove icon in the message editor',
    'download icon next to Blue shirt',
  ]);
  await refused(
    (description) => argus.call('type_into', { description, text: 'x' }),
    [
      'city field in the billing address',
      'Qty field for red shirt',
      'price field for Blue shirt',
      'passphrase field for Blue shirt',
      'password field for Blue shirt',
    ],
  );
  await refused((description) => argus.call('select_into', { description, value: 'France' }), ['nationality dropdown']);
  await received();
});

test('common controls go by their usual names', async () => {
  const list = (label, ...options) =>
    `<select aria-label="${label}" onchange="say(value)">${options.map((option) => `<option>${option}`).join('')}</select>`;
  const { argus, click, received } = await open(`<p>${list('Field', 'title', 'body')}${list('Test', 'is', 'contains')}
    ${list('Limit', '10', '50')}${list('Order', 'Name (A-Z)', 'Name (Z-A)')}
    <p>${button('TA', 'avatar', 'aria-expanded=false style="width:40px;height:40px"')}
    ${button('<svg width=16 height=16></svg>', 'previous', 'title=Prev class="corner-all"')}${drawing('next', 'Go to next month')}
    <p><input type=password aria-label=Password>${icon('eye', 'show')}`);
  const choices = { 'operator dropdown': 'contains', 'page size': '50', 'sort order dropdown': 'Name (Z-A)' };
  for (const [description, value] of Object.entries(choices)) await argus.must('select_into', { description, value });
  for (const description of ['user avatar', 'previous month arrow', 'next month arrow', 'show password icon'])
    await click(description);
  await received(...Object.values(choices), 'avatar', 'previous', 'next', 'show');
});

test('a heading is not its button, a label is not its picker, and a link of the menu is no card', async () => {
  const { tryClick } = await open(`<nav>${link('Tags', 'tags')}</nav>
    <div role=dialog style="position:absolute;left:30%;top:30%"><h2>Delete Confirmation</h2><p>Due</p>${button('Cancel', 'cancel')}</div>${STAY}`);
  await refused(tryClick, ['confirm Delete', 'Due date picker', 'Tags card']);
});

test("a radio button is not the one beside it whose group has the description's other word", async () => {
  const radio = (group, label) =>
    `<td><label><input type=radio name=${group} onchange="say('${label}')"> ${label}</label>`;
  const { tryClick, received, click } = await open(`<table><tr>${radio('kind', 'LDIF')}${radio('format', 'Unix')}
    <tr>${radio('kind', 'CSV')}${radio('format', 'Mac')}</table>`);
  await tryClick('CSV format radio');
  await click('CSV radio');
  await received('CSV');
});
