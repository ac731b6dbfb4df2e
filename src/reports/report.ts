import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Basis, type Receipt, VERDICTS, type Verdict } from '../ledger/receipts.js';
import {
  type Attachment,
  type Evidence,
  type Finding,
  isScreenshot,
  type Observation,
  type RunRecord,
  SEVERITIES,
  type Step,
  type StoredScreenshot,
  type Verification,
} from '../ledger/records.js';
import { type Run, sha256Of } from '../ledger/run.js';
import { type CoverageView, coverageView } from '../session/coverage.js';
import { capitalized } from '../tree/text.js';

/** The label and explanation of each verdict. */
export const VERDICT_LABELS: Record<Verdict, [word: string, meaning: string]> = {
  verified: ['reproduced', 'The symptom appeared on both of two fresh starts.'],
  intermittent: ['intermittent', 'The symptom appeared on one of two fresh starts.'],
  observed: ['observed', 'The agent reported these, and Argus did not check them.'],
  attested: ['attested', 'The evidence comes from outside tools, and Argus did not check it.'],
  inconclusive: ['inconclusive', 'Argus tried to reproduce these, but the result was inconclusive.'],
  not_reproduced: ['not reproduced', 'The symptom did not appear on either of two fresh starts.'],
};

const BASIS_MEANINGS: Record<Basis, string> = {
  caused: 'The steps brought the failure about.',
  lost: 'The app showed it, and a restart lost it.',
  static: 'It shows with no step, so only the display was checked.',
};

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
  findings: Finding[];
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
  const intact = (evidence: Evidence | undefined): Evidence | undefined =>
    isScreenshot(evidence) && damaged.has(evidence.path)
      ? { missing: `Its file is ${damaged.get(evidence.path)}: ${evidence.path}` }
      : evidence;
  const rank = ({ verdict, severity }: Finding): number =>
    VERDICTS.indexOf(verdict) * SEVERITIES.length + SEVERITIES.indexOf(severity);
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
      .map((step) => ({ ...step, before: intact(step.before), after: intact(step.after) })),
    findings: run
      .all('finding')
      .map((finding) => ({ ...finding, screenshot: intact(finding.screenshot) }))
      .sort((a, b) => rank(a) - rank(b)),
    observations: run
      .all('observation')
      .map((observation) => ({ ...observation, screenshot: intact(observation.screenshot) })),
    screenshots: screenshots.filter(({ path }) => !damaged.has(path)),
    verifications: run.all('verification'),
    attachments,
    coverage: coverageView(run, end),
    damaged,
  };
}

/** Omits verdicts that have no findings. */
export function groupByVerdict(
  findings: Finding[],
): { verdict: Verdict; word: string; meaning: string; members: Finding[] }[] {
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

/** Describes how Argus verified a finding, in a sentence or two. */
export function describeReceipt({ receipt }: Finding): string {
  if (!receipt?.attempted) return receipt?.reason ?? '';
  const { runs, method, reason, reproduced, basis } = receipt;
  const why = reason ? ` ${capitalized(reason).replace(/\.?$/, '.')}` : '';
  const result = reproduced === null ? 'The result was inconclusive' : `Reproduced ${runs} times`;
  return `${claimOf(receipt)} ${result} (${method}).${why}${basis ? ` Basis: ${basis}. ${BASIS_MEANINGS[basis]}` : ''}`;
}

function claimOf({ expect, target_text, expect_status, expected }: Receipt): string {
  if (expect === 'crash' || expect === 'hang') return `Claim: the app ${expect === 'crash' ? 'crashes' : 'hangs'}.`;
  if (expect_status) return `Claim: the page answers HTTP ${expect_status}.`;
  return expect ? `Claim: “${target_text}” is ${expect}.` : `Should: ${expected}`;
}

export const describeAttachment = ({ kind, description, attempts, reproduced }: Attachment): string =>
  `${kind}: ${description}${attempts === undefined ? '' : ` (reproduced ${reproduced} of ${attempts} times)`}`;
