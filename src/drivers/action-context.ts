import type { Action, ActionOf } from '../actions/index.js';
import { diff, diffLines } from '../outline/diff.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import type { Snapshot } from '../tree/element.js';
import type { ActionObserver, ActionResult } from './driver.js';

const CHANGES_BUDGET = 3000;

/** A driver's code for each action that it supports. Each waits until the app is idle, and returns what was done, in words. */
export type Handlers<Context, Memory> = {
  [Kind in Action['kind']]?: (context: Context, action: ActionOf<Kind>, memory: Memory) => Promise<string>;
};

export function dispatch<Context, Memory>(
  handlers: Handlers<Context, Memory>,
  context: Context,
  action: Action,
  memory: Memory,
): Promise<string> {
  return (handlers[action.kind] as (context: Context, action: Action, memory: Memory) => Promise<string>)(
    context,
    action,
    memory,
  );
}

/** One action under way: what the app looks like now, and what input it has had so far. */
export abstract class ActionContext<Own extends Snapshot> {
  /** The input that was delivered, in words. After a failure, this is what must not be repeated. */
  readonly done: string[] = [];
  readonly notes: string[] = [];
  readonly methods = new Set<string>();
  now: Own;

  constructor(
    readonly deadline: Deadline,
    public observer: ActionObserver,
    readonly before: Own,
  ) {
    this.now = before;
  }

  /** Waits until the app is idle, and takes a new snapshot. */
  abstract settle(): Promise<Own>;

  result(summary: string): ActionResult {
    const { methods, notes, before, now } = this;
    return { summary, method: [...methods].join(', '), notes: [...new Set(notes)], before, after: now };
  }

  /** Adds to a failure the input that had been sent, and where its outcome is unknown, what has changed. */
  async explain(error: unknown): Promise<unknown> {
    if (!(error instanceof ArgusError)) return error;
    const delivered = this.done.join(', then ');
    const explained = delivered ? error.withDetail(`Before that, Argus had ${delivered}.`, { delivered }) : error;
    const after = error.code === 'outcome_unknown' && (await this.settle().catch(() => undefined));
    if (!after) return explained;
    const { lines } = diffLines(after, diff(this.before, after), CHANGES_BUDGET);
    const changes = lines.length > 0 ? ['Changes since then:', ...lines].join('\n') : 'Nothing has changed so far.';
    return explained.withDetail(changes, { changes: lines });
  }
}
