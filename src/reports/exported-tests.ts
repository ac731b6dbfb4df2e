import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** An exported test's source. A ledger may be someone else's, so its path must name a plain file in `tests`. */
export function readTest(folder: string, path: string): string | undefined {
  try {
    const isOwn = /^tests\/[^/]+$/.test(path) && lstatSync(join(folder, 'tests')).isDirectory();
    return isOwn && lstatSync(join(folder, path)).isFile() ? readFileSync(join(folder, path), 'utf8') : undefined;
  } catch {
    return undefined;
  }
}
