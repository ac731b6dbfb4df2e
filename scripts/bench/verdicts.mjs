// What an agent waits for longest: verdicts, regression checks, refusals and large pages. An argument picks rows by name.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../dist/drivers/web/browser/executable.js';
import { connect, SERVER } from '../lib/client.mjs';
import { serveRoutes } from '../lib/folder-server.mjs';
import { fixture, openHost } from '../lib/host.mjs';
import { judge, median, printTable, timed } from './measure.mjs';
import { RELEASE, releasedServer } from './released.mjs';

const PATIENT = ['--call-timeout', '600', '--operation-timeout', '600'];
// A request that has been open for this long is known to be a long poll.
const LOADED_MS = 5500;
const scratch = mkdtempSync(join(tmpdir(), 'argus-bench-'));
const start = (server = SERVER) => connect(PATIENT, { server, cwd: mkdtempSync(join(scratch, 'run-')) });
const page = (html) => (response) =>
  response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><link rel="icon" href="data:,">${html}`);

/** The median of each, taking turns. The first round warms up. */
async function inTurns(rounds, ...measures) {
  const times = measures.map(() => []);
  for (let round = 0; round <= rounds; round++)
    for (const [at, measure] of measures.entries()) times[at].push(await measure(round));
  return times.map((all) => median(all.slice(1)));
}

async function verified(argus, title, verify) {
  const { data, text } = await argus.must('record_bug', { title, severity: 'high', verify });
  if (data.verdict !== 'verified' || data.duplicate_of) throw new Error(text);
}

const site = await serveRoutes({
  '/lost': page(
    `<h1>Notes</h1><input aria-label="Note" id="note"><button onclick="fetch('/save', { method: 'POST' }).then(() => (list.innerHTML += '<li>' + note.value))">Add</button><ul id="list"><li>Pay rent</ul>`,
  ),
  '/save': (response) => response.end(),
  '/never': () => {},
  '/stream': (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
  '/idle': page('<h1>Idle</h1><button>Stay</button>'),
  '/polls': page(
    `<h1>Polls</h1><button>Stay</button><script>(function poll() { fetch('/save').then(() => setTimeout(poll, 500)) })()</script>`,
  ),
  '/long-poll': page(`<h1>Waits</h1><button>Stay</button><script>fetch('/never')</script>`),
  '/streams': page(
    `<h1>Streams</h1><button>Stay</button><script>new EventSource('/stream'); fetch('/stream').then((answer) => answer.text())</script>`,
  ),
  ...Object.fromEntries(
    [0, 1, 2, 3].map((at) => [
      `/part${at}`,
      page(`<h1>Part ${at}</h1>${['Apples', 'Pears', 'Plums'].map((name) => `<p>${name}: NaN`).join('')}`),
    ]),
  ),
  ...Object.fromEntries(
    [1000, 10_000].map((rows) => [
      `/rows${rows}`,
      page(
        `<button onclick="said.textContent++">Count</button><p id="said">0</p><table>${Array.from({ length: rows }, (_, at) => `<tr><td>Item ${at}<td>In stock<td><button>Open</button>`).join('')}</table>`,
      ),
    ]),
  ),
});

// Each returns rows of a name, what it is measured against, both times, and the highest ratio that meets the target.
const PARTS = {
  async lost() {
    const argus = await start();
    const browser = await chromium.launch({
      executablePath: findBrowser(process.env.ARGUS_BROWSER_PATH, chromium.executablePath()),
    });
    const tab = await browser.newPage();
    const load = async () => {
      await tab.goto(`${site.url}/lost`);
      await tab.locator('body').ariaSnapshot();
      await tab.screenshot();
    };
    const verdict = async () => {
      await argus.must('start_session', { url: `${site.url}/lost` });
      await argus.must('type_into', { description: 'Note', text: 'Buy milk' });
      await argus.must('click_what', { description: 'Add' });
      return timed(() => verified(argus, 'A note is lost', { expect: 'absent', target_text: 'Buy milk' }));
    };
    const times = await inTurns(5, () => timed(() => load().then(load)), verdict).finally(() =>
      Promise.all([argus.close(), browser.close()]),
    );
    return [['A lost-data verdict on the web', 'two bare loads', ...times, 4]];
  },

  async desktop() {
    const verdict = (server) => async () => {
      const host = await openHost();
      try {
        // It saves its notes, without the one that New Note has made.
        writeFileSync(join(host.home, 'bugs'), 'quit');
        const argus = await host.argus(PATIENT, {}, { server });
        const args = ['--store', join(host.home, 'notes.json'), '--bugs', join(host.home, 'bugs')];
        await argus.must('screen_launch', { target: fixture('notes.py'), args });
        await argus.must('start_screen_session', {});
        await argus.must('screen_click_what', { description: 'File > New Note' });
        await argus.must('screen_click_what', { description: 'Save' });
        return await timed(() => verified(argus, 'A note is lost', { expect: 'absent', target_text: 'Untitled' }));
      } finally {
        await host.close();
      }
    };
    return [
      [
        'A lost-data verdict on the desktop',
        RELEASE,
        ...(await inTurns(3, verdict(releasedServer()), verdict(SERVER))),
        1 / 2,
      ],
    ];
  },

  async regression() {
    const prepare = async (server) => {
      const argus = await start(server);
      await argus.must('start_session', { url: `${site.url}/part0` });
      for (let part = 0; part < 4; part++) {
        const claims = [
          ...['Apples', 'Pears', 'Plums'].map((name) => ({ expect: 'present', target_text: `${name}: NaN` })),
          ...['Total', 'Discount'].map((name) => ({
            expect: 'absent',
            target_text: name,
            anchor_text: `Part ${part}`,
          })),
        ];
        await argus.must('navigate', { url: `/part${part}` });
        for (const claim of claims) await verified(argus, `${claim.target_text} in part ${part}`, claim);
      }
      return argus;
    };
    const servers = await Promise.all([releasedServer(), SERVER].map(prepare));
    const check = async (argus) => {
      const titles = new Set();
      while (titles.size < 20)
        for (const { title, result } of (await argus.must('regression_check', {})).data.results)
          if (titles.add(title) && result !== 'STILL-PRESENT') throw new Error(`${title}: ${result}`);
    };
    const times = [];
    for (const argus of servers) times.push(await timed(() => check(argus)).finally(argus.close));
    return [['A regression check of 20 findings', RELEASE, ...times, 1 / 5]];
  },

  async refusal() {
    const paths = ['idle', 'polls', 'long-poll', 'streams'];
    const servers = await Promise.all(paths.map(() => start()));
    for (const [at, argus] of servers.entries()) await argus.must('start_session', { url: `${site.url}/${paths[at]}` });
    await sleep(LOADED_MS);
    const refuse = (argus) => () =>
      timed(async () => {
        if ((await argus.call('click_what', { description: 'Checkout' })).code !== 'no_match')
          throw new Error('It was not refused.');
      });
    const [idle, ...busy] = await inTurns(3, ...servers.map(refuse)).finally(() =>
      Promise.all(servers.map(({ close }) => close())),
    );
    return [['Refusing on a page that polls or streams, at worst', 'an idle page', idle, Math.max(...busy), 2]];
  },

  async rows() {
    const servers = [await start(), await start()];
    for (const [at, rows] of [1000, 10_000].entries())
      await servers[at].must('start_session', { url: `${site.url}/rows${rows}` });
    const clicks = servers.map((argus) => () => timed(() => argus.must('click_what', { description: 'Count' })));
    const times = await inTurns(3, ...clicks).finally(() => Promise.all(servers.map(({ close }) => close())));
    return [['A click on a page of 10,000 rows', '1,000 rows', ...times, 3]];
  },
};

try {
  const rows = [];
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS))
    rows.push(...(await PARTS[name]()));
  printTable(
    ['Work', 'Against', 'That, ms', 'Argus, ms', 'Ratio'],
    rows.map(([work, against, other, own]) => [
      work,
      against,
      Math.round(other),
      Math.round(own),
      `${(own / other).toFixed(2)}×`,
    ]),
  );
  for (const [work, against, other, own, target] of rows)
    judge(`${work}: ${(own / other).toFixed(2)}× ${against}`, `at most ${target}×`, own / other <= target);
} finally {
  site.close();
  rmSync(scratch, { recursive: true, force: true });
}
