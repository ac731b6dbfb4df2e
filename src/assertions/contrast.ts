import { named, quoted } from '../actions/shared/fields.js';
import { decimal } from '../system/lenient.js';
import { appearanceAssertion, describedFields, expectAppearance } from './shared/appearance.js';
import { inWords } from './shared/container.js';
import { defineAssertion, failed, inconclusive, PASSED } from './shared/definition.js';
import { contrastCheck } from './shared/playwright-appearance.js';

// WCAG's level AA for ordinary text.
const DEFAULT_RATIO = 4.5;

/** Rounded down, so that a ratio which falls short never prints as the one that was asked for. */
const format = (ratio: number): string => `${Math.floor(ratio * 100 + 1e-6) / 100}:1`;

export const contrast = defineAssertion({
  ...appearanceAssertion,
  about: "The WCAG contrast ratio of the element's text, as it is drawn, is at least this.",
  short: 'of',
  fields: { ...describedFields, at_least: decimal(1, 21).default(DEFAULT_RATIO) },
  words: (assertion) => `of ${quoted(assertion.of)}${inWords(assertion)} at least ${assertion.at_least}`,
  sentence: (assertion) =>
    `${named(assertion.of)}${inWords(assertion)} has a contrast of at least ${assertion.at_least}:1`,
  evaluate: (assertion, context) =>
    expectAppearance(context, assertion, async (element, snapshot, name) => {
      if (element.states.has('blocked') || element.underOverlay)
        return inconclusive(`${name} is behind a dialog, menu or overlay, which may dim it.`);
      const ratio = await context.driver.contrastOf?.(element, snapshot, context.deadline);
      if (!ratio || 'doubt' in ratio) return inconclusive(`${name} ${ratio?.doubt ?? 'cannot be measured'}.`);
      if (ratio.low + 1e-6 >= assertion.at_least) return PASSED;
      const [low, high] = [format(ratio.low), format(ratio.high)];
      const measured = `${name} has a contrast ${low === high ? `of ${low}` : `between ${low} and ${high}`}.`;
      return (ratio.high < assertion.at_least ? failed : inconclusive)(measured);
    }),
  playwright: contrastCheck,
});
