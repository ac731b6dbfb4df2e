// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a scenario's variables
import { transformSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { WEB } from '../../src/drivers/web/driver.js';
import { scenarioFile } from '../../src/export/finding-scenario.js';
import { playwrightTest } from '../../src/export/playwright/test-file.js';
import { outcomeOfScenario, outcomeOfTest } from '../../src/export/run.js';
import { parseSteps } from '../../src/runner/written-steps.js';
import { checkFor } from '../support/verdicts.js';

const FINDING = { id: 'F1', title: 'A bug' };
const MILK = { expect: 'absent', target_text: 'Milk' };
const START = { url: 'http://app.test/' };
const stepsOf = (...written) => parseSteps(written, WEB).map((action) => ({ action }));
const checkWith = (more, clause = MILK) => checkFor(clause, { start: START, ...more });
const seen = (check, recorded) => ({
  ...check,
  should: check.should.map((step) => ({ ...step, recorded: { warnings: [], ...recorded } })),
});
const spec = (check, finding = FINDING) => playwrightTest(finding, check, WEB);
const yaml = (check) => parse(scenarioFile(FINDING, check, WEB).source);

// A tool call cannot hold the placeholder, so it is put in afterwards, as the ledger does.
const redacted = (steps) => JSON.parse(JSON.stringify(steps).replaceAll('hunter2', '[secret]'));
const SECRETS = redacted(
  stepsOf(
    { form: { fields: { User: '${ME}', Password: 'hunter2' } } },
    { click: { target: 'Rename', prompt_text: 'hunter2' } },
    { navigate: '/?key=hunter2' },
    { click: { target: 'Delete', accept_dialog: true } },
    { back: { accept_dialog: true } },
  ),
);

describe('a scenario', () => {
  test('numbers the secrets of every kind of step, keeps ${ literal, and answers dialogs', () =>
    expect(yaml(checkWith({ steps: SECRETS, start: { url: 'http://app.test/?t=[secret]' } }))).toMatchObject({
      target: { url: 'http://app.test/?t=${ARGUS_INPUT_4}' },
      steps: [
        { form: { fields: { User: '$${ME}', Password: '${ARGUS_INPUT_1}' } } },
        { click: { target: 'Rename', prompt_text: '${ARGUS_INPUT_2}' } },
        { navigate: '/?key=${ARGUS_INPUT_3}' },
        { click: { target: 'Delete', accept_dialog: true } },
        { back: { accept_dialog: true } },
        { text_visible: expect.anything() },
      ],
    }));

  test.each([
    [{ landmark: 'Shopping' }, MILK, 'Shopping'],
    [{ landmark: 'Shopping' }, { ...MILK, anchor_text: 'Trip' }, 'Trip'],
    [{ landmark: 'Shopping', isRedirected: true }, MILK, undefined],
  ])('verified on %j with %j has the anchor %s', (recorded, clause, anchor) =>
    expect(yaml(seen(checkWith({}, clause), recorded)).steps).toEqual([
      { text_visible: anchor ? { text: 'Milk', anchor } : 'Milk' },
    ]),
  );

  test('reads a secret key from a variable, which a tool call cannot', () => {
    const action = { kind: 'keys', chords: [{ modifiers: [], key: '[secret]' }] };
    const [step] = yaml(checkWith({ steps: [{ action }] })).steps;
    expect(step).toEqual({ press: '${ARGUS_INPUT_1}' });
    expect(() => stepsOf(step)).toThrow('only in a file');
  });

  test('keeps the viewport, and does not wait for a symptom to go', () =>
    expect(
      yaml(
        checkWith({ options: { viewport: { width: 360, height: 640 } } }, { expect: 'present', target_text: 'NaN' }),
      ),
    ).toMatchObject({ target: { width: 360, height: 640 }, steps: [{ text_absent: { within: 0 } }] }));

  test.each([
    [{ setup: ['eval_js'] }, MILK, 'what eval_js did'],
    [{}, { expect_status: 500 }, 'no assertion like page_status'],
    [{ clearStorage: true, steps: [{ ...SECRETS[0], isDone: true }] }, MILK, 'clears the storage'],
  ])('is refused for %j and %j', (more, clause, reason) => expect(() => yaml(checkWith(more, clause))).toThrow(reason));

  const check = seen(checkWith({ steps: stepsOf({ click: 'Add' }) }), { status: 200 });
  test.each([
    ['fails_on_symptom', { steps: [1, 2] }],
    ['errored', { steps: [1] }],
    ['errored', { steps: [1, 2], code: 'no_match' }],
    ['errored', { steps: [1, 2], outcome: 'inconclusive' }],
    ['errored', { steps: [1, 2], view: { status: 503 } }],
    ['errored', { steps: [1, 2], view: { asksToSignIn: true } }],
  ])('has the outcome %s after %j', (outcome, result) =>
    expect(outcomeOfScenario({ outcome: 'failed', ...result }, check, 1).outcome).toBe(outcome),
  );
});

describe('a Playwright test', () => {
  test('numbers the secrets as the scenario does', () => {
    const { source, inputs } = spec(checkWith({ steps: SECRETS }));
    expect(source.match(/(?<=input\(')ARGUS_INPUT_\d/g)).toEqual(inputs);
    expect(inputs).toHaveLength(3);
  });

  test('keeps text as text', () => {
    const text = '"); boom(); //\u2028boom() */`${boom()}/';
    const steps = stepsOf({ click: text }, { type: { into: text, text } });
    const should = [
      { text_visible: { text, anchor: text } },
      { value: { of: text, is: text } },
      { order: [text, 'b'] },
    ];
    const { source } = spec(checkWith({ steps }, { should }), { id: 'F1', title: text });
    // A call would be renamed, and a text is not.
    expect(transformSync(source, { loader: 'ts', define: { boom: 'EXECUTED' } }).code).not.toContain('EXECUTED');
  });

  test.each([
    ['up', '0, -500'],
    ['left', '-500, 0'],
  ])('scrolls %s', (scroll, delta) =>
    expect(spec(checkWith({ steps: stepsOf({ scroll }) })).source).toContain(`(':root'), ${delta});`),
  );

  test('looks for its anchor, and accepts a sign-in form only if it showed with the text', () => {
    expect(spec(checkWith({})).source).not.toMatch(/signIn: true|not the view/);
    expect(spec(seen(checkWith({}), { warnings: [{ kind: 'sign_in' }] })).source).toContain('signIn: true');
    expect(spec(checkWith({}, { ...MILK, anchor_text: 'Trip' })).source).toMatch(/trip.*not the view/);
  });

  test.each([
    [MILK, '“Milk” is absent").toBe(true);'],
    [{ expect: 'present', target_text: 'NaN' }, '“NaN” is present").toBe(false);'],
    [{ expect_status: 500 }, 'the page answers HTTP 500").not.toBe(500);'],
  ])('of %j has one symptom, and a precondition has none', (clause, ending) => {
    const steps = [{ assertion: { kind: 'text_visible', text: 'Ready', within: 5 } }];
    expect(spec(checkWith({ steps }, clause)).source.match(/(?<="SYMPTOM: ).*/g)).toEqual([ending]);
  });

  test.each([
    ['what storage_set did', checkWith({ setup: ['storage_set'] })],
    ['no locator reaches', checkWith({ steps: [{ ...stepsOf({ click: 'Save' })[0], inputs: [{ verb: 'click' }] }] })],
    ['holds a secret', checkWith({}, { ...MILK, target_text: 'Key [secret]' })],
    ['reads it otherwise', seen(checkWith({}), { problem: 'reads it otherwise' })],
  ])('is refused with "%s"', (reason, check) => expect(() => spec(check)).toThrow(reason));

  test('that fails before its steps are done has not met the symptom', () =>
    expect(outcomeOfTest({ status: 'failed', error: { message: 'Error: SYMPTOM: x' } }).outcome).toBe('errored'));
});
