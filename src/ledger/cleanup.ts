// Selects which runs' files to remove. The ledger, capsules and exported tests are never removed.
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const DAY_MS = 86_400_000;
const REPORT = /^((?:report|regression|scenarios)_\d{8}_\d{6})\.(.+)$/;
const RUN = /^\d{8}_\d{6}_[\da-f]{6}$/;

export interface RunFiles {
  name: string;
  paths: string[];
  bytes: number;
  modifiedMs: number;
}

export interface Retention {
  keepRuns: number;
  olderThanDays?: number;
  maxSizeMb?: number;
}

/** A link is never followed, so nothing outside the folder is counted or removed. */
const entriesOf = (folder: string): string[] =>
  lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
const bytesOf = (path: string): number =>
  lstatSync(path).isDirectory()
    ? entriesOf(path).reduce((sum, name) => sum + bytesOf(join(path, name)), 0)
    : lstatSync(path).size;

function runOfReport(folder: string, base: string): string {
  try {
    const { run_id } = JSON.parse(readFileSync(join(folder, `${base}.json`), 'utf8'));
    return RUN.test(run_id) ? run_id : base;
  } catch {
    return base;
  }
}

/** Newest first. */
export function runFilesIn(folder: string, reportExtensions: string[]): RunFiles[] {
  const groups = new Map<string, string[]>();
  const add = (name: string, path: string): void => void groups.set(name, [...(groups.get(name) ?? []), path]);
  for (const name of readdirSync(folder)) {
    const [, base, extension = ''] = REPORT.exec(name) ?? [];
    if (base && reportExtensions.includes(extension)) add(runOfReport(folder, base), join(folder, name));
  }
  for (const base of entriesOf(join(folder, 'report-assets')).filter((name) => REPORT.test(`${name}.html`)))
    add(runOfReport(folder, base), join(folder, 'report-assets', base));
  for (const kind of ['screenshots', 'downloads', 'attachments', 'vm']) {
    for (const run of entriesOf(join(folder, kind)).filter((name) => RUN.test(name))) add(run, join(folder, kind, run));
  }
  const runs = [...groups].map(([name, paths]) => ({
    name,
    paths,
    bytes: paths.reduce((sum, path) => sum + bytesOf(path), 0),
    modifiedMs: Math.max(...paths.map((path) => lstatSync(path).mtimeMs)),
  }));
  return runs.sort((a, b) => b.modifiedMs - a.modifiedMs);
}

/** Keeps the newest runs. Removes others by age, then oldest first until under the size limit. With no limit, removes all others. */
export function chooseForRemoval(
  runs: RunFiles[],
  { keepRuns, olderThanDays, maxSizeMb }: Retention,
  isOpen: (name: string) => boolean,
): RunFiles[] {
  // Regression and scenario results are counted separately, so that they do not displace runs.
  const kept = ['regression', 'scenarios', ''].flatMap((kind) =>
    runs.filter(({ name }) => (/^(?:regression|scenarios)/.exec(name)?.[0] ?? '') === kind).slice(0, keepRuns),
  );
  let total = runs.reduce((sum, { bytes }) => sum + bytes, 0);
  return runs.toReversed().filter((run) => {
    if (kept.includes(run) || isOpen(run.name)) return false;
    const isOld = olderThanDays !== undefined && Date.now() - run.modifiedMs > olderThanDays * DAY_MS;
    const isRemoved = isOld || (maxSizeMb === undefined ? olderThanDays === undefined : total > maxSizeMb * 1e6);
    if (isRemoved) total -= run.bytes;
    return isRemoved;
  });
}
