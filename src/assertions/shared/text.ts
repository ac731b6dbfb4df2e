// What text_visible and text_absent share.
import { type Action, definitionOf, typedIn } from '../../actions/index.js';
import { quoted } from '../../actions/shared/fields.js';
import { yesOrNo } from '../../system/lenient.js';
import { isReachable, type Snapshot } from '../../tree/element.js';
import { occurrences } from '../../tree/visible-text.js';
import { type AssertionContext, within } from './definition.js';
import { visibleText } from './presence.js';
import { timesIn } from './search.js';

export interface TextAssertion {
  text: string;
  in_fields?: boolean;
  anchor?: string;
  within: number;
}

export const textFields = { text: visibleText, in_fields: yesOrNo.optional(), within };

export const textAssertion = {
  short: 'text',
  words: ({ text }: TextAssertion): string => quoted(text),
  measure: async ({ text }: TextAssertion, { driver, deadline, state }: AssertionContext): Promise<number> =>
    timesIn(await driver.snapshot(deadline, { thorough: true }), text, !isFreshlyTyped(text, state.actions)),
};

export const types = (action: Action, text: string): boolean =>
  !definitionOf(action).loads && occurrences(typedIn(action), text) > 0;

/** It was typed since the last load, so a field that holds it proves nothing. */
export function isFreshlyTyped(text: string, actions: Action[]): boolean {
  const last = actions.findLast((action) => definitionOf(action).loads || types(action, text));
  return !!last && types(last, text);
}

/** "Buy milk" that is still in the field it was typed into has not been added to any list. An editor's text counts. */
export function showsText({ text, in_fields }: TextAssertion, actions: Action[], snapshot: Snapshot): boolean {
  const last = actions.at(-1);
  const isUnsent = last?.kind === 'type' && !last.text.endsWith('\n') && types(last, text);
  if (timesIn(snapshot, text, in_fields ?? (isUnsent || !isFreshlyTyped(text, actions))) > 0) return true;
  const areas = snapshot.elements.flatMap((one) => (one.role === 'text area' && isReachable(one) && one.value) || []);
  return in_fields === undefined && occurrences(areas, text) > 0;
}
