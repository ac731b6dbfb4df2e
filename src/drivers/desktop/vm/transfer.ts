// Copies files into and out of a guest. Files from the guest are untrusted.

import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { create, extract, type ReadEntry } from 'tar';
import { ArgusError } from '../../../system/errors.js';
import { inPackage, safeRelativePath } from '../../../system/paths.js';
import { quote } from '../../../tree/text.js';

export const MAX_COLLECTION_BYTES = 1024 ** 3;
const MAX_COLLECTED = 10_000;
const SECTOR = 512;

/** Packs the parts of this installation that the helper needs. */
export async function packArgus(archive: string): Promise<void> {
  const links = `${archive}.links`;
  const link = (target: string, name: string): void => {
    mkdirSync(dirname(join(links, name)), { recursive: true });
    symlinkSync(target, join(links, name));
  };
  const linkPackage = (name: string, from: string): void => {
    const folder = createRequire(join(from, 'package.json'))
      .resolve.paths(name)
      ?.map((place) => join(place, name))
      .find(existsSync);
    if (!folder || existsSync(join(links, 'node_modules', name))) return;
    link(folder, join('node_modules', name));
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    for (const inner of Object.keys({ ...dependencies, ...optionalDependencies }))
      linkPackage(inner, realpathSync(folder));
  };
  const native = ['build/Release/argus_x11.node', 'build/Release/argus_sandbox'];
  if (!native.every((name) => existsSync(inPackage(name))))
    throw new ArgusError(
      'desktop_unavailable',
      'The guest needs the X11 addon, which is not built.',
      '`argus-mcp --tool-profile screen --desktop private --doctor` gives the fix.',
    );
  for (const name of ['package.json', 'dist', ...native]) link(inPackage(name), name);
  for (const name of ['dbus-native', 'sharp', 'pixelmatch']) linkPackage(name, inPackage(''));
  await create({ file: archive, cwd: links, follow: true, portable: true }, ['.']);
}

/** A symlink inside a staged folder is copied as a link, so it exposes no host file. */
export async function packStaged(archive: string, paths: string[]): Promise<void> {
  const cwd = realpathSync('.');
  for (const path of paths) {
    if (!existsSync(path))
      throw new ArgusError('invalid_argument', `There is no ${quote(path)} to stage in ${cwd}.`, 'Check the path.');
    if (!safeRelativePath(relative(cwd, realpathSync(path)) || '.'))
      throw new ArgusError(
        'permission_denied',
        `${quote(path)} is a link that points outside ${cwd}.`,
        'Copy its target into the folder.',
      );
  }
  // Without the dot, a name that begins with @ would be read as an archive to include.
  if (paths.length > 0)
    await create(
      { file: archive, cwd, portable: true },
      paths.map((path) => `./${path}`),
    );
  else writeFileSync(archive, Buffer.alloc(2 * SECTOR));
}

/** Extracts only regular files under the requested paths. Returns their names. */
export async function unpackCollected(archive: string, paths: string[], folder: string): Promise<string[]> {
  const extracted: string[] = [];
  const filter = (given: string, entry: unknown): boolean => {
    const name = safeRelativePath(given);
    const isRequested = name && paths.some((path) => path === '.' || name === path || name.startsWith(`${path}/`));
    if (!isRequested || (entry as ReadEntry).type !== 'File' || extracted.length >= MAX_COLLECTED) return false;
    (entry as ReadEntry).mode = 0o600;
    extracted.push(name);
    return true;
  };
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await extract({ file: archive, cwd: folder, filter, preserveOwner: false, maxDecompressionRatio: 1 });
  return extracted;
}
