import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { quoted } from './shared/fields.js';

export const device = defineAction({
  about: 'Reopens the page as a device, such as iPhone 15.',
  short: 'name',
  effect: 'view',
  isSetting: true,
  fields: { name: phrase },
  words: ({ name }) => `reopen the page as ${quoted(name)}`,
});
