// From a clause and a session to the scenario that a finding stores.
import { isDeepStrictEqual } from 'node:util';
import { definitionOf, typedIn } from '../actions/index.js';
import { type Assertion, isAssertion, subjectsOf } from '../assertions/index.js';
import type { Clause } from '../compat/clause.js';
import { type AssertionStep, type Basis, type Check, type CheckStep, isActionStep } from '../ledger/receipts.js';
import { isDestructiveLink } from '../locator/destructive.js';
import { effectOf, targetOf } from '../runner/effect.js';
import type { Session, SessionCheckpoint } from '../session/session.js';
import { ArgusError } from '../system/errors.js';
import type { Snapshot } from '../tree/element.js';
import type { Attempt } from './attempt.js';
import { overlaps } from './derive/cause.js';
import { dataFor, prerequisitesOf, withDependencies } from './derive/dependencies.js';
import { type Derived, derive } from './derive/index.js';
import { joined, type Route, routeOf, startAt } from './derive/route.js';
import { type Entry, isChange, labelOf, replacesView, Timeline } from './derive/timeline.js';
import { checkpointFor, type Span, scriptFrom, setupIn } from './script.js';

export interface Claim extends Span {
  clause: Clause;
  /** How the app looks at the claim. Absent for an earlier claim, or an app that does not answer. */
  now?: Snapshot;
  /** The page that the agent says it is about, outside the clause. */
  url?: string;
  /** It is about what a restart leaves. */
  restarts?: boolean;
}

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
    const { clause, now, after, until, restarts } = claim;
    const { should, isSymptom, replay, steps } = clause;
    const named = clause.url ?? claim.url;
    const url = named && session.driver.resolveUrl?.(named);
    this.timeline = new Timeline(session.history.until(until), now);
    this.derived = derive(this.timeline, { should, isSymptom, url, after, restarts });
    this.url = url || this.timeline.urlAt(this.timeline.entries.length);
    this.hasOwnSteps = !!steps && !(replay && steps.length === 0);
    this.route =
      replay && (isSymptom || !this.hasOwnSteps) ? this.replayed(url) : this.hasOwnSteps ? this.own() : this.loaded();
    if (replay && this.route.steps.length === 0 && should[0]?.kind !== 'still_running')
      throw new ArgusError('invalid_argument', 'There are no actions to replay.', 'Check it without replay.');
  }

  /** `ran` has the steps as an attempt recorded them. */
  check(ran?: Attempt): Check {
    const { session, timeline, claim, route } = this;
    const { should, isSymptom, replay, clearStorage } = claim.clause;
    const { views } = session.runner.state;
    const steps = ran ? [...ran.steps, ...route.steps.slice(ran.steps.length)] : route.steps;
    const earlier = this.hasOwnSteps && !this.from ? this.beforeOwnSteps(ran) : this.earlier;
    const expect = (assertion: Assertion): AssertionStep => ({
      assertion,
      views: subjectsOf(assertion).flatMap((text) => views.viewsOf(text)),
      ...(isSymptom && { isSymptom }),
    });
    return {
      ...joined(routeOf(timeline, earlier), { ...route, steps }, { isDone: true }),
      options: (earlier.length === 0 && this.from ? this.from : session.checkpoints[0])?.options,
      setup: setupIn(session.run.all('step'), claim.until),
      should: ran?.should ?? should.map(expect),
      method: replay ? 'replay' : 'load',
      url: this.url,
      clearStorage,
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

  /** The basis of the whole scenario, given that of the steps which an attempt ran. */
  basisAfter(ran: Attempt, own: Basis): Basis {
    const { basis, cause } = this.derived;
    if (this.from) return own;
    if (!this.hasOwnSteps)
      return basis === 'static' && this.earlier.some((one) => cause.undecided.includes(one)) ? 'caused' : basis;
    return this.beforeOwnSteps(ran).some((entry) => cause.entries.includes(entry)) ? basis : own;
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
    return { start: url ? { url } : startAt(timeline, timeline.entries.length), steps: this.ownSteps() };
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
    const typed = actions.filter((action) => !definitionOf(action).loads).flatMap(typedIn);
    const isOwn = (entry: Entry): boolean =>
      actions.some((action) => isDeepStrictEqual(action, entry.action)) ||
      entry.texts.some((text) => typed.some((own) => overlaps(own.trim(), text)));
    const onlyLooks =
      actions.length > 0 && !!ran?.performed.every((one) => !effectOf(one).writes && !typedIn(one.action)[0]);
    const data = dataFor(timeline, { position, url, texts: actions.flatMap((action) => targetOf(action) ?? []) });
    const groups = [
      ...(onlyLooks ? [derived.cause.entries.filter((entry) => derived.done.includes(entry))] : []),
      ...data.map((entry) => timeline.groupOf(entry)),
    ];
    const needed = actions.length > 0 ? groups.filter((group) => !group.some(isOwn)).flat() : [];
    return withDependencies(timeline, [...prerequisitesOf(timeline, position), ...needed], []);
  }

  private replayed(url: string | undefined): Route {
    const { session, timeline, derived, claim } = this;
    const [first] = derived.cause.entries;
    const ledger = session.run.all('step');
    const isDerived = !!first && !this.hasOwnSteps && !this.isWide;
    const from = isDerived
      ? (session.checkpoints.findLast(({ afterCall }) => afterCall < first.call) ?? session.checkpoints[0])
      : checkpointFor(session.checkpoints, ledger, claim);
    this.from = from;
    const isEarlier = ({ call }: Entry): boolean => call <= (from?.afterCall ?? 0);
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
    const repeated = all.filter((entry) => !isEarlier(entry));
    const last = derived.cause.entries.at(-1) ?? first;
    const wasRestarted = timeline.entries.slice(last.index + 1).some(replacesView);
    // A symptom's replay has always been the session's own actions, and no more.
    if (derived.basis !== 'lost' || (claim.clause.isSymptom && !wasRestarted))
      return routeOf(timeline, repeated, derived);
    const writes = repeated.filter(({ index }) => index <= last.index);
    return joined(routeOf(timeline, writes), routeOf(timeline, derived.again, derived), { isDone: false });
  }
}
