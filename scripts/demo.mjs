// Drives a real editor through a real MCP client, as an agent would: Mousepad on a private desktop,
// or on a Mac TextEdit. On Linux it then finds a seeded bug in a notes app, and has it verified. It ends with
// `argus sabotage` on that app, or on a Mac on a web page. Further arguments go to the server.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { connect, SERVER } from './lib/client.mjs';
import { fixture } from './lib/host.mjs';

const TEXT = 'Argus É € 日本語 😀';
const isMac = process.platform === 'darwin' || process.argv.includes('--helper-command');
const editor = isMac ? 'com.apple.TextEdit' : 'mousepad';
const flags = ['--tool-profile', 'screen', '--desktop', isMac ? 'host' : 'private', ...process.argv.slice(2)];
// On a Mac this also compiles the helper, and says which permission is missing.
if (isMac && spawnSync(process.execPath, [SERVER, ...flags, '--doctor', '--open'], { stdio: 'inherit' }).status !== 0)
  process.exit(1);

const scratch = mkdtempSync(join(tmpdir(), 'argus-demo-'));
const note = join(scratch, 'argusdemo.txt');
const argus = await connect(flags);

async function step(name, input) {
  const result = await argus.must(name, input);
  console.log(`${name} ${JSON.stringify(input)}\n  ${result.text.split('\n')[0]}`);
  return result;
}

async function findLyingSave() {
  const goal = 'A saved note survives a restart';
  writeFileSync(join(scratch, 'bugs'), 'save');
  await step('screen_launch', {
    target: fixture('notes.py'),
    args: ['--store', '~/notes.json', '--bugs', join(scratch, 'bugs')],
  });
  await step('start_screen_session', { target_app: 'notes', goals: [goal] });
  await step('screen_type_into', { description: 'text area', text: ' and oat bars', mode: 'append' });
  await step('screen_click_what', { description: 'Save' });
  const { data } = await step('record_bug', {
    title: 'Save says “Saved”, but the note is lost',
    severity: 'critical',
    evidence: {
      bug_type: 'misleading_success',
      goal,
      expected: 'After a restart the note reads “Milk and oat bars”.',
      actual: 'It reads “Milk”.',
    },
    verify: { expect: 'absent', target_text: 'and oat bars' },
  });
  if (data.verdict !== 'verified') process.exitCode = 1;
  await step('coverage_update', { goal, status: 'fail', evidence: 'The edit was gone after each of two restarts.' });
}

/** A save that works, and that says so even when it has failed. */
function sabotage() {
  writeFileSync(join(scratch, 'bugs'), 'swallow');
  const page = join(scratch, 'notes.html');
  writeFileSync(
    page,
    `<h1>Notes</h1><textarea id="note"></textarea><button id="save">Save</button><p id="said"></p><script>note.value = localStorage.note ?? '';
    save.onclick = () => { try { localStorage.setItem('note', note.value) } finally { said.textContent = 'Saved' } }</script>`,
  );
  const target = isMac
    ? { url: page }
    : { app: fixture('notes.py'), args: ['--store', '~/notes.json', '--bugs', join(scratch, 'bugs')] };
  const steps = [
    { type: { into: 'text area', text: 'Oat bars', mode: 'replace' } },
    { click: 'Save' },
    { text_visible: 'Saved' },
    { relaunch: true },
    { text_visible: 'Oat bars' },
  ];
  const file = join(scratch, 'save.test.yaml');
  writeFileSync(file, JSON.stringify({ name: 'A saved note survives a restart', target, steps }));
  const args = ['sabotage', file, '--fault', isMac ? 'storage_full' : 'disk_full'];
  console.log(`\nargus ${args.join(' ')}`);
  const env = { ...process.env, ARGUS_FILE_ROOTS: JSON.stringify([scratch]) };
  const { status } = spawnSync(process.execPath, [join(dirname(SERVER), 'argus.js'), ...args], {
    env,
    stdio: 'inherit',
  });
  if (status !== 1) process.exitCode = 1;
}

try {
  if ((await argus.must('screen_is_running', { target: editor })).data.running)
    throw new Error('The demo restarts TextEdit. Quit it first.');
  writeFileSync(note, '');
  // For an empty file, TextEdit could otherwise guess an encoding that lacks Japanese.
  if (isMac) spawnSync('xattr', ['-w', 'com.apple.TextEncoding', 'utf-8;134217984', note]);
  await step('screen_launch', { target: editor, args: [note] });
  await step('start_screen_session', { target_app: editor, goals: ['A saved note survives a restart'] });
  await step('screen_type_into', { description: 'text area in argusdemo window', text: TEXT });
  await step('screen_click_what', { description: 'File > Save' });
  await step('screen_quit', { target: editor });
  const reopened = await step('screen_launch', { target: editor, args: [note] });
  if (reopened.text.includes(TEXT) && readFileSync(note, 'utf8').trim() === TEXT) {
    const evidence = 'After a restart the editor shows the same text, and so does the file on disk.';
    await step('record_observation', { title: 'The note survived', evidence, category: 'content' });
  } else {
    await step('record_bug', { title: 'The saved note changed after a restart', severity: 'high' });
    process.exitCode = 1;
  }
  await step('screen_quit', { target: editor });
  if (!isMac) await findLyingSave();
  const { data } = await step('end_session', {});
  console.log(`\nReport: ${data.reports.html}`);
  sabotage();
} finally {
  await argus.close();
  rmSync(scratch, { recursive: true });
}
