import { once } from 'node:events';
import { statSync, watch as watchPath } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openOutputFolder } from '../ledger/output-folder.js';
import { ArgusError, toArgusError } from '../system/errors.js';
import { print } from '../system/print.js';
import type { AppSettings } from './app.js';
import { DEFAULT_FOLDER, findScenarios, runSuite, type SuiteOptions } from './suite.js';

// An editor saves in several steps.
const SETTLE_MS = 200;
const NOT_SOURCE = /(?:^|\/)(?:\.git|node_modules|__pycache__)(?:\/|$)|\.baselines(?:\/|$)|\.cache\.json/;

const isFolder = (path: string): boolean => !!statSync(path, { throwIfNoEntry: false })?.isDirectory();

/** Runs all, then each scenario that changes, and all again for a change under `also`. Ends with the signal. */
export async function watch(
  given: string[],
  settings: AppSettings,
  options: SuiteOptions & { also: string[] },
  signal: AbortSignal,
): Promise<void> {
  const output = openOutputFolder(settings.outputDir);
  const changes = new EventTarget();
  const changed = new Set(findScenarios(given).map((file) => resolve(file)));
  let isAllStale = false;
  // A file is watched through its folder, as editors replace it when they save.
  const follow = (path: string, isSource: boolean): void => {
    const folder = isFolder(path) ? path : dirname(path);
    if (!statSync(path, { throwIfNoEntry: false }))
      throw new ArgusError('invalid_argument', `There is no ${path} to watch.`, 'Check the path.');
    watchPath(folder, { recursive: isSource && folder === path, signal }, (_, name) => {
      const file = resolve(join(folder, name ?? ''));
      if (
        `${file}${sep}`.startsWith(output + sep) ||
        NOT_SOURCE.test(name ?? '') ||
        (folder !== path && file !== resolve(path))
      )
        return;
      changed.add(file);
      isAllStale ||= isSource;
      changes.dispatchEvent(new Event('change'));
    }).on('error', (error) => print(`${path} is no longer watched: ${error.message}`));
  };
  for (const path of given.length > 0 ? given : [DEFAULT_FOLDER]) follow(path, false);
  for (const path of options.also) follow(path, true);

  while (!signal.aborted) {
    try {
      const stale = findScenarios(given).filter((file) => isAllStale || changed.has(resolve(file)));
      isAllStale = false;
      changed.clear();
      if (stale.length > 0)
        await runSuite(stale, settings, options, signal).then(() => print('Waiting for changes. Ctrl-C ends.'));
    } catch (error) {
      changed.clear();
      print(toArgusError(error).message);
    }
    if (changed.size === 0) await once(changes, 'change', { signal }).catch(() => {});
    await sleep(SETTLE_MS);
  }
}
