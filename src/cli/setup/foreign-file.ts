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
  const target = behindLinks(path);
  const earlier = statSync(target, { throwIfNoEntry: false });
  // Renaming would get past a file's being read-only.
  if (earlier) accessSync(target, constants.W_OK);
  else mkdirSync(dirname(target), { recursive: true });
  const backup = earlier && backUp(path);
  replaceFile(target, content, OWNER_ONLY);
  if (earlier) chmodSync(target, earlier.mode);
  return backup;
}

/** A link may name a file that is yet to be made. `stat` refuses a loop of them. */
function behindLinks(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  return behindLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** Beside the link and not its target, which often lies in a repository. */
function backUp(path: string): string {
  for (let number = 1; ; number++) {
    const backup = `${path}.argus-backup-${number}`;
    if (existsSync(backup)) continue;
    copyFileSync(path, backup, constants.COPYFILE_EXCL);
    return backup;
  }
}
