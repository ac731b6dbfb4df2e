// Dashboard data that only Argus's own runs have.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Evidence, isScreenshot } from '../ledger/records.js';
import { type Run, sha256Of } from '../ledger/run.js';
import { describeCall } from '../ledger/wording.js';
import { readTest } from '../reports/exported-tests.js';
import { bySeverity, viewOf } from '../reports/finding-view.js';
import { rankedFindings } from '../reports/report.js';
import { coverageView } from '../session/coverage.js';
import { ArgusError } from '../system/errors.js';
import type { Filmstrip, Frame, Review } from './api.js';

const FRAMES_PER_PAGE = 20;

const pathOf = (evidence: Evidence | undefined): string | undefined =>
  isScreenshot(evidence) ? evidence.path : undefined;

export function reviewOf(run: Run): Review {
  const { url, build, desktop } = run.contract;
  // Hashes are checked when a screenshot is served, and not on every refresh.
  const sources = {
    runId: run.id,
    folder: run.folder,
    url,
    steps: run.all('step'),
    screenshots: run.all('screenshot'),
  };
  const findings = rankedFindings(run).map((finding) => viewOf(finding, sources));
  return {
    about: [url, build && `build ${build}`, desktop && `${desktop} desktop`].filter((fact) => !!fact) as string[],
    goals: coverageView(run).goals.map(({ goal, status, evidence }) => ({ goal, status, evidence })),
    findings,
    index: bySeverity(findings).map(({ id }) => id),
  };
}

export function framesOf(run: Run): Frame[] {
  let last: string | undefined;
  return run.all('step').flatMap((step, index) => {
    const { acts, tool, status, summary = tool, before, after } = step;
    if (!acts) return [];
    // Web sessions take a screenshot only after each action.
    const frame = {
      number: index + 1,
      summary: status === 'completed' ? describeCall(step) : (summary.split('\n')[0] ?? ''),
      before: before ? pathOf(before) : last,
      after: pathOf(after),
    };
    last = frame.after ?? last;
    return [frame];
  });
}

export function filmstripOf(run: Run, offset: number): Filmstrip {
  const frames = framesOf(run);
  return { frames: frames.slice(offset, offset + FRAMES_PER_PAGE), total: frames.length };
}

/** Serves only screenshots that the run took and whose hash still matches. */
export function storedScreenshot(run: Run, path: string): Buffer {
  const stored =
    /^screenshots\/\w+\/[^/]+$/.test(path) && run.all('screenshot').find((screenshot) => screenshot.path === path);
  const bytes = stored && existsSync(join(run.folder, path)) && readFileSync(join(run.folder, path));
  if (stored && bytes && sha256Of(bytes) === stored.sha256) return bytes;
  throw new ArgusError('no_match', 'The screenshot is missing or altered.', 'It may have been cleaned up.');
}

/** Serves only tests that the run's findings list. */
export function storedTest(run: Run, path: string): string {
  const source = run.all('finding').some(({ tests }) => tests?.includes(path)) ? readTest(run.folder, path) : undefined;
  if (source !== undefined) return source;
  throw new ArgusError('no_match', 'The test is missing.', 'Write it again with export_test.');
}
