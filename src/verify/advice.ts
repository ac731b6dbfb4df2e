// What a reply says about how much a check proved, and how to prove more.

import { describeAction, typedIn, typesText } from '../actions/index.js';
import type { Clause } from '../compat/clause.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { isActionStep, type Receipt, type Verdict } from '../ledger/receipts.js';
import { title } from '../locator/describe.js';
import { effectOf } from '../runner/effect.js';
import { descendants, isReachable, type Snapshot } from '../tree/element.js';
import { categoryOf } from '../tree/roles.js';
import { occurrences } from '../tree/visible-text.js';
import type { Attempt } from './attempt.js';
import { withDependencies } from './derive/dependencies.js';
import { tabLeft } from './derive/tabs.js';
import { type Entry, isChange, isSamePage, labelOf } from './derive/timeline.js';
import type { Planner } from './plan.js';

const MAX_LISTED = 4;

const STATIC =
  'If an action is at fault, prove that with steps and should, as in {"steps": [{"click": "Buy"}], "should": [{"text_visible": {"text": "1", "in": "Cart"}}]}.';

const SO_BEFORE = 'It was so before the steps too. An assertion of what they should have changed would prove more.';

function listed(entries: Entry[], supports: Capabilities): string {
  const words = entries
    .slice(-MAX_LISTED)
    .map(({ stored, action }) => describeAction(stored?.action ?? action, supports));
  return [...(entries.length > MAX_LISTED ? ['…'] : []), ...words].join(', ');
}

/** Why the session's steps cannot decide the claim with this outcome, or with any. */
export function whyUndecided(
  planner: Planner,
  clause: Clause,
  supports: Capabilities,
  verdict?: Verdict,
): string | undefined {
  const { cause, cannotShow } = planner.derived;
  if (planner.hasOwnSteps || clause.replay) return undefined;
  if (!clause.isSymptom && cause.undecided.length > 0)
    return `Argus cannot tell which of your actions this is about (${listed(cause.undecided, supports)}). Give steps, or [] if it needs none.`;
  if (verdict !== 'not_reproduced' && verdict && planner.isDisturbed)
    return 'An earlier check repeated a write that changes what this one reads. Give steps that reset the data.';
  const outcome = verdict && (verdict === 'not_reproduced' ? 'passed' : 'failed');
  if (verdict === 'inconclusive' || !cannotShow || (cannotShow !== 'either' && cannotShow !== outcome))
    return undefined;
  return `It depends on what may write (${listed(cause.entries, supports)}), which a check does not repeat unasked. Add replay: true, or give steps.`;
}

/** Derived steps may end on another tab than the session was on, where anything would be missing. */
export function whyElsewhere({ derived, hasOwnSteps }: Planner, end: Snapshot | undefined): string | undefined {
  const tab = hasOwnSteps ? undefined : tabLeft(derived.snapshot, end);
  return tab && `The derived steps did not lead back to the ${title(tab)}. Give steps.`;
}

/** A form for a new record is empty each time that it opens, so what was typed there is not kept there. */
export function whyEmptyForm({ derived: { cause, snapshot }, hasOwnSteps }: Planner): string | undefined {
  const dialog = snapshot?.elements.find(
    (one) => isReachable(one) && (one.role === 'dialog' || one.states.has('modal')),
  );
  if (hasOwnSteps || !dialog || cause.failsOnSight || !cause.isEntered) return undefined;
  const has = (text = ''): boolean => cause.subjects.some((subject) => occurrences([text], subject) > 0);
  const inside = descendants(dialog);
  const fields = inside.filter(({ role, value }) => categoryOf(role) === 'edit' && has(value));
  const commands = cause.entries.filter(({ kind }) => kind === 'command');
  const isEmptied = commands.some(({ after }) =>
    after?.elements.some(({ id, value }) => !value && fields.some((field) => field.id === id)),
  );
  const creates = [dialog.name, ...commands.map(labelOf)].some((label) => /^(?:add|new|create)\b/i.test(label));
  return fields.length > 0 && (isEmptied || creates) && !inside.some(({ name }) => has(name))
    ? 'It was seen only in the form that it was typed into, which starts empty. Give steps that lead to where it should show.'
    : undefined;
}

/** A correct app may refuse to do a second time what the session has done with the same texts. */
export function whyDoneAlready(
  { timeline, derived, hasOwnSteps }: Planner,
  ran: Attempt,
  { basis }: Receipt,
): string | undefined {
  const typed = ran.performed.flatMap(({ action, typedSecret }) =>
    typesText(action) && !typedSecret ? typedIn(action) : [],
  );
  const hasPrecondition = !ran.steps.every(isActionStep);
  const isRefusal = ran.status === 409 || ran.status === 422;
  if (!hasOwnSteps || basis !== 'caused' || hasPrecondition || !ran.performed.some((entry) => effectOf(entry).writes))
    return undefined;
  const repeats = ({ texts }: Entry): boolean => texts.some((text) => typed.some((own) => own.trim() === text));
  const hasWorked =
    derived.cause.hasHeld && !derived.cause.failsOnSight && derived.cause.entries.some(({ writes }) => writes);
  const earlier = timeline.entries.filter(
    (entry) => repeats(entry) && timeline.groupOf(entry).some(({ writes }) => writes),
  );
  return earlier.length > 0 &&
    (isRefusal || (hasWorked && earlier.some((entry) => derived.cause.entries.includes(entry))))
    ? 'The session has entered the same texts already, so the app may be right to refuse them. Use others, or add a precondition.'
    : undefined;
}

export function adviceOn(
  planner: Planner,
  { verdict, receipt }: { verdict: Verdict; receipt: Receipt },
  { after }: { after: number },
  supports: Capabilities,
): string[] {
  const { timeline, chosen, derived } = planner;
  const [checked, now] = [receipt.at_url, timeline.urlAt(timeline.entries.length)];
  const where =
    checked && !isSamePage(checked, now)
      ? [`It was checked at ${checked}. For another page, give that as at_url.`]
      : [];
  if (verdict === 'not_reproduced')
    return planner.hasOwnSteps ? where : [...where, ...seenElsewhere(planner, supports)];
  const [, status] = /the page answered HTTP (5\d\d)/.exec(receipt.reason ?? '') ?? [];
  if (verdict === 'inconclusive' && status)
    return [...where, `If that answer is the bug, give expect_status: ${status} in place of should.`];
  if (!receipt.basis) return where;
  const leftOut = chosen
    ? timeline.entries.filter(
        (entry) =>
          isChange(entry) && !chosen.includes(entry) && (entry.call > after || derived.cause.undecided.includes(entry)),
      )
    : [];
  return [
    ...(receipt.basis === 'static' ? [planner.hasOwnSteps && receipt.steps ? SO_BEFORE : STATIC] : []),
    ...(leftOut.length > 0
      ? [`Left out as unrelated: ${listed(leftOut, supports)}. If the bug needs any of that, give steps.`]
      : []),
  ];
}

/** A text may be right on one view and wrong on another, so only the agent knows which it meant. */
function seenElsewhere({ timeline, derived: { cause, position } }: Planner, supports: Capabilities): string[] {
  const seen = cause.seen.findLast(({ isFound }) => isFound);
  const next = seen && !cause.seen.at(-1)?.isFound && timeline.entries[seen.position];
  if (!cause.failsOnSight || !seen || !next || isChange(next) || seen.position >= position) return [];
  const { url } = seen.snapshot;
  const path = withDependencies(timeline, [], [{ ...seen, texts: [] }], (entry) => !entry.writes);
  const where = [url && `at ${url}`, path.length > 0 && `after ${listed(path, supports)}`].filter(Boolean).join(' ');
  return [
    `The session last saw it ${where || 'before a restart'}. If that is the view you mean, check again with finding_id and ${url ? 'at_url or ' : ''}steps.`,
  ];
}
