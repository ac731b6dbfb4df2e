import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Desktop } from '../drivers/desktop/display/desktop.js';
import type { Settings } from './settings.js';

/** Runs the local helper on this process's stdio. Returns its exit code. */
export async function runHelper(settings: Settings): Promise<number> {
  const desktop = new Desktop({ ...settings, helperCommand: undefined });
  try {
    await desktop.prepare();
    const { argv, env } = await desktop.helperCommand();
    const [file, ...args] = argv;
    const helper = spawn(file, process.platform === 'linux' ? [...args, '--remote'] : args, { env, stdio: 'inherit' });
    // Forward signals, so that the helper releases held keys and buttons.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => helper.kill(signal));
    return (await once(helper, 'exit'))[0] ?? 1;
  } finally {
    await desktop.close();
  }
}
