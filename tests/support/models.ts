// A scripted model behind each provider's wire format. It refuses requests that the real one would.
import { newSite } from './site.js';

export const KEY = 'sk-test-123456';
const json = (response, status, body, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

const OPENAI = {
  path: '/v1/chat/completions',
  isValid: ({ tools }) => tools.every((tool) => tool.function.parameters.type === 'object'),
  hasKey: ({ authorization }) => authorization === `Bearer ${KEY}`,
  error: (message) => ({ error: { message, type: 'api_error', param: null, code: null } }),
  answer: (name, input) => ({
    id: 'chatcmpl-1',
    object: 'chat.completion',
    created: 1,
    model: 'm',
    choices: [
      name
        ? {
            index: 0,
            finish_reason: 'tool_calls',
            message: {
              role: 'assistant',
              content: '',
              tool_calls: [{ id: 'call_1', type: 'function', function: { name, arguments: JSON.stringify(input) } }],
            },
          }
        : { index: 0, finish_reason: 'stop', message: { role: 'assistant', content: 'The test has passed.' } },
    ],
    usage: { prompt_tokens: 1000, completion_tokens: 20, total_tokens: 1020 },
  }),
};

// Ollama's own API. Without num_ctx it keeps 4,096 tokens of a prompt, and says nothing.
const OLLAMA = {
  path: '/api/chat',
  isValid: (body) =>
    OPENAI.isValid(body) &&
    body.stream === false &&
    body.messages.every(
      ({ content, images = [] }) => typeof content === 'string' && images.every((one) => /^[\w+/=]+$/.test(one)),
    ) &&
    JSON.stringify([body.messages.map(({ content }) => content), body.tools]).length / 2 + body.options.num_predict <=
      (body.options.num_ctx ?? 4096),
  hasKey: () => true,
  error: (error) => ({ error }),
  answer: (name, input) => ({
    model: 'm',
    created_at: '2026-01-02T00:00:00Z',
    message: {
      role: 'assistant',
      content: name ? '' : 'The test has passed.',
      ...(name && { tool_calls: [{ function: { name, arguments: input } }] }),
    },
    done: true,
    done_reason: 'stop',
    prompt_eval_count: 1000,
    eval_count: 20,
  }),
};

/** The same answer, cut off at the limit of tokens. */
const cutOff = (answer) =>
  JSON.parse(JSON.stringify(answer), (key, value) =>
    /^(?:finish|done)_reason$/.test(key) ? 'length' : key === 'stop_reason' ? 'max_tokens' : value,
  );

const WIRES = {
  'openai-compatible': OPENAI,
  ollama: OLLAMA,
  anthropic: {
    path: '/v1/messages',
    isValid: ({ tools, max_tokens }) => max_tokens > 0 && tools.every((tool) => tool.input_schema.type === 'object'),
    hasKey: (headers) => headers['x-api-key'] === KEY && !!headers['anthropic-version'],
    error: (message) => ({ type: 'error', error: { type: 'rate_limit_error', message } }),
    answer: (name, input) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: 'm',
      content: [
        name ? { type: 'tool_use', id: 'toolu_1', name, input } : { type: 'text', text: 'The test has passed.' },
      ],
      stop_reason: name ? 'tool_use' : 'end_turn',
      stop_sequence: null,
      usage: { input_tokens: 1000, output_tokens: 20 },
    }),
  },
};

/** Each entry of `script` answers one call: `[tool, input]`, `[]` for plain text, an HTTP status, "cut" or "hang". */
export async function newModel(
  provider,
  whenDone,
  { capabilities = ['completion', 'tools', 'vision'], listing = 200 } = {},
) {
  const wire = WIRES[provider];
  const [script, asked] = [[], []];
  const guarded = (handle) => (response, request, body) =>
    wire.hasKey(request.headers)
      ? handle(response, body, request.headers)
      : json(response, 401, wire.error('Invalid API key'));
  const { url } = await newSite(
    {
      '/api/show': (response, _, body) =>
        JSON.parse(body).model === 'm'
          ? json(response, 200, { capabilities })
          : json(response, 404, { error: 'model not found' }),
      '/v1/models': guarded((response) => json(response, listing, { object: 'list', data: [{ id: 'm' }] })),
      '/v1/models/m': guarded((response) => json(response, listing, { type: 'model', id: 'm' })),
      '/v1/models/other': guarded((response) =>
        json(response, 404, { type: 'error', error: { type: 'not_found_error', message: 'model: other' } }),
      ),
      [wire.path]: guarded((response, body, { authorization, 'x-api-key': key = authorization }) => {
        asked.push(body);
        const next = wire.isValid(JSON.parse(body)) ? (script.shift() ?? ['fine', {}]) : 400;
        if (typeof next === 'number') json(response, next, wire.error(`Slow down, ${key}`), { 'retry-after': '0' });
        else if (next === 'cut') json(response, 200, cutOff(wire.answer()));
        else if (next !== 'hang') json(response, 200, wire.answer(...next));
      }),
    },
    whenDone,
  );
  const model = { provider, name: 'm', base_url: url, ...(provider !== 'ollama' && { api_key_env: 'KEY' }) };
  return {
    script,
    asked,
    url,
    config: (budgets = {}, more = {}) => JSON.stringify({ model: { ...model, ...more }, budgets }),
  };
}
