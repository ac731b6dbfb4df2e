import { withoutLoggedCredentials } from '../secrets/redaction.js';
import { clip, plural, quote, tidy } from '../tree/text.js';
import { BoundedLog } from './bounded-log.js';
import type { LoggedError } from './driver.js';

const MAX_TEXT_LENGTH = 500;
const MAX_ERRORS_SHOWN = 2;

export interface LogSettings {
  allowSensitiveReads: boolean;
  maxErrors: number;
}

/** One line of bounded length. Unless `isVerbatim`, the credentials in it are hidden. */
export function logText(whole: string, isVerbatim: boolean): string {
  const start = tidy(clip(whole, MAX_TEXT_LENGTH * 2));
  return clip(isVerbatim ? start : withoutLoggedCredentials(start), MAX_TEXT_LENGTH);
}

// The same fault with another id or time in it.
const causeOf = ({ kind, text }: Pick<LoggedError, 'kind' | 'text'>): string =>
  `${kind} ${text.replace(/\?\S*/g, '').replace(/(?<!^)\b(?:[\da-f-]{8,}|\d+)\b/gi, '#')}`;

/** An app's errors, merged by cause, as get_errors lists them. */
export class MergedErrors {
  readonly log: BoundedLog<LoggedError>;
  private readonly byCause = new Map<string, LoggedError>();
  /** Not yet mentioned in any result. */
  private fresh: LoggedError[] = [];

  constructor(private readonly capacity: number) {
    this.log = new BoundedLog(capacity);
  }

  merge(error: LoggedError): void {
    const cause = causeOf(error);
    const known = this.byCause.get(cause);
    if (known && this.log.entries.includes(known)) return void known.count++;
    this.log.add(error);
    this.byCause.set(cause, error);
    if (this.byCause.size > this.capacity * 2)
      for (const [key, old] of this.byCause) if (!this.log.entries.includes(old)) this.byCause.delete(key);
    if (this.fresh.length < this.capacity) this.fresh.push(error);
  }

  takeFresh(): LoggedError[] {
    return this.fresh.splice(0);
  }

  /** A sentence about the errors that no result has mentioned yet, if there are any. */
  takeEvents(): string[] {
    const errors = this.takeFresh();
    const shown = errors.slice(0, MAX_ERRORS_SHOWN).map(({ text }) => quote(clip(text, 160)));
    const more = errors.length > shown.length ? ', …' : '';
    return errors.length > 0 ? [`${plural(errors.length, 'new error')} in get_errors: ${shown.join(', ')}${more}`] : [];
  }

  /** Forgets the oldest, which have been listed. */
  dismiss(count: number): void {
    const rest = this.log.entries.slice(count);
    this.fresh = [];
    this.log.clear();
    this.log.entries = rest;
  }
}
