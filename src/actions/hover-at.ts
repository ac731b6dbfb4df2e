import { defineAction } from './shared/definition.js';
import { point } from './shared/fields.js';

export const hoverAt = defineAction({
  about: 'Moves the pointer to a point.',
  fields: point,
  fromFields: (at) => ({ at }),
  toFields: ({ at }) => at,
  playwright: ({ at }) => [`await page.mouse.move(${at.x}, ${at.y});`],
});
