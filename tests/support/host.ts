import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { connect } from '../../scripts/lib/client.mjs';
import { fixture, openHost } from '../../scripts/lib/host.mjs';

export { chromiumArgs, fixture, helperPid } from '../../scripts/lib/host.mjs';

const START_TIMEOUT_MS = 50_000;

export async function newHost() {
  const host = await openHost();
  onTestFinished(() => host.close());
  return host;
}

/** A real app, launched by Argus on a fresh desktop, with a session on it. */
export async function session(target, { args = (_host) => [], flags = [], env = {}, start = {} } = {}) {
  const host = await newHost();
  return launchOn(host, await host.argus(flags, env), target, args(host), start);
}

async function launchOn(host, argus, target, args, start = {}) {
  const { data } = await argus.must('screen_launch', { target, args, wait_s: 50 });
  const started = await argus.must('start_screen_session', { target_app: String(data.pid), ...start });
  return { host, argus, pid: data.pid, started, ...verbs(argus) };
}

/** The same for a fixture, whose log is `stage.events`. */
export function fixtureSession(name = 'workbench.py', { args = [], ...options } = {}) {
  return session(fixture(name), { ...options, args: (host) => ['--log', host.logFile, ...args] });
}

/**
 * Like `fixtureSession`, with one desktop and server for a file's tests. Each still has an app, a log and a session
 * of its own. A test that changes the desktop or the server needs `fixtureSession`.
 */
export function sharedDesktop() {
  let shared: { host: Awaited<ReturnType<typeof openHost>>; argus: Awaited<ReturnType<typeof connect>> } | undefined;
  const discard = async () => {
    await shared?.host.close();
    shared = undefined;
  };
  afterAll(discard);
  return async (name = 'workbench.py', { args = [] } = {}) => {
    if (!shared) {
      const host = await openHost();
      shared = { host, argus: await host.argus() };
    }
    const { host, argus } = shared;
    let pid: number;
    onTestFinished(async ({ task }) => {
      // After a failure, a key may be down or a call still running.
      if (task.result?.state !== 'pass') return discard();
      await argus.must('screen_quit', { target: String(pid), force: true });
      rmSync(host.logFile, { force: true });
    });
    const launched = await launchOn(host, argus, fixture(name), ['--log', host.logFile, ...args]);
    pid = launched.pid;
    return launched;
  };
}

export function verbs(argus) {
  return {
    click: (description, more = {}) => argus.must('screen_click_what', { description, ...more }),
    tryClick: (description) => argus.call('screen_click_what', { description }),
    type: (description, text, mode?) => argus.must('screen_type_into', { description, text, mode }),
    outline: async (query?) => (await argus.must('screen_observe', { screenshot: false, query })).text,
    async report() {
      const { reports } = (await argus.must('end_session')).data;
      return { ...reports, json: JSON.parse(readFileSync(reports.json, 'utf8')) };
    },
  };
}

/** A workbench that a person opened, and that has the focus. */
export async function startWorkbench(host, name, ...args) {
  const child = host.start(fixture('workbench.py'), '--name', name, ...args);
  // A search fails if any window closes while it runs, so it is repeated.
  const search = () => host.run('xdotool', 'search', '--onlyvisible', '--name', `^${name}$`);
  const window = await vi.waitFor(search, { timeout: START_TIMEOUT_MS });
  await expect.poll(() => host.run('xdotool', 'getwindowfocus')).toBe(window);
  return { pid: child.pid, window };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'argus-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A server with no display, as on a CI machine. */
export async function bareServer(flags = [], env = {}) {
  const home = scratchFolder();
  const argus = await connect(flags, { env: { PATH: process.env.PATH, HOME: home, ...env }, cwd: home });
  onTestFinished(() => argus.close());
  return { argus, home };
}

export function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile());
}

export function isAlive(pid) {
  try {
    return !/\) [ZX]/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const whats = (events) => events.map(({ what }) => what);

/** The keys and buttons that synthetic input holds down, as the X server sees it. */
export function heldInput(host) {
  const states = ['pointer', 'keyboard'].map((device) =>
    host.run('xinput', 'query-state', `Virtual core XTEST ${device}`),
  );
  return states.join('\n').match(/\w+\[\d+\]=down/g) ?? [];
}
