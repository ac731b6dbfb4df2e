import { escapeForPattern, quote, tidy } from '../tree/text.js';
import { PLACEHOLDER, withoutUrlCredentials } from './redaction.js';

// Anything shorter is in every other sentence, and hiding it there would spell it out.
const MIN_SECRET_LENGTH = 3;
// Argus fills these itself. A password such as "high" or "2026" must not garble them.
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

  /** Whether it is new. */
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

  /** Paths that begin like this are left whole, so that they still lead to their files. */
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

  /** Where long text was clipped with "…", the piece of a secret on either side of the cut is hidden too. */
  private redactCuts(text: string): string {
    const parts = text.split('…');
    const longest = (fits: (secret: string, length: number) => boolean, most: number): number => {
      let best = 0;
      for (const secret of this.spellings) {
        for (let length = Math.min(secret.length, most); length > best && length >= MIN_SECRET_LENGTH; length--) {
          if (fits(secret, length)) best = length;
        }
      }
      return best;
    };
    return parts
      .map((part, index) => {
        const head = index > 0 ? longest((secret, length) => part.startsWith(secret.slice(-length)), part.length) : 0;
        const tail =
          index < parts.length - 1
            ? longest((secret, length) => part.endsWith(secret.slice(0, length)), part.length)
            : 0;
        return `${head ? PLACEHOLDER : ''}${part.slice(head, part.length - tail)}${tail ? PLACEHOLDER : ''}`;
      })
      .join('…');
  }
}
