// The first release, built beside this checkout, for the targets that are set against it.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, TOOLS } from '../lib/run.mjs';

export const RELEASE = '3e83045';

/** Returns the path of its server. */
export function releasedServer() {
  const folder = join(TOOLS, 'released');
  const server = join(folder, 'dist/cli/argus-mcp.js');
  if (existsSync(server)) return server;
  console.log(`Building ${RELEASE} in ${folder}.`);
  mkdirSync(folder, { recursive: true });
  const input = execSync(`git archive ${RELEASE}`, { cwd: ROOT, maxBuffer: Number.POSITIVE_INFINITY });
  execSync('tar -x', { cwd: folder, input });
  execSync('npm ci --include=dev --ignore-scripts --loglevel=error && node scripts/build.mjs', {
    cwd: folder,
    stdio: 'inherit',
  });
  return server;
}
