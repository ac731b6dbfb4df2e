import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { ArgusError } from '../../../system/errors.js';
import { isExecutable } from '../../../system/programs.js';
import { playwrightVersion } from './playwright.js';

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chromium', 'chromium-browser'];
// The same engine without the browser UI, which makes each new context four times as expensive.
const HEADLESS_SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const MAC_APPS = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const WINDOWS_APPS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

const within = (folders: (string | undefined)[], names: string[]): string[] =>
  names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])));

/** Standard locations come first, because a desktop MCP client may not pass PATH on. */
const commandPaths = (names: string[]): string[] =>
  within(['/usr/bin', '/snap/bin', ...(process.env.PATH ?? '').split(delimiter)], names);

function usualPaths(): string[] {
  const { PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programs32 } = process.env;
  return [
    ...within(
      ['/Applications', join(homedir(), 'Applications')],
      MAC_APPS.map((name) => `${name}.app/Contents/MacOS/${name}`),
    ),
    ...within([PROGRAMFILES, programs32, LOCALAPPDATA], WINDOWS_APPS),
    ...commandPaths(COMMANDS),
  ];
}

/** Finds an installed browser. Argus never downloads one. */
export function findBrowser(chosen: string | undefined, playwrightPath: string, headless = true): string {
  // Debian's command is a wrapper script that does not forward signals, so the real binary comes first.
  const shells = headless ? [...within(['/usr/lib/chromium'], HEADLESS_SHELLS), ...commandPaths(HEADLESS_SHELLS)] : [];
  const found = (chosen ? [chosen] : [...shells, playwrightPath, ...usualPaths()]).find(isExecutable);
  if (found) return found;
  throw new ArgusError(
    'browser_unavailable',
    chosen
      ? `ARGUS_BROWSER_PATH is ${chosen}, which is not an executable file.`
      : 'No Chrome, Edge or Chromium was found.',
    // Another version of Playwright would download its browser to a folder where this one does not look.
    `Install one (\`sudo apt-get install chromium\`, or \`npx playwright-core@${playwrightVersion()} install chromium\`), or set ARGUS_BROWSER_PATH to its executable.`,
  );
}
