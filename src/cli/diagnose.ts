import { attempt } from '../drivers/desktop/protocol/attempt.js';
import type { HealthCheck } from '../drivers/desktop/protocol/methods.js';
import { CallLog } from '../ledger/call-log.js';
import { tryHandshake } from '../mcp/client.js';
import { listenOnLoopback, newApp } from '../monitor/loopback.js';
import type { Launch } from '../proxy/launch.js';
import { ArgusError } from '../system/errors.js';
import { print } from '../system/print.js';
import { plural } from '../tree/text.js';
import { formatCheck } from './checks.js';
import { configuredLaunch, type ProxyConfig, readProxyConfig } from './config.js';

/** Returns the exit code: 1 if wrapping would not work. */
export async function diagnose(flags: { db?: string; config?: string }): Promise<number> {
  let config: ProxyConfig | undefined;
  const read = await attempt('configuration', () => {
    config = readProxyConfig(flags);
    return config.file ?? 'none, so the defaults apply';
  });
  const checks = [read, ...(config ? await checksOf(config) : [])];
  print(checks.map(formatCheck).join('\n'));
  return checks.every(({ ok, required }) => ok || !required) ? 0 : 1;
}

async function checksOf(config: ProxyConfig): Promise<HealthCheck[]> {
  const port = await attempt('dashboard', async () => {
    (await listenOnLoopback(newApp('dashboard'), config.port)).close();
    return `the port ${config.port} is free`;
  });
  const checks = [await attempt('database', () => tryDatabase(config.database)), { ...port, required: false }];
  if (!config.redaction.enabled)
    checks.push({ name: 'redaction', ok: false, required: false, detail: 'It is off, so secrets are stored as is.' });
  for (const name of Object.keys(config.servers))
    checks.push(await attempt(`server ${name}`, () => tryHandshake(configuredLaunch(config, name) as Launch)));
  return checks;
}

async function tryDatabase(path: string): Promise<string> {
  const log = await CallLog.open(path);
  try {
    log.store({ runs: [], calls: [] });
    const integrity = log.database.one<{ quick_check: string }>('PRAGMA quick_check')?.quick_check;
    if (integrity !== 'ok')
      throw new ArgusError('storage_failed', `${path} is damaged: ${integrity}`, 'Move it aside.');
    const calls = log.history.samples().reduce((sum, { ms }) => sum + ms.length, 0);
    return `${path} is intact and writable, and holds ${plural(calls, 'call')}`;
  } finally {
    log.database.close();
  }
}
