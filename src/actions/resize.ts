import { whole } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';

export const resize = defineAction({
  about: "Changes the viewport's size.",
  effect: 'view',
  isSetting: true,
  fields: { width: whole(50, 8000), height: whole(50, 8000) },
  words: ({ width, height }) => `resize the viewport to ${width}×${height}`,
  playwright: ({ width, height }) => [`await page.setViewportSize(${JSON.stringify({ width, height })});`],
});
