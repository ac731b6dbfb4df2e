import { z } from 'zod';
import { nameWithPid } from '../../drivers/desktop/apps/match.js';
import { waitForStable } from '../../drivers/desktop/stability.js';
import { title } from '../../locator/describe.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import type { Snapshot } from '../../tree/element.js';
import { area, centre, contains, type Rect } from '../../tree/geometry.js';
import { isListed } from '../../tree/listed.js';
import { cappedWaitMs, coordinate, paging, text } from '../arguments.js';
import { withGoals } from '../goals.js';
import { defineTool } from '../tool.js';
import { observationView, screenshotView } from '../views.js';

const readTool = { profiles: ['screen'], effect: 'read', world: 'open', needs: 'screen', reach: 'look' } as const;

const observe = defineTool({
  ...readTool,
  name: 'screen_observe',
  title: 'Observe the app',
  description:
    "An outline of the app's windows (role, name, value, states) and a screenshot of them. Any line of it works as a description. Actions report what they changed, so you need not observe after each.",
  input: z.object({
    screenshot: z.boolean().default(true),
    ...paging,
  }),
  async handler({ screenshot, ...page }, context) {
    const { session, deadline } = context;
    const snapshot = await session.runner.observe(deadline);
    const view = withGoals(observationView(await session.driver.withPaintedText(snapshot, deadline), page), session);
    const heading = `App ${nameWithPid(session.driver.app)}.`;
    if (!screenshot) return { ...view, message: heading };
    try {
      const { image, caption } = await screenshotView(context, 'observe', await session.driver.screenshot(deadline));
      return { ...view, message: `${heading}\n${caption}`, image };
    } catch (error) {
      if (!hasCode(error, 'not_actionable', 'desktop_unavailable', 'storage_failed')) throw error;
      return { ...view, message: `${heading}\nNo screenshot: ${error.message}` };
    }
  },
});

const region = defineTool({
  ...readTool,
  name: 'screen_screenshot_region',
  title: 'Screenshot of a region',
  description:
    'A screenshot of a rectangle of the screen, in screen points, whichever apps show there. For reading small detail.',
  isRarelyNeeded: true,
  input: z.object({
    x: coordinate,
    y: coordinate,
    width: z.int().min(1).max(16_384),
    height: z.int().min(1).max(16_384),
    name: text(200).default('region'),
  }),
  async handler({ name, ...rect }, context) {
    const { session, deadline } = context;
    const taken = await session.driver.screenshot(deadline, { region: rect });
    const { image, caption } = await screenshotView(context, name, taken);
    const cut = area(taken.frame) < area(rect) ? '\nThe region was cut to the edges of the screen.' : '';
    return { message: caption + cut, data: {}, image };
  },
});

const stable = defineTool({
  ...readTool,
  name: 'screen_wait_for_stable',
  title: 'Wait until the app stops changing',
  description:
    "Waits until the app's pixels stay the same, a blinking caret aside. If it does not, says where it kept changing.",
  isRarelyNeeded: true,
  input: z.object({
    timeout_s: z.number().min(0.1).max(50).default(5),
    threshold_pct: z.number().min(0).max(100).default(0.5).describe('The share of pixels that may differ.'),
    stable_window_ms: z.int().min(0).max(50_000).default(400),
    poll_ms: z.int().min(10).max(5000).default(150),
  }),
  async handler({ timeout_s, threshold_pct, stable_window_ms, poll_ms }, { session, deadline }) {
    const timeoutMs = cappedWaitMs(timeout_s, deadline);
    if (stable_window_ms > timeoutMs) {
      throw new ArgusError(
        'invalid_argument',
        `stable_window_ms is longer than the wait of ${Math.round(timeoutMs)} ms.`,
        'Shorten it, or wait longer.',
      );
    }
    const options = { timeoutMs, thresholdPct: threshold_pct, stableWindowMs: stable_window_ms, pollMs: poll_ms };
    const { isStable, elapsedMs, frames, lastChange, smallChange } = await waitForStable(
      () => session.driver.screenshot(deadline),
      options,
      deadline,
    );
    // The screenshot of a hung app is perfectly still, so the app has to answer as well.
    const snapshot = await session.runner.observe(deadline);
    const change = isStable ? smallChange : lastChange;
    const data = {
      stable: isStable,
      elapsed_ms: elapsedMs,
      frames,
      changed_pct: change && Number(change.pct.toFixed(2)),
      changing_region: change?.area,
    };
    const where = change && `${change.pct.toFixed(2)}% of it, ${placeOf(change.area, snapshot)}`;
    if (isStable)
      return {
        message: `Stable after ${elapsedMs} ms.${where ? ` Below the threshold, it still changed: ${where}.` : ''}`,
        data,
      };
    const cap = timeoutMs < timeout_s * 1000 ? ' (limited by the call timeout)' : '';
    throw new ArgusError(
      'timeout',
      `The screen did not stay still within ${elapsedMs} ms${cap}.${where ? ` It last changed in ${where}.` : ''}`,
      'Wait again, or raise threshold_pct if that part always moves.',
      data,
    );
  },
});

function placeOf(rect: Rect, { elements }: Snapshot): string {
  const holder = elements.findLast(
    (element) => isListed(element) && element.frame && contains(element.frame, centre(rect)),
  );
  return `${rect.width}×${rect.height} at (${rect.x}, ${rect.y})${holder ? `, on the ${title(holder)}` : ''}`;
}

export const lookingTools = [observe, region, stable];
