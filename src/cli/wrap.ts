import { wrap } from '../proxy/wrap.js';
import { ArgusError } from '../system/errors.js';
import { CONFIG_NAME, configuredLaunch, readProxyConfig } from './config.js';

interface Flags {
  name?: string;
  db?: string;
  api?: string;
  idleTimeout?: number;
  redact?: boolean | string[];
  config?: string;
}

export async function wrapServer(argv: string[], flags: Flags): Promise<void> {
  const config = readProxyConfig(flags);
  const { name, api, redact } = flags;
  const launch = argv.length > 0 ? { argv, cwd: process.cwd() } : configuredLaunch(config, name ?? '');
  if (!launch)
    throw new ArgusError(
      'invalid_argument',
      `There is no command to wrap${name ? `, and no server ${JSON.stringify(name)} in ${config.file ?? CONFIG_NAME}` : ''}.`,
      'Give it after two dashes: argus wrap -- node server.js',
    );
  const keys = Array.isArray(redact) ? redact : [];
  const redaction = {
    enabled: keys.length > 0 || (redact !== false && config.redaction.enabled),
    keys: [...config.redaction.keys, ...keys],
  };
  const idleS = flags.idleTimeout ?? config.idleTimeout;
  await wrap({ name, launch, api, redaction, database: config.database, idleS });
}
