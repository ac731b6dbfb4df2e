import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, test } from 'vitest';
import { scenario } from '../support/project.js';
import { newRepository } from '../support/repository.js';
import { freePort, newSite } from '../support/site.js';

const SERVER = `import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
const page = '<h1>Shop</h1><p>' + readFileSync('built', 'utf8');
createServer((_, response) => response.setHeader('content-type', 'text/html').end(page)).listen(process.argv[2], '127.0.0.1');`;
const IN_TERMINAL = scenario({ command: 'cat', args: [`\${PWD}/built`] }, 'text_visible: {text: Works, within: 1}');

describe.concurrent('argus bisect', () => {
  test("names the commit that broke a web app, past two that do not build, and leaves the user's tree alone", async ({
    expect,
    onTestFinished,
  }) => {
    const port = await freePort();
    const serve = JSON.stringify({ command: `node server.mjs ${port}`, url: `127.0.0.1:${port}` });
    const file = `serve: ${serve}\n${scenario({ url: `127.0.0.1:${port}` }, 'text_visible: {text: Works, within: 0}')}`;
    const repository = newRepository(
      { 'server.mjs': SERVER },
      { broken: 19, unbuildable: [16, 23], file },
      onTestFinished,
    );
    const before = repository.state();
    const { exitCode, stdout } = await repository.bisect();
    expect(stdout).toContain(`\nFirst bad commit: ${repository.commits[19]} Change 19\n`);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^skip \w+ Change 23\n +The build exited with code 1.*does not compile/m);
    expect(stdout.match(/^(?:good|bad|skip) /gm).length).toBeLessThanOrEqual(9);
    const [bad, parent] = [...stdout.matchAll(/^Screenshot.*: (.*)$/gm)].map(([, path]) => readFileSync(path));
    expect(bad.equals(parent)).toBe(false);
    expect(repository.state()).toEqual(before);
  });

  test('reports a range where skips hide the answer, and checks both ends first', async ({
    expect,
    onTestFinished,
  }) => {
    const { bisect, commits } = newRepository(
      {},
      { count: 8, broken: 4, unbuildable: [3, 4], file: IN_TERMINAL },
      onTestFinished,
    );
    const { exitCode, stdout } = await bisect();
    expect([
      exitCode,
      stdout
        .split('one of these 3:\n')[1]
        .match(/Change \d/g)
        .sort(),
    ]).toEqual([3, ['Change 3', 'Change 4', 'Change 5']]);
    const refusal = async (...flags) => bisect(...flags).then(({ exitCode, stderr }) => `${exitCode} ${stderr}`);
    expect(await refusal('--good', commits[6])).toMatch(/^2 .*has to pass at the good commit/);
    expect(await refusal('--bad', commits[2])).toMatch(/^2 .*has to fail at the bad commit/);
    expect(await refusal('--good', 'HEAD', '--bad', commits[2])).toMatch(/^2 .*does not come before/);
    expect(await refusal('--good', 'nowhere')).toMatch(/^2 .*There is no commit "nowhere"/);
  });

  test('refuses a server that is already answering, and a web scenario without serve', async ({
    expect,
    onTestFinished,
  }) => {
    const { url, requests } = await newSite({ '/': 'Works' }, onTestFinished);
    const plain = scenario({ url }, 'text_visible: Works');
    const { bisect, write } = newRepository({}, { count: 3, broken: 2, file: plain }, onTestFinished);
    expect((await bisect()).stderr).toContain('has no `serve`');
    write('a.test.yaml', `serve: {command: "true", url: "${url}"}\n${plain}`);
    expect(await bisect()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is already answering') });
    expect(requests).toEqual(['GET /']);
  });

  test('leaves nothing behind after Ctrl-C', async ({ expect, onTestFinished }) => {
    const { bisect, state, home } = newRepository({}, { count: 3, broken: 2, file: IN_TERMINAL }, onTestFinished);
    const before = state();
    const running = bisect('--build', `echo $$ > ${home}/temporary/pid; exec sleep 600`);
    await expect
      .poll(() => existsSync(`${home}/temporary/pid`) && readFileSync(`${home}/temporary/pid`, 'utf8'))
      .toMatch(/\n/);
    running.kill('SIGINT');
    expect((await running).exitCode).toBe(2);
    expect(() =>
      execFileSync('kill', ['-0', readFileSync(`${home}/temporary/pid`, 'utf8').trim()], { stdio: 'ignore' }),
    ).toThrow();
    expect([state(), readdirSync(`${home}/temporary`)]).toEqual([before, ['pid']]);
  });
});
