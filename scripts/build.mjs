import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { ROOT, run } from './lib/run.mjs';

const { build, buildSync } = await import('esbuild').catch((error) => {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
  console.error(`The build's tools are not installed. In a checkout, run \`npm install\`.
npm leaves them out when it installs globally from git. Instead: git clone GIT_URL argus && cd argus && npm install && npm link`);
  process.exit(2);
});

const manifest = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'));
const commands = [...new Set(Object.values(manifest.bin))].map((path) => path.replace('bin/', 'dist/cli/'));
const PROCESSES = [
  'cli/call/server',
  'linux-helper/main',
  'images/worker',
  'proxy/recorder',
  'drivers/desktop/display/supervisor',
];
// Guest images that users have built start it by this path.
const GUEST = { in: 'src/drivers/desktop/vm/guest.ts', out: 'surfaces/screen/vm/guest' };
const FOR_SCRIPTS = [
  'drivers/desktop/display/private',
  'drivers/desktop/helper/mac-helper',
  'drivers/web/browser/executable',
];

// The page script keeps the built-ins that it uses, as a page may reuse their names for things of its own.
const BUILT_INS =
  'Map, Set, WeakMap, WeakSet, Promise, Symbol, Reflect, Proxy, Event, File, Request, DOMRect, getComputedStyle, performance';

// zod's messages in other languages are half of its size.
const ENGLISH_ONLY = {
  name: 'english-only',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: `export { default as en } from './en.js';` })),
};

function licencesOf({ inputs }) {
  const packages = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(packages)].sort().flatMap((folder) =>
    readdirSync(ROOT + folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map(
        (name) => `# ${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(`${ROOT}${folder}/${name}`, 'utf8')}`,
      ),
  );
}

run([process.execPath, 'scripts/build-addon.mjs', ...process.argv.slice(2)]);
rmSync(`${ROOT}dist`, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: ROOT,
  entryPoints: [
    ...commands.map((path) => path.replace(/^dist(.*)js$/, 'src$1ts')),
    ...[...PROCESSES, ...FOR_SCRIPTS].map((name) => `src/${name}.ts`),
    GUEST,
  ],
  outbase: 'src',
  outdir: 'dist',
  // src/system/paths.ts finds the package from there.
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // The MCP SDK, commander, execa and zod are bundled: loaded file by file, they take half of a server's start.
  external: Object.keys(manifest.dependencies),
  // For the CommonJS packages among those inlined.
  banner: {
    js: `import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);`,
  },
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  plugins: [ENGLISH_ONLY],
  metafile: true,
});
const page = buildSync({
  absWorkingDir: ROOT,
  entryPoints: ['src/monitor-page/main.tsx', 'src/monitor-page/page.css'],
  outdir: 'dist',
  entryNames: 'monitor-page',
  bundle: true,
  minify: true,
  format: 'esm',
  metafile: true,
});
writeFileSync(`${ROOT}dist/THIRD-PARTY-LICENCES.txt`, [metafile, page.metafile].flatMap(licencesOf).join('\n\n'));
buildSync({
  entryPoints: [`${ROOT}src/drivers/web/page-script/main.ts`],
  outfile: `${ROOT}dist/page-script.js`,
  bundle: true,
  minify: true,
  format: 'esm',
  banner: { js: `(({ ${BUILT_INS} }) => {` },
  footer: { js: '})(window);' },
});
// Exported Playwright tests get these as they are written.
for (const name of ['contrast.ts', 'visibility.ts'])
  cpSync(`${ROOT}src/drivers/web/page-script/${name}`, `${ROOT}dist/page-source/${name}`);
for (const command of commands) chmodSync(ROOT + command, 0o755);
