import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Libsql from 'libsql';
import { expect, test } from 'vitest';
import { CallLog } from '../../src/ledger/call-log.js';
import { ARGUS, lines, newHome, request } from './wrapping.js';

const HELLO = lines(request(1, 'say', { words: 'Hello' }));

test('a run starts on connect, and another after a pause', async () => {
  const home = newHome();
  const server = await home.client([], { launcher: [...ARGUS, 'wrap', '-n', 'mine', '-t', '0.2', '--'] });
  await expect.poll(() => home.query('SELECT name FROM runs')).toEqual([{ name: 'mine' }]);
  await server.must('say');
  await sleep(300);
  // A running call does not count as idle time.
  server.call('hang').catch(() => {});
  await expect.poll(() => home.calls().length).toBe(2);
  await sleep(300);
  await server.must('say');
  await home.untilAnswered(2);
  const [first, second, third] = home.calls();
  expect(second.run).not.toBe(first.run);
  expect([second.number, third.number, third.run]).toEqual([1, 2, second.run]);
  expect(statSync(home.database).mode & 0o777).toBe(0o600);
});

test('five wrappers that start together on a new database lose no call', async () => {
  const home = newHome();
  const input = lines(...Array.from({ length: 300 }, (_, id) => request(id, 'say', { words: `call ${id}` })));
  await Promise.all([1, 2, 3, 4, 5].map(() => home.wrapOnce([], input)));
  expect(home.query("SELECT count(*) AS calls FROM calls WHERE summary = arguments ->> 'words' GROUP BY run")).toEqual(
    Array(5).fill({ calls: 300 }),
  );
});

test.each([
  ['corrupt', 'broken', 'not a database'],
  ['unwritable', 'broken/calls.db', 'cannot be opened'],
  ['not a file', 'pipe', 'is not a file'],
])('a database that is %s is named once and left alone, and calls pass', async (_, path, cause) => {
  const broken = 'This is no database. '.repeat(100);
  const home = newHome({ broken });
  execFileSync('mkfifo', ['-m', '644', join(home.home, 'pipe')]);
  const { stdout, stderr, exitCode } = await home.wrapOnce(['--db', path], HELLO);
  expect([JSON.parse(stdout).result.content[0].text, exitCode]).toEqual(['Hello', 0]);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(cause)]);
  expect(home.read('broken')).toBe(broken);
  expect(statSync(join(home.home, 'pipe')).mode & 0o777).toBe(0o644);
});

test('trying a broken database again and again keeps no file open', async () => {
  const path = newHome().write('broken', 'This is no database. '.repeat(100));
  const before = readdirSync('/proc/self/fd').length;
  for (let attempt = 0; attempt < 50; attempt++) await expect(CallLog.open(path)).rejects.toThrow('not a database');
  expect(readdirSync('/proc/self/fd').length).toBeLessThan(before + 10);
});

test('calls are forwarded while the database is locked, and are stored when it is free', async () => {
  const home = newHome();
  await home.wrapOnce([], HELLO);
  const holder = new Libsql(home.database);
  holder.exec('BEGIN IMMEDIATE');
  const server = await home.client();
  expect((await server.must('say', { words: 'Through' })).text).toBe('Through');
  await expect.poll(server.stderr, { timeout: 60_000 }).toContain('locked');
  await server.close();
  holder.exec('COMMIT');
  holder.close();
  await home.untilAnswered(2);
});

test('calls are forwarded after the recorder has been killed', async () => {
  const server = await newHome().client();
  const children = readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, 'utf8').trim().split(' ');
  process.kill(
    Number(children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('recorder'))),
    'SIGKILL',
  );
  await expect.poll(server.stderr).toContain('the recorder exited');
  expect((await server.must('say', { words: 'Still here' })).text).toBe('Still here');
});
