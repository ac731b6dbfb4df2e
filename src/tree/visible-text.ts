import { isReachable, type Snapshot } from './element.js';
import { categoryOf } from './roles.js';
import { escapeForPattern, fold, UNSPACED } from './text.js';

const LETTER = `(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}_]`;
const IS_LETTER = new RegExp(`^${LETTER}$`, 'u');
const EDGE_PUNCTUATION = /^[\s'(]+|[\s.,;:!?')]+$/g;

/** The visible text, one line per block. The values of fields are included only with `values`. */
export function visibleLines({ lines, elements }: Snapshot, { values = false } = {}): string[] {
  const shown = elements.filter(isReachable);
  const typed = shown.flatMap(({ role, value }) =>
    value && (values || (!lines && categoryOf(role) !== 'edit')) ? [value] : [],
  );
  // The name of a field or an image is not drawn on it.
  const names =
    lines ?? shown.filter(({ role }) => categoryOf(role) !== 'edit' && role !== 'image').map(({ name }) => name);
  return [...names, ...typed].filter(Boolean);
}

/** Whole words and whole numbers: "Balance: 10" is not in "Balance: 10.50", nor "mail" in "e-mail". */
export function phrasePattern(phrase: string): RegExp {
  const folded = fold(phrase);
  const core = [...(folded.replace(EDGE_PUNCTUATION, '') || folded)];
  const [first = '', last = ''] = [core[0], core.at(-1)];
  const isDigit = (character: string): boolean => /\d/.test(character);
  const before = IS_LETTER.test(first)
    ? `(?<!${LETTER}|${LETTER}['-]${isDigit(first) ? '|\\d[.,:/]|(?:^|\\s)[-.]' : ''})`
    : '';
  const after = IS_LETTER.test(last) ? `(?!${LETTER}|['-]${LETTER}${isDigit(last) ? '|[.,:/]\\d' : ''})` : '';
  return new RegExp(before + escapeForPattern(core.join('')) + after, 'gu');
}

export function occurrences(lines: string[], phrase: string): number {
  return fold(lines.join(' ')).match(phrasePattern(phrase))?.length ?? 0;
}
