import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { render } from '../../src/tools/result.js';
import { bareServer, isAlive, scratchFolder } from '../support/host.js';

test('every published schema keeps to what all hosts accept', async () => {
  const { argus } = await bareServer(['--tool-profile', 'full']);
  const check = (
    {
      type,
      properties,
      items,
      required: _,
      description: __,
      default: ___,
      enum: values,
      additionalProperties,
      ...bounds
    },
    isTop?,
  ) => {
    expect(['object', 'array', 'string', 'integer', 'number', 'boolean']).toContain(type);
    for (const [keyword, bound] of Object.entries(bounds)) {
      expect(['minimum', 'maximum', 'maxItems']).toContain(keyword);
      expect(Math.abs(bound)).toBeLessThan(2 ** 31);
    }
    if (values) expect(type).toBe('string');
    if (type === 'array') check(items);
    if (type !== 'object') return;
    for (const property of Object.values(properties)) check(property);
    // Some endpoints send {} for an object that lists no key and does not say that it takes any.
    expect(additionalProperties).toBe(isTop || Object.keys(properties).length > 0 ? undefined : true);
  };
  for (const { title, description, inputSchema, outputSchema } of (await argus.client.listTools()).tools) {
    check(inputSchema, true);
    expect(title).toBeTruthy();
    expect(description.length).toBeLessThan(2000);
    expect(outputSchema).toBeUndefined();
  }
});

test('malformed arguments give a coded error that names them, and the server lives on', async () => {
  const { argus } = await bareServer(['--tool-profile', 'full']);
  const cases = [
    ['screen_click_what', {}, 'description: is required'],
    ['screen_click_what', { description: 5 }, 'description'],
    ['screen_click_what', { description: ' ' }, 'must not be empty'],
    ['screen_click_what', { description: 'x'.repeat(100_000) }, 'description'],
    ['screen_click_what', { description: 'x', element: 'y' }, 'no argument "element".*\n.*description, button, count'],
    ['screen_click_at', { x: 1, y: 1, count: 1000 }, 'count'],
    ['screen_click_at', { x: 1, y: 1, hold_ms: 1e9 }, 'hold_ms'],
    ['screen_click_at', { x: 1, y: 1, button: 'fourth' }, 'left'],
    ['screen_wait_for_stable', { timeout_s: 1e6 }, 'timeout_s'],
    ['screen_type_into', { description: 'x', text: 'x'.repeat(20_001) }, '20000'],
    ['screen_type_into', { description: 'x', text: 'a\u001bb' }, 'control character'],
    ['screen_launch', { target: 'a\0b' }, 'target'],
    ['record_bug', { title: 'x', severity: 'urgent' }, 'critical'],
    ['screen_dance', {}, 'no tool'],
  ];
  for (const [tool, input, output] of cases) {
    const { text, raw } = await argus.call(tool, input);
    expect(text).toMatch(new RegExp(`^\\[invalid_argument\\].*${output}`));
    expect(raw.structuredContent).toMatchObject({
      status: 'error',
      error_code: 'invalid_argument',
      recovery: [text.split('\n').at(-1)],
    });
  }
  expect((await argus.call('screen_observe', { query: null, offset: null })).code).toBe('no_session');
  expect((await argus.client.callTool({ name: 'screen_session_status' })).structuredContent).toMatchObject({
    schema_version: 1,
    operation: 'screen_session_status',
    status: 'completed',
    session_state: 'idle',
    run_id: null,
    error_code: null,
    recovery: [],
    stages: ['queued', 'running'],
  });
});

test('text mode sends no envelope, and a tool of another profile says where it is', async () => {
  const { argus } = await bareServer([], { ARGUS_RESPONSE_MODE: 'text' });
  const { raw, text } = await argus.call('screen_observe');
  expect(raw.structuredContent).toBeUndefined();
  expect(text).toContain('--tool-profile screen');
});

test('a result is well formed and bounded, whatever goes into it', () => {
  const huge = `\ud83d${'😀'.repeat(40_000)}`;
  const result = render(
    { message: huge, data: { huge } },
    { operation: 'x', session_state: 'idle', run_id: null, stages: [] },
    'compatible',
  );
  expect(result.text.length + JSON.stringify(result.envelope).length).toBeLessThan(20_000);
  expect(result.text).toContain('characters left out');
  expect([result.text.isWellFormed(), result.envelope.data.huge.isWellFormed()]).toEqual([true, true]);
});

const HELLO = {
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
};
const lineOf = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;

test('stdout holds only JSON-RPC, and the handshake loads neither sharp nor SQLite', async () => {
  const home = scratchFolder();
  const server = spawn(process.execPath, [SERVER, '--tool-profile', 'screen'], {
    cwd: '/',
    env: { PATH: process.env.PATH, HOME: home },
  });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const ask = async (message) => {
    server.stdin.write(`not json\n${lineOf(message)}`);
    return JSON.parse((await lines.next()).value);
  };
  const call = (id, name, input) => ask({ id, method: 'tools/call', params: { name, arguments: input } });
  await ask(HELLO);
  expect(readFileSync(`/proc/${server.pid}/maps`, 'utf8')).not.toMatch(/node_modules.*(?:sharp|sqlite)/);
  await call(2, 'screen_launch', { target: 'sh', args: ['-c', 'echo noise; exec galculator'] });
  await call(3, 'start_screen_session', {});
  // Started in the root folder, as desktop hosts do.
  expect((await call(4, 'end_session', {})).result.structuredContent.data.reports.html).toContain(
    `${home}/.argus/reports/`,
  );
  server.stdin.end();
  expect((await lines.next()).done).toBe(true);
});

test('the server ends when its parent is killed, though its stdin stays open', async () => {
  const script = `exec 3<&0; "${process.execPath}" "${SERVER}" <&3 & echo $! >&2; wait`;
  const feeder = spawn('sh', ['-c', `printf '%s' '${lineOf(HELLO)}'; exec sleep 100`]);
  const parent = spawn('sh', ['-c', script], { stdio: [feeder.stdout, 'pipe', 'pipe'] });
  const [[pid]] = await Promise.all([once(parent.stderr, 'data'), once(parent.stdout, 'data')]);
  parent.kill('SIGKILL');
  await expect.poll(() => isAlive(Number(pid))).toBe(false);
  feeder.kill();
});
