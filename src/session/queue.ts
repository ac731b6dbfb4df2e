import { unlessAborted } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';

/** Runs calls one at a time, in the order in which they came. */
export class Queue {
  private tail: Promise<unknown> = Promise.resolve();

  constructor(private readonly timeoutMs: number) {}

  /** A call that is cancelled or waits too long leaves the queue without having run. */
  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const turn = this.tail;
    const waited = new AbortController();
    const cause = `The call waited ${this.timeoutMs / 1000} s behind others and was not started.`;
    const timer = setTimeout(() => waited.abort(new ArgusError('timeout', cause, 'Send it again.')), this.timeoutMs);
    const result = unlessAborted(AbortSignal.any([signal, waited.signal]), turn)
      .finally(() => clearTimeout(timer))
      .then(work);
    this.tail = Promise.allSettled([turn, result]).then(() => {});
    return result;
  }

  /** Runs `work` after the calls that are waiting, however long they take. Nobody is told if it fails. */
  append(work: () => unknown): void {
    this.tail = this.tail.then(work).catch(() => {});
  }

  async drained(): Promise<void> {
    await this.tail;
  }
}
