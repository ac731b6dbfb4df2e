import { setFlagsFromString } from 'node:v8';

/**
 * V8 sizes its heap by the machine's memory, so garbage from tree reads would grow to several times the live data.
 * These flags still take effect after startup. Beside a browser a few megabytes matter little, so it gets a faster,
 * looser limit.
 */
export function limitHeap(forDesktop: boolean): void {
  const flags = forDesktop ? ['--semi-space-growth-factor=1', '--optimize-for-size'] : ['--heap-growing-percent=30'];
  for (const flag of flags) setFlagsFromString(flag);
}
