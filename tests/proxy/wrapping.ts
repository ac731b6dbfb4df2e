import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import Libsql from 'libsql';
import { expect, onTestFinished } from 'vitest';
import { connect } from '../../scripts/lib/client.mjs';
import { ROOT } from '../../scripts/lib/run.mjs';
import { newProject } from '../support/project.js';

export const ARGUS = [process.execPath, `${ROOT}dist/cli/argus.js`];
export const SCRIPTED = [process.execPath, `${ROOT}tests/proxy/scripted-server.mjs`];
export const STATELESS = [process.execPath, `${ROOT}tests/proxy/stateless-server.mjs`];
export const FILESYSTEM = `${ROOT}node_modules/@modelcontextprotocol/server-filesystem/dist/index.js`;

export const request = (id, name, args = {}) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: args },
});
export const lines = (...messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');

/** A user's home folder, in which servers are wrapped. */
export function newHome(files = {}, whenDone = onTestFinished) {
  const project = newProject(files, whenDone);
  const { home } = project;
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home };
  const database = join(home, '.argus/argus.db');
  const start = (args, options = {}) =>
    execa(ARGUS[0], [ARGUS[1], ...args], {
      cwd: home,
      extendEnv: false,
      reject: false,
      stripFinalNewline: false,
      ...options,
      env: { ...env, ...options.env },
    });
  const query = (sql, path = database) => {
    if (!existsSync(path)) return [];
    const driver = new Libsql(path);
    try {
      driver.exec('PRAGMA busy_timeout = 20000');
      return driver.prepare('SELECT 1 FROM sqlite_schema').all().length > 0 ? driver.prepare(sql).all() : [];
    } finally {
      driver.close();
    }
  };
  const calls = (path?) => query('SELECT * FROM calls ORDER BY rowid', path);
  return {
    ...project,
    env,
    database,
    start,
    query,
    calls,
    /** The recorder shares the wrapper's stderr, so it has ended too when this returns. */
    wrapOnce: (flags, input, command = SCRIPTED, options = {}) =>
      start(['wrap', ...flags, '--', ...command], { input, ...options }),
    async client(args = [], { server = SCRIPTED[1], launcher = [...ARGUS, 'wrap', '--'] } = {}) {
      const client = await connect(args, { env, cwd: home, server, launcher });
      whenDone(() => client.close());
      return client;
    },
    untilAnswered: (count) => expect.poll(() => calls().filter(({ result }) => result).length).toBe(count),
    /** Every byte of the database and its logs. */
    stored: () =>
      readdirSync(join(home, '.argus'))
        .filter((name) => name.startsWith('argus.db'))
        .map((name) => readFileSync(join(home, '.argus', name), 'latin1'))
        .join(),
    /** The calls that reached a scripted server. */
    served: () =>
      existsSync(join(home, 'calls.jsonl'))
        ? project
            .read('calls.jsonl')
            .split('\n')
            .slice(0, -1)
            .map((line) => JSON.parse(line))
        : [],
  };
}
