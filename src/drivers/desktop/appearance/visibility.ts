// Whether all of an element shows. Toolkits report loose frames, so what OCR reads in full is never called hidden.
import { title } from '../../../locator/describe.js';
import { ancestors, type UiElement } from '../../../tree/element.js';
import { area, centre, intersection, type Rect } from '../../../tree/geometry.js';
import { categoryOf, isControl } from '../../../tree/roles.js';
import type { Visibility } from '../../driver.js';
import { obstacleAt, overlapping, screenWindowOf, visiblePart } from '../input/aim.js';
import type { DesktopActionContext } from '../input/context.js';
import type { RawWindow } from '../protocol/methods.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { drawnText, isAmong, lacksLetters, type Word } from './drawn-text.js';
import { ellipsesIn, isIconButton, isSymbol, scrolledTo, scrollerOf, windowsAbove, wordsIn } from './on-screen.js';

// Frames include borders and shadows, which may overlap.
const TOLERANCE = 4;
const MIN_HIDDEN_SHARE = 0.25;

const isSmaller = (part: Rect, whole: Rect): boolean =>
  whole.width - part.width > TOLERANCE || whole.height - part.height > TOLERANCE;
const shareOf = (whole: Rect, other?: Rect): number => {
  const part = other && intersection(whole, other);
  return part ? area(part) / area(whole) : 0;
};

/** The text that the element draws. What a field holds scrolls, and its name is another element's text. */
function labelOf({ nodes }: DesktopSnapshot, { id, role, name, value, children }: UiElement): string {
  if (role === 'dropdown') return value ?? '';
  if (['edit', 'container'].includes(categoryOf(role))) return '';
  if (['image', 'canvas', 'slider', 'switch', 'progress bar'].includes(role)) return '';
  if (role === 'text') return nodes.get(id)?.value ?? name;
  return role === 'row' && children.length > 0 ? '' : name;
}

/** What the boxes around it leave of a part, up to the nearest one that scrolls. */
function insideContainers({ nodes, lineage, elements }: DesktopSnapshot, element: UiElement, part: Rect): Rect {
  if (scrollerOf(element)) return part;
  // The frame of a tab or an expander is that of its title, though it holds a whole page.
  const controls = new Set(elements.filter(({ role }) => isControl(role)).map(({ id }) => id));
  return lineage(element.id)
    .slice(1)
    .flatMap((handle) => (controls.has(handle) ? [] : (nodes.get(handle)?.frame ?? [])))
    .reduce((rest, frame) => intersection(rest, frame) ?? rest, part);
}

async function coverOf(
  { now, client, deadline }: DesktopActionContext,
  element: UiElement,
  window: RawWindow,
  { part, words }: { part: Rect; words: Word[] },
): Promise<string | undefined> {
  // A label's frame may be far larger than its text, and rows scroll behind their header.
  const other = overlapping(now, element, part).find(
    ({ role, name, frame }) =>
      role !== 'column header' &&
      shareOf(part, frame) >= MIN_HIDDEN_SHARE &&
      (isControl(role) || (isAmong(name, words) && !isAmong(element.name, words))),
  );
  if (other) return `the ${title(other)}`;
  if (!now.quirks.hasReliableHitTest || window.kind !== 'normal' || element.states.has('blocked')) return undefined;
  if (scrollerOf(element) || categoryOf(element.role) === 'container') return undefined;
  const at = centre(part);
  const { handles } = await client.call('element_at', { at, within: ancestors(element).at(-1)?.id ?? '' }, deadline);
  return obstacleAt(now, element, handles, at);
}

export async function visibilityOf(context: DesktopActionContext, given: UiElement): Promise<Visibility> {
  const element = await scrolledTo(context, given);
  const { now } = context;
  const [{ frame, role }, window, scroller] = [element, screenWindowOf(now, element), scrollerOf(element)];
  const shown = visiblePart(now, element);
  if (!frame || !window?.frame || !shown) {
    const isOutside = !scroller && frame && window?.frame && !intersection(frame, window.frame);
    return isOutside ? { problem: 'is outside its window' } : { doubt: 'has no known place on the screen' };
  }
  const part = insideContainers(now, element, shown);
  const [label, isClipped] = [labelOf(now, element), isSmaller(part, frame)];
  if (windowsAbove(now, element).some((other) => shareOf(part, other.frame) >= MIN_HIDDEN_SHARE))
    return { problem: 'is covered by another window of the app' };
  const words = label ? await wordsIn(context, part) : [];
  // A control that is named "Open" may well draw "Open…", so there OCR has to confirm that letters are missing.
  const mayBeShortened = label && (!isControl(role) || lacksLetters(label, words));
  const ellipses = mayBeShortened ? await ellipsesIn(context, part) : 0;
  const text = label ? drawnText(label, { words, ellipses, room: part, isClipped }) : undefined;

  const cover = text !== 'read' && (await coverOf(context, element, window, { part, words }));
  if (cover) return { problem: `is covered by ${cover}` };
  if (text === 'ellipsis') return { problem: 'has text that is cut off with an ellipsis' };
  if (isClipped && scroller) return text === 'read' || !label ? {} : { doubt: 'is partly scrolled out of view' };
  const edge = `the edge of its ${isSmaller(part, shown) ? 'container' : 'window'}`;
  if (text === 'cut') return { problem: `has text that is cut off${isClipped ? ` at ${edge}` : ''}` };
  const isMostlyThere = !isSmaller(shown, frame) && 1 - shareOf(frame, part) < MIN_HIDDEN_SHARE;
  if (isClipped && isControl(role) && !isMostlyThere) return { problem: `reaches past ${edge}` };
  if (text === 'read' || text === 'fits') return {};
  if (isClipped) return { doubt: `reaches past ${edge}, but it could not be seen whether that hides anything` };
  return isSymbol(label) || isIconButton(element, words)
    ? {}
    : { doubt: 'has text that could not be read from the screen' };
}
