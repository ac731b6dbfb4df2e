// Launches under native/sandbox.cc, and passes faults to it and its log back.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { cp, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { copyOf, PATH_PREFIX, scriptAmong } from '../../system/argument-files.js';
import { ArgusError, messageOf } from '../../system/errors.js';
import { isUnder } from '../../system/file-roots.js';
import { inPackage } from '../../system/paths.js';

const PROGRAM = inPackage('build/Release/argus_sandbox');
const MAX_COPIED_BYTES = 500_000_000;
const KINDS = { w: 'written', f: 'failed', o: 'denied' } as const;

/** The command that runs this one in the sandbox, on copies of the files that it names. */
export async function sandboxed(launch: string, [program = '', ...args]: string[], cwd = ''): Promise<string[]> {
  const desktop = process.env.ARGUS_PRIVATE_DESKTOP;
  if (!desktop || !isUnder(desktop, homedir()))
    throw new ArgusError('permission_denied', 'A sandbox needs a private home folder.', 'Use --desktop private.');
  if (!existsSync(PROGRAM))
    throw new ArgusError('desktop_unavailable', 'The sandbox is not built.', 'Run `npm rebuild argus-testing`.');
  const script = scriptAmong(program, args);
  const own = [...args];
  // A folder comes before the files in it, or it would count as copied.
  const depthOf = (arg: string): number => resolve(cwd, arg.replace(PATH_PREFIX, '')).length;
  for (const [index, arg] of [...args.entries()].sort(([, a], [, b]) => depthOf(a) - depthOf(b)))
    if (index !== script) own[index] = await withCopy(arg, cwd, desktop);
  return [PROGRAM, launch, homedir(), desktop, program, ...own];
}

async function withCopy(arg: string, cwd: string, desktop: string): Promise<string> {
  const [prefix = ''] = PATH_PREFIX.exec(arg) ?? [];
  const given = arg.slice(prefix.length);
  const path = resolve(cwd, given);
  const isNewFile = (isAbsolute(given) || /^[^-~][^:]*\.[a-z]\w{0,7}$/i.test(given)) && existsSync(dirname(path));
  if (!given || isUnder(desktop, path) || isUnder('/dev', path) || !(existsSync(path) || isNewFile)) return arg;
  const copy = copyOf(path, homedir());
  await mkdir(dirname(copy), { recursive: true });
  // A restart has to find what the app saved.
  if (existsSync(copy) || !existsSync(path)) return prefix + copy;
  let bytes = 0;
  const filter = (source: string): boolean => {
    bytes += statSync(source).size;
    if (bytes > MAX_COPIED_BYTES) throw new Error(`it holds over ${MAX_COPIED_BYTES / 1e6} MB`);
    return true;
  };
  await cp(realpathSync(path), copy, { recursive: true, dereference: true, filter }).catch(async (error: unknown) => {
    await rm(copy, { recursive: true, force: true });
    const cause = `${path} cannot be copied into the sandbox: ${messageOf(error)}.`;
    throw new ArgusError('invalid_argument', cause, 'Name only the files that the app needs.');
  });
  return prefix + copy;
}

export async function controlSandbox({ launch, fault, folder }: Params<'sandbox'>): Promise<Result<'sandbox'>> {
  const [home, taken] = [realpathSync(homedir()), join(launch, 'taken')];
  if (fault) {
    await writeFile(taken, `${fault}\n${folder === undefined ? '' : resolve(home, folder)}`);
    await rename(taken, join(launch, 'fault'));
  }
  if (!existsSync(join(launch, 'writes'))) return { writes: [] };
  await rename(join(launch, 'writes'), taken);
  const entries = (await readFile(taken, 'utf8')).split('\0').filter(Boolean).reverse();
  const writes = [...new Set(entries)].reverse().map((entry) => {
    const [outcome, path] = [KINDS[entry[0] as keyof typeof KINDS], entry.slice(1)];
    return { outcome, path: outcome === 'denied' ? path : relative(home, path) };
  });
  return { writes };
}
