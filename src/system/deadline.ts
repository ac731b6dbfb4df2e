import { setTimeout as sleep } from 'node:timers/promises';
import { ArgusError } from './errors.js';

/** How long a piece of work may take, and the one way to interrupt it. Its reason is always an ArgusError. */
export class Deadline {
  private readonly controller = new AbortController();
  private readonly endsAt: number;

  private constructor(ms: number) {
    this.endsAt = performance.now() + ms;
  }

  static async within<T>(ms: number, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    const deadline = new Deadline(ms);
    const late = new ArgusError(
      'timeout',
      `The call was stopped at its limit of ${ms / 1000} s.`,
      'Observe before you go on.',
    );
    const timer = setTimeout(() => deadline.stop(late), ms);
    try {
      return await work(deadline);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Work that must end `reserveMs` early, so that there is time left to say how it went. */
  part<T>(reserveMs: number, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    return Deadline.within(Math.round(Math.max(this.remainingMs - reserveMs, this.remainingMs / 2)), (inner) => {
      const passOn = (): void => inner.stop(this.signal.reason);
      if (this.signal.aborted) passOn();
      this.signal.addEventListener('abort', passOn);
      return work(inner).finally(() => this.signal.removeEventListener('abort', passOn));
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

  /** Stops waiting for work that goes on regardless, such as a start that others share. */
  wait<T>(work: Promise<T>): Promise<T> {
    return unlessAborted(this.signal, work);
  }

  /** Undefined if the work takes longer than `ms`. It goes on regardless. */
  async atMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((done) => {
      timer = setTimeout(() => done(undefined), ms);
    });
    return this.wait(Promise.race([work, late])).finally(() => clearTimeout(timer));
  }

  /** Asks until there is an answer or `ms` have passed. For things that give no signal to wait on. */
  async poll<T>(ms: number, everyMs: number, ask: () => Promise<T | undefined>): Promise<T | undefined> {
    const end = performance.now() + ms;
    for (;;) {
      const answer = await ask();
      if (answer !== undefined || performance.now() >= end) return answer;
      await this.sleep(everyMs);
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
