// `argus init --ci`.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { create } from 'tar';
import { ArgusError } from '../../system/errors.js';
import { withStorageErrors } from '../../system/files.js';
import { inPackage } from '../../system/paths.js';
import { print } from '../../system/print.js';
import { readProject, type ServeFlags } from './project.js';
import { workflowFor } from './workflow.js';

const WORKFLOW = '.github/workflows/argus.yml';
// Many projects' .gitignore has *.tgz.
const TARBALL = '.argus/argus-testing.tar.gz';
const LEDGER = 'argus-reports/.argus/ledger.db';
const INSTALLERS = {
  'package-lock.json': 'npm ci',
  'pnpm-lock.yaml': 'corepack pnpm install --frozen-lockfile',
  'yarn.lock': 'corepack yarn install',
  'package.json': 'npm install',
};

export async function initCi({ force, ...flags }: ServeFlags & { force?: boolean }): Promise<void> {
  const existing = [WORKFLOW, TARBALL].filter(existsSync);
  if (existing.length > 0 && !force)
    throw new ArgusError(
      'invalid_argument',
      `${existing.join(' and ')} ${existing.length > 1 ? 'exist' : 'exists'}, so no file was written.`,
      'Add --force to replace what is there.',
    );
  const project = await readProject(flags);
  const { hasScenarios, hasFindings, apps, secrets } = project;
  const isEmpty = !hasScenarios && !hasFindings;
  if (isEmpty) (await import('../init.js')).init();
  const install = Object.entries(INSTALLERS).find(([file]) => existsSync(file))?.[1];
  const isMac = process.platform === 'darwin' && apps.length > 0;
  const workflow = workflowFor(
    { ...project, hasScenarios: hasScenarios || isEmpty },
    { tarball: TARBALL, install, isMac },
  );
  withStorageErrors(
    'The workflow cannot be written',
    () => {
      for (const path of [WORKFLOW, TARBALL]) mkdirSync(dirname(path), { recursive: true });
      packArgus();
      writeFileSync(WORKFLOW, workflow);
    },
    'run it in a folder that you can write',
  );
  const lines = [
    `Wrote ${WORKFLOW}`,
    `Wrote ${TARBALL}, the copy of Argus that it installs`,
    'Commit both, with the scenarios in .argus.',
    `To have the verified findings checked too, commit the ledger: git add --force ${LEDGER}`,
    apps.length > 0 && `Add what installs ${apps.join(', ')} to the step "Install and build the app".`,
    secrets.length > 0 && `Add these to the repository's secrets: ${secrets.join(', ')}`,
    isMac && "Whether GitHub's Mac runners grant Argus its two permissions has not been tested.",
  ];
  print(lines.filter(Boolean).join('\n'));
}

/** Argus is in no registry, and npm 12 refuses to install from git. */
function packArgus(): void {
  const { files }: { files: string[] } = JSON.parse(readFileSync(inPackage('package.json'), 'utf8'));
  const paths = ['package.json', 'LICENSE', ...files].filter((path) => existsSync(inPackage(path)));
  create({ file: TARBALL, cwd: inPackage(''), prefix: 'package', gzip: true, portable: true, sync: true }, paths);
}
