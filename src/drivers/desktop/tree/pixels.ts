import { createSnapshot, descendants, isReachable, type UiElement, windowOf } from '../../../tree/element.js';
import { area, centre, contains } from '../../../tree/geometry.js';
import { normalize, words as wordsOf } from '../../../tree/text.js';
import type { Result } from '../protocol/methods.js';
import { isWindowButton } from './ax-roles.js';
import type { ScreenSnapshot } from './snapshot.js';

type Line = Result<'recognize'>['lines'][number];

const MIN_CONFIDENCE = 0.6;
const MIN_SHARE_OF_WINDOW = 0.25;
const COLUMN_TOLERANCE = 3;

/** The windows and large canvases about which the tree says nothing. */
export function blindSpots({ elements, nodes }: ScreenSnapshot): UiElement[] {
  const isSilent = (element: UiElement): boolean =>
    descendants(element).every(
      ({ id, name, role }) =>
        (role === 'group' && !name) || (role === 'text' && name === element.name) || isWindowButton(nodes.get(id)),
    );
  return elements.filter((element) => {
    const { frame, role, parent } = element;
    if (!frame || !isReachable(element) || (parent ? role !== 'canvas' : role === 'popover' || role === 'menu bar'))
      return false;
    return area(frame) >= MIN_SHARE_OF_WINDOW * area(windowOf(element).frame ?? frame) && isSilent(element);
  });
}

/** Adds the text that was recognized in the blind spots. Its place is its identity. */
export function withRecognizedText(snapshot: ScreenSnapshot, lines: Line[]): ScreenSnapshot {
  const spots = blindSpots(snapshot);
  for (const line of lines) {
    const { text, frame, confidence, words } = line;
    if (confidence < MIN_CONFIDENCE || !/[\p{L}\p{N}]/u.test(text)) continue;
    const at = centre(frame);
    const window = snapshot.windows.find((candidate) => candidate.frame && contains(candidate.frame, at));
    const spot = spots.find(
      (candidate) => windowOf(candidate) === window && candidate.frame && contains(candidate.frame, at),
    );
    const id = `pixels:${Math.round(frame.x)},${Math.round(frame.y)}`;
    spot?.children.push({
      id,
      role: 'text',
      name: text,
      aliases: spot.role === 'popup menu' ? [itemLabel(line, lines)] : [],
      states: new Set(['read from pixels']),
      frame,
      words,
      children: [],
    });
  }
  return { ...snapshot, ...createSnapshot(snapshot.windows, snapshot.gaps) };
}

/** A menu item's text without a misread ellipsis, and without what its icon reads as: a mark, or letters left of the other labels. */
function itemLabel({ text, words: [first, second] = [] }: Line, lines: Line[]): string {
  const hasIcon =
    first &&
    second &&
    first.text.length <= 3 &&
    (!/[\p{L}\p{N}]/u.test(first.text) ||
      lines.some(({ frame }) => Math.abs(frame.x - second.frame.x) <= COLUMN_TOLERANCE));
  return text.slice(hasIcon ? first.text.length + 1 : 0).replace(/\.+$/, '');
}

/** Recognition may join the labels of two buttons, so a click goes to the very words that were asked for. */
export function narrowedToWords(element: UiElement, description: string): UiElement {
  if (element.parent?.role === 'popup menu') return element;
  const asked = new Set(wordsOf(description));
  const named = element.words?.filter(({ text }) =>
    wordsOf(text).some((word) => asked.has(word) && /[\p{L}\p{N}]/u.test(word)),
  );
  if (!named?.[0]) return element;
  const name = named.map(({ text }) => text).join(' ');
  return { ...element, frame: named[0].frame, name: normalize(name) === normalize(element.name) ? element.name : name };
}
