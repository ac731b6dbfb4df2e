// 2,000 actions in one session: the time of each and the server's memory must not grow with their number.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../lib/client.mjs';
import { serveFolder, todoApp } from '../lib/folder-server.mjs';
import { fixture, openHost } from '../lib/host.mjs';
import { judge, median, printTable, residentMemory, timed } from './measure.mjs';
import { RELEASE, releasedServer } from './released.mjs';

const ACTIONS = 2000;
const BLOCK = 400;
const MAX_GROWTH = 1.15;

async function endure(surface, argus, act) {
  const [times, sizes] = [[], []];
  for (let count = 0; count < ACTIONS; count++) {
    times.push(await timed(() => act(count)));
    sizes.push(residentMemory(argus.pid));
  }
  const blocks = (values) =>
    Array.from({ length: ACTIONS / BLOCK }, (_, block) => median(values.slice(block * BLOCK, (block + 1) * BLOCK)));
  const figures = { 'ms per action': blocks(times), 'server, MB': blocks(sizes) };
  printTable(
    [surface, ...figures['server, MB'].map((_, block) => `to ${(block + 1) * BLOCK}`)],
    Object.entries(figures).map(([name, values]) => [name, ...values.map(Math.round)]),
  );
  // The first block fills the bounded logs and warms the compiler.
  for (const [name, values] of Object.entries(figures)) {
    const growth = values.at(-1) / values[1];
    judge(
      `${surface}, ${name}: the last block is ${growth.toFixed(2)}× the second`,
      `at most ${MAX_GROWTH}×`,
      growth <= MAX_GROWTH,
    );
  }
  return timed(() => argus.must('end_session'));
}

const onTodos = (argus) => (count) =>
  count % 2
    ? argus.must('click_what', { description: `destroy near Task ${count - 1}` })
    : argus.must('type_into', { description: 'What needs to be done?', text: `Task ${count}\n` });

const scratch = mkdtempSync(join(tmpdir(), 'argus-bench-'));
const site = await serveFolder(todoApp('backbone'));
const web = await connect([], { cwd: scratch });
const released = await connect([], { cwd: mkdtempSync(join(scratch, 'released-')), server: releasedServer() });
const host = await openHost();
try {
  await web.must('start_session', { url: site.url });
  const ownMs = await endure('web', web, onTodos(web));
  await released.must('start_session', { url: site.url });
  for (let count = 0; count < ACTIONS; count++) await onTodos(released)(count);
  const releasedMs = await timed(() => released.must('end_session'));
  const figure = `end_session takes ${Math.round(ownMs)} ms, ${(ownMs / releasedMs).toFixed(2)} of ${RELEASE}'s time`;
  judge(figure, 'at most a third', ownMs <= releasedMs / 3);
  const screen = await host.argus();
  await screen.must('screen_launch', { target: fixture('workbench.py') });
  await screen.must('start_screen_session');
  await endure('desktop', screen, () => screen.must('screen_click_what', { description: 'Subscribe' }));
} finally {
  await Promise.all([web.close(), released.close(), host.close()]);
  site.close();
  rmSync(scratch, { recursive: true, force: true });
}
