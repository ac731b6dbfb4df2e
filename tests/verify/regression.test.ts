import { describe, expect, test } from 'vitest';
import { Run } from '../../src/ledger/run.js';
import { journalOf } from '../../src/verify/journal.js';
import { recheck, regressionLine } from '../../src/verify/regression.js';
import {
  action,
  click,
  DESKTOP,
  failure,
  fakeDriver,
  HOME,
  type,
  useVirtualClock,
  WEB,
  withDeadline,
} from '../support/fake-driver.js';
import { newProject } from '../support/project.js';
import { checkFor, scratchLedger } from '../support/verdicts.js';

useVirtualClock();

const NAN = { expect: 'present', target_text: 'NaN' };
const [ADD, TAB, GO] = [click('Add'), click('Tab'), action({ navigate: HOME })];
/** Steps that the session had done, and the load after them. */
const after = (...actions) => ({
  start: { url: 'http://app.test/' },
  steps: [...actions.map((one, index) => ({ action: one, call: index + 1, isDone: true })), { action: GO }],
});

describe('recheck', () => {
  const run = (driver, { entry = { run: 'earlier' }, clause = NAN, ...more }, options) =>
    withDeadline((deadline) =>
      recheck({ ...entry, check: checkFor(clause, { url: HOME, ...more }) }, driver, deadline, options),
    );
  const SECRET = 'Its text or address holds a secret, which was not stored.';
  const CLEARED = 'It was found with storage cleared, which a replay of its steps does not repeat.';

  test.each([
    ['still there', { shows: ['NaN'] }, {}, 'STILL-PRESENT', 'on a fresh start, it held 2/2 times'],
    ['there once', { showsPerStart: [['NaN']] }, {}, 'STILL-PRESENT', 'on a fresh start, it held 1/2 times'],
    ['fixed', {}, after(ADD), 'NO-LONGER-REPRODUCES', 'after 2 steps, it held 0/2 times'],
    [
      "fixed, from the Python Argus's journal",
      {},
      { entry: {} },
      'NO-LONGER-REPRODUCES',
      'on a fresh start, it held 0/2 times; its journal has no steps',
    ],
    ['on an error page', { status: 503 }, {}, 'INCONCLUSIVE', '"NaN" was not seen, but the page answered HTTP 503.'],
    [
      'whose steps diverge',
      { actionError: failure('no_match') },
      after(ADD),
      'INCONCLUSIVE',
      'Step 1 (click "Add") could not be repeated: It failed with no_match.',
    ],
    ['with a secret in its text', {}, { clause: { ...NAN, target_text: '[secret]' } }, 'INCONCLUSIVE', SECRET],
    ['with a secret in its URL', {}, { url: `${HOME}?t=[secret]` }, 'INCONCLUSIVE', SECRET],
    ['with a secret in its start', {}, { start: { url: '/[secret]' } }, 'INCONCLUSIVE', SECRET],
    [
      'with a secret in a step',
      {},
      after(type('Password', '[secret]')),
      'INCONCLUSIVE',
      expect.stringContaining('ARGUS_INPUT_1'),
    ],
    ['found with storage cleared, after steps', {}, { clearStorage: true, ...after(ADD) }, 'INCONCLUSIVE', CLEARED],
    [
      'found with storage cleared, on a load',
      {},
      { clearStorage: true, steps: [{ action: TAB }, { action: TAB }] },
      'NO-LONGER-REPRODUCES',
      'after 2 steps, it held 0/2 times',
    ],
  ])('a finding %s', async (_, script, more, result, reason) =>
    expect(await run(fakeDriver(script), more)).toEqual({ ...(more.entry ?? { run: 'earlier' }), result, reason }),
  );

  test.each([
    [true, { cookies: [] }, true],
    [true, undefined, false],
    [false, { cookies: [] }, false],
  ])('with clearStorage %s and the sign-in %j, it clears storage: %s', async (clearStorage, state, clears) => {
    const [driver, options] = [fakeDriver(), { width: 400 }];
    await run(driver, { clearStorage, options }, { state });
    expect(driver.callsTo('freshStarts')).toEqual([
      { from: { options, state }, clearStorage: clears, mayDiscard: true, shareAs: expect.any(String) },
    ]);
  });

  test.each([
    ['left from an earlier run', () => ['Milk'], 'INCONCLUSIVE'],
    ['left, and added again', ({ actions }) => ['Milk', ...(actions[0] ? ['Milk'] : [])], 'NO-LONGER-REPRODUCES'],
    ['new', ({ actions }) => ['List', ...(actions[0] ? ['Milk'] : [])], 'NO-LONGER-REPRODUCES'],
  ])('with what its steps enter %s', async (_, shows, result) => {
    const more = { clause: { should: [{ text_visible: 'Milk' }] }, ...after(type('Item', 'Milk\n')) };
    expect((await run(fakeDriver({ shows }), more)).result).toBe(result);
  });

  test('errors from before the fresh start of its verdict do not count', async () => {
    const driver = fakeDriver({ errors: ({ url }) => (url === HOME ? [] : ['401 GET /me']) });
    await run(driver, { clause: { should: [{ no_errors: true }] }, ...after(ADD) });
    expect(driver.callsTo('restart').slice(0, 2)).toEqual([{ url: 'http://app.test/' }, { url: HOME }]);
  });

  test('types the secrets that the session still knows', async () => {
    const [driver, typed] = [fakeDriver(), type('Password', 'hunter2')];
    await run(driver, after(type('Password', '[secret]')), { unredacted: new Map([[1, typed]]) });
    expect(driver.callsTo('perform')[0]).toEqual(typed);
  });

  test.each(['cancelled', 'browser_unavailable', 'desktop_unavailable'])('passes %s on', (code) => {
    const driver = { ...fakeDriver(), freshStarts: () => Promise.reject(failure(code)) };
    return expect(run(driver, {})).rejects.toMatchObject({ code });
  });
});

test('a result is one line', () =>
  expect(regressionLine({ result: 'INCONCLUSIVE', title: 'Two\nlines', reason: 'why' })).toBe(
    'INCONCLUSIVE "Two\\nlines": why',
  ));

describe('journalOf', () => {
  const finding = (title, clause = NAN, more = {}) => ({
    title,
    type: 'ux_issue',
    verdict: 'verified',
    check: checkFor(clause, { url: HOME }),
    ...more,
  });
  async function journal(supports, runs) {
    const ledger = await scratchLedger();
    for (const [index, [contract, ...findings]] of runs.entries()) {
      const run = new Run(ledger, undefined, `run${index}`);
      run.put('run', { surface: supports.kind, url: HOME, started_at: `2026-01-0${index + 1}`, ...contract });
      for (const one of findings) run.put('finding', one);
    }
    const entries = journalOf(ledger, supports, {
      folder: ledger.folder,
      url: HOME,
      isApp: ({ id }) => id === 'notes',
    });
    return entries.map(({ title, run, fingerprint }) => [title, run, fingerprint]);
  }

  test("takes the site's reproduced findings, and the latest of each symptom", async () =>
    expect(
      await journal(WEB, [
        [{}, finding('Old'), finding('Flaky', { expect_status: 500 }, { verdict: 'intermittent' })],
        [{}, finding('New', { ...NAN, target_text: 'nan' }), finding('No', NAN, { verdict: 'not_reproduced' })],
        [{}, finding('Unchecked', NAN, { check: undefined })],
        [{ url: 'http://other.test/' }, finding('Another site')],
        [{ surface: 'external' }, finding('Another kind')],
      ]),
    ).toEqual([
      ['New', 'run1', 'ux_issue|/list|present|nan|load'],
      ['Flaky', 'run0', 'ux_issue|/list|status|500|load'],
    ]));

  test('keeps bugs that share a symptom or a title', async () => {
    const by = (step) => ({ check: checkFor(NAN, { url: HOME, steps: [{ action: step }] }) });
    const should = (text) => ({ should: [{ text_visible: text }] });
    const entries = await journal(WEB, [
      [{}, finding('Adding', NAN, by(ADD)), finding('Switching', NAN, by(TAB))],
      [{}, finding('Adding again', NAN, by(ADD)), finding('Lost', should('Milk')), finding('Lost', should('Tea'))],
    ]);
    expect(entries.map(([title]) => title)).toEqual(['Adding again', 'Switching', 'Lost', 'Lost']);
    expect(new Set(entries.map(([, , fingerprint]) => fingerprint)).size).toBe(4);
  });

  test("tells an app's crashes apart by title", async () => {
    const crash = (title) => finding(title, NAN, { check: checkFor({ crash: true }) });
    expect(
      await journal(DESKTOP, [
        [{ app: { id: 'notes' } }, crash('Save'), crash('Print')],
        [{ app: { id: 'other' } }, crash('Open')],
      ]),
    ).toEqual([
      ['Save', 'run0', 'ux_issue||crash||load|save'],
      ['Print', 'run0', 'ux_issue||crash||load|print'],
    ]);
  });

  function python(content) {
    const { home } = newProject({
      '.argus/journal/app.test.json': typeof content === 'string' ? content : JSON.stringify(content),
    });
    return journalOf(undefined, WEB, { folder: home, url: HOME });
  }

  test.each([
    [NAN, { assertion: { kind: 'text_absent', text: 'NaN' }, url: HOME }],
    [
      { ...NAN, expect_status: 404, at_url: '/gone' },
      { assertion: { kind: 'page_status' }, url: 'http://app.test/gone' },
    ],
    [{ ...NAN, target_text: `${'a'.repeat(116)} cut` }, { assertion: { text: 'a'.repeat(116) } }],
  ])("reads the Python Argus's journal, case %#", (verify, { assertion, ...check }) =>
    expect(python([{ title: 'Old', verify }])).toMatchObject([
      { title: 'Old', severity: 'medium', check: { ...check, should: [{ assertion }] } },
    ]),
  );

  test.each(['{', '[{}]'])('refuses the journal %s', (text) => expect(() => python(text)).toThrow('cannot be read'));
});
