import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
const button = (label, what) => `<button onclick="say('${what}')">${label}</button>`;
const field = (what, style = '') => `<input style="${style}" oninput="say('${what}')">`;
const box = (what) => `<input type="checkbox" onchange="say('${what}')">`;

test('a card, row or section without a role is known by its text, and never stands for the next one', async () => {
  const card = (name, price) =>
    `<div><div><h3>${name}</h3><p>Lovely</p><p>${price}</p></div>${price === 'Gone' ? '' : button('Buy', name)}</div>`;
  const row = (name, tools) =>
    `<div style="display:flex;align-items:center"><div><p>${name}</p><p>Admin</p><p>Active</p></div>${tools}</div>`;
  const { click, tryClick, type, received, outline } = await open(`
    <div style="display:flex;gap:20px">${card('Mug', '$5')}${card('Hat', 'Gone')}${card('Lamp', '$7')}</div>
    <div>${row('Ann', button('Edit', 'Ann'))}${row('Bob', '')}${row('Cy', button('Edit', 'Cy'))}</div>
    <div><div><h3>Basic</h3><p>Current plan</p></div><div><b>Pro</b><p>Lots</p>${button('Upgrade', 'Pro')}</div></div>
    <h2>Billing</h2><label>Zip ${field('billing')}</label><h2>Shipping</h2><label>Zip ${field('shipping')}</label>`);
  expect(await outline()).toContain('button "Buy" near "Lamp"');
  for (const description of ['Buy in the Lamp card', 'Buy near $5', 'Edit in the row for Cy']) await click(description);
  await type('Zip under Shipping', '1');
  for (const description of ['Buy in the Hat card', 'Buy near Hat', 'Edit in the Bob row', 'Upgrade in Basic'])
    expect((await tryClick(description)).code, description).toBe('no_match');
  await received('Lamp', 'Mug', 'Cy', 'shipping');
});

test('fields are named by floating, loose, lower, leading and right-to-left labels, and by their column', async () => {
  const { type, click, received } = await open(`<style>body > * { margin: 40px 0 }</style>
    <div style="position:relative">${field('float', 'height:50px')}<span style="position:absolute;left:9px;top:16px">City</span></div>
    <div><label>Notes</label><p>Tell us anything</p>${field('notes')}</div>
    <div><div>Price</div><div><span>$</span>${field('price')}</div></div>
    <div><div>${field('first', 'display:block')}First</div><div>${field('last', 'display:block')}Last</div></div>
    <table><tr><th>Item<th>Qty<tr><td>Pen<td>${field('pen')}<tr><td>Ink<td>${field('ink')}</table>
    <div>Red ${box('red')} Blue ${box('blue')}</div>
    <div dir="rtl">שם ${field('name')} עיר ${field('town')}<p>${button('Go', 'right')}${button('Go', 'left')}</div>`);
  for (const name of ['City', 'Notes', 'Price', 'First', 'Qty near Ink', 'עיר']) await type(name, 'x');
  await click('Blue checkbox');
  await click('first Go');
  await received('float', 'notes', 'price', 'first', 'ink', 'town', 'blue', 'right');
});

test('a click avoids a part that listens for itself, and goes through a face or a stretched link', async () => {
  const { click, received } = await open(`
    <div role="button" aria-label="Mail" onclick="say('open')" style="width:300px;text-align:center">
      <span onclick="event.stopPropagation(); say('deleted')" style="padding:0 30px">🗑</span></div>
    <div style="position:relative"><h3>Story</h3><a href="#" onclick="say('story')" style="position:absolute;inset:0"></a></div>
    <p><input type="checkbox" aria-label="Faced" onchange="say('faced')" style="position:absolute;opacity:0;z-index:-1"><span
      style="display:inline-block;width:30px;height:30px" onclick="this.previousSibling.click()"></span></p>
    <input type="checkbox" id="b" onchange="say('bold')" style="position:absolute;clip:rect(0,0,0,0)"><label for="b">Bold</label>
    ${button('<span class="material-icons">delete</span> Remove', 'remove')}${button('💾 Save', 'save')}${button('Save as', 'as')}
    ${button('<svg width="9" height="9" data-testid="ShareIcon"></svg>', 'share')}
    <input type="checkbox" aria-label="Stuck" onclick="return false">`);
  for (const name of ['Mail', 'Story', 'Faced', 'Bold', 'Remove', 'Save', 'share icon']) await click(name);
  expect((await click('Stuck')).text).toContain('It is still unchecked.');
  await received('open', 'story', 'faced', 'bold', 'remove', 'save', 'share');
});

test('a phone reaches all of a page that is wider than its screen', async () => {
  const { argus, click, received } = await open(`<meta name="viewport" content="width=device-width,initial-scale=1">
    <div style="width:900px;height:2000px;text-align:right">${button('Wide', 'wide')}</div>${button('Low', 'low')}
    <div style="position:fixed;bottom:0;right:0">${button('Add', 'add')}</div>`);
  await argus.must('emulate_device', { device: 'iPhone 13' });
  for (const name of ['Wide', 'Low', 'Add']) await click(name);
  await received('wide', 'low', 'add');
});

test('what styles make invisible is not seen, nor what a backdrop under the top bar dims', async () => {
  const ways = ['opacity:.001', 'filter:opacity(0)', 'clip-path:inset(0 100% 0 0)', 'contain:paint;height:0'];
  ways.push('color:rgba(255,255,255,0)', 'backface-visibility:hidden;transform:rotateY(180deg)');
  const { outline, click } = await open(`<button onclick="backdrop.hidden = false">Cart</button>
    ${ways.map((way) => `<p style="${way}">Unseen</p>`).join('')}<p style="backface-visibility:hidden">Front</p>
    <div id="backdrop" hidden style="position:fixed;inset:56px 0 0;background:#0008"></div>`);
  expect(await outline()).toContain('Front');
  expect(await outline()).not.toContain('Unseen');
  await click('Cart');
  expect(await outline()).toContain('button "Cart"');
  expect(await outline()).not.toContain('Front');
});

test('a field is named by the label in its own row, whatever stands between, and never by the row above', async () => {
  const row = (label, between) =>
    `<div style="display:flex;height:30px;align-items:center"><div style="width:400px">${label} ${between}</div>${field(label, 'height:24px')}</div>`;
  const help = '<span style="display:inline-block;width:12px;height:12px;cursor:pointer"></span>';
  const { type, outline, received } = await open(
    row('City', help) +
      row('State', help) +
      row('Zip', button('Look up', 'lookup')) +
      row('Country', help) +
      `<div style="display:flex;align-items:center"><div>Phone</div><table><tr><td>${field('Phone')}<td>${button('+', 'add')}</table></div>`,
  );
  for (const label of ['City', 'State', 'Country', 'Phone']) await type(label, 'x');
  expect((await outline()).match(/text field "State"/g)).toHaveLength(1);
  await received('City', 'State', 'Country', 'Phone');
});

test('a closed list that shows its one chosen option is a dropdown', async () => {
  const { argus, outline, received } = await open(`<p>Purge: <span role="listbox" aria-haspopup="true" tabindex="0"
    onclick="list.hidden = false"><span role="option" aria-selected="true">Weekly</span></span></p>
    <div id="list" role="listbox" hidden><div role="option">Weekly</div><div role="option" onclick="say('never')">Never</div></div>`);
  expect(await outline()).toContain('dropdown "Purge:" = "Weekly"');
  await argus.must('select_into', { description: 'Purge', value: 'Never' });
  await received('never');
});

test('a copy of a hidden form has the labels that it shows', async () => {
  const form = `<p><label for="s">Show status</label></p><p><input type="checkbox" id="s" onchange="say('copy')"></p>`;
  const { click, received } = await open(`<div hidden>${form}</div>${form}`);
  await click('Show status checkbox');
  await received('copy');
});

test('a labelled button with a list beside it is a dropdown', async () => {
  const { argus, outline, received } = await open(`<label for="theme">Theme</label>
    <div><button id="theme" onclick="list.hidden = false">Blue</button><ul id="list" hidden><li>Blue<li onclick="say('dark')">Dark</ul></div>`);
  expect(await outline()).toContain('dropdown "Theme" = "Blue"');
  await argus.must('select_into', { description: 'Theme', value: 'Dark' });
  await received('dark');
});
