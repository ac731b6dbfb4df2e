// What is stored of a claim, and of Argus's attempt to reproduce it.
import type { Action } from '../actions/index.js';
import type { RecordedInput } from '../actions/shared/recorded-input.js';
import type { Assertion } from '../assertions/index.js';
import type { Claim } from '../assertions/shared/definition.js';
import type { Checkpoint } from '../drivers/driver.js';

export const VERDICTS = ['verified', 'intermittent', 'observed', 'attested', 'inconclusive', 'not_reproduced'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface ScriptStep {
  action: Action;
  inputs?: RecordedInput[];
  /** The call that it came from, under which the session still knows any secret in it. */
  call?: number;
}

export interface Script extends Omit<Checkpoint, 'state'> {
  steps: ScriptStep[];
  /** The tools that prepared the app in ways that a script cannot. */
  setup: string[];
}

/** All that it takes to check a finding again. */
export interface Check extends Pick<Claim, 'views' | 'knownWarnings'> {
  /** The correct behaviour. It fails while the bug is there. */
  assertion: Assertion;
  /** `load`: it fails after a fresh start. `replay`: it fails after the script. */
  method: 'load' | 'replay';
  url?: string;
  clearStorage?: boolean;
  /** From a fresh start back to the view. */
  stepsToView: Action[];
  /** What led to it, from a browser or process that has seen nothing. Without steps, a fresh start is enough. */
  script?: Script;
}

/** The Python Argus's fields. */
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
}
