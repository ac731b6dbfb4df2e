// The skills' fenced calls are checked with the manual's, in manual.test.ts.
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { SERVER } from '../../scripts/lib/client.mjs';
import { SETTINGS } from '../../src/cli/settings.js';
import { VERDICTS } from '../../src/ledger/receipts.js';
import { ERROR_CODES } from '../../src/system/errors.js';
import { toolsOf } from '../../src/tools/catalog.js';
import { PROFILES } from '../../src/tools/profiles.js';
import { newProject } from '../support/project.js';
import { read, SKILLS, tokensIn } from './pages.js';

const manifest = JSON.parse(read('package.json'));
const readJson = (...path) => JSON.parse(read(join(...path)));

/** An argument counts only if it belongs to a tool that the same paragraph, item or row names. */
function unknownNames(markdown) {
  const passages = [
    ...tokensIn(markdown, 'paragraph', 'list_item').map(({ text }) => text),
    ...tokensIn(markdown, 'table').flatMap(({ raw }) => raw.split('\n')),
  ];
  return passages.flatMap((passage) => {
    const names = tokensIn(passage, 'codespan').map(({ text }) => text);
    const tools = toolsOf('full').filter(({ name }) => names.includes(name));
    const known = [
      ...tools.flatMap(({ name, input }) => [name, ...Object.keys(input.shape)]),
      ...ERROR_CODES,
      ...VERDICTS,
    ];
    return names.filter((name) => !known.includes(name));
  });
}

test.each(SKILLS)('%s says when to use it, and names only tools and arguments that exist', (path) => {
  const [, header, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(read(path));
  expect(parseYaml(header)).toEqual({ name: basename(dirname(path)), description: expect.stringContaining('Use ') });
  expect(unknownNames(body)).toEqual([]);
});

test("a made-up tool, and another tool's argument, are noticed", () => {
  expect(unknownNames('Call `look`.\n\n- `observe` with `query`\n- `navigate` with `query`')).toEqual([
    'look',
    'query',
  ]);
});

test("each bundle's marketplace leads to a plugin with the skills and this installation's server", async () => {
  const { home } = newProject();
  await execa(process.execPath, ['scripts/plugins.mjs', home], { env: { HOME: home }, extendEnv: false });
  for (const [client, marketplace, folder] of [
    ['claude-code', '.claude-plugin', '.claude-plugin'],
    ['codex', '.agents/plugins', '.codex-plugin'],
  ]) {
    const [{ name, source }] = readJson(home, client, marketplace, 'marketplace.json').plugins;
    const plugin = join(home, client, source.path ?? source);
    expect(readJson(plugin, folder, 'plugin.json')).toMatchObject({ name, version: manifest.version });
    expect(readJson(plugin, '.mcp.json').mcpServers.argus).toMatchObject({
      command: process.execPath,
      args: [SERVER, '--tool-profile', 'standard'],
    });
    for (const path of SKILLS) expect(read(join(plugin, path.replace('plugins/', '')))).toBe(read(path));
  }
});

test('server.json agrees with package.json and the settings', () => {
  const { name, version, description, packages } = readJson('server.json');
  expect({ name, version }).toEqual({ name: manifest.mcpName, version: manifest.version });
  expect(packages).toMatchObject([{ identifier: manifest.name, version }]);
  // A client runs the command that has the package's name.
  expect(manifest.bin[manifest.name]).toBe(manifest.bin['argus-mcp']);
  // The registry's limit.
  expect(description.length).toBeLessThanOrEqual(100);
  expect(packages[0].environmentVariables).toMatchObject([
    { name: SETTINGS.profile.variable, choices: PROFILES },
    { name: SETTINGS.outputDir.variable },
  ]);
});
