// The steps of a claim that was recorded after exploring.
import { describe, expect, test, vi } from 'vitest';
import { appSession, buttons, control } from '../support/fake-app.js';
import { DESKTOP, useVirtualClock, WEB } from '../support/fake-driver.js';

useVirtualClock();

const typed = (into, text) => ({ type: { into, text } });
const shows = (text, more) => ({ should: [{ text_visible: { text, ...more } }] });
const lacks = (text) => ({ should: [{ text_absent: text }] });
const RELAUNCH = { relaunch: true };
const AGAIN = 'Quit the app and launch it again';

test('a dropdown that was opened for a choice is not opened again to look at the result', async () => {
  const app = await appSession({
    supports: DESKTOP,
    view: (page) => [
      ...['Letter', 'Paper and title'],
      control('dropdown', 'Size', { value: page.size ?? 'Small' }),
      ...(page.isOpen ? ['Small', 'Large'].map((name) => control('option', name)) : []),
      control('text field', 'Title', { value: page.Title }),
      ...buttons('Save'),
    ],
    on: {
      Size: (page) => Object.assign(page, { isOpen: true }),
      Large: (page) => Object.assign(page, { isOpen: false, size: 'Large' }),
    },
  });
  await app.do('Size', 'Large', typed('Title', 'Spring plan'), 'Save');
  const { verdict, steps } = await app.claim({ expect: 'absent', target_text: 'Spring plan' });
  expect([verdict, steps.at(-1)]).toEqual(['verified', AGAIN]);
});

/** Pages in a list, with a path bar of toggle buttons that follows the choice. */
const wiki = () =>
  appSession({
    supports: DESKTOP,
    data: { Home: 'Start here', Trip: 'Budget: NaN' },
    view: ({ name = 'Home', Text }, data) => [
      control('table', 'Index', {}, [
        ...Object.keys(data).map((page) => control('cell', page, { states: page === name ? ['selected'] : [] })),
      ]),
      control('toggle button', 'At start', { states: [name === 'Home' ? 'checked' : 'unchecked'] }),
      control('text area', 'Text', { value: data[name] + (Text ?? '') }),
      ...buttons('Save'),
    ],
    on: {
      Trip: (page) => Object.assign(page, { name: 'Trip' }),
      Save: (page, data) => {
        data[page.name ?? 'Home'] += page.Text;
        page.Text = undefined;
      },
    },
  });

test('choosing a row is no write, though a toggle beside the list follows it', async () => {
  const app = await wiki();
  await app.do('Trip', typed('Text', ' Pack boots'), 'Save');
  const { verdict, steps } = await app.claim({ expect: 'absent', target_text: 'Pack boots' });
  expect([verdict, steps.slice(-2)]).toEqual(['not_reproduced', [AGAIN, 'Click Trip']]);
});

test('a text that was appended to a word is not called lost, and the whole word decides', async () => {
  const app = await wiki();
  await app.do(typed('Text', 'Buy milk'), 'Save');
  for (const target_text of ['Buy milk', 'Start here'])
    expect(await app.claim({ expect: 'absent', target_text })).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('part of "hereBuy"'),
    });
  expect((await app.claim({ expect: 'absent', target_text: 'hereBuy milk' })).verdict).toBe('not_reproduced');
  expect(
    await app.claim({ steps: [typed('Text', 'Eggs'), { click: 'Save' }], ...shows('Eggs', { anchor: 'Save' }) }),
  ).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('part of "milkEggs"'),
  });
});

test('typing in a document that had the unwanted text already is not among the steps', async () => {
  const app = await wiki();
  await app.do('Trip', typed('Text', ' Pack boots'), 'Save');
  const { verdict, steps } = await app.claim({ steps: [{ click: 'Trip' }], ...lacks('NaN') });
  expect([verdict, steps.join()]).toEqual(['verified', expect.not.stringContaining('Pack boots')]);
});

/** A list with two tabs, a search, a sort and a settings dialog. Each name in `bugs` breaks one thing. */
const notes = (bugs = '', supports = WEB) => {
  const has = (bug) => bugs.includes(bug);
  const itemsOf = (page, data) => (page.items ??= [...data.items]);
  const link = (name, href) => control('link', name, supports.urls ? { href } : {});
  return appSession({
    supports,
    data: { items: ['Pears', 'Apples'], likes: 0 },
    view(page, data) {
      if (page.path === '/about') return ['About us', 'Version undefined', link('Home', '/')];
      const shown = itemsOf(page, data).filter((item) => item.toLowerCase().includes(page.query ?? ''));
      const tab = (name) => control('tab', name, { states: (page.tab ?? 'Open') === name ? ['selected'] : [] });
      const main = [
        ...['Shopping', 'For this week', tab('Open'), tab('Done'), link('About', '/about')],
        ...['Item', 'Search'].map((name) => control('text field', name, { value: page[name] })),
        ...buttons('Add', 'Find', 'Sort', 'Sum', 'Tax', 'Like', 'Help', 'Delete first', 'Settings'),
        control('button', 'Share', { states: page.Item && !has('share') ? [] : ['disabled'] }),
        control(
          'list',
          'Items',
          {},
          (page.tab === 'Done' ? ['Bread'] : shown).map((item) => control('list item', item)),
        ),
        `Likes: ${data.likes}`,
        ...[page.status, page.hasHelp && 'Type an item and press Add'].filter(Boolean),
      ];
      if (!page.isInSettings) return main;
      const wrap = control('checkbox', 'Wrap', { states: [(page.wrap ?? data.wrap) ? 'checked' : 'unchecked'] });
      const behind = main.map((item) => (typeof item === 'string' ? control('text', item) : item));
      for (const one of behind.flatMap((item) => [item, ...item.children])) one.states.add('blocked');
      return [...behind, control('dialog', 'Options', { states: ['modal'] }, [wrap, ...buttons('OK')])];
    },
    on: {
      Add(page, data, { write }) {
        itemsOf(page, data).push(page.Item);
        if (!has('add')) data.items.push(page.Item);
        if (!has('silent')) write();
        Object.assign(page, { Item: '', status: has('toast') ? 'Oops' : 'Stored' });
      },
      'Delete first'(page, data, { write }) {
        itemsOf(page, data).shift();
        if (!has('delete')) data.items.shift();
        write();
      },
      Like(_, data, { write }) {
        if (!has('like')) data.likes++;
        write();
      },
      Wrap(page, data, { write }) {
        page.wrap = !(page.wrap ?? data.wrap);
        if (!has('wrap')) data.wrap = page.wrap;
        write();
      },
      Sort: (page, data) => has('sort') || itemsOf(page, data).sort(),
      Sum: (page) => Object.assign(page, { status: has('sum') || page.hasTax ? 'Total NaN' : 'Total 2' }),
      Tax: (page) => Object.assign(page, { hasTax: true }),
      Find: (page) => Object.assign(page, { query: page.Search }),
      Help: (page) => Object.assign(page, { hasHelp: true }),
      Open: (page) => Object.assign(page, { tab: 'Open' }),
      Done: (page) => Object.assign(page, { tab: 'Done' }),
      Settings: (page) => Object.assign(page, { isInSettings: true }),
      OK: (page) => Object.assign(page, { isInSettings: false }),
      esc: (page) => Object.assign(page, { isInSettings: false }),
      About: (_, __, { go }) => go('/about'),
      Home: (_, __, { go }) => go('/'),
    },
  });
};

const ADD = [typed('Item', 'Oat milk'), 'Add'];
const ADDED = ['Open /', 'Type Oat milk into Item', 'Click Add', 'Open /'];
const SORTED = { should: [{ order: ['Apples', 'Pears'] }] };
const WRAPPED = { should: [{ element_exists: { name: 'Wrap', state: 'checked' } }] };
const DETOURS = [typed('Search', 'Oat'), 'Help', 'Like', 'Settings', 'OK', 'About', 'Home'];

describe('on the web', () => {
  const CASES = [
    ['a lost item', 'add', ADD, shows('Oat milk'), 'lost', ADDED],
    ['a lost item that was never sent', 'add silent', ADD, shows('Oat milk'), 'lost', ADDED],
    ['a lost item, in a released clause', 'add', ADD, { expect: 'absent', target_text: 'Oat milk' }, 'lost', ADDED],
    [
      'a delete that does not last',
      'delete',
      ['Delete first'],
      lacks('Pears'),
      'lost',
      ['Open /', 'Click Delete first', 'Open /'],
    ],
    ['a wrong sum', 'sum', ['Sum'], lacks('NaN'), 'caused', ['Open /', 'Click Sum']],
    [
      'a wrong sum, in a released clause',
      'sum',
      ['Sum'],
      { expect: 'present', target_text: 'NaN' },
      'caused',
      ['Open /', 'Click Sum'],
    ],
    [
      'a lost setting',
      'wrap',
      ['Settings', 'Wrap', 'OK'],
      WRAPPED,
      'lost',
      ['Open /', 'Click Settings', 'Click Wrap', 'Click OK', 'Open /', 'Click Settings'],
    ],
  ];
  const SESSIONS = [
    ['at once', (steps) => steps],
    ['among detours', (steps) => [...DETOURS, ...steps, ...DETOURS]],
    ['from another page', (steps) => [...steps, 'About']],
  ];

  describe.each(SESSIONS)('recorded %s', (_, session) => {
    test.each(CASES)('%s', async (_, bugs, actions, clause, basis, steps) => {
      const [app, twin] = [await notes(bugs), await notes()];
      for (const one of [app, twin]) await one.do(...session(actions));
      const before = [...app.written];
      expect(await app.claim(clause)).toMatchObject({
        verdict: 'verified',
        basis,
        steps,
        ended_at: 'http://app.test/',
      });
      expect(app.written).toEqual(before);
      expect((await twin.claim(clause)).verdict).toBe('not_reproduced');
    });
  });

  test('the writes that the session made are marked, and an earlier finding does not hide them', async () => {
    const app = await notes('add');
    await app.do(...ADD);
    await app.claim(lacks('Shopping'));
    await app.do('Delete first');
    const { check, advice } = await app.claim(shows('Oat milk'));
    expect(check.steps.map(({ action, isDone }) => [action.kind, !!isDone])).toEqual([
      ['type', true],
      ['click', true],
      ['navigate', false],
    ]);
    expect(advice).toContain('Left out as unrelated: click "Delete first"');
  });

  test('a text that was always there is static, whatever was done', async () => {
    const app = await notes();
    await app.do('Delete first', 'About');
    expect(await app.claim(lacks('undefined'))).toMatchObject({
      verdict: 'verified',
      basis: 'static',
      steps: ['Open /about'],
      advice: expect.stringContaining('"should"'),
    });
  });

  test('the tab that leads to the view is a step', async () => {
    const app = await notes();
    await app.do('Help', 'Done');
    expect(await app.claim(lacks('Bread'))).toMatchObject({ basis: 'static', steps: ['Open /', 'Click Done'] });
  });

  test.each([
    ['another page', ['About', 'Home'], 'undefined', 'at http://app.test/about'],
    ['another tab', ['Done', 'Open'], 'Bread', 'after click "Done"'],
    ['a tab that it was added to', [...ADD, 'Done'], 'Oat milk', 'at http://app.test/'],
  ])('a text on %s is not taken for one on this view', async (_, actions, text, hint) => {
    const app = await notes();
    await app.do(...actions);
    expect(await app.claim(lacks(text))).toMatchObject({
      verdict: 'not_reproduced',
      advice: expect.stringContaining(hint),
    });
  });

  test.each([
    ['a sort', 'sort', ['Sort'], SORTED, ['Open /', 'Click Sort']],
    [
      'a button',
      'share',
      [typed('Item', 'Tea')],
      { should: [{ element_exists: { name: 'Share', state: 'enabled' } }] },
      ['Open /', 'Type Tea into Item'],
    ],
    ['a counter', 'like', ['Like'], shows('Likes: 1', { anchor: 'Shopping' }), ['Open /', 'Click Like', 'Open /']],
  ])('%s that ignores the only action is caused by it', async (_, bugs, actions, clause, steps) => {
    const [app, twin] = [await notes(bugs), await notes()];
    for (const one of [app, twin]) await one.do(...actions, 'About', 'Home');
    expect(await app.claim(clause)).toMatchObject({ verdict: 'verified', basis: 'caused', steps });
    expect((await twin.claim(clause)).verdict).toBe('not_reproduced');
  });

  test('an action that changes nothing in sight is added if the failure needs it', async () => {
    const app = await notes();
    await app.do('Tax', 'Sum');
    expect(await app.claim(lacks('NaN'))).toMatchObject({
      verdict: 'verified',
      steps: ['Open /', 'Click Tax', 'Click Sum'],
    });
  });

  test.each([
    ['a message that only a write brings', 'toast', ADD, lacks('Oops'), 'replay: true'],
    ['a message that a load takes away', '', ADD, shows('Stored'), 'replay: true'],
    [
      'a message that any of several actions may owe',
      '',
      ['Like', 'Sum'],
      shows('Thanks', { anchor: 'Shopping' }),
      'Give steps',
    ],
  ])('%s asks for more, and writes nothing', async (_, bugs, actions, clause, advice) => {
    const app = await notes(bugs);
    await app.do(...actions);
    const before = [...app.written];
    expect(await app.claim(clause)).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining(advice) });
    expect(app.written).toEqual(before);
  });

  test('a replay repeats the write, but no delete beside it and nothing after it', async () => {
    const app = await notes('toast');
    await app.do('Delete first', ...ADD, 'Like');
    expect(await app.claim({ ...lacks('Oops'), replay: true })).toMatchObject({
      verdict: 'verified',
      steps: ADDED.slice(0, 3),
    });
    expect(app.written).toEqual(['Delete first', 'Add', 'Like', 'Add', 'Add']);
  });

  test('a search is no data that a load should keep', async () => {
    const app = await notes();
    await app.do(typed('Search', 'app'), 'Find');
    expect((await app.claim(lacks('Pears'))).verdict).toBe('not_reproduced');
  });

  test('steps that only lead to the view keep the write before them', async () => {
    const app = await notes('add');
    await app.do(...ADD);
    expect(await app.claim({ ...shows('Oat milk'), steps: [{ click: 'Open' }] })).toMatchObject({
      basis: 'lost',
      steps: [...ADDED, 'Click Open'],
    });
    expect(await app.claim({ ...shows('Oat milk'), steps: [] })).toMatchObject({ basis: 'static', steps: ['Open /'] });
  });

  test('the last sign-in comes first, with its password left out', async () => {
    const app = await appSession({
      view: (page) =>
        page.path === '/'
          ? ['Welcome', control('password field', 'Password'), ...buttons('Enter')]
          : ['Inbox', 'NaN letters'],
      on: { Enter: (page, _, { write, go }) => [write(), page.Password === 'sesame' && go('/inbox')] },
    });
    await app.do(typed('Password', 'guess'), 'Enter', typed('Password', 'sesame'), 'Enter');
    expect(await app.claim(lacks('NaN'))).toMatchObject({
      verdict: 'verified',
      basis: 'static',
      steps: ['Open /', 'Type [secret] into Password', 'Click Enter', 'Open /inbox'],
    });
    expect(app.written).toHaveLength(2);
  });

  const mail = () =>
    appSession({
      view: (page) =>
        ({
          '/': [control('text field', 'User'), control('password field', 'Password'), ...buttons('Enter')],
          '/users': [control('password field', 'Password'), ...buttons('Create')],
        })[page.path] ?? ['Inbox', 'NaN letters'],
      on: {
        Enter: (page, _, { write, go }) => page.User && [write(), go('/inbox')],
        Create: (_, __, { write, go }) => [write(), go('/inbox')],
      },
    });
  const PASSWORD = typed('Password', 'sesame');

  test('a sign-in that the browser held back once keeps its password', async () => {
    const app = await mail();
    await app.do(PASSWORD, 'Enter', typed('User', 'ada'), 'Enter');
    expect((await app.claim(lacks('NaN'))).steps).toEqual([
      ...['Open /', 'Type [secret] into Password', 'Type ada into User', 'Click Enter', 'Open /inbox'],
    ]);
  });

  test("a new user's password, typed twice, is no sign-in", async () => {
    const app = await mail();
    await app.do(typed('User', 'ada'), PASSWORD, 'Enter', '/users', PASSWORD, PASSWORD, 'Create');
    expect((await app.claim({ ...lacks('NaN'), steps: [] })).steps).not.toContain('Click Create');
  });
});

describe('after a write that opens another page', () => {
  const shop = () =>
    appSession({
      data: { total: 0 },
      view: (page, data) =>
        page.path === '/cart' ? ['Cart', `Total ${data.total}`, 'Version undefined'] : ['Shop', ...buttons('Buy')],
      on: { Buy: (_, data, { write, go }) => [write(), Object.assign(data, { total: data.total + 7 }), go('/cart')] },
    });
  const BOUGHT = ['Open /', 'Click Buy', 'Open /cart'];

  test.each([
    ['what a new page shows', ['Buy'], lacks('Total 7'), BOUGHT],
    ['what differs from the last visit', ['/cart', '/', 'Buy'], lacks('Total 7'), BOUGHT],
    ['what was there on the last visit', ['/cart', '/', 'Buy'], lacks('undefined'), ['Open /cart']],
  ])('%s', async (_, actions, clause, steps) => {
    const app = await shop();
    await app.do(...actions);
    expect(await app.claim(clause)).toMatchObject({ verdict: 'verified', steps });
  });
});

describe('in a bookmark manager', () => {
  const bookmarks = (errors = []) =>
    appSession({
      data: { titles: [], errors },
      view(page, data) {
        const link = (name, href) => control('link', name, { href });
        if (page.path === '/tags') return ['Tags', ...buttons('Rename'), ...(page.status ? [page.status] : [])];
        if (page.path !== '/') return [control('text field', 'Title', { value: page.Title }), ...buttons('Save')];
        const rows = data.titles.map((title, id) => link(title, `/edit/${id}`));
        return [`${rows.length} bookmarks`, link('New', '/new'), link('Private only', '/filter'), ...rows];
      },
      on: {
        New: (_, __, { go }) => go('/new'),
        'Rye bread': (_, __, { go }) => go('/edit/0'),
        'Private only': (_, __, { write, go }) => [write('GET'), go('/')],
        Rename: (page, _, { write }) => [write(), Object.assign(page, { status: 'Renamed in 0 bookmarks' })],
        Save(page, data, { write, go }) {
          if (page.path === '/new') data.titles.push(page.Title);
          write();
          go('/');
        },
      },
    });
  const created = (title) => ['New', typed('Title', title), 'Save'];
  const EXPLORED = [...created('Rye bread'), ...created('Plum jam')];

  test('an edit begins with making its record, and reaches it by its link', async () => {
    const app = await bookmarks();
    await app.do(...EXPLORED, 'Rye bread', typed('Title', 'Spelt loaf'), 'Save');
    expect((await app.claim(shows('Spelt loaf', { anchor: 'Plum jam' }))).steps).toEqual([
      ...['Open /new', 'Type Rye bread into Title', 'Click Save'],
      // The anchor has to be there too.
      ...['Open /new', 'Type Plum jam into Title', 'Click Save', 'Click Rye bread'],
      ...['Type Spelt loaf into Title', 'Click Save', 'Open /'],
    ]);
  });

  test('a replay on a page without links repeats no other write', async () => {
    const app = await bookmarks();
    await app.do(...EXPLORED, '/tags', 'Rename');
    expect((await app.claim({ ...lacks('in 0 bookmarks'), replay: true })).steps).toEqual([
      'Open /tags',
      'Click Rename',
    ]);
  });

  test('an error that every load logs is static', async () => {
    const app = await bookmarks(['404 GET /font']);
    await app.do(...EXPLORED);
    expect(await app.claim({ error_text: '/font' })).toMatchObject({ basis: 'static', steps: ['Open /'] });
  });

  test('a number that the newest action left alone asks for steps, and a link that acts is not repeated', async () => {
    const app = await bookmarks();
    await app.do(...EXPLORED, 'Private only');
    const { reason } = await app.claim(shows('1 bookmarks', { anchor: 'New' }));
    expect([reason, app.written.at(-1), app.written.length]).toEqual([
      expect.stringContaining('Private only'),
      'Private only',
      3,
    ]);
  });

  test('each step has the size that it had in the session, and the check the present one', async () => {
    const [app, phone] = [await bookmarks(), { resize: { width: 375, height: 667 } }];
    await app.do(...created('Rye bread'), phone);
    expect((await app.claim(lacks('Rye bread'))).steps).toEqual([
      ...['Open /new', 'Type Rye bread into Title', 'Click Save', 'Open /', 'Resize the viewport to 375×667'],
    ]);
  });
});

describe('on the desktop, where writes cannot be seen', () => {
  test.each([
    [
      'a lost item',
      'add',
      ['Help', ...ADD, 'Like'],
      shows('Oat milk'),
      ['Type Oat milk into Item', 'Click Add', AGAIN],
    ],
    [
      'a setting that was tried twice',
      'wrap',
      ['Settings', 'Wrap', 'OK', RELAUNCH, 'Settings', 'Wrap', 'OK', RELAUNCH, 'Settings'],
      WRAPPED,
      ['Click Settings', 'Click Wrap', 'Click OK', AGAIN, 'Click Settings'],
    ],
  ])('%s', async (_, bugs, actions, clause, steps) => {
    const app = await notes(bugs, DESKTOP);
    await app.do(...actions);
    const before = [...app.written];
    expect(await app.claim(clause)).toMatchObject({
      verdict: 'verified',
      basis: 'lost',
      steps: ['Launch notes', ...steps],
    });
    expect(app.written).toEqual(before);
  });

  test('a setting that was kept and then undone needs both changes', async () => {
    const app = await notes('', DESKTOP);
    await app.do('Settings', 'Wrap', 'OK', RELAUNCH, 'Settings', 'Wrap', 'OK', RELAUNCH, 'Settings');
    expect((await app.claim(WRAPPED)).steps.filter((step) => step === 'Click Wrap')).toHaveLength(2);
  });

  test('a replay of what the app still shows ends with a restart', async () => {
    const app = await notes('add', DESKTOP);
    await app.do(...ADD);
    expect(await app.claim({ ...shows('Oat milk'), replay: true })).toMatchObject({
      verdict: 'verified',
      basis: 'lost',
    });
  });

  test('a button that several actions may have to enable asks for steps', async () => {
    const app = await notes('share', DESKTOP);
    await app.do('Sort', typed('Item', 'Tea'), 'Sum');
    expect(await app.claim({ should: [{ element_exists: { name: 'Share', state: 'enabled' } }] })).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('Give steps'),
    });
  });

  test.each([
    ['a sort', 'sort', ['Sort'], SORTED],
    [
      'a button',
      'share',
      [typed('Item', 'Tea')],
      { should: [{ element_exists: { name: 'Share', state: 'enabled' } }] },
    ],
  ])('%s that a restart resets needs a replay, in the working app too', async (_, bugs, actions, clause) => {
    const verdicts = [];
    for (const app of [await notes(bugs, DESKTOP), await notes('', DESKTOP)]) {
      await app.do(...actions);
      for (const replay of [false, true]) verdicts.push((await app.claim({ ...clause, replay }, { after: 0 })).verdict);
    }
    expect(verdicts).toEqual(['inconclusive', 'verified', 'inconclusive', 'not_reproduced']);
  });
});

test.each([
  ['that was opened to look', DESKTOP, ['Settings'], 1],
  ['with settings, after a write', DESKTOP, ['Like', 'Settings'], 1],
  ['with a change in it', DESKTOP, ['Settings', 'Wrap'], 0],
  ['on a page', WEB, ['Settings'], 0],
])('before a restart, a dialog %s', async (_, supports, actions, escapes) => {
  const app = await notes('', supports);
  await app.do(...actions);
  await app.claim({ steps: [], ...shows('Shopping') });
  expect(app.pressed).toHaveLength(escapes);
});

describe('in an organizer that reopens on its last tab', () => {
  const organizer = ({ losesEdits = false, searchesNothing = false } = {}) =>
    appSession({
      supports: DESKTOP,
      data: { tab: 'Calendar', Tasks: [], Contacts: ['Zoe'] },
      view(page, data) {
        page.rows ??= structuredClone(data);
        const { rows } = page;
        const tabs = (names, chosen) =>
          names.map((name) => control('tab', name, { states: name === chosen ? ['selected'] : [] }));
        const shown = rows[data.tab]?.filter(
          (name) => !page.Search || (!searchesNothing && name.includes(page.Search)),
        );
        const cells = shown?.map((name) =>
          control('cell', name, { states: name === page.selected ? ['selected'] : [] }),
        );
        const main = [
          ...tabs(['Calendar', 'Tasks', 'Contacts'], data.tab),
          ...(cells
            ? [
                ...buttons(`New in ${data.tab}`, 'Clear'),
                control('button', 'Edit', { states: shown.includes(page.selected) ? [] : ['disabled'] }),
                control('text field', 'Search', { value: page.Search }),
                control('table', '', { id: data.tab }, cells),
              ]
            : [control('text', 'December')]),
        ];
        if (!page.dialog) return main;
        for (const one of main.flatMap((item) => [item, ...item.children])) one.states.add('blocked');
        const fields = page.dialog === 'Basic' ? [control('text field', 'Summary', { value: page.Summary })] : [];
        const inside = [...tabs(['Basic', 'Advanced'], page.dialog), ...fields, ...buttons('OK', 'Cancel')];
        return [...main, control('dialog', 'Entry', { states: ['modal'] }, inside)];
      },
      on: {
        ...Object.fromEntries(
          ['Calendar', 'Tasks', 'Contacts'].map((tab) => [tab, (_, data) => Object.assign(data, { tab })]),
        ),
        ...Object.fromEntries(
          ['Basic', 'Advanced'].map((dialog) => [dialog, (page) => Object.assign(page, { dialog })]),
        ),
        'New in Tasks': (page) => Object.assign(page, { dialog: 'Basic', Summary: '', edited: undefined }),
        Edit: (page) => Object.assign(page, { dialog: 'Basic', Summary: page.selected, edited: page.selected }),
        Clear: (page) => Object.assign(page, { Search: '' }),
        esc: (page) => Object.assign(page, { dialog: undefined }),
        OK(page, data, { write }) {
          page.rows.Tasks = [...page.rows.Tasks.filter((name) => name !== page.edited), page.Summary];
          if (!(losesEdits && page.edited)) data.Tasks = [...page.rows.Tasks];
          Object.assign(page, { dialog: undefined, selected: page.Summary });
          write();
        },
      },
    });
  const added = (text, ...detour) => ['New in Tasks', typed('Summary', text), ...detour, 'OK'];
  const EXPLORED = [
    ...['Contacts', 'Calendar', 'Tasks', ...added('Buy milk'), ...added('Pay rent', 'Advanced', 'Basic')],
    ...['Edit', typed('Summary', 'Pay rent March'), 'OK', typed('Search', 'milk'), 'Clear', 'Contacts'],
  ];
  const EDITED = shows('Pay rent March', { in: 'table' });

  test.each([
    [true, 'verified'],
    [false, 'not_reproduced'],
  ])('an edit is looked for on its own tab, and losesEdits is %s', async (losesEdits, verdict) => {
    const app = await organizer({ losesEdits });
    await app.do(...EXPLORED);
    expect(await app.claim(EDITED)).toMatchObject({
      verdict,
      steps: [
        ...['Launch notes', 'Click Tasks', 'Click New in Tasks', 'Type Pay rent into Summary', 'Click OK'],
        ...['Click Edit', 'Type Pay rent March into Summary', 'Click OK', AGAIN, 'Click Tasks'],
      ],
    });
  });

  test('the tab that a launch opened on is chosen again', async () => {
    const app = await organizer();
    await app.do('Contacts', RELAUNCH, 'Tasks');
    expect(await app.claim(shows('Zoe'))).toMatchObject({
      verdict: 'not_reproduced',
      steps: ['Launch notes', 'Click tab Contacts'],
    });
  });

  test('a search that hides the item asks for steps, and given steps get the item made first', async () => {
    const app = await organizer({ searchesNothing: true });
    await app.do('Tasks', ...added('Buy milk'), typed('Search', 'Buy'));
    const clause = shows('Buy milk', { in: 'table' });
    expect((await app.claim(clause)).reason).toContain('Give steps');
    expect(await app.claim({ ...clause, steps: [{ text_visible: 'Buy milk' }, typed('Search', 'Buy')] })).toMatchObject(
      {
        verdict: 'verified',
        steps: expect.arrayContaining(['Type Buy milk into Summary', 'Click OK']),
      },
    );
  });

  test('a replay leaves out the writes from before the last launch', async () => {
    const app = await organizer();
    await app.do('Tasks', ...added('Buy milk'), RELAUNCH, ...added('Tea'));
    await app.claim({ should: [{ count: { of: 'cell', at_most: 1 } }], replay: true });
    expect(app.data.Tasks).toEqual(['Buy milk', 'Tea', 'Tea', 'Tea']);
  });

  test('a dialog that given steps filled in is closed before the next attempt', async () => {
    const app = await organizer();
    await app.do('Tasks');
    await app.claim({ steps: [{ click: 'New in Tasks' }, typed('Summary', ' ')], ...lacks('OK') });
    expect(app.pressed).toEqual(['esc', 'esc']);
  });
});

describe('a correct shop is never verified as broken', () => {
  const shop = (method = 'POST') =>
    appSession({
      data: { items: 0, users: [] },
      view: (page, data) => [
        control('group', 'Cart', {}, [control('text', `${data.items} item${data.items === 1 ? '' : 's'}`)]),
        ...[`Badge ${data.items}`, control('text field', 'Name', { value: page.Name }), ...buttons('Buy', 'Join')],
        ...(page.status ? [page.status] : []),
      ],
      on: {
        Buy: (_, data, { write }) => [write(method), data.items++],
        Join(page, data, { write }) {
          page.status = data.users.includes(page.Name) ? 'Taken' : 'Welcome';
          data.users.push(page.Name);
          write();
        },
      },
    });
  const BUY = [{ click: 'Buy' }];
  const BADGE = shows('Badge 1', { anchor: 'Buy' });

  test.each([
    ['where the words change with the number', 'POST', shows('1 item', { in: 'Cart' })],
    ['where a GET writes', 'GET', BADGE],
  ])('%s', async (_, method, clause) => {
    const app = await shop(method);
    await app.do('Buy', 'Buy');
    expect((await app.claim({ steps: BUY, ...clause })).reason).toContain('add a precondition');
  });

  test('after an earlier check has bought more', async () => {
    const app = await shop();
    await app.do('Buy');
    await app.claim({ steps: BUY, ...BADGE });
    expect((await app.claim(BADGE)).reason).toContain('An earlier check');
  });

  test('where the session has taken the name', async () => {
    const app = await shop();
    await app.do(typed('Name', 'bob'), 'Join');
    const { reason } = await app.claim({ steps: [typed('Name', 'bob'), { click: 'Join' }], ...shows('Welcome') });
    expect(reason).toContain('the same texts already');
  });
});

test('a menu that opens only after the reply keeps the step that opened it', async () => {
  const app = await appSession({
    view: (page) => {
      const isOpen = page.reads !== undefined && page.reads++ > page.delay;
      return ['Home', ...buttons('More'), ...(isOpen ? buttons('Total') : []), ...(page.total ? ['NaN'] : [])];
    },
    on: {
      More: (page, data) => Object.assign(page, { reads: 0, delay: data.isWarm ? -1 : 0 }),
      Total: (page, data) => [Object.assign(page, { total: true }), Object.assign(data, { isWarm: true })],
    },
  });
  await app.do('More', 'Total');
  expect(await app.claim(lacks('NaN'))).toMatchObject({
    verdict: 'verified',
    steps: ['Open /', 'Click More', 'Click Total'],
  });
});

test("a page that the site's menu leads to does not depend on the write before", async () => {
  const app = await appSession({
    view: (page) => [
      control('header', 'Top', {}, buttons('Reports')),
      ...({ '/': buttons('Create'), '/made': ['Created'], '/reports': ['Total: NaN'] }[page.path] ?? []),
    ],
    on: {
      Create: (_, __, { write, go }) => [write(), go('/made')],
      Reports: (_, __, { go }) => go('/reports'),
    },
  });
  await app.do('Create', 'Reports');
  expect((await app.claim(lacks('NaN'))).steps).toEqual(['Open /reports']);
});

test('a page that the session came to by exploring does not depend on a write long before', async () => {
  const next = { '/made': '/posts', '/posts': '/pages', '/pages': '/settings' };
  const app = await appSession({
    view: ({ path }) => [path, ...(path === '/settings' ? ['NaN'] : buttons(path === '/' ? 'Create' : 'On'))],
    on: { Create: (_, __, { write, go }) => [write(), go('/made')], On: ({ path }, _, { go }) => go(next[path]) },
  });
  await app.do('Create', 'On', 'On', 'On');
  expect((await app.claim(lacks('NaN'))).steps).toEqual(['Open /settings']);
});

test('a sign-in keeps the click that sends it, and not the clicks on the form before that', async () => {
  const app = await appSession({
    view: (page) =>
      page.path === '/'
        ? [page.shown ?? 'Welcome', control('password field', 'Password'), ...buttons('Hint', 'Eye', 'Arrow')]
        : ['Inbox', 'NaN letters'],
    on: {
      Hint: (page, _, { write }) => [write(), Object.assign(page, { shown: 'A seed' })],
      Arrow: (_, __, { write, go }) => [write(), go('/inbox')],
    },
  });
  await app.do(typed('Password', 'sesame'), 'Hint', 'Eye', 'Arrow');
  expect((await app.claim(lacks('NaN'))).steps).toEqual([
    ...['Open /', 'Type [secret] into Password', 'Click Arrow', 'Open /inbox'],
  ]);
});

test('a sign-in that is answered late does not take in the next write', async () => {
  const app = await appSession({
    view: (page) => {
      if (page.path === '/' && !(page.reads++ > 0)) return [control('password field', 'Password'), ...buttons('Enter')];
      return page.path === '/posts' ? ['NaN posts'] : buttons('Create');
    },
    on: {
      Enter: (page, _, { write }) => [write(), Object.assign(page, { reads: 0 })],
      Create: (_, __, { write }) => write(),
    },
  });
  await app.do(typed('Password', 'sesame'), 'Enter', 'Create', '/posts');
  expect((await app.claim(lacks('NaN'))).steps).toEqual([
    ...['Open /', 'Type [secret] into Password', 'Click Enter', 'Open /posts'],
  ]);
});

test.each([
  ['/blocks', []],
  ['/register', ['Open /register', 'Type [secret] into Password', 'Click Create']],
])('a secret that is saved at %s after other writes is a sign-in only if it is for an account', async (path, steps) => {
  const app = await appSession({
    view: (page) =>
      ({ '/': ['Home', ...buttons('Like')], [path]: [control('password field', 'Password'), ...buttons('Create')] })[
        page.path
      ] ?? ['NaN'],
    on: { Like: (_, __, { write }) => write(), Create: (_, __, { write, go }) => [write(), go('/')] },
  });
  await app.do('Like', path, typed('Password', 'sesame'), 'Create', '/settings');
  const claim = await app.claim(lacks('NaN'));
  expect(claim.steps.filter((step) => step !== 'Open /')).toEqual([...steps, 'Open /settings']);
});

test("what was typed on a page under its other address is not that page's data", async () => {
  const app = await appSession({
    view: ({ isSummed }) => [
      'office',
      control('text field', 'Tag'),
      ...buttons('Archive', 'Sum'),
      ...(isSummed ? ['NaN'] : []),
    ],
    on: {
      Tag: (_, __, { write }) => write(),
      Archive: (_, __, { write }) => write(),
      Sum: (page) => Object.assign(page, { isSummed: true }),
    },
  });
  await app.do(typed('Tag', 'office'), 'Archive', '/index.php');
  const claim = await app.claim({ steps: [{ click: 'Sum' }], ...lacks('NaN') });
  expect(claim.steps).toEqual(['Open /index.php', 'Click Sum']);
});

test('choosing a record elsewhere is not where a page that showed it before has it from', async () => {
  const app = await appSession({
    view: ({ path, isSorted }) =>
      path === '/'
        ? [...(isSorted ? ['NaN'] : []), 'Ada Marsh', 'Ben Okoro', ...buttons('Sort')]
        : [control('dropdown', 'To'), ...buttons('Grant')],
    on: { Sort: (page) => Object.assign(page, { isSorted: true }), Grant: (_, __, { write }) => write() },
  });
  await app.do('/grants', { select: { in: 'To', value: 'Ben Okoro' } }, 'Grant', '/');
  const claim = await app.claim({ steps: [{ text_visible: 'Ben Okoro' }, { click: 'Sort' }], ...lacks('NaN') });
  expect(claim.steps).toEqual(['Open /', 'Check that Ben Okoro shows', 'Click Sort']);
});

test("a form that is sent to the sign-in's address is no sign-out", async () => {
  const app = await appSession({
    view: ({ path }, { isIn }) =>
      !isIn
        ? [control('password field', 'Password'), ...buttons('Enter')]
        : ({ '/': ['Lists'], '/admin': buttons('Archive'), '/members': ['NaN members'] }[path] ?? []),
    on: {
      Enter: (_, data, { write }) => [write(), Object.assign(data, { isIn: true })],
      Archive: (_, __, { write, go }) => [write(), go('/')],
    },
  });
  await app.do(typed('Password', 'sesame'), 'Enter', '/members', '/admin', 'Archive', '/members');
  expect((await app.claim(lacks('NaN'))).steps).toEqual([
    ...['Open /', 'Type [secret] into Password', 'Click Enter', 'Open /members'],
  ]);
});

test('what the first attempt wrote does not make the finding static', async () => {
  const app = await appSession({
    data: { mails: [] },
    view: (page, data) => (page.path === '/new' ? buttons('Insert') : ['Clients', ...data.mails, ...buttons('New')]),
    on: {
      New: (_, __, { go }) => go('/new'),
      Insert: (_, data, { write, go }) => [write(), Object.assign(data, { mails: ['no-at-sign'] }), go('/')],
    },
  });
  const claim = await app.claim({ steps: [{ click: 'New' }, { click: 'Insert' }], ...lacks('no-at-sign') });
  expect(claim).toMatchObject({ verdict: 'verified', basis: 'caused' });
});

test('given steps get the click whose row their page shows', async () => {
  const app = await appSession({
    data: { cart: [] },
    view: (page, data) =>
      page.path === '/cart'
        ? [...data.cart, ...buttons('Apply'), ...(page.isApplied && data.cart[0] ? ['NaN'] : [])]
        : [control('list item', '', {}, [control('text', 'Lamp'), ...buttons('Buy')])],
    on: {
      Buy: (_, data, { write }) => [write(), data.cart.push('Lamp')],
      Apply: (page) => Object.assign(page, { isApplied: true }),
    },
  });
  await app.do('Buy near Lamp', '/cart');
  expect((await app.claim({ steps: [{ click: 'Apply' }], ...lacks('NaN') })).steps).toEqual([
    ...['Open /', 'Click Buy near Lamp', 'Open /cart', 'Click Apply'],
  ]);
});

test('on the desktop, a click that ends in a message with two buttons is not repeated', async () => {
  const app = await appSession({
    supports: DESKTOP,
    view: (page) => [
      control('button', 'Post', { states: page.isSent ? ['blocked'] : [] }),
      ...(page.isSent
        ? [control('dialog', 'Done', { states: ['modal'] }, [control('text', 'Sent NaN'), ...buttons('Details', 'OK')])]
        : []),
    ],
    on: { Post: (page, _, { write }) => [write(), Object.assign(page, { isSent: true })] },
  });
  await app.do('Post');
  expect([(await app.claim(lacks('NaN'))).verdict, app.written]).toEqual(['inconclusive', ['Post']]);
});

test('an address in a clause never gets a secret from the environment', async () => {
  vi.stubEnv('ARGUS_INPUT_1', 'walnut');
  const app = await notes();
  const clause = { expect: 'present', target_text: 'NaN', replay: true, steps: [{ click: 'Sum' }] };
  expect(JSON.stringify(await app.claim({ ...clause, at_url: '/?q=[secret]' }))).not.toContain('walnut');
  await expect(app.claim({ ...clause, steps: [typed('Item', '[secret]')] })).rejects.toThrow('Give the secret itself');
});

describe('given steps', () => {
  const LIKE = { click: 'Like' };
  const anchored = (text) => shows(text, { anchor: 'Shopping' });

  test.each([
    ['a broken counter', 'like', 0, [LIKE], anchored('Likes: 1'), 'verified'],
    ['a working counter', '', 0, [LIKE], anchored('Likes: 1'), 'inconclusive'],
    ['a working counter that is past the number', '', 3, [LIKE], anchored('Likes: 1'), 'inconclusive'],
    [
      'a working counter, in a released clause',
      '',
      3,
      [LIKE],
      { expect: 'absent', target_text: 'Likes: 1', anchor_text: 'Shopping' },
      'inconclusive',
    ],
    [
      'a working counter on a page that the steps come back to',
      '',
      3,
      [LIKE, { click: 'About' }, { click: 'Home' }],
      anchored('Likes: 1'),
      'inconclusive',
    ],
    ['a working toggle', '', 0, [{ click: 'Settings' }, { click: 'Wrap' }], WRAPPED, 'inconclusive'],
    ['a wrong message over a list that grows', 'toast', 0, [ADD[0], { click: 'Add' }], lacks('Oops'), 'verified'],
    [
      'a missing message over a list that grows',
      'toast',
      0,
      [ADD[0], { click: 'Add' }],
      anchored('Stored'),
      'verified',
    ],
  ])('that write, with %s', async (_, bugs, likes, steps, clause, verdict) => {
    const app = await notes(bugs);
    await app.do(...Array(likes).fill('Like'));
    const result = await app.claim({ ...clause, steps });
    expect([result.verdict, /add a precondition/.test(result.reason ?? '')]).toEqual([
      verdict,
      verdict === 'inconclusive',
    ]);
  });

  test.each([
    ['nothing', [], {}, 'inconclusive'],
    ['a precondition', [{ text_visible: 'Shopping' }], {}, 'verified'],
    ['a precondition that looks for nothing', [{ text_absent: 'Oops' }], {}, 'inconclusive'],
    ['a precondition on another page', [{ text_visible: 'Shopping' }, { click: 'About' }], {}, 'inconclusive'],
    ['a precondition that fails', [{ text_visible: 'Basket' }], { anchor: 'Shopping' }, 'inconclusive'],
    ['an anchor', [], { anchor: 'Shopping' }, 'verified'],
    ['an anchor that is missing', [], { anchor: 'Basket' }, 'inconclusive'],
    ['a container', [], { in: 'Items' }, 'verified'],
    ['a container that is missing', [], { in: 'Basket' }, 'inconclusive'],
  ])('a missing text with %s to prove the view', async (_, steps, more, verdict) =>
    expect((await (await notes()).claim({ steps, ...shows('Plums', more) })).verdict).toBe(verdict),
  );

  test.each([
    ['caused', 'sum', [{ click: 'Sum' }], lacks('NaN')],
    ['static', '', [{ click: 'Sum' }], lacks('Shopping')],
    ['static', '', [{ navigate: '/about' }], lacks('undefined')],
    ['lost', 'add', [ADD[0], { click: 'Add' }, { text_visible: 'Oat milk' }, RELAUNCH], shows('Oat milk')],
  ])('have the basis %s, case %#', async (basis, bugs, steps, clause) =>
    expect(await (await notes(bugs)).claim({ ...clause, steps })).toMatchObject({ verdict: 'verified', basis }),
  );

  test('the receipt names the assertion that failed', async () => {
    const should = [{ text_visible: 'Shopping' }, { text_absent: 'Pears' }];
    expect(await (await notes()).claim({ steps: [], should })).toMatchObject({
      expected: '"Pears" does not show.',
      actual: '"Pears" is there.',
    });
  });

  test('for persistence, a restart follows steps that write', async () => {
    const clause = { ...shows('Oat milk', { in: 'Items' }), steps: [ADD[0], { click: 'Add' }] };
    expect(await (await notes('add silent')).claim(clause, { restarts: true })).toMatchObject({
      basis: 'lost',
      steps: ADDED,
    });
  });
});

test("a claim's own steps on a list with another query take none of the session's writes in that list", async () => {
  const app = await appSession({
    data: { runs: ['baseline', 'tuned', 'wide-net'] },
    view: (page, { runs }) => [
      ...['Runs', 'Churn model', page.isSorted ? 'By name' : 'By date', ...runs],
      control('text field', 'New name', { value: page['New name'] }),
      ...buttons('Sort', 'Clear'),
    ],
    on: {
      'New name': (page, { runs }, { write }) => [write(), runs.splice(1, 1, page['New name'])],
      Sort: (page) => Object.assign(page, { isSorted: true }),
      Clear: (page) => Object.assign(page, { isSorted: false }),
    },
  });
  await app.do('/runs', typed('New name', 'final'));
  const steps = [{ click: 'Sort' }, { text_visible: 'By name' }, { click: 'Clear' }];
  const claimed = await app.claim({ at_url: '/runs?order=date', steps, ...shows('By name') });
  expect(claimed.verdict).toBe('verified');
  expect(claimed.steps.join('\n')).not.toContain('final');
});
