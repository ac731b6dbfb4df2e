// Agents paste a line of an outline where a text is asked for. No app shows such a line, so it would always be "absent".
import type { Assertion } from '../assertions/index.js';
import { outlineSuffixOf, parseDescription } from '../locator/grammar.js';
import { STATES } from '../tree/element.js';
import { ROLES } from '../tree/roles.js';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const NAMED = new RegExp(`^(?:${ROLES.join('|')})(?: ${QUOTED}(?: #\\d+)?| #\\d+)(?: (?:near|in) .+)?$`, 'su');
// The marks of a list of changes.
const PREFIX = /^\s*(?:[-+~] +)?/;

function isOutlineLine(line: string): boolean {
  const { suffix, value, notes } = outlineSuffixOf(line);
  const description = line.slice(0, line.length - suffix.length);
  const hasState = notes.every((note) => note === 'column' || (STATES as readonly string[]).includes(note));
  return NAMED.test(description) || hasState || (value !== undefined && (ROLES as string[]).includes(description));
}

/** The text that an anchor means: of an outline's line, its label. */
export function asAnchorText(anchor: string, isShown: (text: string) => boolean): string {
  const line = anchor.replace(PREFIX, '').trim();
  if (!isOutlineLine(line) || isShown(anchor)) return anchor;
  return parseDescription(line).find(({ quoted }) => quoted)?.label ?? anchor;
}

/** The same claim about the element, with its value and states. `isShown` says that the app did show these very words. */
export function asElementAssertion(assertion: Assertion, isShown: (text: string) => boolean): Assertion {
  if (assertion.kind !== 'text_visible' && assertion.kind !== 'text_absent') return assertion;
  const { kind, text, ...rest } = assertion;
  const name = text.replace(PREFIX, '').trim();
  if (!isOutlineLine(name) || isShown(text)) return assertion;
  return { ...rest, kind: kind === 'text_visible' ? 'element_exists' : 'element_absent', name };
}
