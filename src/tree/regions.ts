// Cards and sections seldom have a role or a name. They are known by the text that heads them.
import { ancestors, descendants, isInside, type UiElement } from './element.js';
import { branchOf, hasOwnText, isWording, MAX_CHILDREN, rowOf } from './neighbours.js';
import { isControl } from './roles.js';

const isHeading = ({ role }: UiElement): boolean => role === 'heading';
const whole = (element: UiElement): UiElement[] => [element, ...descendants(element)];
const holds = (part: UiElement, offered: Set<UiElement>): boolean => whole(part).some((other) => offered.has(other));
const isWorded = (part: UiElement, offered: Set<UiElement>): boolean =>
  whole(part).some((other) => isWording(other) && !offered.has(other));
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
  const offered = new Set(candidates.filter((other) => other !== anchor));
  const held = (parts: UiElement[]): UiElement[] =>
    parts.flatMap(whole).filter((other) => offered.has(other) && (heading || rowOf(other) === row));
  if (row) return held([row]).filter((other) => rowOf(other) === row);
  return heading ? held(sectionOf(heading, offered)) : held(cardOf(anchor, offered));
}

function sectionOf(heading: UiElement, offered: Set<UiElement>): UiElement[] {
  const hasRival = (part: UiElement): boolean => whole(part).some((other) => other !== heading && isHeading(other));
  for (const container of boundedAncestors(heading)) {
    const { children } = container;
    const branch = branchOf(heading, container);
    // A block with a body of its own is the whole section. One with a subtitle or a tool is only its top.
    if (descendants(branch).filter(({ role }) => isControl(role)).length > 1) return [];
    const rest = children.slice(children.indexOf(branch) + 1);
    const end = rest.findIndex(hasRival);
    // Under a title with a subtitle, more text is the body only where such sections repeat. Else it is the next card.
    const isBodyClear =
      !hasOwnText(heading, branch) ||
      !!container.parent?.children.some((other) => other !== container && hasRival(other) && holds(other, offered));
    const isOwn = (part: UiElement): boolean => isBodyClear || part === branch || !isWorded(part, offered);
    if (children.some(hasRival) || !container.parent) return (end < 0 ? rest : rest.slice(0, end)).filter(isOwn);
    if (holds(container, offered)) return children.filter(isOwn);
  }
  return [];
}

/** One of several alike, each with its own twin of the candidate. */
function cardOf(text: UiElement, offered: Set<UiElement>): UiElement[] {
  const card = boundedAncestors(text).find((holder) => holds(holder, offered));
  if (!card?.parent?.children.some((other) => other !== card && holds(other, offered))) return [];
  const parts = card.children.filter((child) => holds(child, offered));
  const [part, ...others] = parts;
  // A part with text of its own may be the next row, and this one may simply lack the control.
  const isOwn = part && others.length === 0 && !isWorded(part, offered);
  return isOwn && descendants(card).filter(isHeading).length <= 1 ? parts : [];
}

/** The heading above an element, or else the first text of its card. */
export function regionTitle(element: UiElement): UiElement | undefined {
  const holders = boundedAncestors(element);
  const first = holders.find((holder) => descendants(holder).some((other) => other !== element && isWording(other)));
  if (!first) return undefined;
  const inside = descendants(first).filter((other) => other !== element && !isInside(other, element));
  const before = descendants(first).slice(0, descendants(first).indexOf(element));
  return before.findLast(isHeading) ?? inside.find(isHeading) ?? inside.find(isWording);
}
