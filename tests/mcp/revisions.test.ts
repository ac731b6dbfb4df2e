import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { startDashboard } from '../monitor/watching.js';
import { ARGUS, lines, newHome, request, STATELESS } from '../proxy/wrapping.js';
import { newSite } from '../support/site.js';

const NEWEST = '2026-07-28';

/** The SDK's client checks each result against its revision's schema. */
async function connectAt(revision, home, [command, ...args]) {
  const options =
    revision === NEWEST ? { versionNegotiation: { mode: { pin: NEWEST } } } : { supportedProtocolVersions: [revision] };
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(new StdioClientTransport({ command, args, env: home.env, cwd: home.home, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  return client;
}

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', NEWEST])(
  'a client of %s lists the tools and verifies a bug, through argus wrap',
  async (revision) => {
    const [home, site] = [newHome(), await newSite({ '/': '<p>Total: NaN</p>' })];
    const client = await connectAt(revision, home, [...ARGUS, 'wrap', '--', process.execPath, SERVER]);
    expect((await client.listTools()).tools).toHaveLength(30);
    expect(client.getInstructions()).toContain('start_session');
    expect((await client.readResource({ uri: 'argus://testing-protocol' })).contents[0].text).toContain('How to test');
    const stages = [];
    const onprogress = ({ message }) => stages.push(message);
    await client.callTool({ name: 'start_session', arguments: { url: site.url } }, { onprogress });
    const verify = { expect: 'present', target_text: 'NaN' };
    const found = await client.callTool({ name: 'record_bug', arguments: { title: 'NaN', severity: 'low', verify } });
    expect([found.structuredContent.data.verdict, stages]).toEqual(['verified', ['queued', 'running']]);
    await home.untilAnswered(2);
    expect(home.query('SELECT name, tool, status FROM runs LEFT JOIN calls ON run = id ORDER BY number')).toEqual(
      ['start_session', 'record_bug'].map((tool) => ({ name: 'argus', tool, status: 'completed' })),
    );
  },
);

test('a server that takes only the newest revision is diagnosed with all its pages, recorded and replayed', async () => {
  const servers = { shop: { command: STATELESS[0], args: [STATELESS[1]] } };
  const home = newHome({ 'argus.config.json': JSON.stringify({ port: 0, servers }) });
  expect(await home.argus(['diagnose'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('stateless 2 answered, with 3 tools'),
  });
  const client = await connectAt(NEWEST, home, [...ARGUS, 'wrap', '--', ...STATELESS]);
  await client.callTool({ name: 'first', arguments: {} });
  await home.untilAnswered(1);
  await expect.poll(() => home.query('SELECT name FROM runs')).toEqual([{ name: 'stateless' }]);
  const { ask } = await startDashboard(home);
  expect((await ask(`runs/${home.calls()[0].run}/calls/1/replay`, { confirmed: true })).body).toMatchObject({
    same: true,
  });
});

const said = (text) => ({ content: [{ type: 'text', text }] });
const give = (id, result, more = {}) => {
  const message = request(id, 'give', { result });
  return { ...message, params: { ...message.params, ...more } };
};
// The scripted server answers these with the result that they carry.
const about = (id, method, result) => ({
  jsonrpc: '2.0',
  id,
  method,
  params: { taskId: 't', name: 'give', arguments: { result } },
});
const [OLD_TASK, NEW_TASK] = [
  { task: { taskId: 't', status: 'working' } },
  { resultType: 'task', taskId: 't', status: 'working' },
];

test.each([
  ['is still running', NEW_TASK, [['tasks/get', { status: 'working' }]], 'unanswered', ''],
  ['completes', NEW_TASK, [['tasks/get', { status: 'completed', result: said('Done') }]], 'completed', 'Done'],
  [
    'ends with a tool error',
    NEW_TASK,
    [['tasks/get', { status: 'completed', result: { ...said('No'), isError: true } }]],
    'error',
    'No',
  ],
  ['fails', NEW_TASK, [['tasks/get', { status: 'failed', error: { code: 1, message: 'Broke' } }]], 'error', 'Broke'],
  ['is cancelled', NEW_TASK, [['tasks/cancel', {}]], 'cancelled', 'cancelled'],
  ['fails in 2025-11-25', OLD_TASK, [['tasks/get', { status: 'failed', statusMessage: 'Broke' }]], 'error', 'Broke'],
  [
    'completes in 2025-11-25',
    OLD_TASK,
    [
      ['tasks/get', { status: 'completed' }],
      ['tasks/result', said('Done')],
    ],
    'completed',
    'Done',
  ],
])('a task that %s is recorded so', async (_, task, polls, status, words) => {
  const home = newHome();
  await inTurn(home, [give(0, task), ...polls.map(([method, result], index) => about(index + 1, method, result))]);
  expect(home.calls()).toMatchObject([{ status, summary: expect.stringContaining(words) }]);
});

test('a call that is sent again with the input that it needed counts once, and its run is not named node', async () => {
  const home = newHome();
  const ask = (id, more) => ({ ...request(id, 'ask'), params: { name: 'ask', arguments: { item: 1 }, ...more } });
  await inTurn(home, [ask(1), ask(2, { inputResponses: { name: { content: 'heliotrope' } } })]);
  expect(home.calls()).toMatchObject([{ tool: 'ask', status: 'completed', summary: 'Thanks' }]);
  expect(home.query('SELECT name FROM runs')).toEqual([{ name: 'scripted-server.mjs' }]);
  expect(home.stored()).not.toContain('heliotrope');
});

test('a password that is given as input is hidden in the result that repeats it', async () => {
  const home = newHome();
  const ask = (id, more) => ({
    ...request(id, 'ask'),
    params: { name: 'ask', arguments: { answer: 'No ada/%' }, ...more },
  });
  await inTurn(home, [ask(1), ask(2, { inputResponses: { login: { content: { password: 'heliotrope' } } } })]);
  expect(home.calls()).toMatchObject([{ summary: expect.stringContaining('No ada/') }]);
  expect(home.stored()).not.toContain('heliotrope');
});

/** Sends each message after the answer to the one before. */
async function inTurn(home, messages) {
  const wrapper = home.wrapOnce([], undefined);
  const answers = wrapper[Symbol.asyncIterator]();
  for (const message of messages) {
    wrapper.stdin.write(lines(message));
    await answers.next();
  }
  wrapper.stdin.end();
  await answers.next();
  await wrapper;
}
