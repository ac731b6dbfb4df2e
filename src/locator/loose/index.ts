// The last resort for a description that no stricter reading matches.
import type { Snapshot, UiElement } from '../../tree/element.js';
import { categoryOf, isControl, ROLES } from '../../tree/roles.js';
import { showsSecret } from '../fields.js';
import { wholeLabelsOnly } from '../grammar.js';
import { deletesMentionedRecord } from '../other-record.js';
import { parseRecorded } from '../recorded-syntax.js';
import { matchAllWords } from './all-words.js';
import { bestFit } from './best-fit/index.js';
import { rowCheckbox } from './row-checkbox.js';
import { withJoinedWords, withoutOtherForms } from './spelling.js';

// In "select the Ada checkbox", the verb is the click itself.
const TICKING = /^(?:select|tick|check|choose) (?=the .* (?:check ?box|radio(?: button)?)$)/i;

/**
 * The one element that a description means, if there is no doubt. `accept` is absent for a click.
 * `offering` is for a choice: the dropdowns that are known to have its option.
 */
export function matchLoosely(
  page: Snapshot,
  given: string,
  accept?: (element: UiElement) => boolean,
  offering?: UiElement[],
): UiElement | undefined {
  if (isLiteral(given)) return undefined;
  const description = withJoinedWords(page, given.replace(TICKING, ''));
  const snapshot = withoutOtherForms(page, description);
  const usable = snapshot.elements.filter(accept ?? isClickable);
  const found =
    (accept ? undefined : rowCheckbox(snapshot, description)) ??
    matchAllWords(snapshot, description, usable, !accept) ??
    bestFit(snapshot, { description, isClick: !accept, offering }, usable);
  const isUnsafe = accept ? showsSecret : deletesMentionedRecord;
  return found && isUnsafe(found, description) ? undefined : found;
}

/** A recorded step, a line of an outline, or a label in quotes. */
function isLiteral(description: string): boolean {
  const [, role] = /^([a-z ]*?) ?"/.exec(description.trim()) ?? [];
  return (
    !!parseRecorded(description) || !!wholeLabelsOnly(description) || role === '' || ROLES.some((one) => one === role)
  );
}

const isClickable = ({ role, name }: UiElement): boolean =>
  isControl(role) || (categoryOf(role) === 'content' && name !== '');
