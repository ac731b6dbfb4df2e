// Heuristics for broken layouts. The results are hints to inspect, not confirmed bugs.

import { centre, contains } from '../../../tree/geometry.js';
import { isControl } from '../../../tree/roles.js';
import type { LayoutProblem, PageNode } from '../page-api.js';
import { hitsTarget } from './aim.js';
import { allElements, ancestorsOf, describeElement, elementAt, isElement, isText, rectOf, viewport } from './dom.js';
import { nodeOf } from './handles.js';
import { isTruncated } from './inspect.js';
import { checkVisibility } from './visibility.js';
import { read } from './walk.js';

// WCAG 2.2, target size (minimum).
const MIN_TARGET = 24;
const MAX_SQUEEZED_WIDTH = 8;
const MAX_CHECKED_CONTROLS = 300;
const LEAVES_CONTAINER = / px past the \w+ edge of /;

const flatten = (node: PageNode): PageNode[] => [node, ...(node.children?.flatMap(flatten) ?? [])];

/** Its neighbours have left it no width. Text for screen readers has no height either, and is taken out of the flow. */
function isSqueezed(element: HTMLElement): boolean {
  if (element.clientWidth > MAX_SQUEEZED_WIDTH || element.clientHeight <= 1 || element.scrollWidth <= MIN_TARGET)
    return false;
  const hasOwnText = [...element.childNodes].some((child) => isText(child) && child.data.trim());
  const isInFlow = !/absolute|fixed/.test(getComputedStyle(element).position);
  return (
    hasOwnText &&
    isInFlow &&
    (element.parentElement?.clientWidth ?? 0) > MIN_TARGET &&
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
  );
}

export function layout(): LayoutProblem[] {
  const view = viewport();
  const problems: LayoutProblem[] = [];
  const note = (kind: LayoutProblem['kind'], element: Element | undefined, detail: string): void =>
    void problems.push({ kind, element: element ? describeElement(element) : 'page', detail });
  const { scrollWidth } = document.documentElement;
  if (scrollWidth > view.width + 1)
    note('page overflow', undefined, `${scrollWidth} px wide in a viewport of ${view.width}`);

  const clippers = new Set<Element>();
  let checksLeft = MAX_CHECKED_CONTROLS;
  for (const { id, role, states, children } of flatten(read({}).root)) {
    const node = nodeOf(id);
    const ancestors = node ? ancestorsOf(node) : [];
    const [element] = ancestors;
    if (!node || !element || children || states?.includes('blocked') || states?.includes('on hover')) continue;
    const rect = rectOf(node);
    const isInPane = ancestors.slice(0, -2).some((ancestor) => getComputedStyle(ancestor).overflowX !== 'visible');
    if (rect.right + scrollX > view.width + 1 && !isInPane)
      note('off screen', element, `ends ${Math.round(rect.right + scrollX - view.width)} px past the right edge`);
    const clipper = ancestors
      .slice(0, 2)
      .find((ancestor) => !ancestor.matches('input, textarea, body, html') && isTruncated(ancestor));
    if (clipper && !clippers.has(clipper)) {
      const { scrollWidth, scrollHeight, clientWidth, clientHeight } = clipper;
      note('clipped text', clipper, `needs ${scrollWidth}×${scrollHeight} px, has ${clientWidth}×${clientHeight}`);
      clippers.add(clipper);
    }
    if (!isControl(role) || !isElement(node) || rect.width <= 1) continue;
    const { problem } = checksLeft-- > 0 ? checkVisibility([node]) : {};
    if (problem && LEAVES_CONTAINER.test(problem)) note('out of its container', node, problem);
    // Links in a sentence and the browser's own controls are exempt.
    const isExempt =
      getComputedStyle(node).display === 'inline' ||
      (node.matches('input, select') && getComputedStyle(node).appearance !== 'none');
    if (!isExempt && Math.max(rect.width, rect.height) < MIN_TARGET)
      note('small target', node, `${Math.round(rect.width)}×${Math.round(rect.height)} px`);
    const at = centre(node.getClientRects()[0] ?? rect);
    const hit = contains(view, at) && !isInPane ? elementAt(at.x, at.y) : undefined;
    if (hit && !hitsTarget(hit, node) && !ancestors.includes(hit as HTMLElement))
      note('covered', node, `by ${describeElement(hit)}`);
  }
  for (const box of allElements().filter(isSqueezed).slice(0, MAX_CHECKED_CONTROLS)) {
    const { problem, doubt } = checkVisibility([box]);
    if ((problem ?? doubt) && !clippers.has(box)) note('squeezed text', box, `is ${box.clientWidth} px wide`);
  }
  for (const image of allElements().filter((element) => element instanceof HTMLImageElement)) {
    if (image.currentSrc && image.complete && image.naturalWidth === 0 && image.checkVisibility())
      note('broken image', image, JSON.stringify(image.getAttribute('src')?.slice(0, 200)));
  }
  return problems;
}
