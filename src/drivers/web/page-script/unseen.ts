// Styles that leave a box in the layout and nothing to see.
import { area } from '../../../tree/geometry.js';
import { lineage, parentOf, rectOf } from './dom.js';

const FAINTEST = 0.02;

export const isTransparent = ({ opacity, filter }: CSSStyleDeclaration): boolean =>
  Number(opacity) < FAINTEST || filter.includes('opacity(0)');

export const isInkless = (style: CSSStyleDeclaration): boolean =>
  /^rgba\(.*, 0\)$|\/ 0\)$/.test(style.color) &&
  !style.backgroundClip.includes('text') &&
  style.webkitTextStrokeWidth === '0px';

/** The far side of a card that flips. */
export function isTurnedAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.backfaceVisibility !== 'hidden') return false;
  const turns = lineage(element).filter((holder) => new DOMMatrix(getComputedStyle(holder).transform).m33 < 0);
  return turns.length % 2 === 1;
}

/** A transparent field that takes the keys for a face which the page draws, as in code boxes and tag pickers. */
export function isBehindFace(element: Element): boolean {
  if (!(element instanceof HTMLInputElement) || element.tabIndex < 0) return false;
  const wrapper = parentOf(element);
  if (!wrapper || wrapper.childElementCount + Number(element.role === 'combobox') < 2) return false;
  return element.role === 'combobox' || area(rectOf(element)) >= area(rectOf(wrapper)) * 0.8;
}

/** A twin that only carries a drawn control's value to its form. */
export const isFormTwin = (element: HTMLElement): boolean => element.ariaHidden === 'true' && element.tabIndex < 0;
