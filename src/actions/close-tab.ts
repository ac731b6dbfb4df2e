import { whole } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { TAB_HELPER } from './shared/playwright.js';

export const closeTab = defineAction({
  about: 'Closes a tab. The first is 0.',
  short: 'index',
  effect: 'view',
  fields: { index: whole(0, 1000) },
  words: ({ index }) => `close tab ${index}`,
  opensDialogs: true,
  playwright({ index }, writer) {
    writer.use(TAB_HELPER);
    return [`await (await tabAt(page, ${index})).close();`];
  },
});
