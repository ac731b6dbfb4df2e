// What the dashboard shows of Argus's own runs, beyond their calls.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Evidence, isScreenshot } from '../ledger/records.js';
import { type Run, sha256Of } from '../ledger/run.js';
import { receiptInWords } from '../reports/report.js';
import { coverageView } from '../session/coverage.js';
import { ArgusError } from '../system/errors.js';
import type { Filmstrip, Frame, Review } from './api.js';

const FRAMES_PER_PAGE = 20;

const pathOf = (evidence: Evidence | undefined): string | undefined =>
  isScreenshot(evidence) ? evidence.path : undefined;

export function reviewOf(run: Run): Review {
  const { url, build, desktop } = run.contract;
  return {
    about: [url, build && `build ${build}`, desktop && `${desktop} desktop`].filter((fact) => !!fact) as string[],
    goals: coverageView(run).goals.map(({ goal, status, evidence }) => ({ goal, status, evidence })),
    findings: run.all('finding').map((finding) => {
      const { id, title, severity, verdict, description, screenshot } = finding;
      return {
        id,
        title,
        severity,
        verdict,
        description,
        receipt: receiptInWords(finding),
        picture: pathOf(screenshot),
      };
    }),
  };
}

export function framesOf(run: Run): Frame[] {
  let last: string | undefined;
  return run.all('step').flatMap(({ acts, tool, summary = tool, before, after }, index) => {
    if (!acts) return [];
    // On the web only the result of each action is photographed.
    const frame = {
      number: index + 1,
      summary: summary.split('\n')[0] ?? '',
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

/** Only a picture that the run took, and only as it took it. */
export function storedScreenshot(run: Run, path: string): Buffer {
  const known =
    /^screenshots\/\w+\/[^/]+$/.test(path) && run.all('screenshot').find((picture) => picture.path === path);
  const bytes = known && existsSync(join(run.folder, path)) && readFileSync(join(run.folder, path));
  if (known && bytes && sha256Of(bytes) === known.sha256) return bytes;
  throw new ArgusError('no_match', 'The picture is missing or altered.', 'It may have been cleaned up.');
}
