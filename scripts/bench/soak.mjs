// Half an hour on a real editor. Memory, descriptors, processes and temporary files are read from outside.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { helperPid, openHost } from '../lib/host.mjs';
import { judge, median, printTable, residentMemory } from './measure.mjs';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 30);
const BLOCKS = 6;
// The process that handles images ends after 10 idle seconds.
const REST_MS = 12_000;

const host = await openHost();
const file = join(host.home, 'note.txt');
const temporary = () => readdirSync(host.env.TMPDIR).length;
const processes = () =>
  execFileSync('ps', ['-eww', 'e', '-o', 'stat,args'], { encoding: 'utf8', maxBuffer: 1e8 })
    .split('\n')
    .filter((line) => line.includes(`HOME=${host.home}`)).length;
const descriptors = (pid) => readdirSync(`/proc/${pid}/fd`).length;
const blocks = [];
let calls = 0;

try {
  writeFileSync(file, '');
  const argus = await host.argus(['--session-timeout', String(MINUTES * 120)]);
  const must = (...request) => {
    calls++;
    return argus.must(...request);
  };
  await must('screen_launch', { target: 'mousepad', args: [file], wait_s: 14 });
  await must('start_screen_session');
  const pids = [argus.pid, helperPid(argus)];

  for (let block = 1, round = 1; block <= BLOCKS; block++) {
    const memory = [];
    for (const end = performance.now() + (MINUTES * 60_000) / BLOCKS - REST_MS; performance.now() < end; round++) {
      const text = `Round ${round} Héllo`;
      await must('screen_type_into', { description: 'text area', text, mode: 'replace' });
      await must('screen_click_what', { description: 'File > Save' });
      await must('screen_observe');
      await must('screen_wait_for_stable', { timeout_s: 12 });
      if (readFileSync(file, 'utf8') !== text) throw new Error(`Round ${round} was not saved.`);
      if (round % 20 === 0) await must('verify_persistence', { expect: 'present', target_text: text });
      memory.push(pids.map(residentMemory));
    }
    await sleep(REST_MS);
    blocks.push([
      ...pids.map((_, index) => Math.round(median(memory.map((both) => both[index])))),
      ...pids.map(descriptors),
      processes(),
      temporary(),
    ]);
    console.error(`Block ${block} of ${BLOCKS}: ${blocks.at(-1).join(', ')}`);
  }
  await must('end_session');
  await must('screen_quit', { target: 'mousepad' });
  await argus.close();

  const names = [
    'Server, MB',
    'Helper, MB',
    'Server, descriptors',
    'Helper, descriptors',
    'Processes',
    'Temporary files',
  ];
  printTable(
    ['Up to minute', ...blocks.map((_, index) => ((index + 1) * MINUTES) / BLOCKS)],
    names.map((name, row) => [name, ...blocks.map((block) => block[row])]),
  );
  console.log(`${calls} calls`);
  for (const [row, name] of names.entries()) {
    const [second, last, allowed] = [blocks[1][row], blocks.at(-1)[row], row < 2 ? 1.1 : 1];
    judge(
      `${name}: ${second} in the second block, ${last} in the last`,
      `at most ${allowed}×`,
      last <= second * allowed,
    );
  }
  judge(`${temporary()} temporary files are left at the end`, 'none', temporary() === 0);
} finally {
  await host.close();
}
