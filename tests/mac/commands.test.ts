import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/run.mjs';
import { runCommand } from '../support/commands.js';
import { newMac } from './support.js';

const argus = (mac, ...args) => runCommand('argus', [...args, '--helper-command', mac.helperCommand], mac.env);

test('validate reads an app in the background', async () => {
  const mac = await newMac();
  mac.open('Safari');
  mac.open('Calculator');
  expect(await argus(mac, 'validate', 'Safari', 'Calculator')).toMatchObject({ exitCode: 0 });
  expect([mac.keys, mac.presses]).toEqual([[], []]);
});

test('the demo saves a note in TextEdit and finds it after a restart', async () => {
  const mac = await newMac();
  const options = { env: mac.env, cwd: mac.env.HOME, extendEnv: false };
  const { stdout } = await execa(
    process.execPath,
    [`${ROOT}scripts/demo.mjs`, '--helper-command', mac.helperCommand],
    options,
  );
  expect(stdout).toMatch(/The note survived.*Report: .*storage_full: FOUND/s);
});
