import { defineAction } from './shared/definition.js';

export const back = defineAction({
  about: 'Goes back a page.',
  fields: {},
  fromFields: () => ({}),
  opensDialogs: true,
  words: () => 'go back',
  playwright: () => ['response = await page.goBack();'],
});
