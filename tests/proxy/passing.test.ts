import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { newSite } from '../support/site.js';
import { ARGUS, FILESYSTEM, lines, newHome, request, SCRIPTED } from './wrapping.js';

const tee = (input, output) => ['sh', '-c', `tee ${input} | "$@" | tee ${output}`, 'sh'];
const TAPPED = [...tee('client-sent', 'client-got'), ...ARGUS, 'wrap', '--', ...tee('server-got', 'server-sent')];

async function expectSameBytes({ home }, sent, got) {
  const bytes = (name) => readFileSync(join(home, name), 'latin1');
  await expect.poll(() => bytes('client-sent').includes(sent) && bytes('server-sent').includes(got)).toBe(true);
  await expect.poll(() => bytes('server-got') === bytes('client-sent')).toBe(true);
  await expect.poll(() => bytes('client-got') === bytes('server-sent')).toBe(true);
}

test('the filesystem server and its client see the same bytes, and the calls are recorded', async () => {
  const home = newHome();
  const server = await home.client([home.home], { server: FILESYSTEM, launcher: TAPPED });
  const [path, content] = [join(home.home, 'note.txt'), 'É 日本語 😀 \u2028 {"token": "kept on the wire"}'];
  await server.client.listTools();
  await server.must('write_file', { path, content });
  expect((await server.must('read_text_file', { path })).text).toBe(content);
  await server.call('read_text_file', { path: `${path}.missing` });
  await server.close();

  await expectSameBytes(home, '.missing', 'ENOENT');
  await home.untilAnswered(3);
  expect(home.calls()).toMatchObject([
    { number: 1, tool: 'write_file', status: 'completed', ms: expect.any(Number) },
    { number: 2, arguments: JSON.stringify({ path }), result: expect.stringContaining('日本語') },
    { number: 3, status: 'error', summary: expect.stringContaining('ENOENT') },
  ]);
  expect(home.query('SELECT name FROM runs')).toEqual([{ name: 'secure-filesystem-server' }]);
});

test('argus-mcp and its client see the same bytes, and the arguments that it declares secret are not stored', async () => {
  const home = newHome();
  const server = await home.client(['--tool-profile', 'advanced'], { server: SERVER, launcher: TAPPED });
  await server.client.listTools();
  await server.call('type_into', { description: 'the visible field', text: 'typed-heliotrope-marzipan' });
  await server.call('storage_set', { key: 'draft', value: 'stored-heliotrope-marzipan' });
  await server.close();

  await expectSameBytes(home, 'stored-heliotrope', 'isError');
  await home.untilAnswered(2);
  expect(JSON.parse(home.calls()[0].arguments)).toEqual({ description: 'the visible field', text: '[secret]' });
  expect(home.stored()).not.toContain('heliotrope');
});

test('a password that Argus typed is hidden in later calls, and ordinary or refused text is not', async () => {
  const home = newHome();
  const site = await newSite({ '/': '<input type="password" aria-label="Password"><input aria-label="City">' });
  const server = await home.client(['--response-mode', 'text'], { server: SERVER });
  await server.must('start_session', { url: site.url });
  await server.must('type_into', { description: 'Password', text: 'heliotrope' });
  await server.must('type_into', { description: 'City', text: 'Lisbon' });
  await server.call('type_into', { description: 'Nowhere', text: 'Billing' });
  await server.must('observe', { query: 'heliotrope Lisbon Billing' });
  await home.untilAnswered(5);
  expect(JSON.parse(home.calls()[4].arguments)).toEqual({ query: '[secret] Lisbon Billing' });
});

test('requests of the server, notifications, unknown methods and broken lines are forwarded, and do not affect recorded calls', async () => {
  const noise = Buffer.concat([Buffer.from('not JSON\r\n\nnull\n[]\n'), Buffer.from([0xff, 0xc3, 0x28, 0, 10])]);
  const sent = Buffer.concat([
    noise,
    Buffer.from(
      lines(
        request(1, 'number'),
        request('1', 'text'),
        [request(2, 'batched'), request(3, 'dropped'), request(4, 'forgotten')],
        { jsonrpc: '2.0', id: 1, result: { roots: [] } },
        { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 3 } },
        { jsonrpc: '2.0', id: 5, method: 'tools/call', params: null },
      ),
    ),
    Buffer.from('{ "id" : 12345678901234567890, "method":"x/unknown", "params": [1.0, "\\u00e9"] }\nno line end'),
  ]);
  const said = Buffer.concat([
    Buffer.from(lines({ id: 1, method: 'roots/list' }, { method: 'notifications/progress' })),
    noise,
    Buffer.from(lines({ id: '1', result: { to: 'text' } }, { id: 1, result: { to: 'number' } })),
    Buffer.from(`${lines([{ id: 2, error: { code: -1, message: 'No' } }])}{"id": 4, "resu`),
  ]);
  const home = newHome({ said });
  const command = ['sh', '-c', 'cat > got; cat said; echo aside >&2'];
  const { stdout, stderr, exitCode } = await home.wrapOnce([], sent, command, { encoding: 'latin1' });

  expect([stdout, stderr, exitCode]).toEqual([said.toString('latin1'), 'aside\n', 0]);
  expect(readFileSync(join(home.home, 'got'))).toEqual(sent);
  expect(home.calls().map(({ tool, status, result }) => [tool, status, result])).toEqual([
    ['number', 'completed', '{"to":"number"}'],
    ['text', 'completed', '{"to":"text"}'],
    ['batched', 'error', '{"error":{"code":-1,"message":"No"}}'],
    ['dropped', 'cancelled', null],
    ['forgotten', 'unanswered', null],
    ['(no name)', 'unanswered', null],
  ]);
});

test.each([
  [['sh', '-c', 'exit 7'], { exitCode: 7 }],
  [['sh', '-c', 'kill -KILL $$'], { signal: 'SIGKILL' }],
  [['no-such-server'], { exitCode: 127, stderr: expect.stringContaining('no-such-server could not be started') }],
])('it ends as %j does, although its client stays', async (command, end) => {
  expect(await newHome().start(['wrap', '--', ...command])).toMatchObject(end);
});

test.each([
  ['SIGTERM', SCRIPTED, { signal: 'SIGTERM' }],
  [
    'SIGINT',
    [process.execPath, '-e', 'process.on("SIGINT", () => process.exit(9)); process.stdin.pipe(process.stdout)'],
    { exitCode: 9 },
  ],
])('%s reaches the server, and its call is kept', async (signal, command, end) => {
  const home = newHome();
  const wrapper = home.start(['wrap', '--', ...command]);
  wrapper.stdin.write(lines(request(1, 'say')));
  await once(wrapper.stdout, 'data');
  process.kill(wrapper.pid, signal);
  expect(await wrapper).toMatchObject(end);
  expect(home.calls()).toHaveLength(1);
});

test("a client that reads late gets all of the server's final output", async () => {
  const home = newHome();
  const script = '"$@" wrap -- head -c 200000 /dev/zero | (sleep 2; wc -c)';
  const { stdout } = await execa('sh', ['-c', script, 'sh', ...ARGUS], { env: home.env, cwd: home.home, input: '' });
  expect(Number(stdout)).toBe(200_000);
});

test('a result of 20 MB is forwarded in full, and stored marked as truncated', async () => {
  const home = newHome();
  const { stdout } = await home.wrapOnce([], lines(request(1, 'say', { words: '0123456789', times: 2e6 })));
  expect(JSON.parse(stdout).result.content[0].text === '0123456789'.repeat(2e6)).toBe(true);
  const [call] = home.calls();
  expect([call.result_cut, call.arguments_cut, call.result_bytes]).toEqual([1, 0, stdout.length - 1]);
  expect(call.result.length).toBeLessThan(1_001_000);
  expect(JSON.parse(call.result).content[0].text).toMatch(/^0123456789\d+…$/);
});
