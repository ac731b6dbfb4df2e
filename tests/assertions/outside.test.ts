// The assertions about what is outside the screen: requests, files and the clipboard.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../src/assertions/shared/fingerprint.js';
import { ClipboardWatch } from '../../src/drivers/desktop/clipboard.js';
import { Desktop } from '../../src/drivers/desktop/display/desktop.js';
import { DESKTOP, failure, TERMINAL, useVirtualClock, withDeadline } from '../support/fake-driver.js';
import { runSteps, scratchFolder } from '../support/verdicts.js';

useVirtualClock();

const request = (method, path, status, more = {}) => ({ method, url: `http://app.test${path}`, status, ...more });
const [created, broken] = [request('POST', '/api/items', 201), request('POST', '/api/items', 500)];

test.each([
  ['the newest', { requests: [broken, created] }, undefined, 'passed'],
  ['only an older one', { requests: [created, broken] }, undefined, 'failed'],
  ['another method after it', { requests: [created, request('GET', '/api/items', 200)] }, undefined, 'passed'],
  ['a longer word', { requests: [created, request('POST', '/api/itemsets', 500)] }, undefined, 'passed'],
  ['a late answer', { requests: ({ ms }) => (ms > 2000 ? [created] : []) }, undefined, 'passed'],
  [
    'one that is yet to be sent',
    { requests: ({ ms }) => (ms > 900 ? [created, broken] : [created]), pending: ({ ms }) => ms < 1000 && 'a timer' },
    undefined,
    'failed',
  ],
  ['no answer', { requests: [created, request('POST', '/api/items')] }, undefined, 'inconclusive'],
  ['a refused connection', { requests: [{ ...created, status: undefined, failure: 'net::ERR_X' }] }, {}, 'failed'],
  ['one that Argus blocked', { requests: [{ ...broken, isBlocked: true }] }, {}, 'inconclusive'],
  ['none', {}, undefined, 'failed'],
  ['none in a full log', { dropped: 1 }, undefined, 'inconclusive'],
  ['none under a claim', {}, {}, 'inconclusive'],
  ['none in a confirmed view', {}, { isConfirmed: true }, 'failed'],
])('response, with %s', async (_, script, claim, outcome) =>
  expect(
    await runSteps(script, [{ response: { url: '/api/items', method: 'post', status: 201 } }], claim),
  ).toMatchObject({ outcome }),
);

test.each([
  ['/items/*/tags', '/items/7/tags?x=1', 'passed'],
  ['/items/1', '/items/12', 'failed'],
  ['/a.b', '/aXb', 'failed'],
  ['/Zoë', '/Zo%C3%AB', 'passed'],
])('the url %s and a request to %s', async (url, path, outcome) =>
  expect(await runSteps({ requests: [request('GET', path, 200)] }, [{ response: { url, status: 200 } }])).toMatchObject(
    {
      outcome,
    },
  ),
);

function files() {
  const folder = scratchFolder();
  const home = join(folder, 'home');
  for (const name of ['home', 'home2']) mkdirSync(join(folder, name));
  writeFileSync(join(folder, 'home2/keys'), 'outside');
  writeFileSync(join(home, 'a.csv'), 'rent,900\r\nprivate\r\n');
  writeFileSync(join(home, 'wide.txt'), '\ufeffrent', 'utf16le');
  writeFileSync(join(home, 'a.zip'), 'PK\0\0');
  execFileSync('mkfifo', [join(home, 'pipe')]);
  const links = { inner: 'a.csv', out: '../home2/keys', up: '../home2', nowhere: '../home2/none', loop: 'loop' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(home, name));
  const script = { supports: DESKTOP, fileAccess: { roots: [home], home } };
  return { folder, check: (file, claim?, steps = []) => runSteps(script, [...steps, { file }], claim) };
}

test.each([
  [{ path: '~/a.csv', contains: 'rent,900\n' }, 'passed'],
  [{ path: '~/inner', contains: 'rent' }, 'passed'],
  [{ path: '~/wide.txt', contains: 'rent' }, 'passed'],
  [{ path: '~/a.csv', contains: 'Rent' }, 'failed'],
  [{ path: '~/b/c.csv', contains: 'rent' }, 'failed'],
  [{ path: '~/a.csv', exists: false }, 'failed'],
  [{ path: '~/a.csv/c', exists: 'no' }, 'passed'],
  [{ path: '~/a.zip', contains: 'rent' }, 'inconclusive'],
  [{ path: '~/pipe', contains: 'rent' }, 'inconclusive'],
])('file %j', async (file, outcome) => {
  const result = await files().check(file);
  expect(result.outcome).toBe(outcome);
  expect(JSON.stringify(result)).not.toContain('private');
});

test('a path that leaves the approved folders is refused, whether or not it exists', async () => {
  const { folder, check } = files();
  const inHome = ['out', 'up/keys', 'up/none', 'nowhere', 'nowhere/x', 'loop', '../home2/keys', 'b/../a.csv'];
  for (const path of [...inHome.map((name) => `~/${name}`), join(folder, 'home2/keys'), join(folder, 'none')])
    await expect(check({ path, exists: false }), path).rejects.toMatchObject({ code: 'permission_denied' });
});

test('a missing file proves a claim only after a step', async () => {
  const [{ check }, file] = [files(), { path: '~/none', exists: true }];
  expect((await check(file, {})).outcome).toBe('inconclusive');
  expect((await check(file, {}, [{ click: 'Save' }])).outcome).toBe('failed');
});

test.each([
  { desktop: 'vm' },
  { desktop: 'host', helperCommand: 'true' },
  { desktop: 'private', helperCommand: 'true' },
])("this machine's files are not read for the desktop %j", async (settings) => {
  const folder = scratchFolder();
  const { fileAccess } = new Desktop({ ...settings, fileRoots: [folder] });
  const result = await runSteps({ supports: DESKTOP, fileAccess }, [{ file: { path: folder, exists: true } }]);
  expect(result).toEqual({ outcome: 'inconclusive', message: expect.stringContaining('another machine') });
});

test('fingerprints ignore times and repeated lines, but not numbers', () => {
  expect(fingerprintOf('2026-01-02 10:01:02 saved\n')).toBe(fingerprintOf('10:05:00 saved\n10:06:00 saved\n'));
  expect(fingerprintOf('count: 2')).not.toBe(fingerprintOf('count: 3'));
});

test.each([
  [{ text: 'Invoice\nINV-17 private' }, undefined, 'passed'],
  [({ ms }) => ({ text: ms > 2000 ? 'INV-17' : '' }), undefined, 'passed'],
  [{ text: 'INV-170 private' }, undefined, 'failed'],
  [{ text: 'inv-17 private' }, undefined, 'failed'],
  [{}, undefined, 'failed'],
  [{}, {}, 'inconclusive'],
  [{ gap: 'It is not known.' }, undefined, 'inconclusive'],
])('clipboard, case %#', async (clipboard, claim, outcome) => {
  const result = await runSteps({ clipboard }, [{ clipboard: 'INV-17' }], claim);
  expect(result.outcome).toBe(outcome);
  expect(JSON.stringify(result)).not.toContain('private');
});

test('a helper without the method leaves the clipboard unknown', async () => {
  const watch = new ClipboardWatch({ call: () => Promise.reject(failure('unsupported')) });
  await withDeadline((deadline) => watch.begin(deadline));
  expect(await withDeadline((deadline) => watch.read(deadline))).toEqual({ gap: expect.stringContaining('too old') });
});

test.each([
  [{ file: { path: 'a' } }, DESKTOP, 'takes either contains or exists'],
  [{ file: { path: 'a', contains: 'b', exists: false } }, DESKTOP, 'takes either contains or exists'],
  [{ no_errors: false }, DESKTOP, 'takes true, or the text of an error'],
  [{ response: { url: '/', status: 200 } }, DESKTOP, 'is not for a desktop app'],
  [{ clipboard: 'a' }, TERMINAL, 'is not for'],
])('%j is refused', (step, supports, message) => expect(runSteps({ supports }, [step])).rejects.toThrow(message));
