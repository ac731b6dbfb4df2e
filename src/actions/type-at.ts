import { defineAction } from './shared/definition.js';
import { point, text } from './shared/fields.js';

export const typeAt = defineAction({
  about: 'Clicks a point, and types at the caret.',
  fields: { ...point, text },
  fromFields: ({ x, y, text }) => ({ at: { x, y }, text }),
  toFields: ({ at, text }) => ({ ...at, text }),
  opensDialogs: true,
  secrets: ({ text }, change) => ({ text: change(text) }),
  playwright: ({ at, text }, writer) => [
    `await page.mouse.click(${at.x}, ${at.y});`,
    `await page.keyboard.type(${writer.text(text)});`,
  ],
});
