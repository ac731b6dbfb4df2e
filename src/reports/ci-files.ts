// The files that `--junit`, `--sarif` and `--summary` ask for, from `argus run` and `argus-regression`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { withStorageErrors } from '../system/files.js';
import { numbered } from './finding-text.js';
import { junitOf, type TestCase } from './junit.js';
import { plainMarkdown as plain } from './markdown.js';
import { type Place, sarifOf } from './sarif.js';

// GitHub refuses a summary of over 1 MB.
const MAX_DETAILED = 100;

export interface CiPaths {
  junit?: string;
  sarif?: string;
  summary?: string;
}

/** A scenario that ran, or a finding that was checked again. */
export interface CheckedItem extends TestCase {
  rule: string;
  place: Place;
  steps: string[];
}

export interface CheckedSuite {
  name: string;
  /** The totals, or why nothing was checked. */
  headline: string;
  items: CheckedItem[];
  seconds: number;
}

export function writeCiFiles({ junit, sarif, summary }: CiPaths, suite: CheckedSuite): void {
  const write = (path: string, content: string, flag = 'w'): void =>
    withStorageErrors(
      `${path} cannot be written`,
      () => {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, content, { flag });
      },
      'name another file',
    );
  const problems = suite.items.filter(({ outcome }) => outcome === 'failure' || outcome === 'error');
  if (junit) write(junit, junitOf(suite.name, suite.items, suite.seconds));
  if (sarif) write(sarif, alertsFor(suite.name, problems));
  // A job's steps may share one summary file.
  if (summary) write(summary, summaryOf(suite, problems), 'a');
}

function alertsFor(category: string, problems: CheckedItem[]): string {
  const alerts = problems.map(({ rule, place, name, classname, outcome, message, steps }) => ({
    rule,
    level: outcome === 'failure' ? 'error' : 'warning',
    text: [name, message, ...numbered(steps)].join('\n'),
    place,
    identity: `${classname}|${name}`,
  }));
  return sarifOf(alerts, { category });
}

function summaryOf({ name, headline }: CheckedSuite, problems: CheckedItem[]): string {
  const blocks = [
    `## ${plain(name)}`,
    plain(headline),
    ...problems
      .slice(0, MAX_DETAILED)
      .flatMap((item) => [`### ${plain(item.name)}`, plain(item.message), numbered(item.steps.map(plain)).join('\n')]),
    problems.length > MAX_DETAILED && `The report has ${problems.length - MAX_DETAILED} more.`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n\n`;
}
