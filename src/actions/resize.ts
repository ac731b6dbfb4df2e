import { whole } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';

export const resize = defineAction({
  about: "Changes the size of the viewport, or of the app's front window.",
  effect: 'view',
  isSetting: true,
  fields: { width: whole(50, 8000), height: whole(50, 8000) },
  words: ({ width, height }, { display }) => `resize the ${display ? 'window' : 'viewport'} to ${width}×${height}`,
  playwright: ({ width, height }) => [`await page.setViewportSize(${JSON.stringify({ width, height })});`],
});
