import { join } from 'node:path';
import type { Action } from '../actions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import type { ActionResult, PixelChange, Screenshot } from '../drivers/driver.js';
import { imageJob } from '../images/images.js';
import type { Step } from '../ledger/records.js';
import { title } from '../locator/describe.js';
import { diff, diffLines } from '../outline/diff.js';
import { type OutlineOptions, outline, withinBudget } from '../outline/outline.js';
import { toArgusError } from '../system/errors.js';
import { isReachable, type Snapshot } from '../tree/element.js';
import { clip, plural, quote } from '../tree/text.js';
import { LISTING_BUDGET } from './result.js';
import type { Answer, Context, InlineImage } from './tool.js';

const MAX_SIDE_PX = 1568;
const MAX_PIXELS = 1_150_000;
// With base64's third on top and the text beside it, this stays under 1 MB.
const MAX_IMAGE_BYTES = 700_000;
const MAX_TRAIL_CHANGES = 30;

/** An observation: the outline, and what it leaves out with the way to reach it. */
export function observationView(
  snapshot: Snapshot,
  { query, offset = 0, budget = LISTING_BUDGET, previous }: Partial<OutlineOptions> = {},
): Answer {
  const { lines, total, hasClippedValue } = outline(snapshot, { query, offset, budget, previous });
  const omitted = Math.max(0, total - offset - lines.length);
  const blocked = snapshot.windows.filter((window) => !isReachable(window));
  const follow_up = [
    ...snapshot.gaps,
    snapshot.gaps.length === 0 && snapshot.windows.every(({ role }) => role === 'menu bar') && 'The app has no window.',
    query && `${plural(total, 'line')} for the query ${quote(query)}.`,
    offset > 0 && offset >= total && `There are only ${plural(total, 'line')}.`,
    omitted > 0 &&
      `${plural(omitted, 'more line')}: observe${previous ? '' : ` with offset ${offset + lines.length}`}, or with a query. They can be targeted as they are.`,

    snapshot.elements.some(({ underOverlay }) => underOverlay) && 'The controls under an overlay are not listed.',
    snapshot.elements.some((element) => !isReachable(element) && !element.underOverlay) &&
      `What lies behind the open dialog or menu is not listed${blocked[0] ? `, such as the ${clip(title(blocked[0]), 100)}` : ''}.`,
    hasClippedValue && 'Observe with a query to read a long value whole.',
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
  const url = snapshot.url && clip(snapshot.url, 500);
  const page = { title: clip(snapshot.windows.find(isReachable)?.name ?? '', 200), url };
  return {
    message: '',
    listing: [...(url ? [`URL: ${url}`] : []), ...lines, ...follow_up],
    listed: snapshot,
    data: { observation: { page, targets: lines, omitted, follow_up } },
  };
}

/** A handler that turns a tool's arguments into an action, performs it, and answers with what changed. */
export function performing<Args extends object>(
  toAction: (args: Args, supports: Capabilities) => Action,
): (args: Args, context: Context<'session'>) => Promise<Answer> {
  return async (args, { session, step, deadline }) => {
    const { accept_dialog: acceptDialog, description } = args as { accept_dialog?: boolean; description?: string };
    const { driver, numberedLines } = session;
    const action = { ...toAction(args, driver.supports), acceptDialog };
    try {
      if (description) await numberedLines.requireSameElement(description, () => driver.snapshot(deadline));
      return actionView(await session.perform(action, step, deadline), step);
    } catch (error) {
      numberedLines.forget((toArgusError(error).data.candidates as string[] | undefined) ?? []);
      throw error;
    }
  };
}

export function actionView(result: ActionResult, step: Step): Answer {
  const { summary, method, notes: given, before, after, pixels } = result;
  step.url = after.url;
  // Where another document has come, everything has changed.
  if (after.url && before.windows[0]?.id !== after.windows[0]?.id) {
    noteInTrail(step, [`${summary}.`, ...given].join('\n'), method, [], 0);
    const view = observationView(after, { previous: result.left ?? before });
    return {
      ...view,
      message: [`${summary} (${method}).`, ...given].join('\n'),
      data: { method, changed: true, ...view.data },
    };
  }
  const notes = before.url === after.url ? given : [...given, `The URL is now ${clip(after.url ?? '', 500)}`];
  const view = changesView(before, after, LISTING_BUDGET, pixels);
  const { changes, omitted } = view.data;
  noteInTrail(step, [`${summary}.`, ...notes].join('\n'), method, changes, changes.length + omitted);
  return {
    ...view,
    message: [`${summary} (${method}).`, ...notes, ...after.gaps].join('\n'),
    data: { method, ...view.data },
  };
}

export function changesView(
  before: Snapshot,
  after: Snapshot,
  budget = LISTING_BUDGET,
  pixels?: PixelChange,
): Answer & { data: { changes: string[]; omitted: number } } {
  const { lines, total } = diffLines(after, diff(before, after), budget);
  const omitted = total - lines.length;
  const heading = total > 0 ? 'Changes (+ new, - gone, ~ changed):' : noChange(after, pixels);
  const rest = omitted > 0 ? [`${plural(omitted, 'more change')}: observe to see the whole.`] : [];
  if (total > 0 && pixels)
    rest.push(pixels.hasChanged ? `Also, ${pixels.what}.` : 'Nothing changed apart from the focus.');
  return {
    message: '',
    listing: [heading, ...lines, ...rest],
    listed: after,
    data: { changed: total > 0 || !!pixels?.hasChanged, changes: lines, omitted, visual_change: pixels?.what },
    observe: () => observationView(after).data.observation,
  };
}

/** "Nothing changed" needs the screenshots to agree. */
function noChange({ url }: Snapshot, pixels: PixelChange | undefined): string {
  if (!pixels) return 'No element changed. The pixels were not compared.';
  if (pixels.hasChanged) return `No element changed, but ${pixels.what}.`;
  return `Nothing changed in the ${url ? 'page' : 'accessibility tree or on the screen'}.`;
}

function noteInTrail(step: Step, summary: string, method: string, lines: string[], total: number): void {
  const kept = lines.slice(0, MAX_TRAIL_CHANGES);
  Object.assign(step, {
    summary,
    method,
    changes: total > kept.length ? [...kept, `and ${total - kept.length} more`] : kept,
  });
}

/** Saves a screenshot, and makes the agent's copy with a caption that gives its origin and scale. */
export async function screenshotView(
  { session, workspace }: Pick<Context<'session'>, 'session' | 'workspace'>,
  name: string,
  screenshot: Screenshot,
): Promise<{ image?: InlineImage; caption: string }> {
  const { path } = session.run.saveScreenshot(name, screenshot);
  // An agent that opens the file needs the scale of that file.
  const { image, width, height } = workspace.settings.imagesAsPaths
    ? { ...screenshot, image: undefined }
    : await resizedForAgent(screenshot);
  const { frame, covered } = screenshot;
  const scale = Number((width / frame.width).toFixed(4));
  const caption = [
    `Screenshot: ${width}×${height} px, origin (${frame.x}, ${frame.y}), scale ${scale} (${session.driver.supports.pointUnit} point = origin + pixel ÷ scale). Saved at ${join(session.run.folder, path)}`,
    ...(covered ? ['Not all of the app shows. What another program hides is painted grey.'] : []),
  ].join('\n');
  return { image, caption };
}

export async function resizedForAgent({
  bytes,
  isJpeg,
  width,
  height,
}: Pick<Screenshot, 'bytes' | 'isJpeg' | 'width' | 'height'>): Promise<{
  image: InlineImage;
  width: number;
  height: number;
}> {
  const scale = Math.min(1, MAX_SIDE_PX / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
  if (scale === 1 && bytes.length <= MAX_IMAGE_BYTES)
    return { image: { data: bytes.toString('base64'), mimeType: isJpeg ? 'image/jpeg' : 'image/png' }, width, height };
  const { jpeg, ...size } = await imageJob(
    'fit',
    bytes,
    { width: width * scale, height: height * scale },
    MAX_IMAGE_BYTES,
  );
  return { image: { data: jpeg.toString('base64'), mimeType: 'image/jpeg' }, ...size };
}

/** Lines under a heading, as many as fit. `more` says how to reach the rest. */
export function listView(heading: string[], items: string[], key: string, more = ''): Answer {
  const lines = withinBudget(
    items.map((item) => () => item),
    LISTING_BUDGET,
  );
  const omitted = items.length - lines.length;
  const rest = omitted > 0 ? [`${plural(omitted, 'more line')} left out. ${more}`.trim()] : [];
  return { message: [...heading, ...rest].join('\n'), listing: lines, data: { [key]: lines, omitted } };
}
