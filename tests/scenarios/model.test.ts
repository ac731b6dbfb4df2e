import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test, vi } from 'vitest';
import { readConfig } from '../../src/scenarios/model/config.js';
import { KEY, newModel } from '../support/models.js';
import { newProject, scenario } from '../support/project.js';
import { newSite } from '../support/site.js';

const variable = (name) => `\${${name}}`;
const DONE = ['done', {}];
const GREETER = { command: 'printf "Name? "; read name; echo "Hello, $name!"' };

async function greeting(provider, { onTestFinished }, ...steps) {
  const model = await newModel(provider, onTestFinished);
  const files = {
    '.argus/config.yaml': model.config(),
    '.argus/a.test.yaml': scenario(GREETER, 'Give the name Ada', ...steps),
  };
  const project = newProject(files, onTestFinished);
  return { ...model, ...project, run: (env = {}) => project.argus(['run'], { KEY, ...env }) };
}

test.for([
  ['', 'http://127.0.0.1:11434/v1'],
  [':11500', 'http://127.0.0.1:11500/v1'],
  ['0.0.0.0', 'http://127.0.0.1:11434/v1'],
  ['"box:80"', 'http://box:80/v1'],
  ['::1', 'http://[::1]:11434/v1'],
  ['[::1]:5', 'http://[::1]:5/v1'],
  ['https://box/', 'https://box/v1'],
  ['box/ollama', 'http://box:11434/ollama'],
])('OLLAMA_HOST=%s is %s', ([host, baseUrl], { expect }) => {
  vi.stubEnv('OLLAMA_HOST', host);
  expect(readConfig(undefined).model.baseUrl).toBe(baseUrl);
});

describe.concurrent('sentences', () => {
  test.for(['ollama', 'openai-compatible', 'anthropic'])(
    'with %s: a rate limit is waited out, and an error is no verdict',
    async (provider, context) => {
      const { expect } = context;
      const { script, asked, run, argus } = await greeting(provider, context, 'text_visible: Hello, Ada');
      script.push(429, 500, 429);
      const refused = await run();
      expect([refused.exitCode, refused.stdout]).toEqual([
        2,
        expect.stringContaining('failed with HTTP 429: "Slow down'),
      ]);
      expect(refused.stdout).not.toContain(KEY);
      script.push(429, [], ['type', { txet: 'x' }], ['type', { text: 'Ada\n' }], DONE);
      expect((await run()).stdout).toMatch(/1 passed, 0 failed in .* 4,080 tokens$/);
      expect(asked.at(-1)).toMatch(/without calling a tool.*Did you mean text.*Hello, Ada/);
      expect((await argus(['tokens'])).stdout).toMatch(new RegExp(`${provider} m +\\| 4 +\\| 4000 +\\| 80 `));
    },
  );

  test('actions are cached, repaired when the page changes, and never read a variable that the sentence does not name', async ({
    expect,
    onTestFinished,
  }) => {
    const form = (label) =>
      `<label>Code <input type="password" id="c"></label><button onclick="say(c.value); document.body.append('Welcome')">${label}</button>`;
    const routes = { '/': form('Enter') };
    const { url, events } = await newSite(routes, onTestFinished);
    const { script, asked, config } = await newModel('anthropic', onTestFinished);
    const project = newProject(
      {
        '.argus/config.yaml': config(),
        '.argus/a.test.yaml': scenario({ url }, `Sign in with ${variable('CODE')}`, 'text_visible: Welcome'),
      },
      onTestFinished,
    );
    const run = async () => (await project.argus(['run'], { KEY, CODE: 'hunter22' })).stdout;
    script.push(
      ['navigate', { url: '/' }],
      ['type', { into: 'Code', text: variable('CODE') + variable('KEY') }],
      ['click', { target: 'Enter' }],
      DONE,
    );
    expect(await run()).toContain('Wrote .argus/a.cache.json');
    expect(events).toEqual([`hunter22${variable('KEY')}`]);
    expect(asked[0]).toMatch(/button \\"Enter\\".*"media_type":"image\/jpeg"/);
    expect(asked[1]).toContain('Refused, and nothing was done: navigate');
    expect(asked.join() + project.read('.argus/a.cache.json')).not.toContain('hunter22');

    project.write('.argus/config.yaml', 'not even: [read');
    expect(await run()).toMatch(/2 actions from the cache.*1 passed, 0 failed in [\d.]+ s$/s);

    project.write('.argus/config.yaml', config());
    routes['/'] = form('Continue');
    script.push(['click', { target: 'Continue' }], DONE);
    expect(await run()).toMatch(/Repaired. The cached action .*Enter.* no longer works.*1 passed/s);
    expect([events.length, asked.length, project.read('.argus/a.cache.json')]).toEqual([
      3,
      6,
      expect.stringContaining('Continue'),
    ]);
  });

  test("a model's word passes nothing, and what did not pass is not cached", async (context) => {
    const { expect } = context;
    const { script, run, write, home } = await greeting('ollama', context, 'text_visible: { text: Hello, within: 0 }');
    script.push(DONE, ['give_up', { reason: 'No idea' }], DONE);
    expect([(await run()).exitCode, (await run()).exitCode]).toEqual([1, 3]);
    write('.argus/a.test.yaml', scenario(GREETER, 'Check that all is well'));
    expect(await run()).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('only an assertion can decide a pass'),
    });
    expect(existsSync(join(home, '.argus/a.cache.json'))).toBe(false);
  });

  test.for([
    [{ steps: 2 }, [], 3, 'within 2 steps'],
    [{ tokens: 2100 }, [], 2, 'budget of 2,100 tokens'],
    [{ seconds: 8 }, 'hang', 1, 'within 8 s'],
  ])('the budget %j is kept', async ([budgets, answer, calls, cause], context) => {
    const { script, asked, run, write, config } = await greeting('ollama', context, 'exit_code: 0');
    write('.argus/config.yaml', config(budgets));
    script.push(...Array(9).fill(answer));
    const { exitCode, stdout } = await run();
    context.expect([exitCode, asked.length, stdout]).toEqual([3, calls, context.expect.stringContaining(cause)]);
  });

  test.for(['ollama', 'openai-compatible', 'anthropic'])(
    'with %s: an answer that was cut off is not asked for again',
    async (provider, context) => {
      const { script, asked, run } = await greeting(provider, context, 'exit_code: 0');
      script.push('cut');
      const { exitCode, stdout } = await run();
      context
        .expect([exitCode, asked.length, stdout])
        .toEqual([3, 1, context.expect.stringContaining('before it finished its answer')]);
    },
  );

  test('Ollama is given room for a long table', async ({ expect, onTestFinished }) => {
    const rows = Array.from(
      { length: 80 },
      (_, row) => `<tr><td>Order ${row}<td>Customer number ${row}<td><button>Open</button>`,
    );
    const { url } = await newSite({ '/': `<table>${rows.join('')}</table>` }, onTestFinished);
    const { script, asked, config } = await newModel('ollama', onTestFinished);
    const files = {
      '.argus/config.yaml': config(),
      '.argus/a.test.yaml': scenario({ url }, 'Look at it', 'text_visible: Order 3'),
    };
    script.push(DONE);
    expect((await newProject(files, onTestFinished).argus(['run'])).exitCode).toBe(0);
    expect(JSON.parse(asked[0]).messages[1]).toMatchObject({
      content: expect.stringContaining('Order 60'),
      images: [expect.any(String)],
    });
  });

  test.for([
    ['anthropic', 404, 'm', 0],
    ['anthropic', 200, 'other', 1],
    ['openai-compatible', 501, 'm', 0],
    ['openai-compatible', 403, 'm', 0],
    ['openai-compatible', 502, 'm', 1],
  ])(
    '%s, whose list of models answers %i, with the model %s: providers exits %i',
    async ([provider, listing, name, code], context) => {
      const { config } = await newModel(provider, context.onTestFinished, { listing });
      const { argus } = newProject({ '.argus/config.yaml': config({}, { name }) }, context.onTestFinished);
      context.expect((await argus(['providers'], { KEY })).exitCode).toBe(code);
    },
  );

  test('providers says what is wrong, and Ollama is the default', async ({ expect, onTestFinished }) => {
    const ollama = await newModel('ollama', onTestFinished, { capabilities: ['completion', 'tools'] });
    const anthropic = await newModel('anthropic', onTestFinished);
    const { argus, write } = newProject({}, onTestFinished);
    const check = async (env) =>
      argus(['providers'], env).then(({ exitCode, stdout, stderr }) => `${exitCode} ${stdout}${stderr}`);
    expect(await check({ OLLAMA_HOST: new URL(ollama.url).host })).toMatch(/^1 .*Run `ollama pull qwen3-vl:8b`/s);
    write('.argus/config.yaml', ollama.config());
    expect(await check()).toMatch(/^0 .*\| yes +\| no /s);
    write('.argus/config.yaml', anthropic.config());
    expect(await check({ KEY: 'wrong' })).toMatch(/^1 .*refused the key in KEY/s);
    write('.argus/config.yaml', 'model:\n  provder: anthropic');
    expect(await check()).toMatch(/^2 .*config.yaml:2: model.provder: .*Did you mean provider/);
  });
});
