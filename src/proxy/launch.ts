import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseJson } from '../system/lines.js';
import { inArgusHome } from '../system/paths.js';

// A database is untrusted. A command in it is only run again if it is signed with this user's key.

export interface Launch {
  argv: string[];
  cwd: string;
  /** Added to the environment. It is never stored. */
  env?: Record<string, string>;
  /** The values of the secret variables that were expanded into it. */
  secrets?: string[];
}

function key(): Buffer {
  const path = inArgusHome('replay.key');
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, randomBytes(32), { mode: 0o600 });
    try {
      linkSync(draft, path);
    } catch {
      // Another wrapper created the key first. Use that one.
    }
    rmSync(draft);
  }
  return readFileSync(path);
}

function signatureOf(argv: unknown, cwd: unknown): string | undefined {
  try {
    return createHmac('sha256', key())
      .update(JSON.stringify([argv, cwd]))
      .digest('hex');
  } catch {
    // Calls are still recorded if the home folder is not writable.
    return undefined;
  }
}

export const signLaunch = ({ argv, cwd }: Launch): string =>
  JSON.stringify({ argv, cwd, seal: signatureOf(argv, cwd) });

/** Undefined unless this user recorded it on this machine. */
export function verifyLaunch(stored: string | null | undefined): Launch | undefined {
  const { argv, cwd, seal } = Object(parseJson(stored ?? ''));
  return seal && seal === signatureOf(argv, cwd) ? { argv, cwd } : undefined;
}
