// What is stored of a claim, and of Argus's attempt to reproduce it.
import type { Action } from '../actions/index.js';
import type { RecordedInput } from '../actions/shared/recorded-input.js';
import type { Assertion } from '../assertions/index.js';
import type { RecordedView } from '../assertions/shared/record-view.js';
import type { HomePage, KnownView } from '../assertions/shared/view-history.js';
import type { Warning } from '../assertions/shared/warnings.js';
import type { Checkpoint } from '../drivers/driver.js';
import type { Rect } from '../tree/geometry.js';

export const VERDICTS = ['verified', 'intermittent', 'observed', 'attested', 'inconclusive', 'not_reproduced'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** `caused`: the steps brought the failure about. `lost`: it was right until a restart. `static`: it shows with no step. */
export type Basis = 'caused' | 'lost' | 'static';

/** A call's number, or `12.3` for the third step that call 12 gave. */
export type StepKey = number | string;

export interface ActionStep {
  action: Action;
  inputs?: RecordedInput[];
  /** Where it came from. The session knows any secret in it under this key. */
  call?: StepKey;
  /** The session has done it already, so a verdict leaves it out. Such steps come first, and a load follows them. */
  isDone?: boolean;
}

export interface AssertionStep {
  assertion: Assertion;
  /** A text that has to show, for an assertion that has no anchor of its own. */
  anchor?: string;
  /** Its anchor belongs to the correct view, such as a sign-in page, and the symptom shows on another. */
  isAnchorOfFix?: boolean;
  /** Where the session saw what it looks for. */
  views?: KnownView[];
  /** It was compiled from a clause that names a symptom, such as `expect: absent`. */
  isSymptom?: boolean;
  /** The view on which an attempt evaluated it, for an exported test. */
  recorded?: RecordedView;
}

/** An assertion among the steps is a precondition. */
export type CheckStep = ActionStep | AssertionStep;

export const isActionStep = (step: CheckStep): step is ActionStep => 'action' in step;

/** A finding's scenario. The verdict, the report, the exported test and the regression check all read it. */
export interface Check extends Omit<Checkpoint, 'state'> {
  /** The tools that prepared the app in ways that no step can. */
  setup: string[];
  /** From `start`, in a browser or process that has seen nothing. */
  steps: CheckStep[];
  /** The correct behaviour. One of these fails while the bug is there. */
  should: AssertionStep[];
  /** With `replay`, the verdict repeats the session's writes. */
  method: 'load' | 'replay';
  /** The page that the claim is about. */
  url?: string;
  /** The load that follows the steps marked `isDone` begins without storage. */
  clearStorage?: boolean;
  home?: HomePage;
  /** An attempt ran every step, and none was seen to write. */
  isReadOnly?: boolean;
  /** Warnings that were there from the session's start. */
  knownWarnings: Warning[];
}

/** The warnings that are part of the view which the assertion is about. */
export const warningsOf = (
  { knownWarnings }: Pick<Check, 'knownWarnings'>,
  { views = [], recorded }: AssertionStep,
): Warning[] => [...knownWarnings, ...views.flatMap(({ warnings }) => warnings), ...(recorded?.warnings ?? [])];

/** The Python Argus's fields, then Argus's own from `basis` on. */
export interface Receipt {
  attempted: boolean;
  /** Null if it is inconclusive. */
  reproduced?: boolean | null;
  flaky?: boolean;
  /** "2/2" */
  runs?: string;
  reason?: string;
  method?: string;
  mode?: 'fresh_load' | 'replay';
  expect?: string;
  target_text?: string;
  at_url?: string;
  observed_present?: (boolean | null)[];
  expect_status?: number;
  observed_statuses?: (number | null)[];
  mocks_suspended?: number;
  steps?: number;
  diverged?: boolean;
  step_log?: string[];
  writes_replayed?: number | null;
  symptom_before?: boolean;
  symptom_after?: boolean | null;
  minimal_count?: number;
  minimal_steps?: string[];
  minimize_skipped?: string;
  /** What the deciding attempt showed, from the output folder. */
  screenshot?: string;
  /** Only where the bug showed. */
  basis?: Basis;
  /** The assertion that failed, as a sentence, and what was there instead. Without a failure, all the assertions. */
  expected?: string;
  actual?: string;
  /** Which was believed and why, where the tree and the screenshot disagreed. */
  sources?: string;
  /** The page on which the deciding attempt ended. */
  ended_at?: string;
  /** The failing element, in the coordinates of the screenshot's `frame`. */
  marked?: Rect;
  /** The screenshots of that attempt before `screenshot`: after its start, and after each action. */
  frames?: { path: string; caption: string }[];
}
