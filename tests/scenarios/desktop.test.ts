import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, isAlive, newHost, startWorkbench } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';

const workbench = (log) => ({ app: fixture('workbench.py'), args: ['--log', log] });

test('workers run desktop scenarios side by side, and each app gets only its own keys', async () => {
  const project = newProject();
  const names = ['a', 'b'];
  for (const name of names) {
    const steps = [`type: { into: Name, text: ${name.repeat(30)} }`, `value: { of: Name, is: ${name.repeat(30)} }`];
    project.write(`.argus/${name}.test.yaml`, scenario(workbench(join(project.home, `${name}.log`)), ...steps));
  }
  expect((await project.argus(['run', '--workers', '2'])).stdout).toContain('2 passed, 0 failed');
  for (const name of names) {
    const events = project.read(`${name}.log`).trim().split('\n').map(JSON.parse);
    expect(events.findLast(({ event }) => event === 'text').text).toBe(name.repeat(30));
  }
});

test('on the host, --relaunch replaces a running app, and only --force-quit ends one that refuses to quit', async () => {
  const host = await newHost();
  const project = newProject({
    '.argus/unsaved.test.yaml': scenario(workbench(host.logFile), 'type: { into: Name, text: unsaved }'),
  });
  const run = (...flags) => project.argus(['run', '--desktop', 'host', ...flags], { ...host.env, HOME: project.home });
  const lastPid = () => host.events('ready').at(-1).pid;

  const persons = await startWorkbench(host, 'workbench');
  expect(await run()).toMatchObject({ exitCode: 2 });
  expect(await run('--relaunch', '--force-quit')).toMatchObject({ exitCode: 0 });
  expect(lastPid()).not.toBe(persons.pid);
  expect([isAlive(persons.pid), isAlive(lastPid())]).toEqual([false, false]);

  expect(await run()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('has not quit') });
  expect(isAlive(lastPid())).toBe(true);
});
