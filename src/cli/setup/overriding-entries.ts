// Entries named like Argus's that a client prefers to the user-level one, such as those of the Python Argus.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../../system/files.js';
import { inPackage } from '../../system/paths.js';
import { shellLine } from '../../system/processes.js';
import { SYNTAXES } from './client-file.js';
import type { Client } from './clients.js';
import { ENTRY_NAME } from './entry.js';

const MAX_MB = 100;

export interface Overriding {
  /** It holds for the folder that is being set up. */
  appliesHere: boolean;
  warning: string;
}

const withParents = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];

export function overridingEntries(client: Client, folder: string): Overriding[] {
  const { title, section, projectFile, projectSection } = client;
  const read = (file: string): Record<string, unknown> => {
    try {
      return Object(SYNTAXES[client.syntax].parse(existsSync(file) ? readText(file, MAX_MB) : ''));
    } catch {
      // The client cannot use that file either.
      return {};
    }
  };
  const startsAnother = (config: unknown): boolean => {
    const entry = Object(config)[section]?.[ENTRY_NAME];
    return !!entry && ![entry.args].flat().includes(inPackage('dist/cli/argus-mcp.js'));
  };
  const here = withParents(folder);
  const inFiles = (projectFile ? here.map((one) => join(one, projectFile)) : [])
    .filter((file) => file !== client.file() && startsAnother(read(file)))
    .map((file) => ({
      appliesHere: true,
      warning: `${file} has another server named ${ENTRY_NAME}, which ${title} starts instead in that project. Remove that entry.`,
    }));
  const inSection = Object.entries(Object(projectSection && read(client.file())[projectSection]))
    .filter(([, config]) => startsAnother(config))
    .map(([project]) => ({
      appliesHere: here.includes(project),
      warning: `${title} has another server named ${ENTRY_NAME} for ${project}, and starts that one there. To remove it: ${shellLine(['cd', project])} && claude mcp remove ${ENTRY_NAME} --scope local`,
    }));
  return [...inSection, ...inFiles];
}
