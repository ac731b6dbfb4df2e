// Where each MCP client stores its server list, and in which format.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export interface Client {
  title: string;
  /** The user-level file. A project-level file gets committed, and these entries contain local paths. */
  file(): string;
  /** The file in a project's folder whose entries the client prefers. */
  projectFile?: string;
  /** Its user-level file also has entries for single folders, under this key, and the client prefers those. */
  projectSection?: string;
  syntax: 'json' | 'toml';
  /** The key that holds the servers. */
  section: string;
  /** Its entries say `type: "stdio"`. */
  isTyped?: boolean;
  /**
   * How the client forwards an environment variable to the server: listed in `env_vars`, or as a reference that it
   * expands. With neither, the current value is written, which may be stale after the next login.
   */
  forwards?: 'env_vars' | ((variable: string) => string);
}

const inHome = (path: string): string => join(homedir(), path);

const inAppData = (path: string): string =>
  process.platform === 'darwin'
    ? inHome(`Library/Application Support/${path}`)
    : resolve(
        (process.platform === 'win32' ? process.env.APPDATA : process.env.XDG_CONFIG_HOME) || inHome('.config'),
        path,
      );

const editorReference = (variable: string): string => `\${env:${variable}}`;

export const CLIENTS = {
  claude: {
    title: 'Claude Code',
    file: () => resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
    projectFile: '.mcp.json',
    projectSection: 'projects',
    syntax: 'json',
    section: 'mcpServers',
    isTyped: true,
    forwards: (variable) => `\${${variable}:-}`,
  },
  'claude-desktop': {
    title: 'Claude Desktop',
    file: () => inAppData('Claude/claude_desktop_config.json'),
    syntax: 'json',
    section: 'mcpServers',
  },
  codex: {
    title: 'Codex',
    file: () => resolve(process.env.CODEX_HOME || inHome('.codex'), 'config.toml'),
    projectFile: '.codex/config.toml',
    syntax: 'toml',
    section: 'mcp_servers',
    forwards: 'env_vars',
  },
  cursor: {
    title: 'Cursor',
    file: () => inHome('.cursor/mcp.json'),
    projectFile: '.cursor/mcp.json',
    syntax: 'json',
    section: 'mcpServers',
    isTyped: true,
    forwards: editorReference,
  },
  vscode: {
    title: 'VS Code',
    file: () => inAppData('Code/User/mcp.json'),
    projectFile: '.vscode/mcp.json',
    syntax: 'json',
    section: 'servers',
    isTyped: true,
    forwards: editorReference,
  },
  antigravity: {
    title: 'Antigravity',
    file() {
      const current = inHome('.gemini/config/mcp_config.json');
      // The path used by its early releases.
      const existing = inHome('.gemini/antigravity/mcp_config.json');
      return !existsSync(current) && existsSync(existing) ? existing : current;
    },
    syntax: 'json',
    section: 'mcpServers',
  },
} satisfies Record<string, Client>;
