// The flags of `argus setup`. The implementation loads lazily.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { ArgusError } from '../../system/errors.js';
import type { Profile } from '../../tools/profiles.js';
import { SETTINGS } from '../settings.js';
import type { ClientFlags } from './client-setup.js';
import { CLIENTS } from './clients.js';

interface Flags extends ClientFlags {
  client?: keyof typeof CLIENTS;
  init?: boolean;
  claude?: boolean;
  config?: string;
}

const CLIENT_FLAGS = ['client', 'toolProfile', 'workspace', 'write'];

function profile(text: string): Profile {
  const chosen = SETTINGS.profile.parse(text);
  if (chosen) return chosen;
  throw new InvalidArgumentError(`It must be ${SETTINGS.profile.expected}.`);
}

export function addSetupCommand(program: Command): void {
  program
    .command('setup')
    .alias('config')
    .description("print or write an MCP client's entry for Argus, or set up argus wrap")
    .addOption(new Option('--client <name>', "print this client's entry").choices(Object.keys(CLIENTS)))
    .option('--tool-profile <name>', 'which tools the entry offers (default: standard, for desktop and web)', profile)
    .option('--workspace <folder>', 'keep reports in argus-reports there, wherever the client starts the server')
    .option('--write', "put the entry into the client's configuration, after a backup")
    .addOption(new Option('--init', 'write argus.config.json').conflicts([...CLIENT_FLAGS, 'claude']))
    .addOption(
      new Option('--claude', 'print mcpServers entries that wrap the servers in argus.config.json').conflicts(
        CLIENT_FLAGS,
      ),
    )
    .addOption(
      new Option('--config <file>', 'with --init or --claude: in place of argus.config.json').conflicts('client'),
    )
    .action(async ({ client, init, claude, config, ...flags }: Flags) => {
      if (client) return (await import('./client-setup.js')).setUpClient(CLIENTS[client], flags);
      if (init) return (await import('./wrapping.js')).writeStarterConfig(config);
      if (claude) return (await import('./wrapping.js')).printWrappedServers(config);
      throw new ArgusError(
        'invalid_argument',
        'Specify what to set up.',
        `Give --client with one of ${Object.keys(CLIENTS).join(', ')}. For argus wrap, give --init or --claude.`,
      );
    });
}
