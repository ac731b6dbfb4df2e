import type { z } from 'zod';
import type { Action } from '../../actions/index.js';
import type { Features } from '../../drivers/capabilities.js';
import type { Driver, Screenshot } from '../../drivers/driver.js';
import type { Fields, StepSyntax } from '../../steps/syntax.js';
import type { Deadline } from '../../system/deadline.js';
import { decimal } from '../../system/lenient.js';
import type { Snapshot } from '../../tree/element.js';
import type { KnownView, ViewHistory } from './view-history.js';
import type { Warning } from './warnings.js';

export interface Result {
  outcome: 'passed' | 'failed' | 'inconclusive';
  message?: string;
  /** It would have failed before the steps as well. */
  failedBefore?: boolean;
  /** The HTTP status that was seen. */
  status?: number;
  /** The path of a screenshot that shows the failure. */
  screenshot?: string;
}

/** What a run has done and seen so far. */
export interface RunState {
  actions: Action[];
  views: ViewHistory;
  /** What assertions have found since the last action. It shows that this is the intended view. */
  found: string[];
  /** The view was confirmed since the last action, so a redirect to it is no reason for doubt. */
  acceptsRedirect?: boolean;
  isExitExpected?: boolean;
}

/** For an assertion that checks a finding. What the session saw decides whether something counts as missing. */
export interface Claim {
  views: KnownView[];
  /** Warnings that were there from the start. */
  knownWarnings: Warning[];
  /** The assertion's `measure` before each step, if the steps have to cause the failure. */
  counts?: number[];
  /** Skips the wait for late content. For trials whose result is confirmed afterwards. */
  quick?: boolean;
}

export interface AssertionContext {
  driver: Driver;
  deadline: Deadline;
  state: RunState;
  claim?: Claim;
  /** For an assertion about what one action changed. */
  change?: { before: Snapshot; after: Snapshot };
  baselines?: { folder: string; update: boolean; keep(name: string, screenshot: Screenshot): string };
}

export interface PlaywrightCheck {
  lines: string[];
  /** Lines that go before the steps. */
  setup?: string[];
  /** The source of functions that the lines call. */
  helpers?: string[];
  /** It runs even if a step has failed. */
  runsAlways?: boolean;
}

export interface AssertionDefinition<Shape extends z.ZodRawShape = z.ZodRawShape, Data = object>
  extends StepSyntax<Shape, Data> {
  /** What a driver has to support. */
  needs?: keyof Features;
  /** Only released clauses compile to it. Files cannot name it. */
  isInternal?: boolean;
  /** What follows its name, as in `text_visible "Saved"`. */
  words?(assertion: NoInfer<Data>): string;
  evaluate(assertion: NoInfer<Data>, context: AssertionContext): Promise<Result> | Result;
  /** How many times its subject shows now. */
  measure?(assertion: NoInfer<Data>, context: AssertionContext): Promise<number> | number;
  /** Whether an error from the app, at any step, is the very failure that it looks for. */
  failsOn?(assertion: NoInfer<Data>, error: unknown, hasStarted: boolean): boolean;
  /** Without it, an exported test asks for the assertion to be written by hand. */
  playwright?(assertion: NoInfer<Data>, facts: { isAfterLoad: boolean; warnings: Warning[] }): PlaywrightCheck;
}

export const defineAssertion = <Shape extends z.ZodRawShape, Data = Fields<Shape>>(
  definition: AssertionDefinition<Shape, Data>,
): AssertionDefinition<Shape, Data> => definition;

/** How many seconds an assertion waits for what it wants. */
export const within = decimal(0, 600).default(5);

export const PASSED: Result = { outcome: 'passed' };
export const passed = (message: string): Result => ({ outcome: 'passed', message });
export const failed = (message: string): Result => ({ outcome: 'failed', message });
export const inconclusive = (message: string): Result => ({ outcome: 'inconclusive', message });

export function changeIn({ change }: AssertionContext): { before: Snapshot; after: Snapshot } {
  if (!change) throw new Error('this assertion has to follow an action');
  return change;
}

/** Takes snapshots until one satisfies `isDone` or the time is up, and returns the last. */
export async function waitUntil(
  { driver, deadline }: AssertionContext,
  seconds: number,
  isDone: (snapshot: Snapshot) => boolean,
): Promise<Snapshot> {
  let last: Snapshot | undefined;
  await deadline.poll(seconds * 1000, 100, async () => {
    last = await driver.snapshot(deadline, { thorough: true });
    return isDone(last) || undefined;
  });
  return last as Snapshot;
}
