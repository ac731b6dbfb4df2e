import { escapeForPattern } from '../tree/text.js';
import { decodings, encodedRuns, type Range } from './decoding.js';
import { Matcher } from './matcher.js';
import { PLACEHOLDER, withoutUrlCredentials } from './redaction.js';

// Such as a token whose JSON holds a header for basic authentication.
const MAX_BINARY_DEPTH = 2;
// More bytes are likely an image, which would take seconds to decode in every way.
const MAX_NESTED_LENGTH = 20_000;
// Argus sets these fields itself. A password such as "high" or "2026" must not corrupt them.
const OWN_FIELDS = new Set(
  'kind method by verb button direction surface result host status tool severity type verdict category error_code id finding_id run_id path sha256 timestamp started_at desktop'.split(
    ' ',
  ),
);

export const isOwnField = (key: string): boolean => OWN_FIELDS.has(key);

/** Remembers secrets, and hides them in everything that leaves the process, however an app has encoded them. */
export class Vault {
  private readonly matcher = new Matcher();
  private readonly kept: string[] = [];

  /** `onNew` lets what was stored earlier be redacted again. */
  constructor(private readonly onNew?: () => void) {}

  /** Returns whether any is new. What was stored is redacted once for all of them, as a page may list hundreds. */
  add(...secrets: string[]): boolean {
    const added = secrets.filter((secret) => this.matcher.add(secret));
    if (added.length === 0) return false;
    // A browser leaves a percent sign as it is, so decoding a URL also decodes what only looks like an escape.
    for (const { text } of added.flatMap((secret) => decodings(secret).slice(1))) this.matcher.add(text);
    this.onNew?.();
    return true;
  }

  /** Paths under this folder are not redacted, so that they stay valid. */
  keepPathsUnder(folder: string): void {
    this.kept.push(escapeForPattern(folder));
  }

  readonly redact = <T>(value: T): T => this.redactValue(value) as T;

  private redactValue(value: unknown): unknown {
    if (typeof value === 'string') return withoutUrlCredentials(this.withoutKnown(value));
    if (Array.isArray(value)) return value.map((item) => this.redactValue(item));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        isOwnField(key) && typeof item === 'string' ? item : this.redactValue(item),
      ]),
    );
  }

  private withoutKnown(text: string): string {
    if (this.matcher.isEmpty) return text;
    const untouched = new RegExp(
      `(${[escapeForPattern(PLACEHOLDER), ...this.kept.map((folder) => `${folder}[\\w./-]*`)].join('|')})`,
    );
    return text
      .split(untouched)
      .map((part, index) => (index % 2 === 1 ? part : withPlaceholders(part, this.find(part))))
      .join('');
  }

  private find(whole: string, depth = 0): Range[] {
    if (depth > 0 && whole.length > MAX_NESTED_LENGTH) return this.matcher.find(whole);
    const verdicts = new Map<string, boolean>();
    return decodings(whole).flatMap(({ text, source }) => {
      const ranges = this.matcher.find(text);
      for (const { range, bytes } of depth < MAX_BINARY_DEPTH ? encodedRuns(text) : []) {
        const holdsSecret = verdicts.get(bytes) ?? this.find(bytes, depth + 1).length > 0;
        verdicts.set(bytes, holdsSecret);
        if (holdsSecret) ranges.push(range);
      }
      return ranges.map(source);
    });
  }
}

function withPlaceholders(text: string, ranges: Range[]): string {
  let [result, end] = ['', -1];
  for (const [from, to] of ranges.sort(([a], [b]) => a - b)) {
    if (from > end) result += text.slice(Math.max(0, end), from) + PLACEHOLDER;
    end = Math.max(end, to);
  }
  return result + text.slice(Math.max(0, end));
}
