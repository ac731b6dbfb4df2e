import type { Dialog } from 'playwright-core';
import { clip, quote } from '../../../tree/text.js';
import { BoundedLog } from '../../bounded-log.js';
import type { PromptAnswer } from '../prompt-answer.js';

export interface DialogAnswer {
  accept: boolean;
  /** For a prompt. */
  text?: string;
}

/** Answers each dialog immediately, because an open dialog blocks the page and every call into it. */
export class Dialogs {
  /** Applies to dialogs of the current action. */
  acceptAll = false;
  acceptsUnload = false;
  /** Applies to the next dialog, whenever it opens. */
  next: DialogAnswer | undefined;
  /** A beforeunload dialog was dismissed. */
  wasUnloadDismissed = false;
  /** The prompt that got a prepared text, until the driver has judged it. */
  answered: PromptAnswer | undefined;
  private readonly unreported: BoundedLog<string>;

  constructor(capacity: number) {
    this.unreported = new BoundedLog(capacity);
  }

  /** Returns whether it was accepted. */
  answer(dialog: Dialog): boolean {
    const kind = dialog.type();
    const { accept, text } = this.next ?? {
      accept: this.acceptAll || (this.acceptsUnload && kind === 'beforeunload'),
      text: undefined,
    };
    this.next = undefined;
    if (accept && text && kind === 'prompt') this.answered = { question: dialog.message(), text };
    this.wasUnloadDismissed ||= kind === 'beforeunload' && !accept;
    const what =
      kind === 'beforeunload'
        ? 'The page asked whether to leave it'
        : `${kind === 'alert' ? 'An' : 'A'} ${kind} dialog said ${quote(clip(dialog.message(), 500))}`;
    const outcome =
      kind === 'alert'
        ? 'It was closed.'
        : accept
          ? 'It was accepted.'
          : 'It was dismissed: to accept it, repeat the action with accept_dialog.';
    this.unreported.add(`${what}. ${outcome}`);
    // The page may be gone by now.
    (accept ? dialog.accept(text || dialog.defaultValue()) : dialog.dismiss()).catch(() => {});
    return accept;
  }

  takeReports(): string[] {
    const { entries, dropped } = this.unreported;
    this.unreported.clear();
    return [...(dropped > 0 ? [`${dropped} earlier dialogs were answered too, and are not listed.`] : []), ...entries];
  }
}
