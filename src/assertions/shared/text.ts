// What text_visible and text_absent share.
import { type Action, definitionOf, typedIn } from '../../actions/index.js';
import { quoted } from '../../actions/shared/fields.js';
import { yesOrNo } from '../../system/lenient.js';
import { isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { fold } from '../../tree/text.js';
import { occurrences, phrasePattern, visibleLines } from '../../tree/visible-text.js';
import { type Contained, container, elementsIn, inWords, narrowed } from './container.js';
import { type Moment, type Reading, within } from './definition.js';
import { visibleText } from './presence.js';
import { timesIn } from './search.js';

export interface TextAssertion extends Contained {
  text: string;
  in_fields?: boolean;
  anchor?: string;
  within: number;
}

export const textAssertion = {
  short: 'text',
  fields: { text: visibleText, in: container, in_fields: yesOrNo.optional(), anchor: visibleText.optional(), within },
  words: (assertion: TextAssertion): string => quoted(assertion.text) + inWords(assertion),
  subjects: ({ text }: TextAssertion): string[] => [text],
};

export const types = (action: Action, text: string): boolean =>
  !definitionOf(action).loads && occurrences(typedIn(action), text) > 0;

/** It was typed since the last load, so a field that holds it proves nothing. */
export function isFreshlyTyped(text: string, actions: Action[]): boolean {
  const last = actions.findLast((action) => definitionOf(action).loads || types(action, text));
  return !!last && types(last, text);
}

/** Whose values count. "Buy milk" that is still in the field it was typed into has not been added to any list. An editor's text counts. */
export function fieldsRead({ text, in_fields }: TextAssertion, actions: Action[]): 'all' | 'areas' | 'none' {
  if (in_fields !== undefined) return in_fields ? 'all' : 'none';
  const last = actions.at(-1);
  const isUnsent = last?.kind === 'type' && !last.text.endsWith('\n') && types(last, text);
  return isUnsent || !isFreshlyTyped(text, actions) ? 'all' : 'areas';
}

export function showsText(assertion: TextAssertion, actions: Action[], whole: Snapshot): boolean {
  const [{ text }, snapshot, fields] = [assertion, narrowed(whole, assertion), fieldsRead(assertion, actions)];
  if (timesIn(snapshot, text, fields === 'all') > 0) return true;
  const areas = snapshot.elements.flatMap((one) => (one.role === 'text area' && isReachable(one) && one.value) || []);
  return fields === 'areas' && occurrences(areas, text) > 0;
}

/** Matches the text with any numbers in place of its own, so that "Cart 2" is found for "Cart 1". */
function withAnyNumber(text: string): RegExp {
  const { source } = phrasePattern(fold(text).replace(/\d+(?:[.,]\d+)*/g, '0'));
  return new RegExp(source.replaceAll('0', '\\d+(?:[.,]\\d+)*'), 'gu');
}

/** The innermost elements whose label or value has a match. */
export function elementsWith(elements: UiElement[], pattern: RegExp): UiElement[] {
  const found = elements.filter(
    (element) =>
      element.parent && isReachable(element) && fold(`${element.name} ${element.value ?? ''}`).match(pattern),
  );
  return found.filter(({ children }) => !children.some((child) => found.includes(child)));
}

/** `holds` says whether it shows. */
export function readText(assertion: TextAssertion, { snapshot, actions }: Moment): Reading {
  const { text } = assertion;
  const lines = visibleLines(narrowed(snapshot, assertion), { values: !isFreshlyTyped(text, actions) });
  const holds = showsText(assertion, actions, snapshot);
  const similar = fold(lines.join(' ')).match(withAnyNumber(text)) ?? [];
  const inside = elementsIn(snapshot, assertion);
  const marked = elementsWith(inside, holds ? phrasePattern(text) : withAnyNumber(text));
  return {
    holds,
    count: occurrences(lines, text),
    value: similar.length === 0 && holds ? [text] : [...similar],
    elements: marked.length > 0 || !assertion.in ? marked : inside.slice(0, 1),
  };
}
