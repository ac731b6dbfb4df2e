import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Run, stamp } from '../ledger/run.js';
import { withStorageErrors, writeOrRemove } from '../system/files.js';
import { makeGallery } from './gallery.js';
import { toHtml } from './html.js';
import { toJson } from './json.js';
import { toJunit } from './junit.js';
import { toMarkdown } from './markdown.js';
import { type Report, readReport } from './report.js';
import { toSarif } from './sarif.js';

export interface Written {
  report: Report;
  paths: Record<'html' | 'json' | 'markdown' | 'junit' | 'sarif', string>;
}

/** Writes all five formats or none. With `ending`, marks the run as finished once they are written. */
export async function writeReports(run: Run, { isPortable = false, ending = false } = {}): Promise<Written> {
  const report = readReport(run);
  report.isFinished ||= ending;
  const base = withStorageErrors('The report cannot be written', () =>
    writeUniqueJson(run.folder, 'report', toJson(report)),
  );
  const paths = {
    html: `${base}.html`,
    json: `${base}.json`,
    markdown: `${base}.md`,
    junit: `${base}.junit.xml`,
    sarif: `${base}.sarif`,
  };
  try {
    const gallery = await makeGallery(report, basename(base), isPortable);
    withStorageErrors('The report cannot be written', () => {
      writeOrRemove(paths.html, toHtml(report, gallery));
      writeOrRemove(paths.markdown, toMarkdown(report));
      writeOrRemove(paths.junit, toJunit(report));
      writeOrRemove(paths.sarif, toSarif(report));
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
      writeOrRemove(`${base}.json`, json, 'wx');
      return base;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}
