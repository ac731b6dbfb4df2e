import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DesktopDriver } from '../../drivers/desktop/driver.js';
import type { Screenshot } from '../../drivers/driver.js';
import { WebDriver } from '../../drivers/web/driver.js';
import { screenshotOf } from '../../drivers/web/screenshots.js';
import { imageJob } from '../../images/images.js';
import { ArgusError } from '../../system/errors.js';
import { readBounded, storing } from '../../system/files.js';
import { plural } from '../../tree/text.js';
import type { AssertionOf } from '../format/assertions.js';
import { stemOf } from '../format/scenario.js';
import { failed, type Judgement, PASSED, type Scene, untold } from './judgement.js';

const PNG_START = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const MARKED_DIFFERENCE = 12;
const MAX_MB = 100;
const MAX_PIXELS = 100_000_000;

/** Fonts differ between systems, so each has baselines of its own. */
const pathOf = (file: string, name: string, platform: string): string =>
  join(`${stemOf(file)}.baselines`, `${name}.${platform}.png`);

export async function checkBaseline(
  { name, tolerance, withinS }: AssertionOf<'screenshot'>,
  { session, stage, deadline }: Scene,
  file: string,
  mayUpdate: boolean,
): Promise<Judgement> {
  const { surface, run } = session;
  const system = surface instanceof DesktopDriver ? await surface.target.helper.platform(deadline) : process.platform;
  const path = pathOf(file, name, system === 'macos' ? 'darwin' : system);
  const take = (): Promise<Screenshot> =>
    surface instanceof WebDriver ? screenshotOf(surface.browsing.tab, deadline) : surface.picture(deadline);
  const stored = existsSync(path) ? storing(`${path} cannot be read`, () => readBounded(path, MAX_MB)) : undefined;
  const baseline = stored && stored.length > 24 && stored.subarray(0, 16).equals(PNG_START) ? stored : undefined;
  if (baseline && baseline.readUInt32BE(16) * baseline.readUInt32BE(20) > MAX_PIXELS)
    throw new ArgusError(
      'invalid_argument',
      `${path} has over ${MAX_PIXELS / 1e6} million pixels.`,
      'Delete it, and run with --update.',
    );
  if (!baseline && !mayUpdate)
    throw new ArgusError(
      'invalid_argument',
      `${path} ${stored ? 'is no PNG' : 'does not exist'}.`,
      'Run with --update, look at the picture, and commit it.',
    );

  await stage.calm(deadline, withinS * 1000);
  let [picture, difference] = [await take(), ''];
  // Looking again and again outlasts a blinking caret.
  const matches =
    baseline &&
    (await deadline.poll(withinS * 1000, 150, async () => {
      if (difference) picture = await take();
      const size = `${baseline.readUInt32BE(16)}×${baseline.readUInt32BE(20)}`;
      difference = `It is ${picture.width}×${picture.height}, and the baseline ${size}`;
      if (size !== `${picture.width}×${picture.height}`) return undefined;
      const { count } = await imageJob('compare', baseline, picture.bytes);
      const percent = (100 * count) / (picture.width * picture.height);
      difference = `It differs from the baseline in ${plural(count, 'pixel')} (${percent.toPrecision(2)}%)`;
      return percent <= tolerance || undefined;
    }));
  if (matches) return PASSED;
  if (picture.covered) return untold("Another program's window hides part of the app.");
  if (mayUpdate) {
    storing(`${path} cannot be written`, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, picture.bytes);
    });
    return { ...PASSED, message: `Wrote ${path}` };
  }
  run.saveScreenshot(name, picture);
  const marked = await imageJob('markDifferences', baseline as Buffer, picture.bytes, MARKED_DIFFERENCE);
  return {
    ...failed(`${difference}: ${path}. If that is meant, run with --update.`),
    picture: run.saveScreenshot('difference', { ...picture, ...marked }),
  };
}
