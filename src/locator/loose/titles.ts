// Decides whether a text is the title of the row, card or section that an element is in.
import { addTo, ancestors, descendants, type Snapshot, type UiElement } from '../../tree/element.js';
import { bottom, gap, onSameLine, type Rect, right } from '../../tree/geometry.js';
import { branchOf, rowOf } from '../../tree/neighbours.js';
import { headingOf } from '../../tree/regions.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { isItem } from './items.js';
import { frameOf, popupOf } from './places.js';
import { isCheckable, isField, isIcon, presses } from './traits.js';

export const ALIGNED = 6;
const MAX_CAPTION_GAP = 40;
const MAX_NEAR_GAP = 120;
// A title is one of the first texts of its box.
const MAX_TITLE_POSITION = 3;
export const MAX_LINE_HEIGHT = 100;
export const MAX_CARD_HEIGHT = 400;

export type Relation = 'near' | 'in' | 'with' | 'under' | 'above' | 'left' | 'right';

/** How an element stands to a title. */
export interface TitleFit {
  element: UiElement;
  /** Of the smallest box around both. */
  depth: number;
  /** They are on one line, or in one row. */
  isBeside: boolean;
  isInSameItem: boolean;
  /** All of its words were given. */
  isWhole?: boolean;
  /** As a caption is to its field. */
  isAdjacent: boolean;
  /** In pixels, where the relation is about distance. */
  gap: number;
}

/** Only fits to the same title compare. Two titles that have the same words leave the description ambiguous. */
export function isCloser(one: TitleFit, other: TitleFit, byGap: boolean): boolean {
  if (one.element !== other.element) return false;
  const lead = one.depth - other.depth || Number(one.isBeside) - Number(other.isBeside);
  return lead > 0 || (lead === 0 && byGap && other.gap > one.gap * 2 + 12);
}

export class Titles {
  private readonly positions: Map<UiElement, number>;
  private readonly rivals = new Map<UiElement, Map<UiElement, UiElement[]>>();

  constructor(private readonly snapshot: Snapshot) {
    this.positions = new Map(snapshot.elements.map((element, at) => [element, at]));
  }

  /** Undefined unless the element goes with this text, and with no other of its sort. */
  fit(title: UiElement, element: UiElement, relation: Relation): TitleFit | undefined {
    const outer = new Set([title, ...ancestors(title)]);
    const path = [element, ...ancestors(element)];
    const levels = path.findIndex((box) => outer.has(box));
    const common = path[levels];
    if (!common || common === element) return undefined;
    const [from, to] = [frameOf(title), frameOf(element)];
    if (this.isOtherMeant(title, element, relation)) return undefined;
    const isOneItem = common !== title && isItem(common) && frameOf(common).height <= MAX_CARD_HEIGHT;
    const fit = (isBeside: boolean): TitleFit => ({
      element: title,
      depth: path.length - levels,
      isBeside,
      isInSameItem: isOneItem || (!!rowOf(title) && rowOf(title) === rowOf(element)),
      isAdjacent: isBeside || gap(from, to) <= MAX_CAPTION_GAP,
      gap: relation === 'in' ? 0 : gap(from, to),
    });
    if (common === title) return fit(rowOf(title) === title);
    if (categoryOf(title.role) === 'container' && relation === 'in') return undefined;
    // What is in the next card is neither under nor near this one.
    const { kind } = title.region ?? {};
    if (kind && path.slice(1, levels).some(({ region }) => region?.kind === kind)) return undefined;
    // A menu is called by its opener, in whose item it is.
    const isOpener = popupOf(element)?.parent === common && title.parent === common && common.children.length === 2;
    if (isOpener && relation !== 'near') return fit(false);
    if (!isOnSide(from, to, relation) || popupOf(title) !== popupOf(element)) return undefined;
    const rivals = this.rivalsOf(title);
    const inner = path.slice(1, levels);
    // Another row's or card's title is closer to it.
    if (inner.some((box) => rivals.has(box))) return undefined;
    const others = (rivals.get(common) ?? []).filter((other) => other !== element);
    const isOnItsLine = (other: UiElement): boolean => onSameLine(frameOf(other), to);
    if (common.role === 'row' || (isOnItsLine(title) && !isTall(title, common) && !isTall(element, common))) {
      const isNearer = (other: UiElement): boolean => isOnItsLine(other) && gap(frameOf(other), to) < gap(from, to);
      return others.some(isNearer) ? undefined : fit(true);
    }
    const [start, end] = [this.positionOf(title), this.positionOf(element)];
    const isHeading = !!headingOf(title);

    // What comes before the title goes with an earlier one, if there is any.
    const isBetween = (other: UiElement): boolean =>
      this.positionOf(other) < end && (end < start ? relation !== 'above' : this.positionOf(other) > start);
    if ((isHeading || !isOneItem) && others.some((other) => isBetween(other) || isOnItsLine(other))) return undefined;
    const isFirst = isFirstIn(title, common);
    // A header has a box of its own, which may look like the one below it.
    const isOwnItem = (box: UiElement): boolean =>
      box.role === 'row' ||
      box.role === 'list item' ||
      (isItem(box) && !isHeading && !(isFirst && others.length === 0 && !descendants(box).some(isField)));
    if ([...outer].slice(1, [...outer].indexOf(common)).some(isOwnItem)) return undefined;
    // A box that has a body under its title is the whole section.
    const own = branchOf(title, common);
    const body = descendants(own).filter((part) => isControl(part.role) && frameOf(part).y >= bottom(from));
    const areTwoCards = own !== title && isItem(own) && isItem(branchOf(element, common));
    if (body.length > 1 || (areTwoCards && descendants(own).some((part) => frameOf(part).y >= bottom(from))))
      return undefined;
    const leads = start < end && (isHeading || !!title.markup?.isBold || isFirst);
    const isInRecord = inner.some(
      ({ column, role, markup }) => column !== undefined || (role === 'row' && markup?.isRepeated),
    );
    const isClose = gap(from, to) <= MAX_NEAR_GAP && !isInRecord && (relation !== 'in' || start < end);
    return leads || isOneItem || isClose ? fit(isOneItem && !isHeading) : undefined;
  }

  /** The switch "for" a label is the one that has the label. */
  isOtherMeant(title: UiElement, element: UiElement, relation: Relation): boolean {
    if (relation === 'in')
      return isCheckable(title) && title.role === element.role && onSameLine(frameOf(title), frameOf(element));
    return relation === 'near' && this.hasCloserIcon(title, element);
  }

  /** An icon on another line is not "next to" a text that has one right beside it. */
  private hasCloserIcon(title: UiElement, element: UiElement): boolean {
    const from = frameOf(title);
    const isBeside = (other: UiElement): boolean =>
      isIcon(other) &&
      presses(other) &&
      onSameLine(from, frameOf(other)) &&
      gap(from, frameOf(other)) <= MAX_CAPTION_GAP;
    return (
      isIcon(element) &&
      !onSameLine(from, frameOf(element)) &&
      !headingOf(title) &&
      this.snapshot.elements.some((other) => other !== title && other.role === element.role && isBeside(other))
    );
  }

  private positionOf(element: UiElement): number {
    return this.positions.get(element) ?? 0;
  }

  /** The texts that are drawn like the title and line up with it, by each box that holds some. */
  private rivalsOf(title: UiElement): Map<UiElement, UiElement[]> {
    const known = this.rivals.get(title);
    if (known) return known;
    const [own, row] = [frameOf(title), rowOf(title)];
    const isAligned = (other: Rect): boolean =>
      Math.abs(other.x - own.x) <= ALIGNED || Math.abs(right(other) - right(own)) <= ALIGNED || onSameLine(own, other);
    const isRival = (other: UiElement): boolean =>
      other !== title &&
      other.role === title.role &&
      other.name !== '' &&
      other.markup?.look === title.markup?.look &&
      (other.role === 'heading' || isAligned(frameOf(other))) &&
      // The other cells of its own row.
      !(row && rowOf(other) === row && frameOf(row).height <= MAX_LINE_HEIGHT);
    const byBox = new Map<UiElement, UiElement[]>();
    for (const rival of this.snapshot.elements.filter(isRival))
      for (const box of ancestors(rival)) addTo(byBox, box, rival);
    this.rivals.set(title, byBox);
    return byBox;
  }
}

/** Columns and cards that stand side by side have no line in common. */
function isTall(part: UiElement, common: UiElement): boolean {
  const branch = branchOf(part, common);
  return branch !== part && frameOf(branch).height > Math.max(MAX_LINE_HEIGHT, frameOf(part).height * 1.5);
}

function isFirstIn(title: UiElement, box: UiElement): boolean {
  const named = box.parent ? descendants(box).filter(({ name, role }) => name && categoryOf(role) !== 'container') : [];
  return named.slice(0, MAX_TITLE_POSITION).includes(title);
}

function isOnSide(title: Rect, element: Rect, relation: Relation): boolean {
  if (relation === 'above') return bottom(element) <= title.y + ALIGNED;
  if (relation === 'under') return element.y >= title.y - ALIGNED;
  if (relation === 'left') return right(element) <= title.x + ALIGNED && onSameLine(title, element);
  return relation !== 'right' || (element.x >= right(title) - ALIGNED && onSameLine(title, element));
}
