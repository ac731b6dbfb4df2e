import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ArgusError } from '../../system/errors.js';
import { withHome } from '../../system/paths.js';
import { printError } from '../../system/print.js';
import type { Profile } from '../../tools/profiles.js';
import { entryAsText, writeEntry } from './client-file.js';
import type { Client } from './clients.js';
import { DESKTOP_VARIABLES } from './entry.js';
import { overridingEntries } from './overriding-entries.js';

export interface ClientFlags {
  toolProfile?: Profile;
  workspace?: string;
  write?: boolean;
}

/** Only the entry goes to stdout, so that it can be piped. */
export function setUpClient(client: Client, { toolProfile, workspace, write }: ClientFlags): void {
  const choices = { profile: toolProfile, outputDir: workspace === undefined ? undefined : reportsIn(workspace) };
  const file = client.file();
  if (write) {
    const { isChanged, backup } = writeEntry(client, choices);
    printError(isChanged ? `Wrote the entry to ${file}. Restart ${client.title}.` : `${file} is up to date.`);
    if (backup) printError(`Backup: ${backup}`);
  } else {
    process.stdout.write(entryAsText(client, choices));
    printError(`For ${client.title}, this belongs in ${file}. Add --write to put it there.`);
  }
  for (const { warning, appliesHere } of overridingEntries(client, resolve(withHome(workspace ?? '.')))) {
    printError(`Warning: ${warning}`);
    if (write && appliesHere) process.exitCode = 1;
  }
  if (DESKTOP_VARIABLES.length === 0 || client.forwards === 'env_vars') return;
  if (!process.env.DISPLAY)
    printError('DISPLAY is not set here, so none was passed on. Without one, apps run on a private desktop.');
  else if (!client.forwards)
    printError("The entry's env is for this login's desktop. Update it if the values change at another login.");
}

function reportsIn(workspace: string): string {
  const folder = resolve(withHome(workspace));
  if (workspace && isFolder(folder)) return join(folder, 'argus-reports');
  throw new ArgusError(
    'invalid_argument',
    `--workspace is ${JSON.stringify(workspace)}, which is not a folder.`,
    "Name your project's folder. Reports go to argus-reports in it.",
  );
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
