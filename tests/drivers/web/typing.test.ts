import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer([], (home) => ({ ARGUS_FILE_ROOTS: JSON.stringify([join(home, 'approved')]) }));

test('typing replaces the old text, goes through masks key by key, and says what the field then holds', async () => {
  const { type, text, outline } =
    await open(`<input aria-label="Name" value="Old"><input aria-label="Code" maxlength="4">
    <input aria-label="Phone" onkeydown="if (event.key.length === 1) { this.value += (this.value.length === 3 ? '-' : '') + event.key; return false }">
    <input aria-label="Digits" onkeydown="return /\\d/.test(event.key)"><input aria-label="Mail" type="email"><input aria-label="Day" type="date">
    <input aria-label="Level" type="range">`);
  expect((await type('Name', 'Zoë 🌱')).text).toContain('holds exactly that');
  expect((await type('Code', 'abcdef')).text).toContain('it holds "abcd", which is not what was typed');
  expect((await type('Phone', '5551234')).text).toContain('it holds "555-1234"');
  expect(await text('type_into', { description: 'Digits', text: 'abc' })).toMatch(/^\[not_actionable\].*did not take/);
  expect((await type('Mail', 'nope')).text).toContain('The browser objects');
  expect(await text('type_into', { description: 'Day', text: '9 March' })).toMatch(/^\[invalid_argument\].*YYYY-MM-DD/);
  await type('Level', '80');
  await type('Name', '');
  expect(await outline()).toMatch(/"Name" = "".*"Level" = "80"/s);
});

test('line breaks and tabs stay in a text area, and a final break submits a field', async () => {
  const { type, received, click } =
    await open(`<form onsubmit="say('sent ' + q.value); return false"><input id="q" aria-label="Search"></form>
    <textarea id="t" aria-label="Chat" onkeydown="event.key === 'Enter' && say('enter')"></textarea><button onclick="say(t.value)">Read</button>
    <div contenteditable aria-label="Post"><p>Old</p><p>draft</p></div>`);
  await type('Search', 'cats\n');
  await type('Chat', 'one\n\ttwo');
  await click('Read');
  expect((await type('Post', `first\nsecond ${'x'.repeat(5000)}`)).text).toContain('holds exactly that');
  await received('sent cats', 'one\n\ttwo');
});

test('keys never follow the focus into another field, but do follow a field that is redrawn', async () => {
  const { text, type, outline } =
    await open(`<input aria-label="PIN" type="password" oninput="this.value.length === 4 && memo.focus()"><input id="memo" aria-label="Memo">
    <div id="box"></div><script>(function draw(value) {
      box.innerHTML = '<input placeholder="Title">';
      const field = box.firstChild;
      field.oninput = () => draw(field.value);
      if (value) { field.focus(); field.value = value; }
    })('')</script>`);
  expect(await text('type_into', { description: 'PIN', text: '1234wxyz' })).toMatch(
    /^\[interrupted\].*typed 4 characters/s,
  );
  expect(await outline()).toContain('"Memo" = ""');
  expect((await type('Title', 'hello')).text).toContain('holds exactly that');
});

test('a paste reaches the paste handler, and keys reach the element named', async () => {
  const { argus, received, text } = await open(`<input aria-label="Plain" value="old" oninput="say(this.value)">
    <input aria-label="Smart" onpaste="say('got ' + event.clipboardData.getData('text')); return false" onkeydown="event.ctrlKey && event.key === 'k' && say('chord')">`);
  await argus.must('paste_into', { description: 'Plain', text: 'new' });
  await argus.must('paste_into', { description: 'Smart', text: 'rich' });
  await argus.must('press_key', { key: 'Backspace', description: 'Plain' });
  await argus.must('press_key', { key: 'ctrl+k', description: 'Smart' });
  expect(await text('press_key', { key: 'Control+Banana' })).toMatch(/^\[invalid_argument\]/);
  await received('new', 'got rich', 'ne', 'chord');
});

const ARIA_SELECT = `<span id="l">Fruit</span><div id="c" role="combobox" tabindex="0" aria-labelledby="l" aria-expanded="false" onclick="show()">Apple</div>
  <input aria-label="Town" role="combobox" aria-expanded="false" oninput="towns.innerHTML = this.value ? '<div role=option onclick=say(this.textContent)>Oslo</div>' : ''"><div id="towns"></div>
  <script>function show() {
    c.ariaExpanded = true;
    document.body.insertAdjacentHTML('beforeend', '<ul id="u" role="listbox">' + ['Pear juice', 'Pear'].map((name) => '<li role="option">' + name).join('') + '</ul>');
    const close = () => { u.remove(); c.ariaExpanded = false; };
    u.onclick = ({ target }) => { say(c.textContent = target.textContent); close(); };
    onkeydown = ({ key }) => { if (key === 'Escape') close(); };
  }</script>`;

test('ARIA selects are opened and clicked, and closed again if the option is not there', async () => {
  const { argus, text, received, outline } = await open(ARIA_SELECT);
  expect(await text('select_into', { description: 'Fruit', value: 'Plum' })).toMatch(
    /^\[no_match\].*"Pear juice", "Pear"/,
  );
  expect(await outline()).toContain('dropdown "Fruit" = "Apple" [collapsed');
  await argus.must('select_into', { description: 'Fruit dropdown', value: 'pear' });
  await argus.must('select_into', { description: 'Town', value: 'Oslo' });
  await received('Pear', 'Oslo');
});

const FORM = `<form onsubmit="say(new URLSearchParams(new FormData(this))); return false">
  <label>Email <input name="mail" required></label><label>Age <input name="age" type="number"></label>
  <label>Plan <select name="plan"><option>Free</option><option>Team</option></select></label>
  <fieldset><legend>Size</legend><label><input type="radio" name="size" value="s"> Small</label><label><input type="radio" name="size" value="l"> Large</label></fieldset>
  <label><input type="checkbox" name="terms"> Terms</label><label><input type="checkbox" name="news" checked> News</label>
  <button type="button" onclick="say('cancel')">Cancel</button><button>Join</button></form>`;

test('test_form fills every kind of field and submits, and never sends half a form', async () => {
  const { text, received } = await open(FORM);
  expect(await text('test_form', { form_fields: { Age: 30 } })).toContain('objects to text field "Email"');
  expect(await text('test_form', { form_fields: { Email: 'a@b.c', Colour: 'red' } })).toMatch(/^\[no_match\]/);
  const form_fields = { Email: 'a@b.c', Plan: 'Team', Size: 'Large', Terms: true, News: 'false' };
  expect(await text('test_form', { form_fields })).toContain('Filled 5 fields and clicked button "Join"');
  await received('mail=a%40b.c&age=30&plan=Team&size=l&terms=on');
});

test('files are uploaded and dropped, but only from approved folders, by their real paths', async () => {
  const { argus, home, text, received } =
    await open(`<script>const tell = async ([file]) => say(file.name + ' ' + file.type + ' ' + await file.text())</script>
    <label>Photo <input type="file" onchange="tell(this.files)"></label><input id="f" type="file" hidden onchange="tell(this.files)"><button onclick="f.click()">Attach</button>
    <div ondragover="return false" ondrop="tell(event.dataTransfer.files); return false"><p>Drop here</p></div><p>Plain</p>`);
  for (const folder of ['approved', 'approved-not']) mkdirSync(join(home, folder));
  const [good, secret, link] = ['approved/a.txt', 'approved-not/key.txt', 'approved/link.txt'].map((path) =>
    join(home, path),
  );
  writeFileSync(good, 'hi');
  writeFileSync(secret, 'top secret');
  symlinkSync(secret, link);
  for (const path of [secret, link, `${home}/approved/../approved-not/key.txt`]) {
    expect(await text('upload_file', { description: 'Photo', paths: [path] })).toMatch(/^\[permission_denied\]/);
    expect(await text('drop_file', { description: 'Drop here', path })).toMatch(/^\[permission_denied\]/);
    expect(await text('navigate', { url: `file://${path}` })).toMatch(/^\[permission_denied\]/);
  }
  expect(await text('drop_file', { description: 'Plain', path: good })).toMatch(/^\[not_actionable\]/);
  for (const description of ['Photo', 'Attach']) await argus.must('upload_file', { description, paths: [good] });
  await argus.must('drop_file', { description: 'Drop here', path: good });
  await received(...Array(3).fill('a.txt text/plain hi'));

  writeFileSync(
    join(home, 'approved/index.html'),
    '<iframe src="link.txt"></iframe><a href="../approved-not/key.txt">Key</a>',
  );
  const opened = await text('navigate', { url: `file://${home}/approved/index.html` });
  expect(opened).toContain('link "Key"');
  expect(opened + (await text('click_what', { description: 'Key' }))).not.toContain('top secret');
});

test('a text area that rejects a text with a final line break has not sent it', async () => {
  const { argus } = await open('<textarea aria-label="Notes" onbeforeinput="return false"></textarea>');
  expect((await argus.call('type_into', { description: 'Notes', text: 'abc\n' })).code).toBe('not_actionable');
});

test('keys take the names of cliclick and of Playwright, and arrive as from a keyboard', async () => {
  const { argus, received } = await open(`<input aria-label="Name" autofocus
    onkeydown="if (!/^(Shift|Control)$/.test(event.key)) say((event.ctrlKey ? '^' : '') + event.key); return false">`);
  for (const key of ['Ctrl+S', 'shift-a', 'Shift+Digit1', 'Delete', 'backspace', 'fwd-delete', 'page-down'])
    await argus.must('press_key', { key, description: 'Name' });
  await received('^s', 'A', '!', 'Delete', 'Backspace', 'Delete', 'PageDown');
});

test("a replay's click_at holds the button for hold_ms", async () => {
  const { claim } = await open(`<div style="position:fixed;inset:0" onmousedown="since = event.timeStamp"
    onmouseup="this.textContent = event.timeStamp - since >= 250 ? 'Long press' : 'Tap'">Pad</div>`);
  const steps = [{ click_at: { x: 20, y: 20, hold_ms: 300 } }];
  expect((await claim({ expect: 'present', target_text: 'Long press', replay: true, steps })).data.verdict).toBe(
    'verified',
  );
});
