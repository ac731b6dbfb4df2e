import { diff, isUnchanged } from '../../../outline/diff.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { ActionContext } from '../../action-context.js';
import type { ActionObserver, Interference, PixelChange, Screenshot } from '../../driver.js';
import type { AppClient } from '../app-client.js';
import type { Params } from '../protocol/methods.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { compareLook } from './look.js';

type InputMethod = 'perform' | 'resize' | 'click' | 'move' | 'drag' | 'scroll' | 'keys' | 'type';

const QUIET_MS = 40;
const SETTLE_TIMEOUT_MS = 1500;
// How long an app gets to react before the result says that nothing changed.
const LATE_CHANGE_MS = 350;
// A read past a time limit is made only if the call has time for this many like the last.
const SPARE_READS = 3;

export class DesktopActionContext extends ActionContext<DesktopSnapshot> {
  /** The last input that was delivered was a command or shortcut for quitting. */
  asksToQuit = false;
  /** The app just before the action, if a screenshot was taken then. */
  baseline: Screenshot | undefined;
  substitution: Interference | undefined;
  /** Characters that were sent in earlier pieces of the text. */
  private typed = 0;
  /** A snapshot is as old as the start of its read, which OCR or a busy machine can make long. */
  private lastRead = { start: 0, durationMs: 0 };

  constructor(
    readonly client: AppClient,
    deadline: Deadline,
    observer: ActionObserver,
    before: DesktopSnapshot,
  ) {
    super(deadline, observer, before);
  }

  async send<M extends InputMethod>(method: M, params: Omit<Params<M>, 'app'>, words: string): Promise<void> {
    // An older helper would ignore the keys, and click all the same.
    const isNew = method === 'resize' || ('modifiers' in params && !!params.modifiers);
    if (isNew && (await this.client.helper.protocol(this.deadline)) < 3) {
      const cause = `This desktop's helper is too old for ${method === 'resize' ? 'resize' : 'modifiers'}.`;
      throw new ArgusError('unsupported', cause, 'Update it, or build the guest image again.');
    }
    try {
      this.methods.add((await this.client.call(method, params, this.deadline)).method);
      this.asksToQuit = false;
      if (this.done.at(-1) !== words || method === 'click' || method === 'type') this.done.push(words);
    } catch (error) {
      const sent = error instanceof ArgusError ? error.data.sent : undefined;
      if (sent)
        this.done.push(
          method === 'type' ? `typed the first ${this.typed + Number(sent)} characters` : `in part, ${words}`,
        );
      throw error;
    }
  }

  /** Types a piece of a text that may go on. */
  async type(text: string, isLast: boolean): Promise<void> {
    const before = this.done.length - (this.typed > 0 ? 1 : 0);
    const total = this.typed + [...text].length;
    try {
      await this.send('type', { text }, isLast ? 'typed the text' : `typed the first ${total} characters`);
    } finally {
      // The newest entry counts the earlier pieces too.
      this.done.splice(before, Math.max(0, this.done.length - before - 1));
    }
    this.typed = total;
  }

  /** Waits until the app is idle and reads it again. Until `isDone`, it gives a late change more time. */
  async settle(isDone?: (snapshot: DesktopSnapshot) => boolean, timeoutMs = LATE_CHANGE_MS): Promise<DesktopSnapshot> {
    const earlier = this.now;
    const hasLanded = isDone ?? ((snapshot: DesktopSnapshot): boolean => showsChange(earlier, snapshot));
    let { settled } = await this.waitForIdle(0);
    const end = performance.now() + timeoutMs * this.client.helper.slowdown();
    while (!hasLanded(this.now) && this.mayReadAgain(end))
      ({ settled } = await this.waitForIdle(end - performance.now()));
    if (!settled) this.notes.push('The app was still drawing when it was read, so more may change.');
    return this.now;
  }

  compareLook(): Promise<PixelChange | undefined> {
    return compareLook(this);
  }

  async read(options?: { thorough: boolean }): Promise<DesktopSnapshot> {
    const start = performance.now();
    this.now = await this.client.read(this.deadline, options);
    this.lastRead = { start, durationMs: performance.now() - start };
    return this.now;
  }

  /** The app has had its time only when a read has begun after `end`. */
  private mayReadAgain(end: number): boolean {
    return performance.now() < end || (this.lastRead.start < end && this.hasTimeToRead);
  }

  private get hasTimeToRead(): boolean {
    return this.deadline.remainingMs > SPARE_READS * this.lastRead.durationMs;
  }

  private async waitForIdle(firstMs: number): Promise<{ settled: boolean }> {
    const end =
      performance.now() + Math.min(SETTLE_TIMEOUT_MS * this.client.helper.slowdown(), this.deadline.remainingMs / 4);
    for (let first_ms = Math.max(0, firstMs), isFirst = true; ; first_ms = 0, isFirst = false) {
      const limit_ms = Math.max(0, end - performance.now());
      const { settled } = await this.client.call('settle', { quiet_ms: QUIET_MS, first_ms, limit_ms }, this.deadline);
      const { disturbed } = await this.read();
      // A disturbed read may have a new window without its content, so even a late one is repeated once.
      const mayRepeat = performance.now() < end || (isFirst && this.hasTimeToRead);
      if (!settled || !disturbed || !mayRepeat) return { settled: settled && !disturbed };
    }
  }
}

/** A click moves the focus or closes a menu at once. What it was for may come later. */
function showsChange(before: DesktopSnapshot, after: DesktopSnapshot): boolean {
  const changes = diff(before, after);
  const stateKey = ({ states }: { states: Set<string> }): string =>
    [...states]
      .filter((state) => state !== 'focused' && state !== 'blocked' && state !== 'selected')
      .sort()
      .join();
  const changed = changes.changed.filter(
    (pair) =>
      pair.before.name !== pair.after.name ||
      pair.before.value !== pair.after.value ||
      stateKey(pair.before) !== stateKey(pair.after),
  );
  const gone = changes.gone.filter(
    (element) => !before.openItems.has(element) && element.role !== 'popup menu' && element.role !== 'popover',
  );
  return !isUnchanged({ ...changes, changed, gone });
}
