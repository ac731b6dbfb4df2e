// A desktop that plays the host for one test or benchmark, so that the truth can be read from outside Argus.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PrivateDesktop } from '../../dist/drivers/desktop/display/private.js';
import { connect } from './client.mjs';
import { ROOT } from './run.mjs';

export const fixture = (name) => join(ROOT, 'tests/fixtures', name);

export const chromiumArgs = (home) => [
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
  ...['--no-first-run', '--disable-gpu', '--disable-quic', '--disable-background-networking'],
  ...['--disable-component-update', '--disable-sync', '--password-store=basic', `--user-data-dir=${home}/chromium`],
];

export async function openHost() {
  const desktop = new PrivateDesktop();
  const env = await desktop.environment;
  const home = env.HOME;
  const logFile = join(home, 'events.jsonl');
  const servers = [];
  mkdirSync(join(home, '.argus'));
  return {
    env,
    home,
    logFile,
    output: join(home, 'argus-reports'),
    abortFile: join(home, '.argus/abort'),

    /** What the fixtures say happened to them. */
    events(...kinds) {
      const lines = existsSync(logFile) ? readFileSync(logFile, 'utf8').split('\n').slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line)).filter(({ event }) => kinds.includes(event));
    },
    run: (command, ...args) => execFileSync(command, args.map(String), { env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    /** Starts an app as a person would. It ends with the desktop. */
    start: (command, ...args) => spawn(command, args, { env, stdio: 'ignore' }),

    async argus(flags = [], extraEnv = {}, options = {}) {
      const server = await connect(['--tool-profile', 'full', ...flags], {
        env: { ...env, ...extraEnv },
        cwd: home,
        ...options,
      });
      servers.push(server);
      return server;
    },
    async close() {
      await Promise.all(servers.map((server) => server.close()));
      await desktop.close();
    },
  };
}

/** The pid of the helper that a server has started. */
export function helperPid(server) {
  return Number(execFileSync('pgrep', ['-P', String(server.pid), '-f', 'linux-helper/main'], { encoding: 'utf8' }));
}
