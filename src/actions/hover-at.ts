import { formatPoint } from '../tree/geometry.js';
import { defineAction } from './shared/definition.js';
import { point } from './shared/fields.js';

export const hoverAt = defineAction({
  about: 'Moves the pointer to a point.',
  effect: 'view',
  fields: point,
  fromFields: (at) => ({ at }),
  toFields: ({ at }) => at,
  words: ({ at }) => `hover at ${formatPoint(at)}`,
  playwright: ({ at }) => [`await page.mouse.move(${at.x}, ${at.y});`],
});
