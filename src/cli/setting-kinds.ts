import { isAbsolute, resolve } from 'node:path';
import { safeRelativePath, withHome } from '../system/paths.js';

export interface Setting<Value> {
  /** In commander's syntax. Rarely used settings have only a variable. */
  flag?: string;
  variable?: string;
  /** For `--help` and the manual. It ends with `(default: …)`, unless the fallback is a number, a toggle or an empty list. */
  help: string;
  /** Extra Markdown for the manual. */
  more?: string;
  /** Which table of the manual lists it. The default is the first. */
  topic?: 'browser' | 'vm' | 'monitor';
  /** Describes a valid value, for the error message. */
  expected: string;
  /** Undefined for a bad value. */
  parse(text: string): Value | undefined;
  fallback(env: NodeJS.ProcessEnv): Value;
}

type Kind<Value> = Pick<Setting<Value>, 'expected' | 'parse' | 'fallback'>;

export function oneOf<Value extends string>(
  values: readonly Value[],
  fallback: Value,
  aliases?: Map<string, Value>,
): Kind<Value> {
  return {
    expected: `one of ${values.join(', ')}`,
    parse: (text) => values.find((value) => value === text.toLowerCase()) ?? aliases?.get(text.toLowerCase()),
    fallback: () => fallback,
  };
}

export function seconds(fallback: number, max: number): Kind<number> {
  return {
    expected: `a number of seconds above 0 and at most ${max}`,
    parse: (text) => (Number(text) > 0 && Number(text) <= max ? Number(text) : undefined),
    fallback: () => fallback,
  };
}

/** A setting that is unset by default. */
export function optional<Value>(expected: string, parse: Setting<Value>['parse']): Kind<Value | undefined> {
  return { expected, parse, fallback: () => undefined };
}

export const path = optional('a path', (text) => (text ? resolve(withHome(text)) : undefined));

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

export const folders: Kind<string[]> = {
  expected: 'a JSON array of absolute paths, such as ["/home/ada/fixtures"]',
  parse: listOf((text) => (isAbsolute(text) || text.startsWith('~') ? path.parse(text) : undefined)),
  fallback: () => [],
};

export const origins = optional(
  'a JSON array of origins, such as ["http://localhost:3000"]',
  listOf((text) => (/^https?:\/\/[^/*?#@,;]+\/?$/i.test(text) ? new URL(text).origin : undefined)),
);

export const relativePaths: Kind<string[]> = {
  expected: 'comma-separated relative paths that stay inside their folder',
  parse(text) {
    const paths = text.split(',').map((each) => safeRelativePath(each.trim()));
    return paths.includes(undefined) ? undefined : (paths as string[]);
  },
  fallback: () => [],
};
