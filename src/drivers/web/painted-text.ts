// Text that a page draws on a canvas, read from a screenshot.
import { looksLikePassword } from '../../secrets/classifier.js';
import type { Deadline } from '../../system/deadline.js';
import { hasCode } from '../../system/errors.js';
import { createSnapshot, isReachable, type UiElement } from '../../tree/element.js';
import { area, intersection } from '../../tree/geometry.js';
import { recognizeIn } from './pixels.js';
import { screenshotOf } from './screenshots.js';
import type { WebSnapshot } from './snapshot.js';

const MIN_CONFIDENCE = 0.7;
const MIN_VIEWPORT_SHARE = 0.25;

/** The canvases that may hold the app itself, rather than a chart or an icon. */
export function largeCanvases({ elements, windows: [page] }: WebSnapshot): UiElement[] {
  const share = ({ frame }: UiElement): number => {
    const shown = frame && page?.frame && intersection(frame, page.frame);
    return shown && page?.frame ? area(shown) / area(page.frame) : 0;
  };
  return elements.filter(
    (element) => element.role === 'canvas' && isReachable(element) && share(element) >= MIN_VIEWPORT_SHARE,
  );
}

/** It changes the snapshot's elements, which must not be compared with any others afterwards. */
export async function withPaintedText(snapshot: WebSnapshot, deadline: Deadline): Promise<WebSnapshot> {
  const canvases = largeCanvases(snapshot);
  if (canvases.length === 0) return snapshot;
  const shot = await screenshotOf(snapshot.tab, deadline);
  for (const canvas of canvases) {
    const { lines } = await recognizeIn(shot, canvas.frame ?? shot.frame, {}, deadline).catch((error: unknown) => {
      if (!hasCode(error, 'unsupported')) throw error;
      return { lines: [] };
    });
    for (const { text: name, frame, confidence, words } of lines) {
      // What the page lays over the canvas is in the tree already.
      const isListed = snapshot.elements.some(
        (other) =>
          other.name &&
          other.children.length === 0 &&
          other !== canvas &&
          other.frame &&
          intersection(other.frame, frame),
      );
      if (
        confidence < MIN_CONFIDENCE ||
        isListed ||
        !/[\p{L}\p{N}]{2}/u.test(name) ||
        name.split(' ').some(looksLikePassword)
      )
        continue;
      const id = `pixels:${Math.round(frame.x)},${Math.round(frame.y)}`;
      canvas.children.push({
        id,
        role: 'text',
        name,
        aliases: [],
        states: new Set(['read from pixels']),
        frame,
        words,
        children: [],
      });
    }
  }
  return { ...snapshot, ...createSnapshot(snapshot.windows, snapshot.gaps) };
}
