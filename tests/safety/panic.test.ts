import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixtureSession, heldInput, isAlive } from '../support/host.js';

test("the stop ends typing in mid-text, with hardly anything left in a slow app's queue", async () => {
  const { host, argus } = await fixtureSession('workbench.py', { args: ['--key-delay-ms', '100'] });
  const typing = argus.call('screen_type_into', { description: 'Name', text: 'x'.repeat(20_000) });
  await expect.poll(() => host.events('key').length).toBeGreaterThan(5);
  writeFileSync(host.abortFile, '');
  const atStop = host.events('key').length;
  const { code, text } = await typing;
  expect(code).toBe('aborted');
  const sent = Number(/typed the first (\d+)/.exec(text)[1]);
  // The key on its way when the file appeared, and one that was waiting for it.
  expect(sent - atStop).toBeLessThanOrEqual(2);
  rmSync(host.abortFile);
  await argus.must('screen_observe');
  expect(host.events('key')).toHaveLength(sent);
  expect(heldInput(host)).toEqual([]);
});

test('the stop ends a drag where it is, and lets go of the button', async () => {
  const { host, argus } = await fixtureSession();
  const { x, y } = host.events('pad').at(-1);
  const drag = argus.call('screen_drag', {
    from_x: x + 5,
    from_y: y + 5,
    to_x: x + 290,
    to_y: y + 5,
    duration_ms: 10_000,
  });
  await expect.poll(() => heldInput(host)).toEqual(['button[1]=down']);
  writeFileSync(host.abortFile, '');
  expect((await drag).code).toBe('aborted');
  expect(heldInput(host)).toEqual([]);
  await expect.poll(() => host.events('button-release')).toHaveLength(1);
  expect(host.events('button-release')[0].x).toBeLessThan(x + 290);
});

test('while the file exists nothing acts, launches, quits or starts, and no evidence is lost', async () => {
  const { host, argus, pid, report } = await fixtureSession();
  const queued = argus.call('screen_wait_for_stable', { stable_window_ms: 10_000, timeout_s: 12 });
  const behind = argus.call('screen_click_what', { description: 'Cancel' });
  writeFileSync(host.abortFile, '');
  expect([(await queued).code, (await behind).code]).toEqual(['aborted', 'aborted']);
  const refused = {
    screen_click_what: { description: 'Cancel' },
    screen_type_into: { description: 'Name', text: 'x' },
    screen_press_key: { key: 'a' },
    screen_scroll: {},
    screen_hover_at: { x: 500, y: 500 },
    screen_launch: { target: 'galculator' },
    screen_quit: { target: 'workbench', force: true },
    start_screen_session: {},
  };
  for (const [tool, input] of Object.entries(refused)) {
    expect((await argus.call(tool, input)).text, tool).toMatch(/^\[aborted\].*\nDo not remove that file/);
  }
  expect(host.events('click', 'key')).toEqual([]);
  expect(isAlive(pid)).toBe(true);
  expect((await argus.must('screen_is_running', { target: 'galculator' })).data.running).toBe(false);

  expect((await argus.must('screen_session_status')).data.aborted).toBe(true);
  await argus.must('record_bug', { title: 'Found before the stop', severity: 'low' });
  expect((await report()).json.findings).toMatchObject([{ title: 'Found before the stop' }]);
  expect((await argus.call('start_screen_session')).code).toBe('aborted');
  await argus.close();
  expect(existsSync(host.abortFile)).toBe(true);
});
