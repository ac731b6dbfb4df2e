// A Playwright locator as data, so that the one which is checked on a page is the one which a test gets.
import { escapeForPattern } from '../tree/text.js';

export type Method =
  | `getBy${'Role' | 'Text' | 'Label' | 'Placeholder' | 'TestId'}`
  | ('locator' | 'filter' | 'or' | 'and' | 'nth' | 'named');

/** A `label` is kept as it was written, where redaction can find a secret in it, and becomes a pattern on use. */
type Value = string | number | boolean | { label: string } | { calls: Call[] };
type Options = Partial<Record<'name' | 'exact' | 'has' | 'visible', Value>>;
export type Call = [Method, ...(Value | Options)[]];

export interface Chain {
  /** The selectors of the iframes around it, outermost first. With `all`, it is looked for in every frame. */
  frames?: string[] | 'all';
  /** These and any nested calls begin at that frame. */
  calls: Call[];
}

/** The methods whose matches `named` joins. */
const NAMING = ['getByText', 'getByLabel', 'getByPlaceholder', 'getByAltText', 'getByTitle'];

export const NAMED_HELPER = `/** Whatever has this text, label, placeholder or tooltip. */
function named(scope: Pick<Locator, ${NAMING.map((method) => `'${method}'`).join(' | ')}>, label: RegExp): Locator {
  return ${NAMING.map((method, index) => (index > 0 ? `.or(scope.${method}(label))` : `scope.${method}(label)`)).join('')};
}
`;

/** The whole label in any case, with or without a closing colon, ellipsis or asterisk. */
function patternOf(label: string): RegExp {
  const source = escapeForPattern(label.trim().replace(/(?<=.)(?:\s*(?:\.\.\.|…|:))+$/, ''))
    .replace(/\s+/g, '\\s+')
    .replace(/['"`‘’“”]/g, '[\\x27\\x22‘’“”]');
  return new RegExp(`^\\s*${source}[\\s:*…]*(\\.{3})?$`, 'i');
}

/** The expression in a test. `root` stands for the page or frame. */
export function codeOf({ frames = [], calls }: Chain, page = 'page'): string {
  const root = [
    page,
    ...(frames === 'all' ? [] : frames).map((one) => `locator(${JSON.stringify(one)}).contentFrame()`),
  ];
  const write = (own: Call[]): string =>
    own.reduce(
      (code, [method, ...args]) =>
        method === 'named'
          ? `named(${code}, ${args.map(argument)})`
          : `${code}.${method}(${args.map(argument).join(', ')})`,
      root.join('.'),
    );
  const argument = (value: Value | Options): string => {
    if (typeof value !== 'object') return JSON.stringify(value);
    if ('label' in value) return String(patternOf(value.label));
    if ('calls' in value) return write(value.calls);
    return `{ ${Object.entries(value)
      .map(([key, item]) => `${key}: ${argument(item)}`)
      .join(', ')} }`;
  };
  return write(calls);
}

/** Makes the calls on one of Playwright's frames. */
export function applyCalls<Locator>(frame: object, calls: Call[]): Locator {
  const call = (on: object, method: string, args: unknown[]): object => Reflect.get(on, method).apply(on, args);
  const argument = (value: Value | Options): unknown => {
    if (typeof value !== 'object') return value;
    if ('label' in value) return patternOf(value.label);
    if ('calls' in value) return applyCalls(frame, value.calls);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, argument(item)]));
  };
  return calls.reduce<object>((on, [method, ...given]) => {
    const args = given.map(argument);
    if (method !== 'named') return call(on, method, args);
    return NAMING.map((name) => call(on, name, args)).reduce((all, one) => call(all, 'or', [one]));
  }, frame) as Locator;
}
