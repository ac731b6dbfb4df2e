// Cards and sections rarely have a role or a name, so they are identified by their title.
import { ancestors, descendants, isInside, type UiElement } from './element.js';
import { bottom } from './geometry.js';
import { branchOf, hasOwnText, isLabelText, MAX_CHILDREN, rowOf } from './neighbours.js';
import { isControl } from './roles.js';

// The summary of an open `details` heads what follows it, and so does the wide button of an accordion's panel.
const isHeading = (element: UiElement): boolean =>
  element.role === 'heading' || !!element.isSummary || isPanelHeader(element);

function isPanelHeader({ role, states, frame, parent }: UiElement): boolean {
  if (role !== 'button' || !states.has('expanded') || !frame || !parent?.frame) return false;
  return frame.width >= parent.frame.width * 0.9 && frame.width > frame.height * 6;
}
const subtree = (element: UiElement): UiElement[] => [element, ...descendants(element)];
const containsAny = (part: UiElement, pool: Set<UiElement>): boolean => subtree(part).some((other) => pool.has(other));
const hasOtherText = (part: UiElement, pool: Set<UiElement>): boolean =>
  subtree(part).some((other) => isLabelText(other) && !pool.has(other));
const boundedAncestors = (element: UiElement): UiElement[] => {
  const all = ancestors(element);
  const end = all.findIndex(({ children }) => children.length > MAX_CHILDREN);
  return end < 0 ? all : all.slice(0, end);
};

export const headingOf = (element: UiElement): UiElement | undefined =>
  [element, ...ancestors(element)].find(isHeading);

/** The candidates in the row, card or section that a text belongs to. Never those of the next one. */
export function inRegionOf(anchor: UiElement, candidates: UiElement[]): UiElement[] {
  const [row, heading] = [rowOf(anchor), headingOf(anchor)];
  const pool = new Set(candidates.filter((other) => other !== anchor));
  const contained = (parts: UiElement[]): UiElement[] =>
    parts.flatMap(subtree).filter((other) => pool.has(other) && (heading || rowOf(other) === row));
  if (row) return contained([row]).filter((other) => rowOf(other) === row);
  if (heading) return contained(sectionOf(heading, pool));
  const inCard = contained(cardOf(anchor, pool));
  return inCard.length > 0 ? inCard : menuAbove(anchor, pool);
}

/** What is just above a heading may end the section before. The heading's own section then counts, or nothing does. */
export function keptToSection(anchor: UiElement, found: UiElement[], candidates: UiElement[]): UiElement[] {
  const heading = headingOf(anchor);
  const isAbove = ({ frame }: UiElement): boolean =>
    !!frame && !!heading?.frame && bottom(frame) <= heading.frame.y + frame.height / 2;
  if (!heading || rowOf(heading) || !found.some(isAbove)) return found;
  const own = inRegionOf(anchor, candidates);
  const around = boundedAncestors(heading).find((container) => found.every((one) => isInside(one, container)));
  const all = around ? descendants(around) : [];
  const previous = all.slice(0, all.indexOf(heading)).findLast(isHeading);
  const theirs = previous ? inRegionOf(previous, candidates) : [];
  return found.some((one) => theirs.includes(one) && !own.includes(one)) ? own : found;
}

/** A comment or a post has its menu in a header line of its own, above its text. */
function menuAbove(text: UiElement, pool: Set<UiElement>): UiElement[] {
  const card = boundedAncestors(text).find((ancestor) => containsAny(ancestor, pool));
  const [header, body, ...more] = card?.children ?? [];
  const menus = card ? subtree(card).filter((other) => pool.has(other)) : [];
  const isHeader =
    header &&
    body &&
    more.length === 0 &&
    subtree(body).includes(text) &&
    menus.every((menu) => isInside(menu, header));
  return isHeader && menus.length === 1 && menus[0]?.role === 'menu button' ? menus : [];
}

function sectionOf(heading: UiElement, pool: Set<UiElement>): UiElement[] {
  const hasOtherHeading = (part: UiElement): boolean =>
    subtree(part).some((other) => other !== heading && isHeading(other));
  for (const container of boundedAncestors(heading)) {
    const { children } = container;
    const branch = branchOf(heading, container);
    // A block with several controls is the whole section. One with a subtitle or one control is only its header.
    if (descendants(branch).filter(({ role }) => isControl(role)).length > 1) return [];
    const rest = children.slice(children.indexOf(branch) + 1);
    const end = rest.findIndex(hasOtherHeading);
    // After a title with a subtitle, more text is the body only if such sections repeat. Else it is the next card.
    const isBodyClear =
      !hasOwnText(heading, branch) ||
      !!container.parent?.children.some(
        (other) => other !== container && hasOtherHeading(other) && containsAny(other, pool),
      );
    const isOwn = (part: UiElement): boolean => isBodyClear || part === branch || !hasOtherText(part, pool);
    if (children.some(hasOtherHeading) || !container.parent) return (end < 0 ? rest : rest.slice(0, end)).filter(isOwn);
    if (containsAny(container, pool)) return children.filter(isOwn);
  }
  return [];
}

/** A card is one of several similar siblings that each contain a candidate. */
function cardOf(text: UiElement, pool: Set<UiElement>): UiElement[] {
  const card = boundedAncestors(text).find((ancestor) => containsAny(ancestor, pool));
  if (!card?.parent?.children.some((other) => other !== card && containsAny(other, pool))) return [];
  const parts = card.children.filter((child) => containsAny(child, pool));
  const [part, ...others] = parts;
  // A part with text of its own may be the next row, and this one may simply lack the control.
  const isOwn = part && others.length === 0 && !hasOtherText(part, pool);
  return isOwn && descendants(card).filter(isHeading).length <= 1 ? parts : [];
}

/** The heading above an element, or else the first text of its card. */
export function regionTitle(element: UiElement): UiElement | undefined {
  for (const container of boundedAncestors(element)) {
    const all = descendants(container);
    if (!all.some((other) => other !== element && isLabelText(other))) continue;
    const others = all.filter((other) => other !== element && !isInside(other, element));
    return all.slice(0, all.indexOf(element)).findLast(isHeading) ?? others.find(isHeading) ?? others.find(isLabelText);
  }
  return undefined;
}
