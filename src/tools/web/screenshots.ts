import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { MAX_PAGE_HEIGHT, screenshotOf } from '../../drivers/web/screenshots.js';
import { imageJob } from '../../images/images.js';
import type { StoredScreenshot } from '../../ledger/records.js';
import type { Run } from '../../ledger/run.js';
import { ArgusError } from '../../system/errors.js';
import { quote } from '../../tree/text.js';
import { text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { resizedForAgent, screenshotView } from '../views.js';
import { readTool } from './shapes.js';

const screenshot = defineTool({
  ...readTool,
  name: 'screenshot',
  title: 'Screenshot',
  description: 'A screenshot of the viewport, the whole page, or the element described.',
  input: z.object({
    name: text(200).default('screenshot'),
    element: z.string().trim().max(1000).optional(),
    full_page: z.boolean().default(false),
  }),
  async handler({ name, element, full_page }, context) {
    const { session, deadline } = context;
    const { driver } = session;
    const clip = element ? await driver.frameOf(element, deadline) : undefined;
    const taken = await screenshotOf(driver.browsing.tab, deadline, { clip, fullPage: full_page && !clip });
    const { image, caption } = await screenshotView(context, name, taken);
    const cut =
      taken.frame.height >= MAX_PAGE_HEIGHT ? `\nThe page continues below the first ${MAX_PAGE_HEIGHT} px.` : '';
    return { message: caption + cut, data: {}, image };
  },
});

const screenshotDiff = defineTool({
  ...readTool,
  isRarelyNeeded: true,
  world: 'closed',
  reach: 'record',
  name: 'screenshot_diff',
  title: 'Compare screenshots',
  description: "Marks in red what differs between two of this session's screenshots, given by name or path.",
  input: z.object({
    before: text(4096),
    after: text(4096),
    name: text(200).default('diff'),
    threshold: z.int().min(0).max(255).default(25),
  }),
  async handler({ before, after, name, threshold }, { session: { run }, deadline, workspace }) {
    const [first, second] = [findScreenshot(run, before), findScreenshot(run, after)];
    const read = ({ path }: StoredScreenshot): Buffer => readFileSync(join(run.folder, path));
    const { count, box, ...marked } = await deadline.wait(
      imageJob('markDifferences', read(first), read(second), threshold),
    );
    const { path } = run.saveScreenshot(name, { ...marked, frame: second.frame });
    const share = ((100 * count) / (marked.width * marked.height)).toFixed(2);
    const message = [
      box
        ? `${count} pixels differ (${share}%), within ${box.width}×${box.height} at (${box.x}, ${box.y}).`
        : 'No pixel differs.',
      ...(first.width === second.width && first.height === second.height
        ? []
        : [`The sizes differ: ${first.width}×${first.height} and ${second.width}×${second.height}.`]),
      `Saved at ${join(run.folder, path)}`,
    ].join('\n');
    return {
      message,
      data: {},
      image: workspace.settings.imagesAsPaths ? undefined : (await resizedForAgent(marked)).image,
    };
  },
});

/** Accepts only screenshots of this run, so that no other file can be read. */
function findScreenshot(run: Run, given: string): StoredScreenshot {
  const all = run.all('screenshot');
  const found =
    all.findLast(({ path }) => join(run.folder, path) === resolve(run.folder, given)) ??
    all.findLast(({ name }) => name === given);
  if (found) return found;
  throw new ArgusError(
    'invalid_argument',
    `${quote(given)} is not a screenshot of this session.`,
    'Give the name or the path of one that `screenshot` took.',
  );
}

export const screenshotTools = [screenshot, screenshotDiff];
