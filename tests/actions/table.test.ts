import { describe, expect, test } from 'vitest';
import {
  ACTION_STEPS,
  definitionOf,
  describeAction,
  mapSecrets,
  masked,
  typedIn,
  typesText,
} from '../../src/actions/index.js';
import * as ACTIONS from '../../src/actions/table.js';
import { writeStep } from '../../src/steps/syntax.js';
import { action, DESKTOP, TERMINAL, WEB } from '../support/fake-driver.js';

const DRIVERS = { web: WEB, desktop: DESKTOP, terminal: TERMINAL };
const at = { x: 1, y: 2 };

// By kind: the written value, the stored fields, the texts that may be secret, and the drivers if not all that have it.
const SAMPLES = {
  back: [[true, {}]],
  click: [
    ['Save', { target: 'Save', button: 'left', count: 1 }],
    [
      { target: 'Row', button: 'right', count: 2, modifiers: ['shift'] },
      { target: 'Row', button: 'right', count: 2, modifiers: ['shift'] },
    ],
  ],
  click_at: [
    [
      { ...at, hold_ms: 50 },
      { at, holdMs: 50, button: 'left', count: 1 },
    ],
  ],
  close_tab: [[0, { index: 0 }]],
  device: [['iPhone 15', { name: 'iPhone 15' }]],
  drag: [
    [
      { from_x: 1, from_y: 2, to_x: 3, to_y: 4, duration_ms: 50 },
      { from: at, to: { x: 3, y: 4 }, durationMs: 50 },
    ],
  ],
  fault: [
    ['offline', { name: 'offline' }, [], 'web'],
    [{ name: 'http_500', request: 'POST /api/tasks' }, { name: 'http_500', request: 'POST /api/tasks' }, [], 'web'],
    [{ name: 'disk_full', folder: 'notes' }, { name: 'disk_full', folder: 'notes' }, [], 'desktop'],
  ],
  drag_onto: [
    [
      { from: 'Card', to: 'Done' },
      { target: 'Card', onto: 'Done' },
    ],
  ],
  drop: [
    [
      { onto: 'Zone', file: 'a.txt' },
      { target: 'Zone', path: 'a.txt' },
    ],
  ],
  form: [
    [
      { fields: { User: 'ada', PIN: 'hunter2' }, submit: 'Go' },
      {
        fields: [
          ['User', 'ada'],
          ['PIN', 'hunter2'],
        ],
        submit: 'Go',
      },
      ['ada', 'hunter2'],
    ],
  ],
  hover: [['Help', { target: 'Help' }]],
  hover_at: [[at, { at }]],
  keys: [
    ['7', { chords: [{ modifiers: [], key: '7' }] }, ['7']],
    [{ key: 'Control+s', in: 'Body' }, { chords: [{ modifiers: ['ctrl'], key: 's' }], target: 'Body' }, [], ['web']],
    [
      ['shift-q', 'tab'],
      {
        chords: [
          { modifiers: ['shift'], key: 'q' },
          { modifiers: [], key: 'tab' },
        ],
      },
      ['Q'],
      ['desktop', 'terminal'],
    ],
  ],
  media: [
    ['dark', { colorScheme: 'dark' }],
    [{ reduced_motion: 'reduce' }, { reducedMotion: 'reduce' }],
  ],
  navigate: [['/?token=hunter2', { url: '/?token=hunter2' }, ['/?token=hunter2']]],
  paste: [[{ into: 'PIN', text: 'hunter2' }, { target: 'PIN', text: 'hunter2' }, ['hunter2']]],
  relaunch: [
    [true, {}],
    [{ app: 'notes', args: ['a.txt'] }, { command: { target: 'notes', args: ['a.txt'] } }, [], ['desktop']],
  ],
  switch_user: [['viewer', { name: 'viewer' }]],
  switch_app: [
    [
      { app: 'notes', args: ['a.txt'] },
      { app: 'notes', command: { target: 'notes', args: ['a.txt'] } },
    ],
  ],
  resize: [
    [
      { width: 400, height: 300 },
      { width: 400, height: 300 },
    ],
  ],
  scroll: [
    ['down', { direction: 'down', amount: 5 }],
    [
      { direction: 'left', amount: 2, target: 'List' },
      { direction: 'left', amount: 2, target: 'List' },
    ],
  ],
  select: [
    [
      { in: 'Size', value: 'Large' },
      { target: 'Size', value: 'Large' },
    ],
  ],
  switch_tab: [[1, { index: 1 }]],
  type: [
    [
      { into: 'PIN', text: 'hunter2\n', mode: 'append' },
      { target: 'PIN', text: 'hunter2\n', mode: 'append' },
      ['hunter2\n'],
      ['web', 'desktop'],
    ],
    ['hunter2', { target: 'terminal', text: 'hunter2' }, ['hunter2'], ['terminal']],
  ],
  type_at: [[{ ...at, text: 'hunter2' }, { at, text: 'hunter2' }, ['hunter2']]],
  upload: [
    [
      { into: 'Photo', files: ['a.png', 'b.png'] },
      { target: 'Photo', paths: ['a.png', 'b.png'] },
    ],
  ],
  wait: [[1.5, { seconds: 1.5 }]],
};

describe.each(Object.entries(ACTIONS))('%s', (kind, { name = kind }) => {
  const drivers = Object.keys(DRIVERS).filter((driver) => DRIVERS[driver].actions.includes(kind));

  test.each(drivers)('is read and written back on %s', (driver) => {
    const supports = DRIVERS[driver];
    const samples = (SAMPLES[kind] ?? []).filter(([, , , only = drivers]) => only.includes(driver));
    expect(samples, 'Add a sample.').not.toEqual([]);
    for (const [value, fields] of samples) {
      const stored = JSON.parse(JSON.stringify(action({ [name]: value }, supports)));
      expect(stored).toEqual({ kind, ...fields });
      expect(writeStep(definitionOf(stored), stored, supports)).toEqual({ [name]: value });
      expect(describeAction(stored, supports)).toMatch(/^(?!.*(?:undefined|\[object))[a-z]/);
    }
  });

  test('masks what it types, and nothing else', () => {
    for (const [, fields, typed = []] of SAMPLES[kind]) {
      const stored = { kind, ...fields };
      const hidden = mapSecrets(stored, masked);
      expect([typedIn(stored), typedIn(hidden)]).toEqual([typed, typed.map(masked)]);
      expect(JSON.stringify(hidden)).not.toContain('hunter2');
      if (typed.length === 0) expect(hidden).toEqual(stored);
      else expect(typesText(stored)).toBe(kind !== 'navigate');
    }
  });

  test('is refused where the driver lacks it', () => {
    for (const [driver, supports] of Object.entries(DRIVERS))
      expect(ACTION_STEPS[name].isSupported(supports)).toBe(drivers.includes(driver));
    expect(drivers).not.toEqual([]);
  });
});

test('a masked text keeps its final line break', () =>
  expect(['a', 'a\n'].map(masked)).toEqual(['[secret]', '[secret]\n']));

test('a masked key is filled in again', () => {
  const hidden = mapSecrets(action({ press: 'Shift+q' }), masked);
  expect(mapSecrets(hidden, () => 'Q').chords).toEqual([{ modifiers: [], key: 'Q' }]);
});

test("a prompt's answer accepts the dialog, is masked, and is for the web only", () => {
  const written = { click: { target: 'Rename', prompt_text: 'hunter2' } };
  expect(mapSecrets(action(written), masked)).toMatchObject({ acceptDialog: true, promptText: '[secret]' });
  expect(() => action(written, DESKTOP)).toThrow("answers a page's dialog");
});

test('every action of the web has a Playwright form', () =>
  expect(DRIVERS.web.actions.filter((kind) => !definitionOf({ kind }).playwright)).toEqual([]));
