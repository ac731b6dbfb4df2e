import { z } from 'zod';
import { FAULT_NAMES, type FaultName, faultsFor } from '../actions/fault.js';
import type { Action } from '../actions/index.js';
import type { Start } from '../drivers/driver.js';
import { parseSteps } from '../runner/written-steps.js';
import type { Origin } from '../sabotage/finding.js';
import { describeRepeats, resultLine, Sabotage } from '../sabotage/sabotage.js';
import type { Session } from '../session/session.js';
import { ArgusError, hasCode } from '../system/errors.js';
import { choice } from '../system/lenient.js';
import { freshStartsOf } from '../verify/checker.js';
import { journeyOf } from '../verify/journey.js';
import { bounded } from './arguments.js';
import { restartSession } from './regression.js';
import { stepGuard } from './steps/guard.js';
import { defineTool, sessionTool } from './tool.js';

const MAX_STEPS = 50;
// For starting the session's app again, and the reply.
const RESERVE_MS = { process: 6000, page: 1500 };
// What a run under a fault may take beyond one without: its assertions wait, and a response is late.
const FAULT_MS = 12_000;

/** What is left when a call's time is up. The same call goes on with it, unless the session has acted since. */
const unfinished = new WeakMap<Session, { key: string; sabotage: Sabotage; runMs: number }>();

export function chosenFaults(given: FaultName[] | undefined, supports: { kind: string; noun: string }): FaultName[] {
  const all = faultsFor(supports);
  const other = given?.find((name) => !all.includes(name));
  if (all.length > 0 && !other) return given?.length ? [...new Set(given)] : all;
  const next = all.length > 0 ? `Its faults are ${all.join(', ')}.` : 'Sabotage is for desktop and web apps.';
  throw new ArgusError(
    'unsupported',
    `${other ? `The fault ${other} is not` : 'There are no faults'} for ${supports.noun}.`,
    next,
  );
}

const inSandbox = (start: Start): Start => ('url' in start ? start : { ...start, sandbox: true });

/** A test has no session, so it begins with the session's actions that led here. */
function originOf(session: Session, here: Start): Origin {
  const { start = here, steps, options, setup } = journeyOf(session, session.run.count('step'), [], undefined);
  const load: Action = 'url' in here ? { kind: 'navigate', url: here.url } : { kind: 'relaunch' };
  const earlier = [...steps.map((step) => ({ ...step, isDone: true })), { action: load }];
  const before = steps.length > 0 ? { start: inSandbox(start), steps: earlier } : { start: inSandbox(here), steps };
  return { start: inSandbox(here), before: { ...before, options, setup } };
}

const sabotageTool = defineTool({
  ...sessionTool,
  profiles: ['advanced'],
  name: 'sabotage',
  title: 'Make a save fail',
  description: `Does the app tell the truth when saving fails? steps, as in run_steps, save something, check the success message, relaunch and check the data. They run from a fresh start at the current page, under one fault at a time, and lost, damaged or doubled data is recorded as a verified finding.
It repeats the writes up to 3 times a fault. Put {run} in the saved text and its checks: each run gets its own word. Send the same call until none remain.`,
  reach: 'look',
  restarts: true,
  input: z.object({
    steps: bounded(z.array(z.unknown()).min(1, 'must not be empty').max(MAX_STEPS)).meta({ items: { type: 'object' } }),
    faults: z.array(choice(FAULT_NAMES)).optional(),
    relaunch: z.boolean().optional(),
  }),
  withSteps: ['steps'],
  async handler({ steps: written, faults: given, relaunch }, context) {
    const { session, deadline, enter } = context;
    const { driver } = session;
    const faults = chosenFaults(given, driver.supports);
    driver.requireRestartable?.({ relaunch, sandbox: true });
    const steps = parseSteps(written, driver.supports, stepGuard(context));
    session.requireBudget();
    const from = (await driver.checkpoint?.(deadline)) ?? {};
    const key = JSON.stringify([written, faults, session.actionsUsed]);
    const earlier = unfinished.get(session);
    const state =
      earlier?.key === key
        ? earlier
        : { key, sabotage: new Sabotage(session, originOf(session, from.start as Start), steps, faults), runMs: 0 };
    const { sabotage } = state;
    unfinished.delete(session);
    const reserveMs = RESERVE_MS[driver.supports.process ? 'process' : 'page'];
    const [{ restarts }, notes]: [typeof driver, string[]] = [driver, []];
    const starts = await freshStartsOf(driver)({ from, acts: true }, deadline);
    try {
      for (let stages = 0; sabotage.remaining.length > 0; stages++) {
        if (stages > 0 && deadline.remainingMs - reserveMs < sabotage.nextRuns * (state.runMs + FAULT_MS)) break;
        enter('running the steps');
        const startedAt = performance.now();
        await deadline
          .part(reserveMs, (inner) => sabotage.next(starts, inner))
          .catch((error: unknown) => {
            // It had only the rest of this call, and gets the whole of the next.
            if (!hasCode(error, 'timeout') || (stages === 0 && !sabotage.skip('The run took longer than a call may.')))
              throw error;
          });
        state.runMs ||= performance.now() - startedAt;
      }
    } finally {
      if (driver.restarts > restarts && !deadline.signal.aborted)
        notes.push(await restartSession(session, deadline, from.start));
    }
    const { results, remaining, summary } = sabotage;
    if (remaining.length > 0) {
      unfinished.set(session, state);
      notes.push(`The call's time is up. Send it again, before any other action, for ${remaining.join(', ')}.`);
    }
    const listed = results.map(({ finding, ...result }) => ({ ...result, finding_id: finding?.id }));
    return {
      message: [summary, state === earlier ? undefined : describeRepeats(faults), ...results.map(resultLine), ...notes]
        .filter(Boolean)
        .join('\n'),
      data: { results: listed, remaining },
    };
  },
});

export const sabotageTools = [sabotageTool];
