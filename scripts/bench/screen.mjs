// Screen mode through a real MCP client: reading speed against a plain pyatspi walk, memory, and the panic stop.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromiumArgs, fixture, helperPid, openHost } from '../lib/host.mjs';
import { ROOT } from '../lib/run.mjs';
import {
  BASELINE,
  BASELINE_FLAGS,
  geometricMean,
  judge,
  median,
  peakMemory,
  printBesideBaseline,
  printTable,
  timed,
} from './measure.mjs';

const ROUNDS = 7;
const ACTIONS = 30;
const STOPS = 10;
const CLICKS = { featherpad: 'New button', galculator: '7 button', 'gnome-calculator': '7 button' };
const BIG_WINDOWS = [
  ['2000', 'rows'],
  ['20000', 'rows'],
  ['200', 'widgets'],
  ['2000', 'widgets'],
];
const APPS = {
  mousepad: () => [],
  featherpad: () => [],
  'gnome-text-editor': () => [],
  galculator: () => [],
  'gnome-calculator': () => [],
  localc: ({ home }) => {
    writeFileSync(join(home, 'sheet.csv'), 'a,b\n1,2\n');
    return ['--norestore', '--nologo', '--infilter=CSV:44,34,76', join(home, 'sheet.csv')];
  },
  chromium: ({ home }) => [...chromiumArgs(home), `file://${fixture('form.html')}`],
};

const [baselines, besideBaseline] = [new WeakMap(), []];

async function withApp(target, argsFor, work) {
  const host = await openHost();
  try {
    const argus = await host.argus(['--call-timeout', '55']);
    const { data } = await argus.must('screen_launch', { target, args: argsFor(host), wait_s: 50 });
    await argus.must('start_screen_session', { target_app: String(data.pid) });
    await argus.must('screen_wait_for_stable', { stable_window_ms: 2000, timeout_s: 40 });
    if (BASELINE) {
      const baseline = await host.argus(['--call-timeout', '55', ...BASELINE_FLAGS], {}, { server: BASELINE });
      await baseline.must('start_screen_session', { target_app: String(data.pid) });
      baselines.set(argus, baseline);
    }
    return await work(host, argus, data.name);
  } finally {
    await host.close();
  }
}

const naiveWalk = (host, name) => JSON.parse(host.run(join(ROOT, 'scripts/bench/naive_walk.py'), name)).ms;
const observing = (argus) => timed(() => argus.must('screen_observe', { screenshot: false }));

/** A key from outside Argus, and time for the app to draw it, so that neither reader is timed for that. */
async function change(host, ...keys) {
  host.run('xdotool', 'key', ...keys);
  await sleep(300);
}

/** The medians of `round`, which times a reference and then a server. A baseline takes turns on the same app. */
async function inRounds(count, argus, row, round) {
  const [own, baseline] = [[], []];
  const turns = [[argus, own], ...(BASELINE ? [[baselines.get(argus), baseline]] : [])];
  for (let done = 0; done < count; done++, turns.reverse())
    for (const [server, times] of turns) times.push(await round(server));
  const medians = (times) => [0, 1].map((column) => median(times.map((pair) => pair[column])));
  if (BASELINE) besideBaseline.push([`${row}, ms`, medians(baseline)[1], medians(own)[1]]);
  return medians(own);
}

function measureBigWindow(host, argus, name, size) {
  return inRounds(3, argus, `Observing ${size}`, async (server) => {
    const naive = naiveWalk(host, name);
    await change(host, 'Down');
    return [naive, await observing(server)];
  });
}

/** The same click by hand: a screenshot, the click, a screenshot and a walk. It does not even wait for the app to settle. */
async function measureClick(host, argus, name, description) {
  await argus.must('screen_click_what', { description });
  const window = host.run('xdotool', 'getactivewindow');
  const [, x, y] = /x:(\d+) y:(\d+)/.exec(host.run('xdotool', 'getmouselocation'));
  const capture = () => host.run('import', '-silent', '-window', window, join(host.home, 'capture.png'));
  return inRounds(ROUNDS, argus, `A click in ${name}`, async (server) => {
    // A round adds two digits, and a click on a calculator whose display is full would change nothing.
    await change(host, 'BackSpace', 'BackSpace');
    const clicking = await timed(() => [capture(), host.run('xdotool', 'mousemove', x, y, 'click', 1), capture()]);
    return [clicking + naiveWalk(host, name), await timed(() => server.must('screen_click_what', { description }))];
  });
}

async function measureApp(host, argus, name) {
  const [naive, own] = await inRounds(ROUNDS, argus, `Observing ${name} after a change`, async (server) => {
    await change(host, '7');
    const walk = naiveWalk(host, name);
    await change(host, 'BackSpace');
    return [walk, await observing(server)];
  });
  const whenIdle = await inRounds(ROUNDS, argus, `Observing ${name} when idle`, async (server) => [
    naiveWalk(host, name),
    await observing(server),
  ]);
  // Memory is read after the work that uses most: actions with their trail, screenshots, and comparing frames.
  for (let action = 0; action < ACTIONS; action++) {
    await argus.must('screen_press_key', { key: action % 2 ? 'delete' : '7' });
    await argus.must('screen_observe');
  }
  await argus.call('screen_wait_for_stable', { stable_window_ms: 2000, poll_ms: 50 });
  return {
    naive,
    own,
    idleRatio: whenIdle[0] / whenIdle[1],
    server: peakMemory(argus.pid),
    helper: peakMemory(helperPid(argus)),
  };
}

/** From the creation of the abort file to the last key that the app received. */
async function stopDelays(host, argus) {
  const delays = [];
  for (let round = 0; round < STOPS; round++) {
    const typing = argus.call('screen_type_into', { description: 'Name', text: 'x'.repeat(20_000) });
    await sleep(1000 + 37 * round);
    const stoppedAt = Date.now();
    writeFileSync(host.abortFile, '');
    if ((await typing).code !== 'aborted') throw new Error('The typing ended before the stop.');
    await sleep(300);
    delays.push(host.events('key').at(-1).at - stoppedAt);
    rmSync(host.abortFile);
  }
  return delays;
}

const results = [];
for (const [app, argsFor] of Object.entries(APPS)) {
  console.error(`Measuring ${app}`);
  results.push({ app, ...(await withApp(app, argsFor, measureApp)) });
}
const [clicks, bigWindows] = [[], []];
for (const [app, description] of Object.entries(CLICKS))
  clicks.push([app, ...(await withApp(app, APPS[app], (...given) => measureClick(...given, description)))]);
for (const args of BIG_WINDOWS) {
  const size = args.join(' ');
  const measure = (...given) => measureBigWindow(...given, size);
  bigWindows.push([size, ...(await withApp(fixture('big_window.py'), () => args, measure))]);
}
const delays = await withApp(fixture('workbench.py'), ({ logFile }) => ['--log', logFile], stopDelays);

printTable(
  ['App', 'Naive walk, ms', '`screen_observe`, ms', 'Ratio', 'Idle', 'Server, MB', 'Helper, MB'],
  results.map(({ app, naive, own, idleRatio, server, helper }) => [
    app,
    ...[naive, own].map(Math.round),
    `${(naive / own).toFixed(1)}×`,
    `${idleRatio.toFixed(1)}×`,
    ...[server, helper].map(Math.round),
  ]),
);
const compared = ([name, baseline, own]) => [
  name,
  Math.round(baseline),
  Math.round(own),
  `${(baseline / own).toFixed(1)}×`,
];
printTable(['Window', 'Naive walk, ms', '`screen_observe`, ms', 'Ratio'], bigWindows.map(compared));
printTable(['A click in', 'By hand, ms', '`screen_click_what`, ms', 'Ratio'], clicks.map(compared));
if (BASELINE) printBesideBaseline(besideBaseline);
const [, longNaive, longOwn] = bigWindows[1];
judge(
  `observing 20,000 rows is ${Math.round(longNaive / longOwn)}× faster`,
  'at least 100×',
  longNaive / longOwn >= 100,
);
const least = Math.min(...bigWindows.map(([, naive, own]) => naive / own));
judge(`observing any large window is ${least.toFixed(1)}× faster or more`, 'at least 1×', least >= 1);
const clickRatio = geometricMean(clicks.map(([, manual, own]) => manual / own));
judge(`a click is ${clickRatio.toFixed(1)}× faster, as a geometric mean`, 'at least 3×', clickRatio >= 3);
const ratio = geometricMean(results.map(({ naive, own }) => naive / own));
const [server, helper] = ['server', 'helper'].map((part) => Math.max(...results.map((result) => result[part])));
const idleRatio = geometricMean(results.map((result) => result.idleRatio));
judge(`observing when idle is ${idleRatio.toFixed(1)}× faster, as a geometric mean`, 'at least 4×', idleRatio >= 4);
judge(`observing after a change is ${ratio.toFixed(1)}× faster, as a geometric mean`, 'at least 7×', ratio >= 7);
judge(`the server peaks at ${Math.round(server)} MB`, 'under 120', server < 120);
judge(`the helper peaks at ${Math.round(helper)} MB`, 'under 100', helper < 100);
const slowest = Math.max(...delays);
judge(`the slowest of ${STOPS} panic stops took ${Math.round(slowest)} ms`, 'within 100', slowest <= 100);
