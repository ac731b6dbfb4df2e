// A journey through Gitea as two users, saved as a scenario and run again on fresh data.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/run.mjs';
import { runCommand } from '../support/commands.js';
import { scratchFolder } from '../support/host.js';
import { ownServer } from '../support/site.js';

const PASSWORD = 'Corr3ct-horse-9';
const click = (target) => ({ click: target });
const type = (into, text) => ({ type: { into, text } });

async function startGitea(port) {
  const gitea = spawn(process.execPath, [join(ROOT, 'scripts/gitea.mjs'), scratchFolder(), String(port)], {
    stdio: 'ignore',
  });
  const ended = new Promise((done) => gitea.on('exit', done));
  const stop = () => gitea.kill() && ended;
  onTestFinished(stop);
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}`)).ok, { timeout: 60_000 }).toBe(true);
  return stop;
}

async function freePort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

const signUp = (name) => [
  ...[{ navigate: '/user/sign_up' }, type('Username', name), type('Email Address', `${name}@example.com`)],
  ...[type('Password', PASSWORD), type('Confirm Password', PASSWORD), click('Register Account')],
];

const JOURNEY = [
  ...signUp('ada'),
  ...[click('the + menu in the top bar'), click('New Repository in the top bar'), type('Repository Name', 'plans')],
  ...[
    click('Make repository private'),
    { select: { in: 'Issue Labels', value: 'Default' } },
    click('Create Repository'),
  ],
  ...[{ navigate: '/ada/plans/issues' }, click('New Issue'), type('Title', 'Paint the shed'), click('Create Issue')],
  ...[type('Leave a comment', 'First comment'), click('Comment button')],
  ...[
    click('the … menu near First comment'),
    click('Edit menu item'),
    type('text area with First comment', 'Use green'),
    click('Save'),
  ],
  ...[
    { text_visible: 'Use green' },
    click('Labels in the sidebar'),
    click('enhancement'),
    click('heading Paint the shed'),
  ],
  { text_visible: 'added the enhancement label' },
  { switch_user: 'bo' },
  ...signUp('bo'),
  ...[
    { navigate: '/explore/repos' },
    { text_absent: { text: 'plans', anchor: 'No matching results found', within: 0 } },
  ],
  ...[{ switch_user: 'default' }, { navigate: '/explore/repos' }, { text_visible: 'plans' }],
];

test('Gitea: an issue is written, edited and labelled, and a second user does not see its repository', async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const api = async (path) =>
    (
      await fetch(`${url}/api/v1/repos/ada/plans${path}`, {
        headers: { authorization: `Basic ${btoa(`ada:${PASSWORD}`)}` },
      })
    ).json();
  const expectData = async () => {
    const [repository, issue, comments] = await Promise.all(['', '/issues/1', '/issues/1/comments'].map(api));
    expect([repository.private, issue.labels.map(({ name }) => name), comments.map(({ body }) => body)]).toEqual([
      true,
      ['enhancement'],
      ['Use green'],
    ]);
  };
  let stop = await startGitea(port);
  const { argus, home } = await ownServer(['--operation-timeout', '180']);
  await argus.must('start_session', { url });
  const { data, text } = await argus.must('run_steps', { steps: JOURNEY, save_as: 'gitea' });
  expect(text).toContain(`${JOURNEY.length} steps passed`);
  await expectData();
  const scenario = readFileSync(data.saved, 'utf8');
  expect(scenario).not.toContain(PASSWORD);
  const inputs = Object.fromEntries([...scenario.matchAll(/ARGUS_INPUT_\d+/g)].map(([name]) => [name, PASSWORD]));
  for (let run = 1; run <= 3; run++) {
    await stop();
    stop = await startGitea(port);
    const { exitCode, stdout, stderr } = await runCommand(
      'argus',
      ['run', data.saved],
      { HOME: home, ...inputs },
      home,
    );
    expect(exitCode, stdout + stderr).toBe(0);
    await expectData();
  }
});
