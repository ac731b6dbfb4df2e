// What is stored of a claim, and of Argus's attempt to reproduce it.
import type { Move } from '../actions/index.js';
import type { RecordedInput } from '../actions/shared/recorded-input.js';
import type { KnownView } from '../assertions/shared/view-history.js';

export const VERDICTS = ['verified', 'intermittent', 'observed', 'attested', 'inconclusive', 'not_reproduced'] as const;
export type Verdict = (typeof VERDICTS)[number];

export type Symptom =
  | { kind: 'present' | 'absent'; text: string; anchor?: string }
  | { kind: 'status'; status: number }
  /** An uncaught exception, console error or failed request whose text holds this. */
  | { kind: 'error'; message: string }
  | { kind: 'crash' | 'hang' };

export interface ScriptStep {
  move: Move;
  touches?: RecordedInput[];
  /** The call that it came from, under which the session still knows any secret in it. */
  call?: number;
}

export interface Script {
  start: { url: string } | { target: string; args: string[] };
  /** The browser context's viewport, device and preferences. */
  options?: object;
  steps: ScriptStep[];
  /** The tools that prepared the app in ways that a script cannot. */
  setup: string[];
}

export interface Check {
  symptom: Symptom;
  /** `load`: it shows after a fresh start. `replay`: it shows after the steps. */
  method: 'load' | 'replay';
  url?: string;
  clearStorage?: boolean;
  /** From a fresh start back to the view. */
  lead: Move[];
  /** Where the session saw the text, for telling a view that lacks it from some other view. */
  views: KnownView[];
  /** Warning signs that were there from the start. */
  harmless: string[];
  /** What led to it, from a browser or process that has seen nothing. Without steps, a fresh start is enough. */
  script?: Script;
}

/** The Python Argus's fields. */
export interface Receipt {
  attempted: boolean;
  /** Null if it could not be told. */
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
