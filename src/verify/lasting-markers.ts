import { definitionOf, subjectsOf } from '../assertions/index.js';
import { markersIn, missingFrom } from '../assertions/shared/markers.js';
import { warningsIn } from '../assertions/shared/warnings.js';
import type { AssertionStep } from '../ledger/receipts.js';
import type { Snapshot } from '../tree/element.js';
import { occurrences, visibleLines } from '../tree/visible-text.js';

interface Change {
  before?: Snapshot;
  after?: Snapshot;
}

/** Another tab brings texts of its own. Hiding a panel brings none, except the new label of the button that did it. */
function onlyHides(before: Snapshot, after: Snapshot): boolean {
  const known = new Set(visibleLines(before));
  const [added, ...more] = visibleLines(after).filter((line) => !known.has(line));
  const isButton = after.elements.some(({ name, role }) => name === added && role.endsWith('button'));
  return added === undefined || (more.length === 0 && isButton);
}

/**
 * A step may have removed the wrong text together with its surroundings, such as a whole sidebar. Those will be gone once
 * the bug is fixed too, so the view has to be recognized by what stayed. `failing` is the view with the bug.
 */
export function withLastingMarkers(
  step: AssertionStep,
  changes: Change[],
  failing: Snapshot | undefined,
): AssertionStep {
  const { assertion, recorded } = step;
  const subjects = subjectsOf(assertion);
  // A wrong value's label stays once the value is right.
  if (!failing || !recorded?.markers || recorded.markers.label || !definitionOf(assertion).failsOnSight) return step;
  const shows = (snapshot: Snapshot): boolean => subjects.some((text) => occurrences(visibleLines(snapshot), text) > 0);
  const correct = changes.findLast(
    ({ before, after }) => before && after?.url === failing.url && after && shows(before) && !shows(after),
  )?.after;
  // An error view lacks the text too.
  if (!correct || warningsIn(correct).length > warningsIn(failing).length) return step;
  if (!onlyHides(failing, correct)) return step;
  const lines = visibleLines(correct);
  if (missingFrom(lines, [...recorded.markers.near, ...recorded.markers.headings]).length === 0) return step;
  const names = new Set(correct.elements.map(({ name }) => name));
  const gone = failing.elements.filter(({ name }) => name && !names.has(name));
  const { near, headings } = markersIn(failing, { elements: gone, subjects, isData: true });
  // Without any, nothing would tell this view from an error page.
  return near.length > 0
    ? { ...step, recorded: { ...recorded, markers: { near, headings, size: lines.length } } }
    : step;
}
