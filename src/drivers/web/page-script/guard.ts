// A page can change between aiming and the input's arrival. The guard hears each event first, and keeps
// from the page any that would reach something else.
import type { Verdict } from '../page-api.js';
import { aimed, reaches, signatureOf } from './aim.js';
import { activeElement, elementAt, inWords, isElement, lineage } from './dom.js';
import { isSecure, markSecure } from './roles.js';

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
// If the server is gone, a person must still be able to use the window.
const MAX_WATCH_MS = 20_000;
const OPENS_ON_PRESS = '[aria-haspopup], [aria-expanded], [role=combobox], [role=slider], input, textarea, select';

const MAX_BOX_LENGTH = 4;

/** The further boxes of a split field that the last keys went into. */
export let laterBoxes: HTMLInputElement[] = [];
let watch: (Verdict & { input: 'pointer' | 'keys'; until: number }) | undefined;

const checkPointer = (event: Event): void => check(event, 'pointer', onPointer);
const checkKey = (event: Event): void => check(event, 'keys', onKey);

export function installGuard(): void {
  for (const type of POINTER_EVENTS) addEventListener(type, checkPointer, true);
  for (const type of KEY_EVENTS) addEventListener(type, checkKey, true);
}

export function guard(input: 'pointer' | 'keys'): void {
  // `document.open` drops every listener of the window. Adding one twice does nothing.
  installGuard();
  laterBoxes = [];
  watch = { input, arrived: 0, until: performance.now() + MAX_WATCH_MS };
}

export function verdict(): Verdict {
  const { arrived = 0, stoppedAt, releasedOn, input } = watch ?? {};
  watch = undefined;
  return { wasWatching: !!input, arrived, stoppedAt, releasedOn };
}

function check(event: Event, input: 'pointer' | 'keys', judge: (event: Event, seen: Verdict) => void): void {
  if (watch?.input !== input || !event.isTrusted || performance.now() > watch.until) return;
  if (!watch.stoppedAt) judge(event, watch);
  if (!watch.stoppedAt) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onPointer(event: Event, seen: Verdict): void {
  if (event.type !== 'pointerdown' && event.type !== 'pointerup') return;
  const { clientX, clientY } = event as PointerEvent;
  const hit = elementAt(clientX, clientY) ?? document.documentElement;
  const isOn = !!aimed?.node.isConnected && reaches(hit, aimed.node);
  if (event.type === 'pointerup') {
    const isLost = aimed && !isOn && !lineage(aimed.node).some((holder) => holder.matches(OPENS_ON_PRESS));
    if (isLost) seen.releasedOn ??= inWords(hit);
    return;
  }
  // A page may draw the very same row anew, as after the first half of a double click.
  const isRedrawn =
    !!aimed &&
    !aimed.node.isConnected &&
    lineage(hit)
      .slice(0, 3)
      .some((holder) => holder.localName === nameOf(aimed?.node) && signatureOf(holder) === aimed?.signature);
  const isSame = isOn && (seen.arrived > 0 || signatureOf(aimed?.node ?? hit) === aimed?.signature);
  if (isRedrawn && aimed) aimed.node = hit;
  if (isSame || isRedrawn) seen.arrived++;
  else seen.stoppedAt = inWords(hit);
}

const nameOf = (node: Node | undefined): string | undefined =>
  node && !isElement(node) ? node.parentElement?.localName : node?.localName;

function onKey(event: Event, seen: Verdict): void {
  if (event.type !== 'keydown' && event.type !== 'beforeinput') return;
  const active = activeElement() ?? document.documentElement;
  const field = laterBoxes.at(-1) ?? aimedField();
  if (field && isNextBox(field, active)) {
    if (isSecure(field)) markSecure(active);
    laterBoxes.push(active);
    active.select();
  }
  if (!lineage(active).includes((laterBoxes.at(-1) ?? field) as HTMLElement)) seen.stoppedAt = inWords(active);
  else if (event.type === 'beforeinput') seen.arrived++;
}

/** A code is typed in one go, and the page passes the focus from each full box to the next. */
function isNextBox(box: Element, next: Element): next is HTMLInputElement {
  if (!(box instanceof HTMLInputElement && next instanceof HTMLInputElement)) return false;
  const { maxLength, type, value } = box;
  if (maxLength < 1 || maxLength > MAX_BOX_LENGTH || value.length < maxLength) return false;
  const row = lineage(box).find((holder) => holder.contains(next));
  const boxes = [...(row?.querySelectorAll('input') ?? [])];
  return boxes[boxes.indexOf(box) + 1] === next && next.type === type && next.maxLength === maxLength;
}

/** The field that was aimed at, or the one that the page has drawn in its place. */
export function aimedField(): HTMLElement | undefined {
  const [field, active] = [aimed?.node, activeElement()];
  if (!isElement(field)) return undefined;
  return field.isConnected ? field : active && isRebuilt(field, active) ? active : undefined;
}

const isRebuilt = (old: Element, fresh: Element): boolean =>
  old.localName === fresh.localName &&
  ['id', 'name', 'type', 'placeholder'].every((name) => old.getAttribute(name) === fresh.getAttribute(name));
