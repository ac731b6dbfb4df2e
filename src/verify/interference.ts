// Rules out Argus itself as the cause of a failure.
import { isDeepStrictEqual } from 'node:util';
import { definitionOf, subjectsOf } from '../assertions/index.js';
import type { Moment } from '../assertions/shared/definition.js';
import type { Driver, Interference } from '../drivers/driver.js';
import { type AssertionStep, type Check, isActionStep } from '../ledger/receipts.js';
import type { HistoryEntry } from '../session/history.js';
import type { Snapshot } from '../tree/element.js';
import { occurrences } from '../tree/visible-text.js';
import type { Entry } from './derive/timeline.js';

// These read the server's own answer.
const FROM_SERVER = ['page_status'];
const ABOUT_THE_LOOK = ['fully_visible', 'contrast', 'screenshot'];
const ADVICE: Record<Interference['kind'], string> = {
  request: 'Only a person can allow that origin.',
  asset: 'Only a person can allow that origin.',
  permission: 'Check it in a browser that allows that.',
  mock: 'Remove the mock, and give steps.',
  dialog: 'Give the step accept_dialog.',
  discard: 'Make the change again, and save it before the check.',
  substitution: 'Check for the text that was read back, or type one that the system leaves alone.',
};

interface Failure {
  step: AssertionStep;
  end: Moment | undefined;
}

const entryAt = <Own extends HistoryEntry>(entries: Own[], time: number): Own | undefined =>
  entries.findLast(({ at }) => at !== undefined && at <= time);

function mayCause({ kind, at, change }: Interference, entries: HistoryEntry[], { step, end }: Failure): boolean {
  const { assertion } = step;
  if (FROM_SERVER.includes(assertion.kind)) return false;
  if (kind === 'discard') return false;
  if (change)
    return subjectsOf(assertion).some((text) => occurrences([change.typed], text) !== occurrences([change.held], text));
  if (kind !== 'dialog') return kind !== 'asset' || ABOUT_THE_LOOK.includes(assertion.kind);
  // A dismissal makes nothing happen. If something has happened all the same, that is the app's doing.
  const { read, failsOn } = definitionOf(assertion);
  const outcomeIn = (snapshot: Snapshot | undefined, errors: Moment['errors']): unknown => {
    const { holds, value } = (snapshot && read?.(assertion, { snapshot, actions: [], errors })) ?? {};
    return [holds, value];
  };
  return (
    !failsOn &&
    isDeepStrictEqual(outcomeIn(entryAt(entries, at)?.before, []), outcomeIn(end?.snapshot, end?.errors ?? []))
  );
}

const explained = (found: Interference | undefined): string | undefined =>
  found && `${found.what}, which may be the cause. ${ADVICE[found.kind]}`;

/** For what Argus did since the attempt began. */
export const whyCausedInAttempt = (
  driver: Driver,
  since: number,
  performed: HistoryEntry[],
  failure: Failure,
): string | undefined =>
  explained(driver.interferences?.().find((one) => one.at >= since && mayCause(one, performed, failure)));

/** For the steps that the session has done, and the attempts did not repeat. */
export function whyCausedInSession(
  driver: Driver,
  { steps }: Check,
  { timeline: { entries }, hasOwnSteps }: { timeline: { entries: Entry[] }; hasOwnSteps: boolean },
  failure: Failure,
): string | undefined {
  // An action whose question was dismissed has changed nothing, so it is not among the derived steps.
  const last = hasOwnSteps ? undefined : entries.findLast(({ kind }) => kind !== 'load' && kind !== 'view');
  const calls = steps.flatMap((step) => (isActionStep(step) && step.isDone ? step.call : []));
  const done = entries.filter(({ call }) => calls.includes(call));
  const isRelevant = ({ kind, at, isWrite }: Interference): boolean => {
    const entry = entryAt(entries, at);
    if (!entry) return false;
    if (kind === 'substitution') return true;
    if (kind === 'dialog' || kind === 'permission') return done.includes(entry) || entry === last;
    // A delayed save is sent during a later action.
    return !!isWrite && (done.includes(entry) || entry.call > (done.at(-1)?.call ?? Infinity));
  };
  return explained(driver.interferences?.().find((one) => isRelevant(one) && mayCause(one, entries, failure)));
}

/** A restart has dropped unsaved input, and some of what the claim needs was entered in that process. */
export function whyDiscarded(driver: Driver, needed: Entry[]): string | undefined {
  const hasDropped = ({ kind, since = 0, at: until }: Interference): boolean =>
    kind === 'discard' && needed.some(({ at, writes }) => writes && at !== undefined && at >= since && at <= until);
  return explained(driver.interferences?.().find(hasDropped));
}
