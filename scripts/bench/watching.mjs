// What `argus wrap` adds to a small call, and how soon the dashboard opens on a large database.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../dist/drivers/web/browser/executable.js';
import { connect, SERVER } from '../lib/client.mjs';
import { ROOT } from '../lib/run.mjs';
import { judge, median, printTable, timed } from './measure.mjs';

const WARM_UP = 200;
const ROUNDS = 2000;
const STORED_CALLS = 100_000;
const BATCH = 5000;
const OPENINGS = 5;
const ARGUS = `${ROOT}dist/cli/argus.js`;
const FILESYSTEM = `${ROOT}node_modules/@modelcontextprotocol/server-filesystem/dist/index.js`;

const home = realpathSync(mkdtempSync(join(tmpdir(), 'argus-watching-')));
const place = { cwd: home, env: { PATH: process.env.PATH, HOME: home } };

/** The two take turns, so that the machine's load falls on both alike. */
async function compare(name, server, args, tool, input) {
  const sides = [];
  for (const launcher of [[], [process.execPath, ARGUS, 'wrap', '--']])
    sides.push({ client: await connect(args, { ...place, server, launcher }), times: [] });
  for (let round = 0; round < WARM_UP + ROUNDS; round++)
    for (const { client, times } of round % 2 ? sides : sides.toReversed())
      times.push(await timed(() => client.call(tool, input)));
  await Promise.all(sides.map(({ client }) => client.close()));
  const [direct, wrapped] = sides.map(({ times }) => median(times.slice(WARM_UP)));
  return { name: `${name}, ${tool}`, direct, wrapped, added: wrapped - direct };
}

async function withDashboard(work) {
  const started = performance.now();
  const dashboard = spawn(process.execPath, [ARGUS, 'dashboard', '--port', '0', '--db', 'large.db'], place);
  const ended = once(dashboard, 'exit');
  try {
    const address = new URL(/http\S+/.exec(String(await once(dashboard.stdout, 'data')))[0]);
    return await work(address, performance.now() - started);
  } finally {
    dashboard.kill();
    await ended;
  }
}

/** All in one run, which is the most work for the first page. */
async function fill({ origin, hash }) {
  const started_at = new Date().toISOString();
  const callOf = (number) => ({
    run: 'large',
    number,
    tool: `tool_${number % 12}`,
    status: number % 20 ? 'completed' : 'error',
    started_at,
    ms: (number % 997) / 10,
    summary: `Result ${number}`,
    arguments: JSON.stringify({ path: `/notes/${number}.txt` }),
    arguments_cut: 0,
    result: JSON.stringify({ content: [{ type: 'text', text: `Result ${number} `.repeat(40) }] }),
    result_cut: 0,
    result_bytes: 600,
  });
  for (let done = 0; done < STORED_CALLS; done += BATCH) {
    const response = await fetch(`${origin}/api/ingest`, {
      method: 'POST',
      headers: { authorization: hash.replace('#token=', 'Bearer ') },
      body: JSON.stringify({
        runs: [{ id: 'large', name: 'large', started_at }],
        calls: Array.from({ length: BATCH }, (_, index) => callOf(done + index + 1)),
      }),
    });
    if (!response.ok) throw new Error(await response.text());
  }
}

async function firstPage(browser, address) {
  const page = await browser.newPage();
  const answers = [];
  page.on('response', (response) => response.url().includes('/calls?') && answers.push(response.json()));
  const ms = await timed(async () => {
    await page.goto(address.href, { waitUntil: 'commit' });
    // Playwright's own waiting looks only every half second, after a while.
    await page.evaluate(async (newest) => {
      while (!document.querySelector('.calls li')?.textContent.includes(newest))
        await new Promise(requestAnimationFrame);
    }, `Result ${STORED_CALLS}`);
  });
  const rows = (await Promise.all(answers)).flatMap(({ calls }) => calls).length;
  await page.close();
  return { ms, rows };
}

async function measureWrapping() {
  const path = join(home, 'note.txt');
  writeFileSync(path, 'Milk and oat bars\n');
  const servers = [
    await compare('server-filesystem', FILESYSTEM, [home], 'read_text_file', { path }),
    // Without a session it is refused at once, which is the smallest call that Argus has.
    await compare('argus-mcp', SERVER, [], 'observe', {}),
  ];
  printTable(
    ['Median call', 'Direct, ms', 'Wrapped, ms', 'Added, ms'],
    servers.map(({ name, direct, wrapped, added }) => [name, ...[direct, wrapped, added].map((ms) => ms.toFixed(3))]),
  );
  for (const { name, added } of servers)
    judge(`${name}: wrapping adds ${added.toFixed(3)} ms`, 'under 1 ms', added < 1);
}

async function measureOpening() {
  await withDashboard(fill);
  const browser = await chromium.launch({ executablePath: findBrowser(undefined, chromium.executablePath()) });
  const openings = [];
  try {
    for (let count = 0; count < OPENINGS; count++)
      openings.push(
        await withDashboard(async (address, startMs) => ({ startMs, ...(await firstPage(browser, address)) })),
      );
  } finally {
    await browser.close();
  }
  const [startMs, ms, rows] = ['startMs', 'ms', 'rows'].map((key) =>
    Math.round(median(openings.map((each) => each[key]))),
  );
  printTable(
    ['Calls stored', 'Command prints its address, ms', 'First page shows, ms', 'Rows fetched'],
    [[STORED_CALLS, startMs, ms, rows]],
  );
  judge(`the first page shows after ${ms} ms`, 'under 1000 ms', ms < 1000);
}

try {
  await measureWrapping();
  await measureOpening();
} finally {
  rmSync(home, { recursive: true, force: true, maxRetries: 10 });
}
