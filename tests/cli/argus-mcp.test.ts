import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { METHODS } from '../../src/drivers/desktop/protocol/methods.js';
import { ERROR_CODES } from '../../src/system/errors.js';
import { scratchFolder } from '../support/host.js';

function argusMcp(args, env = {}) {
  const home = scratchFolder();
  return spawnSync(process.execPath, [SERVER, ...args], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    encoding: 'utf8',
  });
}

test('--version and --help', () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(argusMcp(['-V'])).toMatchObject({ status: 0, stdout: `argus-testing ${version}\n` });
  expect(argusMcp(['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('ARGUS_SCREEN_ABORT_FILE') });
});

test('a flag overrides the environment, which overrides the default', () => {
  const header = (args, env?) => argusMcp(['--list-tools', ...args], env).stdout.split('\n')[0];
  expect(header([])).toContain('profile: web');
  expect(header([], { ARGUS_TOOL_PROFILE: 'core' })).toContain('profile: web');
  expect(header([], { ARGUS_TOOL_PROFILE: 'screen' })).toContain('profile: screen, count: 22');
  expect(header(['--tool-profile=full'], { ARGUS_TOOL_PROFILE: 'nonsense' })).toContain('profile: full, count: 83');
});

test.each([
  [['--tool-profile', 'nope'], {}, '--tool-profile is "nope"'],
  [['--desktop', 'cloud'], {}, '--desktop is "cloud"'],
  [['--bogus'], {}, '--bogus'],
  [['--json'], {}, '--doctor'],
  [[], { ARGUS_SCREEN_PER_CALL_TIMEOUT_S: 'soon' }, 'ARGUS_SCREEN_PER_CALL_TIMEOUT_S is "soon"'],
  [[], { ARGUS_FILE_ROOTS: '/tmp' }, 'must be a JSON array'],
  [[], { ARGUS_ALLOWED_ORIGINS: '["example.com"]' }, 'ARGUS_ALLOWED_ORIGINS'],
  [['--helper-command', 'x', '--desktop', 'private'], {}, '--helper-command'],
  [[], { ARGUS_SCREEN_SESSION_MAX_SECONDS: '-1' }, 'ARGUS_SCREEN_SESSION_MAX_SECONDS is "-1"'],
])('a bad value exits 2 and names itself: %j %j', (args, env, output) => {
  expect(argusMcp(args, env)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(output) });
});

test('--doctor tries everything, and a missing optional part only warns', () => {
  const { status, stdout } = argusMcp(['--doctor', '--json', '--tool-profile', 'screen'], { TESSDATA_PREFIX: '/' });
  const { ok, checks } = JSON.parse(stdout);
  expect([status, ok]).toEqual([0, true]);
  const passed = [
    'output folder',
    'images',
    'panic stop',
    'handshake',
    'private desktop',
    'display',
    'window manager',
    'accessibility',
    'capture',
    'input',
  ];
  expect(checks.filter((check) => check.ok).map(({ name }) => name)).toEqual(passed);
  expect(checks.at(-1)).toMatchObject({
    name: 'text recognition',
    ok: false,
    fix: expect.stringContaining('tesseract-ocr'),
  });
});

test('--doctor prints the fix for each failure, and exits 1', () => {
  const abortFile = join(scratchFolder(), 'abort');
  writeFileSync(abortFile, '');
  const env = { ARGUS_SCREEN_ABORT_FILE: abortFile, ARGUS_OUTPUT_DIR: join(abortFile, 'x'), PATH: '/nowhere' };
  const { status, stdout } = argusMcp(['--doctor', '--tool-profile', 'screen'], env);
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAIL {2}output folder.*\n +Fix: .*ARGUS_OUTPUT_DIR/);
  expect(stdout).toContain(`rm ${abortFile}`);
  expect(stdout).toMatch(/FAIL {2}private desktop.*\n +Fix: .*apt-get install xvfb/);
});

test('--doctor tests the handshake in the same profile, ignoring monitor and desktop variables', async () => {
  const taken = createServer();
  await new Promise((listening) => taken.listen(0, '127.0.0.1', listening));
  onTestFinished(() => taken.close());
  const { stdout } = argusMcp(['--doctor', '--tool-profile', 'screen'], {
    ARGUS_TOOL_PROFILE: 'web',
    ARGUS_MONITOR_PORT: String(taken.address().port),
    ARGUS_DESKTOP: 'vm',
    ARGUS_VM_STAGE: 'app',
  });
  expect(stdout).toMatch(/ok +handshake: argus \S+ answered, with 22 tools/);
  expect(stdout).toContain('FAIL  vm desktop');
});

test('the manual names every error code and pipe method', () => {
  const missing = (page, names) =>
    names.filter((name) => !readFileSync(`docs/${page}.md`, 'utf8').includes(`\`${name}`));
  expect(missing('tools', ERROR_CODES)).toEqual([]);
  expect(missing('pipe', Object.keys(METHODS))).toEqual([]);
});
