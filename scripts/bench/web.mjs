// The web tools beside raw Playwright and two peers, taking turns in one run.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveFolder, todoApp } from '../lib/folder-server.mjs';
import { run } from '../lib/run.mjs';
import { BASELINE, judge, median, printBesideBaseline, printTable, residentMemory, timed } from './measure.mjs';
import { BATCHED, batched, CONTESTANTS, FILTERS, PEERS, TODOS } from './web-contestants.mjs';

const ROUNDS = 7;
const IDLE_MS = 1000;
const PEER_NAMES = ['@playwright/mcp', 'chrome-devtools-mcp'];
const OTHER_BUILD = { Argus: 'Argus, baseline', 'Argus, baseline': 'Argus' };
const SIZES = [200, 2000, 20_000];
// So that nobody pays for what the one before left running.
const PAUSE_MS = 300;

async function stepByStep(tool, url) {
  await tool.open(url);
  for (const text of TODOS) await tool.add(text);
  await tool.tick('Walk dog');
  for (const filter of FILTERS) await tool.follow(filter);
  await tool.clear();
  return tool.reload();
}

async function journey(tool, url) {
  const shown = await (tool.journey?.(url) ?? stepByStep(tool, url));
  if (!shown.includes('Buy milk') || !shown.includes('Post letter') || shown.includes('Walk dog'))
    throw new Error(`The journey went wrong:\n${shown}`);
}

/** What stands in a table for a peer's figure. A failure of Argus ends the benchmark. */
function markOf(name, error) {
  if (name.startsWith('Argus')) throw error;
  console.error(`${name}: ${error.message.split('\n')[0]}`);
  return /timed? ?out/i.test(error.message) ? 'timed out' : 'failed';
}

const isMark = (figure) => typeof figure === 'string';
const cell = (figure) => (isMark(figure) ? figure : Math.round(figure));

/** The median or the mark for each tool. The first round warms up, and is left out. */
async function inTurns(rounds, measure, names = Object.keys(CONTESTANTS)) {
  const times = Object.fromEntries(names.map((name) => [name, name in unstarted ? [unstarted[name]] : []]));
  for (let round = 0; round <= rounds; round++) {
    // The two builds swap places, so that neither always follows the other.
    const order = BASELINE && round % 2 ? names.map((name) => OTHER_BUILD[name] ?? name) : names;
    // One that has given up is not waited for again.
    for (const name of order.filter((each) => !times[each].some(isMark))) {
      await sleep(PAUSE_MS);
      times[name].push(await measure(tools[name]).catch((error) => markOf(name, error)));
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, all]) => [name, all.find(isMark) ?? median(all.slice(1))]),
  );
}

const finishers = (figures) => PEER_NAMES.filter((name) => !isMark(figures[name]));
const best = (figures) => Math.min(...finishers(figures).map((name) => figures[name]));

/** A target that is set by the peers is neither met nor missed if none of them finished. */
function judgeBeside(figures, ...target) {
  if (finishers(figures).length > 0) judge(...target);
  else console.log('no peer finished, so a target was not judged');
}

/** A peer may give up waiting for a large page and still have loaded it, so only what is measured next counts. */
async function openInAll(url) {
  for (const [name, tool] of Object.entries(tools)) await tool.open(url).catch((error) => markOf(name, error));
}

console.log('Installing the peers into scripts/bench/peers.');
run(['npm', 'install', '--prefix', PEERS, '--ignore-scripts', '--no-package-lock', '--loglevel=error']);
const scratch = mkdtempSync(join(tmpdir(), 'argus-bench-'));
const [tools, unstarted] = [{}, {}];

/** With the argument `journey`, only that. */
async function measureAll() {
  for (const [name, start] of Object.entries(CONTESTANTS)) {
    try {
      tools[name] = await start(scratch);
    } catch (error) {
      unstarted[name] = markOf(name, error);
    }
  }
  tools[BATCHED] = await batched(scratch);
  const timeJourney = async (tool) => {
    const site = await serveFolder(todoApp('backbone'));
    if (tool.cost) Object.assign(tool.cost, { calls: 0, bytes: 0 });
    return timed(() => journey(tool, site.url)).finally(site.close);
  };
  const journeys = await inTurns(ROUNDS, timeJourney, [...Object.keys(CONTESTANTS), BATCHED]);
  const ratio = (name) => journeys[name] / journeys['playwright-core'];
  printTable(
    ['Todo journey', 'ms', 'Against raw', 'Calls', 'Text bytes'],
    Object.entries(journeys).map(([name, ms]) => {
      if (isMark(ms)) return [name, ms, '', '', ''];
      const { calls = '', bytes = '' } = tools[name].cost ?? {};
      return [name, Math.round(ms), `${ratio(name).toFixed(1)}×`, calls, bytes];
    }),
  );
  const { Argus: own } = journeys;
  judge(
    `the journey takes ${ratio('Argus').toFixed(2)}× as long as in raw Playwright`,
    'at most 1.4×',
    ratio('Argus') <= 1.4,
  );
  judge(`through run_steps it takes ${ratio(BATCHED).toFixed(2)}× as long`, 'at most 1.2×', ratio(BATCHED) <= 1.2);
  const lead = best(journeys) / own;
  judgeBeside(journeys, `it is ${lead.toFixed(1)}× faster than in the better peer`, 'at least 3×', lead >= 3);
  const [calls, bytes] = ['calls', 'bytes'].map((kind) =>
    Math.min(...finishers(journeys).map((name) => tools[name].cost[kind])),
  );
  const { cost } = tools.Argus;
  judgeBeside(
    journeys,
    `it takes ${cost.calls} calls and ${cost.bytes} bytes`,
    `under ${calls}, and at most ${bytes}`,
    cost.calls < calls && cost.bytes <= bytes,
  );

  await tools[BATCHED].close();
  delete tools[BATCHED];
  if (process.argv.includes('journey')) return;

  const reads = [];
  for (const size of SIZES) {
    const controls = Array.from({ length: size }, (_, index) =>
      index % 2 ? `<button>Open ${index}</button></p>` : `<p><label>Note ${index} <input></label>`,
    );
    const site = await serveFolder(scratch, { '/index.html': `<!doctype html>${controls.join('')}` });
    await openInAll(site.url);
    const read = async (tool) => {
      if (!(await tool.read()).includes('Open 1')) throw new Error('The page was not read.');
    };
    reads.push(await inTurns(size > 2000 ? 3 : ROUNDS, (tool) => timed(() => read(tool))).finally(site.close));
  }
  printTable(
    ['Controls observed, ms', ...Object.keys(CONTESTANTS)],
    reads.map((times, index) => [SIZES[index], ...Object.values(times).map(cell)]),
  );
  const shares = reads.map((times) => times.Argus / best(times));
  judgeBeside(
    reads[0],
    `observing takes ${shares.map((share) => share.toFixed(2)).join(', ')} of the faster peer's time`,
    'at most 1',
    Math.max(...shares) <= 1,
  );

  await openInAll('about:blank');
  const servers = Object.keys(CONTESTANTS).filter((name) => name !== 'playwright-core');
  const idle = new Map();
  const starts = await inTurns(
    ROUNDS,
    async (tool) => {
      let server;
      const ms = await timed(async () => {
        server = await tool.start();
      });
      try {
        await server.client.listTools();
        await sleep(IDLE_MS);
        idle.set(tool, [...(idle.get(tool) ?? []), residentMemory(server.pid)]);
      } finally {
        await server.close();
      }
      return ms;
    },
    servers,
  );
  const sizes = Object.fromEntries(
    servers.map((name) => [name, isMark(starts[name]) ? starts[name] : median(idle.get(tools[name]))]),
  );
  printTable(
    ['Server', 'Spawn to `initialize`, ms', 'Idle, MB'],
    servers.map((name) => [name, cell(starts[name]), cell(sizes[name])]),
  );
  judgeBeside(
    starts,
    `starting takes ${(starts.Argus / best(starts)).toFixed(2)} of the better peer's time`,
    'at most 0.5',
    starts.Argus <= best(starts) / 2,
  );
  judgeBeside(
    sizes,
    `idle, it holds ${Math.round(sizes.Argus)} MB`,
    `under ${Math.round(best(sizes))}`,
    sizes.Argus < best(sizes),
  );
  if (BASELINE)
    printBesideBaseline(
      [
        ['Todo journey, ms', journeys],
        ...reads.map((times, index) => [`Observing ${SIZES[index]} controls, ms`, times]),
        ['Spawn to `initialize`, ms', starts],
        ['Idle, MB', sizes],
      ].map(([name, figures]) => [name, figures[OTHER_BUILD.Argus], figures.Argus]),
    );
}

try {
  await measureAll();
} finally {
  await Promise.allSettled(Object.values(tools).map((tool) => tool.close()));
  rmSync(scratch, { recursive: true, force: true });
}
