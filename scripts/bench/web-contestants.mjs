// One way to do each step of the benchmark in each tool, as its own manual suggests.
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../dist/drivers/web/browser/executable.js';
import { connect, SERVER } from '../lib/client.mjs';
import { ROOT } from '../lib/run.mjs';
import { BASELINE, BASELINE_FLAGS } from './measure.mjs';

export const PEERS = join(ROOT, 'scripts/bench/peers');
const executablePath = findBrowser(process.env.ARGUS_BROWSER_PATH, chromium.executablePath());
const NEW_TODO = 'What needs to be done?';

export const TODOS = ['Buy milk', 'Walk dog', 'Post letter'];
export const FILTERS = ['Active', 'Completed', 'All'];
export const BATCHED = 'Argus, through run_steps';

/** An MCP server whose calls and bytes are counted. */
async function counted(server, args, cwd) {
  const env = {
    ...process.env,
    CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  };
  const start = () => connect(args, { cwd, env, server: resolve(PEERS, 'node_modules/.bin', server) });
  const connection = await start();
  const cost = { calls: 0, bytes: 0 };
  const call = async (name, input) => {
    const { text } = await connection.must(name, input);
    cost.calls++;
    cost.bytes += Buffer.byteLength(text);
    return text;
  };
  return { cost, call, start, close: connection.close };
}

/** The reference on the line that fits, or on the nearest such line above the one that holds `above`. */
function referenceIn(snapshot, pattern, reference, above) {
  const lines = snapshot.split('\n');
  const searched = above ? lines.slice(0, lines.findIndex((line) => line.includes(above)) + 1) : lines;
  return reference.exec(searched.findLast((line) => pattern.test(line) && reference.test(line)))[1];
}

async function argus(server, flags, cwd) {
  const { call, ...rest } = await counted(server, flags, cwd);
  await call('start_session', { url: 'about:blank' });
  const click = (description) => call('click_what', { description });
  return {
    ...rest,
    open: (url) => call('navigate', { url }),
    add: (text) => call('type_into', { description: NEW_TODO, text: `${text}\n` }),
    tick: (text) => click(`checkbox near ${text}`),
    follow: (name) => click(`${name} link`),
    clear: () => click('Clear completed'),
    reload: () => call('navigate', { url: '/' }),
    read: () => call('observe'),
  };
}

/** The journey in two calls: the steps, and the reload that reads the result. */
export async function batched(cwd) {
  const { call, ...rest } = await counted(SERVER, [], cwd);
  await call('start_session', { url: 'about:blank' });
  const clicks = ['checkbox near Walk dog', ...FILTERS.map((name) => `${name} link`), 'Clear completed'];
  const steps = [
    ...TODOS.map((text) => ({ type: { into: NEW_TODO, text: `${text}\n` } })),
    ...clicks.map((click) => ({ click })),
  ];
  return {
    ...rest,
    journey: (url) =>
      call('run_steps', { steps: [{ navigate: url }, ...steps] }).then(() => call('navigate', { url: '/' })),
  };
}

export const CONTESTANTS = {
  async 'playwright-core'() {
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage();
    const read = () => page.locator('body').ariaSnapshot();
    return {
      open: (url) => page.goto(url),
      async add(text) {
        await page.getByPlaceholder(NEW_TODO).fill(text);
        await page.keyboard.press('Enter');
      },
      tick: (text) => page.getByRole('listitem').filter({ hasText: text }).getByRole('checkbox').click(),
      follow: (name) => page.getByRole('link', { name, exact: true }).click(),
      clear: () => page.getByRole('button', { name: 'Clear completed' }).click(),
      reload: () => page.reload().then(read),
      read,
      close: () => browser.close(),
    };
  },

  Argus: (cwd) => argus(SERVER, [], cwd),
  ...(BASELINE && { 'Argus, baseline': (cwd) => argus(BASELINE, BASELINE_FLAGS, cwd) }),

  async '@playwright/mcp'(cwd) {
    const { call, ...rest } = await counted(
      'playwright-mcp',
      ['--headless', '--isolated', '--no-sandbox', '--executable-path', executablePath],
      cwd,
    );
    const read = () => call('browser_snapshot');
    const find = async (pattern, above) => referenceIn(await read(), pattern, /\[ref=(\w+)\]/, above);
    const click = async (pattern, above) => call('browser_click', { target: await find(pattern, above) });
    let field;
    let address;
    return {
      ...rest,
      open(url) {
        [field, address] = [undefined, url];
        return call('browser_navigate', { url });
      },
      async add(text) {
        field ??= await find(/textbox/);
        await call('browser_type', { target: field, text, submit: true });
      },
      tick: (text) => click(/checkbox/, text),
      follow: (name) => click(new RegExp(`link "${name}"`)),
      clear: () => click(/button "Clear completed/),
      reload: () => call('browser_navigate', { url: address }).then(read),
      read,
    };
  },

  async 'chrome-devtools-mcp'(cwd) {
    const flags = [
      '--headless',
      '--isolated',
      '--no-usage-statistics',
      '--no-performance-crux',
      '--no-page-id-routing',
      '--chrome-arg=--no-sandbox',
    ];
    const { call, ...rest } = await counted(
      'chrome-devtools-mcp',
      [...flags, '--viewport', '1280x720', '--executable-path', executablePath],
      cwd,
    );
    const read = () => call('take_snapshot');
    const find = async (pattern, above) => referenceIn(await read(), pattern, /uid=(\S+)/, above);
    const click = async (pattern, above) => call('click', { uid: await find(pattern, above) });
    let field;
    return {
      ...rest,
      open(url) {
        field = undefined;
        return call('navigate_page', { url });
      },
      async add(value) {
        field ??= await find(/textbox/);
        await call('fill', { uid: field, value });
        await call('press_key', { key: 'Enter' });
      },
      tick: (text) => click(/checkbox/, text),
      follow: (name) => click(new RegExp(`link "${name}"`)),
      clear: () => click(/button "Clear completed/),
      reload: () => call('navigate_page', { type: 'reload' }).then(read),
      read,
    };
  },
};
