import { join } from 'node:path';
import { reportedAction } from '../compat/report-action.js';
import { type Evidence, isScreenshot } from '../ledger/records.js';
import { checkedUrl, givenType } from './finding-view.js';
import { replaySteps } from './replay-steps.js';
import { type Report, summaryOf } from './report.js';

const FORMAT_VERSION = 1;

/** Keeps the fields of the Python Argus, and adds the app, the desktop, verdicts and the trail. */
export function toJson(report: Report): string {
  const { run, trail, findings, coverage } = report;
  const pathOf = (evidence: Evidence | undefined): string | null =>
    isScreenshot(evidence) ? join(report.folder, evidence.path) : null;
  const located = (evidence: Evidence | undefined): object | undefined =>
    isScreenshot(evidence) ? { ...evidence, path: pathOf(evidence) } : evidence;
  const json = {
    format_version: FORMAT_VERSION,
    tool: 'argus',
    run_id: report.runId,
    finished: report.isFinished,
    url: run.url,
    app: run.app,
    build: run.build ?? null,
    desktop: run.desktop ?? null,
    max_actions: run.max_actions ?? null,
    generated_at: report.generatedAt.toISOString(),
    duration_seconds: report.durationSeconds,
    review_mode: run.review_mode ?? 'exploratory',
    tool_calls: report.calls,
    actions_taken: trail.length,
    focus_areas: run.goals,
    constraints: run.constraints,
    coverage,
    pages_visited: coverage.pages.visited,
    screenshots: report.screenshots.map(located),
    damaged_evidence: [...report.damaged].map(([path, problem]) => ({ path, problem })),
    observations: report.observations.map(({ screenshot, ...observation }) => ({
      ...observation,
      screenshot_path: pathOf(screenshot),
    })),
    summary: summaryOf(report),
    findings: findings.map((finding) => {
      const { screenshot, receipt, check: _, view: __, console_logs = [], network_logs = [], ...rest } = finding;
      return {
        ...rest,
        bug_type: givenType(finding) ?? null,
        checked_url: checkedUrl(finding) ?? null,
        basis: receipt?.basis ?? null,
        tests: finding.tests ?? [],
        screenshot_path: pathOf(screenshot),
        replay_steps: replaySteps(finding, trail, run),
        verified: finding.verdict === 'verified',
        reproduction: receipt ?? null,
        console_logs,
        network_logs,
      };
    }),
    verifications: report.verifications,
    attachments: report.attachments,
    trail: trail.map(({ acts: _, inputs: __, before, after, ...step }, index) => ({
      number: index + 1,
      ...step,
      action: reportedAction(step.action, run),
      before: located(before),
      after: located(after),
    })),
  };
  return `${JSON.stringify(json, undefined, 2)}\n`;
}
