// Changing a file that belongs to another program.

import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { replaceFile } from '../../system/files.js';

// Such files hold other servers' keys.
const OWNER_ONLY = 0o600;

/** Keeps the file's mode, and a link to it. Returns the backup's path, if there was a file. */
export function rewrite(path: string, content: string): string | undefined {
  const target = resolveLinks(path);
  const existing = statSync(target, { throwIfNoEntry: false });
  // Check first, because a rename would bypass a read-only mode.
  if (existing) accessSync(target, constants.W_OK);
  else mkdirSync(dirname(target), { recursive: true });
  const backup = existing && backUp(path);
  replaceFile(target, content, OWNER_ONLY);
  if (existing) chmodSync(target, existing.mode);
  return backup;
}

/** Resolves symlinks, even to a file that does not exist yet. `stat` throws on a loop. */
function resolveLinks(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  return resolveLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** The backup goes next to the link, because its target is often in a repository. */
function backUp(path: string): string {
  for (let number = 1; ; number++) {
    const backup = `${path}.argus-backup-${number}`;
    if (existsSync(backup)) continue;
    copyFileSync(path, backup, constants.COPYFILE_EXCL);
    return backup;
  }
}
