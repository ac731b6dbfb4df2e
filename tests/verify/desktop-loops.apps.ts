// Five ordinary bugs, each from a claim to a test that fails on the buggy app and passes on its fixed twin.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newMac } from '../mac/support.js';
import { runCommand } from '../support/commands.js';
import { fixture, newHost } from '../support/host.js';

const BUGS = [
  [
    'A checkbox is lost on restart',
    // A fresh start keeps the fixed app's setting, so each attempt resets it.
    [
      { click: 'Defaults' },
      { element_exists: { name: 'Remind me', state: 'unchecked' } },
      { click: 'Remind me' },
      { relaunch: true },
    ],
    { element_exists: { name: 'Remind me', state: 'checked', within: 1 } },
  ],
  [
    'A button stays disabled',
    [{ type: { into: 'New item', text: 'Rope' } }],
    { element_exists: { name: 'Add', state: 'enabled', within: 1 } },
  ],
  ['A label is clipped', [], { fully_visible: { of: 'Liquids must go in the checked luggage', within: 1 } }],
  ['Export logs an exception', [{ click: 'Export' }], { no_errors: true }],
  [
    'The sort order is wrong',
    [{ click: 'Sort by weight' }],
    { order: { texts: ['Compass', 'Stove', 'Tent'], within: 1 } },
  ],
];

const PLATFORMS = {
  async GTK() {
    const { home, env, argus } = await newHost();
    const args = ['--store', join(home, 'store'), '--bugs', join(home, 'bugs')];
    return { home, env, argus, launch: { target: fixture('packing.py'), args }, flags: ['--desktop', 'host'] };
  },
  async 'the simulated Mac'() {
    const { home, env, argus, helperCommand } = await newMac();
    return { home, env, argus, launch: { target: 'Packing' }, flags: ['--helper-command', helperCommand] };
  },
};

describe.each(Object.keys(PLATFORMS))('%s', (platform) =>
  test.each(BUGS)('%s', async (title, steps, should) => {
    const { home, env, argus: connect, launch, flags } = await PLATFORMS[platform]();
    const argus = await connect();
    function install(isBuggy) {
      for (const name of ['store', 'bugs']) rmSync(join(home, name), { force: true });
      if (isBuggy) writeFileSync(join(home, 'bugs'), '');
    }
    const claim = (twin) =>
      argus.must('record_bug', { title: `${title} (${twin})`, severity: 'high', verify: { steps, should: [should] } });

    install(true);
    const { pid } = (await argus.must('screen_launch', { ...launch, wait_s: 50 })).data;
    await argus.must('start_screen_session', { target_app: String(pid) });
    const found = await claim('buggy');
    expect(found.data.verdict, found.text).toBe('verified');
    const { path } = (await argus.must('export_test', { finding_id: found.data.finding_id })).data;

    install(false);
    const twin = await claim('fixed');
    expect(twin.data.verdict, twin.text).toBe('not_reproduced');
    await argus.must('end_session');

    for (const isBuggy of [true, false]) {
      install(isBuggy);
      const { exitCode, stdout, stderr } = await runCommand('argus', ['run', path, '--relaunch', ...flags], env, home);
      expect(exitCode, stdout + stderr).toBe(isBuggy ? 1 : 0);
      if (isBuggy) expect(stdout).toContain(Object.keys(should)[0]);
    }
  }),
);
