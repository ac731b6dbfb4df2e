import { expect, test } from 'vitest';
import {
  fixtureSession,
  heldInput,
  helperPid,
  isAlive,
  newHost,
  startWorkbench,
  verbs,
  whats,
} from '../support/host.js';

async function withFinding(options?) {
  const context = await fixtureSession('workbench.py', options);
  await context.argus.must('record_bug', { title: 'Found earlier', severity: 'low' });
  const expectFindingKept = async () =>
    expect((await context.report()).json.findings).toMatchObject([{ title: 'Found earlier' }]);
  return { ...context, expectFindingKept };
}

test('a stopped app is named as such, and the refused click does not land once it continues', async () => {
  const { host, argus, pid, click, tryClick, expectFindingKept } = await withFinding();
  process.kill(pid, 'SIGSTOP');
  expect((await tryClick('Cancel')).text).toMatch(/^\[app_not_responding\].*stopped/);
  expect((await argus.call('screen_wait_for_stable')).code).toBe('app_not_responding');
  expect((await argus.must('screen_session_status')).data.app.state).toBe('stopped');
  process.kill(pid, 'SIGCONT');
  await click('Item 1');
  expect(whats(host.events('click'))).toEqual(['Item 1']);
  await expectFindingKept();
});

test('a hang says that the click was delivered, and the app can be killed', async () => {
  const { host, argus, pid, tryClick, expectFindingKept } = await withFinding();
  expect((await tryClick('Hang')).text).toMatch(/^\[app_not_responding\].*Argus had clicked the button "Hang"/s);
  expect((await argus.call('screen_observe')).code).toBe('app_not_responding');
  await argus.must('screen_quit', { target: 'workbench', force: true });
  expect(isAlive(pid)).toBe(false);
  expect(whats(host.events('click'))).toEqual(['Hang']);
  await expectFindingKept();
});

test('a crash gives its signal and stderr, and its finding the steps and the last screenshot', async () => {
  const { argus, type, tryClick, report } = await fixtureSession();
  await type('Name', 'Ada');
  await tryClick('Publish');
  const { code, text, data } = await tryClick('Crash');
  expect(code).toBe('app_exited');
  expect(text).toContain('crashed with SIGSEGV');
  expect(data).toMatchObject({ exit_signal: 'SIGSEGV', stderr_tail: 'fatal: the cache is corrupt' });
  await argus.must('record_bug', { title: 'Crash', severity: 'critical' });
  const { findings, trail } = (await report()).json;
  expect(findings[0].steps_to_reproduce).toEqual([
    'Typed 3 characters into text field "Name:": "Ada"',
    'Clicked the button "Crash".',
  ]);
  expect(findings[0].screenshot_path).toBe(trail[2].before.path);
  expect(trail[2].after).toEqual({ missing: 'The app was not running.' });
});

test('a killed app is not replaced by a namesake, and quitting by its menu is no error', async () => {
  const { host, argus, pid, click, tryClick, expectFindingKept } = await withFinding();
  process.kill(pid, 'SIGKILL');
  await startWorkbench(host, 'workbench', '--log', host.logFile);
  expect((await tryClick('Cancel')).text).toMatch(/^\[app_exited\].*killed by SIGKILL/);
  expect(host.events('click')).toEqual([]);
  expect((await argus.must('screen_launch', { target: 'workbench' })).text).toContain('now follows this process');
  expect((await click('File > Quit')).text).toContain('has exited');
  await expectFindingKept();
});

test('the crash of an app that Argus did not launch is an error that claims no more than it knows', async () => {
  const host = await newHost();
  await startWorkbench(host, 'workbench');
  const argus = await host.argus();
  await argus.must('start_screen_session');
  expect((await verbs(argus).tryClick('Crash')).text).toMatch(/^\[app_exited\].*a crash and a quit look the same/);
});

test('a helper killed in mid-click leaves the outcome unknown, the button up, and no second click', async () => {
  const { host, argus, click, tryClick, expectFindingKept } = await withFinding();
  const { x, y } = host.events('pad').at(-1);
  const holding = argus.call('screen_click_at', { x: x + 5, y: y + 5, hold_ms: 10_000 });
  await expect.poll(() => heldInput(host)).toHaveLength(1);
  process.kill(helperPid(argus), 'SIGKILL');
  expect((await holding).code).toBe('outcome_unknown');
  expect(heldInput(host)).toEqual([]);
  await click('Cancel');
  expect(host.events('button-press')).toHaveLength(1);
  expect((await tryClick('Crash')).data.exit_signal).toBe('SIGSEGV');
  await expectFindingKept();
});

test('a stuck helper is killed at the deadline and replaced', async () => {
  const { host, argus, click, tryClick, expectFindingKept } = await withFinding({ flags: ['--call-timeout', '6'] });
  const stuck = helperPid(argus);
  process.kill(stuck, 'SIGSTOP');
  expect((await tryClick('Cancel')).text).toMatch(/^\[timeout\].*stuck/);
  expect(isAlive(stuck)).toBe(false);
  await click('Item 1');
  expect(whats(host.events('click'))).toEqual(['Item 1']);
  await expectFindingKept();
});

test('an unknown app, or one that dies at once, leaves the open session as it was', async () => {
  const { argus, click, expectFindingKept } = await withFinding();
  expect((await argus.call('start_screen_session', { target_app: 'nonesuch' })).text).toMatch(
    /^\[app_not_found\].*Running: "workbench"/,
  );
  expect((await argus.call('screen_launch', { target: 'touch x; nonesuch' })).code).toBe('app_not_found');
  expect((await argus.call('screen_quit', { target: 'nonesuch' })).code).toBe('app_not_found');
  const { text } = await argus.call('screen_launch', {
    target: 'sh',
    args: ['-c', 'echo "$0" >&2; exit 7', '$(id) `id`'],
  });
  expect(text).toContain(
    '[app_exited] "sh" exited with code 7 before it opened a window. Its stderr ends: "$(id) `id`"',
  );
  await click('Cancel');
  await expectFindingKept();
});

test('a polite quit reports the question that the app asks, and does not answer it', async () => {
  const { host, argus, pid, type } = await fixtureSession();
  await type('Name', 'unsaved');
  expect((await argus.call('screen_quit', { target: 'workbench' })).text).toMatch(
    /^\[not_actionable\].*dialog "Confirm".*Erase everything/s,
  );
  expect(isAlive(pid)).toBe(true);
  expect(host.events('answer')).toEqual([]);
});
