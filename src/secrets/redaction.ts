// Secrets that nobody typed, known by the name that they travel under.
export const PLACEHOLDER = '[secret]';
/** In the place of a value that was no text, so that a replay can ask for it in its own form. */
export const JSON_PLACEHOLDER = `${PLACEHOLDER} (JSON)`;

const SECRET_NAME =
  /pass(?:w(?:or)?d|phrase|code)|(?:^|[^a-z])(?:pass|pwd?|pin|otp|sid|sig|jwt|auth|cvv|cvc)(?:$|[^a-z])|(?:user|new|old|confirm)pass|secret|token|cookie|credential|authori[sz]ation|session[_-]?(?:id|key)?$|signature|(?:api|access|private)[_-]?key|[cx]srf|card[_-]?number/i;
// Short values under these names are promotion codes and sort keys. Long ones are OAuth codes and API keys.
const SECRET_IF_LONG = /^(?:code|key)$/i;
const LONG = 16;
const JWT = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

const isSecret = (name: string, value: string): boolean =>
  value !== '' && (isSecretName(name) || (SECRET_IF_LONG.test(name) && value.length >= LONG));

const hide = (whole: string, opening: string, name: string, value: string): string =>
  isSecret(name, value) ? opening + PLACEHOLDER : whole;

export function withoutUrlCredentials(text: string): string {
  if (!/[=@]/.test(text)) return text;
  return (
    text
      .replace(/(?<=:\/\/)[^\s/?#@"]{1,500}@/g, `${PLACEHOLDER}@`)
      .replace(/(?<=[?&#])([\w.%[\]-]{1,60})=([^\s&#"\\]*)/g, (pair, name, value) =>
        isSecret(name, value) ? `${name}=${PLACEHOLDER}` : pair,
      )
      .replace(/(;(jsessionid|phpsessid|sid)=)([^\s?&#"\\;]*)/gi, `$1${PLACEHOLDER}`)
      // A URL inside a URL, as in `?next=`.
      .replace(/((?:%3F|%26|%23)([\w.-]{1,60})%3D)((?:(?!%26)[^\s&#"\\])*)/gi, hide)
  );
}

/** For what a page logs: objects as the console prints them, and headers inside a sentence. */
export function withoutLoggedCredentials(text: string): string {
  return withoutBodyCredentials(text)
    .replace(/\b(Bearer|Basic) (?=\S*[\d=])[\w.~+/=-]{8,}/g, `$1 ${PLACEHOLDER}`)
    .replace(/((?<=[{,] ?)([\w-]{1,60}): )([^\s,}]*)/g, hide);
}

export function withoutHeaderCredentials(headers: Record<string, string>): Record<string, string> {
  const hidden = (name: string, value: string): boolean =>
    !name.startsWith('access-control') && (isSecret(name, value) || /^(?:bearer|basic) /i.test(value));
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, hidden(name, value) ? PLACEHOLDER : value]),
  );
}

/** By pattern and not by parsing, because a body may be cut short. It covers JSON, forms, XML and HTML fields. */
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
          if (isSecret(name, value)) return `${opening}"${PLACEHOLDER}"`;
          return /^[[{]/.test(value) ? opening + withoutBodyCredentials(value) : whole;
        },
      )
      .replace(/(\\"([^"\\]{1,60})\\"\s*:\s*\\")([^"\\]*)/g, hide)
      .replace(/((?:^|&)([\w.%[\]-]{1,60})=)([^&\s]*)/g, hide)
      .replace(/(name="([^"]{1,60})"\r?\n\r?\n)([^\r\n]*)/g, hide)
      .replace(/(name=["']?([\w-]{1,60})["']?[^<>]{0,200}? (?:value|content)=["'])([^"']*)/g, hide)
      .replace(/(<([\w:-]{1,60})>)([^<]*)/g, hide)
      .replace(JWT, PLACEHOLDER)
  );
}
