import { describe, expect, test } from 'vitest';
import { parseMenuPath } from '../../src/locator/grammar.js';
import { resolve } from '../../src/locator/resolve.js';
import { findTarget } from '../../src/locator/target.js';
import { createSnapshot } from '../../src/tree/element.js';
import { element, windowWith } from '../support/trees.js';

const named = (id, role, name, options = {}, children = []) => element(role, name, { id, ...options }, children);
const ids = (snapshot, description) => resolve(snapshot, description).map(({ id }) => id);
const guessed = (snapshot, description) => resolve(snapshot, description, { guesses: 'mild' }).map(({ id }) => id);
const row = (y, text, ...controls) => element('group', '', {}, [element('text', text, { at: [0, y] }), ...controls]);

const APP = createSnapshot([
  element('window', 'Tasks', {}, [
    element('menu bar', '', {}, [named('file', 'menu', 'File'), named('edit', 'menu', 'Edit')]),
    element('toolbar', '', {}, [
      named('save', 'button', 'Save', { at: [0, 0] }),
      named('saveAs', 'button', 'Save As…', { at: [90, 0] }),
      named('zoomIn', 'button', 'Zoom +', { at: [180, 0] }),
      named('zoomOut', 'button', 'Zoom −', { at: [270, 0] }),
      named('equals', 'button', '=', { at: [360, 0] }),
      named('memory', 'button', 'M+', { at: [450, 0] }),
      named('bold', 'toggle button', 'B', { at: [540, 0], aliases: ['Bold'] }),
    ]),
    element('heading', 'Save', { at: [0, 30] }),
    named('email', 'text field', 'Email:', { at: [0, 60] }),
    named('password', 'password field', 'Password', { at: [100, 60] }),
    named('notes', 'text area', '', { at: [200, 60] }),
    named('size', 'dropdown', 'Size', { at: [300, 60], value: 'Large' }),
    // Listed out of order, as a GTK grid is.
    row(
      140,
      'Walk dog',
      named('dogDone', 'checkbox', '', { at: [100, 140] }),
      named('dog', 'button', 'Delete', { at: [200, 140] }),
    ),
    row(
      100,
      'Buy milk',
      named('milkDone', 'checkbox', '', { at: [100, 100] }),
      named('milk', 'button', 'Delete', { at: [200, 100] }),
    ),
    row(180, 'Pay rent'),
    element('group', 'Invoices', {}, [named('erase', 'button', 'Erase', { at: [0, 300] })]),
    named('signIn', 'button', 'Sign in', { at: [0, 400] }),
    named('nearMe', 'link', 'Shops near me', { at: [100, 400] }),
    named('bigButton', 'link', 'Big button', { at: [200, 400] }),
    named('big', 'button', 'Big', { at: [300, 400] }),
    named('first', 'button', 'First', { at: [400, 400] }),
    named('cafe', 'button', '\u200eCafé  “Noir”  ', { at: [0, 440] }),
    named('japanese', 'button', '名前を付けて保存', { at: [100, 440] }),
    named('register', 'link', 'Register', { at: [200, 440] }),
    named('issue', 'link', 'Issue #2', { at: [300, 440] }),
    named('cancel', 'button', 'Cancel', { at: [400, 440] }),
    element('text', 'Remember to publish your work before you leave', { at: [0, 480] }),
  ]),
  element('dialog', 'Confirm', {}, [
    named('dialogCancel', 'button', 'Cancel', { at: [0, 0] }),
    named('dontKeep', 'button', 'Don’t Keep', { at: [100, 0] }),
  ]),
]);

describe('one match', () => {
  test.each([
    ['Save', 'save'],
    ['save button', 'save'],
    ['the Save button', 'save'],
    ['button named Save', 'save'],
    ['SAVE AS', 'saveAs'],
    ['Save As...', 'saveAs'],
    ['=', 'equals'],
    ['Zoom +', 'zoomIn'],
    ['Zoom -', 'zoomOut'],
    ['Bold', 'bold'],
    ['Email field', 'email'],
    ['Password field', 'password'],
    ['text area', 'notes'],
    ['Large', 'size'],
    ['File menu', 'file'],
    ['Delete near Buy milk', 'milk'],
    ['Delete button next to "Walk dog"', 'dog'],
    ['Delete near dog', 'dog'],
    ['checkbox near Buy milk', 'milkDone'],
    ['Cancel in the Confirm dialog', 'dialogCancel'],
    ['Cancel in Tasks', 'cancel'],
    ['Save in the toolbar', 'save'],
    ['Erase in Invoices', 'erase'],
    ['first Delete', 'milk'],
    ['second Delete', 'dog'],
    ['2nd Delete button', 'dog'],
    ['Delete #2', 'dog'],
    ['last Delete', 'dog'],
    ['first checkbox', 'milkDone'],
    ['last checkbox', 'dogDone'],
    ['Sign in', 'signIn'],
    ['Sign in button', 'signIn'],
    ['Shops near me', 'nearMe'],
    ['Big button', 'bigButton'],
    ['"Big" button', 'big'],
    ['First', 'first'],
    ['Issue #2', 'issue'],
    ['cafe\u0301 "noir"', 'cafe'],
    ['名前を付けて保存', 'japanese'],
    ['Register button', 'register'],
    ["Don't Keep", 'dontKeep'],
    ['  text field "Email:" = "a [b]" [focused, invalid]', 'email'],
  ])('%s', (description, id) => expect(ids(APP, description)).toEqual([id]));
});

describe('no match', () => {
  test.each([
    ['Invoices button', 'context alone never selects'],
    ['Register link in the footer', 'there is no footer'],
    ['Delete near Pay rent', 'that row has none'],
    ['Erase near Buy milk', 'it is far away'],
    ['third Delete', 'there are two'],
    ['Keep', 'the only label with it negates it'],
    ['publish', 'a sentence only mentions it'],
    ['Sav', 'part of a word'],
    ['保存', 'the label means "Save As"'],
    ['Search box', 'no field is for searching'],
    ['+', 'part of other symbols'],
    ['Save field', 'a button is no field'],
  ])('%s: %s', (description) => expect(ids(APP, description)).toEqual([]));
});

test.each([
  ['Delete', ['milk', 'dog']],
  ['Cancel', ['cancel', 'dialogCancel']],
  ['Zoom', ['zoomIn', 'zoomOut']],
  ['Menu', ['file', 'edit']],
])('%s is ambiguous', (description, expected) => expect(ids(APP, description)).toEqual(expected));

test('a kind that is also a word of a label is ambiguous', () => {
  const snapshot = windowWith(named('size', 'dropdown', 'Size'), named('all', 'button', 'Select all'));
  expect(ids(snapshot, 'Select')).toEqual(['size', 'all']);
});

test('a lookalike of another kind does not win over part of a label of the kind named', () => {
  const snapshot = windowWith(named('box', 'checkbox', 'Delete'), named('all', 'button', 'Delete all'));
  expect(ids(snapshot, 'Delete button')).toEqual(['box', 'all']);
});

test('in a flat grid, a neighbour is on the same line', () => {
  const snapshot = windowWith(
    element('text', 'Alpha', { at: [0, 0] }),
    element('text', 'Beta', { at: [0, 24] }),
    named('beta', 'button', 'Edit', { at: [100, 24] }),
  );
  expect(ids(snapshot, 'Edit near Beta')).toEqual(['beta']);
  expect(ids(snapshot, 'Edit near Alpha')).toEqual([]);
});

test('a card is found by its title, and a card without the button gives none', () => {
  const card = (x, name, ...rest) =>
    element('group', '', { at: [x, 0, 100, 120] }, [
      element('heading', name, { at: [x, 0] }),
      element('text', '$5', { at: [x, 40] }),
      ...rest,
    ]);
  const snapshot = windowWith(
    card(0, 'Tea', named('tea', 'button', 'Add', { at: [0, 80] })),
    card(110, 'Jam', named('jam', 'button', 'Add', { at: [110, 80] })),
    card(220, 'Rye'),
  );
  expect(['Tea', 'Jam', 'Rye'].map((name) => ids(snapshot, `Add near ${name}`))).toEqual([['tea'], ['jam'], []]);
});

test('a row is known by its text', () => {
  const task = (text, id) => element('row', '', {}, [element('cell', text), named(id, 'button', 'Delete')]);
  const snapshot = windowWith(task('Buy milk', 'milk'), task('Buy milk again', 'again'));
  expect(ids(snapshot, 'Delete in the Buy milk row')).toEqual(['milk']);
  expect(ids(snapshot, 'Delete near Buy milk again')).toEqual(['again']);
  expect(ids(snapshot, 'Delete near Buy')).toEqual(['milk', 'again']);
});

describe('refusals', () => {
  const refusal = (snapshot, description) => {
    try {
      return findTarget(snapshot, description);
    } catch (error) {
      return error;
    }
  };

  test('several matches are listed as descriptions that tell them apart', () => {
    const candidates = ['button "Delete" near "Buy milk"', 'button "Delete" near "Walk dog"'];
    expect(refusal(APP, 'Delete')).toMatchObject({ code: 'ambiguous', data: { candidates } });
  });

  test('a misspelling gets suggestions, not a guess', () => {
    expect(refusal(APP, 'Regster')).toMatchObject({ code: 'no_match', data: { candidates: ['link "Register"'] } });
  });

  test('a disabled exact match is not passed over for an enabled partial one', () => {
    const snapshot = windowWith(element('button', 'Send', { states: ['disabled'] }), element('button', 'Send later'));
    expect(refusal(snapshot, 'Send')).toMatchObject({ code: 'not_actionable' });
  });

  test('what is behind a modal does not count, and the error says why', () => {
    const blocked = { states: ['blocked'] };
    const snapshot = createSnapshot([
      element('dialog', 'Confirm', { states: ['modal'] }, [named('inner', 'button', 'Cancel')]),
      element('window', 'Main', blocked, [element('button', 'Cancel', blocked), element('button', 'Print', blocked)]),
    ]);
    expect(ids(snapshot, 'Cancel')).toEqual(['inner']);
    expect(refusal(snapshot, 'Print').message).toBe('The button "Print" is behind the dialog "Confirm".');
  });
});

test.each([
  ['File > Save As', ['File', 'Save As']],
  ['File>Export→As PDF', ['File', 'Export', 'As PDF']],
  ['View > "a > b"', ['View', '"a > b"']],
  ['Next >', undefined],
  ['>', undefined],
])('menu path %s', (description, steps) => expect(parseMenuPath(description)).toEqual(steps));

test("part of a label never stands for something more destructive, or for another row's control", () => {
  const app = windowWith(
    row(0, 'Buy milk', named('milk', 'button', 'Archive', { at: [200, 0] })),
    row(40, 'Pay rent', named('rent', 'button', 'Archive older', { at: [200, 40] })),
    named('account', 'button', 'Save and delete account', { at: [0, 80] }),
    named('all', 'button', 'Replace all', { at: [0, 120] }),
    named('second', 'list item', 'Row 2', { at: [0, 160] }),
  );
  for (const description of ['Archive near Pay rent', 'Save', 'Replace', 'Item 2'])
    expect([ids(app, description), guessed(app, description)]).toEqual([[], []]);
  expect([ids(app, 'delete account'), guessed(app, 'delete account')]).toEqual([[], ['account']]);
  expect([ids(app, 'older near Pay rent'), guessed(app, 'older near Pay rent')]).toEqual([[], ['rent']]);
});

test('a destructive match still makes the other partial matches ambiguous', () => {
  const app = windowWith(
    named('pay', 'button', 'Pay invoice', { at: [0, 0] }),
    named('void', 'button', 'Void invoice', { at: [0, 40] }),
    named('delete', 'button', 'Delete filter', { at: [0, 80] }),
    named('apply', 'button', 'Apply filter', { at: [0, 120] }),
  );
  expect(ids(app, 'invoice')).toEqual(['pay', 'void']);
  expect(ids(app, 'filter')).toEqual(['delete', 'apply']);
  expect([guessed(app, 'first invoice'), guessed(app, 'second invoice')]).toEqual([[], ['void']]);
});

test('a kind alone may also be part of a label, unless labels have to be whole', () => {
  const app = windowWith(
    named('box', 'checkbox', 'Done', { at: [0, 0] }),
    named('add', 'button', 'Add checkbox', { at: [0, 40] }),
  );
  expect(ids(app, 'checkbox')).toEqual(['box', 'add']);
  expect(resolve(app, 'checkbox', { wholeLabel: true }).map(({ id }) => id)).toEqual(['box']);
});

test('a password is not typed into a field that only mentions one', () => {
  const app = windowWith(
    named('hint', 'text field', 'Password hint'),
    named('mail', 'text field', 'Email for password reset'),
  );
  expect(ids(app, 'password field')).toEqual([]);
  expect(ids(windowWith(named('new', 'text field', 'New password')), 'password')).toEqual(['new']);
});

test("links to one address are interchangeable, but not across a table's rows", () => {
  const page = (role) =>
    windowWith(...['a', 'b'].map((id) => element(role, '', {}, [named(id, 'link', 'Drop', { href: '/sql' })])));
  const click = (role) => findTarget(page(role), 'Drop', { mayFollowAny: true }).id;
  expect(click('group')).toBe('a');
  expect(() => click('row')).toThrow('matches 2 elements');
});
