import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareServer, filesUnder, fixture, heldInput, newHost, verbs } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';
import { helperOverSsh } from '../support/ssh.js';

test('an editor scenario passes through ssh, and its evidence stays on this side', async () => {
  const host = await newHost();
  const { command } = await helperOverSsh(host);
  writeFileSync(join(host.home, 'note.txt'), '');
  const project = newProject({
    '.argus/note.test.yaml': scenario(
      { app: 'mousepad', args: ['note.txt'] },
      'type: {into: text area, text: Héllo from afar}',
      'click: File > Save',
      'relaunch: true',
      'text_visible: Héllo from afar',
    ),
  });
  const { exitCode, stdout } = await project.argus(['run', '--helper-command', command]);
  expect(exitCode, stdout).toBe(0);
  expect(readFileSync(join(host.home, 'note.txt'), 'utf8')).toBe('Héllo from afar');
  expect(filesUnder(project.output).filter((path) => path.endsWith('.png'))).not.toEqual([]);
  expect(filesUnder(host.home).filter((path) => path.includes('argus-reports'))).toEqual([]);
  await project.argus(['report', 'last']);
  expect(project.report().desktop).toBe('remote');
});

test('a cut in mid-action leaves its outcome unknown, and the panic stop works across the line', async () => {
  const host = await newHost();
  const { command, cut, shut } = await helperOverSsh(host);
  const { argus, home } = await bareServer([
    '--tool-profile',
    'full',
    '--helper-command',
    command,
    '--call-timeout',
    '50',
  ]);
  const { click, tryClick, report } = verbs(argus);
  await argus.must('screen_launch', { target: fixture('workbench.py'), args: ['--log', host.logFile], wait_s: 40 });
  await argus.must('start_screen_session');
  const startTyping = async (letter) => {
    const answer = argus.call('screen_type_into', { description: 'Name', text: letter.repeat(20_000) });
    await expect.poll(() => host.events('text').at(-1)?.text ?? '').toContain(letter);
    return { answer };
  };

  const { answer: lost } = await startTyping('x');
  cut();
  expect(await lost).toMatchObject({ code: 'outcome_unknown', data: { outcome_unknown: true } });
  // The next call connects again, to the same process, and nothing is typed twice.
  await click('Cancel');
  const typed = host.events('text').at(-1).text;
  expect(typed.length).toBeLessThan(20_000);
  await click('Cancel');
  expect([host.events('text').at(-1).text, heldInput(host)]).toEqual([typed, []]);

  const { answer: stopped } = await startTyping('y');
  mkdirSync(join(home, '.argus'), { recursive: true });
  writeFileSync(join(home, '.argus/abort'), '');
  expect((await stopped).code).toBe('aborted');
  expect(host.events('text').at(-1).text.length).toBeLessThan(20_000);

  shut();
  cut();
  expect((await tryClick('Cancel')).code).toBe('aborted');
  expect((await argus.call('screen_is_running', { target: 'workbench' })).code).toBe('helper_failed');
  const { json } = await report();
  expect(json.trail.map(({ error_code }) => error_code).slice(0, 4)).toEqual([
    'outcome_unknown',
    undefined,
    undefined,
    'aborted',
  ]);
});
