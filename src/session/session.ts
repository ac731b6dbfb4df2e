import { isDeepStrictEqual } from 'node:util';
import { type Action, typesText } from '../actions/index.js';
import type { ActionResult, Checkpoint, Driver } from '../drivers/driver.js';
import type { StepKey } from '../ledger/receipts.js';
import { type Evidence, hadEffect, hasUnknownOutcome, type RunRecord, type Step } from '../ledger/records.js';
import type { Run } from '../ledger/run.js';
import { diff, isUnchanged } from '../outline/diff.js';
import { Recording } from '../runner/recording.js';
import { Runner } from '../runner/runner.js';
import { needsInput } from '../secrets/inputs.js';
import type { Vault } from '../secrets/vault.js';
import { Deadline } from '../system/deadline.js';
import { ArgusError, hasCode, toArgusError } from '../system/errors.js';
import { History } from './history.js';
import { NumberedLines } from './numbered-lines.js';

export const SCREENSHOT_TIMEOUT_MS = 3000;
const MAX_CHECKPOINTS = 200;

export type SessionCheckpoint = Checkpoint & { afterCall: number };

/** Input that reached the app, or may have, counts against the budget. */
export const usesBudget = (step: Step): boolean =>
  (hadEffect(step) || hasUnknownOutcome(step)) &&
  step.action?.kind !== 'relaunch' &&
  !/^(?:screen_(?:launch|quit)|verify_persistence)$/.test(step.tool);

/** One app under test, and the record of what was done to it. */
export class Session<Kind extends Driver = Driver> {
  readonly runner: Runner<Kind>;
  /** The screenshot of the last action, which is taken after its reply has been sent. */
  pendingScreenshot: Promise<void> | undefined;
  /** Actions as they were given, by call. They are kept in memory only. */
  readonly unredacted = new Map<StepKey, Action>();
  readonly history: History;
  readonly numberedLines = new NumberedLines();
  /** The points from which a replay can begin, oldest first. */
  readonly checkpoints: SessionCheckpoint[] = [];
  actionsUsed: number;
  /** How often a secure field has had input. */
  secretsTyped = 0;
  private readonly startedAt = performance.now();

  constructor(
    readonly driver: Kind,
    readonly run: Run,
    readonly contract: RunRecord,
    private readonly vault: Vault,
    readonly timeoutMs = Number.POSITIVE_INFINITY,
  ) {
    this.runner = new Runner(driver);
    this.history = new History(driver);
    // A resumed run has its actions, but not what the app looked like.
    let from = driver.supports.urls ? contract.url : undefined;
    for (const [index, step] of run.all('step').entries()) {
      const [{ action, inputs, url: to = from }, call] = [step, index + 1];
      if (!action || !hadEffect(step)) continue;
      const [stored, typedSecret] = [{ action, inputs, call }, needsInput(action)];
      this.history.add({ action, call, stored, from, to, typedSecret });
      from = to;
    }
    this.actionsUsed =
      run.all('step').filter(usesBudget).length + run.all('attachment').filter(({ kind }) => kind === 'step').length;
  }

  get elapsedMs(): number {
    return performance.now() - this.startedAt;
  }

  get isExpired(): boolean {
    return this.elapsedMs >= this.timeoutMs;
  }

  /** Notes how the app stands now, as a point from which a replay can begin. */
  async addCheckpoint(deadline: Deadline): Promise<void> {
    const afterCall = this.run.count('step');
    const checkpoint = await this.driver.checkpoint?.(deadline);
    this.checkpoints.push({ afterCall, ...checkpoint });
    this.history.addFreshStart(afterCall, checkpoint?.start);
    // The first stays, as a script for later runs may begin there.
    if (this.checkpoints.length > MAX_CHECKPOINTS) this.checkpoints.splice(1, 1);
  }

  /** Does what no step can repeat. Replays begin after it, unless it only looked. */
  async setUp<T>(step: Step, deadline: Deadline, work: () => Promise<T>): Promise<T> {
    const { driver } = this;
    const read = async () => ({
      snapshot: await driver.snapshot(deadline),
      facts: [await driver.checkpoint?.(deadline), driver.logs?.().writes],
    });
    const before = driver.supports.seesWrites ? await read().catch(() => undefined) : undefined;
    const result = await work();
    const after = before && (await read().catch(() => undefined));
    const [first, last] = [before, after].map((one) => [
      one?.facts,
      one?.snapshot.dataVersion,
      one?.snapshot.windows[0]?.id,
    ]);
    if (after && isDeepStrictEqual(first, last) && isUnchanged(diff(before.snapshot, after.snapshot)))
      step.onlyLooked = true;
    else await this.addCheckpoint(deadline);
    return result;
  }

  /** Refuses to start once the session's time is up, and interrupts the work at that moment. */
  async guard<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (!Number.isFinite(this.timeoutMs)) return work();
    const expired = new ArgusError(
      'session_expired',
      `The session reached its limit of ${this.timeoutMs / 1000} s.`,
      'Record what you found and call end_session, which writes the report.',
    );
    if (this.isExpired) throw expired;
    const timer = setTimeout(() => deadline.stop(expired), this.timeoutMs - this.elapsedMs);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
    }
  }

  requireBudget(): void {
    const { max_actions } = this.contract;
    if (max_actions === undefined || this.actionsUsed < max_actions) return;
    throw new ArgusError(
      'budget_exhausted',
      `The session's budget of ${max_actions} actions is used up.`,
      'Record what you found, update the coverage, and call end_session.',
    );
  }

  /** Acts, and notes in the step where it aimed and what a replay has to repeat. */
  async perform(action: Action, step: Step, deadline: Deadline, timeoutMs?: number): Promise<ActionResult> {
    const call = this.run.count('step');
    const observer = new Recording(action, step, (text) => this.addSecret(text));
    observer.comparesPixels = true;
    // If the server is killed now, this is all that says what may have happened.
    this.run.put('step', step, call);
    const entry = this.history.begin(action, call);
    const addToHistory = (result?: ActionResult): void => {
      entry.stored = { action: step.action ?? action, inputs: step.inputs, call };
      entry.typedSecret = observer.secrets.length > 0;
      this.history.add(entry, result);
    };
    try {
      const result = await this.runner.act(action, deadline, { observer, timeoutMs });
      observer.finish();
      addToHistory(result);
      return result;
    } catch (error) {
      // Typing or a choice that was refused after the click on its field would be refused again as a step.
      const isRefused =
        action.kind === 'select'
          ? hasCode(error, 'no_match')
          : typesText(action) && hasCode(error, 'not_actionable') && observer.secrets.length === 0;
      if (hasCode(error, 'outcome_unknown') || (toArgusError(error).data.delivered && !isRefused)) addToHistory();
      throw error;
    } finally {
      const { unredacted } = observer;
      if (typesText(action) || action.promptText || unredacted !== action || needsInput(this.vault.redact(action)))
        this.unredacted.set(call, unredacted);
    }
  }

  addSecret(text: string): void {
    this.secretsTyped++;
    this.vault.add(text);
  }

  /** A screenshot of the app, or why there is none. It has its own deadline: a call that was stopped needs one most. */
  async evidence(name: string, options?: { reuse: boolean }): Promise<Evidence> {
    try {
      const timeoutMs = SCREENSHOT_TIMEOUT_MS * (this.driver.slowdown?.() ?? 1);
      const screenshot = await Deadline.within(timeoutMs, (deadline) => this.driver.screenshot(deadline));
      return this.run.saveScreenshot(name, screenshot, options);
    } catch (error) {
      const { code, message } = toArgusError(error);
      return { missing: code === 'app_exited' ? 'The app was not running.' : message };
    }
  }
}
