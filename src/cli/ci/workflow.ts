// The GitHub workflow that `argus init --ci` writes.
import { Document, isSeq } from 'yaml';
import { ADDON_PACKAGES, PRIVATE_DESKTOP_PACKAGES, RECOGNITION_PACKAGES } from '../../system/debian-packages.js';
import { shellLine } from '../../system/processes.js';
import type { Project } from './project.js';

const RESULTS = 'argus-results';
const INSTALLED = '"$RUNNER_TEMP/argus"';

type Step = Record<string, unknown>;

export interface Setup {
  /** The packed Argus, relative to the repository. */
  tarball: string;
  /** The command that installs the project's own dependencies. */
  install?: string;
  isMac: boolean;
}

const expression = (code: string): string => `\${{ ${code} }}`;
const UNLESS_CANCELLED = expression('!cancelled()');

/** GitHub evaluates `${{` anywhere in a script, also in a user's command. */
const script = (...lines: (string | false | undefined)[]): string =>
  `${lines.filter(Boolean).join('\n')}\n`.replaceAll('${{', () => expression("'${{'"));

const reporting = (name: string): string =>
  `--junit ${RESULTS}/${name}.xml --sarif ${RESULTS}/${name}.sarif --summary "$GITHUB_STEP_SUMMARY"`;

function installSteps({ apps }: Project, { tarball, install, isMac }: Setup): Step[] {
  const needsX11 = apps.length > 0 && !isMac;
  const packages = [ADDON_PACKAGES, PRIVATE_DESKTOP_PACKAGES, RECOGNITION_PACKAGES].join(' ');
  return [
    { uses: 'actions/checkout@v5' },
    { uses: 'actions/setup-node@v5', with: { 'node-version': 22, 'package-manager-cache': false } },
    {
      name: 'Install Argus',
      run: script(
        needsX11 && `sudo apt-get update\nsudo apt-get install --yes ${packages}`,
        `npm install --prefix ${INSTALLED} --ignore-scripts ./${tarball}`,
        needsX11 && `node ${INSTALLED}/node_modules/argus-testing/scripts/build-addon.mjs`,
        `echo ${INSTALLED}/node_modules/.bin >> "$GITHUB_PATH"`,
      ),
    },
    {
      name: 'Install and build the app',
      run: script(install ?? 'echo "Add the commands that install and build the app here."'),
    },
  ];
}

/** Each check starts the app anew, so that it does not meet what the one before left in its memory. */
function startLines({ servers }: Project): string[] {
  if (servers.length === 0) return [];
  const log = '"$RUNNER_TEMP/app.log"';
  return [
    // With job control, a job's number stands for all of its processes.
    'set -m',
    `trap 'kill -KILL ${servers.map((_, index) => `%${index + 1}`).join(' ')} || true; wait' EXIT`,
    ...servers.flatMap(({ command, url, timeout }) => [
      `sh -c ${shellLine([command])} >> ${log} 2>&1 &`,
      `curl --silent --insecure --output /dev/null --retry ${timeout} --retry-delay 1 --retry-all-errors ${shellLine([url])} ||`,
      `  { cat ${log}; exit 1; }`,
    ]),
  ];
}

function checkSteps(project: Project): Step[] {
  const run = (before: string | undefined, check: string): string => {
    const lines = [...startLines(project), before && `sh -c ${shellLine([before])}`, check];
    // A user's command is quoted so that this shell does not expand it.
    return script(
      lines.some((line) => /^sh -c '.*[$`].*'/s.test(line || '')) && '# shellcheck disable=SC2016',
      ...lines,
    );
  };
  return [
    { name: 'Run the scenarios', run: run(project.before, `argus run ${reporting('scenarios')}`) },
    ...project.targets.map(({ target, before }, index) => ({
      name: `Check the findings in the committed ledger${project.targets.length > 1 ? ` (${index + 1})` : ''}`,
      if: UNLESS_CANCELLED,
      run: run(before, `argus-regression ${shellLine([target])} ${reporting(`regression-${index + 1}`)}`),
    })),
  ];
}

const UPLOADS: Step[] = [
  {
    name: 'Upload the reports, JUnit and SARIF',
    if: UNLESS_CANCELLED,
    uses: 'actions/upload-artifact@v4',
    with: { name: 'argus', path: `${RESULTS}\nargus-reports/*.html\n` },
  },
  {
    name: 'Show failures in code scanning, where the repository has it',
    if: UNLESS_CANCELLED,
    'continue-on-error': true,
    uses: 'github/codeql-action/upload-sarif@v4',
    with: { sarif_file: RESULTS },
  },
];

export function workflowFor(project: Project, setup: Setup): string {
  const secrets = project.secrets.map((name) => [name, expression(`secrets.${name}`)]);
  const checks = checkSteps(project)
    .slice(project.hasScenarios ? 0 : 1)
    .map((step) => ({ ...step, env: { ARGUS_PORTABLE_REPORT: '1', ...Object.fromEntries(secrets) } }));
  const job = {
    'runs-on': setup.isMac ? 'macos-15' : 'ubuntu-24.04',
    'timeout-minutes': 30,
    steps: [...installSteps(project, setup), ...checks, ...UPLOADS],
  };
  const permissions = { actions: 'read', contents: 'read', 'security-events': 'write' };
  const document = new Document(
    { name: 'Argus', on: ['push', 'pull_request'], permissions, jobs: { argus: job } },
    { aliasDuplicateObjects: false },
  );
  const events = document.get('on');
  if (isSeq(events)) events.flow = true;
  return document.toString({ lineWidth: 0 });
}
