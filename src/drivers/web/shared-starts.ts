// Findings that only read one page are all checked on the same two loads of it.
import type { Deadline } from '../../system/deadline.js';
import type { WebDriver } from './driver.js';

const ATTEMPTS = 2;

export class SharedStarts {
  private key: string | undefined;
  private drivers: WebDriver[] = [];

  /** Any other series may write, so it ends the sharing. */
  async begin(key: string | undefined): Promise<void> {
    if (key === this.key) return;
    const old = this.drivers.splice(0);
    this.key = key;
    await Promise.all(old.map((driver) => driver.close()));
  }

  /** Undefined for a run that has to have a context of its own. */
  async driverFor(
    run: number,
    deadline: Deadline,
    open: (deadline: Deadline) => Promise<WebDriver>,
  ): Promise<WebDriver | undefined> {
    if (this.key === undefined || run >= ATTEMPTS) return undefined;
    this.drivers[run] ??= Object.assign(await open(deadline), { isShared: true });
    return this.drivers[run];
  }
}
