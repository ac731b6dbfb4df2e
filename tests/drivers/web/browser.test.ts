import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../../src/drivers/web/browser/executable.js';
import { runCommand } from '../../support/commands.js';
import { fixture, newHost, scratchFolder } from '../../support/host.js';
import { newSite, ownServer } from '../../support/site.js';

const groups = new Map();

/** The processes of the browsers whose profile lies in a server's own temporary folder, the browser itself first. */
function browserPids(home, kind = '') {
  const lines = execFileSync('ps', ['-axww', '-o', 'pid=,pgid=,stat=,command='], { encoding: 'utf8' }).split('\n');
  const living = lines.filter((line) => !/^\s*\d+\s+\d+ Z/.test(line));
  const groupOf = (line) => line.trim().split(/\s+/)[1];
  // Only the browser is sure to name its profile. Its children stay in its process group, even after it has gone.
  for (const line of living) if (line.includes(`--user-data-dir=${home}`)) groups.set(groupOf(line), home);
  return living
    .filter((line) => groups.get(groupOf(line)) === home && line.includes(kind))
    .sort((a, b) => Number(a.includes('--type=')) - Number(b.includes('--type=')))
    .map((line) => Number.parseInt(line, 10));
}

test.each(['end_session', 'stdin', 'SIGTERM', 'SIGKILL'])('no browser is left after %s', async (ending) => {
  const { open, argus, home } = await ownServer();
  const { url } = await open('<p>Hi</p>');
  await Promise.all([1, 2].map(() => argus.must('start_session', { url })));
  expect(browserPids(home)).not.toEqual([]);
  if (ending === 'end_session') await argus.must('end_session');
  else if (ending === 'stdin') argus.client.transport._process.stdin.end();
  else process.kill(argus.pid, ending);
  await expect.poll(() => browserPids(home)).toEqual([]);
});

test('a frozen page is named, and navigate recovers with the cookies', async () => {
  const { open, home, argus } = await ownServer();
  const { tryClick, text, click, received } = await open(
    `<button onclick="document.cookie = 'k=v'; for (;;);">Freeze</button><button onclick="say(document.cookie)">Read</button>`,
  );
  expect((await tryClick('Freeze')).text).toMatch(
    /^\[app_not_responding\] The page is frozen.*had clicked the button "Freeze"/s,
  );
  expect(await text('observe')).toMatch(/^\[app_not_responding\]/);
  expect(await text('navigate', { url: '/' })).toContain('The frozen tab was replaced');
  await click('Read');
  await received('k=v');

  await tryClick('Freeze');
  process.kill(argus.pid, 'SIGKILL');
  await expect.poll(() => browserPids(home)).toEqual([]);
});

test('a killed browser and a crashed page are named, navigate recovers, and findings are kept', async () => {
  const { open, home, argus } = await ownServer();
  const { text, click, received } = await open(`<button onclick="say('ok')">Go</button>`);
  await argus.must('record_bug', { title: 'Kept', severity: 'low' });
  process.kill(browserPids(home)[0], 'SIGKILL');
  await expect.poll(() => text('observe')).toMatch(/^\[app_exited\] The browser exited/);
  expect(await text('navigate', { url: '/' })).toContain('This is a new one');
  await click('Go');

  for (const pid of browserPids(home, '--type=renderer')) process.kill(pid, 'SIGKILL');
  await expect.poll(() => text('observe')).toMatch(/^\[app_exited\] The page has crashed/);
  expect(await text('navigate', { url: '/' })).toContain('The crashed tab was replaced');
  await click('Go');
  await received('ok', 'ok');
  expect((await argus.must('end_session')).data.summary.total).toBe(1);
});

test('a load that fails or hangs is an error that leaves the session usable', async () => {
  const { open, argus } = await ownServer(['--operation-timeout', '20']);
  const { text, url, requests, outline } = await open({
    '/': '<h1>Home</h1>',
    '/hang': () => {},
    '/reset': (response) => response.destroy(),
  });
  expect(await text('start_session', { url: `${url}/reset` })).toMatch(/^\[navigation_failed\].*ERR_EMPTY_RESPONSE/);
  expect(await outline()).toContain('Home');
  const controller = new AbortController();
  const hung = argus.call('navigate', { url: '/hang' }, { signal: controller.signal }).catch(() => 'cancelled');
  await expect.poll(() => requests).toContain('GET /hang');
  controller.abort();
  await hung;
  expect(await outline()).toContain('Home');
  expect(await text('navigate', { url: '/hang' })).toMatch(/^\[timeout\].*did not answer/);
  expect(await text('navigate', { url: url.replace('http://', '') })).toContain('heading "Home"');
});

test('a Playwright server and a CDP endpoint are attached to, and left running', async () => {
  const executablePath = findBrowser(undefined, chromium.executablePath());
  const remote = await chromium.launchServer({ executablePath, host: '127.0.0.1' });
  onTestFinished(() => remote.close());
  const flags = [
    '--headless',
    '--no-sandbox',
    '--disable-background-networking',
    '--disable-component-update',
    '--remote-debugging-port=0',
  ];
  const debugged = spawn(executablePath, [...flags, `--user-data-dir=${scratchFolder()}`]);
  onTestFinished(async () => void (debugged.kill() && (await once(debugged, 'close'))));
  let output = '';
  debugged.stderr.on('data', (chunk) => (output += chunk));
  await expect.poll(() => output).toMatch(/ws:\S+\n/);

  for (const endpoint of [remote.wsEndpoint(), /ws:\S+/.exec(output)[0]]) {
    const { open, home, argus } = await ownServer(['--browser-endpoint', endpoint, '--browser-path', '/none']);
    const { click, received, claim } = await open(`<button onclick="say('ok')">Go</button><p>NaN</p>`);
    await click('Go');
    await received('ok');
    await claim({ expect: 'present', target_text: 'NaN' });
    expect((await argus.must('export_test', { finding_id: 'F1', run: true })).data.run.outcome).toBe(
      'fails_on_symptom',
    );
    expect(browserPids(home)).toEqual([]);
    await argus.must('end_session');
  }
  expect([remote.process().exitCode, debugged.exitCode]).toEqual([null, null]);
});

test('the doctor launches the browser, and a missing one has its fix', async () => {
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  expect(await runCommand('argus-mcp', ['--doctor'], env)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/ok +browser: .*version \d+/),
  });
  const missing = await runCommand('argus-mcp', ['--doctor', '--browser-path', join(env.HOME, 'none')], env);
  expect(missing).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/FAIL +browser.*Fix: Install.*playwright-core@\d+\.\d+\.\d+ install/s),
  });
  const { argus } = await ownServer();
  expect((await argus.call('start_session', { url: 'about:blank', headless: false })).text).toContain(
    'DISPLAY is not set',
  );
});

test('in the full profile, web and screen sessions follow one another', async () => {
  const host = await newHost();
  const argus = await host.argus();
  const site = await newSite({ '/': `<button onclick="say('web')">Cancel</button>` });
  await argus.must('start_session', { url: site.url, headless: false });
  await argus.must('click_what', { description: 'Cancel' });
  expect((await argus.call('screen_click_what', { description: 'Cancel' })).text).toMatch(
    /^\[no_session\].*start_screen_session/s,
  );
  await argus.must('screen_launch', { target: fixture('workbench.py'), args: ['--log', host.logFile] });
  expect((await argus.must('start_screen_session', { target_app: 'workbench' })).text).toContain(
    'The session before was ended',
  );
  const { data } = await argus.must('test_action', { target: 'Cancel', expect: { gains: 'Clicked Cancel' } });
  expect(data.checks[0].verdict).toBe('MATCH');
  expect((await argus.call('observe')).code).toBe('no_session');
  await argus.must('start_session', { url: site.url });
  await argus.must('click_what', { description: 'Cancel' });
  expect([site.events, host.events('click').length]).toEqual([['web', 'web'], 1]);
});
