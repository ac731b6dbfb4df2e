import { utimesSync } from 'node:fs';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { centre, contains } from '../../src/tree/geometry.js';
import { openPipe } from './pipe.js';

/**
 * What every helper must do. `setUp` gives a fresh desktop for one test:
 * - `argv`, `env`: how to start the helper;
 * - `launch`: the parameters that launch a sample app. Its focused field comes first, a secure field follows, and
 *   it has the checkbox "Subscribe" and the buttons "Cancel", "Publish" (disabled) and "Crash" (dies of SIGSEGV after printing "goodbye" and writing to stderr);
 * - `program()`: the `executable` and `args` of a copy of that app, which the test may change;
 * - `clicks()`, `typed()`, `held()`: the truth, from outside the helper;
 * - `freeze(app)`: makes the app stop answering.
 */
export function conformance(setUp) {
  async function helper() {
    const subject = await setUp();
    const open = async () => {
      const pipe = openPipe(subject.argv, subject.env);
      onTestFinished(async () => {
        pipe.child.stdin.end();
        await pipe.exited;
      });
      await pipe.call('hello', { protocol: 1 });
      return pipe;
    };
    return { ...subject, ...(await open()), open };
  }

  async function appOf(call, launch) {
    const find = async () => {
      const { pids } = await call('launched', { launch });
      return (await call('apps')).apps.find(({ pid, has_window }) => has_window && pids.includes(pid));
    };
    await expect.poll(find).toBeDefined();
    return find();
  }

  async function withApp() {
    const pipe = await helper();
    const { launch } = await pipe.call('launch', pipe.launch);
    const { pid, started } = await appOf(pipe.call, launch);
    const app = { pid, started };
    const tree = (budget_ms = 30_000) => pipe.call('tree', { app, budget_ms, thorough: false });
    const node = async (name) => (await tree()).nodes.find((candidate) => candidate.name === name && candidate.frame);
    await expect.poll(() => node('Cancel')).toBeDefined();
    await pipe.call('activate', { app });
    await pipe.call('settle', { app, quiet_ms: 100, first_ms: 0, limit_ms: 10_000 });
    const click = (at, more = {}) => pipe.send('click', { app, at, button: 'left', count: 1, hold_ms: 0, ...more });
    return { ...pipe, app, token: launch, tree, node, click };
  }

  test('refuses another protocol version, and exits on EOF', async () => {
    const { send, child, exited } = await helper();
    expect((await send('hello', { protocol: 999 })).error.code).toBe('unsupported');
    child.stdin.end();
    expect(await exited).toEqual([0, null]);
  });

  test('agrees on the newest version that both sides speak', async () => {
    const { call } = await helper();
    const agreed = async (offer) => (await call('hello', offer)).protocol;
    expect([
      await agreed({ protocol: 1 }),
      await agreed({ protocol: 1, newest: 2 }),
      await agreed({ protocol: 1, newest: 99 }),
    ]).toEqual([1, 2, 3]);
  });

  test('lists who owns a window, and resizes one', async () => {
    const { call, app, tree } = await withApp();
    expect((await call('owners')).owners).toContainEqual({ ...app, ancestors: expect.any(Array) });
    const main = async () => (await tree()).windows.find(({ kind }) => kind === 'normal');
    const { id, frame } = await main();
    const size = { width: frame.width + 40, height: frame.height + 20 };
    await call('resize', { app, window: id, ...size });
    await expect.poll(async () => (await main()).frame).toMatchObject(size);
  });

  test('releases the modifiers of a click', async () => {
    const { node, click, clicks, held } = await withApp();
    await click(centre((await node('Cancel')).frame), { modifiers: ['shift', 'ctrl'] });
    await expect.poll(clicks).toHaveLength(1);
    expect(await held()).toEqual([]);
  });

  test('launches with variables and in a folder, and refuses a folder that is missing', async () => {
    const { call, send } = await helper();
    const env = { my_Value: 'Zoë "$HOME" a=b' };
    const { launch } = await call('launch', {
      target: './sh',
      args: ['-c', 'echo "$my_Value in $(pwd -P)"'],
      env,
      cwd: '/usr/bin',
    });
    await expect.poll(async () => (await call('launched', { launch })).exit).toEqual({ code: 0 });
    const { stdout } = await call('output', { launch, stdout: 0, stderr: 0 });
    expect(Buffer.from(stdout.data, 'base64').toString()).toBe(`${env.my_Value} in /usr/bin\n`);
    expect((await send('launch', { target: 'sh', args: [], cwd: '/no/such' })).error).toMatchObject({
      code: 'invalid_argument',
      message: expect.stringContaining('/no/such'),
    });
  });

  test('finds an app that a launcher has started, and says when its program is newer than it', async () => {
    const { call, program } = await helper();
    const { executable, args } = program();
    const { launch } = await call('launch', {
      target: '/bin/sh',
      args: ['-c', '"$@"; exit $?', 'sh', executable, ...args],
    });
    const { pid, started } = await appOf(call, launch);
    const app = { pid, started };
    expect((await call('version', { app })).stale).toBeUndefined();
    utimesSync(executable, new Date(), new Date(Date.now() + 5000));
    expect((await call('version', { app })).stale).toBe(true);
    await call('quit', { app, force: false });
    await expect.poll(async () => await call('launched', { launch })).toMatchObject({ pids: [], exit: { code: 0 } });
  });

  test('gives the states and values that assertions read, and sees what a click changes', async () => {
    const { node, tree, click, call, app } = await withApp();
    await call('type', { app, text: 'Ada' });
    await expect
      .poll(async () => (await tree()).nodes.find(({ states }) => states.includes('focused')))
      .toMatchObject({ value: 'Ada', states: expect.arrayContaining(['editable']) });
    const before = (await call('capture', { app })).png;
    await call('type', { app, text: ' Lovelace' });
    await expect.poll(async () => (await call('capture', { app })).png).not.toBe(before);
    const { frame, states } = await node('Subscribe');
    expect(states).not.toContain('checked');
    await click(centre(frame));
    await expect.poll(async () => (await node('Subscribe')).states).toContain('checked');
    const { lines } = await call('recognize', { app, region: (await node('Cancel')).frame, is_label: true });
    expect(lines.map(({ text }) => text)).toContain('Cancel');
  });

  test('answers bad lines, methods and parameters with coded errors, and lives on', async () => {
    const { write, send, call } = await helper();
    expect((await write('not json', null)).error.code).toBe('invalid_argument');
    expect((await send('constructor')).error.code).toBe('unsupported');
    expect((await send('tree', { app: 'x' })).error.code).toBe('invalid_argument');
    expect((await send('launch', { target: 'no such app', args: [] })).error.code).toBe('app_not_found');
    expect((await call('check', { thorough: true })).checks.filter(({ ok }) => !ok)).toEqual([]);
  });

  test('reads a tree with parents first, states, and frames inside their window', async () => {
    const { tree, node, call, app } = await withApp();
    const { nodes, windows, truncated } = await tree();
    expect(truncated).toBe(false);
    expect(nodes.filter(({ parent }, index) => parent >= index)).toEqual([]);
    expect(new Set(nodes.map(({ handle }) => handle)).size).toBe(nodes.length);
    expect(nodes[0].window).toBe(windows[0].id);
    expect((await node('Publish')).states).toContain('disabled');
    const cancel = await node('Cancel');
    expect(cancel.handle).toBe(nodes.find(({ name }) => name === 'Cancel').handle);
    expect(contains(windows[0].frame, centre(cancel.frame))).toBe(true);
    const { handles } = await call('element_at', { app, at: centre(cancel.frame), within: nodes[0].handle });
    expect(handles).toContain(cancel.handle);
  });

  test('says so when the budget cuts a tree', async () => {
    const { tree } = await withApp();
    expect((await tree(0)).truncated).toBe(true);
  });

  test('clicks once where it is told, and never outside the app', async () => {
    const { node, click, clicks } = await withApp();
    expect((await click({ x: 900_000, y: 900_000 })).error).toMatchObject({ code: 'not_actionable' });
    expect((await click(centre((await node('Cancel')).frame))).error).toBeUndefined();
    await expect.poll(clicks).toEqual(['Cancel']);
  });

  test('types any Unicode, and presses chords', async () => {
    const { call, app, typed, held } = await withApp();
    const text = `Héllo É € 😀 ${String.fromCodePoint(...Array.from({ length: 60 }, (_, index) => 0x4e00 + index))}`;
    await call('type', { app, text });
    await expect.poll(typed).toBe(text);
    await call('keys', {
      app,
      chords: [
        { modifiers: ['cmd'], key: 'a' },
        { modifiers: [], key: 'x' },
      ],
    });
    await expect.poll(typed).toBe('x');
    expect(held()).toEqual([]);
  });

  test('gives the text on the clipboard only if it is newer than a given version', async () => {
    const { call, app } = await withApp();
    const copy = () => call('keys', { app, chords: ['a', 'c'].map((key) => ({ modifiers: ['cmd'], key })) });
    await call('type', { app, text: 'Zoë €' });
    // The same text again is a new copy.
    for (let round = 0; round < 2; round++) {
      const { version: since, text } = await call('clipboard');
      expect([text, await call('clipboard', { since })]).toEqual([undefined, { version: since }]);
      await copy();
      await expect.poll(async () => (await call('clipboard', { since })).text).toBe('Zoë €');
    }
  });

  test('never gives the text of a secure field', async () => {
    const { tree, click, call, app } = await withApp();
    const secure = async () => (await tree()).nodes.find(({ states }) => states.includes('secure'));
    await click(centre((await secure()).frame));
    await call('type', { app, text: 'hunter2' });
    await expect.poll(async () => (await secure()).length).toBe(7);
    expect(await secure()).not.toHaveProperty('value');
    expect(JSON.stringify(await tree())).not.toContain('hunter2');
  });

  test('answers other requests during a long one, and a cancelled one says how far it got', async () => {
    const { send, call, app, typed } = await withApp();
    const typing = send('type', { app, text: 'x'.repeat(20_000) });
    await expect.poll(typed).toMatch(/x/);
    expect(await call('process', { app })).toEqual({ state: 'running' });
    typing.cancel();
    const { error } = await typing;
    expect(error.code).toBe('cancelled');
    expect(error.sent).toBeLessThan(20_000);
    await expect.poll(typed).toBe('x'.repeat(error.sent));
  });

  test('keeps its own deadline, and lets go of the button', async () => {
    const { send, app, node, held } = await withApp();
    const at = centre((await node('Cancel')).frame);
    const { error } = await send('click', { app, at, button: 'left', count: 1, hold_ms: 600_000 }, 1000);
    expect(error.code).toBe('timeout');
    expect(held()).toEqual([]);
  });

  test('lets go of the button on EOF', async () => {
    const { click, node, held, child, exited } = await withApp();
    click(centre((await node('Cancel')).frame), { hold_ms: 600_000 });
    await expect.poll(held).toHaveLength(1);
    child.stdin.end();
    await exited;
    expect(held()).toEqual([]);
  });

  test('sends a screenshot in the pipe, with the part of the screen that it shows', async () => {
    const { call, app, node } = await withApp();
    const { png, frame, width, height } = await call('capture', { app });
    expect(await sharp(Buffer.from(png, 'base64')).metadata()).toMatchObject({ format: 'png', width, height });
    const button = (await node('Cancel')).frame;
    expect(contains(frame, centre(button))).toBe(true);
    expect((await call('capture', { region: button })).frame).toEqual(button);
    const { lines } = await call('recognize', { app });
    expect(contains(button, centre(lines.find(({ text }) => text === 'Cancel').frame))).toBe(true);
  });

  test('tells a frozen app from an empty one', async () => {
    const { send, call, app, freeze } = await withApp();
    await freeze(app);
    expect((await send('tree', { app, budget_ms: 1000, thorough: false })).error.code).toBe('app_not_responding');
    expect((await call('apps')).apps.map(({ pid }) => pid)).toContain(app.pid);
    await call('quit', { app, force: true });
    await expect.poll(() => call('process', { app })).toEqual({ state: 'exited' });
  });

  test('a successor knows how an app that it did not launch crashed', async () => {
    const first = await withApp();
    const { app, token } = first;
    const at = centre((await first.node('Crash')).frame);
    first.child.kill('SIGKILL');
    const { call, send } = await first.open();
    await call('click', { app, at, button: 'left', count: 1, hold_ms: 0 });
    await expect.poll(async () => (await call('launched', { launch: token })).exit).toEqual({ signal: 'SIGSEGV' });
    expect((await call('launched', { launch: token })).stderr).toContain('fatal');
    const { stdout, stderr } = await call('output', { launch: token, stdout: 0, stderr: 0 });
    expect([atob(stdout.data), stdout.end, atob(stderr.data)]).toEqual([
      'goodbye\n',
      8,
      expect.stringContaining('fatal'),
    ]);
    expect(await call('output', { launch: token, stdout: 4, stderr: stderr.end })).toMatchObject({
      stdout: { data: btoa('bye\n'), end: 8 },
      stderr: { data: '', end: stderr.end },
    });
    expect((await send('output', { launch: `${token}/..`, stdout: 0, stderr: 0 })).error.code).toBe('invalid_argument');
    expect((await send('tree', { app, budget_ms: 1000, thorough: false })).error.code).toBe('app_exited');
  });

  test('takes a reused pid for another process, and quits politely', async () => {
    const { call, send, app } = await withApp();
    const stranger = { ...app, started: 'earlier' };
    expect((await send('type', { app: stranger, text: 'x' })).error.code).toBe('app_exited');
    await call('quit', { app: stranger, force: true });
    expect(await call('process', { app })).toEqual({ state: 'running' });
    await call('quit', { app, force: false });
    await expect.poll(() => call('process', { app })).toEqual({ state: 'exited' });
  });
}
