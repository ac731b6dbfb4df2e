// A scenario's `before` and `serve`. The scenarios are for terminal programs, which start fastest.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { isAlive } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';
import { freePort, newSite } from '../support/site.js';

const SERVER = `import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
const [port, name] = process.argv.slice(2);
createServer((_, response) => response.end(name)).listen(port, '127.0.0.1');
appendFileSync('pids', process.pid + ' ');
appendFileSync('log', 'serve ' + name + '\\n');`;

// The server is a grandchild, as under npm.
const serving = (port, name) => ({ command: `node server.mjs ${port} ${name} & wait`, url: `127.0.0.1:${port}` });
const file = (header, command, step = 'exit_code: 0') =>
  Object.entries(header)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join('') + scenario({ command }, step);
const living = (project) => project.read('pids').trim().split(' ').filter(isAlive);

describe.concurrent('before and serve', () => {
  test('files share a server, take turns to reset it, and replace it with another', async ({
    expect,
    onTestFinished,
  }) => {
    const port = await freePort();
    const resetting = (name) =>
      file({ serve: serving(port, 'one'), before: `echo reset ${name} >> log` }, `sleep 0.3; echo ran ${name} >> log`);
    const project = newProject(
      {
        'server.mjs': SERVER,
        '.argus/a.test.yaml': resetting('a'),
        '.argus/b.test.yaml': resetting('b'),
        '.argus/c.test.yaml': file({ serve: serving(port, 'two') }, 'echo ran c >> log; exit 1'),
      },
      onTestFinished,
    );
    const { exitCode, stdout } = await project.argus(['run', '--workers', '3']);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('2 passed, 1 failed')]);
    expect(project.read('log')).toBe('serve one\nreset a\nran a\nreset b\nran b\nserve two\nran c\n');
    expect(living(project)).toEqual([]);
  });

  test('a command that fails shows its output, and one that is not needed does not run', async ({
    expect,
    onTestFinished,
  }) => {
    const [url, site] = [`127.0.0.1:${await freePort()}`, await newSite({}, onTestFinished)];
    const headers = {
      a: { before: 'echo no table for $DB_PASSWORD >&2; exit 3' },
      b: { serve: { command: 'echo port taken; exit 4', url } },
      c: { serve: { command: 'echo $$ > pids; echo compiling; exec sleep 500', url, timeout: 1 } },
      d: { serve: { command: 'touch started', url: 'file:///tmp' } },
      e: { serve: { command: 'touch started', url: site.url } },
    };
    const files = Object.entries(headers).map(([name, header]) => [
      `.argus/${name}.test.yaml`,
      file(header, `echo ${name} >> log`),
    ]);
    const project = newProject(Object.fromEntries(files), onTestFinished);
    const { exitCode, stdout } = await project.argus(['run'], { DB_PASSWORD: 'hunter2' });
    expect(stdout).toMatch(
      /a.test.yaml:1: The command of `before` exited with code 3. It printed:\n +no table for \[secret\]/,
    );
    expect(stdout).toMatch(/b.test.yaml:1: The command of `serve` exited with code 4 before .*\n +port taken/);
    expect(stdout).toMatch(/c.test.yaml:1: http.* did not answer within 1 s. It printed:\n +compiling/);
    expect(stdout).toMatch(/d.test.yaml:1: .* is no http or https address/);
    expect([exitCode, project.read('log'), living(project)]).toEqual([2, 'e\n', []]);
    expect(existsSync(join(project.home, 'started'))).toBe(false);
  });

  test('Ctrl-C stops both', async ({ expect, onTestFinished }) => {
    const header = { serve: serving(await freePort(), 'one'), before: 'echo $$ >> pids; exec sleep 500' };
    const project = newProject({ 'server.mjs': SERVER, '.argus/a.test.yaml': file(header, 'true') }, onTestFinished);
    const running = project.argus(['run']);
    await expect.poll(() => living(project).length).toBe(2);
    running.kill('SIGINT');
    expect([(await running).exitCode, living(project)]).toEqual([2, []]);
  });
});
