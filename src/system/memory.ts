import { setFlagsFromString } from 'node:v8';

/**
 * V8 sizes its heap by the machine's memory, and would let the garbage of tree reads grow to several
 * times what is live. These two flags still take effect in a process that has started.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
}

/** The same at less cost in speed, for work with a browser, beside which a few megabytes count for little. */
export function keepHeapBounded(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
