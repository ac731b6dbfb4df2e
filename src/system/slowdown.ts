/** In an emulated guest, all limits on how long something may take are this many times longer. The host sets it. */
export const SLOWDOWN = Number(process.env.ARGUS_SLOWDOWN) || 1;
