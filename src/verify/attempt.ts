// One fresh start, the steps, and the assertions.
import { type Action, definitionOf as actionOf, describeAction } from '../actions/index.js';
import { definitionOf, describeAssertion } from '../assertions/index.js';
import { failed, inconclusive, type Moment, PASSED, passed, type Result } from '../assertions/shared/definition.js';
import { recordView } from '../assertions/shared/record-view.js';
import { placesOf } from '../assertions/shared/view-history.js';
import type { Driver, LogEntry, Start } from '../drivers/driver.js';
import { type ActionStep, type AssertionStep, type Check, type CheckStep, isActionStep } from '../ledger/receipts.js';
import { effectOf } from '../runner/effect.js';
import { type Recorded, Recording } from '../runner/recording.js';
import { Runner } from '../runner/runner.js';
import { maskedAction } from '../runner/typed-texts.js';
import { History, type HistoryEntry } from '../session/history.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode, toArgusError } from '../system/errors.js';
import type { Snapshot } from '../tree/element.js';
import { viewBefore } from './before-step.js';
import { controlOf } from './control.js';
import { whyCausedInAttempt } from './interference.js';
import { type Judged, judge } from './judge.js';

const MANY_STEPS = 5;
const MAX_CANDIDATES = 3;
// For a target that an app draws late, where the driver does not wait by itself.
const TARGET_TIMEOUT_MS = 2000;

export interface Plan extends Pick<Check, 'should' | 'knownWarnings' | 'method' | 'url'> {
  start?: Start;
  /** With their secrets. */
  steps: CheckStep[];
  /** The steps themselves have to make the assertion fail. */
  needsCause: boolean;
  /** If the steps write and do not restart, a restart follows, and then the steps that lead to the view. */
  restartsAfterWrite?: boolean;
  /** A trial whose result is confirmed afterwards. It waits for nothing. */
  quick?: boolean;
  /** A pass will be called fixed, so it needs the recorded view. */
  isRegression?: boolean;
  /** One of many runs. It waits only for the work that the app is seen to have. */
  isRepeat?: boolean;
}

export interface AttemptOptions {
  /** The assertion that failed in the attempt before. Others that fail do not end this one. */
  mustReach?: number;
  onSecret?(text: string): void;
  /** Called after the start and after each action, with what was done. */
  onProgress?(caption: string): Promise<void>;
}

/** `failed` means that the bug showed. */
export interface Attempt extends Judged {
  /** It passed on a view that cannot be recognized. The text says why that is a doubt unless the app is up. */
  unrecognized?: { doubt?: string };
  /** Which of `should` decided the outcome. */
  index: number;
  /** A step could not be repeated, or a precondition did not hold. */
  diverged?: boolean;
  log: string[];
  /** Unknown for an app without a request log. */
  writes?: number;
  /** The steps that ran and the assertions, as they are stored. */
  steps: CheckStep[];
  should: AssertionStep[];
  performed: HistoryEntry[];
  /** The app before each of `performed`, and when the assertions had been evaluated. */
  before: (Moment | undefined)[];
  end?: Moment;
}

export function attempt(
  driver: Driver,
  plan: Plan,
  deadline: Deadline,
  options: AttemptOptions = {},
): Promise<Attempt> {
  return new AttemptRun(driver, plan, deadline, options).run();
}

class AttemptRun {
  private readonly runner: Runner;
  private readonly history: History;
  private readonly log: string[] = [];
  private readonly steps: CheckStep[] = [];
  private readonly before: Attempt['before'] = [];
  /** The step under way, in words. */
  private current: string | undefined;
  /** The pages or windows on which a precondition found something. */
  private confirmed: string[] = [];
  /** Where the moments begin that show whether the steps caused the failure. */
  private firstOwn = 0;
  private index = 0;
  private unrecognized: Attempt['unrecognized'];

  constructor(
    private readonly driver: Driver,
    private readonly plan: Plan,
    private readonly deadline: Deadline,
    private readonly options: AttemptOptions,
  ) {
    this.runner = new Runner(driver, { views: [], knownWarnings: plan.knownWarnings, quick: plan.quick });
    this.history = new History(driver);
  }

  async run(): Promise<Attempt> {
    const { driver, plan, deadline, log, steps, before, history } = this;
    const writesBefore = driver.logs?.().writes ?? 0;
    let [hasStarted, diverged, since] = [false, false, Infinity];
    let result: Judged;
    try {
      since = performance.now();
      await driver.restart(deadline, plan.start);
      for (const step of [...plan.steps, ...plan.should])
        if (!isActionStep(step)) await definitionOf(step.assertion).beforeAttempt?.(driver, deadline);
      hasStarted = true;
      await this.options.onProgress?.('');
      const stopped = (await this.take(plan.steps)) ?? (await this.take(this.restartSteps()));
      diverged = !!stopped && stopped.outcome !== 'passed';
      result = stopped ?? (await this.evaluate());
    } catch (error) {
      if (hasCode(error, 'cancelled')) throw error;
      result = this.resultOf(error, hasStarted);
      diverged = !!this.current && result.outcome !== 'failed';
    }
    const isReadable =
      hasStarted && !deadline.signal.aborted && plan.should[this.index]?.assertion.kind !== 'still_running';
    const last = isReadable ? await this.moment().catch(() => undefined) : undefined;
    history.close(last?.snapshot);
    const end = last && this.corrected(last, plan.should[this.index]);
    const failure = { step: plan.should[this.index] as AssertionStep, end };
    const ownDoing = result.outcome === 'failed' && whyCausedInAttempt(driver, since, history.entries, failure);
    if (ownDoing) result = inconclusive(ownDoing);
    const should = end && result.outcome === 'failed' ? await this.withViews(plan.should, last) : plan.should;
    const writesAfter = driver.logs?.().writes;
    const writes = writesAfter === undefined ? undefined : writesAfter - writesBefore;
    const facts = { log, steps, before, end, writes, diverged, unrecognized: this.unrecognized };
    return { ...result, ...facts, index: this.index, should, performed: history.entries };
  }

  private resultOf(error: unknown, hasStarted: boolean): Result {
    const { plan, log, current, deadline } = this;
    const { code, message, next } = toArgusError(error);
    const [first = '', ...candidates] = message.split('\n').map((line) => line.trim());
    const cause = first.endsWith(':') ? `${first} ${candidates.slice(0, MAX_CANDIDATES).join(', ')}` : first;
    if (current) log.push(`${current}: ${code}`);
    const index = plan.should.findIndex(({ assertion }) =>
      definitionOf(assertion).failsOn?.(assertion, error, hasStarted),
    );
    if (index >= 0) {
      this.index = index;
      return failed(cause);
    }
    if (code === 'timeout' && deadline.signal.aborted)
      return inconclusive(`The check ran out of time.${plan.steps.length > MANY_STEPS ? ' Give fewer steps.' : ''}`);
    if (code === 'not_actionable' && !hasStarted) return inconclusive(`${cause} Deal with that, and check again.`);
    const advice = code === 'not_actionable' ? ` ${next}` : '';
    return inconclusive(current ? `Step ${log.length} (${current}) could not be repeated: ${cause}${advice}` : cause);
  }

  /** Returns why it stopped, if a precondition did not hold or the app has reported a fault. */
  private async take(steps: CheckStep[]): Promise<Result | undefined> {
    for (const step of steps) {
      this.current = isActionStep(step)
        ? describeAction(maskedAction(step.action), this.driver.supports)
        : describeAssertion(step.assertion);
      const { outcome, message, sources } = isActionStep(step) ? await this.act(step) : await this.require(step);
      const words = this.current;
      this.current = undefined;
      this.log.push(outcome !== 'passed' ? `${words}: ${outcome}` : sources ? `${words}: ${sources}` : words);
      if (outcome !== 'passed') return inconclusive(`Step ${this.log.length} (${words}) did not hold: ${message}`);
      if (this.runner.admission) return passed(this.runner.admission);
    }
    return undefined;
  }

  private async act(step: ActionStep): Promise<Result> {
    const { driver, runner, history, plan, deadline, options } = this;
    const { action } = step;
    // Under a fault, the runner watches the app while it waits.
    const waits = actionOf(action).loads && !plan.quick && !runner.activeFault;
    const saving = waits && (await driver.waitForSaves?.(deadline));
    if (saving) return inconclusive(`The app is still saving, as ${saving}.`);
    const [actions, errors] = [[...runner.state.actions], this.errors()];
    const whole = await viewBefore(action, plan, { driver, deadline, state: runner.state });
    const [record, previous]: [Recorded, Snapshot | undefined] = [{}, history.entries.at(-1)?.after];
    const observer = new Recording(action, record, options.onSecret);
    const entry = history.begin(action, 0);
    try {
      // A verdict begins here, so what was logged before does not count.
      const isFreshStart = action.kind === 'navigate' && !step.isDone && this.firstOwn === this.before.length + 1;
      if (isFreshStart && plan.should.some(({ assertion }) => definitionOf(assertion).needs === 'logs'))
        await driver.restart(deadline, { url: action.url });
      const result = await runner.act(action, deadline, { observer, timeoutMs: plan.quick ? 0 : TARGET_TIMEOUT_MS });
      observer.finish();
      history.add(entry, result);
    } finally {
      entry.stored = { ...step, action: record.action ?? action, inputs: record.inputs };
      entry.typedSecret = observer.secrets.length > 0;
      // The next attempt has to find the same elements.
      if (record.action?.recorded) step.action = observer.unredacted;
      this.steps.push(entry.stored);
      this.current = describeAction(entry.stored.action, driver.supports);
    }
    const snapshot = whole ?? entry.before ?? previous;
    this.before.push(snapshot && { snapshot, actions, errors });
    if (step.isDone) this.firstOwn = this.before.length + 1;
    await options.onProgress?.(this.current);
    return PASSED;
  }

  /** A precondition is judged as in a scenario file. */
  private async require(step: AssertionStep): Promise<Result> {
    const { assertion } = step;
    const result = await this.runner.check(assertion, this.deadline, { claim: undefined });
    // A fault's steps are skipped once the app has reported it, and the kill after a save must not be delayed.
    if (this.runner.activeFault && (this.runner.activeFault.admission || !this.driver.probe)) {
      this.steps.push(step);
      return result;
    }
    this.steps.push(...(result.outcome === 'passed' ? await this.withViews([step]) : [step]));
    const { read, failsOnSight } = definitionOf(assertion);
    if (result.outcome !== 'passed' || !read || failsOnSight) return result;
    const moment = this.corrected(await this.moment(), step);
    const { count, elements = [] } = read(assertion, moment);
    if (count + elements.length > 0) this.confirmed = placesOf(moment.snapshot);
    return result;
  }

  private async withViews(steps: AssertionStep[], latest?: Moment): Promise<AssertionStep[]> {
    if (this.plan.quick) return steps;
    let moment = latest;
    const now = async (isFresh: boolean): Promise<Moment> =>
      (moment = moment && !isFresh ? moment : await this.moment());
    const done: AssertionStep[] = [];
    for (const step of steps) {
      const isFromPixels = this.runner.state.corrections?.has(step.assertion);
      const subject = { ...step, definition: definitionOf(step.assertion), isFromPixels };
      done.push({ ...step, recorded: await recordView(this.driver, subject, now, this.deadline) });
    }
    return done;
  }

  private restartSteps(): CheckStep[] {
    const { history, plan, driver } = this;
    history.close();
    const effects = history.entries.map(effectOf);
    const isUnsaved = history.entries.map(({ action }, at) => effects[at]?.writes || !!actionOf(action).entered);
    const lastLoad = history.entries.findLastIndex(({ action }) => actionOf(action).loads);
    if (!plan.restartsAfterWrite || isUnsaved.lastIndexOf(true) <= lastLoad) return [];
    const load: Action = driver.supports.urls ? { kind: 'navigate', url: driver.url } : { kind: 'relaunch' };
    const views = history.entries.filter(
      (entry, at) =>
        at > lastLoad && effects[at]?.kind === 'view' && entry.from === (driver.supports.urls ? driver.url : undefined),
    );
    return [load, ...views.map(({ action }) => action)].map((action) => ({ action }));
  }

  /** The first failure decides, and without one, the first doubt. */
  private async evaluate(): Promise<Judged> {
    const { plan, runner, deadline, driver, options, history } = this;
    const { knownWarnings, isRegression } = plan;
    const first = isRegression || this.confirmed.length > 0 ? await this.firstView() : undefined;
    const isConfirmed = !!first && placesOf(first).some((place) => this.confirmed.includes(place));
    const quick = plan.quick || (plan.isRepeat && !!driver.activity);
    const shared = { driver, runner, deadline, isRegression, isTrial: plan.quick, moment: () => this.moment() };
    const results: Judged[] = [];
    for (const [index, step] of plan.should.entries()) {
      const counts = plan.needsCause ? this.countsOf(index) : undefined;
      const claim = { views: step.views ?? [], knownWarnings, quick, counts, isSymptom: step.isSymptom, isConfirmed };
      this.index = index;
      const result = await judge(step, {
        ...shared,
        claim: { ...claim, hasControl: isRegression },
        afterAction: history.entries.at(-1)?.after,
      });
      const needsControl = isRegression && result.outcome === 'passed';
      results.push(needsControl ? await this.controlled(step, result, first, isConfirmed) : result);
      if (results.at(-1)?.outcome === 'failed' && index >= (options.mustReach ?? 0)) return results[index] as Result;
    }
    const deciding = ['failed', 'inconclusive'].map((wanted) => results.findIndex(({ outcome }) => outcome === wanted));
    this.index = deciding.find((index) => index >= 0) ?? 0;
    const result = results[this.index] as Result;
    const sources = results.flatMap((one) => one.sources ?? []).join(' ');
    return result.outcome === 'passed' && sources ? { ...result, message: sources, sources } : result;
  }

  /** As the pixels showed it to an assertion, where they differed from the tree. */
  private corrected(moment: Moment, step: AssertionStep | undefined): Moment {
    return { ...moment, snapshot: (step && this.runner.state.corrections?.get(step.assertion)) ?? moment.snapshot };
  }

  /** An app that has quit by itself has no view, and may still have a log or a file to check. */
  private firstView(): Promise<Snapshot | undefined> {
    return this.driver.snapshot(this.deadline).catch((error: unknown) => {
      if (hasCode(error, 'app_exited') && this.driver.supports.process) return undefined;
      throw error;
    });
  }

  private async controlled(
    step: AssertionStep,
    result: Result,
    first: Snapshot | undefined,
    isConfirmed: boolean,
  ): Promise<Result> {
    if (!first) return result;
    const { doubt, needsHome } = controlOf(this.driver, this.plan, step, {
      first,
      end: await this.moment(),
      isConfirmed,
    });
    const message = doubt && `The symptom did not show, but ${doubt}.`;
    if (needsHome) this.unrecognized = { doubt: message ?? this.unrecognized?.doubt };
    return message && !needsHome ? inconclusive(message) : result;
  }

  private countsOf(index: number): number[] {
    const { assertion } = this.plan.should[index] as AssertionStep;
    const { read } = definitionOf(assertion);
    const moments = this.before.filter(
      (_, at) => at >= this.firstOwn && this.history.entries[at]?.action.kind !== 'relaunch',
    );
    return moments.flatMap((moment) => (moment && read ? read(assertion, moment).count : []));
  }

  private errors(): LogEntry[] {
    return [...(this.driver.logs?.().sinceRestart.entries ?? [])];
  }

  private async moment(): Promise<Moment> {
    const snapshot = await this.driver.snapshot(this.deadline);
    return { snapshot, actions: this.runner.state.actions, errors: this.errors() };
  }
}
