import type { Snapshot } from '../tree/element.js';
import { clip, quote } from '../tree/text.js';
import { claimResult } from './shared/claim.js';
import { type AssertionContext, type Claim, defineAssertion, inconclusive, type Result } from './shared/definition.js';
import { textCheck } from './shared/playwright.js';
import { expectPresent } from './shared/presence.js';
import { search, timesIn } from './shared/search.js';
import { isFreshlyTyped, showsText, type TextAssertion, textAssertion, textFields, types } from './shared/text.js';

export const textVisible = defineAssertion({
  ...textAssertion,
  about: 'The text shows, as whole words in any case.',
  fields: textFields,
  fromFields: (fields): TextAssertion => fields,
  evaluate(assertion, context) {
    if (context.claim) return evaluateClaim(assertion, context, context.claim);
    const { text, in_fields, within } = assertion;
    const finds = (snapshot: Snapshot): boolean => showsText(assertion, context.state.actions, snapshot);
    return expectPresent(context, { text, finds, within }, (snapshot) => {
      const isInField = in_fields === undefined && timesIn(snapshot, text, true) > 0;
      return `${quote(clip(text, 200))} ${isInField ? 'is only in the field that it was typed into. To check a field, use value' : 'does not show'}.`;
    });
  },
  playwright: (assertion, facts) => textCheck(assertion, facts, true),
});

/** A finding's text is missing only from a view where it is known to belong. */
async function evaluateClaim(
  { text, anchor }: TextAssertion,
  context: AssertionContext,
  claim: Claim,
): Promise<Result> {
  const { actions } = context.state;
  const finds = (snapshot: Snapshot): boolean => timesIn(snapshot, text, !isFreshlyTyped(text, actions)) > 0;
  const { isFound, doubt } = await search(context, { ...claim, text, finds, anchor, needsKnownView: true });
  if (doubt) return inconclusive(doubt);
  const { counts = [] } = claim;
  const isCaused = !!anchor || counts.some(Boolean) || actions.some((action) => types(action, text));
  return claimResult(claim, { fails: !isFound, failedBefore: !counts[0], isCaused });
}
