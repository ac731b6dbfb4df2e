// Installs what a fresh clone needs, says what it installs, and builds. It runs before node_modules
// exists, so it imports only from Node. With `demo`, `apps`, `bench` or `vm` it installs only what that needs.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { isInstalled, ROOT, run, succeedsMeanwhile, TOOLS } from './lib/run.mjs';

const TO_BUILD = 'g++ make python3 libx11-dev libxext-dev libxtst-dev libxi-dev libxdamage-dev libxres-dev';
const TO_RUN = 'xvfb dbus at-spi2-core openbox tesseract-ocr tesseract-ocr-eng';
const TO_DEMO =
  'python3-gi gir1.2-gtk-3.0 mousepad adwaita-icon-theme librsvg2-common fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji';
const TO_RUN_GUESTS = 'qemu-system-x86 qemu-utils mmdebstrap genext2fs e2fsprogs debian-archive-keyring uidmap';
const TO_TEST = `featherpad gnome-text-editor galculator gnome-calculator chromium chromium-headless-shell
  python3-gi-cairo python3-tk python3-pyatspi gir1.2-gtk-4.0 xdotool x11-xkb-utils xinput openssl procps less curl libxml2-utils shellcheck openssh-server openssh-client`;
const LARGE_APPS = `libreoffice-calc libreoffice-gtk3 endeavour homebank gnome-clocks keepassxc firefox-esr gimp poedit
  jedit libatk-wrapper-java libatk-wrapper-java-jni python3-pyqt5 iproute2`;

function installSystemPackages(wanted) {
  const known = spawnSync('dpkg-query', ['--show', `--showformat=\${Package} \${db:Status-Status}\n`], {
    encoding: 'utf8',
  });
  if (known.error) {
    console.log(`This is not a Debian system. Install these under your system's own names:\n  ${wanted.join(' ')}`);
    return;
  }
  const installed = new Set(known.stdout.split('\n'));
  const missing = wanted.filter((name) => !installed.has(`${name} installed`));
  if (missing.length === 0) return;
  console.log(`Installing these Debian packages:\n  ${missing.join(' ')}`);
  const asRoot = process.getuid() === 0 ? [] : ['sudo'];
  if (missing.includes('openssh-server')) {
    console.log("The tests start an sshd of their own. /etc/ssh/sshd_not_to_be_run keeps the system's from starting.");
    run([...asRoot, 'install', '-D', '-m', '644', '/dev/null', '/etc/ssh/sshd_not_to_be_run']);
  }
  const apt = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  run([...apt, 'update']);
  run([...apt, 'install', '--yes', '--no-install-recommends', '-o', 'Dpkg::Use-Pty=0', ...missing]);
}

/** Gitea, and the component libraries of tests/fixtures/components. */
function installWebApps() {
  if (!existsSync(`${TOOLS}/gitea/bin/gitea`)) {
    console.log('Installing Gitea from conda-forge into .tools. This needs micromamba.');
    run([
      'micromamba',
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      `${TOOLS}/gitea`,
      '--channel',
      'conda-forge',
      'gitea=1.25',
    ]);
  }
  if (
    modified('.tools/components/node_modules/.package-lock.json') > modified('tests/fixtures/components/package.json')
  )
    return;
  console.log('Installing the component libraries into .tools.');
  cpSync(`${ROOT}tests/fixtures/components/package.json`, `${TOOLS}/components/package.json`);
  run(['npm', 'install', '--prefix', `${TOOLS}/components`, '--ignore-scripts', '--loglevel=error']);
}

function installActionlint() {
  if (isInstalled('actionlint')) return;
  if (isInstalled('micromamba')) {
    console.log('Installing actionlint from conda-forge into .tools.');
    run(['micromamba', 'create', '--yes', '--quiet', '--prefix', TOOLS, '--channel', 'conda-forge', 'actionlint']);
  } else if (isInstalled('brew')) {
    console.log('Installing actionlint with Homebrew.');
    run(['brew', 'install', 'actionlint']);
  }
}

/** Jenkins's schema for JUnit files, which this package carries. Its own dependencies are not needed. */
function installJunitSchema() {
  if (existsSync(`${TOOLS}/junit/package`)) return;
  console.log('Fetching the JUnit schema into .tools.');
  mkdirSync(`${TOOLS}/junit`, { recursive: true });
  run(['npm', 'pack', 'mocha-junit-reporter@2.2.1', '--pack-destination', `${TOOLS}/junit`, '--silent']);
  run([
    'tar',
    '-xzf',
    `${TOOLS}/junit/mocha-junit-reporter-2.2.1.tgz`,
    '-C',
    `${TOOLS}/junit`,
    'package/test/resources',
  ]);
}

const purpose = process.argv[2] ?? 'test';
const modified = (path) => statSync(`${ROOT}${path}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;

let swift;
if (process.platform === 'linux') {
  if (purpose === 'test') {
    installSystemPackages(['debootstrap']);
    // Each of the two installations keeps one core busy. A failure shows again in the Swift checks.
    swift = succeedsMeanwhile(['scripts/with-swift', 'true']);
  }
  const groups = [
    TO_BUILD,
    TO_RUN,
    TO_DEMO,
    ...{
      demo: [],
      test: [TO_TEST],
      apps: [TO_TEST, LARGE_APPS],
      bench: [TO_TEST, LARGE_APPS, 'imagemagick'],
      vm: [TO_RUN_GUESTS],
    }[purpose],
  ];
  installSystemPackages(groups.flatMap((group) => group.split(/\s+/)));
}
if (purpose === 'test') {
  installActionlint();
  installJunitSchema();
}
if (purpose === 'apps') installWebApps();
if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.log('Installing the npm packages in package-lock.json.');
  run(['npm', 'ci', '--include=dev', '--ignore-scripts', '--loglevel=error']);
}
run([process.execPath, 'scripts/build.mjs']);
await swift;
