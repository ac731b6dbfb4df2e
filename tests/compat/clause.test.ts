import { expect, test } from 'vitest';
import { clauseInside, parseClause } from '../../src/compat/clause.js';
import { symptomOf } from '../../src/compat/symptom.js';
import { click, DESKTOP, WEB } from '../support/fake-driver.js';

const NAN = { expect: 'present', target_text: 'NaN' };
const running = (type) => ({ kind: 'still_running', seconds: 3, type });

test.each([
  [NAN, { kind: 'text_absent', text: 'NaN', within: 0 }, ['present', 'NaN']],
  [
    { expect: ' Absent ', target: 42, anchor_text: 'Trip' },
    { kind: 'text_visible', text: '42', anchor: 'Trip', within: 5 },
    ['absent', '42'],
  ],
  [{ ...NAN, anchor_text: ' ', error_text: null }, { kind: 'text_absent', text: 'NaN', within: 0 }, ['present', 'NaN']],
  [{ expect: '', expect_status: '500' }, { kind: 'page_status', is_not: 500 }, ['status', 500]],
  [{ error_text: ' boom ' }, { kind: 'no_errors', message: 'boom' }, ['error', 'boom']],
  [{ crash: true }, running('crash'), ['crash']],
  [{ expect: 'crash' }, running('crash'), ['crash']],
  [{ hang: 'yes' }, running('hang'), ['hang']],
  [{ expect: 'hang' }, running('hang'), ['hang']],
])('%j compiles to the opposite of its symptom', (clause, assertion, symptom) => {
  const parsed = parseClause(clause, symptom[0] === 'crash' ? DESKTOP : WEB);
  expect([parsed.should, symptomOf(parsed.should[0]), parsed.isSymptom]).toEqual([[assertion], symptom, true]);
  expect(parsed.replay).toBe(assertion.kind === 'still_running');
});

test.each([
  [{}, { replay: false, url: undefined, clearStorage: false, minimize: false, relaunch: undefined, steps: undefined }],
  [{ steps: [] }, { steps: [] }],
  [{ steps: { click: 'Trip' } }, { steps: [click('Trip')] }],
  [
    { replay: 'TRUE', minimize: '1', clear_storage: true, relaunch: 'no' },
    { replay: true, minimize: true, clearStorage: true, relaunch: false },
  ],
  [{ at_url: '/a', after_url: '/b' }, { url: '/a' }],
  [{ at_url: '', after_url: '/b' }, { url: '/b' }],
  [{ steps: [{ click: 'Trip' }, { relaunch: true }] }, { steps: [click('Trip'), { kind: 'relaunch' }] }],
])('the options %j', (options, parsed) => expect(parseClause({ ...NAN, ...options }, WEB)).toMatchObject(parsed));

test.each([
  [{}, WEB, '`should` is missing'],
  [{ should: [] }, WEB, '`should` is empty'],
  [{ should: 'Saved' }, WEB, 'should: must be a list'],
  [{ ...NAN, should: [{ text_visible: 'A' }] }, WEB, 'both `should` and a symptom'],
  [{ should: [{ click: 'A' }] }, WEB, 'In should, assertion 1 is malformed: click: is an action'],
  [{ should: [{ text_visibel: 'A' }] }, WEB, 'text_visibel: there is no such step. Did you mean text_visible?'],
  [{ should: [{ count: { of: 'row', iss: 1 } }] }, WEB, 'count.iss: there is no such key'],
  [{ expect: 'present' }, WEB, '`target_text` is missing'],
  [{ ...NAN, target_text: '\u200b' }, WEB, '`target_text` is missing'],
  [{ target_text: 'NaN' }, WEB, '`expect` is missing'],
  [{ ...NAN, hang: true }, WEB, 'more than one symptom'],
  [{ ...NAN, colour: 'red' }, WEB, 'colour'],
  [{ expect_status: 99 }, WEB, 'expect_status'],
  [{ crash: true }, WEB, 'only a desktop app can crash'],
  [{ expect_status: 500 }, DESKTOP, 'a desktop app has no URL'],
  [{ expect_status: 500 }, DESKTOP, 'a desktop app has no URL'],
  [{ ...NAN, at_url: '/a' }, DESKTOP, 'a desktop app has no URL'],
  [{ ...NAN, steps: ['Save'] }, WEB, 'Step 1 is malformed: a step is a name with a value, such as click: Save.'],
  [{ ...NAN, steps: [{ click: 'A' }, { clik: 'B' }] }, WEB, /^Step 2 is malformed: clik: .* Did you mean click\?$/],
  [{ ...NAN, steps: [{ navigate: '/' }] }, DESKTOP, 'navigate: is not for a desktop app.'],
  [{ ...NAN, steps: [{ relaunch: { app: 'other' } }] }, DESKTOP, 'relaunch: takes only true.'],
])('%j is refused', (clause, supports, message) => expect(() => parseClause(clause, supports)).toThrow(message));

test.each([
  [undefined, undefined],
  [{ screenshot: 'a.png' }, undefined],
  [{ target_text: 'NaN', screenshot: 'a.png' }, NAN],
  [
    { target: 'Milk', expect: 'absent', replay: true },
    { target: 'Milk', expect: 'absent', replay: true },
  ],
  [
    { ...NAN, expect_status: 500, at_url: '/a' },
    { expect_status: 500, at_url: '/a' },
  ],
])('the clause inside the evidence %j', (evidence, clause) => expect(clauseInside(evidence)).toEqual(clause));
