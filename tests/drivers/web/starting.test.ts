// Certificates, HTTP authentication, databases, permissions and second users, through to the exported test.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { filesUnder, scratchFolder } from '../../support/host.js';
import { newSite, ownServer, page, sharedServer, webVerbs } from '../../support/site.js';

const open = sharedServer();
const html = (response, body) => response.writeHead(200, { 'content-type': 'text/html' }).end(page(body));

async function exportsAndFails(argus, verify, format?) {
  const { data, text } = await webVerbs(argus).claim(verify);
  expect(data.verdict, text).toBe('verified');
  const exported = await argus.must('export_test', { finding_id: data.finding_id, run: true, format });
  expect(exported.data.run.outcome, exported.text + readFileSync(exported.data.path, 'utf8').slice(0, 4000)).toBe(
    'fails_on_symptom',
  );
  return exported;
}

test('a self-signed certificate is accepted on loopback, and elsewhere only by the setting', async () => {
  const [key, cert] = ['key', 'cert'].map((name) => join(scratchFolder(), name));
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=dev', '-keyout', key, '-out', cert],
    { stdio: 'ignore' },
  );
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    html(response, '<h1>Total: NaN</h1>'),
  );
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  const { argus } = open.server();
  const { text } = await argus.must('start_session', { url: `https://localhost:${server.address().port}` });
  expect(text).toContain('a self-signed one is accepted');
  await exportsAndFails(argus, { expect: 'present', target_text: 'NaN' });
  // This address reaches the same server, but is no loopback name.
  const url = `https://0.0.0.0:${server.address().port}`;
  expect((await argus.call('navigate', { url })).text).toMatch(/not trusted.*ARGUS_IGNORE_CERTIFICATE_ERRORS/s);
  const lenient = await ownServer(['--ignore-certificate-errors']);
  expect((await lenient.argus.must('start_session', { url })).text).toContain('Total: NaN');
});

test('HTTP authentication reaches fetches, replays and exports, and its password is stored nowhere', async () => {
  const password = 'walnut-lantern-71';
  const locked = (body) => (response, request) =>
    request.headers.authorization === `Basic ${btoa(`ada:${password}`)}`
      ? html(response, body)
      : response.writeHead(401, { 'www-authenticate': 'Basic' }).end('Unauthorized');
  const { url } = await newSite({
    '/': locked(
      `<button onclick="fetch('/sum').then((answer) => this.after('Sum: NaN ' + answer.status))">Add</button>`,
    ),
    '/sum': locked(''),
  });
  const { argus, home } = open.server();
  const as = (login) => argus.call('start_session', { url: url.replace('//', `//${login}@`) });
  expect((await as('ada:wrong-password')).text).toMatch(/^\[permission_denied\].*ARGUS_HTTP_CREDENTIALS/s);
  await as(`ada:${password}`);
  await webVerbs(argus).click('Add');
  const exported = await exportsAndFails(argus, { expect: 'present', target_text: 'Sum: NaN 200', replay: true });
  expect(exported.data.inputs).toEqual(['ARGUS_HTTP_CREDENTIALS']);
  await argus.must('end_session');
  const stored = filesUnder(join(home, 'argus-reports')).map((path) => readFileSync(path, 'latin1'));
  expect(stored.filter((text) => text.includes(password))).toEqual([]);
  const later = await ownServer(['--output-dir', join(home, 'argus-reports')], {
    ARGUS_HTTP_CREDENTIALS: `ada:${password}`,
  });
  await later.argus.must('start_session', { url });
  expect((await later.argus.must('regression_check')).text).toContain('STILL-PRESENT');
});

test('a capsule and a replay keep a sign-in that is in IndexedDB', async () => {
  const { argus, url, click, claim } = await open(`<button id="go">Enter</button><p id="who"></p><script>
    const opening = indexedDB.open('club');
    opening.onupgradeneeded = () => opening.result.createObjectStore('kept');
    const store = () => opening.result.transaction('kept', 'readwrite').objectStore('kept');
    opening.onsuccess = () => { store().get('who').onsuccess = ({ target }) => { who.textContent = target.result ?? 'Guest'; }; };
    go.onclick = () => { who.textContent === 'Member' ? who.after('Rent: NaN') : store().put('Member', 'who').onsuccess = () => location.reload(); };
  </script>`);
  await click('Enter');
  await argus.must('run_steps', { steps: [{ text_visible: 'Member' }] });
  await argus.must('capsule_save', { name: 'member', liveness_marker: 'Member' });
  await argus.must('start_session', { url });
  expect((await argus.must('capsule_restore', { name: 'member' })).data.live).toBe(true);
  await click('Enter');
  expect((await claim({ expect: 'present', target_text: 'Rent: NaN', replay: true })).data.verdict).toBe('verified');
});

test('the location and notifications are refused with advice, and once granted also reach both exports', async () => {
  const routes = `<button onclick="navigator.geolocation.getCurrentPosition(({ coords }) => this.after('At ' + coords.latitude), () => {})">Locate</button>
    <button onclick="Notification.requestPermission().then((answer) => say(answer + ' ' + Notification.permission))">Notify</button>`;
  const { argus, url, click, received } = await open(routes);
  expect((await click('Locate')).text).toContain('call start_session with permissions ["geolocation"]');
  await argus.must('start_session', {
    url,
    permissions: ['notifications'],
    geolocation: { latitude: 12.5, longitude: 3 },
  });
  await click('Notify');
  await received('granted granted');
  const verify = {
    steps: [{ click: 'Locate' }, { text_visible: 'At 12.5' }],
    should: [{ text_absent: { text: 'At 12.5', within: 0 } }],
  };
  const { data } = await webVerbs(argus).claim(verify);
  for (const format of ['playwright', 'scenario']) {
    const exported = await argus.must('export_test', { finding_id: data.finding_id, run: true, format });
    expect(exported.data.run.outcome, exported.text).toBe('fails_on_symptom');
  }
});

test('two users have a sign-in each, and a permission bug between them is verified and exported', async () => {
  const drafts = [];
  const { argus, claim } = await open({
    '/': (response, { headers: { cookie = '' } }) => {
      const name = cookie.replace('name=', '');
      const form = `<input aria-label="Name" id="n"><button onclick="document.cookie = 'name=' + n.value; location.reload()">Enter</button>`;
      const own = `<input aria-label="Draft" id="d"><button onclick="fetch('/draft', { method: 'POST', body: d.value }).then(() => location.reload())">Keep</button>`;
      html(
        response,
        name
          ? `<h1>Hello ${name}</h1>${name === 'owner' ? own : ''}<ul>${drafts.map((text) => `<li>${text}`).join('')}</ul>`
          : form,
      );
    },
    '/draft': (response, _, body) => drafts.push(body) && response.end(),
  });
  const signIn = (name) => [{ type: { into: 'Name', text: name } }, { click: 'Enter' }];
  const steps = [
    ...signIn('owner'),
    { type: { into: 'Draft', text: 'Secret plan' } },
    { click: 'Keep' },
    { switch_user: 'viewer' },
    ...signIn('viewer'),
  ];
  await argus.must('run_steps', { steps: [...steps, { switch_user: 'default' }, { text_visible: 'Hello owner' }] });
  const asViewer = (text) => ({
    steps: [{ switch_user: 'viewer' }],
    should: [{ text_absent: { text, anchor: 'Hello viewer', within: 0 } }],
  });
  expect((await claim(asViewer('Hello owner'))).data.verdict).toBe('not_reproduced');
  expect((await argus.must('observe')).text).toContain('Hello owner');
  const { data } = await claim(asViewer('Secret plan'));
  expect(data.verdict).toBe('verified');
  for (const format of ['playwright', 'scenario']) {
    drafts.length = 0;
    const exported = await argus.must('export_test', { finding_id: data.finding_id, run: true, format });
    expect(exported.data.run.outcome, exported.text + readFileSync(exported.data.path, 'utf8').slice(0, 3500)).toBe(
      'fails_on_symptom',
    );
  }
});

test("a user that a claim's steps make is new in each attempt, and other users' sign-ins stay out of a claim", async () => {
  const { argus, claim } = await open({
    '/': (response, { headers: { cookie } }) =>
      html(
        response,
        cookie
          ? '<h1>Welcome</h1><p>Signed in</p>'
          : `<input type="password" aria-label="Password"><button onclick="document.cookie = 'in=1'; location.reload()">Enter</button>`,
      ),
    '/admin': '<h1>Admin</h1><p>Not allowed</p>',
  });
  const signIn = (text) => [{ type: { into: 'Password', text } }, { click: 'Enter' }];
  await argus.must('run_steps', {
    steps: [...signIn('first-pw-1'), { switch_user: 'other' }, ...signIn('second-pw-2'), { switch_user: 'default' }],
  });
  const should = [{ text_absent: { text: 'Not allowed', within: 0 } }];
  const fresh = await claim({
    steps: [{ switch_user: 'guest' }, ...signIn('third-pw-3'), { navigate: '/admin' }],
    should,
  });
  expect(fresh.data.verdict, fresh.text).toBe('verified');
  expect(fresh.text).not.toContain('"other"');
  const known = await claim({ steps: [{ switch_user: 'other' }, { navigate: '/admin' }], should });
  expect(known.data.verdict, known.text).toBe('verified');
});

test('a button in the middle of a form does not cut the form off from its own button', async () => {
  const titles = [];
  const { argus, claim } = await open({
    '/': `<h1>New</h1><input aria-label="Title" id="t"><button onclick="who.textContent = 'Mine'">Assign to me</button><p id="who"></p>
      <button onclick="fetch('/add', { method: 'POST', body: t.value }).then(() => (location = '/list'))">Create</button>`,
    '/add': (response, _, body) => titles.push(body) && response.end(),
    '/list': (response) =>
      html(response, `<h1>All</h1>${titles.map((title) => `<a href="/one">${title}</a>`).join('')}`),
    '/one': '<h1>Details</h1><p>Broken</p>',
  });
  await argus.must('run_steps', {
    steps: [{ type: { into: 'Title', text: 'Prune trees' } }, { click: 'Assign to me' }, { click: 'Create' }],
  });
  const { text } = await claim({
    steps: [{ click: 'Prune trees' }],
    should: [{ text_absent: { text: 'Broken', within: 0 } }],
  });
  expect(text).toMatch(/Type "Prune trees".*Click "Create".*Click "Prune trees"/);
});
