import { setTimeout as sleep } from 'node:timers/promises';
import type { Batch } from '../ledger/call-log.js';
import { messageOf } from '../system/errors.js';

const RETRY_MS = 250;
const MAX_WAITING_CHARACTERS = 200_000_000;
export const MAX_BATCH_CHARACTERS = 4_000_000;

const sizeOf = ({ calls }: Batch): number =>
  calls.reduce((sum, call) => sum + 300 + call.arguments.length + (call.result?.length ?? 0), 0);

/** Queues records and retries until the destination accepts them. */
export class Outbox {
  private waiting: Batch[] = [];
  private size = 0;
  private delivery: Promise<void> | undefined;
  private hasWarned = false;
  private stopAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly destination: string,
    private readonly deliver: (batch: Batch) => Promise<void>,
  ) {}

  add(batch: Batch): void {
    if (this.size > MAX_WAITING_CHARACTERS && batch.runs.length === 0) return;
    this.waiting.push(batch);
    this.size += sizeOf(batch);
    this.delivery ??= this.deliverAll();
  }

  /** Keeps retrying for at most `timeoutMs`. */
  async close(timeoutMs: number): Promise<void> {
    this.stopAt = performance.now() + timeoutMs;
    await this.delivery;
  }

  private async deliverAll(): Promise<void> {
    // Records that arrive together are written in one transaction.
    await sleep(0);
    while (this.waiting.length > 0) {
      let [count, size] = [0, 0];
      while (count < this.waiting.length && size < MAX_BATCH_CHARACTERS) size += sizeOf(this.waiting[count++] as Batch);
      const batches = this.waiting.slice(0, count);
      try {
        await this.deliver({ runs: batches.flatMap(({ runs }) => runs), calls: batches.flatMap(({ calls }) => calls) });
        this.waiting = this.waiting.slice(count);
        this.size -= size;
      } catch (error) {
        const isBusy = /locked|busy|due to timeout/.test(messageOf(error));
        if (!this.hasWarned)
          console.error(
            `argus wrap: calls are forwarded, but cannot be saved to ${this.destination} yet. ${messageOf(error)}`,
          );
        this.hasWarned = true;
        // After the server has exited, retry only for a lock or a slow dashboard.
        if (performance.now() > this.stopAt || (!isBusy && Number.isFinite(this.stopAt))) break;
        await sleep(RETRY_MS);
      }
    }
    this.delivery = undefined;
  }
}
