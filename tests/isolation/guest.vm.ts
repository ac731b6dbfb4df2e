// `npm run test:vm`: real QEMU guests, which take too long for `npm test`.

import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { connect } from '../../scripts/lib/client.mjs';
import { TOOLS } from '../../scripts/lib/run.mjs';
import { allProcesses, readProc } from '../../src/system/proc.js';
import { filesUnder } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';

const ARGUS_VM_IMAGE = process.env.ARGUS_VM_IMAGE ?? join(TOOLS, 'vm');
const run = (project, ...args) => project.argus(['run', '--desktop', 'vm', ...args], { ARGUS_VM_IMAGE });
const fromGuest = (project, name) => filesUnder(join(project.output, 'vm')).filter((path) => path.endsWith(`/${name}`));

/** It writes down what the guest has, and opens the editor. */
const LOOK_AROUND = {
  app: 'sh',
  args: ['-c', 'ls /sys/class/net >interfaces; ls >home; cat /proc/mounts >mounts; cat in/link >linked; exec mousepad'],
};

test('an editor scenario passes, its file is collected, and the next run has none of it', async () => {
  const project = newProject({
    'note.txt': 'From the host',
    'in/kept.txt': 'kept',
    'private.txt': 'not for the guest',
    'edit.test.yaml': `stage: [note.txt]\ncollect: [note.txt]\n${scenario({ app: 'mousepad', args: ['note.txt'] }, 'text_visible: From the host', 'type: {into: text area, text: Héllo guest, mode: replace}', 'click: File > Save', 'relaunch: true', 'text_visible: Héllo guest')}`,
    'next.test.yaml': `stage: in\ncollect: [interfaces, home, mounts, linked, note.txt]\n${scenario(LOOK_AROUND, 'element_exists: text area')}`,
  });
  symlinkSync(join(project.home, 'private.txt'), join(project.home, 'in/link'));
  const edited = await run(project, 'edit.test.yaml');
  expect(edited.exitCode, edited.stdout).toBe(0);
  expect(fromGuest(project, 'note.txt').map((path) => readFileSync(path, 'utf8'))).toEqual(['Héllo guest']);
  expect(project.read('note.txt')).toBe('From the host');

  const next = await run(project, 'next.test.yaml');
  expect(next.exitCode, next.stdout).toBe(0);
  expect(next.stdout).toContain('no regular file at "note.txt"');
  const seen = (name) => readFileSync(fromGuest(project, name)[0], 'utf8');
  expect([seen('home'), seen('interfaces'), seen('linked')]).toEqual(['home\nin\ninterfaces\n', 'lo\n', '']);
  expect(seen('mounts')).not.toMatch(/9p|virtiofs|nfs/);
  expect(fromGuest(project, 'disk.img')).toEqual([]);
});

test('--keep-failed keeps a disk that opens as it says, and --vm-network adds an interface', async () => {
  const project = newProject({ 'fails.test.yaml': scenario(LOOK_AROUND, 'click: No such button') });
  const { exitCode, stdout } = await run(project, 'fails.test.yaml', '--keep-failed', '--vm-network');
  expect(exitCode, stdout).toBe(1);
  expect(project.report().desktop).toBe('vm');
  await execa('sh', ['-c', /debugfs .*/.exec(stdout)[0]], {
    cwd: project.home,
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  });
  expect(project.read('home/interfaces')).toBe('eth0\nlo\n');
});

test('a stuck helper is replaced inside the same guest, and nothing is left after SIGKILL of the server', async () => {
  const { home } = newProject();
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, ARGUS_VM_IMAGE };
  const argus = await connect(['--tool-profile', 'screen', '--desktop', 'vm'], { env, cwd: home });
  const patiently = (name, args) => argus.call(name, args, { timeout: 600_000 });
  await expect
    .poll(async () => (await patiently('screen_is_running', { target: 'x' })).code, { timeout: 300_000 })
    .toBeUndefined();
  const { data } = await patiently('screen_launch', { target: 'mousepad' });
  const own = () => allProcesses().filter(({ pid }) => readProc(pid, 'environ').includes(`HOME=${home}\0`));
  const named = (word) => own().filter(({ pid }) => readProc(pid, 'cmdline').includes(word));
  const [relay] = named('.connect(');
  process.kill(relay.pid, 'SIGKILL');
  await expect.poll(() => named('.connect(')).toEqual([]);
  await expect
    .poll(async () => (await patiently('screen_is_running', { target: 'mousepad' })).data.apps?.[0].pid, {
      timeout: 120_000,
    })
    .toBe(data.pid);

  const overlays = () => readdirSync(home).filter((name) => existsSync(join(home, name, 'overlay')));
  expect([named('qemu-system').length, overlays().length]).toEqual([1, 1]);
  process.kill(argus.pid, 'SIGKILL');
  await expect.poll(() => [own(), overlays()]).toEqual([[], []]);
});
