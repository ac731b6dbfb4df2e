// The `in` of an assertion: the part of a view that it looks at.
import { quoted } from '../../actions/shared/fields.js';
import { resolveContext } from '../../locator/resolve.js';
import { phrase } from '../../steps/syntax.js';
import { descendants, isInside, type Snapshot, type UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { headingOf, inRegionOf } from '../../tree/regions.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { fold, quote } from '../../tree/text.js';
import { type AssertionContext, failed, inconclusive, type Result, waitUntil } from './definition.js';

export interface Contained {
  in?: string;
}

export const container = phrase.optional();
export const inWords = ({ in: name }: Contained): string => (name ? ` in ${quoted(name)}` : '');

const subtree = (element: UiElement): UiElement[] => [element, ...descendants(element)];

/** A section is known by its heading, and a row or card by a text in it. */
function regionOf(element: UiElement, { elements }: Snapshot): UiElement[] {
  const heading = headingOf(element);
  if (heading) return [...new Set([...subtree(heading), ...inRegionOf(heading, elements)])];
  if (isControl(element.role) && element.role !== 'link' && element.role !== 'clickable') return subtree(element);
  const { parent } = element;
  return subtree(rowOf(element) ?? (parent?.parent && categoryOf(parent.role) === 'container' ? parent : element));
}

/** The elements of each part of the view that the description matches. */
function regionsOf(snapshot: Snapshot, description: string): UiElement[][] {
  const found = resolveContext(snapshot, description);
  // A page's title often repeats the heading of one section.
  const containers = found.filter(({ role, parent }) => categoryOf(role) === 'container' && parent);
  const headings = found.filter(headingOf);
  if (containers.length > 0)
    return containers.filter((one) => !containers.some((other) => isInside(one, other))).map(subtree);
  const inner = found.filter(({ parent }) => parent);
  if (inner.length === 0) return found.map(subtree);
  const regions = (headings.length > 0 ? headings : inner).map((element) => regionOf(element, snapshot));
  return [...new Map(regions.map((region) => [region[0], region])).values()];
}

/** None unless exactly one container matches. */
export function elementsIn(snapshot: Snapshot, { in: name }: Contained): UiElement[] {
  if (!name) return snapshot.elements;
  const [region = [], other] = regionsOf(snapshot, name);
  return other ? [] : region;
}

/** For the resolver's `accept`. */
export function isIn(snapshot: Snapshot, assertion: Contained): (element: UiElement) => boolean {
  if (!assertion.in) return () => true;
  const inside = new Set(elementsIn(snapshot, assertion).slice(1));
  return (element) => inside.has(element);
}

/** The container alone, for reading its text. */
export function narrowed(snapshot: Snapshot, assertion: Contained): Snapshot {
  if (!assertion.in) return snapshot;
  const elements = elementsIn(snapshot, assertion);
  if (!snapshot.lines) return { ...snapshot, elements };
  // On a page, a name may come from an attribute, and then it does not show.
  const page = fold(snapshot.lines.join(' '));
  const isDrawn = (text = ''): boolean => !!text && page.includes(fold(text));
  const lines = elements.flatMap(({ role, name, aliases, value }) =>
    ['container', 'edit'].includes(categoryOf(role))
      ? []
      : [[name, ...aliases].find(isDrawn), isDrawn(value) ? value : undefined].filter((text) => text !== undefined),
  );
  return { ...snapshot, elements, lines };
}

/** Waits for the container. One that is missing holds nothing, which must neither pass an absence nor prove a bug. */
export async function containerProblem(
  context: AssertionContext,
  { in: name, within }: Contained & { within: number },
): Promise<Result | undefined> {
  if (!name) return undefined;
  const snapshot = await waitUntil(context, within, (seen) => regionsOf(seen, name).length === 1);
  const { length } = regionsOf(snapshot, name);
  if (length === 1) return undefined;
  const problem =
    length > 1 ? `The container ${quote(name)} matches ${length} elements.` : `No container matches ${quote(name)}.`;
  if (snapshot.gaps[0]) return inconclusive(`${problem} ${snapshot.gaps[0]}`);
  return context.claim ? inconclusive(problem) : { ...failed(problem), code: length > 1 ? 'ambiguous' : 'no_match' };
}
