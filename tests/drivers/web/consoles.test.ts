// Kinds of page that the consoles of servers and clusters are made of.
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
const PADDED = '<style>td span, mark { display: inline-block; padding: 2px 4px }</style>';

test('a highlighted match does not split its word, and a badge stays a word of its own', async () => {
  const { click, claim, outline, received } = await open(`${PADDED}<h1>Users</h1><table>
    <tr><td><a href="#a" onclick="say('alice')"><span class="filter-highlight">ali</span>ce</a>
    <tr><td>Nat<mark>ali</mark>e<tr><td>Inbox<span class="badge">3</span></table>`);
  expect(await outline()).toMatch(/link "alice".*"Natalie".*"Inbox"\n.*"3"/s);
  await click('alice');
  await received('alice');
  const { data } = await claim({ expect: 'absent', target_text: 'Natalie', anchor_text: 'Users' });
  expect(data.verdict).toBe('not_reproduced');
});

test('a word that only the layout splits is not proved to be missing', async () => {
  const { claim } = await open(`${PADDED}<h1>Users</h1><table><tr><td><span class="x">ali</span>ce</table>`);
  const verdictOn = async (target_text) => (await claim({ expect: 'absent', target_text, anchor_text: 'Users' })).data;
  expect(await verdictOn('alice')).toMatchObject({
    verdict: 'inconclusive',
    receipt: { reason: expect.stringContaining('a gap inside a word') },
  });
  expect((await verdictOn('bob')).verdict).toBe('verified');
});

const pair = (row) =>
  `<tr><td><input name="arguments_${row}_mfkey" oninput="say(name)"><td> = <td><input name="arguments_${row}_mfvalue" oninput="say(name)">`;

test('the value of a pair is not its key', async () => {
  const { type, received } = await open(
    `<table><tr><th><label>Arguments:</label><td><table>${pair(1)}${pair(2)}</table></table>`,
  );
  for (const description of ['first argument value field', 'second argument key field', 'second argument value'])
    await type(description, '5');
  await received('arguments_1_mfvalue', 'arguments_2_mfkey', 'arguments_2_mfvalue');
});

test('a new password is the one that the next field confirms', async () => {
  const { type, received } = await open(
    `<p><input type=password name=password oninput="say(name)"><p><input type=password name=password_confirm> (confirm)`,
  );
  await type('new password field', 'x');
  await received('password');
});

// As AG Grid draws it: pinned columns are rows of their own, and rows and cells stay in the markup where they were first put.
const RUNS = { tuned: 3, 'wide-net': 2, baseline: 4 };
const gridRows = (left, width, cells) =>
  `<div role=rowgroup style="position:absolute;left:${left}px;width:${width}px;height:130px">${Object.entries(RUNS)
    .map(
      ([name, index]) =>
        `<div role=row aria-rowindex=${index} aria-label="Press SPACE to select this row." style="position:absolute;display:flex;width:100%;height:30px;top:${index * 30 - 30}px">${cells(name)}</div>`,
    )
    .join('')}</div>`;
const GRID = `<div role=grid style="position:relative;height:140px">
  <div role=row aria-rowindex=1 style="position:absolute"><div role=columnheader><span style="cursor:pointer" onclick="say('sort')">Run Name</span></div></div>
  ${gridRows(
    0,
    200,
    (name) => `<div role=gridcell aria-colindex=2 style="order:2"><a href="#${name}">${name}</a></div>
      <div role=gridcell aria-colindex=1><input type=checkbox aria-label="Press Space to toggle row selection" onclick="say('select ${name}')">
      <input type=checkbox aria-label="Pin run" onclick="say('pin ${name}')"></div>`,
  )}
  ${gridRows(200, 400, (name) => `<div role=gridcell aria-colindex=3><button onclick="say('edit ${name}')">Edit</button></div>`)}</div>`;

test('a grid with pinned columns has one row for each record, in the order that shows', async () => {
  const { click, outline, received } = await open(GRID);
  const names = (await outline()).match(/(?:checkbox "Press|link|button)[^\n]*/g).map((line) => line.split(' [')[0]);
  expect(names).toEqual(
    ['wide-net', 'tuned', 'baseline'].flatMap((name) => [
      `checkbox "Press Space to toggle row selection" near "${name}"`,
      `link "${name}"`,
      `button "Edit" near "${name}"`,
    ]),
  );
  for (const description of [
    'Edit in the tuned row',
    'checkbox for baseline',
    'select the wide-net row checkbox',
    'pin icon for tuned',
  ])
    await click(description);
  await received('edit tuned', 'select baseline', 'select wide-net', 'pin tuned');
});

test('the first record is not the first label that mentions one', async () => {
  const { tryClick, events } = await open(GRID);
  expect((await tryClick('first run in the table')).code).toBe('no_match');
  expect(events).toEqual([]);
});

const icon = (label, drawing) =>
  `<button aria-label="${label}" onclick="say('${label}')"><svg width=16 height=16 viewBox="0 0 16 16">${drawing}</svg></button>`;
const DOTS = [2, 8, 14].map((y) => `<circle cx=8 cy=${y} r=1.7 />`).join('');

const toolbars = (first) => `<div>${first}<button>Share</button></div>
  <div style="margin-top:20px">${icon('More options', DOTS)}<button>New run</button></div>`;

test('an icon with a label is also found by its drawing', async () => {
  const { click, received } = await open(toolbars(icon('Open header menu', DOTS)));
  await click('three dots menu next to Share');
  await received('Open header menu');
});

test('an icon on another line is not next to a button that has one beside it', async () => {
  const { tryClick, events } = await open(toolbars(icon('Edit', '')));
  expect((await tryClick('three dots next to Share')).code).toBe('no_match');
  expect(events).toEqual([]);
});

test('a search field with an example, a banner’s cross and a radio button’s value have their usual names', async () => {
  const radio = (value) =>
    `<label><input type=radio name=view-mode value=${value} onclick="say(value)"><svg width=9 height=9></svg></label>`;
  const { click, type, received } = await open(`<h1>Runs</h1>
    <div role=alert class=alert><b>About telemetry</b>${icon('Close alert', '')}</div><p>${radio('TABLE')}${radio('CHART')}
    <p><input type=search placeholder="rmse < 1" oninput="say(value)"><button onclick="say('cleared')">×</button><p><input aria-label="Note">`);
  await click('close the telemetry banner');
  await click('chart view button');
  await type('search runs box', 'x');
  await click('clear search button');
  await received('Close alert', 'CHART', 'x', 'cleared');
});

test('the switch for a label is not the one beside it', async () => {
  const row = (
    label,
    name,
  ) => `<p><label for=${name}>${label}</label> <input type=checkbox id=${name} onclick="say(id)">
    <input type=checkbox name=no${name} onclick="say(name)">`;
  const { click, tryClick, events } = await open(row('config /&#8203; general', 'general') + row('Send news', 'news'));
  for (const description of ['toggle for config/general', 'checkbox for news']) await click(description);
  await tryClick('grant toggle for config/general');
  expect(events.slice(0, 2)).toEqual(['general', 'news']);
  expect(events).not.toContain('nogeneral');
});

test('a form’s only submit button, a date field, a cross and a link with a tooltip have their usual names', async () => {
  const row = (name) => `<tr><td><a href="#${name}" title="Edit role ${name}" onclick="say('${name}')">${name}</a>
    <td><a href="#x" title="Remove role ${name}" onclick="say('x ${name}')"><i class=icon-cancel style="padding:8px"></i></a>`;
  const { click, type, received } = await open(`<table>${row('Operators')}${row('Night Operators')}</table>
    <form onsubmit="say(end.value); return false"><label>End * <input type=datetime-local id=end></label><input type=submit value=Add></form>`);
  await click('Operators role');
  await click('X next to Night Operators');
  expect((await type('end date', '2027-01-09T08:00:00')).text).toContain('it holds exactly that');
  await click('submit button');
  await received('Operators', 'x Night Operators', '2027-01-09T08:00');
});

test('a record is not the title over it, and a logo, a user menu and a toast’s cross have their usual names', async () => {
  const svg = (name) => `<svg class="${name}" width=16 height=16></svg>`;
  const { click, tryClick, events } = await open(`<title>Jobs - Acme</title>
    <a href="#home" aria-label=Home onclick="say('home')">${svg('acme-logo')}</a>
    <button aria-expanded=false onclick="say('user')">${svg('icon-user-circle')} First token</button>
    <button aria-expanded=false onclick="say('namespace')">Namespace (*)</button>
    <div class=main><div>Task Groups</div><table><tr><td><a href="#main">main</a></table></div>
    <div role=alert><b>Namespace Saved</b>${icon('Dismiss', '')}</div>`);
  for (const name of [
    'Acme logo',
    'user menu',
    'Namespace dropdown',
    'close button on the Namespace Saved notification',
  ])
    await click(name);
  expect(events).toEqual(['home', 'user', 'namespace', 'Dismiss']);
  expect((await tryClick('main task group')).text).not.toContain('Clicked text');
});

test('several lines go into a code editor without the keys that would run them', async () => {
  const { type, click, received } = await open(`<button onclick="say(code.innerText)">Save</button>
    <div id=code contenteditable role=textbox aria-multiline=true aria-label=Cell style="font-family:monospace;white-space:pre"
      onkeydown="if (event.key === 'Enter') { say('ran'); return false }">old</div>`);
  expect((await type('Cell', 'a = 10\nb = 4')).text).toContain('it holds exactly that');
  await click('Save');
  await received('a = 10\nb = 4');
});

test('a tab’s cross, a calendar’s arrow and an icon in a titled link are listed by their tooltips', async () => {
  const glyph = (attributes) => `<span ${attributes} style="display:inline-block;width:16px;height:16px"></span>`;
  const { click, received } = await open(`<body onclick="say(event.target.closest('[title]')?.title)">
    <ul role=tablist><li role=tab style="display:flex;width:150px"><div>notes.txt</div>${glyph('title="Close notes.txt"')}</ul>
    <table><tr><th>January<th style="cursor:pointer">${glyph('title="Next Month"')}</table>
    <a title="Go to today">${glyph('class=glyphicon-screenshot onclick=0')}</a>`);
  for (const name of ['close button on the notes.txt tab', 'Next Month', 'Go to today', 'notes.txt tab'])
    await click(name);
  await received('Close notes.txt', 'Next Month', 'Go to today', 'undefined');
});

test('a dialog’s button beats its title, which can be dragged', async () => {
  const { click, received } = await open(`<dialog id=box aria-label="Delete draft.txt?">
    <div onmousedown="say('title')" style="cursor:pointer">Delete</div><p>It cannot be undone.</p>
    <button onclick="say('deleted')">Delete</button></dialog><script>box.showModal()</script>`);
  await click('Delete in the dialog');
  await received('deleted');
});

test('the number of an unnamed button that is gone does not pass to a named one', async () => {
  const { click, tryClick, outline, events } =
    await open(`<button onclick="box.innerHTML = next.innerHTML">Reload</button>
    <div id=box><button style="padding:9px"></button><button style="padding:9px"></button></div>
    <template id=next><button onclick="say('hour')">Last hour</button><button onclick="say('day')">Last day</button></template>`);
  expect(await outline()).toContain('button #3');
  await click('Reload');
  expect((await tryClick('button #3')).text).toContain('is gone, and the button "Last day" has its number');
  expect(events).toEqual([]);
});

test('an empty text inside a word does not split it', async () => {
  const { outline } = await open(
    `<button id=mark></button><script>mark.append('Mark ', '', 'un', '', 'read')</script>`,
  );
  expect(await outline()).toContain('button "Mark unread"');
});

test('a form with a field called "type" does not break a loose description', async () => {
  const { click, received } = await open(`<form aria-label=Queue onsubmit="say('sent'); return false">
    <label>Type <input name=type></label><input type=submit value=Add></form>`);
  await click('submit button');
  await received('sent');
});
