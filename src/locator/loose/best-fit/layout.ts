// How an element stands to a text, as a person sees it: beside it, under it, or in its row, card or section.
import { ancestors, descendants, isInside, type Snapshot, type UiElement } from '../../../tree/element.js';
import { bottom, centre, contains, gap, onSameLine, overlapInX, padded, right } from '../../../tree/geometry.js';
import { headingOf } from '../../../tree/regions.js';
import { categoryOf, isControl } from '../../../tree/roles.js';
import { isItem } from '../items.js';
import { frameOf, popupOf } from '../places.js';
import { ALIGNED, MAX_CARD_HEIGHT, MAX_LINE_HEIGHT, type Relation, type Titles } from '../titles.js';
import { columnOf, isCheckable, isField, isIcon, isSetting } from '../traits.js';
import { type Fact, when } from './costs.js';

// In pixels.
const TOUCHING = 30;
const MAX_STACKED_GAP = 60;
const MAX_INDENT = 100;
const MAX_ICON_GAP = 60;
const MAX_CAPTION_GAP = 400;
// Of a box that holds little more than the two.
const MAX_PARTS = 4;

const hasWords = (element: UiElement): boolean =>
  /[\p{L}\p{N}]{2}/u.test(element.name) &&
  !isIcon(element) &&
  (categoryOf(element.role) === 'content' || element.role === 'link' || element.role === 'clickable');
const isCard = (box: UiElement): boolean => isItem(box) && frameOf(box).height <= MAX_CARD_HEIGHT;

/** A table may have its headings in ordinary cells. */
function headsColumn(text: UiElement, element: UiElement, common: UiElement): boolean {
  const cellOf = (part: UiElement): UiElement | undefined =>
    [part, ...ancestors(part)].find((box) => box.role === 'cell' && box.parent?.parent === common);
  const [head, own] = [cellOf(text), cellOf(element)];
  const row = head?.parent;
  if (!head || !own || !row || row === own.parent || row.children.length < 2) return false;
  const [from, to] = [frameOf(head), frameOf(own)];
  const isAligned = Math.abs(from.x - to.x) <= ALIGNED && Math.abs(from.width - to.width) <= ALIGNED;
  const isHeadingRow = common.children[0] === row && !descendants(row).some(isSetting);
  return isAligned && isHeadingRow && from.y < to.y;
}

/** A caption that runs over two lines ends just before its field. */
function wrapsTo(text: UiElement, field: UiElement): boolean {
  const siblings = text.role === 'text' && isSetting(field) ? (text.parent?.children ?? []) : [];
  return siblings[siblings.indexOf(text) + 1] === field && contains(frameOf(text), centre(frameOf(field)));
}

export class Layout {
  private readonly texts: UiElement[];
  private readonly settings: UiElement[];

  constructor(
    snapshot: Snapshot,
    private readonly titles: Titles,
  ) {
    this.texts = snapshot.elements.filter(hasWords);
    this.settings = snapshot.elements.filter(isSetting);
  }

  /** Undefined if the element goes with another row, card or section. */
  between(text: UiElement, element: UiElement, relation: Relation): Fact[] | undefined {
    const outer = new Set([text, ...ancestors(text)]);
    const common = [element, ...ancestors(element)].find((box) => outer.has(box));
    if (!common || common === element) return undefined;
    const [from, to] = [frameOf(text), frameOf(element)];
    if (common === text) return [categoryOf(text.role) === 'container' ? 'inContainer' : 'inside'];
    // A field's own icons may be beside it, in a box that looks like the field.
    const box = isField(text) && isIcon(element) && text.parent === common ? padded(from, TOUCHING) : from;
    const isDrawnOver = isControl(text.role) && contains(box, centre(to)) && to.height <= from.height + ALIGNED;
    if (isDrawnOver && descendants(common).filter(hasWords).length <= MAX_PARTS) return ['inside'];
    if (relation !== 'near' && relation !== 'above' && headsColumn(text, element, common)) return ['inColumn'];
    // The heading of another column, or a box that the element is not in.
    const isHeader = [text, ...ancestors(text).slice(0, 2)].some((box) => box.isHeader);
    if ((isHeader && columnOf(element) && !overlapInX(from, to)) || categoryOf(text.role) === 'container')
      return undefined;
    if (this.titles.isOtherMeant(text, element, relation)) return undefined;
    if (wrapsTo(text, element)) return ['justAfter', 'sameBox'];
    const isTitle = !!this.titles.fit(text, element, relation === 'with' ? 'in' : relation);
    const isOnLine = onSameLine(from, to);
    if (!isTitle && !isOnLine && gap(from, to) > MAX_CARD_HEIGHT) return undefined;
    if (!isTitle && (popupOf(text) !== popupOf(element) || this.belongsElsewhere(text, element, common)))
      return undefined;
    const where = isOnLine ? this.onLine(text, element, relation) : this.stacked(text, element, relation);
    // A card's header or a row's cell may be a box of its own.
    const isInOneItem = [common, ...(isOnLine ? ancestors(common).slice(0, 1) : [])].some(isCard);
    const hasSide = relation !== 'in' && relation !== 'with' && relation !== 'near';
    if (!where && (hasSide || (!isTitle && !isInOneItem))) return undefined;
    const doublings = Math.round(Math.log2(gap(from, to) / TOUCHING + 1));
    return [
      where ?? 'apart',
      ...when(isTitle, 'titled'),
      ...when(isInOneItem, 'sameItem'),
      ...when(descendants(common).filter(({ children }) => children.length === 0).length <= MAX_PARTS, 'sameBox'),
      ...when(relation === 'near' && !isOnLine, 'otherLine'),
      ...Array<Fact>(relation === 'in' && (isTitle || isInOneItem) ? 0 : doublings).fill('farther'),
    ];
  }

  private onLine(text: UiElement, element: UiElement, relation: Relation): Fact | undefined {
    const [from, to] = [frameOf(text), frameOf(element)];
    const isAfter = to.x >= from.x;
    if (relation === (isAfter ? 'left' : 'right') || relation === 'above' || relation === 'under') return undefined;
    const isBetween = (other: UiElement): boolean => {
      const { x } = centre(frameOf(other));
      const isOther = [text, element].every((one) => other !== one && !isInside(other, one));
      const isInSpan = isAfter ? x > right(from) && x < to.x : x > right(to) && x < from.x;
      return isInSpan && isOther && onSameLine(frameOf(other), to);
    };
    const isFar = gap(from, to) > (isIcon(element) ? MAX_ICON_GAP : MAX_CAPTION_GAP);
    if (isFar || [...this.texts, ...(isSetting(element) ? this.settings : [])].some(isBetween)) return 'sameLine';
    return isAfter ? 'justAfter' : isSetting(element) && !isCheckable(element) ? 'sameLine' : 'justBefore';
  }

  private stacked(text: UiElement, element: UiElement, relation: Relation): Fact | undefined {
    const [from, to] = [frameOf(text), frameOf(element)];
    const isUnder = to.y > from.y;
    if (relation === 'left' || relation === 'right' || (relation === 'above' && isUnder)) return undefined;
    const [top, end] = isUnder ? [from, to] : [to, from];
    const isBetween = (other: UiElement): boolean => {
      const [own, { y }] = [frameOf(other), centre(frameOf(other))];
      const isInTheWay = y > bottom(top) && y < end.y && (overlapInX(own, to) || overlapInX(own, from));
      // The next line of a form begins with a label of its own.
      const beginsLine = onSameLine(own, to) && right(own) <= to.x && overlapInX(own, from) && hasWords(other);
      return other !== element && (isInTheWay || beginsLine) && !isInside(other, element);
    };
    const isAligned = overlapInX(from, to) || Math.abs(from.x - to.x) <= MAX_INDENT;
    const isNext = isAligned && gap(from, to) <= MAX_STACKED_GAP && ![...this.texts, ...this.settings].some(isBetween);
    if (!isUnder && relation === 'under') return undefined;
    if (isUnder || relation === 'above') return isNext ? 'justUnder' : 'under';
    return isNext ? 'justAbove' : undefined;
  }

  /** Another text that is drawn like this one, such as the next row's name, comes first for the element. */
  private belongsElsewhere(text: UiElement, element: UiElement, common: UiElement): boolean {
    const [from, to] = [frameOf(text), frameOf(element)];
    const inner = ancestors(element).filter((box) => isInside(box, common));
    if (onSameLine(from, to)) return inner.some((box) => frameOf(box).height > MAX_LINE_HEIGHT);
    return this.texts.some((other) => {
      const own = frameOf(other);
      const isAlike = other.role === text.role && other.markup?.look === text.markup?.look;
      const isAligned = Math.abs(own.x - from.x) <= ALIGNED || Math.abs(right(own) - right(from)) <= ALIGNED;
      if (other === text || other === element || !isAlike || !(isAligned || headingOf(other))) return false;
      const isBetween = to.y > from.y ? own.y > from.y && own.y < bottom(to) - ALIGNED : own.y < from.y;
      return isBetween || inner.some((box) => isInside(other, box));
    });
  }
}
