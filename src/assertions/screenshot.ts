import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { quoted } from '../actions/shared/fields.js';
import { imageJob } from '../images/images.js';
import { ArgusError } from '../system/errors.js';
import { readBounded, withStorageErrors } from '../system/files.js';
import { decimal } from '../system/lenient.js';
import { plural } from '../tree/text.js';
import { container, containerProblem, inWords } from './shared/container.js';
import { screenshotIn } from './shared/crop.js';
import { defineAssertion, failed, inconclusive, PASSED, passed, within } from './shared/definition.js';

const PNG_START = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const MARKED_DIFFERENCE = 12;
const MAX_MB = 100;
const MAX_PIXELS = 100_000_000;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,79}$/u;

export const screenshot = defineAssertion({
  about:
    'The app, or the container `in`, looks like the baseline of this name. The tolerance is in percent of its pixels.',
  short: 'name',
  fields: {
    name: z.string().regex(NAME, 'must be a name of letters, digits, spaces, dots and dashes'),
    tolerance: decimal(0, 100).default(0),
    in: container,
    within,
  },
  fromFields: (fields) => ({ ...fields, name: fields.name.replace(/\.png$/i, '') }),
  words: (assertion) => `${quoted(assertion.name)}${inWords(assertion)}`,
  sentence: (assertion) =>
    `${assertion.in ? quoted(assertion.in) : 'The app'} looks like the baseline ${quoted(assertion.name)}`,
  async evaluate(assertion, context) {
    const [{ name, tolerance, within }, { driver, deadline, baselines }] = [assertion, context];
    if (!baselines) return inconclusive('Only a scenario file has baselines.');
    // Fonts differ between systems, so each has baselines of its own.
    const path = join(baselines.folder, `${name}.${(await driver.system?.(deadline)) ?? process.platform}.png`);
    const baseline = readBaseline(path, baselines.update);
    const problem = await containerProblem(context, assertion);
    if (problem) return problem;
    await driver.waitForIdle(deadline, within * 1000);
    let [shot, difference] = [await screenshotIn(context, assertion), ''];
    // Repeated screenshots outlast a blinking caret.
    const matches =
      baseline &&
      (await deadline.poll(within * 1000, 150, async () => {
        if (difference) shot = await screenshotIn(context, assertion);
        const size = `${baseline.readUInt32BE(16)}×${baseline.readUInt32BE(20)}`;
        difference = `It is ${shot.width}×${shot.height}, and the baseline ${size}`;
        if (size !== `${shot.width}×${shot.height}`) return undefined;
        const { count } = await imageJob('compare', baseline, shot.bytes);
        const percent = (100 * count) / (shot.width * shot.height);
        difference = `It differs from the baseline in ${plural(count, 'pixel')} (${percent.toPrecision(2)}%)`;
        return percent <= tolerance || undefined;
      }));
    if (matches) return PASSED;
    if (shot.covered) return inconclusive("Another program's window hides part of the app.");
    if (baselines.update) {
      withStorageErrors(`${path} cannot be written`, () => {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, shot.bytes);
      });
      return passed(`Wrote ${path}`);
    }
    baselines.keep(name, shot);
    const marked = await imageJob('markDifferences', baseline as Buffer, shot.bytes, MARKED_DIFFERENCE);
    const kept = baselines.keep('difference', { ...shot, ...marked });
    return { ...failed(`${difference}: ${path}. If that is intended, run with --update.`), screenshot: kept };
  },
});

function readBaseline(path: string, mayBeMissing: boolean): Buffer | undefined {
  const refusal = (cause: string, next: string): ArgusError =>
    new ArgusError('invalid_argument', `${path} ${cause}.`, next);
  const stored = existsSync(path)
    ? withStorageErrors(`${path} cannot be read`, () => readBounded(path, MAX_MB))
    : undefined;
  const png = stored && stored.length > 24 && stored.subarray(0, 16).equals(PNG_START) ? stored : undefined;
  if (png && png.readUInt32BE(16) * png.readUInt32BE(20) > MAX_PIXELS)
    throw refusal(`has over ${MAX_PIXELS / 1e6} million pixels`, 'Delete it, and run with --update.');
  if (png || mayBeMissing) return png;
  throw refusal(
    stored ? 'is not a PNG' : 'does not exist',
    'Run with --update, look at the screenshot, and commit it.',
  );
}
