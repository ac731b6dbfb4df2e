import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { named } from './shared/fields.js';

export const hover = defineAction({
  about: 'Points at an element.',
  short: 'target',
  effect: 'view',
  fields: { target: phrase },
  words: ({ target }) => `hover ${named(target)}`,
  playwright: ({ target }, writer) => writer.recorded() ?? [`await ${writer.locator(target)}.hover();`],
});
