import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Run, stamp } from '../ledger/run.js';
import { typedInRun } from '../ledger/typed.js';
import { withStorageErrors, writeOrRemove } from '../system/files.js';
import { escapeControls } from '../tree/text.js';
import { FORMATS } from './formats.js';
import { makeGallery } from './gallery.js';
import { type Report, readReport, withoutTypedValues } from './report.js';

export interface Written {
  report: Report;
  paths: Record<keyof typeof FORMATS, string>;
}

/** Writes all formats or none. With `ending`, marks the run as finished once they are written. */
export async function writeReports(
  run: Run,
  { portableReport: isPortable = false, hideTypedValues = false } = {},
  { ending = false } = {},
): Promise<Written> {
  run.ledger.database.followPath([run.id]);
  const report = hideTypedValues ? withoutTypedValues(readReport(run), typedInRun(run)) : readReport(run);
  report.isFinished ||= ending;
  const base = withStorageErrors('The report cannot be written', () =>
    writeUniqueJson(run.folder, 'report', FORMATS.json.render(report)),
  );
  const files = Object.entries(FORMATS).map(([name, { extension, render }]) => ({
    name,
    path: `${base}.${extension}`,
    render,
  }));
  const paths = Object.fromEntries(files.map(({ name, path }) => [name, path])) as Written['paths'];
  try {
    const gallery = await makeGallery(report, basename(base), isPortable);
    withStorageErrors('The report cannot be written', () => {
      for (const { name, path, render } of files) if (name !== 'json') writeOrRemove(path, render(report, gallery));
    });
    if (ending) run.claim(report.generatedAt);
  } catch (error) {
    for (const path of [...Object.values(paths), join(run.folder, 'report-assets', basename(base))])
      rmSync(path, { force: true, recursive: true });
    throw error;
  }
  return { report, paths };
}

/** Writes the JSON under an unused timestamped name, trying the next second on a clash. Returns the path without extension. */
export function writeUniqueJson(folder: string, prefix: string, json: string): string {
  for (let time = Date.now(); ; time += 1000) {
    const base = join(folder, `${prefix}_${stamp(new Date(time))}`);
    try {
      writeOrRemove(`${base}.json`, escapeControls(json), 'wx');
      return base;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}
