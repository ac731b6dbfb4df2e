// `${NAME}` in any text of a scenario or configuration is that variable of the environment, and `$${` is a plain `${`.
import { ArgusError } from './errors.js';

const VARIABLE = /\$\$\{|\$\{([A-Za-z_]\w*)\}/g;
const SECRET_NAME =
  /pass(?:w(?:or)?d|phrase|code)|secret|token|credential|apikey|(?:^|_)(?:pass|pw|pin|otp|key|auth)(?:_|$)|_pwd$/i;

export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as T;
}

export const variablesIn = (value: unknown): string[] =>
  [...JSON.stringify(value).matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);

/** Those that are secrets by their names, wherever they are used. */
export const secretVariablesIn = (value: unknown): string[] =>
  variablesIn(value).filter((name) => SECRET_NAME.test(name));

/** With `only`, other names stay as they are: what a model writes must not read the rest of the environment. */
export function expand<T>(value: T, only?: string[]): T {
  return mapTexts(value, (text) =>
    text.replace(VARIABLE, (written, name: string | undefined) => {
      if (name === undefined) return '${';
      if (only && !only.includes(name)) return written;
      const found = process.env[name];
      // CI systems give a secret that they lack as an empty one.
      if (found) return found;
      throw new ArgusError(
        'invalid_argument',
        `The variable ${name} is empty or not set.`,
        'Set it in the environment. For a plain ${, write $${.',
      );
    }),
  );
}
