import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { VERDICTS, type Verdict } from '../ledger/receipts.js';
import {
  type Attachment,
  type Finding,
  type Observation,
  type RunRecord,
  SEVERITIES,
  type Step,
  type StoredScreenshot,
  type Verification,
} from '../ledger/records.js';
import { type Run, sha256Of } from '../ledger/run.js';
import type { TypedValues } from '../secrets/typed-values.js';
import { type CoverageView, coverageView } from '../session/coverage.js';
import { type FindingView, intact, viewOf } from './finding-view.js';
import { VERDICT_LABELS } from './wording.js';

/** The data for every report format. */
export interface Report {
  runId: string;
  folder: string;
  run: RunRecord;
  isFinished: boolean;
  generatedAt: Date;
  durationSeconds: number;
  calls: number;
  trail: Step[];
  /** By verdict, then worst first. */
  findings: (Finding & { view: FindingView })[];
  observations: Observation[];
  screenshots: StoredScreenshot[];
  verifications: Verification[];
  attachments: Attachment[];
  coverage: CoverageView;
  /** The evidence files that are gone or no longer match their hashes. */
  damaged: Map<string, 'missing' | 'altered'>;
}

export function readReport(run: Run): Report {
  const [steps, screenshots, attachments] = [run.all('step'), run.all('screenshot'), run.all('attachment')];
  const endedAt = run.all('owner')[0]?.ended_at;
  const end = new Date(endedAt ?? steps.at(-1)?.timestamp ?? run.contract.started_at);
  const damaged: Report['damaged'] = new Map();
  for (const { path, sha256 } of [...screenshots, ...attachments.flatMap(({ file }) => file ?? [])]) {
    try {
      if (sha256Of(readFileSync(join(run.folder, path))) !== sha256) damaged.set(path, 'altered');
    } catch {
      damaged.set(path, 'missing');
    }
  }
  const sources = { runId: run.id, folder: run.folder, url: run.contract.url, steps, screenshots, damaged };
  return {
    runId: run.id,
    folder: run.folder,
    run: run.contract,
    isFinished: !!endedAt,
    generatedAt: new Date(),
    durationSeconds: Math.max(0, Math.round((end.getTime() - Date.parse(run.contract.started_at)) / 100) / 10),
    calls: steps.length,
    trail: steps
      .filter(({ acts }) => acts)
      .map((step) => ({ ...step, before: intact(step.before, damaged), after: intact(step.after, damaged) })),
    findings: rankedFindings(run).map((finding) => ({
      ...finding,
      screenshot: intact(finding.screenshot, damaged),
      view: viewOf(finding, sources),
    })),
    observations: run
      .all('observation')
      .map((observation) => ({ ...observation, screenshot: intact(observation.screenshot, damaged) })),
    screenshots: screenshots.filter(({ path }) => !damaged.has(path)),
    verifications: run.all('verification'),
    attachments,
    coverage: coverageView(run, end),
    damaged,
  };
}

export function withoutTypedValues(report: Report, typed: TypedValues): Report {
  const { runId, folder, generatedAt, damaged, screenshots, ...texts } = report;
  return { ...typed.redact(texts), runId, folder, generatedAt, damaged, screenshots };
}

/** By verdict, then worst first. */
export function rankedFindings(run: Run): Finding[] {
  const rank = ({ verdict, severity }: Finding): number =>
    VERDICTS.indexOf(verdict) * SEVERITIES.length + SEVERITIES.indexOf(severity);
  return run.all('finding').sort((a, b) => rank(a) - rank(b));
}

/** Omits verdicts that have no findings. */
export function groupByVerdict(
  findings: Report['findings'],
): { verdict: Verdict; word: string; meaning: string; members: Report['findings'] }[] {
  return VERDICTS.flatMap((verdict) => {
    const [word, meaning] = VERDICT_LABELS[verdict];
    const members = findings.filter((finding) => finding.verdict === verdict);
    return members.length > 0 ? { verdict, word, meaning, members } : [];
  });
}

export function tally<Key extends 'severity' | 'verdict'>(
  findings: Finding[],
  key: Key,
): Partial<Record<Finding[Key], number>> {
  const order: readonly string[] = key === 'severity' ? SEVERITIES : VERDICTS;
  const counts = order.map((value) => [value, findings.filter((finding) => finding[key] === value).length] as const);
  return Object.fromEntries(counts.filter(([, count]) => count > 0)) as Partial<Record<Finding[Key], number>>;
}

export function summaryOf({ findings }: Report): object {
  const by_severity = tally(findings, 'severity');
  const by_verdict = tally(findings, 'verdict');
  return { total: findings.length, verified: by_verdict.verified ?? 0, by_severity, by_verdict };
}
