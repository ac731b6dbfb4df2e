import { isReachable } from '../tree/element.js';
import { clip, quote } from '../tree/text.js';
import { defineAssertion } from './shared/definition.js';
import { elementAssertion, elementFields, matching, soughtElement } from './shared/element.js';
import { expectAbsent, visibleText } from './shared/presence.js';

export const elementAbsent = defineAssertion({
  ...elementAssertion,
  about: 'No element has this whole label.',
  fields: { ...elementFields, anchor: visibleText.optional() },
  evaluate(assertion, context) {
    const sought = soughtElement(assertion, context);
    const blocked = `${quote(clip(assertion.name, 200))} lies behind a dialog or overlay. Close that first.`;
    return expectAbsent(context, {
      ...sought,
      whyUnreachable: (snapshot) =>
        sought.whyUnreachable(snapshot) ??
        (matching(assertion, snapshot, true).every(isReachable) ? undefined : blocked),
    });
  },
});
