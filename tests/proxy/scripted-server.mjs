// An MCP server whose answer is whatever the call asks for. It notes each call in calls.jsonl, in its own folder.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const text = (words) => ({ content: [{ type: 'text', text: words }] });
const TOOLS = {
  say: ({ words = '', times = 1 }) => ({ result: text(words.repeat(times)) }),
  give: ({ result }) => ({ result }),
  fail: ({ words = 'It failed' }) => ({ result: { ...text(words), isError: true } }),
  variable: ({ name }) => ({ result: text(`It is ${process.env[name]}`) }),
  hang: () => undefined,
};

function answerTo(method, params) {
  if (method === 'initialize') {
    const serverInfo = { name: 'scripted', version: '1' };
    return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } };
  }
  if (method === 'tools/list')
    return { result: { tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } })) } };
  appendFileSync('calls.jsonl', `${JSON.stringify(params)}\n`);
  if (params.name === 'ask')
    return {
      result: params.inputResponses
        ? text(params.arguments.answer?.replace('%', params.inputResponses.login.content.password) ?? 'Thanks')
        : { resultType: 'input_required' },
    };
  return params.name in TOOLS
    ? TOOLS[params.name](params.arguments)
    : { error: { code: -32602, message: 'No such tool' } };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = id !== undefined && answerTo(method, params);
  if (answer) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
