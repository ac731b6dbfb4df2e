import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const checkout = process.env.ARGUS_BENCH_BASELINE;
/** The server of another built checkout, to be measured in turns with this one. */
export const BASELINE = checkout ? resolve(checkout, 'dist/cli/argus-mcp.js') : undefined;
if (BASELINE && !existsSync(BASELINE))
  throw new Error(`ARGUS_BENCH_BASELINE is no built checkout: ${BASELINE} is missing.`);
/** The two builds may not be able to share a ledger. */
export const BASELINE_FLAGS = ['--output-dir', 'baseline-reports'];

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** How long the work took, in milliseconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const megabytes = (pid, field) =>
  (Number(new RegExp(`${field}:\\s+(\\d+) kB`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;

/** The most that a process has ever had resident. */
export const peakMemory = (pid) => megabytes(pid, 'VmHWM');
export const residentMemory = (pid) => megabytes(pid, 'VmRSS');

export function printTable(heading, rows) {
  console.log(
    ['', ...[heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`), ''].join('\n'),
  );
}

/** Each row is a name, the baseline's figure and this build's. */
export function printBesideBaseline(rows) {
  printTable(
    ['Beside the baseline', 'Baseline', 'This build', 'This build ÷ baseline'],
    rows.map(([name, baseline, own]) => [name, Math.round(baseline), Math.round(own), (own / baseline).toFixed(2)]),
  );
}

/** Prints a figure beside its target, and fails the run if it misses. */
export function judge(figure, target, isMet) {
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${figure} (target: ${target})`);
  if (!isMet) process.exitCode = 1;
}
