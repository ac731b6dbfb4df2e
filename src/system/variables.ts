// In a scenario or configuration, `${NAME}` expands to that environment variable, and `$${` is a literal `${`.
import { isSecretVariable } from '../secrets/classifier.js';
import { ArgusError } from './errors.js';

const VARIABLE = /\$\$\{|\$\{([A-Za-z_]\w*)\}/g;

export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as T;
}

export const variablesIn = (value: unknown): string[] =>
  [...JSON.stringify(value).matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);

/** The variables whose names mark them as secrets, wherever they are used. */
export const secretVariablesIn = (value: unknown): string[] => variablesIn(value).filter(isSecretVariable);

/** With `only`, other names are not expanded: text from a model must not read the rest of the environment. */
export function expand<T>(value: T, only?: string[]): T {
  return mapTexts(value, (text) =>
    text.replace(VARIABLE, (written, name: string | undefined) => {
      if (name === undefined) return '${';
      if (only && !only.includes(name)) return written;
      // Only a shell keeps PWD up to date.
      const found = name === 'PWD' ? process.cwd() : process.env[name];
      // CI systems set a missing secret to the empty string.
      if (found) return found;
      throw new ArgusError(
        'invalid_argument',
        `The variable ${name} is empty or not set.`,
        'Set it in the environment. For a plain ${, write $${.',
      );
    }),
  );
}
