export const MAX_TYPED_TEXT_LENGTH = 20_000;

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\ufffc]/gu;
export const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
// One character of an unspaced script, a word or number with its inner marks, or one symbol.
const WORD = new RegExp(
  `[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}]|(?<=\\p{L})'(?=\\p{L})|(?<=\\p{N})[.,](?=\\p{N}))+|[^\\s_]`,
  'gu',
);

export function tidy(text: string): string {
  // Apps put invisible direction marks around numbers.
  return text
    .replace(/[\u200e\u200f]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Removes differences that do not matter to a reader, such as case and the style of quotes. */
export function fold(text: string): string {
  // Most texts need none of the rest, and each element's is folded several times.
  if (/^[\w.,-]+(?: [\w.,-]+)*$/.test(text)) return text.toLowerCase();
  return tidy(
    text
      .replace(INVISIBLE, '')
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[‘’‚‛`"“”„«»]/g, "'")
      .replace(/[‐‑‒–—−]/g, '-')
      // Clocks draw a ratio sign for the colon, and may space it out.
      .replace(/[∶꞉]/g, ':')
      .replace(/(?<=\d)\s+:\s+(?=\d)/g, ':'),
  );
}

/** The form in which labels are compared. */
export function normalize(text: string): string {
  const folded = fold(text);
  return folded.replace(/(?: ?(?:\.\.\.|:)){1,3}$/, '') || folded;
}

export function words(text: string): string[] {
  return normalize(text).match(WORD) ?? [];
}

/** Turns a name from code, such as `apiKey` or `delete_all`, into words. */
export const splitIdentifier = (text: string): string => text.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');

/** At most `limit` UTF-16 units, ending in "…" if anything was cut. Never splits a surrogate pair. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** What moves a cursor or turns the text around it, apart from tabs and line ends. */
export const CONTROLS = /(?!\r\n)[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Writes them as JSON does, so that JSON text keeps its meaning. */
export const escapeControls = (text: string): string =>
  text.replace(CONTROLS, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Quotes text from the app on one line, so that it cannot be mistaken for Argus's own output. */
export const quote = (text: string): string => escapeControls(JSON.stringify(text));

/** A word list that is written as one string. */
export const setOf = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export const escapeForPattern = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
