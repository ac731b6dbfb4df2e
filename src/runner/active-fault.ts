// A fault from its injection to the restart that ends it, and how the app took it.
import type { ActionOf } from '../actions/index.js';
import { FAILURE, messagesIn } from '../assertions/shared/messages.js';
import { withoutNumbers } from '../assertions/shared/warnings.js';
import { type ActionResult, type Driver, type InjectedFault, SAVE_GRACE_MS } from '../drivers/driver.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode } from '../system/errors.js';
import type { Snapshot } from '../tree/element.js';
import { clip, quote } from '../tree/text.js';

const POLL_MS = 200;

export class ActiveFault {
  /** What the app showed since the first action under the fault, oldest first. */
  readonly views: Snapshot[] = [];
  /** Why the steps that stand for the app's success state did not pass. */
  missed: string | undefined;
  /** These are known once it has ended. */
  hasTakenEffect = false;
  hasEnded = false;
  dialogs: string[] = [];
  private hasAsked = false;
  private readonly passed: string[] = [];
  private readonly expected: string[] = [];
  private lastActionAt: number | undefined;

  constructor(
    readonly action: ActionOf<'fault'>,
    private readonly driver: Driver,
    private readonly injected: InjectedFault,
    private readonly before: Snapshot,
  ) {}

  get hasActed(): boolean {
    return this.lastActionAt !== undefined;
  }

  /** The first new message that a save without a fault does not bring up, in words. */
  get report(): string | undefined {
    const usual = [...messagesIn(this.before, true), ...(this.action.usual ?? []), ...this.expected].map(
      withoutNumbers,
    );
    const isNew = (text: string): boolean => !usual.includes(withoutNumbers(text));
    const message = [...messagesOf(this.views, this.passed), ...this.dialogs].find(isNew);
    if (message !== undefined) return quote(clip(message, 200));
    return this.hasAsked ? 'a question before it would be left' : undefined;
  }

  /** The app has not claimed success, which `passes_if_reported` takes as a pass. */
  get admission(): string | undefined {
    if (this.report) return `It reported the failure, with ${this.report}.`;
    return this.missed && `It did not show its success state: ${this.missed}`;
  }

  /** The fault itself may end the app, or outlast an action's wait. */
  explains(error: unknown): boolean {
    if (this.action.name === 'slow_response') return hasCode(error, 'timeout') && !!error.data.delivered;
    return (
      this.action.name === 'killed_during_save' && hasCode(error, 'app_exited') && error.data.exit_signal === 'SIGKILL'
    );
  }

  expect(texts: string[]): void {
    this.expected.push(...texts);
  }

  async afterAction({ after, passedMessages = [] }: ActionResult, deadline: Deadline): Promise<void> {
    this.lastActionAt = performance.now();
    this.passed.push(...passedMessages);
    if (after.elements.length > 0) this.views.push(after);
    await this.injected.release?.(deadline);
  }

  /** Watches for a late message or retry, and then ends the fault around the restart. */
  async around<T>(deadline: Deadline, restart: () => Promise<T>): Promise<T> {
    const { driver, injected } = this;
    const look = async (): Promise<undefined> => {
      await injected.release?.(deadline);
      const snapshot = await driver.snapshot(deadline).catch((error: unknown) => {
        if (!this.explains(error)) throw error;
      });
      if (snapshot) this.views.push(snapshot);
    };
    const graceMs = this.action.name === 'killed_after_save' ? 0 : SAVE_GRACE_MS;
    await deadline.poll((this.lastActionAt ?? 0) + graceMs - performance.now(), POLL_MS, look);
    if (driver.waitForSaves) await driver.waitForSaves(deadline).then(look);
    await injected.end(deadline);
    try {
      return await restart();
    } finally {
      // An app that does not start again may be the fault's doing, which its caller has to know.
      ({
        hasTakenEffect: this.hasTakenEffect,
        hasAsked: this.hasAsked,
        dialogs: this.dialogs = [],
      } = await injected.outcome(deadline));
      this.hasEnded = true;
    }
  }
}

export const messagesOf = (views: Snapshot[], passed: string[]): string[] => [
  ...views.flatMap((view) => messagesIn(view, view === views.at(-1))),
  ...passed.filter((text) => FAILURE.test(text)),
];
