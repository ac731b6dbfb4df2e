// The JSON that the monitor and dashboard servers send to their pages.

import type { CallSummary, RunSummary } from '../ledger/history.js';
import type { ToolStatistics } from '../ledger/statistics.js';
import type { Figure, FindingView } from '../reports/finding-view.js';

export type { Figure, FindingView };

export interface MonitorEvent {
  id: number;
  time: string;
  type: 'started' | 'stage' | 'finished';
  /** The call's sequence number. */
  call: number;
  tool: string;
  stage?: string;
  error_code?: string | null;
  duration_ms?: number;
}

export interface MonitorStatus {
  schema_version: 1;
  version: string;
  profile: string;
  ready: boolean;
  aborted: boolean;
  session_state: string;
  uptime_seconds: number;
  calls: number;
  errors: number;
  active: { call: number; tool: string; stage: string }[];
  /** Covers only the calls whose events are still kept. */
  tools: ToolStatistics[];
}

/** The newest run. Without the monitor's token, it has none of the agent's words. */
export interface MonitorRun {
  goals: { goal?: string; status: string }[];
  findings: (Pick<FindingView, 'id' | 'severity' | 'verdict' | 'verdictLabel'> & { title?: string })[];
}

export interface Heartbeat {
  /** Changes whenever the recorded data changes. */
  revision: string;
  aborted: boolean;
  abort_file: string;
}

export interface RunList {
  runs: (RunSummary & { own: boolean })[];
  more: boolean;
  /** Why a database or ledger is missing from the list. */
  problems: string[];
}

export interface CallPage {
  calls: CallSummary[];
  more: boolean;
}

export interface CallDetail extends CallSummary {
  arguments: unknown;
  result: string | undefined;
  /** As data URLs. */
  images: string[];
  /** Notices about truncated values. */
  cuts: string[];
  frames?: Frame;
  replay: { refusal: string } | { command: string; cwd: string; hidden: RedactedArgument[] };
}

/** A redacted argument, which must be entered again for a replay. */
export interface RedactedArgument {
  path: string[];
  stored: string;
}

export interface Replayed {
  status: 'completed' | 'error';
  ms: number;
  /** False too where a part could not be compared. */
  same: boolean;
  /** The part of the result that could not be compared. */
  uncompared?: 'redacted' | 'truncated';
  /** Lines that begin with "+", "-" or a space. */
  diff: string[];
}

/** The paths of the screenshots before and after one action. */
export interface Frame {
  number: number;
  summary: string;
  before?: string;
  after?: string;
}

export interface Filmstrip {
  frames: Frame[];
  total: number;
}

export interface Review {
  about: string[];
  goals: { goal: string; status: string; evidence?: string }[];
  /** In the report's order. */
  findings: FindingView[];
  /** Their ids, by severity. */
  index: string[];
}
