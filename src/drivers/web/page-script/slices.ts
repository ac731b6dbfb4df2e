// A framework such as React renders a new view in slices, each of which posts a message to start the next.
// Until the last one, nothing changes in the document.
import { wrap } from './hooks.js';

// A longer pause ends a run of slices.
const MAX_PAUSE_MS = 200;

let count = 0;
let runStartedAt = 0;
let lastSliceAt = -Infinity;

export function watchSlices(): void {
  wrap(MessagePort.prototype, 'postMessage', (proceed, args) => {
    const { event } = window;
    if (event?.target instanceof MessagePort) {
      if (event.timeStamp - lastSliceAt > MAX_PAUSE_MS) runStartedAt = performance.now();
      lastSliceAt = performance.now();
      count++;
    }
    return proceed(args);
  });
}

/** A number that grows with each slice. A run that began earlier is a loop of the page's own, and does not count. */
export const slicesSince = (time: number): number => (runStartedAt >= time ? count : 0);
