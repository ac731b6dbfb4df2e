// Made the files in v1/, but for those that people write. They stand for a release, so never record over them.
// In a checkout of that release: npm run build && npx vitest run --mode=record
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../scripts/lib/client.mjs';
import { ROOT } from '../../scripts/lib/run.mjs';
import * as offered from './interface.js';
import { newMachine, PIXEL, RECHECKED, REPLAY_KEY, V1 } from './released.js';
import { SESSIONS } from './sessions.js';
import { LAST_KEY, PASSWORD, PIN } from './site.js';

/** One line for each item, down to that depth. */
function inLines(value, depth = 2, indent = '') {
  const line = JSON.stringify(value);
  if (depth === 0 || line.length < 100 || typeof value !== 'object') return line;
  const items = Object.entries(value).map(
    ([key, item]) => `${indent}  ${Array.isArray(value) ? '' : `"${key}": `}${inLines(item, depth - 1, `${indent}  `)}`,
  );
  return `${line[0]}\n${items.join(',\n')}\n${indent}${line.at(-1)}`;
}

function keep({ values }, name, content) {
  let text = (typeof content === 'string' ? content : `${inLines(content)}\n`)
    .replace(/(?<="sha256":")\w+/g, '{{sha256}}')
    .replaceAll(`"host":"${hostname()}"`, '"host":"{{host}}"');
  for (const [key, value] of Object.entries(values)) text = text.replaceAll(value, `{{${key}}}`);
  mkdirSync(dirname(join(V1, name)), { recursive: true });
  writeFileSync(join(V1, name), text);
}

function dump(path) {
  const database = new Database(path);
  const rows = (sql) => database.prepare(sql).raw().all();
  const literal = (value) => (typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : (value ?? 'NULL'));
  const lines = [
    ...['journal_mode', 'application_id', 'user_version'].map((name) => `PRAGMA ${name} = ${rows(`PRAGMA ${name}`)}`),
    'BEGIN',
    ...rows('SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL').flat(),
    ...rows("SELECT name FROM sqlite_schema WHERE type = 'table'").flatMap(([table]) =>
      rows(`SELECT * FROM ${table}`).map((row) => `INSERT INTO ${table} VALUES (${row.map(literal).join(', ')})`),
    ),
    'COMMIT',
  ];
  database.close();
  return `${lines.join(';\n')};\n`;
}

test('the ledger, its reports and a capsule', async () => {
  const machine = await newMachine(onTestFinished);
  const ids = {};
  machine.write('picture.png', PIXEL);
  const record = async (isDesktop) => {
    for (const [name, session] of Object.entries(SESSIONS)) {
      if (name.startsWith('desktop') !== isDesktop) continue;
      const argus = await machine.server({ ARGUS_FILE_ROOTS: JSON.stringify([machine.home]) });
      ids[name] = (await session(argus, machine)).raw.structuredContent.run_id;
      await argus.close();
    }
  };
  await Promise.all([record(true), record(false)]);
  keep(machine, 'ledger.sql', dump(join(machine.output, '.argus/ledger.db')));
  const capsule = join(machine.output, '.argus/capsules', machine.values.site_folder, 'ada.json');
  keep(machine, 'capsule.json', readFileSync(capsule, 'utf8'));
  for (const [name, id] of Object.entries(ids)) {
    await machine.argus(['report', id]);
    keep(machine, `reports/${name}.json`, machine.newest('report'));
  }
});

test.concurrent.for(Object.keys(RECHECKED))('the regression of %s', async (name, { expect, onTestFinished }) => {
  const machine = await newMachine(onTestFinished);
  machine.loadLedger(name);
  await machine.regression(name);
  expect(machine.newest('regression').summary).toMatchObject({ fixed: 0, inconclusive: 0 });
  keep(machine, `regressions/${name}.json`, machine.newest('regression'));
});

test('the result of scenarios', async () => {
  const machine = await newMachine(onTestFinished);
  machine.copy('scenarios', 'scenarios');
  await machine.argus(['run', 'scenarios', '--update'], { SURNAME: 'Byron' });
  keep(machine, 'scenarios.json', machine.newest('scenarios'));
  keep(machine, 'scenario-events.json', machine.site.events);
});

test('a cache and the token log', async () => {
  const machine = await newMachine(onTestFinished);
  machine.copy('sentences', '.argus');
  machine.model.script.push(
    ['type', { into: 'User', text: 'ada' }],
    ['type', { into: 'Password', text: `\${PASSWORD}\n` }],
    ['done', {}],
    ['type', { into: 'Item', text: 'Lamp' }],
    ['press', { key: 'Control+Shift+U' }],
    ['select', { in: 'Size', value: 'Large' }],
    ['type', { into: 'PIN', text: `\${PIN}` }],
    ['click', { target: 'Order' }],
    ['done', {}],
  );
  expect(await machine.argus(['run', '--update'], { PASSWORD, PIN: PIN + LAST_KEY })).toMatchObject({ exitCode: 0 });
  for (const name of ['order.cache.json', 'tokens.jsonl'])
    keep(machine, `sentences/${name}`, readFileSync(join(machine.home, '.argus', name), 'utf8'));
});

test('the database of argus wrap', async () => {
  const machine = await newMachine(onTestFinished);
  machine.write('.argus/replay.key', REPLAY_KEY);
  const database = join(machine.home, 'calls.db');
  // The seal covers the command and its folder, so neither may need a placeholder.
  const { client, close } = await connect(['wrap', '--db', database, '--', 'sh', '-c', 'cd && exec node "$SERVER"'], {
    server: `${ROOT}dist/cli/argus.js`,
    env: machine.env,
    cwd: '/',
  });
  await client.callTool({ name: 'say', arguments: { words: 'Hello' } });
  await client.callTool({ name: 'say', arguments: { words: 'Again', password: PASSWORD } });
  await client.callTool({ name: 'fail', arguments: {} });
  await client.callTool({ name: 'missing', arguments: {} }).catch(() => {});
  await close();
  const stats = async () => JSON.parse((await machine.argus(['stats', '--json', '--db', database])).stdout);
  await expect.poll(stats).toMatchObject({ runs: [{ calls: 4, errors: 2 }] });
  keep(machine, 'wrap.sql', dump(database));
  keep(machine, 'stats.json', await stats());
});

test('the interface', async () => {
  const machine = await newMachine(onTestFinished);
  const [profiles, tools, commands, variables] = [{}, {}, {}, []];
  for (const profile of offered.PROFILES) {
    const own = await offered.toolsOf(machine, profile);
    profiles[profile] = Object.keys(own);
    Object.assign(tools, own);
  }
  const waiting = [...offered.PROGRAMS];
  for (const words of waiting) {
    commands[words] = await offered.usageOf(machine, words);
    waiting.push(...commands[words].commands.flatMap((name) => (name === 'help' ? [] : `${words} ${name}`)));
  }
  for (const name of new Set(readFileSync(`${ROOT}docs/settings.md`, 'utf8').match(/ARGUS_\w+/g)))
    if (await offered.refusesNonsense(machine, name)) variables.push(name);
  await machine.argus(['init']);
  const scenario = JSON.parse(readFileSync(join(machine.home, '.argus/scenario.schema.json'), 'utf8'));
  keep(machine, 'interface/tools.json', { profiles, tools });
  keep(machine, 'interface/commands.json', { commands, variables });
  keep(machine, 'interface/pipe.json', { methods: offered.pipeMethods(), error_codes: offered.errorCodes() });
  keep(machine, 'interface/scenario.schema.json', `${inLines(offered.withoutProse(scenario), 7)}\n`);
});
