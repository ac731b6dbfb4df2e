/** Reads a configuration, and changes one value in its text, so that comments and layout stay. */
export interface Syntax {
  name: string;
  /** Throws `Unparsable`. */
  parse(text: string): unknown;
  set(text: string, path: string[], value: unknown): string;
}

/** Reports only the line number, because the text may contain a secret. */
export class Unparsable extends Error {
  constructor(readonly line: number) {
    super(`line ${line} cannot be parsed`);
  }
}

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
