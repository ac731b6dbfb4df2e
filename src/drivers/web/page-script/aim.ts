import type { RecordedElement } from '../../../locator/recorded-syntax.js';
import { area, centre, contains, intersection, type Point } from '../../../tree/geometry.js';
import type { Alignment, HitTestResult } from '../page-api.js';
import { isTitledIcon } from './clickable.js';
import { editorAround } from './code-editor.js';
import {
  ancestorsOf,
  CONTROLS,
  describeElement,
  elementAt,
  geometryOf,
  isElement,
  isPageRoot,
  parentOf,
  ROWS,
  rectOf,
  visualViewportRect,
} from './dom.js';
import { nodeOf } from './handles.js';
import { documentVersion, hasClickListener } from './hooks.js';
import { labelsOf } from './labels.js';
import { iframeSelector, locatorOf } from './locator.js';
import { drawnValueOf } from './names.js';
import { isPickerFace, isTypeAhead } from './pickers.js';
import { isShownValue } from './roles.js';
import { frameOriginOf } from './walk.js';

// Points to try, as fractions of the element's box, centre first.
const GRID = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap((y) => [0.5, 0.25, 0.75, 0.05, 0.95].map((x) => ({ x, y })));
const MAX_SIGNATURE_LENGTH = 300;
const MAX_CUSTOM_BOX_HEIGHT = 48;
const MAX_ROW_HEIGHT = 120;

/** The target of the next input. Undefined in the parent frames of the target. */
export let inputTarget: { node: Node; signature: string } | undefined;

/** Frameworks reuse a row's nodes for other data, so a node is only the same while its row has the same text. */
export function signatureOf(node: Node): string {
  const ancestors = ancestorsOf(node);
  const own = ancestors[0]?.textContent ?? '';
  const row =
    ancestors.find((ancestor) => ancestor.matches(ROWS)) ??
    ancestors.slice(0, 3).find((ancestor) => ancestor.textContent !== own);
  // A small page is no row, and may have a clock or a counter.
  const context = row && isPageRoot(row) ? (row.textContent ?? '').replace(/\d+/g, '') : (row?.textContent ?? '');
  return `${own.slice(0, MAX_SIGNATURE_LENGTH)}\n${context.length <= MAX_SIGNATURE_LENGTH || row?.matches(ROWS) ? context.slice(0, MAX_SIGNATURE_LENGTH) : ''}`;
}

/** The elements that a user clicks to operate this one. */
function clickTargetsOf(element: HTMLElement): HTMLElement[] {
  const thumb = element.matches('[type=range]') && element.offsetWidth <= element.offsetHeight && element.parentElement;
  const picker = isTypeAhead(element) && ancestorsOf(element).find((box) => box.offsetWidth > element.offsetHeight * 2);
  const around = [thumb, picker].filter((box): box is HTMLElement => !!box && !isPageRoot(box));
  return [editorAround(element) ?? element, ...labelsOf(element), ...around];
}

/** Whether a click on `hit` goes to the node and to no other control. */
export function hitsTarget(hit: Element, node: Node): boolean {
  const ancestors = ancestorsOf(hit);
  const [own] = ancestorsOf(node);
  // Text with `pointer-events: none` is clicked through its container.
  if (own && !isElement(node) && getComputedStyle(own).pointerEvents === 'none')
    return ancestorsOf(own).includes(hit as HTMLElement) || isShapeUnder(hit, own);
  if (isPickerFace(node) && hit === node.parentElement) return true;
  const targets = isElement(node) ? clickTargetsOf(node) : [own];
  const depth = ancestors.findIndex((ancestor) => targets.includes(ancestor));
  if (depth < 0)
    return (
      isButtonOver(hit, node) ||
      isCustomBoxOf(hit, node) ||
      (isElement(node) && !!drawnValueOf(node)?.contains(hit)) ||
      isStretchedOver(hit, node)
    );
  // A tab or menu item may be filled by a link that is only its label.
  const isOwnLabel = (inner: HTMLElement): boolean =>
    isElement(node) &&
    node.matches('[role=tab], [role^=menuitem]') &&
    inner.localName === 'a' &&
    inner.textContent?.trim() !== '' &&
    // An arrow for its submenu may follow.
    (inner.textContent?.trim() === node.textContent?.trim() ||
      (inner === node.querySelector(CONTROLS) && area(rectOf(inner)) * 2 > area(rectOf(node))));
  // An older pattern gives a combo box's role to the box around its field.
  const isOwnField = (one: HTMLElement): boolean =>
    isElement(node) && node.role === 'combobox' && one.matches('input:not([type]), [type=text], [type=search]');
  const isOther = (one: HTMLElement): boolean =>
    one !== node && one.matches(CONTROLS) && !isShownValue(one) && !isOwnField(one);
  return !ancestors.slice(0, depth).some((one) => isOther(one) && !isOwnLabel(one));
}

/** An SVG shape cannot contain its label. They share a group, and the earlier one is painted underneath. */
function isShapeUnder(hit: Element, label: Element): boolean {
  const group = hit.parentElement;
  if (!(hit instanceof SVGGeometryElement && group instanceof SVGGElement && group.contains(label))) return false;
  const isBeneath = hit.compareDocumentPosition(label) === Node.DOCUMENT_POSITION_FOLLOWING;
  return isBeneath && contains(rectOf(hit), centre(rectOf(label)));
}

/** The custom box that a page draws next to a transparent checkbox. */
function isCustomBoxOf(hit: Element, box: Node): boolean {
  if (!isElement(box) || !box.matches('[type=checkbox], [type=radio]')) return false;
  return (
    getComputedStyle(box).opacity === '0' &&
    !hit.matches(CONTROLS) &&
    !!box.nextElementSibling?.contains(hit) &&
    rectOf(hit).height <= MAX_CUSTOM_BOX_HEIGHT
  );
}

/** An `input` button cannot contain its icon, so a blank one is laid over it. */
function isButtonOver(hit: Element, icon: Node): boolean {
  const isBlank = hit instanceof HTMLInputElement && /^(?:submit|button)$/.test(hit.type) && hit.value === '';
  return (
    isBlank &&
    isElement(icon) &&
    hit.parentNode === icon.parentNode &&
    !icon.matches(CONTROLS) &&
    hit.parentElement?.childElementCount === 2
  );
}

/** A link stretched over a whole card receives the clicks on the card's text, and so does an empty button over a row. */
function isStretchedOver(hit: Element, node: Node): boolean {
  const isLink = hit instanceof HTMLAnchorElement;
  const card = (isLink || hit instanceof HTMLButtonElement) && hit.offsetParent;
  const ancestors = ancestorsOf(node);
  if (!card || card === document.body || !card.contains(node)) return false;
  const withinCard = ancestors.slice(0, ancestors.indexOf(card as HTMLElement));
  const fillsCard = area(rectOf(hit)) >= area(rectOf(card)) * 0.9;
  const isRowCover = fillsCard && !hit.textContent?.trim() && rectOf(card).height <= MAX_ROW_HEIGHT;
  if (withinCard.some((own) => own.matches(CONTROLS) || hasClickListener(own))) return false;
  return isRowCover || (isLink && (fillsCard || !intersection(rectOf(hit), rectOf(node))));
}

/** Whether a descendant would handle the click first, such as the close icon of a chip. */
function isIntercepted(hit: Element, node: Node): boolean {
  // The box around an icon may have only the pointer cursor, and the icon the listener.
  if (isElement(node) && !node.matches(CONTROLS) && !hasClickListener(node) && !node.textContent?.trim()) return false;
  const ancestors = ancestorsOf(hit);
  const depth = ancestors.findIndex((ancestor) => ancestor === node || ancestor.localName === 'label');
  return ancestors.slice(0, Math.max(0, depth)).some((part) => hasClickListener(part) || isTitledIcon(part, false));
}

function onScreen({ x, y }: Point): Point {
  const corner = visualViewportRect();
  return { x: x - corner.x, y: y - corner.y };
}

const isRendered = (node: Node): boolean => {
  const { width, height } = rectOf(node);
  const ancestor = ancestorsOf(node).find((element) => getComputedStyle(element).display !== 'contents');
  return width > 1 && height > 1 && !!ancestor?.checkVisibility({ visibilityProperty: true });
};

export function aim(id: string, alignment: Alignment, typing: boolean, recorded?: RecordedElement): HitTestResult {
  const node = nodeOf(id);
  if (!node) return { status: 'gone' };
  const inner = isElement(node) && !isRendered(node) ? [...node.children] : [];
  const targets = [...(isElement(node) ? clickTargetsOf(node) : [node]), ...inner].filter(isRendered);
  const [first = ancestorsOf(node).find(isRendered)] = targets;
  if (alignment !== 'stay' && first) scrollTo(first, alignment);
  if (targets.length === 0) {
    const point =
      first &&
      samplePoints(first).find(({ x, y }) => ancestorsOf(elementAt(x, y) ?? document).includes(first as HTMLElement));
    return { status: 'hidden', hoverAt: point && onScreen(point) };
  }
  const ready = (target: Node, at: Point): HitTestResult => {
    inputTarget = { node, signature: signatureOf(node) };
    const { x, y, width, height } = rectOf(target);
    const [middle] = samplePoints(target);
    const locator = locatorOf(id, recorded, target, at.x === middle?.x && at.y === middle.y ? undefined : at);
    if (locator && isElement(node) && (drawnValueOf(node) || isPickerFace(node))) locator.isUnderValue = true;
    return {
      status: 'ready',
      at: onScreen(at),
      frame: { ...onScreen({ x, y }), width, height },
      version: documentVersion(),
      locator,
    };
  };
  let fallback: [Node, Point] | undefined;
  let cover: Element | undefined;
  for (const target of targets) {
    for (const at of samplePoints(target)) {
      const hit = elementAt(at.x, at.y);
      if (hit && (hitsTarget(hit, node) || (typing && isFieldDecoration(hit, node)))) {
        if (!isIntercepted(hit, node)) return ready(target, at);
        fallback ??= [target, at];
      } else cover ??= hit;
    }
  }
  // If inner listeners cover the whole node, a user cannot distinguish them from the node.
  if (fallback) return ready(...fallback);
  return cover ? { status: 'covered', by: describeElement(cover) } : { status: 'hidden' };
}

function scrollTo(node: Node, alignment: ScrollLogicalPosition): void {
  const element = ancestorsOf(node).find((ancestor) => getComputedStyle(ancestor).display !== 'contents');
  element?.scrollIntoView({ block: alignment, inline: 'center', behavior: 'instant' });
  // A line of text may lie far down a tall element.
  if (!isElement(node) && !intersection(rectOf(node), visualViewportRect()))
    scrollBy({ top: rectOf(node).y - innerHeight / 2, behavior: 'instant' });
}

function samplePoints(node: Node): Point[] {
  const view = visualViewportRect();
  const parts = [...geometryOf(node).getClientRects()].flatMap((rect) => intersection(rect, view) ?? []);
  return parts
    .slice(0, 3)
    .flatMap((part) =>
      GRID.map(({ x, y }) => ({ x: Math.floor(part.x + part.width * x), y: Math.floor(part.y + part.height * y) })),
    );
}

/** A placeholder or an icon that the page draws over its own field. */
function isFieldDecoration(hit: Element, field: Node): boolean {
  const wrapper = parentOf(field);
  const [own, cover] = [rectOf(field), rectOf(hit)];
  return (
    !!wrapper &&
    wrapper !== document.body &&
    ancestorsOf(hit).includes(wrapper) &&
    cover.height <= own.height * 2 &&
    contains(cover, centre(own))
  );
}

export function hitTestFrame(iframeId: string, inner: Point): HitTestResult {
  const iframe = nodeOf(iframeId);
  if (!isElement(iframe)) return { status: 'gone' };
  const { x, y, scale } = frameOriginOf(iframe);
  const at = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = elementAt(at.x, at.y);
  inputTarget = undefined;
  if (hit === iframe)
    return {
      status: 'ready',
      at: onScreen(at),
      frame: { ...at, width: 1, height: 1 },
      version: documentVersion(),
      locator: { by: 'css', value: iframeSelector(iframeId) },
    };
  return hit ? { status: 'covered', by: describeElement(hit) } : { status: 'hidden' };
}
