// Screenshots of a part of the app.
import type { Screenshot } from '../../drivers/driver.js';
import { imageJob } from '../../images/images.js';
import { describe } from '../../locator/describe.js';
import { ArgusError } from '../../system/errors.js';
import { isInside, type UiElement } from '../../tree/element.js';
import { area, intersection, pixelsOf, type Rect, union } from '../../tree/geometry.js';
import { quote } from '../../tree/text.js';
import { type Contained, elementsIn } from './container.js';
import type { AssertionContext } from './definition.js';

/** A section has no element of its own, and what a pane holds may be larger than the pane. */
function frameAround(elements: UiElement[]): Rect | undefined {
  const [first] = elements;
  const outermost = elements.filter((element) => !first?.frame || !isInside(element, first));
  const frames = outermost.flatMap(({ frame }) => frame ?? []);
  return frames.length > 0 ? frames.reduce(union) : undefined;
}

/** A lossless screenshot of the container, as far as it fits on the screen, or of the whole app without one. */
export async function screenshotIn({ driver, deadline }: AssertionContext, assertion: Contained): Promise<Screenshot> {
  let shot = await driver.screenshot(deadline, { lossless: true });
  if (!assertion.in) return shot;
  const snapshot = await driver.snapshot(deadline);
  const elements = elementsIn(snapshot, assertion);
  let frame = frameAround(elements);
  const visible = frame && intersection(frame, shot.frame);
  if (frame && elements[0] && driver.frameOf && (!visible || area(visible) < area(frame))) {
    await driver.frameOf(describe(snapshot, elements[0]), deadline);
    frame = frameAround(elementsIn(await driver.snapshot(deadline), assertion));
    shot = await driver.screenshot(deadline, { lossless: true });
  }
  const part = frame && intersection(frame, shot.frame);
  const pixels = part && pixelsOf(part, shot);
  if (!part || !pixels)
    throw new ArgusError(
      'not_actionable',
      `The container ${quote(assertion.in)} is out of view.`,
      'Scroll to it first.',
    );
  const { width, height } = pixels;
  return { ...shot, bytes: await imageJob('crop', shot.bytes, pixels), width, height, frame: part };
}
