// Writes the parts of the manual that come from declarations in the source.
import { rmSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { ROOT, run } from './lib/run.mjs';

// Node 20 reads no TypeScript. The bundle lies two folders down, as src/system/paths.ts expects.
const bundle = `${ROOT}dist/chunks/references.mjs`;
buildSync({
  entryPoints: [`${ROOT}scripts/docs/references.ts`],
  outfile: bundle,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
const { references } = await import(pathToFileURL(bundle).href).finally(() => rmSync(bundle));
for (const [path, content] of Object.entries(references())) {
  writeFileSync(ROOT + path, content);
  if (path.endsWith('.json')) run(['biome', 'format', '--write', path]);
  console.log(`Wrote ${path}`);
}
