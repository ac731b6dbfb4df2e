import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../../support/host.js';
import { newSite, ownServer, page, sharedServer } from '../../support/site.js';

const open = sharedServer();
const json =
  (body, headers = {}) =>
  (response) =>
    response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

test('a password appears in no result and no file, wherever the page repeats it', async () => {
  const password = "p@ss w'rd-77";
  const { argus, home, events } = await open({
    '/': `<form action="/in" onsubmit="console.error('bad ' + p.value); say(p.value); fetch('/api', { method: 'POST', body: new URLSearchParams({ x: p.value }) }); document.title = p.value; return false">
      <input id="p" type="password" aria-label="Key" oninput="this.setAttribute('value', this.value)"><button type="button" onclick="p.type = 'text'">Show</button><button>Enter</button></form>`,
    '/api': json({ echo: password }),
  });
  const calls = [
    ['test_form', { form_fields: { Key: password } }],
    ['click_what', { description: 'Show' }],
    ['paste_into', { description: 'Key', text: password }],
    ['inspect_element', { description: 'Key' }],
    ['observe'],
    ['get_errors'],
    ['network_request', { url_substring: '/api' }],
    ['record_bug', { title: 'It logs the password', severity: 'high' }],
    ['end_session'],
  ];
  const results = [];
  for (const [tool, args] of calls) results.push((await argus.must(tool, args)).raw);
  expect(events).toEqual([password]);
  const stored = filesUnder(join(home, 'argus-reports')).map((path) => readFileSync(path, 'latin1'));
  expect(JSON.stringify(results) + stored.join()).not.toContain('rd-77');
});

const TOKENS = {
  '/': `<a href="/reset?token=t0p-url&page=2">Reset</a><script>localStorage.auth = 't0p-local'; document.cookie = 'sid=t0p-cookie';
    fetch('/api?api_key=t0p-query&sort=name', { method: 'POST', headers: { Authorization: 'Bearer t0p-header', 'X-Api-Key': 't0p-key' },
      body: JSON.stringify({ user: 'ada', deep: [{ clientSecret: 't0p-body' }] }) })</script>`,
  '/api': json(
    { name: 'Ada', access_token: 't0p-answer' },
    { 'set-cookie': 'other=t0p-set', 'x-auth-token': 't0p-reply' },
  ),
};
const READS = [
  ['observe'],
  ['cookies_get'],
  ['storage_get'],
  ['network_requests'],
  ['network_request', { url_substring: '/api' }],
];

test('credentials are hidden in URLs, headers, bodies, cookies and storage', async () => {
  const { argus, url, home } = await open(TOKENS);
  let output = '';
  const writes = [
    ['cookies_set', { cookies: [{ name: 'mine', value: 't0p-mine' }] }],
    ['storage_set', { key: 'k', value: 't0p-stored' }],
  ];
  for (const [tool, args] of [
    ...writes,
    ...READS,
    ['navigate', { url: url.replace('//', '//ada:t0p-basic@') }],
    ['end_session'],
  ])
    output += JSON.stringify((await argus.must(tool, args)).raw);
  for (const kept of ['page=2', 'sort=name', 'Ada', 'sid', 'mine']) expect(output).toContain(kept);
  const stored = filesUnder(join(home, 'argus-reports')).map((path) => readFileSync(path, 'latin1'));
  expect((output + stored.join()).match(/t0p-\w+/g)).toBeNull();
});

test('a person can allow sensitive reads', async () => {
  const { argus } = await (await ownServer([], { ARGUS_ALLOW_SENSITIVE_READS: '1' })).open(TOKENS);
  let output = '';
  for (const [tool, args] of READS) output += (await argus.must(tool, args)).text;
  for (const value of ['t0p-local', 't0p-cookie', 't0p-header', 't0p-answer']) expect(output).toContain(value);
});

test('nothing leaves the allowed origins: no navigation, redirect, link, popup or request', async () => {
  const outside = await newSite({ '/': 'Outside' });
  const site = await newSite({
    '/': `<a href="${outside.url}">Leave</a><a href="${outside.url}" target="_blank">Pop</a><img src="${outside.url}/pixel"><a href="/hop">Hop</a>
      <script>fetch('${outside.url}/beacon').catch(() => {}); new WebSocket('${outside.url.replace('http', 'ws')}')</script>`,
    '/hop': (response) => response.writeHead(302, { location: outside.url }).end(),
  });
  const { argus } = await ownServer([], { ARGUS_ALLOWED_ORIGINS: JSON.stringify([site.url]) });
  expect((await argus.call('start_session', { url: outside.url })).code).toBe('permission_denied');
  await argus.must('start_session', { url: site.url });
  expect((await argus.must('get_errors')).text).toContain('outside ARGUS_ALLOWED_ORIGINS');
  await argus.must('check_links');
  expect((await argus.must('click_what', { description: 'Leave' })).text).toContain('outside ARGUS_ALLOWED_ORIGINS');
  expect((await argus.call('navigate', { url: `${site.url}/hop` })).code).toBe('permission_denied');
  await argus.must('navigate', { url: site.url });
  await argus.must('click_what', { description: 'Pop' });
  expect(outside.requests).toEqual([]);
});

test('scripts run only with --unsafe, and other schemes never', async () => {
  const { text, events } = await open('<p>Hi</p>');
  expect(await text('eval_js', { code: "say('ran')" })).toMatch(/^\[permission_denied\].*--unsafe/s);
  for (const url of [
    "javascript:say('ran')",
    'chrome://version',
    'view-source:file:///etc/hostname',
    'data:text/html,x',
  ])
    expect(await text('navigate', { url })).toMatch(/^\[invalid_argument\]/);
  expect(events).toEqual([]);

  const unsafe = await (await ownServer(['--unsafe'])).open('<title>Hi</title>');
  expect(await unsafe.text('eval_js', { code: 'async () => ({ title: document.title })' })).toContain('{"title":"Hi"}');
  expect(await unsafe.text('eval_js', { code: '1 + 1' })).toContain('returned 2');
  expect(await unsafe.text('eval_js', { code: 'nope()' })).toContain('nope is not defined');
});

const ACCOUNT = {
  '/': `<button onclick="document.cookie = 'sid=1'; localStorage.a = 'L'; sessionStorage.b = 'S'; location = '/me'">Sign in</button>`,
  '/me': (response, { headers }) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(
        page(
          headers.cookie === 'sid=1'
            ? `<script>document.write('Welcome ' + localStorage.a + sessionStorage.b)</script>`
            : 'Please sign in',
        ),
      ),
};

test('a capsule is owner-only, restores a sign-in in a new session, and says when it is stale', async () => {
  const { argus, url, click, text } = await open(ACCOUNT);
  await click('Sign in');
  expect(await text('capsule_save', { name: 'x', liveness_marker: 'Goodbye' })).toMatch(/^\[no_match\]/);
  const { path } = (await argus.must('capsule_save', { name: '../ada', liveness_marker: 'Welcome LS' })).data;
  expect(path).toMatch(/\.argus\/capsules\/127\.0\.0\.1_\d+\/\.\._ada\.json$/);
  expect([path, dirname(path)].map((made) => statSync(made).mode & 0o777)).toEqual([0o600, 0o700]);

  await argus.must('start_session', { url: `${url}/me` });
  expect(await text('capsule_restore', { name: '../ada' })).toContain('LIVE');
  writeFileSync(path, readFileSync(path, 'utf8').replace('"value": "1"', '"value": "2"'));
  expect(await text('capsule_restore', { name: '../ada' })).toContain('STALE');
  writeFileSync(path, '{"cookies": [{"value": "t0p');
  expect(await text('capsule_restore', { name: '../ada' })).toMatch(/^\[storage_failed\](?!.*t0p)/s);
});

test("the Python Argus's capsules restore, from another site's folder too", async () => {
  const { url, home, text } = await open(ACCOUNT);
  const folder = join(home, 'argus-reports/.argus/capsules/other_8000');
  mkdirSync(folder, { recursive: true });
  const cookie = {
    name: 'sid',
    value: '1',
    domain: '127.0.0.1',
    path: '/',
    expires: -1,
    httpOnly: true,
    secure: false,
    sameSite: 'Lax',
  };
  writeFileSync(
    join(folder, 'old.json'),
    JSON.stringify({
      url: `${url}/me`,
      cookies: [cookie],
      local: { a: 'P' },
      session: { b: 'Y' },
      liveness_marker: null,
    }),
  );
  expect(await text('capsule_restore', { name: 'old' })).toContain('Welcome PY');
});

test('a device keeps the sign-in, and changes what the page is told', async () => {
  const { click, text } = await open({
    ...ACCOUNT,
    '/env': `<meta name="viewport" content="width=device-width"><p id="p"></p><button onclick="p.textContent = [innerWidth, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent), matchMedia('(prefers-color-scheme: dark)').matches]">Read</button>`,
  });
  await click('Sign in');
  expect(await text('emulate_device', { device: 'Toaster' })).toMatch(/^\[invalid_argument\]/);
  await text('emulate_media', { color_scheme: 'dark', reduced_motion: '' });
  expect(await text('emulate_device', { device: 'iphone 13' })).toContain('Welcome LS');
  await text('navigate', { url: '/env' });
  expect((await click('Read')).text).toContain('390,true,true,true');
  await text('resize', { width: 500, height: 400 });
  expect((await click('Read')).text).toContain('"500,');
});

test('logs are bounded, and say what they dropped', async () => {
  const server = await ownServer([], {
    ARGUS_MAX_NETWORK_EVENTS: '5',
    ARGUS_MAX_ERROR_EVENTS: '2',
    ARGUS_MAX_DIALOG_EVENTS: '2',
  });
  const { click, text } = await server.open(
    `<button onclick="for (const word of 'abcdef') { console.error(word); alert(word); say(word) }">Flood</button>`,
  );
  expect((await click('Flood')).text).toContain('4 earlier dialogs');
  expect(await text('network_requests')).toContain('keeps the newest 5, and has dropped 2');
  expect(await text('get_errors')).toContain('keeps the newest 2, and has dropped 4');
});

test("a password in the address of a failed request stays out of a finding's check", async () => {
  const { type, claim, home, received, outline } = await open({
    '/': `<p>Welcome</p><input type="password" aria-label="Password" onchange="fetch('/check/' + this.value).then(() => { this.after('Wrong'); say('sent') })">`,
    '/check/Hunter2Secret': (response) => response.writeHead(401).end(),
  });
  await type('Password', 'Hunter2Secret\n');
  await received('sent');
  expect(await outline()).toContain('Wrong');
  expect((await claim({ expect: 'present', target_text: 'Welcome' })).data.verdict).toBe('verified');
  const stored = filesUnder(join(home, 'argus-reports')).map((path) => readFileSync(path, 'latin1'));
  expect(stored.join()).toContain('"failed_request"');
  expect(stored.join()).not.toContain('Hunter2Secret');
});

test("a card's code is a secret, but does not make a checkout look like a sign-in form", async () => {
  const { type, claim, outline } = await open('<p>Checkout</p><label>CVC <input></label>');
  await type('CVC', '9371');
  expect(await outline()).not.toContain('9371');
  const { data } = await claim({ expect: 'absent', target_text: 'Declined', anchor_text: 'Checkout' });
  expect(data.verdict).toBe('verified');
});

test("the markup of an element has no token of a link's address", async () => {
  const { argus } = await open('<a href="/reset?user=1&token=abc123xyz">Reset</a>');
  const { data } = await argus.must('inspect_element', { description: 'Reset' });
  expect(data.markup).toBe('<a href="/reset?user=1&token=[secret]">Reset</a>');
});
