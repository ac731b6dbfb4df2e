// npm links only the commands whose files exist, and with install scripts refused nothing builds dist/.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const inPackage = (path) => new URL(`../${path}`, import.meta.url);

export async function start(command) {
  const program = inPackage(`dist/cli/${command}.js`);
  if (existsSync(program)) return import(program.href);
  const checkout = existsSync(inPackage('src'))
    ? `cd ${JSON.stringify(fileURLToPath(inPackage('')))}`
    : 'git clone GIT_URL argus && cd argus';
  console.error(`Argus is not built, as npm did not run its install scripts. Run:
  ${checkout} && npm install && npm run build && npm link`);
  process.exitCode = 2;
}
