// What the attempts' views say about a failure, beyond its outcome.
import { isDeepStrictEqual } from 'node:util';
import { type Action, definitionOf as actionOf, typedIn, typesText } from '../actions/index.js';
import { definitionOf, subjectsOf } from '../assertions/index.js';
import { type Contained, narrowed } from '../assertions/shared/container.js';
import type { Moment, Reading } from '../assertions/shared/definition.js';
import { withoutNumbers } from '../assertions/shared/warnings.js';
import { type AssertionStep, type Basis, isActionStep } from '../ledger/receipts.js';
import { effectOf, elementOf, type Performed, targetOf } from '../runner/effect.js';
import { hasModal } from '../tree/element.js';
import { fold } from '../tree/text.js';
import { occurrences, visibleLines } from '../tree/visible-text.js';
import type { Attempt } from './attempt.js';

export const readingOf = ({ assertion }: AssertionStep, moment: Moment | undefined): Reading | undefined =>
  moment && definitionOf(assertion).read?.(assertion, moment);

const hasNumber = (text: string): boolean => /\d/.test(text);
const isAlike = (a: Reading | undefined, b: Reading | undefined): boolean =>
  a?.holds === b?.holds && isDeepStrictEqual(a?.value, b?.value);

/**
 * A fresh start does not reset the app's data, so the second attempt may have failed only because of the first.
 * They are compared before their last write, which lets earlier steps reset the data.
 */
export function hasCarriedOver(first: Attempt, second: Attempt, step: AssertionStep): boolean {
  const effects = first.performed.map(effectOf);
  const lastWrite = effects.findLastIndex(({ writes }) => writes);
  // A GET may write too, and an app may remember a sort order.
  const at = lastWrite >= 0 ? lastWrite : effects.length - 1;
  if (at < 0) return false;
  // An app may reopen on the last tab, and choosing a tab ends the same from any.
  const choosesTab = lastWrite < 0 && elementOf(first.performed[at] as Performed)?.role === 'tab';
  const [start, restart] = choosesTab ? [first.end, second.end] : [first.before[at], second.before[at]];
  if (choosesTab && first.outcome !== second.outcome) return false;
  // A user comes back on the page where the first attempt left them, which the load then replaces.
  const isLeftAtOnce =
    lastWrite < 0 && effects[at]?.kind === 'load' && first.performed[at - 1]?.action.kind === 'switch_user';
  if (!isLeftAtOnce && !isAlike(readingOf(step, start), readingOf(step, restart))) return true;
  const { read, failsOn, failsOnSight } = definitionOf(step.assertion);
  if (lastWrite < 0 && (failsOnSight || !read || first.outcome !== second.outcome)) return false;
  if (first.fingerprint !== second.fingerprint) return true;
  const linesAt = (moment: Moment | undefined, form: (line: string) => string): string[] =>
    moment ? visibleLines(narrowed(moment.snapshot, step.assertion as Contained)).map(form) : [];
  const carried = (form: (line: string) => string): string[] => {
    const [before, again] = [linesAt(start, form), linesAt(restart, form)];
    return linesAt(first.end, form).filter((line) => !before.includes(line) && again.includes(line));
  };
  if (first.outcome !== second.outcome) {
    const kept = [...linesAt(first.end, fold), ...linesAt(restart, fold)];
    // A second row with the same text is carried over too.
    const times = (line: string, moment: typeof start): number =>
      linesAt(moment, fold).filter((other) => other === line).length;
    // What a dialog hides is compared as it was before that opened.
    const clear = first.before.findLastIndex((moment, index) => index <= at && moment && !hasModal(moment.snapshot));
    const [from, again] = clear < 0 ? [start, restart] : [first.before[clear], second.before[clear]];
    const isCarried = (line: string): boolean =>
      Math.min(times(line, first.end), times(line, again)) > times(line, from);
    return (
      carried(fold).length > 0 ||
      linesAt(first.end, fold).some(isCarried) ||
      (!!first.end && linesAt(start, fold).some((line) => !kept.includes(line)))
    );
  }
  if (failsOn) return false;
  if (!read) return first.fingerprint === undefined && first.message !== second.message;
  if (!isAlike(readingOf(step, first.end), readingOf(step, second.end))) return true;
  // "2 items" is no form of "1 item", so where nothing like the text shows, any number may be the one that is meant.
  const isUnmatched = readingOf(step, first.end)?.value.length === 0 && subjectsOf(step.assertion).some(hasNumber);
  const [numbers, again] = [first, second].map(({ end }) => linesAt(end, fold).filter(hasNumber));
  if (isUnmatched && !isDeepStrictEqual(numbers, again)) return true;
  // A status that each attempt moves on by one never shows the wanted text again.
  const end = linesAt(second.end, withoutNumbers);
  return step.assertion.kind === 'text_visible' && carried(withoutNumbers).some((line) => !end.includes(line));
}

/** What the steps enter was there before they ran, and is there no more often now, so its presence shows nothing. */
export function wasLeftOver({ performed, before, end }: Attempt, step: AssertionStep): boolean {
  const subjects = definitionOf(step.assertion).failsOnSight ? [] : subjectsOf(step.assertion);
  const enters = ({ action }: Performed): boolean =>
    typesText(action) && subjects.some((text) => occurrences(typedIn(action), text) > 0);
  const earlier = before.slice(0, performed.findIndex(enters) + 1).flatMap((moment) => readingOf(step, moment) ?? []);
  return earlier.some(({ holds, count }) => holds && count >= (readingOf(step, end)?.count ?? 0));
}

const isLoad = (action: Action): boolean => !!actionOf(action).loads || action.kind === 'back';

export function basisOf({ performed, steps, before, end }: Attempt, step: AssertionStep): Basis {
  const kinds = performed.map((entry) =>
    !isLoad(entry.action) && effectOf(entry).kind === 'load' ? 'view' : effectOf(entry).kind,
  );
  const firstChange = kinds.findIndex((kind) => kind === 'edit' || kind === 'command');
  const { failsOnSight } = definitionOf(step.assertion);
  // A step that crashed the app is among `steps`, but was not completed.
  if (kinds.every((kind) => kind === 'load'))
    return steps.filter(isActionStep).length > kinds.length ? 'caused' : 'static';
  const isLost = (kind: string, at: number): boolean =>
    kind === 'load' && firstChange >= 0 && at > firstChange && !!readingOf(step, before[at])?.holds;
  const lastLoad = kinds.findLastIndex(isLost);
  const isChangedSince = kinds
    .slice(lastLoad + 1)
    .some((kind, at) => kind === 'command' && readingOf(step, before[lastLoad + 1 + at])?.holds);
  // What the steps never touched has not been lost.
  const wasWrong =
    !failsOnSight || before.slice(0, lastLoad).some((moment) => readingOf(step, moment)?.holds === false);
  if (lastLoad >= 0 && !isChangedSince && wasWrong) return 'lost';
  const [first, last] = [readingOf(step, before.find(Boolean)), readingOf(step, end)];
  if (!first || !last || !isAlike(first, last) || first.count !== last.count) return 'caused';
  const names = (target = ''): boolean => subjectsOf(step.assertion).some((text) => occurrences([target], text) > 0);
  const isAimedAt = performed.some(({ action }, at) => kinds[at] !== 'view' && names(targetOf(action)));
  return firstChange >= 0 && (!failsOnSight || isAimedAt) ? 'caused' : 'static';
}
