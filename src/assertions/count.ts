import { quoted } from '../actions/shared/fields.js';
import { describe } from '../locator/describe.js';
import { contextLabels, parseDescription } from '../locator/grammar.js';
import { resolve } from '../locator/resolve.js';
import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { whole } from '../system/lenient.js';
import { isBlankCell, isReachable, type Snapshot, type UiElement } from '../tree/element.js';
import { categoryOf } from '../tree/roles.js';
import { plural, quote } from '../tree/text.js';
import { defineAssertion, failed, inconclusive, PASSED, waitUntil, within } from './shared/definition.js';
import { expectAbsent } from './shared/presence.js';

const IDLE_TIMEOUT_MS = 1000;
const number = whole(0, 1_000_000).optional();

export const count = defineAssertion({
  about:
    'That many elements match `of`, by whole labels or by kind, inside the container `in` if one is given. Blank cells are left out.',
  needs: 'elements',
  fields: { of: phrase, in: phrase.optional(), is: number, at_least: number, at_most: number, within },
  fromFields(fields) {
    const { is, at_least, at_most } = fields;
    if ((is === undefined) === ((at_least ?? at_most) === undefined))
      throw new Malformed('takes is, or at_least or at_most');
    if ((at_least ?? 0) > (at_most ?? Infinity)) throw new Malformed('is less than at_least', ['at_most']);
    return fields;
  },
  words({ of, in: container, is, at_least, at_most }) {
    const bounds = Object.entries({ is, 'at least': at_least, 'at most': at_most }).filter(
      ([, bound]) => bound !== undefined,
    );
    return `of ${quoted(of)}${container ? ` in ${quoted(container)}` : ''} ${bounds.flat().join(' ')}`;
  },
  async evaluate({ of, in: container, is, at_least: min = is ?? 0, at_most: max = is ?? Infinity, within }, context) {
    const { driver, deadline } = context;
    const scope = container ? ` in ${container}` : '';
    const description = of + scope;
    const matching = (snapshot: Snapshot, includeBlocked = false): UiElement[] =>
      readingsOf(of)
        .map((reading) => resolve(snapshot, reading + scope, { wholeLabel: true, includeBlocked, accept: isCountable }))
        .find(({ length }) => length > 0) ?? [];
    const isInRange = ({ length }: UiElement[]): boolean => length >= min && length <= max;
    const problemIn = (snapshot: Snapshot): string | undefined => container && containerProblem(snapshot, container);

    // A list that is still loading may pass through the right count.
    const wasBusy = max < Infinity && (await driver.waitForIdle(deadline, within * 1000));
    const snapshot = await waitUntil(context, within, (seen) => !problemIn(seen) && isInRange(matching(seen)));
    const problem = problemIn(snapshot);
    if (problem) return snapshot.gaps[0] ? inconclusive(`${problem} ${snapshot.gaps[0]}`) : failed(problem);
    const found = matching(snapshot);
    const result = `${quote(description)} matches ${plural(found.length, 'element')}`;
    if (found.length > max) return failed(`${result}.`);
    if (found.length >= min && max === Infinity) return PASSED;

    // From here on, one more match could change the outcome, so all of the view has to be known.
    if (!matching(snapshot, true).every(isReachable))
      return inconclusive(`${result}, and more lie behind a dialog or overlay.`);
    if (found.length === 0 && min === 0)
      return expectAbsent(context, { text: description, finds: (seen) => matching(seen).length > max, within: 0 });
    const identity = (seen: Snapshot): string =>
      matching(seen)
        .map((element) => element.id + describe(seen, element))
        .join();
    const first = identity(snapshot);
    let hasChanged = false;
    const unscrolled = await driver.scrollThrough?.(deadline, (seen) => (hasChanged = identity(seen) !== first));
    const pending = wasBusy && (await driver.waitForIdle(deadline, IDLE_TIMEOUT_MS));
    const doubt = hasChanged
      ? 'scrolling brings up others'
      : snapshot.gaps.length > 0
        ? 'not all could be read'
        : (unscrolled ?? pending);
    if (doubt) return inconclusive(`${result}, but ${doubt}.`);
    return isInRange(found) ? PASSED : failed(`${result}.`);
  },
});

/** Toolkits pad tables with blank cells, which nobody would count. */
const isCountable = (element: UiElement): boolean => !isBlankCell(element);

/** People count "rows" and "Delete buttons". As a mere label, that would match nothing and pass for a count of 0. */
function readingsOf(description: string): string[] {
  const singular = description.replace(/(?:(?<=x)es|s)$/i, '');
  return singular !== description && parseDescription(singular).some(({ kind }) => kind)
    ? [description, singular]
    : [description];
}

/** A container that is missing holds nothing, which must not pass for a count of 0. */
function containerProblem(snapshot: Snapshot, container: string): string | undefined {
  const { length } = resolve(snapshot, container, {
    wholeLabel: true,
    accept: ({ role }) => categoryOf(role) === 'container',
  });
  if (length > 1) return `The container ${quote(container)} matches ${length} elements.`;
  // A card or section is known by its heading.
  const hasHeading = contextLabels(`button in ${container}`).some(
    (label) => resolve(snapshot, quote(label), { exactOnly: true })[0],
  );
  return length === 1 || hasHeading ? undefined : `No container matches ${quote(container)}.`;
}
