// Builds the guest's disk: a small Debian with a desktop. Argus itself is copied in at each boot.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { ArgusError } from '../../../system/errors.js';
import { withStorageErrors } from '../../../system/files.js';
import { parseJson } from '../../../system/lines.js';
import { shellLine } from '../../../system/processes.js';
import { requirePrograms } from '../../../system/programs.js';
import { DISKS, GUEST_DESKTOP, GUEST_HOME, GUEST_PACKAGE, IMAGE_FORMAT, PORTS } from './layout.js';

const SUITE = 'trixie';
const DISK_BYTES = 8 * 1024 ** 3;
const PACKAGES = `linux-image-cloud-amd64 tiny-initramfs kmod busybox mount nodejs xvfb dbus at-spi2-core openbox
  libxtst6 libxi6 libxdamage1 libxres1 fonts-dejavu-core tesseract-ocr tesseract-ocr-eng`.split(/\s+/);

// No init system, which would take most of the boot time. The machine stops when this script exits.
const INIT = `#!/bin/sh
export PATH=/usr/bin:/usr/sbin:/usr/games LANG=C.UTF-8
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev; mount -o remount,rw /
mkdir -p /dev/pts /dev/shm; mount -t devpts pts /dev/pts; mount -t tmpfs shm /dev/shm; ln -s /proc/self/fd /dev/fd
modprobe virtio_console
busybox hostname localhost; busybox ip link set lo up
if [ "$argus_network" = 1 ]; then
  modprobe virtio_net; busybox ifconfig eth0 10.0.2.15 up; busybox route add default gw 10.0.2.2
  echo nameserver 10.0.2.3 >/etc/resolv.conf
fi
install -d -m 1777 /tmp/.X11-unix; install -d -o argus ${GUEST_DESKTOP} ${GUEST_PACKAGE}
tar -xf ${DISKS.package} -C ${GUEST_PACKAGE}
until ls /dev/vport*p2; do sleep 0.1; done
ln -s /dev/vport*p1 ${PORTS.control}; ln -s /dev/vport*p2 ${PORTS.pipe}
chown argus ${[...Object.values(DISKS), ...Object.values(PORTS)].join(' ')}
setpriv --reuid argus --regid argus --clear-groups node ${GUEST_PACKAGE}/dist/surfaces/screen/vm/guest.js
`;

const PREPARE = `useradd --home-dir ${GUEST_HOME} --no-create-home argus; chmod +x /argus-init
echo 127.0.0.1 localhost >/etc/hosts; : >/etc/resolv.conf
mktirfs --auto-modules=no --microcode=no --include-modules=virtio_pci,virtio_blk,ext4 -o /argus-initrd $(ls /lib/modules)`;

const manifest = z.object({ format_version: z.literal(IMAGE_FORMAT), packages: z.array(z.string()) });

export const filesOf = (folder: string): Record<'disk' | 'kernel' | 'initrd' | 'manifest', string> => ({
  disk: join(folder, 'disk.ext2'),
  kernel: join(folder, 'kernel'),
  initrd: join(folder, 'initrd'),
  manifest: join(folder, 'image.json'),
});

function requireX64(): void {
  if (process.arch !== 'x64')
    throw new ArgusError(
      'desktop_unavailable',
      `The guest needs an x86-64 host, but this one is ${process.arch}.`,
      'Use --desktop private, or --helper-command.',
    );
}

/** Throws unless a guest could be booted. */
export function requireImage(folder: string): void {
  requirePrograms(
    '--desktop vm',
    ['qemu-system-x86_64', 'qemu-img', 'setpriv'],
    'qemu-system-x86 qemu-utils util-linux',
  );
  requireX64();
  const files = filesOf(folder);
  const exists = Object.values(files).every(existsSync);
  if (exists && manifest.safeParse(parseJson(readFileSync(files.manifest, 'utf8'))).success) return;
  throw new ArgusError(
    'desktop_unavailable',
    exists ? `The guest image in ${folder} is from another release of Argus.` : `There is no guest image in ${folder}.`,
    'Run `argus vm build --packages` with the Debian packages of your app. Argus never falls back to your own desktop.',
  );
}

/** An existing image is replaced only when the new one is complete. */
export async function buildImage(
  folder: string,
  packages: string[],
  mirror: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  requirePrograms(
    'Building a guest image',
    ['mmdebstrap', 'genext2fs'],
    'mmdebstrap genext2fs e2fsprogs debian-archive-keyring uidmap',
  );
  requireX64();
  const draft = withStorageErrors(
    `${folder} cannot be written`,
    () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return mkdtempSync(join(folder, 'draft-'));
    },
    'choose another folder with --vm-image',
  );
  const files = filesOf(draft);
  const run = async (command: string, ...args: string[]): Promise<void> => {
    // INITRD stops the kernel package from building an initrd for this machine's hardware.
    const env = { INITRD: 'No', PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
    const { failed } = await execa(command, args, {
      cwd: draft,
      env,
      stdio: ['ignore', 'inherit', 'inherit'],
      reject: false,
      cancelSignal: signal,
      forceKillAfterDelay: false,
    });
    signal.throwIfAborted();
    if (failed)
      throw new ArgusError(
        'desktop_unavailable',
        `${command} failed, so no image was made.`,
        'See its output above. Check the package names and the network.',
      );
  };
  try {
    writeFileSync(join(draft, 'init'), INIT);
    const hooks = [
      'upload init /argus-init',
      `chroot "$1" ${shellLine(['sh', '-ec', PREPARE])}`,
      `download /vmlinuz ${basename(files.kernel)}`,
      `download /argus-initrd ${basename(files.initrd)}`,
    ];
    console.log(
      `Installing Debian ${SUITE}${packages.length > 0 ? ` with ${packages.join(', ')}` : ''}. This takes a few minutes.`,
    );
    await run(
      'mmdebstrap',
      '--variant=essential',
      `--include=${['passwd', ...PACKAGES, ...packages]}`,
      ...['doc', 'man', 'help', 'locale'].map((name) => `--dpkgopt=path-exclude=/usr/share/${name}/*`),
      ...hooks.map((hook) => `--customize-hook=${hook}`),
      SUITE,
      basename(files.disk),
      ...(mirror ? [mirror] : []),
    );
    console.log('Resizing the disk.');
    truncateSync(files.disk, DISK_BYTES);
    await run('resize2fs', '-f', files.disk);
    writeFileSync(files.manifest, `${JSON.stringify({ format_version: IMAGE_FORMAT, suite: SUITE, packages })}\n`);
    for (const path of Object.values(files)) renameSync(path, join(folder, basename(path)));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
