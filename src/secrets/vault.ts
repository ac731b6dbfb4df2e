import { escapeForPattern, quote, tidy } from '../tree/text.js';
import { PLACEHOLDER, withoutUrlCredentials } from './redaction.js';

// A shorter secret occurs in ordinary text, and redacting it there would reveal it.
const MIN_SECRET_LENGTH = 3;
// Argus sets these fields itself. A password such as "high" or "2026" must not corrupt them.
const OWN_FIELDS = new Set(
  'kind method by verb button direction surface result host status tool severity type verdict category error_code id finding_id run_id path sha256 timestamp started_at desktop'.split(
    ' ',
  ),
);

/** Remembers what was typed into secure fields, and hides it in everything that leaves the process. */
export class Vault {
  private readonly spellings = new Set<string>();
  private readonly kept: string[] = [];
  private pattern: RegExp | undefined;

  /** Returns whether the secret is new. */
  add(secret: string): boolean {
    const known = this.spellings.size;
    // As typed, as a label shows it, inside quotes, inside quoted JSON, in a URL, and in a form.
    const inQuotes = quote(secret).slice(1, -1);
    const forms = [
      secret,
      tidy(secret),
      inQuotes,
      quote(inQuotes).slice(1, -1),
      encodeURIComponent(secret.toWellFormed()),
      new URLSearchParams({ '': secret }).toString().slice(1),
    ];
    if (secret.trim().length >= MIN_SECRET_LENGTH) for (const form of forms) this.spellings.add(form);
    if (this.spellings.size === known) return false;
    const longestFirst = [...this.spellings].sort((a, b) => b.length - a.length);
    this.pattern = new RegExp(longestFirst.map(escapeForPattern).join('|'), 'g');
    return true;
  }

  /** Paths under this folder are not redacted, so that they stay valid. */
  keepPathsUnder(folder: string): void {
    this.kept.push(escapeForPattern(folder));
  }

  readonly redact = <T>(value: T): T => this.redactValue(value) as T;

  private redactValue(value: unknown): unknown {
    if (typeof value === 'string') return this.redactText(value);
    if (Array.isArray(value)) return value.map((item) => this.redactValue(item));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        OWN_FIELDS.has(key) && typeof item === 'string' ? item : this.redactValue(item),
      ]),
    );
  }

  private redactText(given: string): string {
    const text = withoutUrlCredentials(given);
    if (!this.pattern) return text;
    const untouched = new RegExp(
      `(${[escapeForPattern(PLACEHOLDER), ...this.kept.map((folder) => `${folder}[\\w./-]*`)].join('|')})`,
    );
    return text
      .split(untouched)
      .map((part, index) =>
        index % 2 === 1 ? part : this.redactCuts(part.replace(this.pattern as RegExp, PLACEHOLDER)),
      )
      .join('');
  }

  /** Where text was clipped with "…", also hides the piece of a secret on either side of the cut. */
  private redactCuts(text: string): string {
    const parts = text.split('…');
    return parts
      .map((part, index) => {
        const head = index > 0 ? this.longestPiece(part, (secret, n) => part.startsWith(secret.slice(-n))) : 0;
        const isLast = index === parts.length - 1;
        const tail = isLast ? 0 : this.longestPiece(part, (secret, n) => part.endsWith(secret.slice(0, n)));
        return `${head ? PLACEHOLDER : ''}${part.slice(head, part.length - tail)}${tail ? PLACEHOLDER : ''}`;
      })
      .join('…');
  }

  private longestPiece(text: string, matches: (secret: string, length: number) => boolean): number {
    let best = 0;
    for (const secret of this.spellings) {
      for (let length = Math.min(secret.length, text.length); length > best && length >= MIN_SECRET_LENGTH; length--) {
        if (matches(secret, length)) best = length;
      }
    }
    return best;
  }
}
