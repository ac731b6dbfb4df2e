/** Multiplies every timeout in an emulated guest. The host sets it. */
export const SLOWDOWN = Number(process.env.ARGUS_SLOWDOWN) || 1;
