import { area, centre, contains, intersection, type Point, type Rect } from '../../../tree/geometry.js';
import type { Alignment, PageAim } from '../page-api.js';
import { editorAround } from './code-editor.js';
import {
  CONTROLS,
  elementAt,
  inWords,
  isElement,
  lineage,
  parentOf,
  ROWS,
  rectOf,
  screenPart,
  shapeOf,
} from './dom.js';
import { nodeOf } from './handles.js';
import { documentVersion, takesPresses } from './hooks.js';
import { iframeSelector, locatorOf } from './locator.js';
import { labelsOf } from './names.js';
import { portalOf } from './walk.js';

const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap((y) => [0.5, 0.25, 0.75, 0.05, 0.95].map((x) => ({ x, y })));
const MAX_SIGNATURE_LENGTH = 300;
const MAX_FACE_HEIGHT = 48;

/** What the next input is meant for. Undefined in a frame that the input only passes through. */
export let aimed: { node: Node; signature: string } | undefined;

/** Frameworks reuse a row's nodes for another row's data, so a node is the same only while its row reads the same. */
export function signatureOf(node: Node): string {
  const holders = lineage(node);
  const own = holders[0]?.textContent ?? '';
  const row =
    holders.find((holder) => holder.matches(ROWS)) ?? holders.slice(0, 3).find((holder) => holder.textContent !== own);
  const context = row?.textContent ?? '';
  return `${own.slice(0, MAX_SIGNATURE_LENGTH)}\n${context.length <= MAX_SIGNATURE_LENGTH || row?.matches(ROWS) ? context.slice(0, MAX_SIGNATURE_LENGTH) : ''}`;
}

/** What a person presses to get at an element. */
function facesOf(element: HTMLElement): HTMLElement[] {
  return [editorAround(element) ?? element, ...labelsOf(element)];
}

/** Whether a press on `hit` is a press on the node, and on no other control. */
export function reaches(hit: Element, node: Node): boolean {
  const holders = lineage(hit);
  const [own] = lineage(node);
  // Text that lets the pointer through belongs to what holds it.
  if (own && !isElement(node) && getComputedStyle(own).pointerEvents === 'none')
    return lineage(own).includes(hit as HTMLElement) || isShapeUnder(hit, own);
  const faces = isElement(node) ? facesOf(node) : [own];
  const depth = holders.findIndex((holder) => faces.includes(holder));
  if (depth < 0) return isFaceOf(hit, node) || isStretchedOver(hit, node);
  return !holders.slice(0, depth).some((holder) => holder !== node && holder.matches(CONTROLS));
}

/** In a drawing, a shape cannot hold its label. The two share a group, and what comes first is painted beneath. */
function isShapeUnder(hit: Element, label: Element): boolean {
  const group = hit.parentElement;
  if (!(hit instanceof SVGGeometryElement && group instanceof SVGGElement && group.contains(label))) return false;
  const isBeneath = hit.compareDocumentPosition(label) === Node.DOCUMENT_POSITION_FOLLOWING;
  return isBeneath && contains(rectOf(hit), centre(rectOf(label)));
}

/** The box that a page draws for a transparent checkbox beside it. */
function isFaceOf(hit: Element, box: Node): boolean {
  if (!isElement(box) || !box.matches('[type=checkbox], [type=radio]')) return false;
  return (
    getComputedStyle(box).opacity === '0' &&
    !hit.matches(CONTROLS) &&
    !!box.nextElementSibling?.contains(hit) &&
    rectOf(hit).height <= MAX_FACE_HEIGHT
  );
}

/** A card's link that is stretched over all of the card takes the clicks on its text. */
function isStretchedOver(hit: Element, node: Node): boolean {
  const card = hit instanceof HTMLAnchorElement && hit.offsetParent;
  const holders = lineage(node);
  if (!card || card === document.body || !card.contains(node)) return false;
  if (holders.slice(0, holders.indexOf(card as HTMLElement)).some((own) => own.matches(CONTROLS) || takesPresses(own)))
    return false;
  return !intersection(rectOf(hit), rectOf(node)) || area(rectOf(hit)) >= area(rectOf(card)) * 0.9;
}

/** Whether something inside the node would hear the press first, as the cross on a chip does. */
function isIntercepted(hit: Element, node: Node): boolean {
  const holders = lineage(hit);
  const depth = holders.findIndex((holder) => holder === node || holder.localName === 'label');
  return holders.slice(0, Math.max(0, depth)).some(takesPresses);
}

function onScreen({ x, y }: Point): Point {
  const corner = screenPart();
  return { x: x - corner.x, y: y - corner.y };
}

const isDrawn = (node: Node): boolean => {
  const { width, height } = rectOf(node);
  const holder = lineage(node).find((element) => getComputedStyle(element).display !== 'contents');
  return width > 1 && height > 1 && !!holder?.checkVisibility({ visibilityProperty: true });
};

export function aim(id: string, alignment: Alignment, typing: boolean): PageAim {
  const node = nodeOf(id);
  if (!node) return { status: 'gone' };
  const inner = isElement(node) && !isDrawn(node) ? [...node.children] : [];
  const faces = [...(isElement(node) ? facesOf(node) : [node]), ...inner].filter(isDrawn);
  const [first = lineage(node).find(isDrawn)] = faces;
  if (alignment !== 'stay' && first) scrollTo(first, alignment);
  if (faces.length === 0) {
    const spot =
      first && spotsOn(first).find(({ x, y }) => lineage(elementAt(x, y) ?? document).includes(first as HTMLElement));
    return { status: 'hidden', hoverAt: spot && onScreen(spot) };
  }
  const ready = (face: Node, at: Point): PageAim => {
    aimed = { node, signature: signatureOf(node) };
    const { x, y, width, height } = rectOf(face);
    return {
      status: 'ready',
      at: onScreen(at),
      frame: { ...onScreen({ x, y }), width, height },
      version: documentVersion(),
      locator: locatorOf(id),
    };
  };
  let shared: [Node, Point] | undefined;
  let cover: Element | undefined;
  for (const face of faces) {
    for (const at of spotsOn(face)) {
      const hit = elementAt(at.x, at.y);
      if (hit && (reaches(hit, node) || (typing && isOwnDressing(hit, node)))) {
        if (!isIntercepted(hit, node)) return ready(face, at);
        shared ??= [face, at];
      } else cover ??= hit;
    }
  }
  // What listens in all of the node is the node, to a person.
  if (shared) return ready(...shared);
  return cover ? { status: 'covered', by: inWords(cover) } : { status: 'hidden' };
}

function scrollTo(node: Node, alignment: ScrollLogicalPosition): void {
  const element = lineage(node).find((holder) => getComputedStyle(holder).display !== 'contents');
  element?.scrollIntoView({ block: alignment, inline: 'center', behavior: 'instant' });
  // A line of text may lie far down a tall element.
  if (!isElement(node) && !intersection(rectOf(node), screenPart()))
    scrollBy({ top: rectOf(node).y - innerHeight / 2, behavior: 'instant' });
}

function spotsOn(node: Node): Point[] {
  const view = screenPart();
  const parts = [...shapeOf(node).getClientRects()].flatMap((rect): Rect[] => [intersection(rect, view) ?? []].flat());
  return parts
    .slice(0, 3)
    .flatMap((part) =>
      SPOTS.map(({ x, y }) => ({ x: Math.floor(part.x + part.width * x), y: Math.floor(part.y + part.height * y) })),
    );
}

/** A placeholder or an icon that the page draws over its own field. */
function isOwnDressing(hit: Element, field: Node): boolean {
  const wrapper = parentOf(field);
  const [own, cover] = [rectOf(field), rectOf(hit)];
  return (
    !!wrapper &&
    wrapper !== document.body &&
    lineage(hit).includes(wrapper) &&
    cover.height <= own.height * 2 &&
    contains(cover, centre(own))
  );
}

export function aimThrough(iframeId: string, inner: Point): PageAim {
  const iframe = nodeOf(iframeId);
  if (!isElement(iframe)) return { status: 'gone' };
  const { x, y, scale } = portalOf(iframe);
  const at = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = elementAt(at.x, at.y);
  aimed = undefined;
  if (hit === iframe)
    return {
      status: 'ready',
      at: onScreen(at),
      frame: { ...at, width: 1, height: 1 },
      version: documentVersion(),
      locator: { by: 'css', value: iframeSelector(iframeId) },
    };
  return hit ? { status: 'covered', by: inWords(hit) } : { status: 'hidden' };
}
