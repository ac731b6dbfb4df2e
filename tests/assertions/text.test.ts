import { describe, expect, test } from 'vitest';
import { DESKTOP, HOME, TERMINAL, useVirtualClock, view } from '../support/fake-driver.js';
import { element } from '../support/trees.js';
import { failed, inconclusive, PASSED, runSteps } from '../support/verdicts.js';

useVirtualClock();

const MISSING = failed('"Milk" does not show.');
const THERE = failed('"Milk" is there.');
const NOT_CAUSED = inconclusive('The symptom was already present before the steps ran. Check it without replay.');
const doubt = (reason) => inconclusive(`"Milk" was not seen, but ${reason}.`);

const field = (role = 'text field') => ({ shows: ['List', element(role, 'Item', { value: 'Milk' })] });
const from = (after) => ({ shows: ({ ms }) => (ms >= after ? ['Milk'] : ['List']) });
const until = (after) => ({ shows: ({ ms }) => (ms < after ? ['List', 'Milk'] : ['List']) });
const afterAction = (before, after) => ({ shows: ({ actions }) => (actions[0] ? after : before) });
const [TYPE, SEND] = ['Milk', 'Milk\n'].map((text) => ({ type: { into: 'Item', text } }));
const CLICK = { click: 'Go' };

describe('text_visible in a scenario', () => {
  test.each([
    ['in another case', { shows: ['Buy MILK'] }, PASSED],
    ['only inside a word', { shows: ['Milkshake'] }, MISSING],
    ['after 5 s', from(5000), PASSED],
    ['after 6 s', from(6000), MISSING],
    ['after scrolling', { scrolled: [['Eggs'], ['Milk']] }, PASSED],
    ['missing from an error page', { status: 500 }, MISSING],
    ['missing from a partial view', { snapshot: { gaps: ['a frame'] } }, doubt('not all could be read (a frame)')],
    ['missing while a request is open', { pending: 'a request is open' }, doubt('a request is open')],
    ['in a terminal', { supports: TERMINAL, shows: ['Milk'] }, PASSED],
  ])('%s', async (_, script, result) => expect(await runSteps(script, [{ text_visible: 'Milk' }])).toEqual(result));

  test('within extends the wait', async () =>
    expect(await runSteps(from(9000), [{ text_visible: { text: 'Milk', within: 9 } }])).toEqual(PASSED));

  const ONLY_IN_FIELD = failed('"Milk" is only in the field that it was typed into. To check a field, use value.');
  test.each([
    ['that the app filled', field(), [], undefined, PASSED],
    ['that the app filled, without in_fields', field(), [], false, MISSING],
    ['typed and not sent', field(), [TYPE], undefined, PASSED],
    ['sent with return', field(), [SEND], undefined, ONLY_IN_FIELD],
    ['sent with a click', field(), [TYPE, CLICK], undefined, ONLY_IN_FIELD],
    ['sent, with in_fields', field(), [SEND], true, PASSED],
    ['sent, then reloaded', field(), [SEND, { relaunch: true }], undefined, PASSED],
    ['named only by a URL', field(), [{ navigate: '/Milk' }], undefined, PASSED],
    ['of an editor', field('text area'), [SEND], undefined, PASSED],
    ['of an editor, without in_fields', field('text area'), [SEND], false, MISSING],
  ])('a field value %s', async (_, script, steps, in_fields, result) =>
    expect(await runSteps(script, [...steps, { text_visible: { text: 'Milk', in_fields } }])).toEqual(result),
  );
});

describe('text_absent in a scenario', () => {
  const signIn = { shows: ['Welcome', element('password field', 'Password')] };
  const failures = [{ cause: 'HTTP 404', method: 'GET', pathname: '/extra' }];
  const elsewhere = afterAction(['List', 'Milk'], ['Settings']);
  const advice = 'Give anchor, a text that shows only on the view where it belongs';
  const otherView = doubt(`the text that was beside it is missing too ("list"). ${advice}`);
  const untitled = (script) => ({ ...script, snapshot: { title: '' } });

  test.each([
    ['never there', {}, [], PASSED],
    ['always there', { shows: ['Milk'] }, [], THERE],
    ['gone within 5 s', until(4000), [], PASSED],
    ['there late', from(4000), [], THERE],
    ['there after scrolling', { scrolled: [['Milk']] }, [], THERE],
    ['removed by a click', afterAction(['List', 'Milk'], ['List']), [CLICK], PASSED],
    ['on another view', untitled(elsewhere), [CLICK], otherView],
    [
      'on another view than where an assertion found it',
      untitled({
        shows: ({ starts }) => [starts ? 'Settings' : 'List'],
        scrolled: ({ starts }) => (starts ? [] : [view(['List', 'Milk'], { title: '', url: HOME })]),
      }),
      [{ text_visible: 'Milk' }, { relaunch: true }],
      otherView,
    ],
    ['on another view that was confirmed', untitled(elsewhere), [CLICK, { text_visible: 'Settings' }], PASSED],
    ['at a sign-in form', signIn, [], doubt('there is a sign-in form')],
    ['at a confirmed sign-in form', signIn, [{ text_visible: 'Welcome' }], PASSED],
    [
      'confirmed before the last action',
      signIn,
      [{ text_visible: 'Welcome' }, CLICK],
      doubt('there is a sign-in form'),
    ],
    [
      'at a confirmed dialog',
      { supports: DESKTOP, shows: [element('dialog', 'Quit', { states: ['modal'] })] },
      [{ text_visible: 'Quit' }],
      PASSED,
    ],
    ['at a confirmed message', { shows: ['Error 42'] }, [{ text_visible: 'Error 42' }], PASSED],
    [
      'at another message',
      { shows: ['List', 'Loading'] },
      [{ text_visible: 'List' }],
      doubt('there is the message "loading"'),
    ],
    ['after a redirect', { redirectedTo: '/login' }, [], doubt('the page redirected to "/login"')],
    ['after a confirmed redirect', { redirectedTo: '/login' }, [{ text_visible: 'Ready' }], PASSED],
    ['with a request that failed from the start', { snapshot: { failures } }, [], PASSED],
    [
      'with a request that failed later',
      { snapshot: ({ actions }) => actions[0] && { failures } },
      [CLICK],
      doubt('there is a failed request (HTTP 404 for GET /extra)'),
    ],
    ['in a terminal that prints an error', { supports: TERMINAL, shows: ['error: no file'] }, [], PASSED],
  ])('%s', async (_, script, steps, result) =>
    expect(await runSteps(script, [...steps, { text_absent: 'Milk' }])).toEqual(result),
  );

  test.each([
    ['Settings', PASSED],
    ['Basket', doubt('neither was the anchor "Basket"')],
  ])('on another view, with the anchor %s', async (anchor, result) =>
    expect(await runSteps(untitled(elsewhere), [CLICK, { text_absent: { text: 'Milk', anchor } }])).toEqual(result),
  );

  test.each([
    ['running', undefined, doubt('the view is empty'), 5000],
    ['ended', { code: 0 }, PASSED, 0],
  ])('a silent program that is %s', async (_, exit, result, ms) => {
    const script = untitled({ supports: TERMINAL, shows: [], exit });
    expect([await runSteps(script, [{ text_absent: 'Milk' }]), performance.now()]).toEqual([result, ms]);
  });
});

describe('text_visible for a symptom', () => {
  const views = [{ place: HOME, neighbours: ['ready'], selected: [], warnings: [] }];
  const unknown =
    'this session never saw or entered it. Give anchor_text, a text that shows only on the view where it belongs';
  const FAILED = { outcome: 'failed' };

  test.each([
    ['there', { shows: ['Milk'] }, [], {}, PASSED],
    ['missing from its view', {}, [], { views }, FAILED],
    ['missing, and never seen', {}, [], {}, doubt(unknown)],
    ['in a field after a load', field(), [], {}, PASSED],
    ['only in the field that it was typed into', field(), [TYPE], { anchor: 'List' }, FAILED],
    [
      'there before and after the steps',
      { shows: ['Milk'] },
      [CLICK],
      { counts: [1] },
      { ...PASSED, failedBefore: false },
    ],
    ['removed by the steps', {}, [CLICK], { views, counts: [1] }, { ...FAILED, failedBefore: false }],
    ['added, then lost', {}, [CLICK, CLICK], { views, counts: [0, 1] }, { ...FAILED, failedBefore: true }],
    ['typed, and never shown', {}, [SEND], { views, counts: [0] }, { ...FAILED, failedBefore: true }],
    ['never shown beside its anchor', {}, [CLICK], { anchor: 'Ready', counts: [0] }, { ...FAILED, failedBefore: true }],
    ['missing all along', {}, [CLICK], { views, counts: [0] }, { ...NOT_CAUSED, failedBefore: true }],
  ])('%s', async (_, script, steps, { anchor, ...claim }, result) =>
    expect(
      await runSteps(script, [...steps, { kind: 'text_visible', text: 'Milk', anchor }], { ...claim, isSymptom: true }),
    ).toEqual(result),
  );
});

describe('text_absent for a symptom', () => {
  const FAILED = { outcome: 'failed' };
  const brief = (item) => ({
    pending: ({ ms }) => (ms < 500 ? 'a timer' : undefined),
    shows: ({ ms }) => (ms < 500 ? [item] : ['List']),
  });
  const alert = () => element('alert', '', {}, [element('text', 'Milk')]);

  test.each([
    ['there', { shows: ['Milk'] }, [], undefined, FAILED],
    ['not there', {}, [], undefined, PASSED],
    ['not on an error page', { status: 500 }, [], undefined, doubt('the page answered HTTP 500')],
    ['in a field after a load', field(), [], undefined, FAILED],
    ['only in the field that it was typed into', field(), [TYPE], undefined, PASSED],
    ['only while the page loads', brief(alert()), [], undefined, PASSED],
    ['in a brief alert', brief(alert()), [CLICK], [0], { ...FAILED, failedBefore: false }],
    [
      'in a new alert behind a dialog',
      { shows: [element('alert', '', {}, [element('text', 'Milk', { states: ['blocked'] })])] },
      [CLICK],
      [0],
      { ...FAILED, failedBefore: false },
    ],
    ['briefly after a replay', brief('Milk'), [CLICK], [0], inconclusive('The text showed only for a moment.')],
    ['briefly on the way to the view', brief('Milk'), [CLICK], undefined, PASSED],
    ['removed by the steps', {}, [CLICK], [1], { ...PASSED, failedBefore: true }],
    ['added by the steps', { shows: ['Milk'] }, [CLICK], [0], { ...FAILED, failedBefore: false }],
    ['doubled by the steps', { shows: ['Milk', 'Milk'] }, [CLICK], [1], { ...FAILED, failedBefore: true }],
    ['there all along', { shows: ['Milk'] }, [CLICK], [1], { ...NOT_CAUSED, failedBefore: true }],
  ])('%s', async (_, script, steps, counts, result) =>
    expect(await runSteps(script, [...steps, { text_absent: 'Milk' }], { counts, isSymptom: true })).toEqual(result),
  );
});
