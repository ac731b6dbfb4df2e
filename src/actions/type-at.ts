import { formatPoint } from '../tree/geometry.js';
import { defineAction } from './shared/definition.js';
import { point, quoted, text } from './shared/fields.js';

export const typeAt = defineAction({
  about: 'Clicks a point, and types at the caret.',
  effect: 'edit',
  fields: { ...point, text },
  fromFields: ({ x, y, text }) => ({ at: { x, y }, text }),
  toFields: ({ at, text }) => ({ ...at, text }),
  opensDialogs: true,
  words: ({ at, text }) => `type ${quoted(text)} at ${formatPoint(at)}`,
  secrets: ({ text }, change) => ({ text: change(text) }),
  playwright: ({ at, text }, writer) => [
    `await page.mouse.click(${at.x}, ${at.y});`,
    `await page.keyboard.type(${writer.text(text)});`,
  ],
});
