import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { centre } from '../../src/tree/geometry.js';
import { filesUnder } from '../support/host.js';
import { group, text } from './simulator/controls.js';
import { Window } from './simulator/window.js';
import { macPipe } from './support.js';

const titles = (count: number) => Array.from({ length: count }, (_, index) => `Note ${index + 1}`);
const values = ({ nodes }) => nodes.map(({ value }) => value);
const pageOf = (app) => app.keyWindow.drawnViews().find(({ role }) => role === 'AXWebArea');

/** One walk, with the round trips that the simulator counted. */
async function measure({ mac, tree }) {
  await tree();
  const before = mac.accessibilityCalls.length;
  const { nodes, truncated } = await tree();
  expect(truncated).toBe(false);
  return { nodes, roundTrips: mac.accessibilityCalls.length - before };
}

describe('a walk makes at most 1.5 round trips for each node that it returns', () => {
  test.for([
    ['Notes', ''],
    ['Safari', 'shop.example/signup'],
    ['Safari', 'shop.example/terms'],
    ['Chat', ''],
    ['Calculator', ''],
    ['Workbench', ''],
  ])('in %s %s', async ([name, address], { annotate }) => {
    const subject = await macPipe(name, { notes: titles(50) });
    subject.app.onOpen(address);
    const { nodes, roundTrips } = await measure(subject);
    await annotate(`${roundTrips} round trips for ${nodes.length} nodes`);
    expect(roundTrips / nodes.length).toBeLessThanOrEqual(1.5);
  });
});

test('a table of 10,000 rows costs what its 13 visible rows cost, wherever it is scrolled', async ({ annotate }) => {
  const short = await measure(await macPipe('Notes', { notes: titles(13) }));
  const subject = await macPipe('Notes', { notes: titles(10_000) });
  const table = subject.app.find('Notes list');
  const long = await measure(subject);
  await annotate(`${long.roundTrips} round trips, and ${short.roundTrips} with 13 rows`);
  expect([long.roundTrips, table.rowsMade]).toEqual([short.roundTrips, 13]);
  expect(long.nodes.find(({ role }) => role === 'AXTable').unread).toBe(9987);

  await subject.call('scroll', { at: centre(table.parent.frame), direction: 'down', amount: 40 });
  const scrolled = await measure(subject);
  expect(values(scrolled).filter((value) => value?.startsWith('Note '))).toContain('Note 43');
  expect(scrolled.roundTrips).toBe(short.roundTrips);
  expect(values(await subject.tree({ thorough: true }))).not.toContain('Note 100');
});

test('the end of a long page costs little more than its top', async ({ annotate }) => {
  const subject = await macPipe('Safari');
  subject.app.onOpen('shop.example/terms');
  const top = await measure(subject);
  pageOf(subject.app).parent.wheel(-10_000);
  const end = await measure(subject);
  await annotate(`${end.roundTrips} round trips for ${end.nodes.length} nodes`);
  expect(values(end).filter((value) => value?.startsWith('Clause'))).toHaveLength(21);
  expect(end.roundTrips).toBeLessThan(1.5 * top.roundTrips);
});

test.each([40, 400])('a column that follows a sidebar of %i links is not taken for more of it', async (count) => {
  const { app, tree } = await macPipe('Safari');
  const column = (x: number, names: string[]) => names.map((name, index) => text(name, [x, index * 30, 200, 20]));
  const article = titles(60).map((title) => `Article ${title}`);
  pageOf(app).box[3] = count * 30;
  pageOf(app).replaceChildren(...column(0, titles(count)), ...column(300, article));
  expect(values(await tree())).toEqual(expect.arrayContaining(article.slice(0, 22)));
});

test('frames and values that JSON cannot hold, and a tree without end, still give an answer', async () => {
  const { app, tree } = await macPipe('Workbench');
  app.find('Cancel').traits.AXSize = { size: [Number.NaN, 20] };
  const endless = () => {
    const view = group([0, 0, 10, 10], [], { AXChildren: () => view.add(endless()).children });
    return view;
  };
  app.keyWindow.add(endless());
  const { nodes, truncated } = await tree();
  expect(nodes.find(({ name }) => name === 'Cancel')).not.toHaveProperty('frame');
  expect(truncated).toBe(true);
});

test('windows come front to back with a sheet first, and the Caps Lock indicator is none', async () => {
  const { app, tree } = await macPipe('Workbench');
  app.show(new Window('Shelved', [0, 30, 300, 300], [])).isMinimized = true;
  app.show(new Window('Second', [500, 300, 600, 400], [])).ask('Sure?', { Cancel: () => {} });
  app.show(new Window('', [600, 200, 84, 77], [], { AXSubrole: 'AXDialog' }));
  const { windows } = await tree();
  expect(windows.map(({ title, kind, modal, frame }) => [title, kind, modal, frame !== undefined])).toEqual([
    ['', 'normal', true, true],
    ['Second', 'normal', false, true],
    ['Workbench', 'normal', false, true],
    ['Shelved', 'normal', false, false],
    ['', 'menubar', false, true],
  ]);
});

test('a stopped process is told from a hung one', async () => {
  const { app, call, send } = await macPipe('Workbench');
  app.state = 'stopped';
  expect(await call('process')).toEqual({ state: 'stopped' });
  expect((await send('type', { text: 'x' })).error.next).toContain(`kill -CONT ${app.pid}`);
});

test('at most 150 lines of the helper are hidden from the Linux compiler', () => {
  const sources = filesUnder(fileURLToPath(new URL('../../swift-helper/Sources', import.meta.url)));
  expect(sources.length).toBeGreaterThan(20);
  // Every conditional block counts, whatever its condition.
  let [depth, hidden] = [0, 0];
  for (const line of sources.flatMap((path) => readFileSync(path, 'utf8').split('\n'))) {
    if (/^\s*#if\b/.test(line)) depth++;
    if (depth > 0) hidden++;
    if (/^\s*#endif\b/.test(line)) depth--;
  }
  expect(hidden).toBeLessThanOrEqual(150);
});
