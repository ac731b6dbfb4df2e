import { ancestors, descendants, isInside, type UiElement } from './element.js';
import { bottom, centre, contains, gap, onSameLine, overlapInX, type Rect, right } from './geometry.js';
import { categoryOf, isControl } from './roles.js';

// The maximum gap between two stacked elements that have only their window in common.
const MAX_STACKED_GAP = 100;
const MAX_CAPTION_GAP = 24;
const MAX_ICON_SIZE = 24;
const MAX_FIELD_HEIGHT = 80;
export const MAX_CHILDREN = 300;
const MAX_SIBLINGS = 12;

const indexCache = new WeakMap<UiElement[], Map<UiElement, number>>();

export const isLabelText = (element: UiElement): boolean =>
  element.name !== '' && (categoryOf(element.role) === 'content' || element.role === 'clickable');
export const rowOf = (element: UiElement): UiElement | undefined =>
  [element, ...ancestors(element)].find(({ role }) => role === 'row' || role === 'list item');
// The content of a scrolling list is unrelated to whatever is beside it.
const paneOf = (element: UiElement): UiElement | undefined =>
  ancestors(element).find(
    ({ role, parent, children }) =>
      !parent || (role === 'scroll area' && !children.some((child) => child.role === 'text area')),
  );

/**
 * The candidates that are "near" the anchor: those in its row, else on its line, else alone with
 * it in one card. More than one result means that the match is ambiguous.
 */
export function nearest(anchor: UiElement, candidates: UiElement[]): UiElement[] {
  const [row, pane] = [rowOf(anchor), paneOf(anchor)];
  const pool = new Set(candidates);
  const isEligible = (other: UiElement): boolean =>
    pool.has(other) && other !== anchor && paneOf(other) === pane && rowOf(other) === row;
  const inside = [...ancestors(anchor), ...descendants(anchor)].filter(isEligible);
  if (inside.length > 0) return inside;
  for (const container of ancestors(anchor)) {
    const contained = vicinity(anchor, container).filter(isEligible);
    const onLine = closestOnLine(anchor, contained);
    if (onLine.length > 0) return onLine.filter((other) => row || !isInOtherCard(other, anchor, container));
    if (container === row) return contained;
    const stacked = contained.filter((other) => isStackedWith(anchor, other, container));
    if (stacked.length > 0) return clearlyClosest(anchor, stacked);
  }
  return [];
}

/** The closest candidates straight above or below the anchor, within a few lines. */
export function nextAlong(anchor: UiElement, candidates: UiElement[], side: 'above' | 'below'): UiElement[] {
  const { frame } = anchor;
  const isThere = ({ frame: other }: UiElement): boolean =>
    !!frame &&
    !!other &&
    overlapInX(frame, other) &&
    gap(frame, other) <= MAX_STACKED_GAP &&
    (side === 'above' ? bottom(other) <= frame.y + 2 : other.y >= bottom(frame) - 2);
  const row = rowOf(anchor);
  // The next row's control belongs to that row.
  return clearlyClosest(
    anchor,
    candidates.filter((other) => isThere(other) && rowOf(other) === row),
  );
}

/** A control above or below a background tab belongs to the selected tab, as a toolbar's "Close" does. */
export function mayBelongTo(anchor: UiElement, candidate: UiElement): boolean {
  if (anchor.role !== 'tab' || anchor.states.has('selected')) return true;
  if (isInside(candidate, anchor) || isInside(anchor, candidate)) return true;
  const tabs = anchor.parent?.children.filter((other) => other.role === 'tab' && other !== candidate) ?? [];
  return closestOnLine(candidate, tabs).includes(anchor);
}

/** The text that distinguishes an element from identical ones: the first in its row, or the closest on its line. */
export function rowText(element: UiElement): UiElement | undefined {
  const row = rowOf(element);
  if (row) {
    const others = [row, ...descendants(row)].filter((other) => other !== element && other.name !== '');
    return others.find((other) => isLabelText(other) || (other.role === 'link' && other.name !== element.name));
  }
  for (const container of ancestors(element)) {
    const named = vicinity(element, container).filter(({ name }) => name !== '' && name !== element.name);
    if (named.length > 0)
      return closestOnLine(element, named.filter(isLabelText))[0] ?? closestOnLine(element, named)[0];
  }
  return undefined;
}

/**
 * The text that names an unlabelled control: just left of it or just above it (for a checkbox, just
 * right of it), with no other control in between.
 */
export function caption(control: UiElement, side: 'before' | 'after'): UiElement | undefined {
  if (!control.frame) return undefined;
  const mirrorIfRtl = (rect: Rect): Rect => (control.rightToLeft ? { ...rect, x: -right(rect) } : rect);
  const frame = mirrorIfRtl(control.frame);
  const beside = (other: Rect): boolean =>
    onSameLine(frame, other) &&
    // A status line beside a tall editor is not its caption.
    (frame.height <= other.height * 3 || Math.abs(other.y - frame.y) <= other.height) &&
    (side === 'before' ? right(other) <= frame.x + 2 : other.x >= right(frame) - 2);
  const above = (other: Rect): boolean =>
    side === 'before' &&
    bottom(other) <= frame.y + 2 &&
    frame.y - bottom(other) <= MAX_CAPTION_GAP &&
    Math.abs(other.x - frame.x) <= MAX_CAPTION_GAP;
  for (const container of ancestors(control)) {
    const others = vicinity(control, container).filter(
      (other) =>
        other !== control &&
        categoryOf(other.role) !== 'container' &&
        !isHelpIcon(other) &&
        !isInside(control, other) &&
        !isInside(other, control),
    );
    // A wrapper that only adds buttons after the field has its caption outside.
    const isTrailing = (other: UiElement): boolean =>
      side === 'before' &&
      !!other.frame &&
      (other.role === 'button' || other.role === 'link' || (other.role === 'cell' && !other.name)) &&
      onSameLine(frame, other.frame) &&
      mirrorIfRtl(other.frame).x >= right(frame) - 2;
    const isWrapper = !!container.frame && container.frame.height <= frame.height * 2;
    if (others.length === 0 || (isWrapper && others.every(isTrailing))) continue;
    const closest = (matches: (other: Rect) => boolean): UiElement | undefined =>
      byDistance(
        control,
        others.filter((other) => other.frame && matches(mirrorIfRtl(other.frame))),
      )[0]?.element;
    return [closest(beside), closest(above)].find((other) => other && isCaptionFor(control, other));
  }
  return undefined;
}

/** It stands between a label and its field, and is neither. */
export const isHelpIcon = ({ role, name, frame }: UiElement): boolean =>
  ['clickable', 'image', 'link'].includes(role) &&
  /^[?iⓘ]?$/.test(name) &&
  !!frame &&
  Math.max(frame.width, frame.height) <= MAX_ICON_SIZE;

/** The text that a page draws over a one-line field: a floating label, or a placeholder of its own. */
export function overlaidText(field: UiElement): UiElement | undefined {
  const { frame, parent } = field;
  if (!frame || !parent || frame.height > MAX_FIELD_HEIGHT || parent.children.length > MAX_SIBLINGS) return undefined;
  return parent.children.find(
    (other) =>
      other !== field &&
      isLabelText(other) &&
      /\p{L}/u.test(other.name) &&
      other.frame &&
      (contains(frame, centre(other.frame)) || contains(other.frame, centre(frame))),
  );
}

/** The text just under a field, if every field in its container has its text below and none above. */
export function textBelow(field: UiElement): UiElement | undefined {
  const { frame, parent } = field;
  const parts = parent && parent.children.length <= MAX_SIBLINGS ? parent.children : [];
  const isPaired = parts.every(({ role }, index) => (index % 2 === 0 ? categoryOf(role) === 'edit' : role === 'text'));
  const text = isPaired && parts.length % 2 === 0 ? parts[parts.indexOf(field) + 1] : undefined;
  const isUnder = frame && text?.frame && text.frame.y >= bottom(frame) - 2;
  return isUnder && text.frame && gap(frame, text.frame) <= MAX_CAPTION_GAP ? text : undefined;
}

/** The wrapper that looks like the field, if the field shares one with a prefix, an icon or chips. */
export function wrapperOf(field: UiElement): UiElement | undefined {
  const { parent, frame } = field;
  if (parent?.role !== 'group' || !frame || !parent.frame || parent.frame.height > frame.height * 2) return undefined;
  return descendants(parent).some((other) => other !== field && other.role === field.role) ? undefined : parent;
}

/** If a row has controls of its own, its text belongs to those. */
function isCaptionFor(control: UiElement, text: UiElement): boolean {
  if (!['text', 'cell', 'clickable'].includes(text.role) || text.name === '') return false;
  const row = rowOf(text);
  return !row || isInside(control, row) || !descendants(row).some(({ role }) => isControl(role));
}

/** A container's descendants. If it has very many children, only those around the element. */
function vicinity(element: UiElement, container: UiElement): UiElement[] {
  const { children } = container;
  if (children.length <= MAX_CHILDREN) return descendants(container);
  const indexes = indexCache.get(children) ?? new Map(children.map((child, position) => [child, position]));
  indexCache.set(children, indexes);
  const own = indexes.get(branchOf(element, container)) ?? 0;
  return children
    .slice(Math.max(0, own - MAX_SIBLINGS), own + MAX_SIBLINGS + 1)
    .flatMap((child) => [child, ...descendants(child)]);
}

function byDistance(from: UiElement, others: UiElement[]): { element: UiElement; distance: number }[] {
  return others
    .map((element) => ({ element, distance: from.frame && element.frame ? gap(from.frame, element.frame) : 0 }))
    .sort((a, b) => a.distance - b.distance);
}

/** The closest, together with any that is not clearly farther. */
function clearlyClosest(from: UiElement, others: UiElement[]): UiElement[] {
  const ranked = byDistance(from, others);
  const limit = (ranked[0]?.distance ?? 0) * 2 + 12;
  return ranked.filter(({ distance }) => distance <= limit).map(({ element }) => element);
}

function closestOnLine(from: UiElement, others: UiElement[]): UiElement[] {
  const { frame } = from;
  return clearlyClosest(
    from,
    others.filter((other) => frame && other.frame && onSameLine(frame, other.frame)),
  );
}

/** The child of `container` that contains the element. */
export function branchOf(element: UiElement, container: UiElement): UiElement {
  return [element, ...ancestors(element)].find(({ parent }) => parent === container) ?? element;
}

/** Whether it is on the anchor's line only by chance, in another card or pane that has its own text. */
function isInOtherCard(candidate: UiElement, anchor: UiElement, container: UiElement): boolean {
  const branch = branchOf(candidate, container);
  const isTaller = (branch.frame?.height ?? 0) > 2 * Math.max(candidate.frame?.height ?? 0, anchor.frame?.height ?? 0);
  return isTaller && branch !== branchOf(anchor, container) && hasOwnText(candidate, branch);
}

export function hasOwnText(candidate: UiElement, branch: UiElement): boolean {
  return descendants(branch).some((other) => other !== candidate && isLabelText(other) && !isInside(other, candidate));
}

/** Whether it is above or below the anchor, and has no other text of its own. */
function isStackedWith(anchor: UiElement, candidate: UiElement, container: UiElement): boolean {
  if (hasOwnText(candidate, branchOf(candidate, container))) return false;
  const texts = vicinity(candidate, container).filter(
    (other) => other !== anchor && other !== candidate && isLabelText(other),
  );
  if (closestOnLine(candidate, texts).length > 0) return false;
  const [closestText] = byDistance(candidate, [anchor, ...texts]);
  if (closestText?.element === anchor) return closestText.distance <= MAX_STACKED_GAP;
  // Other text is between them, such as a price between a title and its button. They form one card only if
  // the anchor is its title, it has one such button, and its siblings are cards too.
  const isTitle = vicinity(container.children[0] ?? anchor, container).find(isLabelText) === anchor;
  const siblings = container.parent?.children.filter((other) => other !== container) ?? [];
  const isOnlyOne = vicinity(candidate, container).every(
    (other) => other === candidate || other.name !== candidate.name,
  );
  return (
    isTitle && isOnlyOne && siblings.some((other) => descendants(other).some(({ name }) => name === candidate.name))
  );
}
