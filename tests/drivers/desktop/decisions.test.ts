import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerTo, kindOf } from '../../../src/drivers/desktop/apps/quit-question.js';
import { opensRealFiles } from '../../../src/drivers/desktop/apps/real-files.js';
import { rowsNamed } from '../../../src/drivers/desktop/input/far-rows.js';
import { buildSnapshot, mergeSnapshots } from '../../../src/drivers/desktop/tree/snapshot.js';
import { sectionsFor, textsFor } from '../../../src/drivers/segments.js';
import { focusedIn } from '../../../src/tree/element.js';
import { SecretFields } from '../../../src/tree/secret-fields.js';
import { scratchFolder } from '../../support/host.js';

const element = (role, name, children = []) => ({ id: name, role, name, aliases: [], states: new Set(), children });

test.each([
  ['Save changes before closing?', ['Close without Saving', 'Cancel', 'Save'], 'Close without Saving', true],
  ['Do you want to keep this document?', ['Don’t Save', 'Cancel', 'Save'], 'Don’t Save', true],
  ['Do you want to save the changes?', ['Yes', 'No', 'Cancel'], 'No', true],
  ['Quit without saving?', ['Yes', 'No'], undefined, true],
  ['Are you sure you want to quit?', ['Quit', 'Cancel'], 'Quit', false],
  ['Quit and delete the downloads?', ['OK', 'Cancel'], undefined, true],
  ['New contact', ['OK', 'Close'], undefined, true],
  ['Änderungen speichern?', ['OK', 'Abbrechen'], undefined, true],
])('the answer to "%s"', (text, buttons, name, losesData) => {
  const answer = answerTo(
    element('dialog', '', [element('text', text), ...buttons.map((one) => element('button', one))]),
  );
  expect([answer.button?.name, answer.losesData]).toEqual([name, losesData]);
});

test('a dialog is a mere message only if its one button stops nothing', () => {
  const kindWith = (...parts) => kindOf(element('dialog', '', parts));
  const [ok, cancel] = ['OK', 'Cancel'].map((name) => element('button', name));
  expect([
    kindWith(ok),
    kindWith(cancel),
    kindWith(ok, element('progress bar', '')),
    kindWith(ok, element('checkbox', 'All')),
  ]).toEqual(['message', 'question', 'question', 'form']);
});

test('of two processes that each report a focus, the one with the keyboard has it', () => {
  const part = (id, states, focused) => {
    const frame = { x: 0, y: 0, width: 200, height: 100 };
    const nodes = [
      { handle: id, parent: -1, role: 'frame', window: id, states: [], frame },
      { handle: `${id} field`, parent: 0, role: 'entry', states: ['editable', 'focused', ...states], frame },
    ];
    const windows = [{ id, title: id, kind: 'normal', frame, dialog: false, modal: false, focused }];
    return buildSnapshot({ windows, nodes, truncated: false, disturbed: false }, new SecretFields());
  };
  const merged = mergeSnapshots([part('prompt', ['secure'], true), part('main', [], false)], []);
  expect(focusedIn(merged).role).toBe('password field');
});

test('a path argument is real unless it stays in the private home folder', () => {
  const outside = scratchFolder();
  const home = join(outside, 'home');
  mkdirSync(home);
  writeFileSync(join(outside, 'a.txt'), '');
  symlinkSync(join(outside, 'a.txt'), join(home, 'link.txt'));
  const isReal = (target, ...args) => opensRealFiles({ target, args, cwd: outside }, home);
  const real = [
    'a.txt',
    `${outside}/new.txt`,
    `--file=${outside}/a.txt`,
    `file://${outside}/a.txt`,
    `${home}/link.txt`,
    `${home}/../a.txt`,
  ];
  expect(real.filter((arg) => !isReal('editor', arg))).toEqual([]);
  expect([`${home}/new.txt`, '--new-window', 'about:blank', ''].filter((arg) => isReal('editor', arg))).toEqual([]);
  expect([isReal('python3', '-u', 'a.txt'), isReal('python3', 'app.py', 'a.txt')]).toEqual([false, true]);
});

test('a date goes into the parts that it belongs to, or is refused', () => {
  const named = (...names) => names.map((name) => ({ name }));
  expect(textsFor(named('Day', 'Month', 'Year'), '2027-03-14')).toEqual(['14', '03', '2027']);
  expect(
    textsFor(
      [12, 31, 9999].map((maximum) => ({ name: '', maximum })),
      '2027-03-14',
    ),
  ).toEqual(['03', '14', '2027']);
  expect(textsFor(named('Tag', 'Monat', 'Jahr'), '2027-03-14')).toBeUndefined();
  expect(textsFor(named('Tag', 'Monat', 'Jahr'), '4.3.2027')).toEqual(['04', '03', '2027']);
  expect(textsFor(named('Hours', 'Minutes', 'AM/PM'), '00:05')).toEqual(['12', '05', 'AM']);
  expect(textsFor(named('Hours', 'Minutes'), '14:30')).toEqual(['14', '30']);
  expect(textsFor(named('Hours', 'Minutes'), '14:30:15')).toBeUndefined();
  expect(sectionsFor('1 Jan 2000', '2027-03-14')).toEqual(['14', 'Mar', '2027']);
  expect(sectionsFor('2000/01/01', '2027-03-14')).toEqual(['2027', '03', '14']);
  expect(sectionsFor('1/1/2000', '2027-03-14')).toBeUndefined();
});

test('a far row is found only by a whole text', () => {
  const rows = [
    ['Box 1', '7 kg'],
    ['Box 15', '7 kg'],
  ];
  const found = ['Box 1', 'cell "Box 15"', 'checkbox near Box 15', '7 kg', '7 kg near Box 15', 'Box'].map((one) =>
    rowsNamed(rows, one),
  );
  expect(found).toEqual([[0], [1], [1], [0, 1], [1], []]);
});
