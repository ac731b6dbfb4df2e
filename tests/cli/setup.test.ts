// biome-ignore-all lint/suspicious/noTemplateCurlyInString: clients and argus.config.json spell variables so.
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { tryHandshake } from '../../src/mcp/client.js';
import { newProject } from '../support/project.js';

const CURSOR = '.cursor/mcp.json';
const CODEX = '.codex/config.toml';
const VARIABLES = ['DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS', 'WAYLAND_DISPLAY'];
const LAUNCH = { command: process.execPath, args: [SERVER, '--tool-profile', 'standard'] };
const write = (client, ...flags) => ['setup', '--client', client, '--write', ...flags];
const handshake = ({ command, args }, home, env = {}) =>
  tryHandshake({ argv: [command, ...args], cwd: '/', env: { HOME: home, PATH: '', ...env } });

describe('--client', () => {
  test.each([
    ['claude', '.claude.json', 'mcpServers', { type: 'stdio', env: { DISPLAY: '${DISPLAY:-}' } }],
    ['claude-desktop', '.config/Claude/claude_desktop_config.json', 'mcpServers', { env: { DISPLAY: ':77' } }],
    ['codex', CODEX, 'mcp_servers', { env_vars: VARIABLES }],
    ['cursor', CURSOR, 'mcpServers', { type: 'stdio', env: { DISPLAY: '${env:DISPLAY}' } }],
    ['vscode', '.config/Code/User/mcp.json', 'servers', { type: 'stdio', env: { DISPLAY: '${env:DISPLAY}' } }],
    ['antigravity', '.gemini/config/mcp_config.json', 'mcpServers', { env: { DISPLAY: ':77' } }],
  ])('%s: prints the entry and its place, and writes nothing', async (client, file, section, own) => {
    const { argus, home } = newProject();
    const { stdout, stderr, exitCode } = await argus(['setup', '--client', client], { DISPLAY: ':77' });
    expect((client === 'codex' ? parseToml : JSON.parse)(stdout)).toEqual({
      [section]: { argus: { ...LAUNCH, ...own } },
    });
    expect(stderr).toContain(join(home, file));
    expect([exitCode, readdirSync(home)]).toEqual([0, []]);
  });

  test('an entry that outranks the one written is named, with the command that removes it', async () => {
    const python = { mcpServers: { argus: { command: 'uvx', args: ['argus-testing'] } } };
    const {
      argus,
      home,
      write: put,
    } = newProject({ '.claude.json': JSON.stringify({ projects: { '/other': python } }) });
    const warnings = async (client) => {
      const { exitCode, stderr } = await argus(write(client));
      return [exitCode, ...(stderr.match(/^Warning.*/gm) ?? [])];
    };
    expect(await warnings('claude')).toEqual([
      0,
      expect.stringContaining('cd /other && claude mcp remove argus --scope local'),
    ]);
    put('.claude.json', JSON.stringify({ projects: { [home]: python } }));
    expect(await warnings('claude')).toEqual([1, expect.stringContaining(`for ${home}`)]);
    put('.claude.json', '{}');
    put('.mcp.json', JSON.stringify(python));
    expect(await warnings('claude')).toEqual([1, expect.stringContaining(`${home}/.mcp.json`)]);
    put('.mcp.json', JSON.stringify({ mcpServers: { argus: LAUNCH } }));
    expect([await warnings('claude'), await warnings('cursor')]).toEqual([[0], [0]]);
  });

  test('a new file is private, and its entry starts the server from any folder without a PATH', async () => {
    const { argus, home, read, output } = newProject();
    await argus(['config', '--client', 'cursor', '--write', '--workspace', '.', '--tool-profile', 'screen']);
    const entry = JSON.parse(read(CURSOR)).mcpServers.argus;
    expect(entry.args).toEqual([SERVER, '--tool-profile', 'screen', '--output-dir', output]);
    expect(statSync(join(home, CURSOR)).mode & 0o777).toBe(0o600);
    expect(await handshake(entry, home)).toContain('22 tools');
  });

  test("JSON keeps comments, other servers and the user's own additions, and each change has its own backup", async () => {
    const before = `\ufeff// mine
{
\t"mcpServers": {
\t\t"other": { "command": "x" }, // stays
\t\t"argus": {
\t\t\t"command": "uvx",
\t\t\t"args": ["--from", "argus-testing", "argus-mcp", "--tool-profile=web", "--unsafe"],
\t\t\t"env": {
\t\t\t\t"DISPLAY": ":5" // the second screen
\t\t\t},
\t\t\t"timeout": 9,
\t\t}
\t}
}
`.replaceAll('\n', '\r\n');
    const { argus, read, home } = newProject({ [CURSOR]: before });
    const env = { DISPLAY: ':77', XAUTHORITY: '/x' };
    await argus(write('cursor'), env);
    const first = read(CURSOR);
    expect(parseJsonc(first.slice(1)).mcpServers.argus).toEqual({
      type: 'stdio',
      command: process.execPath,
      args: [SERVER, '--tool-profile=web', '--unsafe'],
      env: { DISPLAY: ':5', XAUTHORITY: '${env:XAUTHORITY}' },
      timeout: 9,
    });
    for (const kept of ['\ufeff// mine', '\t\t"other": { "command": "x" }, // stays', '":5" // the second screen'])
      expect(first).toContain(kept);
    expect(first).not.toMatch(/[^\r]\n/);
    expect((await argus(write('cursor'), env)).stderr).toContain('up to date');
    await argus(write('cursor', '--tool-profile', 'screen'), env);
    expect(parseJsonc(read(CURSOR).slice(1)).mcpServers.argus.args).toEqual([
      SERVER,
      '--tool-profile',
      'screen',
      '--unsafe',
    ]);
    expect([1, 2].map((number) => read(`${CURSOR}.argus-backup-${number}`))).toEqual([before, first]);
    expect(readdirSync(join(home, '.cursor'))).toHaveLength(3);
  });

  test.each([
    ['no entry', '[mcp_servers.other]\ncommand = "x" # stays', {}],
    [
      'a table',
      '[mcp_servers."argus"]\ncommand = "old" # stays\nenv_vars = [{ name = "DISPLAY" }]\n[mcp_servers.argus.env]\nA = "1"\n',
      { env: { A: '1' }, env_vars: [{ name: 'DISPLAY' }, ...VARIABLES.slice(1)] },
    ],
    ['an empty table', '[mcp_servers.argus] # stays\n[other]\n', {}],
    ['only a subtable', '[mcp_servers.argus.env]\nA = "1" # stays\n', { env: { A: '1' } }],
    ['an inline table', '[mcp_servers]\nargus = { command = "old", env = { A = "1" } } # stays\n', { env: { A: '1' } }],
    ['dotted keys', 'mcp_servers.argus.enabled = true # stays\n', { enabled: true }],
  ])('TOML with %s keeps the rest', async (_, servers, own) => {
    const before = `# mine\nnote = """\n[mcp_servers.argus]\n"""\n${servers}`;
    const { argus, read } = newProject({ [CODEX]: before });
    expect(await argus(write('codex'))).toMatchObject({ exitCode: 0 });
    const { mcp_servers, ...rest } = parseToml(before);
    expect(parseToml(read(CODEX))).toEqual({
      ...rest,
      mcp_servers: { ...mcp_servers, argus: { ...LAUNCH, env_vars: VARIABLES, ...own } },
    });
    expect(read(CODEX)).toMatch(/^# mine\n.* # stays\n/s);
  });

  test('a link is followed, even to a file that is yet to be made, and the mode stays', async () => {
    const { argus, home, read } = newProject({ 'dotfiles/claude.json': '// nothing yet' });
    chmodSync(join(home, 'dotfiles/claude.json'), 0o664);
    symlinkSync('dotfiles/claude.json', join(home, '.claude.json'));
    mkdirSync(join(home, 'codex'));
    symlinkSync('../dotfiles/codex.toml', join(home, 'codex/config.toml'));
    await Promise.all([argus(write('claude')), argus(write('codex'), { CODEX_HOME: join(home, 'codex') })]);
    for (const link of ['.claude.json', 'codex/config.toml'])
      expect(lstatSync(join(home, link)).isSymbolicLink()).toBe(true);
    expect(statSync(join(home, 'dotfiles/claude.json')).mode & 0o777).toBe(0o664);
    expect(parseJsonc(read('dotfiles/claude.json')).mcpServers.argus).toMatchObject(LAUNCH);
    expect(parseToml(read('dotfiles/codex.toml')).mcp_servers.argus).toMatchObject(LAUNCH);
    expect(readdirSync(join(home, 'dotfiles'))).toHaveLength(2);
  });

  test.each([
    ['mcp.json:2: it is not JSON', CURSOR, '{\n"key": hunter2}'],
    ['mcpServers: Invalid input', CURSOR, '{"mcpServers": []}'],
    ['url: belongs to a remote server', CURSOR, '{"mcpServers": {"argus": {"url": "hunter2"}}}'],
    ['twice', CURSOR, '{"mcpServers": {}, "mcpServers": {}}'],
    ['not UTF-8', CURSOR, Buffer.from('{"é": 1}', 'latin1')],
    ['config.toml:2: it is not TOML', CODEX, '\nkey = hunter2'],
    ['inline table', CODEX, 'mcp_servers = { other = { command = "x" } }'],
  ])('a file is left alone: %s', async (output, file, content) => {
    const { argus, home } = newProject({ [file]: content });
    const { exitCode, stderr } = await argus(write(file === CODEX ? 'codex' : 'cursor'));
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(output)]);
    expect(stderr).not.toContain('hunter2');
    expect(readFileSync(join(home, file))).toEqual(Buffer.from(content));
    expect(readdirSync(dirname(join(home, file)))).toHaveLength(1);
  });
});

test.each([
  [[], 'Give --client with one of claude,'],
  [['--client', 'emacs'], 'claude-desktop'],
  [['--client', 'codex', '--tool-profile', 'all'], 'one of web'],
  [['--client', 'codex', '--workspace', 'nowhere'], 'which is not a folder'],
  [['--claude', '--write'], 'cannot be used with'],
  [['--claude'], 'argus setup --init'],
])('bad usage exits 2 and says what to do: %j', async (flags, output) => {
  expect(await newProject().argus(['setup', ...flags])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(output),
  });
});

test('--init writes a configuration once', async () => {
  const { argus, home, read, write } = newProject();
  await argus(['setup', '--init']);
  expect(existsSync(join(home, 'argus.config.json'))).toBe(true);
  expect((await argus(['setup', '--claude'])).stderr).toContain('has no servers');
  write('argus.config.json', 'mine');
  expect(await argus(['setup', '--init'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect(read('argus.config.json')).toBe('mine');
});

test('--claude prints entries that work, and names variables without their values', async () => {
  const servers = { inner: { command: process.execPath, args: [SERVER], env: { KEY: '${API_TOKEN}' } } };
  const { argus, home } = newProject({
    'argus.config.json': JSON.stringify({ database: '${DATA}/calls.db', servers }),
  });
  const env = { API_TOKEN: 'hunter2', DATA: home };
  const { stdout, stderr } = await argus(['setup', '--claude'], env);
  const { inner } = JSON.parse(stdout).mcpServers;
  expect(inner.args.slice(1)).toEqual(['wrap', '--config', join(home, 'argus.config.json'), '--name', 'inner']);
  expect(stderr).toContain('inner needs API_TOKEN, DATA');
  expect(stdout + stderr).not.toContain('hunter2');
  expect(await handshake(inner, home, env)).toContain('30 tools');
});
