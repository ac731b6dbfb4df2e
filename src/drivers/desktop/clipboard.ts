import type { Deadline } from '../../system/deadline.js';
import { hasCode, toArgusError } from '../../system/errors.js';
import type { ClipboardContent } from '../driver.js';
import type { Helper } from './helper/helper.js';

const gapOf = (error: unknown): ClipboardContent => ({
  gap: hasCode(error, 'unsupported')
    ? "This desktop's helper is too old to read the clipboard. Update it, or build the guest image again."
    : `The clipboard could not be read: ${toArgusError(error).message}`,
});

/** What is copied after a process gets its first input. What a person or an earlier attempt left there is never read. */
export class ClipboardWatch {
  private start: (ClipboardContent & { version?: string }) | undefined;

  constructor(private readonly helper: Pick<Helper, 'call'>) {}

  /** Only the first call counts. */
  async begin(deadline: Deadline): Promise<void> {
    this.start ??= await this.helper.call('clipboard', {}, deadline).catch(gapOf);
  }

  async read(deadline: Deadline): Promise<ClipboardContent> {
    const { version, gap = 'Only what is copied after the first action counts, and there was none.' } =
      this.start ?? {};
    if (version === undefined) return { gap };
    try {
      return { text: (await this.helper.call('clipboard', { since: version }, deadline)).text };
    } catch (error) {
      deadline.signal.throwIfAborted();
      return gapOf(error);
    }
  }
}
