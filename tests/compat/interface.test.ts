// More may be offered than in the release, but nothing less.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  errorCodes,
  narrowings,
  PROFILES,
  pipeMethods,
  refusesNonsense,
  toolsOf,
  usageOf,
  withoutProse,
} from './interface.js';
import { newMachine } from './released.js';

const missing = (released, now) => released.filter((item) => !now.includes(item));

const READS = { readOnlyHint: true, idempotentHint: true };
const DESTROYS = { readOnlyHint: false, idempotentHint: false, destructiveHint: true };
const CORRECTED_HINTS = Object.fromEntries([
  ...['screenshot', 'screenshot_diff', 'screen_observe', 'screen_screenshot_region'].map((name) => [name, READS]),
  ...['screen_launch', 'emulate_device', 'check_links', 'capsule_save', 'right_click'].map((name) => [name, DESTROYS]),
]);

test.for(PROFILES)('the profile %s has its tools, with their arguments and hints', async (profile) => {
  const machine = await newMachine(onTestFinished);
  const { profiles, tools } = machine.json('interface/tools.json');
  const now = await toolsOf(machine, profile);
  const names = profiles[profile];
  for (const name of names)
    expect(now[name].annotations, name).toMatchObject({ ...tools[name].annotations, ...CORRECTED_HINTS[name] });
  // The keys inside these are listed for models, and the server takes the same values as before.
  now.record_bug.inputSchema.properties.verify.properties = {};
  now.test_action.inputSchema.properties.expect.properties = {};
  expect(names.flatMap((name) => narrowings(tools[name].inputSchema, now[name]?.inputSchema, name))).toEqual([]);
});

test('each command has its subcommands, arguments and flags', async () => {
  const machine = await newMachine(onTestFinished);
  for (const [words, released] of Object.entries(machine.json('interface/commands.json').commands)) {
    const now = await usageOf(machine, words);
    expect([...missing(released.commands, now.commands), ...missing(released.flags, now.flags)], words).toEqual([]);
    const added = now.arguments.splice(released.arguments.length);
    expect([...now.arguments, ...added.filter((value) => value.startsWith('<'))], words).toEqual(released.arguments);
  }
});

// Variables that take any text are among the flags above.
test('each variable is read, and each choice of a setting is taken', async () => {
  const machine = await newMachine(onTestFinished);
  for (const variable of machine.json('interface/commands.json').variables)
    expect(await refusesNonsense(machine, variable), variable).toBe(true);
  for (const flags of [
    '--tool-profile agent --desktop host --response-mode compatible --screen-input auto',
    '--tool-profile core --desktop private --response-mode compact --screen-input cliclick',
    '--desktop vm --response-mode delta',
    '--response-mode text',
  ])
    expect(await machine.command('argus-mcp', ['--list-tools', ...flags.split(' ')])).toMatchObject({ exitCode: 0 });
});

test("the scenarios' schema takes all that it took", async () => {
  const machine = await newMachine(onTestFinished);
  await machine.argus(['init']);
  const now = withoutProse(JSON.parse(readFileSync(join(machine.home, '.argus/scenario.schema.json'), 'utf8')));
  expect(narrowings(machine.json('interface/scenario.schema.json'), now, 'scenario')).toEqual([]);
});

test('the pipe has its methods and error codes', async () => {
  const { methods, error_codes } = (await newMachine(onTestFinished)).json('interface/pipe.json');
  const now = pipeMethods();
  const narrowed = Object.keys(methods).flatMap((name) =>
    ['params', 'result'].flatMap((part) => narrowings(methods[name][part], now[name]?.[part], `${name}.${part}`)),
  );
  expect([...narrowed, ...missing(error_codes, errorCodes())]).toEqual([]);
});

test('the comparison of schemas tells less from more', () => {
  const count = { type: 'integer', maximum: 3, default: 1 };
  const mode = { type: 'string', enum: ['a', 'b'] };
  const schema = (properties, more = {}) => ({ type: 'object', properties: { count, mode, ...properties }, ...more });
  const since = (...change) => narrowings(schema(), schema(...change), 'tool');
  expect(since({ count: { ...count, type: 'number', maximum: 9 }, mode: { anyOf: [count, mode] }, more: {} })).toEqual(
    [],
  );
  expect([
    ...since({ mode: undefined }),
    ...since({ mode: { ...mode, enum: ['a'] } }),
    ...since({ mode: { ...mode, maxLength: 1 } }),
    ...since({ count: { ...count, type: 'string', maximum: 2, default: 2 } }),
    ...since({}, { required: ['mode'], additionalProperties: false }),
  ]).toEqual([
    'tool.mode is gone',
    'tool.mode: enum',
    'tool.mode: maxLength',
    'tool.count: type',
    'tool.count: maximum',
    'tool.count: default',
    'tool: required',
    'tool.additionalProperties is refused',
  ]);
});
