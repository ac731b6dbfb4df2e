// Executes actions and assertions on a driver, for tools, scenario files, verdicts, regression and minimizing alike.
import { asRecorded } from '../actions/descriptions.js';
import { type Action, type ActionOf, definitionOf as actionOf, typedIn, typesText } from '../actions/index.js';
import { type Assertion, definitionOf as assertionOf, subjectsOf } from '../assertions/index.js';
import {
  type AssertionContext,
  type Claim,
  passed,
  type Result,
  type RunState,
} from '../assertions/shared/definition.js';
import { ViewHistory } from '../assertions/shared/view-history.js';
import {
  type ActionObserver,
  type ActionResult,
  type Driver,
  type InjectedFault,
  NO_OBSERVER,
} from '../drivers/driver.js';
import { requireRunning } from '../drivers/exit.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError, hasCode } from '../system/errors.js';
import { createSnapshot, type Snapshot } from '../tree/element.js';
import { ActiveFault } from './active-fault.js';

const RETRY_MS = 200;
// For a program that prints its last line, and then fails.
const LATE_EXIT_MS = 500;

type SnapshotOf<Own extends Driver> = Awaited<ReturnType<Own['snapshot']>>;

export interface ActOptions {
  observer?: ActionObserver;
  /** How long a target gets to appear, where the driver does not wait by itself. */
  timeoutMs?: number;
}

/** The app had no such target, and no input reached it. */
export const wasRefused = (error: unknown): error is ArgusError =>
  hasCode(error, 'no_match', 'ambiguous', 'not_actionable') && !error.data.delivered;

export class Runner<Own extends Driver = Driver> {
  readonly state: RunState = { actions: [], views: new ViewHistory(), found: [] };
  /** The last that was injected. */
  fault: ActiveFault | undefined;

  /** With a `claim`, it repeats a finding's steps, with no agent between them. */
  constructor(
    private readonly driver: Own,
    private readonly claim?: Claim,
  ) {
    this.state.views.failuresAtStart = claim?.knownWarnings ?? [];
  }

  /** That fault, while it is in effect. */
  get activeFault(): ActiveFault | undefined {
    return this.fault?.hasEnded ? undefined : this.fault;
  }

  /** Set once the steps need not go on, as the app has owned up to a fault with `passes_if_reported`. */
  get admission(): string | undefined {
    const { fault } = this;
    return fault?.hasEnded && fault.action.passes_if_reported ? fault.admission : undefined;
  }

  /** A snapshot that counts as seen. */
  async observe(deadline: Deadline): Promise<SnapshotOf<Own>> {
    const snapshot = (await this.driver.snapshot(deadline)) as SnapshotOf<Own>;
    this.state.views.add(snapshot);
    return snapshot;
  }

  async act(action: Action, deadline: Deadline, options: ActOptions = {}): Promise<ActionResult> {
    const { driver, state, claim } = this;
    if (!driver.supports.actions.includes(action.kind))
      throw new ArgusError(
        'unsupported',
        `The action ${action.kind} is not for ${driver.supports.noun}.`,
        'Leave it out.',
      );
    if (action.kind === 'wait') return this.wait(action.seconds, deadline);
    if (action.kind === 'fault') return this.inject(action, deadline);
    const perform = (): Promise<ActionResult> =>
      action.kind === 'relaunch' ? this.relaunch(action.command, deadline) : this.perform(action, deadline, options);
    const result = await (this.activeFault ? this.underFault(this.activeFault, action, deadline, perform) : perform());
    state.actions.push(action);
    [state.found, state.acceptsRedirect] = [[], false];
    for (const text of typesText(action) ? typedIn(action) : [])
      state.views.joined.add(result.before, result.after, text);
    // A claim brings the views that it is judged by.
    if (claim) return result;
    const { loads, entered } = actionOf(action);
    const texts = (entered?.(action) ?? []).map(([target, text]): [string, string] => [
      result.meanings?.get(target) ?? target,
      result.substituted ?? text,
    ]);
    if (!loads) state.views.addInput(result.before, texts);
    state.views.add(result.after);
    return result;
  }

  async check(
    assertion: Assertion,
    deadline: Deadline,
    more?: Pick<AssertionContext, 'change' | 'baselines' | 'claim'>,
  ): Promise<Result> {
    const evaluate = async (): Promise<Result> =>
      assertionOf(assertion).evaluate(assertion, { ...this.contextFor(deadline), ...more });
    const fault = this.activeFault;
    if (!fault?.action.passes_if_reported || !fault.hasActed) return evaluate();
    fault.expect(subjectsOf(assertion));
    const result = fault.admission ? undefined : await evaluate().catch((error: unknown) => this.miss(fault, error));
    if (result?.outcome === 'failed') fault.missed = result.message ?? '';
    return result && result.outcome !== 'failed' ? result : passed('The app does not claim that it has saved.');
  }

  /** Throws for a crash that no step ran into. A program may end by itself with the code 0. */
  async requireNoCrash(deadline: Deadline): Promise<void> {
    try {
      await this.observe(deadline);
      if (!this.state.isExitExpected) requireRunning(await this.driver.waitForExit?.(deadline, LATE_EXIT_MS));
    } catch (error) {
      if (this.activeFault?.explains(error)) return;
      const hasExited = this.driver.supports.process && hasCode(error, 'app_exited');
      if (!hasExited || error.data.exit_code || error.data.exit_signal) throw error;
    }
  }

  private contextFor(deadline: Deadline): AssertionContext {
    return { driver: this.driver, deadline, state: this.state, claim: this.claim };
  }

  private async inject(action: ActionOf<'fault'>, deadline: Deadline): Promise<ActionResult> {
    if (this.activeFault)
      throw new ArgusError('invalid_argument', 'Another fault is still in effect.', 'Put a relaunch between the two.');
    const before = await this.driver.snapshot(deadline);
    const injected = (await this.driver.injectFault?.(action, deadline)) as InjectedFault;
    this.fault = new ActiveFault(action, this.driver, injected, before);
    return { summary: `Injected the fault ${action.name}`, method: 'fault', notes: [], before, after: before };
  }

  private async underFault(
    fault: ActiveFault,
    action: Action,
    deadline: Deadline,
    perform: () => Promise<ActionResult>,
  ): Promise<ActionResult> {
    if (actionOf(action).loads) {
      const result = await fault.around(deadline, perform);
      if (fault.hasTakenEffect) return result;
      const next = 'Check that the step after it is the one that saves.';
      throw new ArgusError('outcome_unknown', `The fault ${fault.action.name} never took effect.`, next);
    }
    const mayMiss = fault.hasActed && fault.action.passes_if_reported;
    const none = createSnapshot([]);
    const skipped = { summary: 'The fault cut it short', method: 'fault', notes: [], before: none, after: none };
    if (mayMiss && fault.admission) return skipped;
    const result = await perform().catch((error: unknown) => {
      if (!mayMiss && !fault.explains(error)) throw error;
      if (!hasCode(error, 'timeout')) this.miss(fault, error);
      return skipped;
    });
    await fault.afterAction(result, deadline);
    return result;
  }

  /** A step of the success state has not found its element, or its app. */
  private miss(fault: ActiveFault, error: unknown): undefined {
    if (!wasRefused(error) && !fault.explains(error)) throw error;
    fault.missed = (error as ArgusError).message.split('\n')[0];
    return undefined;
  }

  private async relaunch(command: Parameters<Driver['restart']>[1], deadline: Deadline): Promise<ActionResult> {
    await this.driver.restart(deadline, command);
    this.state.isExitExpected = false;
    const [before, after] = [createSnapshot([]), await this.driver.snapshot(deadline)];
    return { summary: 'Restarted the app', method: 'restart', notes: [], before, after };
  }

  /** It is no input, so assertions still judge by the action before it. */
  private async wait(seconds: number, deadline: Deadline): Promise<ActionResult> {
    const snapshot = (): Promise<Snapshot> =>
      this.driver.snapshot(deadline).catch((error: unknown) => {
        // The next step may be the one that restarts it.
        if (hasCode(error, 'app_exited', 'app_not_responding')) return createSnapshot([]);
        throw error;
      });
    const end = performance.now() + seconds * 1000;
    const before = await snapshot();
    await deadline.sleep(Math.max(0, end - performance.now()));
    const after = await snapshot();
    this.state.found = [];
    return { summary: `Waited ${seconds} s`, method: 'wait', notes: [], before, after };
  }

  private async perform(
    action: Action,
    deadline: Deadline,
    { observer = NO_OBSERVER, timeoutMs = 0 }: ActOptions,
  ): Promise<ActionResult> {
    const { driver } = this;
    if (this.claim) await driver.prepare?.(deadline, action);
    for (const end = performance.now() + (driver.supports.autoWait ? 0 : timeoutMs); ; await deadline.sleep(RETRY_MS)) {
      try {
        return await driver.perform(asRecorded(action), deadline, observer);
      } catch (error) {
        if (!wasRefused(error) || error.code === 'ambiguous' || performance.now() >= end) throw error;
      }
    }
  }
}
