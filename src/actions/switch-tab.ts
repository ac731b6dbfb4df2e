import { whole } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { TAB_HELPER } from './shared/playwright.js';

export const switchTab = defineAction({
  about: 'Goes to a tab. The first is 0.',
  short: 'index',
  effect: 'view',
  fields: { index: whole(0, 1000) },
  words: ({ index }) => `switch to tab ${index}`,
  playwright({ index }, writer) {
    writer.use(TAB_HELPER);
    return [`page = await tabAt(page, ${index});`, 'await page.bringToFront();'];
  },
});
