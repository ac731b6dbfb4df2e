import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { unpackCollected } from '../../src/drivers/desktop/vm/transfer.js';
import { runCommand } from '../support/commands.js';
import { filesUnder, scratchFolder } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';

/** Programs that exist and must not be run. */
function pathWith(...names) {
  const folder = scratchFolder();
  for (const name of names) writeFileSync(join(folder, name), '#!/bin/sh\nexit 99\n', { mode: 0o755 });
  return folder;
}

test.for([
  ['vm', [], 'apt-get install qemu-system-x86'],
  ['vm', ['qemu-system-x86_64', 'qemu-img', 'setpriv'], 'argus vm build'],
  ['private', [], 'apt-get install xvfb'],
])(
  '--desktop %s with only %j exits 2 with the fix, even where there is a display',
  async ([desktop, programs, fix]) => {
    const project = newProject({ '.argus/a.test.yaml': scenario({ app: 'mousepad' }, 'text_visible: File') });
    const env = { PATH: pathWith(...programs), HOME: project.home, DISPLAY: ':9999' };
    const results = await Promise.all([
      runCommand('argus-mcp', ['--tool-profile', 'screen', '--desktop', desktop], env),
      project.argus(['run', '--desktop', desktop], env),
      project.argus(['roam', 'mousepad', '--desktop', desktop], env),
    ]);
    for (const { exitCode, stdout, stderr } of results)
      expect([exitCode, stdout + stderr]).toEqual([2, expect.stringContaining(fix)]);
  },
);

test('nothing that was meant for a guest runs on the host', async () => {
  const project = newProject({
    'command.test.yaml': scenario({ command: 'touch ran' }, 'exit_code: 0'),
    'staged.test.yaml': `stage: note.txt\n${scenario({ app: 'touch', args: ['ran'] }, 'still_running: true')}`,
    'outside.test.yaml': `collect: [../x]\n${scenario({ app: 'mousepad' }, 'still_running: true')}`,
  });
  const refusals = [
    [['command.test.yaml', '--desktop', 'vm'], 'would run on this machine'],
    [['command.test.yaml', '--helper-command', 'false'], 'would run on this machine'],
    [['staged.test.yaml'], 'Run it with --desktop vm'],
    [['outside.test.yaml', '--desktop', 'vm'], 'outside.test.yaml:1: collect.0: must be a relative path'],
    [['command.test.yaml', '--desktop', 'vm', '--stage', '/etc/passwd'], '--stage is "/etc/passwd"'],
  ];
  for (const [args, words] of refusals) {
    const { exitCode, stdout, stderr } = await project.argus(['run', ...args]);
    expect([exitCode, stdout + stderr]).toEqual([2, expect.stringContaining(words)]);
  }
  expect(existsSync(join(project.home, 'ran'))).toBe(false);
});

test("of a guest's archive, only plain files that were asked for are taken", async () => {
  const root = scratchFolder();
  const [guest, into, archive] = ['guest', 'deep/into', 'out.tar'].map((name) => join(root, name));
  mkdirSync(join(guest, 'out'), { recursive: true });
  for (const name of ['out/good', 'out/climbs', 'out/absolute', 'out/through', 'outer', 'unasked'])
    writeFileSync(join(guest, name), name, { mode: 0o4755 });
  mkdirSync(join(root, 'elsewhere'));
  symlinkSync(join(root, 'elsewhere'), join(guest, 'out/link'));
  linkSync(join(guest, 'unasked'), join(guest, 'out/hard'));
  const renames = [
    's,out/climbs,out/../../escaped,',
    `s,out/absolute,${root}/escaped,`,
    's,out/through,out/link/escaped,',
  ];
  const names = ['unasked', 'outer', 'out/link', 'out/hard', 'out/good', 'out/climbs', 'out/absolute', 'out/through'];
  await execa('tar', ['-cPf', archive, ...renames.map((rename) => `--transform=${rename}`), ...names], { cwd: guest });

  expect(await unpackCollected(archive, ['out'], into)).toEqual(['out/good', 'out/link/escaped']);
  const written = filesUnder(root).filter((path) => !path.startsWith(guest) && path !== archive);
  expect(written.map((path) => relative(into, path)).sort()).toEqual(['out/good', 'out/link/escaped']);
  expect(readFileSync(join(into, 'out/good'), 'utf8')).toBe('out/good');
});
