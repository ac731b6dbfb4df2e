import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/lib/run.mjs';
import { shellLine } from '../../src/system/processes.js';
import { scratchFolder } from './host.js';

const SESSION =
  /^(?:PATH|HOME|TMPDIR|LANG|DISPLAY|XAUTHORITY|XDG_.*|DBUS_.*|AT_SPI_.*|GS[EK].*|ARGUS_PRIVATE_DESKTOP)$/;

/** OpenSSH's server on a port of loopback, behind a line that can be cut. It leads to `argus helper` on the test host's desktop. */
export async function helperOverSsh(host) {
  const folder = scratchFolder();
  const [hostKey, userKey, config] = ['host', 'user', 'config'].map((name) => join(folder, name));
  for (const key of [hostKey, userKey]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  writeFileSync(
    config,
    `HostKey ${hostKey}\nAuthorizedKeysFile ${userKey}.pub\nStrictModes no\nUsePAM yes\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nLogLevel ERROR\n`,
  );
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });

  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    const sshd = spawn('/usr/sbin/sshd', ['-i', '-e', '-f', config], { stdio: ['pipe', 'pipe', 'ignore'] });
    sockets.add(socket);
    socket.on('error', () => {}).on('close', () => sshd.stdin.end());
    socket.pipe(sshd.stdin).on('error', () => {});
    sshd.stdout.pipe(socket);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    server.close();
    cut();
  });

  const variables = Object.entries(host.env)
    .filter(([name]) => SESSION.test(name))
    .map((pair) => pair.join('='));
  const remote = `cd ${host.home} && exec ${shellLine(['env', ...variables, process.execPath, `${ROOT}dist/cli/argus.js`, 'helper'])}`;
  const options = [
    'BatchMode=yes',
    'StrictHostKeyChecking=no',
    'UserKnownHostsFile=/dev/null',
    'LogLevel=ERROR',
    'KexAlgorithms=curve25519-sha256',
  ];
  const argv = [
    'ssh',
    '-F',
    '/dev/null',
    '-T',
    '-i',
    userKey,
    '-p',
    String(server.address().port),
    ...options.flatMap((option) => ['-o', option]),
    '127.0.0.1',
    remote,
  ];
  return { argv, command: shellLine(argv), cut, shut: () => server.close() };
}
