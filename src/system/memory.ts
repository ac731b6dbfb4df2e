import { setFlagsFromString } from 'node:v8';

/**
 * V8 sizes its heap by the machine's memory, so garbage from tree reads would grow to several times the
 * live data. These two flags still take effect after startup.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
}

/** A faster, looser limit for browser sessions, where a few megabytes matter little. */
export function keepHeapBounded(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
