// From a clause and a session to the scenario that a finding stores.

import { isDeepStrictEqual } from 'node:util';
import { definitionOf, typedIn, typesText } from '../actions/index.js';
import { type Assertion, definitionOf as assertionOf, isAssertion, namedBy, subjectsOf } from '../assertions/index.js';
import { timesIn } from '../assertions/shared/search.js';
import type { Clause } from '../compat/clause.js';
import { type AssertionStep, type Basis, type Check, type CheckStep, isActionStep } from '../ledger/receipts.js';
import { isDestructiveLink } from '../locator/destructive.js';
import { resolve } from '../locator/resolve.js';
import { effectOf, elementOf, targetOf } from '../runner/effect.js';
import type { Session, SessionCheckpoint } from '../session/session.js';
import { ArgusError } from '../system/errors.js';
import type { Snapshot, UiElement } from '../tree/element.js';
import { categoryOf } from '../tree/roles.js';
import type { Attempt } from './attempt.js';
import { overlaps } from './derive/cause.js';
import { dataFor, saveAfter, shownIn, withDependencies } from './derive/dependencies.js';
import { type Derived, derive } from './derive/index.js';
import { joined, type Route, routeOf, startAt } from './derive/route.js';
import { prerequisitesOf } from './derive/sign-ins.js';
import {
  type Entry,
  isChange,
  isSamePage,
  labelOf,
  replacesView,
  type TimedMoment,
  Timeline,
} from './derive/timeline.js';
import { withLastingMarkers } from './lasting-markers.js';
import { wasReadOnly } from './read-only.js';
import { checkpointFor, type Span, scriptFrom, setupIn } from './script.js';

export interface Claim extends Span {
  clause: Clause;
  /** How the app looks at the claim. Absent for an app that does not answer. */
  now?: Snapshot;
  /** The page that the agent says it is about, outside the clause. */
  url?: string;
  /** For a finding that is checked again: the page that it was about. */
  foundAt?: string;
  /** It is about what a restart leaves. */
  restarts?: boolean;
}

/** The clause's anchor goes with the step where the assertion cannot hold it. */
export const anchorBeside = (assertion: Assertion, anchor: string | undefined): Pick<AssertionStep, 'anchor'> =>
  anchor && !('anchor' in assertion) ? { anchor } : {};

/** The anchor is on the current page and was not on the other, so the agent means the current one. */
function showsOnlyNow({ moments }: Timeline, anchor: string, url: string): boolean {
  const shows = (moment: TimedMoment | undefined): boolean => !!moment && timesIn(moment.snapshot, anchor, true) > 0;
  return shows(moments.at(-1)) && !shows(moments.findLast(({ snapshot }) => isSamePage(snapshot.url, url)));
}

const isField = ({ role }: UiElement): boolean => categoryOf(role) === 'edit';

export class Planner {
  readonly timeline: Timeline;
  readonly derived: Derived;
  /** The clause's own steps are run, and none of the session's. */
  readonly hasOwnSteps: boolean;
  /** The actions that the session's steps were chosen from. Absent where they are all taken. */
  chosen: Entry[] | undefined;
  /** A replay begins with the cookies and storage of this point. */
  from: SessionCheckpoint | undefined;
  /** What the verdict runs, and what has to come before it in a new browser or process. */
  readonly route: Route;
  private earlier: Entry[] = [];
  private url: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly claim: Claim,
    /** Also takes the actions that only may have mattered. */
    private readonly isWide = false,
  ) {
    const { clause, now, after, restarts } = claim;
    const { should, isSymptom, replay, steps } = clause;
    const named = clause.url ?? claim.url;
    // Derived steps find their own view, which the agent may have shown again since.
    this.timeline = new Timeline(session.history.all(), now);
    const isMoved = !!claim.foundAt && !!clause.anchor && showsOnlyNow(this.timeline, clause.anchor, claim.foundAt);
    const page = named ?? ((isSymptom || steps) && !isMoved ? claim.foundAt : undefined);
    const url = page && session.driver.resolveUrl?.(page);
    this.derived = derive(this.timeline, { should, isSymptom, url, after, restarts });
    this.url = url || this.timeline.urlAt(this.timeline.entries.length);
    this.hasOwnSteps = !!steps && !(replay && steps.length === 0);
    this.route =
      replay && (isSymptom || !this.hasOwnSteps)
        ? this.replayed(named && url)
        : this.hasOwnSteps
          ? this.own()
          : this.loaded();
    if (replay && this.route.steps.length === 0 && should[0]?.kind !== 'still_running')
      throw new ArgusError('invalid_argument', 'There are no actions to replay.', 'Check it without replay.');
  }

  /** `ran` has the steps as an attempt recorded them. */
  check(ran?: Attempt): Check {
    const { session, timeline, claim, route } = this;
    const { should, isSymptom, replay, clearStorage, anchor } = claim.clause;
    const { views } = session.runner.state;
    const steps = ran ? [...ran.steps, ...route.steps.slice(ran.steps.length)] : route.steps;
    const earlier = this.hasOwnSteps && !this.from ? this.beforeOwnSteps(ran) : this.earlier;
    const isAnchorOfFix = (assertion: Assertion): boolean => {
      const own = (assertion as { anchor?: string }).anchor;
      return !!own && !!assertionOf(assertion).failsOnSight && views.sawOnlyApart(own, subjectsOf(assertion));
    };
    const expect = (assertion: Assertion): AssertionStep => ({
      assertion,
      views: subjectsOf(assertion).flatMap((text) => views.viewsOf(text)),
      ...(isSymptom && { isSymptom }),
      ...anchorBeside(assertion, anchor),
      ...(isAnchorOfFix(assertion) && { isAnchorOfFix: true }),
    });
    const whole = joined(
      routeOf(timeline, earlier, undefined, this.from && !this.chosen ? 0 : undefined),
      { ...route, steps },
      { isDone: true },
    );
    return {
      ...whole,
      ...(ran && steps.some(isActionStep) && wasReadOnly(whole, ran.performed) && { isReadOnly: true }),
      options: (earlier.length === 0 && this.from ? this.from : session.checkpoints[0])?.options,
      setup: setupIn(session.run.all('step'), Infinity),
      should:
        ran?.should.map((step) => withLastingMarkers(step, [...earlier, ...ran.performed], ran.end?.snapshot)) ??
        should.map(expect),
      method: replay ? 'replay' : 'load',
      url: this.url,
      clearStorage,
      home: views.home,
      knownWarnings: views.failuresAtStart,
    };
  }

  /** A plan with more of the session's actions, for a failure that the session saw and these steps do not bring about. */
  widened(): Planner | undefined {
    const { cause } = this.derived;
    if (this.isWide || this.hasOwnSteps || !cause.since.some(({ holds }) => !holds)) return undefined;
    const wide = new Planner(this.session, this.claim, true);
    return wide.route.steps.length > this.route.steps.length ? wide : undefined;
  }

  /** It needs nothing that the session has entered since the app was last started. */
  get isSelfContained(): boolean {
    const { timeline, derived, claim } = this;
    if (claim.clause.replay) return true;
    if (this.hasOwnSteps && this.entersItsData) return true;
    const latest = timeline.sinceLoad(timeline.entries.length);
    return !derived.cause.entries.some((entry) => entry.writes && latest.includes(entry));
  }

  /** Steps that type nothing, or type into another field such as a search box, only lead to what the session entered. */
  private get entersItsData(): boolean {
    const { cause } = this.derived;
    if (!cause.isEntered) return true;
    const own = this.route.steps
      .filter(isActionStep)
      .flatMap(({ action }) => (typesText(action) ? [targetOf(action)] : []));
    const isRepeated = (entry: Entry): boolean =>
      own.some((target) => {
        const [field] = entry.before && target ? resolve(entry.before, target, { accept: isField }) : [];
        return target === targetOf(entry.action) || (!!field && field === elementOf(entry));
      });
    return cause.entries.some((entry) => typesText(entry.action) && isRepeated(entry));
  }

  /** The session's actions that a failure in this attempt may rest on. */
  neededBy(ran: Attempt, { steps }: Check): Entry[] {
    const calls = steps.flatMap((step) => (isActionStep(step) && step.isDone ? step.call : []));
    const done = this.timeline.entries.filter(({ call }) => calls.includes(call));
    const hasWritten = ran.performed.some((one) => effectOf(one).writes && !one.typedSecret);
    return hasWritten && this.entersItsData ? done : [...done, ...this.derived.cause.entries];
  }

  /** An earlier check has changed what the assertion reads, after the actions that it is about. */
  get isDisturbed(): boolean {
    const [first] = this.derived.cause.entries;
    return this.session.history.checkWrites.some(({ call, before, after }) => {
      const [earlier, later] = [before, after].map((snapshot) => snapshot && this.derived.cause.valueIn(snapshot));
      return (
        !!first && call >= first.call && call < this.session.run.count('step') && !isDeepStrictEqual(earlier, later)
      );
    });
  }

  /** The basis of the whole scenario, given that of the steps which an attempt ran. */
  basisAfter(ran: Attempt, own: Basis): Basis {
    const { basis, cause } = this.derived;
    if (this.from) return own;
    if (!this.hasOwnSteps)
      return basis === 'static' && this.earlier.some((one) => cause.undecided.includes(one)) ? 'caused' : basis;
    return own === 'static' && this.beforeOwnSteps(ran).some((entry) => cause.entries.includes(entry)) ? basis : own;
  }

  private loaded(): Route {
    const { timeline, derived } = this;
    const { done, url, cause } = derived;
    const repeated = derived.again.find((entry) => cause.entries.includes(entry));
    const more = this.isWide && repeated ? timeline.sinceLoad(repeated.index).filter(isChange) : [];
    const again = withDependencies(timeline, more, [], ({ writes }) => !writes)
      .filter((entry) => !derived.again.includes(entry))
      .concat(derived.again)
      .sort((a, b) => a.index - b.index);
    [this.earlier, this.chosen, this.url] = [done, [...done, ...again], url];
    return routeOf(this.timeline, again, this.derived);
  }

  private own(): Route {
    const { timeline, url } = this;
    // They are for the app that the session is on.
    const switched = timeline.entries.findLast(({ action }) => action.kind === 'switch_app')?.stored;
    const start = url ? { url } : startAt(timeline, timeline.entries.length);
    return { start, steps: [...(switched ? [switched] : []), ...this.ownSteps()] };
  }

  private ownSteps(): CheckStep[] {
    const call = this.session.run.count('step');
    return (this.claim.clause.steps ?? []).map((step, index) =>
      isAssertion(step) ? { assertion: step } : { action: step, call: `${call}.${index + 1}` },
    );
  }

  /** The sign-in, the data that the steps name, and where they only lead to a view, the write that the claim is about. */
  private beforeOwnSteps(ran: Attempt | undefined): Entry[] {
    const { timeline, derived, url } = this;
    const position = timeline.entries.length;
    const actions = this.route.steps.filter(isActionStep).map(({ action }) => action);
    // What a step names has to be there, unless a step before it types that.
    const [typed, texts]: [string[], string[]] = [[], []];
    for (const step of [...this.route.steps, ...this.claim.clause.should.map((assertion) => ({ assertion }))]) {
      const named = isActionStep(step) ? [targetOf(step.action) ?? ''] : namedBy(step.assertion);
      texts.push(...named.filter((text) => !typed.some((own) => overlaps(own, text))));
      if (isActionStep(step) && !definitionOf(step.action).loads)
        typed.push(...typedIn(step.action).map((text) => text.trim()));
    }
    const isOwn = (entry: Entry): boolean => actions.some((action) => isDeepStrictEqual(action, entry.action));
    const onlyLooks = !!ran?.performed.every((one) => !effectOf(one).writes && !typedIn(one.action)[0]);
    const checked = ran?.performed.at(-1)?.after;
    const isNeeded = (entry: Entry): boolean =>
      derived.done.includes(entry) && !derived.cause.editsOtherDocument(entry, checked);
    const caused = onlyLooks ? derived.cause.entries.filter(isNeeded) : [];
    const view = { position, url, texts, snapshot: ran?.before.find(Boolean)?.snapshot };
    // Steps that enter something need the records that show, and not each change to them.
    const data = [...dataFor(timeline, view), ...shownIn(timeline, view, { byRow: onlyLooks })].filter(
      (entry) => !isOwn(entry),
    );
    const groups = [caused.some(isOwn) ? [] : caused, ...data.map((entry) => timeline.groupOf(entry))];
    const needed = this.route.steps.length > 0 ? groups.flat() : [];
    const own = withDependencies(timeline, [...needed, ...saveAfter(timeline, needed)], []);
    const users = [
      ...[position, ...own.map(({ index }) => index)].map((at) => timeline.userAt(at)),
      ...actions.flatMap((action) => (action.kind === 'switch_user' ? action.name : [])),
    ];
    const signIns = prerequisitesOf(timeline, position).filter(({ index }) => users.includes(timeline.userAt(index)));
    return withDependencies(timeline, [...signIns, ...own], []);
  }

  private replayed(url: string | undefined): Route {
    const { session, timeline, derived, claim } = this;
    // What came before the last load is there already.
    const latest = timeline.sinceLoad(derived.cause.entries.at(-1)?.index ?? 0);
    const first = derived.cause.entries.find((entry, at, all) => latest.includes(entry) || at === all.length - 1);
    const ledger = session.run.all('step');
    const isDerived = !!first && !this.hasOwnSteps && !this.isWide;
    const from = isDerived
      ? (session.checkpoints.findLast(({ afterCall }) => afterCall < first.call) ?? session.checkpoints[0])
      : checkpointFor(session.checkpoints, ledger, claim);
    this.from = from;
    // A new browser context has only the checkpoint's storage, but a desktop app keeps its data.
    const isKept = isDerived && !session.driver.supports.urls;
    const isEarlier = ({ call, index }: Entry): boolean =>
      isKept ? index < (latest[0] ?? first).index : call <= (from?.afterCall ?? 0);
    if (!isDerived) {
      const position = timeline.entries.filter(isEarlier).length;
      this.earlier = from?.state ? withDependencies(timeline, prerequisitesOf(timeline, position), []) : [];
      const steps = this.hasOwnSteps ? this.ownSteps() : scriptFrom(ledger, { ...claim, after: from?.afterCall ?? 0 });
      return {
        start: from?.start,
        steps: [...steps, ...(url ? [{ action: { kind: 'navigate', url } as const }] : [])],
      };
    }
    // What was done in the same view may matter without any sign of it.
    const beside = timeline
      .sinceLoad(first.index)
      .filter((entry) => isChange(entry) && entry.call > claim.after && !isDestructiveLink(labelOf(entry)));
    const all = withDependencies(timeline, [...derived.all, ...beside], []);
    [this.earlier, this.chosen, this.url] = [all.filter(isEarlier), all, derived.url];
    // The record that a link named may have been renamed since, and its address still holds.
    const repeated = all.filter((entry) => !isEarlier(entry) && entry.kind !== 'load');
    const last = derived.cause.entries.at(-1) ?? first;
    const wasRestarted = timeline.entries.slice(last.index + 1).some(replacesView);
    // A symptom's replay has always been the session's own actions, and no more.
    if (derived.basis !== 'lost' || (claim.clause.isSymptom && !wasRestarted))
      return routeOf(timeline, repeated, derived);
    const writes = repeated.filter(({ index }) => index <= last.index);
    return joined(routeOf(timeline, writes), routeOf(timeline, derived.again, derived), { isDone: false });
  }
}
