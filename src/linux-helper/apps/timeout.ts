import type { ProcessRef } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { SLOWDOWN } from '../../system/slowdown.js';
import { requireRunning } from './process.js';

const MAX_SILENCE_MS = 5000 * SLOWDOWN;

/** Decides when an app that does not answer has hung. Neither X nor D-Bus would ever say so. */
export class AutoWait {
  private lastHeard = performance.now();

  constructor(private readonly app: ProcessRef) {}

  heard(): void {
    this.lastHeard = performance.now();
  }

  check(): void {
    requireRunning(this.app);
    if (performance.now() - this.lastHeard < MAX_SILENCE_MS) return;
    throw new ArgusError(
      'app_not_responding',
      `It has not answered for ${MAX_SILENCE_MS / 1000} s.`,
      'Observe again in a moment. If it stays hung, record that as a bug and quit it by force.',
    );
  }
}
