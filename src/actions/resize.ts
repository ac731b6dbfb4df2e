import { whole } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';

export const resize = defineAction({
  about: "Changes the viewport's size.",
  fields: { width: whole(50, 8000), height: whole(50, 8000) },
  playwright: ({ width, height }) => [`await page.setViewportSize(${JSON.stringify({ width, height })});`],
});
