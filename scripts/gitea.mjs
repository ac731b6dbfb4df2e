// Runs Gitea on loopback with fresh data until it is stopped: node scripts/gitea.mjs FOLDER PORT
import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { TOOLS } from './lib/run.mjs';

const [folder, port] = process.argv.slice(2);
const data = join(folder, 'gitea');
rmSync(data, { recursive: true, force: true });
mkdirSync(data, { recursive: true });
const settings = `RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${data}/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;
writeFileSync(join(data, 'app.ini'), settings);
const env = { PATH: `${TOOLS}/gitea/bin:${process.env.PATH}`, HOME: data };
const gitea = spawn('gitea', ['web', '--work-path', data, '--config', join(data, 'app.ini')], {
  env,
  stdio: 'inherit',
});
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => gitea.kill('SIGKILL'));
