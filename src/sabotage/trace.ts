// One run of a scenario's steps from a fresh start, with all that is needed to compare it with another.
import { type Action, definitionOf } from '../actions/index.js';
import { type Assertion, isAssertion } from '../assertions/index.js';
import type { Result } from '../assertions/shared/definition.js';
import { type Driver, SAVE_GRACE_MS, type Start, type Write } from '../drivers/driver.js';
import { Recording } from '../runner/recording.js';
import { Runner } from '../runner/runner.js';
import type { RunnableStep } from '../runner/written-steps.js';
import { appFile } from '../system/app-files.js';
import type { Deadline } from '../system/deadline.js';
import { type ArgusError, toArgusError } from '../system/errors.js';
import type { Snapshot } from '../tree/element.js';

const TARGET_TIMEOUT_MS = 5000;
const POLL_MS = 200;
// For an assertion that is expected to fail, or whose result no longer decides.
const SHORT_WAIT_S = 1;

/** `isLate`: it came after its action had ended. `content` is a request's body, or a file as it then was. */
export type SeenWrite = Write & { isLate: boolean; content: string };

export interface StepTrace {
  step: RunnableStep;
  before?: Snapshot;
  /** From the end of an action to the next one, oldest first. */
  views: Snapshot[];
  passedMessages: string[];
  dialogs: string[];
  writes: SeenWrite[];
  result?: Result;
  error?: ArgusError;
}

export interface Trace {
  runner: Runner;
  planned: RunnableStep[];
  /** It ends with the first step that has an error. */
  steps: StepTrace[];
  /** What the sandbox denied. */
  denied: string[];
  /** Only if every step ran. */
  end?: Snapshot;
}

export interface TraceOptions {
  /** `clean` watches for writes and stops at the first failure. `control` expects its assertions to fail. */
  mode: 'clean' | 'control' | 'fault';
  /** Stands in for the load that ends a fault, where the app has stayed on another page. */
  fallback?: Action;
  onSecret(text: string): void;
}

export async function trace(
  driver: Driver,
  start: Start,
  steps: RunnableStep[],
  deadline: Deadline,
  options: TraceOptions,
): Promise<Trace> {
  await driver.restart(deadline, start);
  return new Tracer(driver, deadline, options).run(steps);
}

class Tracer {
  private readonly runner: Runner;
  private readonly steps: StepTrace[] = [];
  private readonly denied: string[] = [];
  private watch: ReturnType<NonNullable<Driver['watchWrites']>> | undefined;

  constructor(
    private readonly driver: Driver,
    private readonly deadline: Deadline,
    private readonly options: TraceOptions,
  ) {
    this.runner = new Runner(driver);
  }

  async run(steps: RunnableStep[]): Promise<Trace> {
    const { runner, deadline, denied } = this;
    const result: Trace = { runner, planned: steps, steps: this.steps, denied };
    await this.watchAnew();
    for (const step of steps) {
      const own: StepTrace = { step, views: [], passedMessages: [], dialogs: [], writes: [] };
      try {
        await (isAssertion(step) ? this.check(own, step) : this.act(own, step));
        if (step === steps.at(-1)) result.end = await runner.observe(deadline);
      } catch (error) {
        deadline.signal.throwIfAborted();
        own.error = toArgusError(error);
      }
      this.steps.push(own);
      if (own.error || (this.options.mode === 'clean' && (own.result?.outcome ?? 'passed') !== 'passed')) break;
    }
    await this.takeWrites(undefined, true);
    return result;
  }

  private async check(own: StepTrace, assertion: Assertion): Promise<void> {
    const isDecided = this.options.mode === 'control' || !!this.runner.admission;
    const hurried = isDecided && 'within' in assertion ? { ...assertion, within: SHORT_WAIT_S } : assertion;
    own.result = await this.runner.check(hurried, this.deadline);
  }

  private async act(own: StepTrace, given: Action): Promise<void> {
    const { driver, runner, deadline, options } = this;
    const { loads } = definitionOf(given);
    const last = this.steps.findLast(({ step }) => !isAssertion(step));
    const isElsewhere = loads && runner.activeFault?.admission;
    const action = (isElsewhere && options.fallback) || given;
    own.step = action;
    if (loads && last && options.mode === 'clean' && !definitionOf(last.step as Action).loads)
      await this.waitForSave(last);
    await this.takeWrites(last, true);
    await driver.prepare?.(deadline, runner.activeFault ? undefined : action).catch((error: unknown) => {
      // An app that has ended can still be launched again.
      if (!loads && !runner.fault?.explains(error)) throw error;
    });
    const observer = new Recording(action, {}, options.onSecret);
    const result = await runner.act(action, deadline, { observer, timeoutMs: TARGET_TIMEOUT_MS });
    Object.assign(own, { before: result.before, views: [result.after], passedMessages: result.passedMessages ?? [] });
    // A process may write as it quits. What a page sends as it loads is no save.
    await this.takeWrites(loads ? (driver.supports.process ? last : undefined) : own, !!loads);
    if (loads) await this.watchAnew();
  }

  private async waitForSave(last: StepTrace): Promise<void> {
    const { driver, deadline } = this;
    await deadline.poll(SAVE_GRACE_MS, POLL_MS, async () => void last.views.push(await this.runner.observe(deadline)));
    await driver.waitForSaves?.(deadline);
    last.views.push(await this.runner.observe(deadline));
  }

  private async watchAnew(): Promise<void> {
    this.watch = this.options.mode === 'clean' ? this.driver.watchWrites?.() : undefined;
    await this.takeWrites(undefined, false);
  }

  private async takeWrites(cause: StepTrace | undefined, isLate: boolean): Promise<void> {
    const { writes = [], dialogs = [] } = (await this.watch?.(this.deadline)) ?? {};
    cause?.dialogs.push(...dialogs);
    for (const write of writes) {
      if (write.kind === 'denied') this.denied.push(write.path);
      else
        cause?.writes.push({
          ...write,
          isLate,
          content: write.kind === 'request' ? write.body : this.read(write.path),
        });
    }
  }

  /** Empty for a file that is gone, too large, or on another machine. */
  private read(path: string): string {
    const access = this.driver.fileAccess?.();
    try {
      const file = access && appFile(`~/${path}`, access);
      const bytes = file?.exists ? file.read() : undefined;
      return Buffer.isBuffer(bytes) ? bytes.toString() : '';
    } catch {
      return '';
    }
  }
}
