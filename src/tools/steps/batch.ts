// Runs steps one after the other, each as a call of its own.
import { type Action, describeAction } from '../../actions/index.js';
import { type Assertion, describeAssertion, isAssertion } from '../../assertions/index.js';
import type { Result } from '../../assertions/shared/definition.js';
import type { CheckStep } from '../../ledger/receipts.js';
import type { Step } from '../../ledger/records.js';
import { maskedAction, UnclearedTexts } from '../../runner/typed-texts.js';
import type { RunnableStep } from '../../runner/written-steps.js';
import { type ArgusError, hasCode, toArgusError } from '../../system/errors.js';
import type { Snapshot } from '../../tree/element.js';
import { type Answer, type Context, internalTool, type Tool } from '../tool.js';
import { actionView } from '../views.js';
import { reachOf, TARGET_TIMEOUT_MS } from './action-call.js';

// For the last screenshot, the last observation and the reply.
const RESERVE_MS = 4000;
// An action that is cut off has an unknown outcome, so none begins without this much time.
const ACTION_NEEDS_S = 10;
const RELAUNCH_NEEDS_S = 20;
const ASSERTION_NEEDS_S = 2;

export interface StepReport {
  /** As it may be stored. */
  step: CheckStep;
  outcome: Result['outcome'];
  notes: string[];
  error?: ArgusError;
}

function secondsNeeded(step: RunnableStep): number {
  if ('seconds' in step) return step.seconds + ASSERTION_NEEDS_S;
  if (isAssertion(step)) return ASSERTION_NEEDS_S;
  return step.kind === 'relaunch' ? RELAUNCH_NEEDS_S : ACTION_NEEDS_S;
}

export class Batch {
  /** The steps that ran. Only the last may not have passed. */
  readonly reports: StepReport[] = [];
  /** How the app looked after the last step, if that is known. */
  last: Snapshot | undefined;
  private readonly limitMs: number;

  constructor(
    private readonly context: Context<'session'>,
    private readonly steps: RunnableStep[],
  ) {
    this.limitMs = context.deadline.remainingMs;
  }

  /** What the steps type, as far as it may still be a password. */
  get uncleared(): UnclearedTexts {
    const stored = this.context.session.history.entries.flatMap(({ stored }) => stored?.action ?? []);
    return new UnclearedTexts(this.steps, stored);
  }

  /** Stops at the first step that does not pass, or that there is no time for. */
  async run(): Promise<void> {
    const { deadline, session, enter } = this.context;
    for (const [index, step] of this.steps.entries()) {
      // A limit that is too short for any step must not keep the first from being tried.
      const needsMs = Math.min(secondsNeeded(step) * 1000 * (session.driver.slowdown?.() ?? 1), this.limitMs * 0.7);
      if (deadline.remainingMs - RESERVE_MS < needsMs) return;
      enter(`step ${index + 1}`);
      this.last = undefined;
      const report = await (isAssertion(step) ? this.check(step) : this.act(step));
      if (!report) return;
      this.reports.push(report);
      if (report.outcome !== 'passed') return;
    }
  }

  wordsFor({ step }: StepReport): string {
    return 'action' in step
      ? describeAction(step.action, this.context.session.driver.supports)
      : describeAssertion(step.assertion);
  }

  private call(tool: Tool): Promise<Answer> {
    const { deadline, callInside } = this.context;
    return deadline.part(RESERVE_MS, (inner) => callInside(tool, inner));
  }

  private async act(action: Action): Promise<StepReport> {
    const { run } = this.context.session;
    let [record, notes]: [Step | undefined, string[]] = [undefined, []];
    const timeoutS = ['wait', 'relaunch', 'switch_app'].includes(action.kind) ? this.limitMs / 1000 : undefined;
    const tool = internalTool(
      action.kind,
      { reach: reachOf(action), timeoutS },
      async ({ session, step, deadline }) => {
        record = step;
        const result = await session.perform(action, step, deadline, TARGET_TIMEOUT_MS);
        [this.last, notes] = [result.after, result.notes];
        return action.kind === 'wait' ? { message: `${result.summary}.`, data: {} } : actionView(result, step);
      },
    );
    const error = await this.call(tool).then(() => undefined, toArgusError);
    const { action: stored = maskedAction(action), inputs } = (record ?? {}) as Partial<Step>;
    const step = { action: stored, inputs, call: run.count('step') };
    return { step, outcome: error ? 'failed' : 'passed', notes, error };
  }

  /** Undefined if the time ran out. An assertion changes nothing, so the next call can begin with it. */
  private async check(assertion: Assertion): Promise<StepReport | undefined> {
    const { run, runner } = this.context.session;
    let result: Result = { outcome: 'failed' };
    const tool = internalTool(
      assertion.kind,
      { reach: 'look', timeoutS: this.limitMs / 1000 },
      async ({ deadline }) => {
        result = await runner.check(assertion, deadline);
        // It may name a text that a later step types.
        const words = `${describeAssertion(assertion)}: ${result.outcome}. ${result.message ?? ''}`;
        const summary = this.uncleared.redact(words.trim());
        run.put('verification', { call: run.count('step'), summary });
        return { message: summary, data: {} };
      },
    );
    const error = await this.call(tool).then(() => undefined, toArgusError);
    if (hasCode(error, 'timeout') && this.reports.length > 0) return undefined;
    const outcome = error ? 'failed' : result.outcome;
    return { step: { assertion }, outcome, notes: result.message ? [result.message] : [], error };
  }
}
