import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();

test('select_into works on dropdowns without roles, on suggestions, and on a library’s face for a select', async () => {
  const { argus, received } = await open(`<p>Spain</p>
    <div><span>Country</span><div onclick="menu.hidden = false">Choose</div>
      <div id="menu" hidden onclick="say(event.target.textContent); this.hidden = true"><div>France</div><div>Spain</div></div></div>
    <label>City <input oninput="found.innerHTML = '<li>Paris<li>Parma'"></label><ul id="found" onclick="say(event.target.textContent)"></ul>
    <input aria-label="Pet" list="pets" onchange="say(this.value)"><datalist id="pets"><option value="Cat"><option value="Dog"></datalist>
    <p><label for="s">State</label><select id="s" style="position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)"></select>
      <span role="combobox" aria-labelledby="shown" onclick="states.hidden = false"><span id="shown" role="textbox" aria-readonly="true">Ohio</span></span></p>
    <div id="states" hidden role="listbox"><div role="option" onclick="say('Utah')">Utah</div></div>`);
  for (const [description, value] of Object.entries({
    'Country dropdown': 'Spain',
    City: 'Parma',
    Pet: 'Dog',
    State: 'Utah',
  }))
    await argus.must('select_into', { description, value });
  await received('Spain', 'Parma', 'Dog', 'Utah');
});

test('a code goes into its boxes in one call, and no further', async () => {
  const { type, text, outline } = await open(`
    <div oninput="event.target.nextElementSibling?.focus()">${'<input maxlength="1">'.repeat(4)}<input aria-label="Memo"></div>
    <div style="position:relative"><input aria-label="Ticket" style="position:absolute;inset:0;width:100%;opacity:0"><div>_ _ _</div></div>`);
  expect((await type('first field', '1234')).text).toContain('holds exactly that');
  expect((await type('Ticket', '987')).text).toContain('holds exactly that');
  expect(await text('type_into', { description: 'first field', text: '56789' })).toMatch(/^\[interrupted\]/);
  expect(await outline()).toContain('"Memo" = ""');
});

test('a line break reaches an editor as a key that does not send', async () => {
  const { type, received } = await open(
    `<div contenteditable aria-label="Chat" onkeydown="event.key === 'Enter' && say(event.shiftKey ? 'break' : 'sent')"></div>`,
  );
  expect((await type('Chat', 'a\nb')).text).toContain('holds exactly that');
  await received('break');
});

test('an animation inside a shadow root is waited for', async () => {
  const { click } = await open(`<button onclick="leave()">Close</button><div id="host">Panel</div><script>
    const root = host.attachShadow({ mode: 'open' });
    root.innerHTML = '<div><slot></slot></div>';
    const leave = () => root.firstChild.animate({ opacity: [1, 0.5] }, 400).finished.then(() => host.remove());
  </script>`);
  expect((await click('Close')).text).toContain('- text "Panel"');
});

test('a document without any element is read as empty', async () => {
  const { click, outline } = await open('<button onclick="document.documentElement.remove()">Wipe</button>');
  await click('Wipe');
  expect(await outline()).not.toContain('Wipe');
});

test('credentials are hidden in logs, nested URLs, field lists and GraphQL', async () => {
  const { click, text } = await open(`<button onclick="call()">Call</button><script>function call() {
    console.error('Sent Bearer LEAK1abcdefgh', { token: 'LEAK2', user: 'ada' });
    const body = { pw: 'LEAK3', fields: [{ name: 'password', value: 'LEAK4' }], query: '{ login(password: "LEAK5") }' };
    fetch('/api;jsessionid=LEAK6?next=%2Fa%3Ftoken%3DLEAK7', { method: 'POST', body: JSON.stringify(body) });
  }</script>`);
  const all = [
    (await click('Call')).text,
    await text('get_errors'),
    await text('network_request', { url_substring: 'api' }),
  ].join();
  expect(all).toMatch(/user: ada.*login\(password/s);
  expect(all).not.toContain('LEAK');
});
