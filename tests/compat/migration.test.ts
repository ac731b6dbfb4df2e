import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PLAYWRIGHT_SPELLING } from '../../src/actions/shared/chords.js';
import { migrateRecord } from '../../src/compat/ledger-v1.js';
import { reportedAction } from '../../src/compat/report-action.js';
import { Database } from '../../src/ledger/database.js';
import { Run } from '../../src/ledger/run.js';
import { Workspace } from '../../src/session/workspace.js';
import { click, HOME, LAUNCH } from '../support/fake-driver.js';
import { scratchFolder, scratchLedger } from '../support/verdicts.js';

const press = (key) => ({ kind: 'press', key });
const keys = (key, ...modifiers) => ({ kind: 'keys', chords: [{ modifiers, key }] });
const INPUTS = [{ verb: 'click' }];
const oldFinding = (more) => ({
  title: 'Bug',
  check: { symptom: { kind: 'crash' }, method: 'load', url: HOME, lead: [], views: [], harmless: [], ...more },
});

/** Also checks that the row is not changed in place, and that migrating again changes nothing. */
function migrate(kind, row) {
  const text = JSON.stringify(row);
  const migrated = migrateRecord(kind, row);
  expect(JSON.stringify(row)).toBe(text);
  expect(migrateRecord(kind, JSON.parse(JSON.stringify(migrated)))).toEqual(migrated);
  return migrated;
}

test.each([
  ['step', { tool: 'observe' }, { tool: 'observe' }],
  ['step', { action: click('Save'), touches: INPUTS }, { action: click('Save'), inputs: INPUTS }],
  ['step', { action: { ...press('Delete'), target: 'Name' } }, { action: { ...keys('fwd-delete'), target: 'Name' } }],
  ['step', { action: press('Meta+a') }, { action: keys('a', 'super') }],
  ['step', { action: press('[secret]') }, { action: keys('[secret]') }],
  ['step', { action: press('Arrow[secret]') }, { action: keys('[secret]') }],
  ['step', { action: keys('delete') }, { action: keys('delete') }],
  ['finding', { title: 'Unchecked' }, { title: 'Unchecked' }],
  ['observation', oldFinding(), oldFinding()],
])('the %s %j', (kind, row, migrated) => expect(migrate(kind, row)).toEqual(migrated));

test.each([
  [
    { kind: 'present', text: 'NaN' },
    { kind: 'text_absent', text: 'NaN', within: 0 },
  ],
  [
    { kind: 'absent', text: 'Milk', anchor: 'Trip' },
    { kind: 'text_visible', text: 'Milk', anchor: 'Trip', within: 5 },
  ],
  [
    { kind: 'status', status: 500 },
    { kind: 'page_status', is_not: 500 },
  ],
  [
    { kind: 'error', message: 'boom' },
    { kind: 'no_errors', message: 'boom' },
  ],
  [{ kind: 'crash' }, { kind: 'still_running', seconds: 3, type: 'crash' }],
  [{ kind: 'hang' }, { kind: 'still_running', seconds: 3, type: 'hang' }],
])('the symptom %j', (symptom, assertion) =>
  expect(migrate('finding', oldFinding({ symptom }))).toEqual({
    title: 'Bug',
    check: {
      ...{ start: { url: HOME }, setup: [], steps: [], should: [{ assertion, views: [], isSymptom: true }] },
      ...{ method: 'load', url: HOME, knownWarnings: [] },
    },
  }),
);

test("a check's steps, views and script", () => {
  const [seen, script] = [
    { place: HOME, neighbours: ['list'] },
    { start: { url: HOME }, setup: ['eval_js'] },
  ];
  const { check } = migrate(
    'finding',
    oldFinding({
      lead: [press('Tab')],
      views: [{ ...seen, chosen: ['All'], harmless: ['a sign-in form'] }],
      script: { ...script, steps: [{ move: press('Escape'), touches: INPUTS, call: 4 }] },
    }),
  );
  expect(check).toMatchObject({
    ...script,
    steps: [
      { action: keys('esc'), inputs: INPUTS, call: 4, isDone: true },
      { action: { kind: 'navigate', url: HOME } },
      { action: keys('tab') },
    ],
    should: [{ views: [{ ...seen, selected: ['All'], warnings: [{ kind: 'sign_in' }] }] }],
  });
});

const [ADD, TAB, GO] = [click('Add'), click('Tab'), { kind: 'navigate', url: HOME }];
const FIRST = { url: 'http://app.test/' };

test.each([
  ['a replay', { method: 'replay' }, FIRST, [ADD], [FIRST, [ADD], []]],
  ['a page that only loads led to', {}, FIRST, [GO], [{ url: HOME }, [TAB], []]],
  ['a page that steps led to', {}, FIRST, [GO, ADD], [FIRST, [GO, ADD, GO, TAB], [GO, ADD]]],
  ['an app without steps', { url: undefined }, LAUNCH, [], [LAUNCH, [TAB], []]],
  ['an app that steps led to', { url: undefined }, LAUNCH, [ADD], [LAUNCH, [ADD, { kind: 'relaunch' }, TAB], [ADD]]],
])('the scenario of %s', (_, more, start, moves, expected) => {
  const script = { start, setup: [], steps: moves.map((move) => ({ move })) };
  const { check } = migrate('finding', oldFinding({ lead: [TAB], script, ...more }));
  const actions = (steps) => steps.map(({ action }) => action);
  expect([check.start, actions(check.steps), actions(check.steps.filter(({ isDone }) => isDone))]).toEqual(expected);
});

test.each([
  ['a sign-in form', [{ kind: 'sign_in' }]],
  ['a dialog that waits for an answer', [{ kind: 'dialog' }]],
  ['the message "error in \\"a\\" #"', [{ kind: 'message', text: 'error in "a" #' }]],
  [
    'a failed request (HTTP 404 for GET /a (b))',
    [{ kind: 'failed_request', cause: 'HTTP 404', method: 'GET', pathname: '/a (b)' }],
  ],
  ['a [secret] form', []],
  ['the [secret] "loading"', []],
  ['the message "a\\[secret]"', []],
  ['a failed [secret] (HTTP 404 for GET /a)', []],
])('the warning %s', (sentence, warnings) =>
  expect(migrate('finding', oldFinding({ harmless: [sentence] })).check.knownWarnings).toEqual(warnings),
);

// All that version 1 could store as a key on the web.
const numbered = (prefix, from, count) => Array.from({ length: count }, (_, index) => `${prefix}${from + index}`);
const NAMED = [
  ...'Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft'.split(' '),
  ...'ArrowRight ContextMenu CapsLock Shift Control Alt Meta'.split(' '),
  ...'Enter Add Subtract Multiply Divide Decimal'.split(' ').map((name) => `Numpad${name}`),
  ...numbered('F', 1, 12),
  ...numbered('Numpad', 0, 10),
];
const CODES = [
  ...'Backquote Minus Equal Backslash BracketLeft BracketRight Semicolon Quote Comma Period Slash'.split(' '),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => `Key${letter}`),
  ...numbered('Digit', 0, 10),
];
const ASCII = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
const PREFIXES = ['', 'Shift+', 'Control+', 'Alt+', 'Meta+', 'ControlOrMeta+', 'Control+Alt+Shift+'];
const reported = (key) => reportedAction(migrateRecord('step', { action: press(key) }).action, { surface: 'web' }).key;

test.each([...PREFIXES, 'Shift+Control+', 'Control+Control+'])(
  'every key of version 1 migrates after "%s"',
  (prefix) => {
    for (const key of [...NAMED, ...CODES, ...ASCII, ...(prefix ? [] : [...'éİß€中😀\u200b'])]) {
      const [chord] = migrateRecord('step', { action: press(prefix + key) }).action.chords;
      expect(PLAYWRIGHT_SPELLING.format(chord), key).toBeTruthy();
    }
  },
);

test.each(PREFIXES)('a report spells named keys after "%s" as version 1 did', (prefix) => {
  const chords = NAMED.map((key) => prefix + key);
  expect(chords.map(reported)).toEqual(chords);
});

test.each([
  [undefined, 'web'],
  [click('Save'), 'web'],
  [keys('delete'), 'screen'],
])('a report leaves %j on %s as it is', (action, surface) => expect(reportedAction(action, { surface })).toBe(action));

test('a version 1 ledger becomes version 2 only when a server opens it to write, and its old server can go on writing', async () => {
  const home = scratchFolder();
  const schema =
    'CREATE TABLE records (run TEXT, kind TEXT, number INTEGER, data TEXT, PRIMARY KEY (run, kind, number))';
  const old = await Database.open(join(home, '.argus', 'ledger.db'), { noun: 'ledger', id: 0, version: 1, schema });
  onTestFinished(() => old.close());
  const write = (kind, number, row) =>
    old.write('INSERT INTO records VALUES (?, ?, ?, ?)', 'old', kind, number, JSON.stringify(row));
  const version = () => old.one('SELECT user_version FROM pragma_user_version').user_version;
  write('step', 1, { action: press('Tab') });
  expect(version()).toBe(1);

  const run = new Run(await scratchLedger(home), undefined, 'old');
  expect(version()).toBe(1);
  const workspace = new Workspace({ outputDir: home, abortFile: join(home, 'abort') });
  onTestFinished(() => workspace.close());
  await workspace.openLedger();
  expect(version()).toBe(2);
  write('step', 2, { action: press('Delete') });
  write('finding', 1, oldFinding());
  expect(run.all('step')).toEqual([{ action: keys('tab') }, { action: keys('fwd-delete') }]);
  expect(run.one('finding').check.should[0].assertion).toEqual({ kind: 'still_running', seconds: 3, type: 'crash' });
  expect(JSON.parse(run.ledger.readOne('old', 'step', 1).data)).toEqual({ action: press('Tab') });
});
