// Compiles native/ on Linux. With --optional (npm's install step) a failure only warns: the rest of
// Argus still installs, and `argus-mcp --doctor` gives the fix.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function isCurrent() {
  const outputs = ['argus_x11.node', 'argus_sandbox'].map((name) => join(root, 'build/Release', name));
  const builtAt = Math.min(...outputs.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -1));
  const sources = ['binding.gyp', ...readdirSync(join(root, 'native')).map((name) => `native/${name}`)];
  return sources.every((name) => statSync(join(root, name)).mtimeMs <= builtAt);
}

if (process.platform === 'linux' && !isCurrent()) {
  const gyp = createRequire(import.meta.url).resolve('node-gyp/bin/node-gyp.js');
  // Most Node builds ship their headers, which spares node-gyp a download.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include/node/node_api.h')) ? [`--nodedir=${prefix}`] : [];
  const run = spawnSync(process.execPath, [gyp, 'rebuild', '--jobs=max', '--loglevel=error', ...headers], {
    cwd: root,
    encoding: 'utf8',
  });
  if (run.status !== 0) {
    console.error(
      `${run.stderr}\nThe X11 addon did not build. \`argus-mcp --tool-profile screen --doctor\` names what it needs. In a checkout, run \`npm run setup\`.`,
    );
    process.exitCode = process.argv.includes('--optional') ? 0 : 1;
  }
}
