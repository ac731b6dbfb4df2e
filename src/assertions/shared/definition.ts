import type { z } from 'zod';
import type { Action } from '../../actions/index.js';
import type { Features } from '../../drivers/capabilities.js';
import type { ActionResult, Driver, LogEntry, Probe, Screenshot } from '../../drivers/driver.js';
import type { Chain } from '../../locator/chain.js';
import type { Fields, StepSyntax } from '../../steps/syntax.js';
import type { Deadline } from '../../system/deadline.js';
import { decimal } from '../../system/lenient.js';
import type { Snapshot, UiElement } from '../../tree/element.js';
import type { Role } from '../../tree/roles.js';
import type { KnownView, ViewHistory } from './view-history.js';
import type { Warning } from './warnings.js';

export interface Result {
  outcome: 'passed' | 'failed' | 'inconclusive';
  message?: string;
  /** Why it could not look, where that fails it. */
  code?: 'no_match' | 'ambiguous';
  /** It would have failed before the steps as well. */
  failedBefore?: boolean;
  /** The HTTP status that was seen. */
  status?: number;
  /** Stands for what it read outside the screen, such as a file. Two attempts are alike only if this is. */
  fingerprint?: string;
  /** Which was believed and why, where the tree and the pixels disagreed. The message says it too. */
  sources?: string;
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
  /** For each assertion that the pixels decided, the view as they corrected it. */
  corrections?: Map<object, Snapshot>;
}

/** For an assertion that checks a finding. What the session saw decides whether something counts as missing. */
export interface Claim {
  views: KnownView[];
  /** Warnings that were there from the start. */
  knownWarnings: Warning[];
  /** It was compiled from a released clause, whose rules differ from a scenario's. */
  isSymptom?: boolean;
  /** A precondition has shown that this is the intended view. */
  isConfirmed?: boolean;
  /** The `count` that the assertion read before each step, if the steps have to cause the failure. */
  counts?: number[];
  /** A pass is compared with the recorded view afterwards, which decides what its messages mean. */
  hasControl?: boolean;
  /** Skips the wait for late content. For trials whose result is confirmed afterwards. */
  quick?: boolean;
}

/** The app at one point of a session or an attempt. */
export interface Moment {
  snapshot: Snapshot;
  /** The actions that led there. */
  actions: Action[];
  /** What was logged since the last restart. */
  errors: LogEntry[];
}

/** What an assertion sees at one moment, without waiting or scrolling. */
export interface Reading {
  holds: boolean;
  /** How many times its subject shows, even in the wrong state. */
  count: number;
  /** All that its outcome depends on. Two readings are alike if this is. */
  value: string[];
  /** What to mark on a screenshot if it fails. */
  elements?: UiElement[];
}

export interface AssertionContext {
  driver: Driver;
  deadline: Deadline;
  state: RunState;
  claim?: Claim;
  /** Filled in when the tree and the pixels disagree. */
  sources?: { note?: string; corrected?: Snapshot };
  /** For an assertion about what one action changed. */
  change?: Pick<ActionResult, 'before' | 'after' | 'passedMessages'>;
  baselines?: { folder: string; update: boolean; keep(name: string, screenshot: Screenshot): string };
}

export interface PlaywrightCheck {
  lines: string[];
  /** Lines that go before the steps. Those that declare nothing are repeated for each new browser context. */
  setup?: string[];
  /** Lines that go before each fresh start after the first. */
  reset?: string[];
  /** The source of functions that the lines call. */
  helpers?: string[];
  /** It runs even if a step has failed. */
  runsAlways?: boolean;
  /** It is right on any page. Other forms that ask for no `guard` get one. */
  needsNoGuard?: boolean;
}

/** What an assertion's description matches. */
export interface Target {
  /** The description, and any other way to read it. */
  descriptions: string[];
  /** Whatever their state. */
  elements: UiElement[];
  /** The only roles that it may have. */
  roles?: readonly Role[];
  /** It stands for however many there are, so a locator of one element will not do. */
  isSet?: boolean;
}

/** The locators that an exported test will use, and the page to try them on. */
export interface Located {
  probe: Probe;
  target?: Chain;
  container?: Chain;
  isSymptom?: boolean;
}

/** What an assertion's Playwright form is written with. Its lines get a block of their own, after the wait for `in`. */
export interface AssertionWriter {
  /** The actions before it. */
  actions: Action[];
  isSymptom: boolean;
  /** The locator of the definition's `target`. */
  target(): string;
  /** The same as a locator or a list of them, for what may be in any frame. */
  targets(): string;
  /** The locator of `in`. */
  container(): string | undefined;
  /**
   * Lines that end the test with an error on an error page, a sign-in form or another view. `isFailing`: the assertion
   * is about to fail for want of something. `isFound`: an expression that is true where it fails on something that shows.
   */
  guard(options?: { isFailing?: boolean; isFound?: string }): string[];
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
  /** The correct behaviour for a report, without a full stop: `"Saved" shows`. By default its name and `words`. */
  sentence?(assertion: NoInfer<Data>): string;
  /** Finds the steps that matter to it in a session, and compares two attempts. */
  read?(assertion: NoInfer<Data>, moment: Moment): Reading;
  /** The texts and labels that it looks for. A step that types or names one matters to it. */
  subjects?(assertion: NoInfer<Data>): string[];
  /** It fails on something that shows, so its failure needs no step to explain it. */
  failsOnSight?: boolean;
  /** Removes what an earlier attempt may have left for it to find. */
  beforeAttempt?(driver: Driver, deadline: Deadline): Promise<void> | undefined;
  /** Whether an error from the app, at any step, is the very failure that it looks for. */
  failsOn?(assertion: NoInfer<Data>, error: unknown, hasStarted: boolean): boolean;
  /** The elements that it names, for which an attempt records a locator. Without a snapshot there are none. */
  target?(assertion: NoInfer<Data>, snapshot?: Snapshot): Target;
  /** Whether its Playwright form reads on the page what Argus does. If not, the export is refused. */
  readsAlike?(assertion: NoInfer<Data>, moment: Moment, located: Located): Promise<boolean>;
  /** Without it, the export is refused. Only the `expect` that fails on the bug itself has a `symptom` message. */
  playwright?(assertion: NoInfer<Data>, writer: AssertionWriter): PlaywrightCheck;
}

export const defineAssertion = <Shape extends z.ZodRawShape, Data = Fields<Shape>>(
  definition: AssertionDefinition<Shape, Data>,
): AssertionDefinition<Shape, Data> => definition;

const POLL_MS = 100;

/** How many seconds an assertion waits for what it wants. */
export const within = decimal(0, 600).default(5);

export const PASSED: Result = { outcome: 'passed' };
export const passed = (message: string): Result => ({ outcome: 'passed', message });
export const failed = (message: string): Result => ({ outcome: 'failed', message });
export const inconclusive = (message: string): Result => ({ outcome: 'inconclusive', message });

export function changeIn({ change }: AssertionContext): NonNullable<AssertionContext['change']> {
  if (!change) throw new Error('this assertion has to follow an action');
  return change;
}

/** Polls `check` until it has a value, the time is up, or the app has nothing pending that could change its answer. */
export async function pollApp<T>(
  { driver, deadline }: Pick<AssertionContext, 'driver' | 'deadline'>,
  timeoutMs: number,
  check: () => Promise<T | undefined>,
): Promise<T | undefined> {
  for (const end = performance.now() + timeoutMs; ; await deadline.sleep(POLL_MS)) {
    const [value, leftMs] = [await check(), end - performance.now()];
    if (value !== undefined || leftMs <= 0) return value;
    // It may have changed just before it fell quiet.
    if (await driver.isQuiet?.(deadline, leftMs)) return check();
  }
}

/** Takes snapshots in that way until one satisfies `isDone`, and returns the last. */
export async function waitUntil(
  { driver, deadline }: AssertionContext,
  seconds: number,
  isDone: (snapshot: Snapshot) => boolean,
): Promise<Snapshot> {
  let last: Snapshot | undefined;
  await pollApp({ driver, deadline }, seconds * 1000, async () => {
    last = await driver.snapshot(deadline, { thorough: true });
    return isDone(last) || undefined;
  });
  return last as Snapshot;
}
