import { mkdirSync, mkdtempSync, readdirSync, rmdirSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { makePrivateFolder, withStorageErrors } from '../system/files.js';
import { inArgusHome } from '../system/paths.js';

const OWN_ENTRY =
  /^(?:\.argus|\.gitignore|screenshots|downloads|attachments|report-assets|tests|vm|(?:report|regression|scenarios)_\d{8}_\d{6}\..*)$/;

/** The absolute path of a writable output folder. Only the default may fall back to the home folder. */
export function openOutputFolder(chosen: string | undefined): string {
  const fallback = inArgusHome('reports');
  // Desktop hosts start their servers in the root folder, where nobody would look for reports.
  const isAtRoot = process.cwd() === parse(process.cwd()).root;
  const folder = chosen === undefined && isAtRoot ? fallback : resolve(chosen ?? 'argus-reports');
  return withStorageErrors(`The output folder ${folder} cannot be written`, () => {
    try {
      return claim(folder);
    } catch (error) {
      if (chosen === undefined) return claim(fallback);
      throw error;
    }
  });
}

/** The output folder for read-only commands. Creates nothing. */
export const outputFolderToRead = (chosen: string | undefined): string => resolve(chosen ?? 'argus-reports');

function claim(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  rmdirSync(mkdtempSync(join(folder, '.probe-')));
  // A folder with other content, such as a project or /tmp, must not be made private or hidden from git.
  if (readdirSync(folder).every((name) => OWN_ENTRY.test(name))) makePrivateFolder(folder);
  return folder;
}

/** Also includes the fallback folder of a server that was started in the root folder. */
export const outputFoldersToRead = (chosen: string | undefined): string[] => [
  outputFolderToRead(chosen),
  ...(chosen ? [] : [inArgusHome('reports')]),
];
