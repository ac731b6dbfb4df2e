import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseJson } from '../system/lines.js';
import { inArgusHome } from '../system/paths.js';

// A database may come from anyone. A command in it is started again only if this user's key has sealed it.

export interface Launch {
  argv: string[];
  cwd: string;
  /** Added to the environment. It is never stored. */
  env?: Record<string, string>;
  /** What secret variables have put into it. */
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
      // Another wrapper was first, and its key holds.
    }
    rmSync(draft);
  }
  return readFileSync(path);
}

function sealOf(argv: unknown, cwd: unknown): string | undefined {
  try {
    return createHmac('sha256', key())
      .update(JSON.stringify([argv, cwd]))
      .digest('hex');
  } catch {
    // Without a home folder that can be written, calls are still recorded.
    return undefined;
  }
}

export const sealed = ({ argv, cwd }: Launch): string => JSON.stringify({ argv, cwd, seal: sealOf(argv, cwd) });

/** Undefined unless this user recorded it on this machine. */
export function unsealed(stored: string | null | undefined): Launch | undefined {
  const { argv, cwd, seal } = Object(parseJson(stored ?? ''));
  return seal && seal === sealOf(argv, cwd) ? { argv, cwd } : undefined;
}
