import { homedir } from 'node:os';
import { isAbsolute, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path in this package. This module is two folders deep, both in the source and in the bundle. */
export const inPackage = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The command line of one of this package's programs. */
export const argusCommand = (name: 'argus' | 'argus-mcp'): string[] => [
  process.execPath,
  inPackage(`dist/cli/${name}.js`),
];

/** A path in ~/.argus. */
export const inArgusHome = (name: string): string => join(homedir(), '.argus', name);

/** The normalized relative path, or undefined if it could escape its base folder. */
export function safeRelativePath(path: string): string | undefined {
  const plain = normalize(path).replace(/\/$/, '');
  return path && !isAbsolute(plain) && plain.split('/')[0] !== '..' && !plain.includes('\0') ? plain : undefined;
}

/** MCP client configurations do not pass through a shell, so nothing else expands "~". */
export const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());
