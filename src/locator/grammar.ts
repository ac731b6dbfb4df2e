import { ITEM_NOUNS, KINDS } from '../tree/roles.js';
import { parseRecorded, type RecordedElement } from './recorded-syntax.js';

export const MAX_DESCRIPTION_LENGTH = 1000;

/** One way to parse a description. */
export interface Query {
  label?: string;
  /** The label was quoted, so none of its words is grammar. */
  quoted?: boolean;
  /** A key of `KINDS`. */
  kind?: string;
  /** From 1; -1 is the last. */
  ordinal?: number;
  /** The ordinal is a word such as "second", and no `#2`. */
  isOrdinalWord?: boolean;
  near?: Query;
  /** On which side of `near` it is, if the description says. */
  side?: 'above' | 'below';
  within?: Query;
  /** `within` has to be a heading. */
  isUnderHeading?: boolean;
  /** How many words were taken as grammar instead of as part of a label. */
  cost: number;
}

interface Token {
  /** As written, quotes included. */
  source: string;
  /** The text inside the quotes, if it had any. */
  literal?: string;
}

const TOKEN = /"((?:[^"\\]|\\.)*)"(?=\s|$)|“([^”]*)”(?=\s|$)|['‘](\S(?:[^'’]*\S)?)['’](?=\s|$)|\S+/gsu;
// The value and states that follow a description on a line of an outline.
const OUTLINE_SUFFIX = /(?: = "((?:[^"\\]|\\.)*)")?(?: \[((?:[^"[\]]|"(?:[^"\\]|\\.)*")*)\])?$/su;
const ORDINAL_WORDS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth', 'tenth'];
const ARTICLES = new Set(['the', 'a', 'an', 'this', 'that']);
const NAMING_WORDS = new Set(['named', 'labeled', 'labelled', 'called', 'titled', 'containing', 'with', 'for']);
const NEAR_WORDS = new Set(['near', 'next to', 'beside', 'for', 'above', 'below']);
const WITHIN_WORDS = new Set(['in', 'inside', 'within', 'under', 'on', 'of']);
const MAX_RELATIONS = 2;
// Only the first few relation words are tried as grammar, which limits the number of parses.
const MAX_SPLITS = 4;
// A label that contains quotes is tried last, so that the form an outline prints always wins.
const MIXED_LABEL_COST = 100;

/**
 * Every parse of a description, the most literal first. "Sign in button" may be a label, a label
 * and a kind, or "Sign" inside a button: only the UI can decide.
 */
export function parseDescription(description: string): Query[] {
  const recorded = parseRecorded(description);
  if (recorded) return [queryFor(recorded)];
  const text = wholeLabelsOnly(description) ?? description.trim();
  const bare = text.replace(OUTLINE_SUFFIX, '');
  const parses = phrases(tokenize(text), MAX_RELATIONS);
  if (bare && bare !== text) {
    parses.push(...phrases(tokenize(bare), MAX_RELATIONS).map((query) => ({ ...query, cost: query.cost + 1 })));
  }
  return parses.sort((a, b) => a.cost - b.cost);
}

/** The rest of `exactly button "Save"`, in which every label has to match in full. */
export const wholeLabelsOnly = (description: string): string | undefined =>
  /^exactly ((?:[a-z]+ ){0,2}".*)$/s.exec(description.trim())?.[1];

/** Roughly the same, for code that asks what a description names. */
function queryFor({ role, label, near: [row] }: RecordedElement): Query {
  const near = row && { label: row.text, quoted: true, cost: 0 };
  return { label: label.text || undefined, quoted: true, kind: role, near, cost: 0 };
}

/** The value and the notes in brackets that end a pasted line of an outline. */
export function outlineSuffixOf(description: string): { suffix: string; value?: string; notes: string[] } {
  const [suffix = '', value, notes = ''] = OUTLINE_SUFFIX.exec(description.trim()) ?? [];
  const plain = notes.replace(/"(?:[^"\\]|\\.)*"/gsu, '');
  return { suffix, value: value && unescaped(value), notes: plain.split(',').map((note) => note.trim()) };
}

/** What the element may be called, from every parse of a description. */
export const targetLabels = (description: string): string[] => [
  ...new Set(parseDescription(description).flatMap(({ label }) => label ?? [])),
];

/** The labels after "near" or "in", from every parse of a description. */
export const contextLabels = (description: string): string[] =>
  parseDescription(description).flatMap(({ near, within }) => (near ?? within)?.label ?? []);

/** The steps of `File > Save As`, or undefined if the description is not a menu path. */
export function parseMenuPath(description: string): string[] | undefined {
  const steps: string[][] = [[]];
  for (const { source, literal } of tokenize(description)) {
    const parts = literal === undefined ? source.split(/->|[>→›▸]/) : [source];
    for (const [index, part] of parts.entries()) {
      if (index > 0) steps.push([]);
      if (part) steps.at(-1)?.push(part);
    }
  }
  return steps.length > 1 && steps.every((step) => step.length > 0) ? steps.map((step) => step.join(' ')) : undefined;
}

function tokenize(text: string): Token[] {
  return [...text.matchAll(TOKEN)].map(([source, escaped, curly, single]) => ({
    source,
    literal: escaped === undefined ? (curly ?? single) : unescaped(escaped),
  }));
}

function unescaped(text: string): string {
  try {
    return JSON.parse(`"${text}"`);
  } catch {
    return text;
  }
}

/** The tokens as grammar words. A quoted token keeps its quotes, so it matches none. */
const spelling = (tokens: Token[]): string => tokens.map(({ source }) => source.toLowerCase()).join(' ');

function phrases(tokens: Token[], relationsLeft: number): Query[] {
  const parses = heads(tokens);
  let splits = 0;
  for (let at = 1; relationsLeft > 0 && splits < MAX_SPLITS && at < tokens.length - 1; at++) {
    for (const length of [1, 2]) {
      const word = spelling(tokens.slice(at, at + length));
      if (!NEAR_WORDS.has(word) && !WITHIN_WORDS.has(word)) continue;
      const relation = NEAR_WORDS.has(word) ? 'near' : 'within';
      splits++;
      for (const context of phrases(tokens.slice(at + length), relationsLeft - 1)) {
        for (const head of heads(tokens.slice(0, at))) {
          const side = word === 'above' || word === 'below' ? ({ side: word } as const) : undefined;
          parses.push({ ...head, ...side, [relation]: context, cost: head.cost + length + context.cost });
        }
      }
    }
  }
  return parses;
}

/** [article] [ordinal] label-and-kind [#n] */
function heads(tokens: Token[]): Query[] {
  const first = spelling(tokens.slice(0, 1));
  // "Last name" is a label of its own, and not the last "Name".
  const isName = /^(?:(?:first|last) name|(?:First|Last) [Nn]ame)$/.test(`${tokens[0]?.source} ${tokens[1]?.source}`);
  const leading = isName ? undefined : ordinalOf(first);
  const trailing = /^#([1-9]\d{0,5})$/.exec(spelling(tokens.slice(-1)))?.[1];
  const counted = (rest: Token[], ordinal: number): Query[] =>
    labelsAndKinds(rest).map((query) => ({ ...query, ordinal, cost: query.cost + 1 }));
  const parses = labelsAndKinds(tokens);
  if (leading) parses.push(...counted(tokens.slice(1), leading).map((query) => ({ ...query, isOrdinalWord: true })));
  if (trailing) parses.push(...counted(tokens.slice(0, -1), Number(trailing)));
  if (ARTICLES.has(first) && !ARTICLES.has(spelling(tokens.slice(1, 2)))) {
    parses.push(...heads(tokens.slice(1)).map((query) => ({ ...query, cost: query.cost + 1 })));
  }
  return parses;
}

export function ordinalOf(word: string): number | undefined {
  if (word === 'last') return -1;
  return ORDINAL_WORDS.indexOf(word) + 1 || Number(/^(\d{1,6})(?:st|nd|rd|th)$/.exec(word)?.[1]) || undefined;
}

function labelsAndKinds(tokens: Token[]): Query[] {
  if (tokens.length === 0) return [];
  const parses = [labelled(tokens)];
  const add = (kindTokens: Token[], rest: Token[]): void => {
    const kind = spelling(kindTokens);
    if (!KINDS.has(kind) || (rest.length === 0 && ITEM_NOUNS.includes(kind))) return;
    const query: Query = rest.length > 0 ? labelled(rest) : { cost: 0 };
    parses.push({ ...query, kind, cost: query.cost + tokens.length - rest.length });
  };
  for (let length = 1; length <= Math.min(2, tokens.length); length++) {
    add(tokens.slice(-length), tokens.slice(0, -length));
    if (length === tokens.length) continue;
    add(tokens.slice(0, length), tokens.slice(length));
    if (NAMING_WORDS.has(spelling(tokens.slice(length, length + 1))) && tokens.length > length + 1) {
      add(tokens.slice(0, length), tokens.slice(length + 1));
    }
  }
  return parses;
}

function labelled(tokens: Token[]): Query {
  const literal = tokens.length === 1 ? tokens[0]?.literal : undefined;
  if (literal !== undefined) return { label: literal, quoted: true, cost: 0 };
  const mixed = tokens.some((token) => token.literal !== undefined);
  return { label: tokens.map(({ source }) => source).join(' '), cost: mixed ? MIXED_LABEL_COST : 0 };
}
