// What the image, the host and the guest have to agree on.

/** It rises when an older image can no longer boot this Argus. */
export const IMAGE_FORMAT = 1;
export const GUEST_DESKTOP = '/argus';
export const GUEST_HOME = `${GUEST_DESKTOP}/home`;
export const GUEST_PACKAGE = '/opt/argus';

/** After the root disk, each is a bare tar archive. */
export const DISKS = { package: '/dev/vdb', staged: '/dev/vdc', collected: '/dev/vdd' };
export const PORTS = { control: '/dev/argus-control', pipe: '/dev/argus-pipe' };

/** A line on the control port. The guest answers each, and its own start, with a `Reply`. */
export type Order = { order: 'helper' | 'clear' | 'sync' } | { order: 'collect'; paths: string[] };
export type Reply = { error?: string };
