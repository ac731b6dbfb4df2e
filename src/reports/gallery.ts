// The images of an HTML report: a small preview of each screenshot, and the area that each step changed.

import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageJob } from '../images/images.js';
import { type Evidence, isScreenshot, type Step, type StoredScreenshot } from '../ledger/records.js';
import { makePrivateFolder, writeOrRemove } from '../system/files.js';
import type { Rect } from '../tree/geometry.js';
import type { Report } from './report.js';

// A long run has thousands of screenshots. After this time, the report links or embeds the originals instead.
const BUDGET_MS = { linked: 500, portable: 5000 };
// So that a short run's report does not depend on machine load.
const ALWAYS_PREVIEWED = 20;

export interface Gallery {
  isPortable: boolean;
  /** Keyed by the path of the original. */
  previews: Map<string, string>;
  /** In pixels of the step's "after" screenshot. */
  changes: Map<Step, Rect>;
}

export const dataUrl = (type: string, bytes: Buffer): string => `data:${type};base64,${bytes.toString('base64')}`;

/** A screenshot's file as it is, which takes no time to convert. */
export const embedded = (folder: string, path: string): string =>
  dataUrl(path.endsWith('.jpg') ? 'image/jpeg' : 'image/png', readFileSync(join(folder, path)));

export const hrefOf = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

/** Web sessions take a screenshot only after each action, so the previous step's serves as "before". */
export function screenshotBefore({ trail }: Report, index: number): Evidence | undefined {
  return trail[index]?.before ?? (trail[index]?.after && trail.findLast((step, at) => at < index && step.after)?.after);
}

export async function makeGallery(report: Report, name: string, isPortable: boolean): Promise<Gallery> {
  const gallery: Gallery = { isPortable, previews: new Map(), changes: new Map() };
  const end = performance.now() + BUDGET_MS[isPortable ? 'portable' : 'linked'];
  const isLate = (done: number): boolean => done >= ALWAYS_PREVIEWED && performance.now() > end;
  const read = ({ path }: StoredScreenshot): Buffer => readFileSync(join(report.folder, path));
  const byHash = new Map<string, string>();
  const add = async (evidence: Evidence | undefined): Promise<void> => {
    if (!isScreenshot(evidence) || gallery.previews.has(evidence.path)) return;
    const known = byHash.get(evidence.sha256);
    if (known) return void gallery.previews.set(evidence.path, known);
    const webp = await imageJob('preview', read(evidence));
    const path = join('report-assets', name, `${gallery.previews.size + 1}.webp`);
    if (!isPortable) {
      mkdirSync(join(makePrivateFolder(join(report.folder, 'report-assets')), name), { recursive: true, mode: 0o700 });
      writeOrRemove(join(report.folder, path), webp);
    }
    const source = isPortable ? dataUrl('image/webp', webp) : hrefOf(path);
    byHash.set(evidence.sha256, source);
    gallery.previews.set(evidence.path, source);
  };
  const views = report.findings.map(({ view }) => view);
  const ofFindings = [
    ...views.flatMap(({ figures }) => figures),
    ...report.observations,
    ...views.flatMap(({ animation }) => animation),
  ].map(({ screenshot }) => screenshot);
  const leading = new Set(report.findings.flatMap(({ trail }) => trail.slice(-5).map((number) => number - 1)));
  try {
    for (const screenshot of ofFindings) if (!isLate(gallery.previews.size)) await add(screenshot);
    for (const [done, index] of [...new Set([...leading, ...report.trail.keys()])].entries()) {
      const [step, before] = [report.trail[index], screenshotBefore(report, index)];
      if (!step || isLate(done)) break;
      const { after } = step;
      await add(before);
      await add(after);
      if (!isScreenshot(before) || !isScreenshot(after) || before.sha256 === after.sha256) continue;
      if (before.width !== after.width || before.height !== after.height) continue;
      const { box } = await imageJob('compare', read(before), read(after));
      if (box) gallery.changes.set(step, box);
    }
  } catch (error) {
    // The report matters more than its previews.
    console.error(`argus: the report's previews are incomplete: ${error}`);
  }
  const all = [...ofFindings, ...report.trail.flatMap(({ before, after }) => [before, after])].filter(isScreenshot);
  for (const screenshot of isPortable ? all : [])
    if (!gallery.previews.has(screenshot.path))
      gallery.previews.set(screenshot.path, embedded(report.folder, screenshot.path));
  return gallery;
}
