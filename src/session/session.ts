import { type Action, mayHoldSecret } from '../actions/index.js';
import { mapTyped, masked, needsInput } from '../actions/shared/secrets.js';
import type { ActionObserver, ActionResult, Driver } from '../drivers/driver.js';
import type { Start } from '../drivers/stage.js';
import type { Setup } from '../drivers/web/stage.js';
import { type Evidence, hadEffect, hasUnknownOutcome, type RunRecord, type Step } from '../ledger/records.js';
import type { Run } from '../ledger/run.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import type { Vault } from '../secrets/vault.js';
import { Deadline } from '../system/deadline.js';
import { ArgusError, toArgusError } from '../system/errors.js';

const SCREENSHOT_TIMEOUT_MS = 3000;

/** A fresh start in the session's own past. */
export interface Checkpoint {
  afterCall: number;
  start: Start;
  /** On the web: how the browser stood then. */
  setup?: Setup;
}

/** Input that reached the app, or may have, counts against the budget. */
export const isSpending = (step: Step): boolean =>
  (hadEffect(step) || hasUnknownOutcome(step)) &&
  step.action?.kind !== 'relaunch' &&
  !/^(?:screen_(?:launch|quit)|verify_persistence)$/.test(step.tool);

/** One app under test, and the record of what was done to it. */
export class Session<Kind extends Driver = Driver> {
  /** The picture of the last action, which is taken after its answer has gone out. */
  pendingScreenshot: Promise<void> | undefined;
  /** Actions as they were given, by call. They never leave memory. */
  readonly unredacted = new Map<number, Action>();
  /** The points from which a replay can begin, oldest first. */
  readonly marks: Checkpoint[] = [];
  actionsUsed: number;
  private readonly startedAt = performance.now();

  constructor(
    readonly surface: Kind,
    readonly run: Run,
    private record: RunRecord,
    private readonly vault: Vault,
    readonly timeoutMs = Number.POSITIVE_INFINITY,
  ) {
    this.actionsUsed =
      run.all('step').filter(isSpending).length + run.all('attachment').filter(({ kind }) => kind === 'step').length;
  }

  get elapsedMs(): number {
    return performance.now() - this.startedAt;
  }

  get isExpired(): boolean {
    return this.elapsedMs >= this.timeoutMs;
  }

  get timeBudgetMinutes(): number {
    return this.record.time_budget_minutes;
  }

  noteVersion(version: string | undefined): void {
    if (this.record.app.version) return;
    this.record = { ...this.record, app: { ...this.record.app, version } };
    this.run.put('run', this.record, 1);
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
    const { max_actions } = this.record;
    if (max_actions === undefined || this.actionsUsed < max_actions) return;
    throw new ArgusError(
      'budget_exhausted',
      `The session's budget of ${max_actions} actions is used up.`,
      'Record what you found, update the coverage, and call end_session.',
    );
  }

  /** Acts, and notes in the step where it aimed and what a replay has to repeat. Typed text stays out until it is known to be no secret. */
  async perform(action: Action, step: Step, deadline: Deadline): Promise<ActionResult> {
    const secrets: string[] = [];
    const call = this.run.count('step');
    if (mayHoldSecret(action) || needsInput(this.vault.redact(action))) this.unredacted.set(call, action);
    step.action = mayHoldSecret(action) ? mapTyped(action, masked) : action;
    // If the server is killed now, this is all that says what may have happened.
    this.run.put('step', step, call);
    const observer: ActionObserver = {
      secret: (text) => {
        secrets.push(text);
        if (this.vault.add(text)) this.run.scrub();
      },
      harmless: () => {
        step.action = action;
      },
      aimed: (at) => {
        step.aimed = at;
      },
      accepted: (promptText) => {
        // What a prompt asks for may be a password.
        this.unredacted.set(call, { ...action, acceptDialog: true, promptText } as Action);
        step.action = {
          ...step.action,
          acceptDialog: true,
          promptText: promptText ? PLACEHOLDER : undefined,
        } as Action;
      },
      touched: (touch) => {
        step.touches = [
          ...(step.touches ?? []),
          touch.value !== undefined &&
          (secrets.includes(touch.value) || (action.kind === 'press' && secrets.length > 0))
            ? { ...touch, value: PLACEHOLDER }
            : touch,
        ];
      },
    };
    const acted = await this.surface.act(action, deadline, observer);
    // Once all of a form is filled, it is known which of its fields are secure.
    if (action.kind === 'form')
      step.action = mapTyped(action, (text) => (secrets.includes(text.replace(/\n$/, '')) ? masked(text) : text));
    return acted;
  }

  /** A picture of the app, or why there is none. It has its own deadline: a call that was stopped needs one most. */
  async evidence(name: string, options?: { reuse: boolean }): Promise<Evidence> {
    try {
      const picture = await Deadline.within(SCREENSHOT_TIMEOUT_MS * (this.surface.slowdown?.() ?? 1), (deadline) =>
        this.surface.picture(deadline),
      );
      return this.run.saveScreenshot(name, picture, options);
    } catch (error) {
      const { code, message } = toArgusError(error);
      return { missing: code === 'app_exited' ? 'The app was not running.' : message };
    }
  }
}
