import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Desktop } from '../drivers/desktop/display/desktop.js';
import type { Settings } from './settings.js';

/** Runs this machine's own helper on this process's streams. Returns its exit code. */
export async function runHelper(settings: Settings): Promise<number> {
  const desktop = new Desktop({ ...settings, helperCommand: undefined });
  try {
    await desktop.prepare();
    const {
      argv: [file, ...args],
      env,
    } = await desktop.helperCommand();
    const helper = spawn(file, process.platform === 'linux' ? [...args, '--remote'] : args, { env, stdio: 'inherit' });
    // The helper has to hear it, and let go of what it holds.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => helper.kill(signal));
    return (await once(helper, 'exit'))[0] ?? 1;
  } finally {
    await desktop.close();
  }
}
