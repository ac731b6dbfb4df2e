// Claims that look true to a careless checker, and true claims that a timid one would not confirm.
import { describe, test } from 'vitest';
import { WEB } from '../../src/drivers/web/driver.js';
import { playwrightTest } from '../../src/export/playwright/test-file.js';
import { page, serverPool } from '../support/site.js';
import { checkFor } from '../support/verdicts.js';

const FRAME = '<h1>Inbox</h1><p>Your letters</p>';
const absent = (more = {}) => ({ expect: 'absent', target_text: 'Dear Ada', anchor_text: 'Inbox', ...more });
const answer =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(page(body));
const virtualList = (
  rows,
  at,
) => `<div id="v" style="height:400px;overflow:auto"><div id="s" style="height:${rows * 20}px;position:relative"></div></div><script>
  (v.onscroll = () => { const first = Math.floor(v.scrollTop / 20); s.innerHTML = Array.from({ length: 21 }, (_, n) => first + n).filter((n) => n < ${rows})
    .map((n) => '<div style="position:absolute;top:' + n * 20 + 'px">' + (n === ${at} ? 'Dear Ada' : 'Letter ' + n) + '</div>').join('') })()</script>`;

const open = serverPool();

describe.concurrent('visible text is never certified absent', () => {
  test.for([
    ['far down', `<p>${'Lorem ipsum. '.repeat(3000)}</p><p>Dear Ada</p>`],
    ['late', `<p id="p"></p><script>setInterval(() => p.textContent = 'Dear Ada', 3000)</script>`],
    ['in a frame', '<iframe src="/letter"></iframe>'],
    [
      'in a cross-origin frame',
      `<iframe id="f"></iframe><script>f.src = '//localhost:' + location.port + '/letter'</script>`,
    ],
    [
      'in a closed shadow root',
      `<div id="h"></div><script>h.attachShadow({ mode: 'closed' }).innerHTML = 'Dear Ada'</script>`,
    ],
    ['in a virtual list', virtualList(300, 250)],
    [
      'loaded on scroll',
      `<p id="p" style="margin:3000px 0">…</p><script>new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (p.textContent = 'Dear Ada')).observe(p)</script>`,
    ],
    ['split over elements', '<p>DEAR <b>A</b>da,</p>'],
    ['in a field', '<input value="Dear Ada">'],
  ])('%s', async ([, html], context) => {
    const { claim } = await open(context, { '/': FRAME + html, '/letter': 'Dear Ada' });
    context.expect((await claim(absent())).data.verdict).toBe('not_reproduced');
  });

  test('in an unspaced script', async (context) => {
    const { claim } = await open(context, `${FRAME}<p>今天下午去买牛奶和面包</p>`);
    context.expect((await claim(absent({ target_text: '买牛奶' }))).data.verdict).toBe('not_reproduced');
  });
});

describe.concurrent('nothing else is certified present', () => {
  test.for([
    [
      'hidden text',
      '<li>Row <span hidden>Dear Ada</span></li><button aria-label="Dear Ada">Go<i style="display:none">Dear Ada</i></button>',
      'Dear Ada',
    ],
    ['part of a number', '<p>Balance: 10.50</p><p>Balance: 100</p><p>Balance: 10,000</p>', 'Balance: 10'],
    ['part of a word', '<p>Unpaid, prepaid, paid-up</p>', 'paid'],
    [
      'a placeholder',
      `<p id="p">No letters</p><script>setTimeout(() => p.textContent = 'Dear Ada', 1500)</script>`,
      'No letters',
    ],
  ])('%s', async ([, html, target_text], context) => {
    const { claim } = await open(context, FRAME + html);
    context.expect((await claim({ expect: 'present', target_text })).data.verdict).toBe('not_reproduced');
  });
});

describe.concurrent('absence is inconclusive', () => {
  test.for([
    ['on an error page', answer(500, FRAME), 'HTTP 500'],
    ['after a redirect', answer(302, '', { location: '/other' }), 'redirected to'],
    [
      'at a sign-in form in any language',
      answer(200, `${FRAME}<input type="password" aria-label="Tunnus">`),
      'a sign-in form',
    ],
    ['when its data did not come', answer(200, `${FRAME}<script>fetch('/down')</script>`), '503 for GET /down'],
    ['while a request is open', answer(200, `${FRAME}<script>fetch('/held')</script>`), 'not been answered'],
    ['while it says that it loads', answer(200, `${FRAME}<p>Loading…</p>`), 'loading'],
    ['with a frame that cannot be read', answer(200, `${FRAME}<iframe src="/held"></iframe>`), 'not all could be read'],
    ['on another view at the same address', answer(200, '<h1>Choose a plan</h1>'), 'the text that was beside it'],
    ['in a list without end', answer(200, FRAME + virtualList(200_000, 199_000)), 'too long'],
  ])('%s', async ([, later, reason], context) => {
    const routes = { '/': `${FRAME}<p>Dear Ada</p>`, '/other': FRAME, '/down': answer(503, ''), '/held': () => {} };
    const { claim } = await open(context, routes);
    routes['/'] = later;
    const { verdict, receipt } = (await claim(absent({ anchor_text: undefined }))).data;
    context
      .expect([verdict, receipt.reproduced, receipt.reason])
      .toEqual(['inconclusive', null, context.expect.stringContaining(reason)]);
  });

  test('for text that nobody saw, until an anchor says that this is its view', async (context) => {
    const { claim, argus } = await open(context, FRAME);
    const { data, text } = await claim(absent({ anchor_text: undefined }));
    context.expect(text).toMatch(/verdict inconclusive.*never saw or entered it/s);
    const again = await argus.must('record_bug', { finding_id: data.finding_id, verify: absent() });
    context.expect(again.data).toMatchObject({ finding_id: 'F1', verdict: 'verified' });
  });
});

const NOTES = (
  save,
) => `<h1>Notes</h1><input aria-label="Note" id="i"><ul id="u"></ul><footer><a href="/in">Sign in to comment</a></footer><script>
  const notes = JSON.parse(localStorage.notes ?? '[]');
  const draw = () => u.innerHTML = notes.map((note) => '<li>' + note).join('');
  const store = () => localStorage.notes = JSON.stringify(notes);
  i.onchange = () => { notes.push(i.value); i.value = ''; draw(); ${save} };
  draw(); fetch('/optional.json'); fetch('/tracker');</script>`;

describe.concurrent('a save', () => {
  test.for([
    ['that never happens is verified, despite a sign-in link and requests that always fail', '', 'verified'],
    ['that is put off gets time to land', 'setTimeout(store, 4000)', 'not_reproduced'],
    ['on leaving the page counts', 'onpagehide = store', 'not_reproduced'],
  ])('%s', async ([, save, verdict], context) => {
    const { type, claim } = await open(context, { '/': NOTES(save), '/tracker': answer(503, '') });
    await type('Note', 'Buy oat milk\n');
    context.expect((await claim({ expect: 'absent', target_text: 'Buy oat milk' })).data.verdict).toBe(verdict);
  });
});

describe('an exported test', () => {
  const exported = (clause) =>
    playwrightTest({ id: 'F1', title: 'T' }, checkFor(clause, { url: 'http://localhost/' }), WEB);

  test('hears and matches errors as the receipt did', ({ expect }) => {
    const { source } = exported({ error_text: 'Order 4' });
    const pattern = new RegExp(JSON.parse(/errors\.filter.*new RegExp\((".*"), 'u'\)/.exec(source)[1]), 'u');
    expect(['order 4 failed', 'order 42 failed'].map((text) => pattern.test(text))).toEqual([true, false]);
    expect(source).toContain("on('requestfailed'");
  });

  test('does not look for the placeholder of a secret', ({ expect }) => {
    expect(() => exported({ expect: 'present', target_text: 'Hello [secret]' })).toThrow('holds a secret');
  });
});

describe.concurrent('a receipt', () => {
  test('says intermittent when one of two loads shows it, in regression too, and a status or an error is checked as it is asked', async (context) => {
    let loads = 0;
    let orders = 0;
    const { claim, outline, url, text } = await open(context, {
      '/': (response) =>
        answer(200, `${FRAME}<script>console.error('Order ${orders++ ? 42 : 17} failed')</script>`)(response),
      '/flaky': (response) => answer(loads++ % 2 ? 200 : 500, 'Hi')(response),
      '/moved': answer(302, '', { location: '/' }),
    });
    context.expect((await claim({ expect_status: 500, at_url: '/flaky' })).data).toMatchObject({
      verdict: 'intermittent',
      receipt: { reproduced: false, flaky: true, runs: '1/2', observed_statuses: [500, 200] },
    });
    context.expect(await text('regression_check')).toMatch(/STILL-PRESENT.*it held 1\/2 times/);
    context.expect((await claim({ error_text: 'Order 17 failed' })).data.verdict).toBe('not_reproduced');
    context.expect((await claim({ error_text: 'Order 42 failed' })).data.verdict).toBe('verified');
    context.expect((await claim({ expect_status: 404, at_url: '/gone' })).data.verdict).toBe('verified');
    context.expect((await claim({ expect_status: 200, at_url: '/moved' })).data.verdict).toBe('inconclusive');
    context
      .expect((await claim({ expect: 'present', target: 'Not found', after_url: '/gone' })).data.verdict)
      .toBe('verified');
    context.expect(await outline()).toContain(`URL: ${url}/\n`);
  });

  test('suspends mocks, and puts them back', async (context) => {
    const { argus, claim, outline } = await open(context, {
      '/': `${FRAME}<p id="p"></p><script>fetch('/api').then((r) => r.text()).then((t) => p.textContent = t)</script>`,
      '/api': (response) => response.end('Real'),
    });
    await argus.must('network_mock', { url_pattern: '**/api', body: 'Fake' });
    await argus.must('navigate', { url: '/' });
    context
      .expect((await claim({ expect: 'present', target_text: 'Fake' })).data)
      .toMatchObject({ verdict: 'not_reproduced', receipt: { mocks_suspended: 1 } });
    context
      .expect(
        (await argus.must('verify_persistence', { expect: 'present', target_text: 'Real' })).data.verification.matches,
      )
      .toBe(true);
    context.expect(await outline()).toContain('Fake');
  });

  test('never leaves a page that asks to stay, and checks in a second tab', async (context) => {
    const { type, claim, outline } = await open(
      context,
      `${FRAME}<input aria-label="Draft" oninput="onbeforeunload = (event) => event.preventDefault()">`,
    );
    await type('Draft', 'precious');
    context.expect((await claim({ expect: 'present', target_text: 'Inbox' })).data.verdict).toBe('verified');
    context.expect(await outline()).toContain('"precious"');
  });

  test('with clear_storage tells the browser from the server, and leaves the session its storage', async (context) => {
    const { type, argus, outline, claim } = await open(context, NOTES('store()'));
    await type('Note', 'Only here\n');
    const { data } = await argus.must('verify_persistence', {
      expect: 'present',
      target_text: 'Only here',
      clear_storage: true,
    });
    context
      .expect(data)
      .toMatchObject({ verification: { matches: false }, suggested_verify: { expect: 'absent', clear_storage: true } });
    await argus.must('navigate', { url: '/' });
    context.expect(await outline()).toContain('Only here');
    // Regression reads the whole clause: without clear_storage, it would call this fixed.
    await claim(data.suggested_verify);
    context.expect((await argus.must('regression_check')).text).toMatch(/INCONCLUSIVE.*storage cleared/);
  });

  test('replays keys, forms, pastes and resizes in a context of its own, and finds the fewest steps', async (context) => {
    const { argus, claim, click, type, outline } = await open(
      context,
      `<input aria-label="Code" id="c" onkeydown="event.key === 'F2' && innerWidth < 600 && c.value === 'x' && (o.textContent = 'Kaboom')">
      <form onsubmit="return false"><input aria-label="Other"></form><button>Idle</button><p id="o"></p>`,
    );
    await click('Idle');
    await argus.must('test_form', { form_fields: { Other: 'a' } });
    await argus.must('resize', { width: 500, height: 500 });
    await argus.must('paste_into', { description: 'Code', text: 'x' });
    await argus.must('press_key', { key: 'F2' });
    await type('Other', 'kept');
    const { data, text } = await claim({ replay: true, minimize: true, expect: 'present', target_text: 'Kaboom' });
    context.expect(data).toMatchObject({
      verdict: 'verified',
      receipt: {
        steps: 5,
        symptom_before: false,
        writes_replayed: 0,
        minimal_steps: ['resize the viewport to 500×500', 'paste "x" into "Code"', 'press F2'],
      },
    });
    context.expect(text).toContain('A replay repeats what the steps write');
    context.expect(await outline()).toContain('"Other" = "kept"');
  });

  test('of a replay needs the steps to cause the symptom, and to be repeatable', async (context) => {
    const routes = { '/': `${FRAME}<button>Go</button><script>console.error('Boom')</script>` };
    const { click, claim } = await open(context, routes);
    await click('Go');
    context
      .expect((await claim({ replay: true, expect: 'present', target_text: 'Inbox' })).text)
      .toMatch(/inconclusive.*already present before the steps ran/s);
    await click('Go');
    context
      .expect((await claim({ replay: true, error_text: 'Boom' })).text)
      .toMatch(/inconclusive.*already present before the steps ran/s);
    await click('Go');
    routes['/'] = FRAME;
    context
      .expect((await claim({ replay: true, expect: 'present', target_text: 'Oops' })).data)
      .toMatchObject({ verdict: 'inconclusive', receipt: { diverged: true } });
  });
});
