import { setTimeout as sleep } from 'node:timers/promises';
import { ArgusError } from './errors.js';

/** A time limit with an abort signal. The abort reason is always an ArgusError. */
export class Deadline {
  private readonly controller = new AbortController();
  private readonly endsAt: number;

  private constructor(ms: number) {
    this.endsAt = performance.now() + ms;
  }

  static async within<T>(ms: number, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    const deadline = new Deadline(ms);
    const timeout = new ArgusError(
      'timeout',
      `The call timed out after ${ms / 1000} s.`,
      'Observe before you continue.',
    );
    const timer = setTimeout(() => deadline.stop(timeout), ms);
    try {
      return await work(deadline);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Runs work that must end `reserveMs` early, which leaves time to report its result. */
  part<T>(reserveMs: number, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    return Deadline.within(Math.round(Math.max(this.remainingMs - reserveMs, this.remainingMs / 2)), (inner) => {
      const forwardAbort = (): void => inner.stop(this.signal.reason);
      if (this.signal.aborted) forwardAbort();
      this.signal.addEventListener('abort', forwardAbort);
      return work(inner).finally(() => this.signal.removeEventListener('abort', forwardAbort));
    });
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get remainingMs(): number {
    return Math.max(1, this.endsAt - performance.now());
  }

  stop(reason: ArgusError): void {
    this.controller.abort(reason);
  }

  async sleep(ms: number): Promise<void> {
    await sleep(ms, 0, { signal: this.signal }).catch(() => this.signal.throwIfAborted());
  }

  /** Stops waiting at the deadline without cancelling the work, such as a startup that other calls share. */
  wait<T>(work: Promise<T>): Promise<T> {
    return unlessAborted(this.signal, work);
  }

  /** Undefined if the work takes longer than `ms`. The work is not cancelled. */
  async waitUpTo<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<undefined>((done) => {
      timer = setTimeout(() => done(undefined), ms);
    });
    return this.wait(Promise.race([work, timeout])).finally(() => clearTimeout(timer));
  }

  /** Polls until `check` returns a value or `ms` have passed. For state that has no event to wait on. */
  async poll<T>(ms: number, intervalMs: number, check: () => Promise<T | undefined>): Promise<T | undefined> {
    const end = performance.now() + ms;
    for (;;) {
      const value = await check();
      if (value !== undefined || performance.now() >= end) return value;
      await this.sleep(intervalMs);
    }
  }
}

/** The work's result, or the signal's reason as soon as it aborts. */
export function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((done, fail) => {
    const abort = (): void => fail(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(done, fail).finally(() => signal.removeEventListener('abort', abort));
  });
}
