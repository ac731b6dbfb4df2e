// Constants shared by the image, the host and the guest.

/** Increment this when older images can no longer boot this version of Argus. */
export const IMAGE_FORMAT = 1;
export const GUEST_DESKTOP = '/argus';
export const GUEST_HOME = `${GUEST_DESKTOP}/home`;
export const GUEST_PACKAGE = '/opt/argus';

/** The disks after the root disk. Each is a raw tar archive. */
export const DISKS = { package: '/dev/vdb', staged: '/dev/vdc', collected: '/dev/vdd' };
export const PORTS = { control: '/dev/argus-control', pipe: '/dev/argus-pipe' };

/** A line on the control port. The guest sends a `Reply` to each, and one when it has started. */
export type GuestCommand =
  { order: 'helper' | 'clear' | 'save' | 'restore' | 'sync' } | { order: 'collect'; paths: string[] };
export type Reply = { error?: string };
