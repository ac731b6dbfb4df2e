// Redacts secrets that were not typed, by the name of their parameter, header or key.
import { isSecretName, isSecretPair, looksGenerated } from './classifier.js';

export const PLACEHOLDER = '[secret]';
/** Replaces a value that was not a string, so that a replay can ask for it as JSON. */
export const JSON_PLACEHOLDER = `${PLACEHOLDER} (JSON)`;

export const BEARER = /\b(Bearer|Basic) (?=[a-z.~+/_-]{0,200}[\d=])[\w.~+/=-]{8,}/gi;
const JWT = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;

const hide = (whole: string, opening: string, name: string, value: string): string =>
  isSecretPair(name, value) ? opening + PLACEHOLDER : whole;

export function withoutUrlCredentials(text: string): string {
  if (!/[=@…]|%3D|%40/i.test(text)) return text;
  return (
    text
      // A password may hold an @ of its own.
      .replace(/(?<=:\/\/|:\\\/\\\/)[^\s/?#"]{1,500}@/g, `${PLACEHOLDER}@`)
      .replace(/(?<=(?:^|[\s"'=(])\/\/)[^\s/?#":]{0,200}:[^\s/?#"]{1,300}@/g, `${PLACEHOLDER}@`)
      .replace(/(?<=%3A%2F%2F)(?:(?!%2F)[^\s/&#"]){1,500}%40/gi, `${PLACEHOLDER}%40`)
      // Clipped before its @. A port has only digits.
      .replace(/(?<=:\/\/)[^\s/?#@":[]{1,200}:(?!\d*…)[^\s/?#@"…]{1,300}…/g, `${PLACEHOLDER}…`)
      .replace(/(?<=[?&#])(([\w.%[\]-]{1,60})=)([^\s&#"\\]*)/g, hide)
      .replace(/(;(jsessionid|phpsessid|sid)=)([^\s?&#"\\;]*)/gi, `$1${PLACEHOLDER}`)
      // A URL inside a URL, as in `?next=`.
      .replace(/((?:%3F|%26|%23)([\w.-]{1,60})%3D)((?:(?!%26)[^\s&#"\\])*)/gi, hide)
  );
}

/** For what an app logs: objects as a console or Python prints them, and headers and pairs inside a sentence. */
export function withoutLoggedCredentials(text: string): string {
  return withoutBodyCredentials(text)
    .replace(BEARER, `$1 ${PLACEHOLDER}`)
    .replace(/('([\w-]{1,60})': b?')([^']*)/g, hide)
    .replace(/((?<=^|[\s(])([\w.-]{1,60})(?:=| = ))("[^"]*"?|'[^']*'?|[^\s&]+)/g, hide)
    .replace(/((?<=[{,] ?)([\w-]{1,60}): )([^\s,}]*)/g, hide);
}

export function withoutHeaderCredentials(headers: Record<string, string>): Record<string, string> {
  const hidden = (name: string, value: string): boolean =>
    !name.startsWith('access-control') && (isSecretPair(name, value) || /^(?:bearer|basic) /i.test(value));
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, hidden(name, value) ? PLACEHOLDER : value]),
  );
}

/** For an address that is only displayed. A token in its query may have any name. */
export const withoutQueryTokens = (url: string): string =>
  url.replace(/(?<=[?&][^=&#]{1,60}=)[^&#]+/g, (value) => (looksGenerated(value) ? PLACEHOLDER : value));

/** The attributes may come in any order, and a hidden token may have any name. */
function withoutFieldValue(tag: string): string {
  const attribute = (name: string): string =>
    new RegExp(`\\s${name}=\\\\?["']?([^\\s"'\\\\]*)`, 'i').exec(tag)?.[1] ?? '';
  const type = attribute('type').toLowerCase();
  return tag.replace(/(\svalue=\\?["']?)((?<=")[^"\\]*|(?<=')[^'\\]*|[^\s"'\\]*)/i, (whole, opening, value) =>
    value && (type === 'password' || isSecretName(attribute('name')) || (type === 'hidden' && looksGenerated(value)))
      ? opening + PLACEHOLDER
      : whole,
  );
}

/** Uses patterns, because a truncated body cannot be parsed. Covers JSON, forms, XML and HTML fields. */
export function withoutBodyCredentials(body: string): string {
  return (
    body
      // A form sent as a list of names and values.
      .replace(/("(?:name|key|field)"\s*:\s*"([^"\\]{1,60})"\s*,\s*"value"\s*:\s*")((?:[^"\\]|\\.)*)/g, hide)
      // An argument in GraphQL, or a property in a script.
      .replace(/((?<=[{(,]\s{0,8})(\w{1,60})\s*:\s*\\?["'])([^"'\\]*)/g, hide)
      .replace(
        /("([^"\\]{1,60})"\s*:\s*)("(?:[^"\\]|\\.)*"?|-?\d+|\[[^\]]*\]?|\{[^}]*\}?)/g,
        (whole, opening, name, value) => {
          if (isSecretPair(name, value)) return `${opening}"${PLACEHOLDER}"`;
          return /^[[{]/.test(value) ? opening + withoutBodyCredentials(value) : whole;
        },
      )
      .replace(/(\\"([^"\\]{1,60})\\"\s*:\s*\\")([^"\\]*)/g, hide)
      .replace(/((?:^|&)([\w.%[\]-]{1,60})=)([^&\s]*)/g, hide)
      .replace(/(name="([^"]{1,60})"\r?\n\r?\n)([^\r\n]*)/g, hide)
      .replace(/(name=["']?([\w-]{1,60})["']?[^<>]{0,200}? (?:value|content)=["'])([^"']*)/g, hide)
      .replace(/(<([\w:-]{1,60})>)([^<]*)/g, hide)
      .replace(/<input\b[^<>]{0,2000}/gi, withoutFieldValue)
      .replace(JWT, PLACEHOLDER)
  );
}
