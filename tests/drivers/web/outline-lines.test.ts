// Lines of an outline, given back as descriptions.
import { expect, test } from 'vitest';
import { button, icon, link, refused, STAY } from '../../support/controls.js';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
const bare = (what, left, more = '') =>
  button('', what, `id="${what}" style="position:absolute;top:100px;left:${left}px;width:20px;height:20px" ${more}`);

test('a control without a name is listed with its place, and its line is a description', async () => {
  const { outline, click, received } = await open(bare('a', 50) + bare('b', 200) + bare('far', 5000));
  const lines = (await outline()).match(/button.*/g);
  expect(lines).toEqual(['button #1 [at (60, 110)]', 'button #2 [at (210, 110)]', 'button #3']);
  await click(lines[1]);
  await received('b');
});

const drawn = (path, what, style = '') =>
  button(
    `<svg width="20" height="20" viewBox="0 0 24 24" fill="none" stroke="black" stroke-width="2" stroke-linecap="round" style="${style}"><path d="${path}"/></svg>`,
    what,
  );
const DOTS = 'M12 5v.1M12 12v.1M12 19v.1';
const BIN = 'M3 6h18M6 6l1 15h10l1-15M9 6V3h6v3';

test('a simple icon that nothing else names goes by its drawing, as it is turned', async () => {
  const shapes = {
    x: 'M5 5l14 14M19 5L5 19',
    plus: 'M12 4v16M4 12h16',
    check: 'M4 13l5 5L20 7',
    'chevron down': 'M5 9l7 7 7-7',
    dots: DOTS,
    bars: 'M4 6h16M4 12h16M4 18h16',
    magnifier: 'M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5',
  };
  const others = [BIN, 'M4 12h16', 'M4 12h16M13 5l7 7-7 7', 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9 9l6 6M15 9l-6 6'];
  const { outline, click, received } = await open(
    [
      ...Object.entries(shapes).map(([name, path]) => drawn(path, name)),
      drawn(shapes['chevron down'], 'turned', 'rotate:90deg'),
      ...others.map((path) => drawn(path, 'other')),
    ].join(''),
  );
  const names = [...(await outline()).matchAll(/button(?: "(.+?)")?/g)].map(([, name]) => name);
  expect(names).toEqual([...Object.keys(shapes), 'chevron left', ...others.map(() => undefined)]);
  for (const description of ['magnifying glass button', 'close button', 'three dots menu']) await click(description);
  await received('magnifier', 'x', 'dots');
});

test("a row's unnamed controls are listed by the row, and not by a number or a generated id", async () => {
  const row = (name, id) =>
    `<tr><td><input type="checkbox" id="297c454b-aa4e-4911-9ba1-e3e0b62b065${id}"><td>${name}<td>${button('Today', 'date')}
    <td>${drawn(BIN, `bin-${name}`)}<td>${drawn(DOTS, `menu-${name}`)}`;
  const { outline, click, tryClick, received } = await open(`<table>${row('owner', 1)}${row('region', 2)}</table>`);
  const { text } = await tryClick('trash icon in the region row');
  expect(text).toContain('button "" near "region"');
  expect(text).not.toContain('owner');
  expect(await outline()).toMatch(/checkbox near "region".*button "" near "region".*button "dots" near "region"/s);
  for (const description of ['button "" near "region"', 'menu button in the owner row']) await click(description);
  await received('bin-region', 'menu-owner');
});

test("a wide button under a label that is tied to nothing is that label's dropdown, and a command is not", async () => {
  const labelled = (label, control) =>
    `<div><div><label for="none">${label}</label></div><div><div>${control}</div></div></div>`;
  const wide = (text, what, align) => button(text, what, `style="width:400px;height:30px;text-align:${align}"`);
  const { outline, click, received } = await open(`${labelled('Tags', wide('', 'tags', 'left'))}
    ${labelled('Theme', wide('Dark', 'theme', 'left'))}${labelled('Photo', wide('Upload', 'upload', 'center'))}
    ${labelled('Danger', wide('Delete account', 'delete', 'left'))}
    <label><span>Policy</span><div role="button" style="height:30px" onclick="say('policy')"></div></label>`);
  expect(await outline()).toMatch(
    /dropdown "Tags".*dropdown "Theme" = "Dark".*button "Upload".*button "Delete account".*dropdown "Policy"/s,
  );
  for (const description of ['Tags dropdown', 'Theme', 'Policy dropdown']) await click(description);
  await received('tags', 'theme', 'policy');
});

test('a count is no label for a field, and a small dropdown is found by the text before it', async () => {
  const { outline, argus, received } = await open(`<p><span>54 Blocks</span> <input placeholder="Search blocks"></p>
    <div>Items per page ${button('10', 'open', 'style="width:36px;height:30px" onmouseup="sizes.hidden = false"')}</div>
    <div id="sizes" hidden onclick="say(event.target.textContent)"><div role="option">10</div><div role="option">25</div></div>`);
  expect(await outline()).toContain('text field "Search blocks"');
  await argus.must('select_into', { description: 'Items per page', value: '25' });
  await received('open', '25');
});

test("a control's second label is listed, and a dialog's button is new though a closed menu had its twin", async () => {
  const { outline, click } = await open(`<p><input type="checkbox" id="box"><label for="box">Remove</label></p>
    <p><label for="box">Cancel</label></p><button onclick="this.remove(); ask.hidden = false">Delete</button>
    <div id="ask" role="dialog" hidden><button>Delete</button></div>`);
  expect(await outline()).toMatch(/checkbox "Remove".*text "Cancel"/s);
  expect((await click('Delete')).text).toContain('+ button "Delete"');
});

test('a field in a table of labels is named by its first cell, in spite of a help link or a hint', async () => {
  const { outline } = await open(`<table>
    <tr><td>Maximum rate (<a href="#help">?</a>)<td><input name="new[MaxRate]">
    <tr><td>Function<td><select name="new[Function]"><option>None</select><div>No process is started.</div>
    <tr><td><button>Reset</button><td><input name="spare"></table>`);
  expect(await outline()).toMatch(/text field "Maximum rate" .*dropdown "Function".*text field "spare"/s);
});

test('a combo box whose role is on the box around its field is chosen in', async () => {
  const { argus, received } =
    await open(`<div role="combobox" aria-label="Payee" aria-expanded="false" style="display:flex">
    <input aria-label="Payee" style="flex:1" onclick="payees.hidden = false"></div>
    <div id="payees" role="listbox" hidden onclick="say(event.target.textContent)"><div role="option">Ada</div><div role="option">Ben</div></div>`);
  await argus.must('select_into', { description: 'dropdown "Payee"', value: 'Ben' });
  await received('Ben');
});

test('typing into a search field waits for its delayed results', async () => {
  const { argus } = await open(`<input type="search" oninput="clearTimeout(this.timer);
    this.timer = setTimeout(() => (results.textContent = 'No records'), 600)"><p id="results">Event 10</p>`);
  expect((await argus.must('type_into', { description: 'search box', text: 'Cat' })).text).toContain('"No records"');
});

test('a switch is named by the text beside it or by its second label, and not by the state that it draws', async () => {
  const toggle = (what) =>
    `<label class="switch"><input type="checkbox" onchange="say('${what}')"><span></span></label>`;
  const { outline, click, received } = await open(`<style>.switch span::before { content: 'No' }</style>
    <p>${toggle('pause')} <span>Pause</span></p><div><label>Keep logs</label><div>${toggle('logs')}</div></div>`);
  expect(await outline()).toMatch(/checkbox "Pause".*checkbox "Keep logs"/s);
  for (const description of ['Pause switch', 'Keep logs']) await click(description);
  await received('pause', 'logs');
});

test('a blank input button goes by its tooltip, and takes the click for the icon under it', async () => {
  const { outline, click, received } = await open(`<div style="position:relative;width:24px">
    <input type="submit" value="" title="Edit user" onclick="say('edit')" style="position:absolute;inset:0">
    <i class="material-icons" style="display:block;overflow:hidden">person</i></div>`);
  expect(await outline()).toContain('button "Edit user"');
  await click('image "person"');
  await received('edit');
});

test('a read-only field for a hidden select, and a field as narrow as its caret, are dropdowns', async () => {
  const list = (id) =>
    `<ul id="${id}" hidden onclick="say(event.target.textContent); hidden = true"><li>one</li><li>two</li></ul>`;
  const { outline, argus, received } =
    await open(`<div><div><input readonly onclick="sizes.hidden = false">${list('sizes')}
    <select id="size" hidden><option>one<option>two</select></div><label for="size">Size</label></div>
    <div style="position:relative;width:300px" onclick="keys.hidden = false"><div style="position:absolute;width:90px">Choose</div>
    <input aria-label="Keys" aria-autocomplete="list" style="width:2px;border:0;padding:0"></div>${list('keys')}`);
  expect(await outline()).toMatch(/dropdown "Size".*text field "Keys" = "" \[collapsed\]/s);
  await argus.must('select_into', { description: 'Size', value: 'two' });
  await argus.must('select_into', { description: 'Keys dropdown', value: 'one' });
  await received('two', 'one');
});

test("a card's line means that card, and a link is found under its item of a navigation", async () => {
  const item = (name) =>
    `<li><a href="#">${name}</a><ul><li>${link('Settings', name)}<li>${link(`${name} log`, 'log')}</ul>`;
  const card = (name) =>
    `<div style="border:1px solid;margin:9px" onclick="say('${name}')"><h3>${name}</h3><p>Manage them</p></div>`;
  const { outline, click, received } = await open(`<ul><li>Users${item('Server')}${item('Security')}</ul>
    <div>${card('Users')}${card('Groups')}</div>${STAY}`);
  expect(await outline()).toContain('card "Users"');
  for (const description of ['card "Users"', 'Settings under Security', 'Settings in the Server menu'])
    await click(description);
  await received('Users', 'Security', 'Server');
});

test('the field after a text is not the dropdown of that name', async () => {
  const { tryClick } = await open(`<div style="display:flex"><div>Actions</div>${icon('filter', 'filter')}
    <div><input placeholder="Search..."></div></div>`);
  await refused(tryClick, ['Actions dropdown']);
});

test.each([
  ['after', (input, label) => input + label],
  ['before', (input, label) => label + input],
  ['in a line with', (input, label) => `<p>${label}${input}</p>`],
])('radio buttons that share an id go by the label %s each', async (_, pair) => {
  const radio = (text) =>
    pair(
      `<input type="radio" name="duplex" id="duplex" onchange="say('${text}')">`,
      `<label for="duplex">${text}</label>`,
    );
  const { outline, click, received } = await open(radio('Not Installed') + radio('Installed') + radio('Optional'));
  expect((await outline()).match(/radio ".*"/g)).toEqual([
    'radio "Not Installed"',
    'radio "Installed"',
    'radio "Optional"',
  ]);
  for (const description of ['Installed radio', 'Optional', 'Not Installed radio']) await click(description);
  await received('Installed', 'Optional', 'Not Installed');
});

test('a number that has passed to another element is refused once', async () => {
  const { outline, click, tryClick, received } = await open(
    `${bare('a', 50, 'hidden')}${bare('b', 200)}${bare('c', 400)}<a href="#" onclick="a.hidden = false">Show</a>`,
  );
  expect(await outline()).toContain('button #2 [at (410, 110)]');
  await click('Show');
  expect((await tryClick('button #2 [at (410, 110)]')).text).toMatch(/^\[ambiguous\].*is now:\s+button #3\s/s);
  await click('button #3');
  await click('button #2');
  await received('c', 'b');
});

test('a number counts anew after an observation, and once its element is gone', async () => {
  const { outline, click, received } = await open(
    `${bare('a', 50, 'hidden')}${bare('b', 200, 'onmouseup="a.hidden = false"')}${bare('c', 400)}
    ${bare('d', 600)}<script>c.addEventListener('click', () => c.remove())</script>`,
  );
  await outline();
  await click('button #1');
  await outline();
  for (const description of ['button #3', 'button #3']) await click(description);
  await received('b', 'c', 'd');
});
