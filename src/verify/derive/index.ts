// The steps of a claim that has none of its own, from what the session did.
import { type Assertion, namedBy } from '../../assertions/index.js';
import { whyCut } from '../../assertions/shared/unseen.js';
import { showsOutsideMessages } from '../../assertions/shared/view-history.js';
import type { Basis } from '../../ledger/receipts.js';
import type { Snapshot } from '../../tree/element.js';
import { Cause, type Focus } from './cause.js';
import { saveAfter, shownIn, withDependencies } from './dependencies.js';
import type { Goal } from './path.js';
import { prerequisitesOf } from './sign-ins.js';
import { type Entry, isSamePage, replacesView, type Timeline } from './timeline.js';

export interface Claimed extends Focus {
  should: Assertion[];
  isSymptom: boolean;
  /** The claim is about what a restart leaves. */
  restarts?: boolean;
}

export interface Derived {
  cause: Cause;
  /** All the actions that matter, in the session's order. */
  all: Entry[];
  /** Those that a verdict leaves out, and those that it repeats after a fresh start. */
  done: Entry[];
  again: Entry[];
  /** How many entries came before the view that is checked, and its page. */
  position: number;
  url?: string;
  snapshot?: Snapshot;
  basis: Basis;
  /** With its writes left out, the verdict can prove nothing by this outcome. */
  cannotShow?: 'passed' | 'failed' | 'either';
}

/** Of several assertions, one that the session saw fail says most about the steps. */
function causeOf(timeline: Timeline, claimed: Claimed): Cause {
  const causes = claimed.should.map((assertion) => new Cause(timeline, assertion, claimed));
  const rank = ({ entries, moment }: Cause): number => 2 * Number(moment?.holds === false) + Number(entries.length > 0);
  const [first, ...others] = causes.toSorted((a, b) => rank(b) - rank(a)) as [Cause, ...Cause[]];
  const end = first.moment?.position ?? Infinity;
  const more = others.flatMap(({ entries }) => entries.filter(({ index }) => index < end));
  first.entries.splice(0, Infinity, ...[...new Set([...first.entries, ...more])].sort((a, b) => a.index - b.index));
  return first;
}

function goalFor(timeline: Timeline, cause: Cause, { url, should }: Claimed): Goal {
  const [{ moment }, texts] = [cause, should.flatMap(namedBy)];
  const last = timeline.moments.findLast(({ snapshot }) => !url || isSamePage(snapshot.url, url));
  const isNow = last?.position === timeline.entries.length;
  const { position = timeline.entries.length, snapshot } = moment ?? (url || isNow ? last : undefined) ?? {};
  const isFound = cause.seen.some((seen) => seen.snapshot === snapshot && seen.isFound);
  const isBroughtUpBy = (entry: Entry): boolean => !entry.writes && cause.bringsUp(entry);
  return { position, snapshot, texts, ...(isFound && { isBroughtUpBy }) };
}

export function derive(timeline: Timeline, claimed: Claimed): Derived {
  const cause = causeOf(timeline, claimed);
  const goal = goalFor(timeline, cause, claimed);
  const url = claimed.url ?? timeline.urlAt(goal.position);
  const now = timeline.urlAt(timeline.entries.length);
  // The agent has gone on to another page of the same list, or to a search in it, and that is where it looked.
  if (!claimed.url && isOtherQuery(url, now) && !isDecidedAt(cause, url))
    return derive(timeline, { ...claimed, url: now });
  // The session never was on the page that the claim names.
  const goals = isSamePage(url, timeline.urlAt(goal.position)) ? [goal] : [];
  // A released clause has always been checked after all that the session did.
  const own = cause.entries.length === 0 && claimed.isSymptom ? cause.undecided : cause.entries;
  const data =
    !own.some(({ writes }) => writes) && (own.length > 0 || cause.subjects.length > 0)
      ? goals.flatMap((one) => shownIn(timeline, one))
      : [];
  const given = [
    ...own,
    ...data.flatMap((entry) => timeline.groupOf(entry)),
    ...prerequisitesOf(timeline, goal.position),
  ];
  const all = withDependencies(timeline, [...given, ...(cause.isData ? saveAfter(timeline, own) : [])], goals);

  const last = own.at(-1);
  const isReloaded = !!last && timeline.entries.slice(last.index + 1, goal.position).some(replacesView);
  const seen = cause.seen.find(({ snapshot }) => snapshot === goal.snapshot);
  const hasHeld = cause.hasHeld;
  const isKept = claimed.isSymptom
    ? !cause.isBroughtUp
    : (cause.isData && hasHeld) || (isReloaded && own.some(({ hasWritten }) => hasWritten) && !!seen?.isFound);
  const restarts = claimed.restarts || isKept;
  const cut = Math.max(all.findLast(({ writes }) => writes)?.index ?? -1, restarts && last ? last.index : -1);
  const isRepeatable = (entry: Entry): boolean =>
    !entry.writes && entry.kind !== 'load' && (entry.index > cut || !own.includes(entry));
  const later = all.filter(({ index }) => index > cut);
  const isLeftOut = !restarts && own.some(({ index }) => index <= cut);
  const canFail = cause.failsOnSight || cause.isData || (!!last?.hasWritten && !!seen?.isFound && !seen.holds);
  const [doubtsPass, doubtsFailure] = [
    isLeftOut && (seen ? !seen.holds : !cause.isData),
    isLeftOut && (!canFail || !!seen?.holds),
  ];
  return {
    cause,
    all,
    done: all.filter(({ index }) => index <= cut),
    again:
      cut < 0
        ? all.filter(isRepeatable)
        : withDependencies(
            timeline,
            later,
            goals,
            (entry) => isRepeatable(entry) && isOnWay(entry, later, goal, timeline),
          ),
    position: goal.position,
    snapshot: goals[0]?.snapshot,
    url,
    basis: cause.entries.length === 0 ? 'static' : restarts && hasHeld && isLoss(cause) ? 'lost' : 'caused',
    cannotShow: doubtsPass ? (doubtsFailure ? 'either' : 'passed') : doubtsFailure ? 'failed' : undefined,
  };
}

const isOtherQuery = (a = '', b = ''): boolean =>
  !isSamePage(a, b) && isSamePage(...([a, b].map((url) => url.replace(/\?.*/, '')) as [string, string]));

/** The session's last look at the page, after the cause, found the failure or the data that was entered. */
function isDecidedAt(cause: Cause, url: string | undefined): boolean {
  const { seen, entries, subjects: labels } = cause;
  const [last, now] = [seen.findLast(({ snapshot }) => isSamePage(snapshot.url, url)), seen.at(-1)];
  if (!last || !now || last.position <= (entries.at(-1)?.index ?? -1)) return false;
  if (last.holds) return cause.isEntered && labels.some((text) => showsOutsideMessages(last.snapshot, text));
  return !whyCut({ labels, views: [] }, now.snapshot);
}

/** What was missing before the cause too has not been lost. */
const isLoss = (cause: Cause): boolean => !cause.failsOnSight || cause.entries.some((entry) => cause.removes(entry));

/** After the restart, only the views that are still to be used have to be reached again. */
const isOnWay = (entry: Entry, later: Entry[], goal: Goal, timeline: Timeline): boolean =>
  later.includes(entry) ||
  [...later.map(({ index }) => index), goal.position].some((position) => timeline.sinceLoad(position).includes(entry));
