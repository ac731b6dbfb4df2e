// The pictures of an HTML report: a light preview of each, and where each differs from the one before.

import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageJob } from '../images/images.js';
import { type Evidence, isScreenshot, type Step, type StoredScreenshot } from '../ledger/records.js';
import { makePrivateFolder, writeWhole } from '../system/files.js';
import type { Rect } from '../tree/geometry.js';
import type { Report } from './report.js';

// A long run has thousands. Those that there is no time for are shown from their originals.
const BUDGET_MS = 5000;
// A short run's report is the same however busy the machine.
const ALWAYS_PREVIEWED = 20;

export interface Gallery {
  isPortable: boolean;
  /** By the path of the original. */
  previews: Map<string, string>;
  /** In the pixels of the step's picture from after. */
  changes: Map<Step, Rect>;
}

export const hrefOf = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

/** On the web only the result of each action is photographed, so the one before stands for "before". */
export function pictureBefore({ trail }: Report, index: number): Evidence | undefined {
  return trail[index]?.before ?? (trail[index]?.after && trail.findLast((step, at) => at < index && step.after)?.after);
}

export async function makeGallery(report: Report, name: string, isPortable: boolean): Promise<Gallery> {
  const gallery: Gallery = { isPortable, previews: new Map(), changes: new Map() };
  const end = performance.now() + BUDGET_MS;
  const isLate = (done: number): boolean => done >= ALWAYS_PREVIEWED && performance.now() > end;
  const read = ({ path }: StoredScreenshot): Buffer => readFileSync(join(report.folder, path));
  const add = async (evidence: Evidence | undefined): Promise<void> => {
    if (!isScreenshot(evidence) || gallery.previews.has(evidence.path)) return;
    const webp = await imageJob('preview', read(evidence));
    const path = join('report-assets', name, `${gallery.previews.size + 1}.webp`);
    if (!isPortable) {
      mkdirSync(join(makePrivateFolder(join(report.folder, 'report-assets')), name), { recursive: true, mode: 0o700 });
      writeWhole(join(report.folder, path), webp);
    }
    gallery.previews.set(
      evidence.path,
      isPortable ? `data:image/webp;base64,${webp.toString('base64')}` : hrefOf(path),
    );
  };
  const checked = report.findings.map(({ receipt }) =>
    report.screenshots.find(({ path }) => path === receipt?.screenshot),
  );
  const leading = new Set(report.findings.flatMap(({ trail }) => trail.slice(-5).map((number) => number - 1)));
  try {
    for (const evidence of [...report.findings, ...report.observations]
      .map(({ screenshot }) => screenshot)
      .concat(checked))
      if (isPortable || !isLate(gallery.previews.size)) await add(evidence);
    for (const [done, index] of [...new Set([...leading, ...report.trail.keys()])].entries()) {
      const [step, before] = [report.trail[index], pictureBefore(report, index)];
      if (!step || isLate(done)) break;
      const { after } = step;
      await add(before);
      await add(after);
      if (
        !isScreenshot(before) ||
        !isScreenshot(after) ||
        before.sha256 === after.sha256 ||
        before.width !== after.width ||
        before.height !== after.height
      )
        continue;
      const { box } = await imageJob('compare', read(before), read(after));
      if (box) gallery.changes.set(step, box);
    }
  } catch (error) {
    // The report matters more than its previews.
    console.error(`argus: the report's previews are incomplete: ${error}`);
  }
  return gallery;
}
