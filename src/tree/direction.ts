import type { UiElement } from './element.js';
import type { Rect } from './geometry.js';

/** The elements that stand in right-to-left text, where "before" is to the right. A surface adds them. */
export const rightToLeft = new WeakSet<UiElement>();

export const mirrored = (rect: Rect): Rect => ({ ...rect, x: -rect.x - rect.width });
