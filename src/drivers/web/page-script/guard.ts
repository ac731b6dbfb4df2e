// A page can change between the hit test and the input. The guard sees each event first and blocks any that
// would reach another element.
import type { GuardResult } from '../page-api.js';
import { hitsTarget, inputTarget, signatureOf } from './aim.js';
import { activeElement, ancestorsOf, describeElement, elementAt, isElement } from './dom.js';
import { isSecure, markSecure } from './secrets.js';

const POINTER_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'auxclick',
  'contextmenu',
];
const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup'];
// If the server dies, the user must still be able to use the window.
const MAX_WATCH_MS = 20_000;
const OPENS_ON_PRESS = '[aria-haspopup], [aria-expanded], [role=combobox], [role=slider], input, textarea, select';

const MAX_BOX_LENGTH = 4;
const MAX_BOX_ASPECT = 1.6;

/** The other boxes of a split field (such as a one-time code) that received the last keys. */
export let extraBoxes: HTMLInputElement[] = [];
let watch: (GuardResult & { input: 'pointer' | 'keys'; until: number }) | undefined;

const checkPointer = (event: Event): void => check(event, 'pointer', onPointer);
const checkKey = (event: Event): void => check(event, 'keys', onKey);

export function installGuard(): void {
  for (const type of POINTER_EVENTS) addEventListener(type, checkPointer, true);
  for (const type of KEY_EVENTS) addEventListener(type, checkKey, true);
}

export function guard(input: 'pointer' | 'keys'): void {
  // `document.open` drops every listener of the window. Adding one twice does nothing.
  installGuard();
  // A tab from `window.open` keeps the window of its blank page. Chromium then skips capturing until a new listener asks for it.
  addEventListener('pointerup', () => {}, { capture: true, once: true });
  extraBoxes = [];
  watch = { input, arrived: 0, until: performance.now() + MAX_WATCH_MS };
}

export function guardResult(): GuardResult {
  const { arrived = 0, stoppedAt, releasedOn, input } = watch ?? {};
  watch = undefined;
  return { wasActive: !!input, arrived, stoppedAt, releasedOn };
}

function check(event: Event, input: 'pointer' | 'keys', inspect: (event: Event, seen: GuardResult) => void): void {
  if (watch?.input !== input || !event.isTrusted || performance.now() > watch.until) return;
  if (!watch.stoppedAt) inspect(event, watch);
  if (!watch.stoppedAt) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onPointer(event: Event, seen: GuardResult): void {
  if (event.type !== 'pointerdown' && event.type !== 'pointerup') return;
  const { clientX, clientY } = event as PointerEvent;
  const hit = elementAt(clientX, clientY) ?? document.documentElement;
  const isOnTarget = !!inputTarget?.node.isConnected && hitsTarget(hit, inputTarget.node);
  if (event.type === 'pointerup') {
    const isLost =
      inputTarget && !isOnTarget && !ancestorsOf(inputTarget.node).some((ancestor) => ancestor.matches(OPENS_ON_PRESS));
    if (isLost) seen.releasedOn ??= describeElement(hit);
    return;
  }
  // A page may re-render the same row, for example after the first click of a double click.
  const isSameRow = (ancestor: Element): boolean =>
    ancestor.localName === nameOf(inputTarget?.node) && signatureOf(ancestor) === inputTarget?.signature;
  const isRerendered = !!inputTarget && !inputTarget.node.isConnected && ancestorsOf(hit).slice(0, 3).some(isSameRow);
  const isSame = isOnTarget && (seen.arrived > 0 || signatureOf(inputTarget?.node ?? hit) === inputTarget?.signature);
  if (isRerendered && inputTarget) inputTarget.node = hit;
  if (isSame || isRerendered) seen.arrived++;
  else seen.stoppedAt = describeElement(hit);
}

const nameOf = (node: Node | undefined): string | undefined =>
  node && !isElement(node) ? node.parentElement?.localName : node?.localName;

function onKey(event: Event, seen: GuardResult): void {
  if (event.type !== 'keydown' && event.type !== 'beforeinput') return;
  const active = activeElement() ?? document.documentElement;
  const field = extraBoxes.at(-1) ?? targetField();
  if (field && isNextBox(field, active)) {
    if (isSecure(field)) markSecure(active);
    extraBoxes.push(active);
    active.select();
  }
  if (!ancestorsOf(active).includes((extraBoxes.at(-1) ?? field) as HTMLElement))
    seen.stoppedAt = describeElement(active);
  else if (event.type === 'beforeinput') seen.arrived++;
}

/** A code is typed in one call, and the page moves the focus from each full box to the next. */
function isNextBox(box: Element, next: Element): next is HTMLInputElement {
  if (!(box instanceof HTMLInputElement && next instanceof HTMLInputElement)) return false;
  const { maxLength, type, value } = box;
  // Without a length, only a box with room for about one character counts, beside another like it.
  const isNarrow = [box, next].every(({ offsetWidth, offsetHeight }) => offsetWidth <= offsetHeight * MAX_BOX_ASPECT);
  const size = maxLength < 0 && isNarrow ? 1 : maxLength;
  if (size < 1 || size > MAX_BOX_LENGTH || value.length < size) return false;
  const row = ancestorsOf(box).find((ancestor) => ancestor.contains(next));
  const boxes = [...(row?.querySelectorAll('input') ?? [])];
  return boxes[boxes.indexOf(box) + 1] === next && next.type === type && next.maxLength === maxLength;
}

/** The target field, or its replacement if the page re-rendered it. */
export function targetField(): HTMLElement | undefined {
  const [field, active] = [inputTarget?.node, activeElement()];
  if (!isElement(field)) return undefined;
  return field.isConnected ? field : active && isReplacement(field, active) ? active : undefined;
}

const isReplacement = (old: Element, fresh: Element): boolean =>
  old.localName === fresh.localName &&
  ['id', 'name', 'type', 'placeholder'].every((name) => old.getAttribute(name) === fresh.getAttribute(name));
