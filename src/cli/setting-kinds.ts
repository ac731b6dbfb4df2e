import { isAbsolute, resolve } from 'node:path';
import { confined, withHome } from '../system/paths.js';

export interface Setting<Value> {
  /** As commander spells it. Those that are rarely changed have only a variable. */
  flag?: string;
  variable?: string;
  /** For `--help` and the manual. It ends with `(default: …)`, unless the fallback is a number, a toggle or an empty list. */
  help: string;
  /** What only the manual says, in Markdown. */
  more?: string;
  /** The manual's table for it, if not the first. */
  topic?: 'browser' | 'vm' | 'monitor';
  /** What a valid value is, for the error. */
  expected: string;
  /** Undefined for a bad value. */
  parse(text: string): Value | undefined;
  fallback(env: NodeJS.ProcessEnv): Value;
}

export function oneOf<Value extends string>(
  values: readonly Value[],
  aliases?: Map<string, Value>,
): Pick<Setting<Value>, 'expected' | 'parse'> {
  return {
    expected: `one of ${values.join(', ')}`,
    parse: (text) => values.find((value) => value === text.toLowerCase()) ?? aliases?.get(text.toLowerCase()),
  };
}

export function seconds(fallback: number, most: number): Pick<Setting<number>, 'expected' | 'parse' | 'fallback'> {
  return {
    expected: `a number of seconds above 0 and at most ${most}`,
    parse: (text) => (Number(text) > 0 && Number(text) <= most ? Number(text) : undefined),
    fallback: () => fallback,
  };
}

export const path = {
  expected: 'a path',
  parse: (text: string) => (text ? resolve(withHome(text)) : undefined),
};

type Kind<Value> = Pick<Setting<Value>, 'expected' | 'parse' | 'fallback'>;

export function toggle(fallback: boolean): Kind<boolean> {
  return {
    expected: '1 or 0',
    parse: (text) =>
      /^(?:1|true|yes|on)$/i.test(text) ? true : /^(?:0|false|no|off)$/i.test(text) ? false : undefined,
    fallback: () => fallback,
  };
}

export function amount(fallback: number): Kind<number> {
  return {
    expected: 'a whole number above 0',
    parse: (text) => (/^[1-9]\d{0,9}$/.test(text) ? Number(text) : undefined),
    fallback: () => fallback,
  };
}

function listOf(parseItem: (text: string) => string | undefined): (text: string) => string[] | undefined {
  return (text) => {
    try {
      const items = (JSON.parse(text) as string[]).map(parseItem);
      return items.includes(undefined) ? undefined : (items as string[]);
    } catch {
      return undefined;
    }
  };
}

export const folders = {
  expected: 'a JSON array of absolute paths, such as ["/home/ada/fixtures"]',
  parse: listOf((text) => (isAbsolute(text) || text.startsWith('~') ? path.parse(text) : undefined)),
};

export const origins = {
  expected: 'a JSON array of origins, such as ["http://localhost:3000"]',
  parse: listOf((text) => (/^https?:\/\/[^/*?#@,;]+\/?$/i.test(text) ? new URL(text).origin : undefined)),
};

export const relativePaths: Kind<string[]> = {
  expected: 'relative paths that stay inside their folder, with commas between',
  parse(text) {
    const paths = text.split(',').map((each) => confined(each.trim()));
    return paths.includes(undefined) ? undefined : (paths as string[]);
  },
  fallback: () => [],
};
