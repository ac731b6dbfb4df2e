// Brings an element onto the screen, and reads what is drawn in its place.
import { imageJob } from '../../../images/images.js';
import { hasCode } from '../../../system/errors.js';
import { ancestors, type UiElement } from '../../../tree/element.js';
import { centre, contains, intersection, pixelsOf, type Rect } from '../../../tree/geometry.js';
import { isControl } from '../../../tree/roles.js';
import { screenWindowOf } from '../input/aim.js';
import type { DesktopActionContext } from '../input/context.js';
import { inView } from '../input/locate.js';
import type { RawWindow } from '../protocol/methods.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { isAmong, type Word } from './drawn-text.js';

const MAX_SYMBOL_LENGTH = 3;
const MAX_ICON_ASPECT = 2;

/** OCR skips such labels, and an ellipsis would be no shorter. */
export const isSymbol = (label: string): boolean => label.length <= MAX_SYMBOL_LENGTH;

/** Nearly square, and with a name that is not drawn. */
export const isIconButton = ({ role, name, frame }: UiElement, words: Word[]): boolean =>
  isControl(role) &&
  !!frame &&
  frame.width <= frame.height * MAX_ICON_ASPECT &&
  !isSymbol(name) &&
  !isAmong(name, words);

export const scrollerOf = (element: UiElement): UiElement | undefined =>
  ancestors(element).find(({ role }) => ['scroll area', 'document', 'popup menu'].includes(role));

/** The element as `context.now` has it afterwards. It stays out of view if scrolling does not help. */
export async function scrolledTo(context: DesktopActionContext, element: UiElement): Promise<UiElement> {
  if (!scrollerOf(element)) return element;
  return inView(context, element).catch((error: unknown) => {
    if (!hasCode(error, 'not_actionable', 'unsupported')) throw error;
    return element;
  });
}

/** None if this machine has no text recognition. */
export async function wordsIn({ client, deadline }: DesktopActionContext, part: Rect): Promise<Word[]> {
  const { lines } = await client.call('recognize', {}, deadline).catch((error: unknown) => {
    if (!hasCode(error, 'unsupported')) throw error;
    return { lines: [] };
  });
  return lines
    .flatMap((line): Word[] => line.words ?? [line])
    .filter(({ frame }) => contains(part, centre(frame)))
    .map(({ text, frame }) => ({ text, frame: intersection(frame, part) ?? frame }));
}

export async function ellipsesIn({ client, deadline }: DesktopActionContext, part: Rect): Promise<number> {
  const { png, ...shot } = await client.call('capture', {}, deadline);
  const pixels = pixelsOf(part, shot);
  return pixels ? imageJob('countEllipses', Buffer.from(png, 'base64'), pixels) : 0;
}

/** The app's windows in front of an element's own. The Mac's menu bar is listed last, but nothing covers it. */
export function windowsAbove(snapshot: DesktopSnapshot, element: UiElement): RawWindow[] {
  const [{ screenWindows }, own] = [snapshot, screenWindowOf(snapshot, element)];
  const above = screenWindows.slice(0, !own || own.kind === 'menubar' ? 0 : screenWindows.indexOf(own));
  return above.filter(({ kind }) => kind !== 'tooltip');
}
