import type { Action } from '../actions/index.js';
import type { RecordedInput } from '../actions/shared/recorded-input.js';
import type { Rect } from '../tree/geometry.js';
import type { Check, Receipt, Verdict } from './receipts.js';

export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export const CATEGORIES = ['visual', 'usability', 'content', 'responsive', 'accessibility'] as const;
export const BUG_TYPES = [
  'console_error',
  'network_error',
  'visual_anomaly',
  'ux_issue',
  'crash',
  'broken_link',
  'form_error',
  'state_verification',
  'misleading_success',
  'count_mismatch',
  'text_anomaly',
  'broken_image',
  'seo_issue',
  'accessibility',
  'performance',
  'mixed_content',
] as const;

/** What a run was started with. Only the app's version is ever filled in later. */
export interface RunRecord {
  surface: 'screen' | 'web' | 'terminal' | 'external';
  url: string;
  app: { id: string; name: string; version?: string };
  /** Absent on the web. */
  desktop?: string;
  review_mode?: string;
  started_at: string;
  goals: string[];
  constraints: string[];
  time_budget_minutes: number;
  build?: string;
  max_actions?: number;
  allowed_origins?: string[];
}

/** The server that has the run open, or that it has ended. */
export interface Ownership {
  pid: number;
  host: string;
  ended_at?: string;
}

export interface StoredScreenshot {
  name: string;
  /** From the output folder. */
  path: string;
  sha256: string;
  width: number;
  height: number;
  frame: Rect;
  timestamp: string;
  /** The number of the call that it was taken in. */
  call?: number;
}

/** A screenshot that could not be taken says why, and is never listed as one. */
export type Evidence = StoredScreenshot | { missing: string };

export const isScreenshot = (evidence: Evidence | undefined): evidence is StoredScreenshot =>
  !!evidence && 'path' in evidence;

/** The call with which `argus roam` begins a walk. Replays begin after it, and a test's own start repeats it. */
export const FRESH_START = 'fresh_start';

/** One tool call. It is stored as `started` before it runs, so a call that never ended is on record too. */
export interface Step {
  tool: string;
  /** It never started, and its arguments' values were not stored. */
  isRefused?: boolean;
  status: 'started' | 'completed' | 'error';
  /** It was meant to change the app, and so belongs in the trail. */
  acts: boolean;
  timestamp: string;
  /** Without the arguments that may be secret. */
  arguments: Record<string, unknown>;
  /** What a replay repeats, with `[secret]` for anything that may be one. */
  action?: Action;
  inputs?: RecordedInput[];
  /** It changed the app in a way that no replay can repeat. */
  isSetup?: boolean;
  /** Though it could have, it changed neither the page nor its storage, and wrote nothing. */
  onlyLooked?: boolean;
  duration_ms?: number;
  summary?: string;
  error_code?: string;
  /** The input that had reached the app before the error. */
  delivered?: string;
  method?: string;
  changes?: string[];
  aimed?: Rect;
  /** The commands that a scenario file named by part of their label. */
  partialLabels?: { given: string; full: string }[];
  /** The page that it ended on. */
  url?: string;
  before?: Evidence;
  after?: Evidence;
}

export interface Finding {
  id: string;
  title: string;
  severity: (typeof SEVERITIES)[number];
  /** `bug_type`, or the default. Fingerprints have it. */
  type: (typeof BUG_TYPES)[number];
  /** Only if the agent gave one. */
  bug_type?: (typeof BUG_TYPES)[number];
  verdict: Verdict;
  receipt?: Receipt;
  /** The receipts before the present one, oldest first. */
  verification_history?: Receipt[];
  /** The page's errors that had not been collected when it was recorded. */
  console_logs?: string[];
  network_logs?: string[];
  check?: Check;
  /** Its exported tests, from the output folder. */
  tests?: string[];
  /** Those of them whose last run ended in an error. */
  errored_tests?: string[];
  /** The steps as the agent worded them, where `steps_to_reproduce` come from the check. */
  reported_steps?: string[];
  /** The number of the call that recorded it. */
  call: number;
  goals: string[];
  url: string;
  description: string;
  expected?: string;
  actual?: string;
  steps_to_reproduce: string[];
  /** The actions since the finding before, by their numbers in the trail. */
  trail: number[];
  screenshot?: Evidence;
  timestamp: string;
}

export interface Observation {
  title: string;
  evidence: string;
  category: (typeof CATEGORIES)[number];
  url: string;
  screenshot?: Evidence;
  timestamp: string;
}

export const GOAL_STATUSES = [
  'untested',
  'in_progress',
  'exercised',
  'blocked',
  'pass',
  'fail',
  'inconclusive',
] as const;

export interface Goal {
  goal: string;
  status: (typeof GOAL_STATUSES)[number];
  evidence?: string;
  /** The calls that count as its evidence: after `from`, up to `to`. The last has no end while it is open. */
  windows: { from: number; to?: number }[];
}

/** One record for all, so that several goals change together or not at all. */
export interface Coverage {
  goals: Goal[];
  discovered: string[];
}

/** A check that was no finding's: of persistence, or of an earlier run's finding. */
export interface Verification {
  call: number;
  summary: string;
  /** For a regression check. */
  fingerprint?: string;
  title?: string;
  result?: 'STILL-PRESENT' | 'NO-LONGER-REPRODUCES' | 'INCONCLUSIVE';
  /** For an intermittent bug. The next check goes on from an inconclusive one's count. */
  clean_runs?: number;
}

export const ATTACHMENT_KINDS = ['step', 'reset', 'file', 'reproduction'] as const;

/** What the agent says it did or saw with other tools. */
export interface Attachment {
  kind: (typeof ATTACHMENT_KINDS)[number];
  verdict: 'attested';
  call: number;
  description: string;
  finding_id?: string;
  file?: { name: string; path: string; sha256: string; bytes: number };
  attempts?: number;
  reproduced?: number;
  timestamp: string;
}

export interface Records {
  owner: Ownership;
  coverage: Coverage;
  verification: Verification;
  attachment: Attachment;
  run: RunRecord;
  step: Step;
  /** What a call answered, under its step's number. */
  result: { text: string };
  finding: Finding;
  observation: Observation;
  screenshot: StoredScreenshot;
}

/** A refused action had no effect. One that crashed the app did. */
export const hadEffect = ({ acts, status, delivered }: Step): boolean =>
  acts && (status === 'completed' || delivered !== undefined);

export const hasUnknownOutcome = ({ acts, status, error_code }: Step): boolean =>
  acts && (status === 'started' || error_code === 'outcome_unknown');
