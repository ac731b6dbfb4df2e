// One fresh start, the steps, and the assertion.
import { type Action, describeAction } from '../actions/index.js';
import { definitionOf } from '../assertions/index.js';
import { failed, inconclusive, type Result } from '../assertions/shared/definition.js';
import type { Driver, Start } from '../drivers/driver.js';
import type { Check } from '../ledger/receipts.js';
import { Runner } from '../runner/runner.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode, toArgusError } from '../system/errors.js';

export interface Plan {
  check: Check;
  start?: Start;
  actions: Action[];
  /** The steps themselves have to make the assertion fail. */
  needsCause: boolean;
  quick?: boolean;
}

/** `failed` means that the bug showed. */
export interface Attempt extends Result {
  /** A step could not be repeated. */
  diverged?: boolean;
  log: string[];
  /** Unknown for an app without a request log. */
  writes?: number;
}

export async function attempt(driver: Driver, plan: Plan, deadline: Deadline): Promise<Attempt> {
  const { assertion, views, knownWarnings } = plan.check;
  const runner = new Runner(driver, {
    views,
    knownWarnings,
    counts: plan.needsCause ? [] : undefined,
    quick: plan.quick,
  });
  const log: string[] = [];
  const writesBefore = driver.logs?.().writes ?? 0;
  const finish = (result: Result, diverged = false): Attempt => ({
    ...result,
    diverged,
    log,
    writes: driver.logs && driver.logs().writes - writesBefore,
  });
  let current: string | undefined;
  let hasStarted = false;
  try {
    await driver.restart(deadline, plan.start);
    hasStarted = true;
    for (const action of plan.actions) {
      if (action.kind !== 'relaunch') await runner.measure(assertion, deadline);
      current = describeAction(action, driver.supports);
      await runner.act(action, deadline);
      log.push(current);
      current = undefined;
    }
    return finish(await runner.check(assertion, deadline));
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    const { code, message } = toArgusError(error);
    const [cause = ''] = message.split('\n');
    if (current) log.push(`${current}: ${code}`);
    if (definitionOf(assertion).failsOn?.(assertion, error, hasStarted)) return finish(failed(cause));
    const reason = current ? `Step ${log.length} (${current}) could not be repeated: ${cause}` : cause;
    const isLate = code === 'timeout' && deadline.signal.aborted;
    return finish(inconclusive(isLate ? 'The check ran out of time.' : reason), !!current);
  }
}
