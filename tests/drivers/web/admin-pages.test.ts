// Kinds of page that database consoles and flow editors are made of.
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();

test('a text area for a secret is not read, and takes several lines', async () => {
  const { argus, started, type, click, outline, received } = await open(`
    <label>Private key <textarea id="key">LEAK-stored</textarea></label><textarea name="apiKey">LEAK-named</textarea>
    <label>Notes <textarea>plain</textarea></label>
    <button onclick="say(key.value); echo.textContent = key.value.split('\\n')[1]">Save</button><p id="echo"></p>`);
  const key = 'LEAK-first-line\nLEAK-second-line\n';
  const answers = [started, await type('Private key text area', key), await click('Save')];
  await received(key);
  expect(await outline()).toContain('text area "Notes" = "plain"');
  answers.push(await argus.call('test_form', { form_fields: { 'Private key': 'LEAK-form' } }));
  expect(answers[2].text).toContain('+ text "[secret]"');
  expect(answers[3].text).toContain('no way to submit them was found');
  expect(JSON.stringify(answers)).not.toContain('LEAK');
});

test('a row’s header names its fields, and a form’s value picks between a list and a text field', async () => {
  const { argus, outline, received } = await open(`<table><tr><th>City<td><select><option><option>NULL</select>
    <td><input name="f[1]" id="city"></table><button onclick="say(city.value)">Save</button>`);
  expect(await outline()).toContain('text field "City"');
  const fill = (City) => argus.call('test_form', { form_fields: { City }, submit: 'Save' });
  expect((await fill('NULL')).code).toBe('ambiguous');
  await fill('Berlin');
  await received('Berlin');
});

test('a drawing’s label is clicked through to its shape, but not through a cover', async () => {
  const node = (name, y) => `<g transform="translate(0 ${y})"><rect width="120" height="30" onclick="say('${name}')"/>
    <g pointer-events="none"><text x="10" y="20">${name}</text></g></g>`;
  const { click, tryClick, received } = await open(
    `<svg><g>${node('Tick', 0)}${node('Tock', 50)}<rect y="45" width="200" height="40" onclick="say('cover')"/></g></svg>`,
  );
  expect((await tryClick('Tock')).code).toBe('not_actionable');
  await click('Tick');
  await received('Tick');
});

test('a code editor takes text through its hidden field', async () => {
  const { type, outline, received } = await open(`<div style="position:relative;width:300px;height:80px">
      <textarea id="sink" aria-label="Code" style="position:absolute;width:1px;height:1px;padding:0;border:0;opacity:0">scrap</textarea>
      <pre id="lines" style="cursor:text;position:relative;height:100%;margin:0">old</pre></div>
    <div style="height:40px"><textarea aria-label="Clipboard" style="position:absolute;opacity:0"></textarea></div>
    <script>
      let isAllSelected = false;
      sink.onkeydown = (event) => { isAllSelected = event.key === 'a' && (event.ctrlKey || event.metaKey) };
      sink.onpaste = (event) => {
        event.preventDefault();
        lines.textContent = (isAllSelected ? '' : lines.textContent) + event.clipboardData.getData('text/plain');
        say(lines.textContent);
      };
    </script>`);
  expect(await outline()).not.toMatch(/scrap|Clipboard/);
  expect((await type('Code', 'if (a) {\n  b();\n}')).text).toContain('not read back');
  await received('if (a) {\n  b();\n}');
});

test('an icon answers to its purpose, unless a control bears that word', async () => {
  const { click, received } = await open(`<button onclick="say('bars')"><i class="fa fa-bars"></i></button>
    <button onclick="say('cog')"><i class="fa fa-cog"></i></button><button onclick="say('item')">Settings ctrl-,</button>`);
  await click('menu');
  await click('Settings');
  await received('bars', 'item');
});

test('the outline gives a button’s tooltip, a disabled look, and the end of a long address', async () => {
  const filler = 'x'.repeat(90);
  const { started, click } = await open(`<input type="button" name="add[0]" value="+" title="Add next">
    <a href="#" class="disabled">Deploy</a><a href="/?db=${filler}&edit=7">Edit</a><a href="/?a=${filler}&token=${filler}LEAK">Share</a>`);
  expect(started.text).toContain('button "Add next"');
  expect(started.text).toContain('link "Deploy" [looks disabled]');
  expect(started.text).toContain('&edit=7"]');
  expect(started.text).not.toContain('LEAK');
  expect((await click('Deploy')).text).toContain('looked disabled');
});

test('a dialog that waits for its image is in the answer', async () => {
  const { click } = await open({
    '/': `<button onclick="logo.addEventListener('load', () => { box.hidden = false }); logo.src = '/logo'">Sign in</button>
      <div id="box" hidden><img id="logo"><button>Continue</button></div>`,
    '/logo': (response) =>
      setTimeout(() => {
        response.writeHead(200, { 'content-type': 'image/svg+xml' });
        response.end('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
      }, 600),
  });
  expect((await click('Sign in')).text).toContain('+ button "Continue"');
});

test('an overlay on one pane puts its controls out of reach, and no lookalike stands in for them', async () => {
  const { outline, tryClick, click, received } = await open(`<div style="position:relative;width:300px;height:200px">
      <p>Palette</p><button onclick="say('save')">Save</button><button>Help</button>
      <button style="position:relative;z-index:1">Raised</button>
      <div style="height:60px;overflow:auto"><p style="height:900px"></p><button>Far down</button></div>
      <div id="overlay" style="position:absolute;inset:0;background:#0003"></div></div>
    <button onclick="say('draft')">Save draft</button><button onclick="say('help'); overlay.remove()">Help</button>`);
  const underOverlay = await outline();
  expect(underOverlay).toMatch(/text "Palette".*button "Raised".*under an overlay are not listed/s);
  expect(underOverlay).not.toMatch(/"Save"|Far down/);
  expect((await tryClick('Save')).text).toContain('The button "Save" is covered by an overlay');
  await click('Help');
  await click('Save');
  await received('help', 'save');
});

test('a caption beside one dropdown does not also name the one on the next line', async () => {
  const { argus, received } =
    await open(`<div><span>Repeat</span> <select onchange="say(value)"><option>none<option>hours</select></div>
    <div>every <input> <select onchange="say('unit')"><option>seconds<option>hours</select></div>`);
  await argus.must('select_into', { description: 'Repeat', value: 'hours' });
  await received('hours');
});

test('what an editor for a secret draws is not read', async () => {
  const editor = (label, text) => `<p>${label}</p><div style="position:relative;width:300px;height:90px">
    <textarea style="position:absolute;width:1px;height:1px;padding:0;border:0;opacity:0"></textarea>
    <pre style="cursor:text;position:relative;height:100%;margin:0"><div>${text}</div><div>${text} too</div></pre></div>`;
  const { argus, started, claim } = await open(
    `${editor('Private key', 'LEAK')}${editor('Script', 'plain')}<div contenteditable aria-label="API key">LEAK</div>`,
  );
  expect(started.text).toMatch(/password field "Private key".*text "plain too".*password field "API key"/s);
  expect((await claim({ expect: 'absent', target_text: 'LEAK', anchor_text: 'Script' })).data).toMatchObject({
    verdict: 'inconclusive',
    receipt: { reason: expect.stringContaining('shows a text that is never read') },
  });
  await argus.must('wait_for_text', { text: 'plain too' });
  expect((await argus.call('wait_for_text', { text: 'LEAK', timeout_s: 0.2 })).code).toBe('timeout');
  expect(started.text).not.toContain('LEAK');
});

test('a word in a help text loses to a checkbox, and a field shares the label of the checkbox before it', async () => {
  const row = (id, box) =>
    `<div style="display:flex"><div style="width:200px">${box ? `<input type=checkbox id=b onclick="say('box')"><label for=b>` : `<label for=${id}>`}Download:</label></div><div><input type=number id=${id} oninput="say(id)"></div></div>`;
  const { click, type, received, tryClick } =
    await open(`<label><input type=checkbox onclick="say('right')"> Check-In<sub>[D]</sub></label>
    <h3>Limits</h3>${row('first', true)}<h3>At night</h3>${row('second')}
    <ul><li onclick="say('help')">The <b>Check-in</b> privilege allows remote users to push their changes to this place.</ul>`);
  await click('Check-In');
  await type('first Download field', '5');
  await type('second Download field', '6');
  await click('Download checkbox');
  await received('right', 'first', 'second', 'box');
  expect((await tryClick('Download field')).code).toBe('ambiguous');
});

test('a tab is clicked through the link that is its label, and "and" stands for "&"', async () => {
  const { click, received } =
    await open(`<ul role=tablist><li role=tab style="width:80px"><a href="#a" role=presentation style="display:block" onclick="say('tab')">Speed</a></ul>
    <button onclick="say('saved')">Save &amp; Close</button><ul role=menu><li role=menuitem onclick="say('item')">Resume</ul>`);
  for (const description of ['Speed tab', 'Save and Close', 'Resume in the context menu']) await click(description);
  await received('tab', 'saved', 'item');
});
