import { escapeForPattern, quote } from '../tree/text.js';
import { PLACEHOLDER } from './redaction.js';
import { isOwnField, Vault } from './vault.js';

const typedName = (number: number): string => `ARGUS_TYPED_${number}`;

export class TypedValues {
  private readonly values: string[];
  private readonly vault = new Vault();
  /** The variables that `withVariables` has used. */
  private readonly used = new Set<number>();

  constructor(typed: string[]) {
    this.values = [...new Set(typed.flatMap((text) => text.split(PLACEHOLDER)).map((text) => text.trim()))].filter(
      Boolean,
    );
    // The vault ignores a value of one or two characters, but not in its quotes.
    for (const value of this.values) for (const form of [value, quote(value), `“${value}”`]) this.vault.add(form);
  }

  get variables(): string[] {
    return [...this.used].sort((a, b) => a - b).map(typedName);
  }

  redact<T>(value: T): T {
    const withoutShort = JSON.parse(JSON.stringify(value), (key, item) =>
      typeof item === 'string' && !isOwnField(key) && this.values.includes(item.trim()) ? PLACEHOLDER : item,
    );
    return this.vault.redact(withoutShort);
  }

  /** Puts a scenario's variable wherever a value stands as whole words. Undefined if one is left in another form. */
  withVariables(text: string): string | undefined {
    if (this.values.length === 0) return text;
    const any = this.values
      .toSorted((a, b) => b.length - a.length)
      .map(escapeForPattern)
      .join('|');
    const pieces = text.split(new RegExp(`(\\$\\{\\w+\\}|(?<![\\p{L}\\p{N}])(?:${any})(?![\\p{L}\\p{N}]))`, 'u'));
    if (pieces.some((piece, index) => index % 2 === 0 && this.vault.redact(piece) !== piece)) return undefined;
    // `$${NAME}` is how a scenario writes a literal `${NAME}`.
    if (pieces.some((piece, index) => piece.endsWith('$') && this.values.includes(pieces[index + 1] ?? '')))
      return undefined;
    const replaced = pieces.map((piece, index) => {
      const number = this.values.indexOf(piece) + 1;
      if (index % 2 === 0 || number === 0) return piece;
      this.used.add(number);
      return `\${${typedName(number)}}`;
    });
    return replaced.join('');
  }

  /** The values of the variables, for running the test. */
  get environment(): Record<string, string> {
    return Object.fromEntries(this.values.map((value, index) => [typedName(index + 1), value]));
  }
}
