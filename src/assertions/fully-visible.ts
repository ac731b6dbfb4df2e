import { named, quoted } from '../actions/shared/fields.js';
import { appearanceAssertion, describedFields, expectAppearance } from './shared/appearance.js';
import { inWords } from './shared/container.js';
import { defineAssertion, failed, inconclusive, PASSED } from './shared/definition.js';
import { visibilityCheck } from './shared/playwright-appearance.js';

export const fullyVisible = defineAssertion({
  ...appearanceAssertion,
  about:
    'The element and its text are not clipped, cut off with an ellipsis, covered or outside their container. It may be scrolled out of view.',
  short: 'of',
  fields: describedFields,
  words: (assertion) => `${quoted(assertion.of)}${inWords(assertion)}`,
  sentence: (assertion) => `${named(assertion.of)}${inWords(assertion)} is fully visible`,
  evaluate: (assertion, context) =>
    expectAppearance(context, assertion, async (element, snapshot, name) => {
      const seen = await context.driver.visibilityOf?.(element, snapshot, context.deadline);
      if (seen?.problem) return failed(`${name} ${seen.problem}.`);
      return !seen || seen.doubt ? inconclusive(`${name} ${seen?.doubt ?? 'cannot be measured'}.`) : PASSED;
    }),
  playwright: visibilityCheck,
});
