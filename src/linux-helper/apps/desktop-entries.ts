import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** A launcher from the desktop's menu, which has the app's display name. */
export interface DesktopEntry {
  id: string;
  name: string;
  command: string[];
}

let entries: DesktopEntry[] | undefined;

export function desktopEntries({ fresh = false } = {}): DesktopEntry[] {
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = process.env;
  const folders = [
    XDG_DATA_HOME || join(homedir(), '.local/share'),
    ...(XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':'),
  ];
  if (fresh || !entries) entries = folders.flatMap((folder) => entriesIn(join(folder, 'applications')));
  return entries;
}

function entriesIn(folder: string): DesktopEntry[] {
  return orEmpty(() => readdirSync(folder))
    .filter((file) => file.endsWith('.desktop'))
    .flatMap((file) => orEmpty(() => parse(file, readFileSync(join(folder, file), 'utf8'))));
}

function parse(file: string, text: string): DesktopEntry[] {
  const main = text.split(/^\[Desktop Entry\]/m)[1]?.split(/^\[/m)[0] ?? '';
  const field = (key: string): string => new RegExp(`^${key} *= *(.*)$`, 'm').exec(main)?.[1]?.trim() ?? '';
  const command = [...field('Exec').matchAll(/"((?:[^"\\]|\\.)*)"|\S+/g)]
    .map(([word, quoted]) => quoted?.replace(/\\{1,2}(.)/g, '$1') ?? word)
    // Field codes such as %U stand for the files to open.
    .filter((word) => !/^%[a-zA-Z]$/.test(word));
  const isOffered = command.length > 0 && field('NoDisplay') !== 'true' && field('Hidden') !== 'true';
  return isOffered ? [{ id: file.replace(/\.desktop$/, ''), name: field('Name'), command }] : [];
}

/** Most of the standard folders do not exist, and one unreadable launcher must not hide the rest. */
function orEmpty<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}
